#include "authoring/compile/curve_use.hpp"

#include <algorithm>
#include <map>

#include "authoring/contacts/contacts.hpp"
#include "authoring/retarget/curves.hpp"
#include "base/names.hpp"
#include "graph/controls/eyes.hpp"
#include "graph/controls/legs.hpp"
#include "lissom/retarget.hpp"

namespace lissom {
namespace {

bool is_contact_curve(std::string_view name) { return name.starts_with(contacts::curve_prefix); }

bool is_ever_set(const CurveTrack& curve) {
  return std::ranges::any_of(curve.keys.values, [](float value) { return value != 0; });
}

/// The names of the morphs, and of the other curves that are known to do something.
class KnownCurves {
 public:
  void add(std::string_view name) {
    if (!names_.insert(name).second) return;
    by_target_.emplace(retargeting::target_name(name), name);
    nodes_.insert(node_of(name));
  }
  bool has(std::string_view name) const { return names_.contains(name); }
  /// Whether it has a known curve's node or target.
  bool resembles(std::string_view name) const {
    return by_target_.contains(retargeting::target_name(name)) ||
           (!node_of(name).empty() && nodes_.contains(node_of(name)));
  }
  /// Suggests a curve with the same target before any other.
  Error not_found(std::string_view name) const {
    const auto [first, end] = by_target_.equal_range(retargeting::target_name(name));
    if (first != end) {
      Error error(ErrorCode::not_found, "no morph ", Quoted{name}, "; did you mean ", Quoted{first->second});
      if (std::next(first) != end) error.add(" or ", Quoted{std::next(first)->second});
      return error.add("?");
    }
    Suggestion nearest(name);
    for (const std::string_view known : names_) nearest.consider(known);
    return nearest.not_found("morph");
  }

 private:
  static std::string_view node_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }

  std::set<std::string_view> names_, nodes_;
  std::multimap<std::string, std::string_view> by_target_;
};

/// Returns the names of the graph's expressions. They apply all at once, so none can drive another.
std::set<std::string_view> check_expressions(Loading& loading, const SourceFiles& files) {
  std::set<std::string_view> names;
  for (const SourceFile& file : files) {
    for (const Json expression : file.final_document().root()["expressions"]) names.insert(expression.key());
  }
  for (const SourceFile& file : files) {
    for (const Json expression : file.document.root()["expressions"]) {
      for (const Json bind : expression["curves"]) {
        if (!names.contains(bind.key())) continue;
        loading.error({file.path, bind}, Error(ErrorCode::bad_input, "expression ", Quoted{expression.key()},
                                               " drives the expression ", Quoted{bind.key()},
                                               "; give it that one's morphs instead"));
      }
    }
  }
  return names;
}

/// What a `blink` or a `gaze` node writes.
std::vector<std::string_view> face_curves_of(Json node) {
  std::vector<std::string_view> curves;
  if (node["type"].string() == "gaze" && node["by"].string() == "expressions")
    curves.assign(std::begin(EyeRanges::expression_names), std::end(EyeRanges::expression_names));
  for (const Json curve : node["type"].string() == "blink" ? node["curves"] : Json())
    curves.push_back(curve.string());
  return curves;
}

}  // namespace

CurveUse::CurveUse(const SourceFiles& files, bool is_set) : is_set_(is_set) {
  for (const SourceFile& file : files) {
    const Json root = file.document.root();
    find_readings(root[nodes_field.key]);
    for (const Json curve : root["curves"]) {
      declared_.insert(curve.key());
      written_.push_back({curve.key(), {file.path, curve}, true});
    }
    for (const Json expression : root["expressions"]) {
      for (const Json curve : expression["curves"]) written_.push_back({curve.key(), {file.path, curve}});
    }
    for (const Json node : root[nodes_field.key]) {
      has_footwork_ |= node["type"].string() == "foot_lock" || node["type"].string() == "motion_matching";
      if (node["type"].string() == "pose_driver") {
        for (const Json pose : node["poses"]) {
          for (const Json curve : pose["curves"]) written_.push_back({curve.key(), {file.path, curve}});
        }
      }
      if (node["type"].string() != "set_curves") continue;
      for (const Json curve : node["curves"]) written_.push_back({curve.key(), {file.path, curve}});
    }
  }
}

/// Only `curve('name')` puts a name in quotes within a formula.
void CurveUse::find_readings(Json value) {
  for (const Json item : value) find_readings(item);
  const std::string_view text = value.string();
  for (std::size_t open = 0; (open = text.find_first_of("'\"", open)) != std::string_view::npos;) {
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos) return;
    read_.insert(text.substr(open + 1, close - open - 1));
    open = close + 1;
  }
}

bool CurveUse::wants_contacts() const { return has_footwork_ || names_contacts(); }

bool CurveUse::names_contacts() const {
  return is_set_ || std::ranges::any_of(read_, is_contact_curve) ||
         std::ranges::any_of(declared_, is_contact_curve);
}

