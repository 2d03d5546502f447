#include "authoring/compile/model_defaults.hpp"

#include <algorithm>
#include <set>

#include "authoring/edit/posing.hpp"
#include "authoring/face/blink.hpp"
#include "authoring/face/eyes.hpp"
#include "authoring/json/amend.hpp"
#include "authoring/json/writer.hpp"

namespace lissom {
namespace {

std::string json_of(const auto& value) { return JsonWriter().value(value).text(); }

std::string json_of(const ModelExpression& expression) {
  constexpr std::string_view modes[] = {"none", "block", "blend"};
  JsonWriter out;
  out.object().key("curves").object();
  for (const ModelExpression::Bind& bind : expression.binds) out.member(bind.curve, bind.weight);
  out.end();
  if (expression.binary) out.member("binary", true);
  for (const auto& [key, mode] : {std::pair{"override_blink", expression.override_blink},
                                  {"override_gaze", expression.override_gaze},
                                  {"override_mouth", expression.override_mouth}}) {
    if (mode != ModelExpression::Override::none) out.member(key, modes[static_cast<int>(mode)]);
  }
  return out.end().text();
}

std::string constraints_of(const Model& model) {
  constexpr std::string_view kinds[] = {"roll", "aim", "rotation"};
  JsonWriter out;
  out.array();
  for (const ModelConstraint& constraint : model.constraints) {
    const ModelBone &bone = model.bones[constraint.bone.value],
                    &source = model.bones[constraint.source.value];
    out.object().member("type", kinds[static_cast<int>(constraint.kind)]).member("bone", bone.name);
    out.member("source", source.name).member("weight", constraint.weight).member("axis", constraint.axis);
    // VRM measures a roll as if both bones had one parent.
    if (constraint.kind == ModelConstraint::Kind::roll)
      out.member("source_axis",
                 rotate(conjugate(source.rest.rotation) * bone.rest.rotation, constraint.axis));
    out.end();
  }
  return out.end().text();
}

/// The arms and legs that the file states, as `body_ik` takes them. Empty unless it states all four.
std::string limbs_of(const Model& model) {
  JsonWriter out;
  out.array();
  for (const auto& [limb, end] : {std::pair{"Leg", "Foot"}, {"Arm", "Hand"}}) {
    for (const std::string side : {"left", "right"}) {
      BoneIndex above;
      out.object().member("planted", std::string_view(limb) == "Leg");
      for (const auto& [key, part] : {std::pair{"root", side + "Upper" + limb},
                                      {"joint", side + "Lower" + limb},
                                      {"bone", side + end}}) {
        const BoneIndex bone = bone_playing(model.humanoid, part);
        if (bone.value >= model.bones.size() ||
            (above && !descends_from(model.bones, model.bones[bone.value].parent, above)))
          return {};
        out.member(key, model.bones[bone.value].name);
        above = bone;
      }
      out.end();
    }
  }
  return out.end().text();
}

/// Gathers one file's amendments.
class Completer {
 public:
  Completer(Loading& loading, SourceFile& file, const Model& model)
      : loading_(loading), file_(file), model_(model), root_(file.document.root()) {}

  void add_expressions(const std::set<std::string_view>& defined) {
    JsonWriter all;
    all.object();
    std::set<std::string_view> bound;
    for (const ModelExpression& expression : model_.expressions) {
      if (defined.contains(expression.name)) continue;
      for (const ModelExpression::Bind& bind : expression.binds) bound.insert(bind.curve);
      all.key(expression.name).raw(json_of(expression));
      if (root_["expressions"])
        amendments_.push_back({{"expressions"}, expression.name, json_of(expression)});
    }
    if (!root_["expressions"]) amendments_.push_back({{}, "expressions", all.end().text()});
    // In VRM a morph that an expression binds starts from 0, whatever weight its mesh gives it.
    for (CurveRest& curve : file_.curves) {
      if (bound.contains(curve.name)) curve.value = 0;
    }
  }

  /// It goes under any simulations that end the graph, as VRM's springs hang from constrained bones.
  void add_constraints_node() {
    const Json nodes = root_[nodes_field.key];
    std::string name = "constraints";
    while (nodes[name]) name += '_';
    Amendment link{{}, std::string(output_field.key), json_of(name)};
    std::string_view input = root_[output_field.key].string();
    for (std::size_t step = 0; step < nodes.size() && nodes[input]["type"].string() == "dynamics"; ++step) {
      link = {{std::string(nodes_field.key), std::string(input)}, "input", json_of(name)};
      input = nodes[input]["input"].string();
    }
    if (!nodes[input]) return;  // The compiler reports this where the user wrote it.
    JsonWriter node;
    node.object().member("type", "constraints").member("input", input);
    node.key("constraints").raw(constraints_of(model_)).end();
    amendments_.push_back({{std::string(nodes_field.key)}, name, node.text()});
    amendments_.push_back(std::move(link));
  }

