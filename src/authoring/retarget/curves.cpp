#include "authoring/retarget/curves.hpp"

#include <algorithm>
#include <set>

#include "authoring/io/text.hpp"
#include "authoring/names/bone_names.hpp"
#include "base/names.hpp"
#include "base/try.hpp"

namespace lissom::retargeting {
namespace {

using CurveNames = std::set<std::string>;
using CurveSources = std::map<std::string, std::string>;  ///< The model's curves to the clips'.

bool is_number(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The whole name in lower case, without the namespace or the ".001" that tools put on a node.
std::string plain_name(std::string_view curve) {
  const std::size_t slash = curve.rfind('/');
  std::string_view node = without_namespace(curve.substr(0, slash == std::string_view::npos ? 0 : slash));
  if (const std::size_t dot = node.rfind('.');
      dot != std::string_view::npos && is_number(node.substr(dot + 1)))
    node = node.substr(0, dot);
  return lower_case(node) + '/' + target_name(curve);
}

/// A target that has only its index for a name says nothing of what it does.
std::string telling_name(std::string_view curve) {
  std::string name = target_name(curve);
  // Maya puts its deformer's name before each target's, as in "blendShape1.jawOpen".
  if (name.starts_with("blendshape")) name.erase(0, name.find('.') + 1);
  return is_number(name) ? "" : name;
}

/// Pairs the names that are alone with their key on each side, and takes them off both lists.
void pair_alike(CurveNames& ours, CurveNames& theirs, std::string (*key)(std::string_view),
                CurveSources& sources) {
  std::map<std::string, std::array<std::vector<std::string>, 2>> groups;
  for (const std::string& name : ours) groups[key(name)][0].push_back(name);
  for (const std::string& name : theirs) groups[key(name)][1].push_back(name);
  for (const auto& [shared, names] : groups) {
    if (shared.empty() || names[0].size() != 1 || names[1].size() != 1) continue;
    sources[names[0][0]] = names[1][0];
    ours.erase(names[0][0]);
    theirs.erase(names[1][0]);
  }
}

Status check_has(const CurveNames& names, const std::string& name, std::string_view where) {
  if (names.contains(name)) return {};
  Suggestion suggestion(name);
  for (const std::string& valid : names) suggestion.consider(valid);
  return suggestion.not_found("curve").in("\"curves\": in ", where);
}

}  // namespace

std::string target_name(std::string_view curve) { return lower_case(curve.substr(curve.rfind('/') + 1)); }

Status bind_curves(std::span<RawClip> clips, const Model& model, const CurveSources& map) {
  CurveNames ours, theirs;
  for (const ModelCurve& curve : model.curves) ours.insert(curve.name);
  for (const ModelExpression& expression : model.expressions) ours.insert(expression.name);
  for (const RawClip& clip : clips) {
    for (const CurveTrack& curve : clip.curves) theirs.insert(curve.name);
  }
  for (const auto& [own, partner] : map) {
    if (!ours.empty()) LISSOM_TRY(check_has(ours, own, "the model"));
    LISSOM_TRY(check_has(theirs, partner, "the animation's file"));
  }
  CurveSources sources = map;
  for (const auto& [own, partner] : map) {
    ours.erase(own);
    if (!ours.contains(partner)) theirs.erase(partner);
  }
  pair_alike(ours, theirs, [](std::string_view name) { return std::string(name); }, sources);
  pair_alike(ours, theirs, plain_name, sources);
  // A morph and an expression are often namesakes. A morph's curve goes to the morph, if there is one.
  CurveNames expressions;
  for (const ModelExpression& expression : model.expressions)
    expressions.insert(ours.extract(expression.name));
  pair_alike(ours, theirs, telling_name, sources);
  pair_alike(expressions, theirs, telling_name, sources);

  std::multimap<std::string, std::string> driven;
  for (const auto& [own, partner] : sources) driven.emplace(partner, own);
  for (RawClip& clip : clips) {
    std::vector<CurveTrack> bound;
    for (CurveTrack& curve : clip.curves) {
      const auto [first, end] = driven.equal_range(curve.name);
      for (auto own = first; own != end; ++own) bound.push_back({own->second, curve.keys});
      if (first == end && !sources.contains(curve.name)) bound.push_back(std::move(curve));
    }
    clip.curves = std::move(bound);
  }
  return {};
}

}  // namespace lissom::retargeting