void CurveUse::add_contacts(Loading& loading, SourceFiles& files, const Model& model, bool borrows) const {
  std::vector<contacts::Foot> feet = contacts::find_feet(model.bones, guess_humanoid(model));
  for (const Mention& mention : written_) {
    const auto has = [&](const contacts::Foot& foot) {
      return mention.name == foot.curve || mention.name == foot.toe_curve;
    };
    if (!mention.declared || !is_contact_curve(mention.name) || std::ranges::any_of(feet, has)) continue;
    Suggestion nearest(mention.name);
    for (const contacts::Foot& foot : feet) {
      nearest.consider(foot.curve);
      if (!foot.toe_curve.empty()) nearest.consider(foot.toe_curve);
    }
    loading.warn(mention.place, nearest.not_found("contact curve"));
  }
  // A lock reads one curve for each foot, and each further one would cost every frame.
  std::set<std::string> unread;
  for (contacts::Foot& foot : feet) {
    if (!names_contacts() && !foot.toe_curve.empty()) unread.insert(std::exchange(foot.toe_curve, ""));
  }
  const auto is_unread = [&](const CurveTrack& curve) { return unread.contains(curve.name); };
  std::unordered_map<const RawClip*, const RawClip*> done;
  for (SourceFile& file : files) {
    for (const std::string_view name : borrows ? contact_curves : std::span<const std::string_view>()) {
      const auto has = [&](const contacts::Foot& foot) {
        return name == foot.curve || name == foot.toe_curve;
      };
      if (std::ranges::any_of(feet, has)) file.curves.push_back({name});
    }
    for (Recipe& recipe : file.recipes) {
      if (!recipe.kept || recipe.raw == nullptr || recipe.raw->tracks.empty()) continue;
      const auto is_there = [&](const contacts::Foot& foot) {
        const auto has = [&](const std::string& name) {
          return name.empty() || std::ranges::count(recipe.raw->curves, name, &CurveTrack::name) > 0;
        };
        return has(foot.curve) && has(foot.toe_curve);
      };
      const bool is_complete = std::ranges::all_of(feet, is_there);
      if (is_complete && std::ranges::none_of(recipe.raw->curves, is_unread)) continue;
      const RawClip*& with_contacts = done[recipe.raw];
      if (with_contacts == nullptr) {
        RawClip& copy = file.clips_with_contacts.emplace_back(*recipe.raw);
        std::erase_if(copy.curves, is_unread);
        if (!is_complete) contacts::add_curves(copy, feet, contacts::find_contacts(copy, model.bones, feet));
        with_contacts = &copy;
      }
      recipe.raw = with_contacts;
    }
  }
}

void CurveUse::check(Loading& loading, const SourceFiles& files, const Model& model) const {
  KnownCurves known;
  for (const ModelCurve& curve : model.curves) known.add(curve.name);
  for (const RawClip& clip : model.clips) {
    for (const CurveTrack& curve : clip.curves) known.add(curve.name);
  }
  for (const ModelExpression& expression : model.expressions) {
    for (const ModelExpression::Bind& bind : expression.binds) known.add(bind.curve);
  }
  const std::set<std::string_view> expressions = check_expressions(loading, files);
  for (const std::string_view name : expressions) known.add(name);
  const auto is_used = [&](std::string_view name) {
    return known.has(name) || read_.contains(name) || is_contact_curve(name) || name.starts_with("material/");
  };
  for (const SourceFile& file : files) {
    for (const Json node : file.final_document().root()[nodes_field.key]) {
      const std::vector<std::string_view> curves = face_curves_of(node);
      const auto is_heard = [&](std::string_view name) { return is_used(name) || declared_.contains(name); };
      if (curves.empty() || std::ranges::any_of(curves, is_heard)) continue;
      loading.warn({file.path, node},
                   known.not_found(curves[0]).in("node ", Quoted{node.key()}, " drives nothing"));
    }
  }
  // Finding the nearest name for each of thousands of mistakes would take long and help nobody.
  std::size_t warnings_left = 100;
  std::set<std::string_view> in_clips;
  for (const SourceFile& file : files) {
    for (const Recipe& recipe : file.recipes) {
      if (!recipe.kept || recipe.raw == nullptr) continue;
      std::vector<std::string_view> idle;
      for (const CurveTrack& curve : recipe.raw->curves) {
        if (is_ever_set(curve) && in_clips.insert(curve.name).second && !is_used(curve.name) &&
            !declared_.contains(curve.name)) {
          idle.emplace_back(curve.name);
        }
      }
      if (idle.empty() || warnings_left == 0) continue;
      --warnings_left;
      Error warning(ErrorCode::bad_input, "clip ", Quoted{recipe.name}, " has ");
      if (idle.size() == 1) warning.add("a curve that drives");
      if (idle.size() > 1) warning.add(idle.size(), " curves that drive");
      loading.warn(recipe.place, warning.add(" nothing: ", known.not_found(idle[0]).message()));
    }
  }
  for (const Mention& mention : written_) {
    if (is_used(mention.name) || in_clips.contains(mention.name) || warnings_left == 0) continue;
    // A name of the user's own is for the game to read, unless it looks as if a morph was meant.
    const bool has_node = mention.name.find('/') != std::string_view::npos;
    const bool is_astray =
        mention.declared ? has_node && known.resembles(mention.name)
                         : !declared_.contains(mention.name) && (has_node || known.resembles(mention.name));
    if (!is_astray) continue;
    --warnings_left;
    loading.warn(mention.place, known.not_found(mention.name).in("a curve drives nothing"));
  }
}

}  // namespace lissom