  void complete_nodes(bool defines_blink) {
    for (const Json node : root_[nodes_field.key]) {
      const std::string_view type = node["type"].string();
      if (type == "gaze") complete_gaze(node);
      if (type == "blink" && !node["curves"]) complete_blink(node, defines_blink);
      if (type == "constraints") offer(node, "constraints", constraints_of(model_));
      if (type == "body_ik" && !limbs_of(model_).empty()) offer(node, "limbs", limbs_of(model_));
    }
  }

  void finish() {
    if (amendments_.empty()) return;
    Result<Document> document = amended(root_, amendments_, file_.path);
    if (!document) return loading_.diagnostics.report(Severity::error, document.error());
    file_.completed = *std::move(document);
  }

 private:
  void put(Json node, const std::string& key, std::string json) {
    amendments_.push_back({{std::string(nodes_field.key), std::string(node.key())}, key, std::move(json)});
  }
  /// What the user wrote comes first.
  void offer(Json node, const std::string& key, std::string json) {
    if (!node[key]) put(node, key, std::move(json));
  }
  void offer_bone(Json node, const std::string& key, BoneIndex bone) {
    if (bone) offer(node, key, json_of(model_.bones[bone.value].name));
  }

  void complete_gaze(Json node) {
    const face::Eyes eyes = face::find_eyes(model_);
    const bool names_eyes = node["left_eye"] || node["right_eye"];
    const bool is_auto = !node["by"] || node["by"].string() == "auto";
    const bool by_expressions =
        is_auto ? !names_eyes && eyes.gaze.by_expressions : node["by"].string() == "expressions";
    if (is_auto) put(node, "by", json_of(by_expressions ? "expressions" : "bones"));
    offer_bone(node, "head", eyes.head);
    if (eyes.head && (!node["head"] || node["head"].string() == model_.bones[eyes.head.value].name)) {
      const Matrix head = rest_matrices(model_.bones)[eyes.head.value];
      const Vec3 metres{length(column(head, 0)), length(column(head, 1)), length(column(head, 2))};
      offer(node, "offset", json_of(eyes.gaze.offset * metres));
    }
    if (!names_eyes) {
      offer_bone(node, "left_eye", eyes.bones[0]);
      offer_bone(node, "right_eye", eyes.bones[1]);
    }
    const auto ranges =
        by_expressions == eyes.gaze.by_expressions ? eyes.gaze.ranges : face::usual_ranges(by_expressions);
    constexpr const char* keys[] = {"inner", "outer", "up", "down"};
    for (std::size_t i = 0; i < ranges.size(); ++i)
      offer(node, keys[i], json_of(std::span<const float>(ranges[i])));
  }

  void complete_blink(Json node, bool defines_blink) {
    std::vector<std::string> curves;
    if (!defines_blink) curves = face::find_blink_curves(model_);
    if (curves.empty()) curves.emplace_back("blink");
    JsonWriter list;
    list.array();
    for (const std::string& curve : curves) list.value(curve);
    offer(node, "curves", list.end().text());
  }

  Loading& loading_;
  SourceFile& file_;
  const Model& model_;
  Json root_;
  std::vector<Amendment> amendments_;
};

}  // namespace

void add_model_defaults(Loading& loading, SourceFiles& files, const Model& model, bool is_own) {
  std::set<std::string_view> defined;
  bool has_constraints = false;
  for (const SourceFile& file : files) {
    for (const Json expression : file.document.root()["expressions"]) defined.insert(expression.key());
    for (const Json node : file.document.root()[nodes_field.key])
      has_constraints |= node["type"].string() == "constraints";
  }
  for (SourceFile& file : files) {
    if (!file.document.root()[nodes_field.key]) continue;
    Completer completer(loading, file, model);
    if (is_own && file.above == nullptr) {
      if (!model.expressions.empty()) completer.add_expressions(defined);
      if (!model.constraints.empty() && !has_constraints) completer.add_constraints_node();
    }
    completer.complete_nodes(defined.contains("blink"));
    completer.finish();
  }
}

}  // namespace lissom
