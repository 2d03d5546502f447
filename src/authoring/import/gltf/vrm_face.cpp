// The expressions and the gaze of VRM 0.x and 1.0, and those that a .vrma animates. Exporters leave behind
// binds to what was deleted, so those get a note and not an error.
#include <algorithm>
#include <map>
#include <set>

#include "authoring/edit/keys.hpp"
#include "authoring/face/eyes.hpp"
#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

/// Empty if `name` is not among the first of the pairs.
std::string_view renamed(std::span<const Renaming> pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs, name, &Renaming::first);
  return found != pairs.end() ? found->second : "";
}

/// Past the end of any list if `value` is no index.
std::size_t index_in(Json value) {
  const double index = value.number(-1);
  return index >= 0 && index < 1e9 ? static_cast<std::size_t>(index) : no_index;
}

/// The limits are far beyond any real value, and keep the sums of binds finite.
float number_in(Json value, double fallback) {
  return static_cast<float>(math::clamp(value.number(fallback), -1e3, 1e3));
}

class ExpressionReader {
 public:
  explicit ExpressionReader(GltfImport& import) : import_(import), materials_(material_names(import.file)) {
    for (const ModelCurve& curve : import.model.curves) taken_.insert(curve.name);
    for (std::size_t node = 0; node < import.file.nodes.size(); ++node)
      nodes_of_mesh_.emplace(index_in(import.file.nodes[node]["mesh"]), node);
  }

  Status read(Json entry) {
    if (!entry.is(JsonKind::object) || !start(entry.key(), entry)) return {};
    for (const Json bind : entry["morphTargetBinds"])
      bind_morph(index_in(bind["node"]), bind["index"], number_in(bind["weight"], 1));
    for (const Json bind : entry["materialColorBinds"])
      bind_color(index_in(bind["material"]), bind["type"].string(), bind["targetValue"]);
    for (const Json bind : entry["textureTransformBinds"]) {
      const Json scale = bind["scale"], offset = bind["offset"];
      bind_uv(index_in(bind["material"]), {number_in(scale.at(0), 1), number_in(scale.at(1), 1),
                                           number_in(offset.at(0), 0), number_in(offset.at(1), 0)});
    }
    return finish();
  }

  Status read_old(Json group) {
    constexpr Renaming presets[] = {{"a", "aa"},
                                    {"i", "ih"},
                                    {"u", "ou"},
                                    {"e", "ee"},
                                    {"o", "oh"},
                                    {"blink", "blink"},
                                    {"blink_l", "blinkLeft"},
                                    {"blink_r", "blinkRight"},
                                    {"joy", "happy"},
                                    {"angry", "angry"},
                                    {"sorrow", "sad"},
                                    {"fun", "relaxed"},
                                    {"lookup", "lookUp"},
                                    {"lookdown", "lookDown"},
                                    {"lookleft", "lookLeft"},
                                    {"lookright", "lookRight"},
                                    {"neutral", "neutral"}};
    const std::string_view preset = renamed(presets, group["presetName"].string());
    if (!start(preset.empty() ? group["name"].string() : preset, group)) return {};
    for (const Json bind : group["binds"]) {
      const auto [first, end] = nodes_of_mesh_.equal_range(index_in(bind["mesh"]));
      if (first == end) note_missing("morph target");
      for (auto node = first; node != end; ++node)
        bind_morph(node->second, bind["index"], number_in(bind["weight"], 100) / 100);
    }
    for (const Json bind : group["materialValues"]) bind_old_material(bind);
    return finish();
  }

 private:
  ModelExpression& current() { return import_.model.expressions.back(); }

  bool start(std::string_view name, Json entry) {
    if (name.empty() || !taken_.emplace(name).second) {
      import_.note(
          Error(ErrorCode::none, "expression ", Quoted{name}, " has no name of its own, and is passed over"));
      return false;
    }
    const auto mode = [&](std::string_view key) {
      using enum ModelExpression::Override;
      return entry[key].string() == "block" ? block : entry[key].string() == "blend" ? blend : none;
    };
    import_.model.expressions.push_back({std::string(name),
                                         {},
                                         entry["isBinary"].boolean(),
                                         mode("overrideBlink"),
                                         mode("overrideLookAt"),
                                         mode("overrideMouth")});
    return true;
  }

  Status finish() {
    for (const auto& [curve, weight] : std::exchange(binds_, {})) {
      LISSOM_TRY(import_.top().check(import_.budget.take_bytes(1, 64 + curve.size(), "its expressions")));
      current().binds.push_back({curve, math::clamp(weight, -1e3F, 1e3F)});
    }
    return {};
  }

  void note_missing(std::string_view what) {
    import_.note(Error(ErrorCode::none, "expression ", Quoted{current().name}, " binds a ", what,
                       " that is not there"));
  }

  void bind_morph(std::size_t node, Json target, float weight) {
    const std::vector<std::vector<std::string>>& curves = import_.file.curves_of_node;
    if (node >= curves.size() || index_in(target) >= curves[node].size()) return note_missing("morph target");
    binds_[curves[node][index_in(target)]] += weight;
  }

  void bind_material(std::size_t material, std::string_view property,
                     const std::array<std::string_view, 4>& parts, const std::array<float, 4>& values) {
    if (material >= materials_.size()) return note_missing("material");
    const std::string prefix = "material/" + materials_[material] + '/' + std::string(property) + '.';
    binds_[prefix + "weight"] += 1;
    for (std::size_t i = 0; i < parts.size(); ++i) binds_[prefix + std::string(parts[i])] += values[i];
  }

  void bind_color(std::size_t material, std::string_view type, Json value) {
    bind_material(material, type, {"r", "g", "b", "a"},
                  {number_in(value.at(0), 0), number_in(value.at(1), 0), number_in(value.at(2), 0),
                   number_in(value.at(3), 1)});
  }

  void bind_uv(std::size_t material, const std::array<float, 4>& values) {
    bind_material(material, "uv", {"scale_x", "scale_y", "offset_x", "offset_y"}, values);
  }

  void bind_old_material(Json bind) {
    constexpr Renaming colors[] = {{"_Color", "color"},
                                   {"_EmissionColor", "emissionColor"},
                                   {"_ShadeColor", "shadeColor"},
                                   {"_RimColor", "rimColor"},
                                   {"_OutlineColor", "outlineColor"}};
    const std::string_view property = bind["propertyName"].string(), color = renamed(colors, property);
    if (color.empty() && property != "_MainTex_ST") {
      return import_.note(Error(ErrorCode::none, "expression ", Quoted{current().name},
                                " binds the material property ", Quoted{property}, ", which is not read"));
    }
    const Json value = bind["targetValue"];
    const float height = number_in(value.at(1), 1);
    bool found = false;
    for (std::size_t i = 0; i < materials_.size(); ++i) {
      if (import_.file.materials[i]["name"].string() != bind["materialName"].string()) continue;
      found = true;
      if (!color.empty()) {
        bind_color(i, color, value);
      } else {
        // Unity's V runs upwards, and glTF's downwards.
        bind_uv(i, {number_in(value.at(0), 1), height, number_in(value.at(2), 0),
                    1 - number_in(value.at(3), 0) - height});
      }
    }
    if (!found) note_missing("material");
  }

  GltfImport& import_;
  std::vector<std::string> materials_;
  std::set<std::string, std::less<>> taken_;
  std::multimap<std::size_t, std::size_t> nodes_of_mesh_;
  std::map<std::string, float> binds_;
};

std::array<float, 2> range_of(const ModelGaze& gaze, Json input, Json output) {
  return {number_in(input, 90), number_in(output, gaze.by_expressions ? 1 : 10)};
}

void read_gaze(GltfImport& import, Json look_at) {
  constexpr std::string_view keys[] = {"rangeMapHorizontalInner", "rangeMapHorizontalOuter",
                                       "rangeMapVerticalUp", "rangeMapVerticalDown"};
  const Json offset = look_at["offsetFromHeadBone"];
  ModelGaze gaze{look_at["type"].string() == "expression",
                 {number_in(offset.at(0), 0), number_in(offset.at(1), 0.06), number_in(offset.at(2), 0)}};
  for (std::size_t i = 0; i < std::size(keys); ++i)
    gaze.ranges[i] = range_of(gaze, look_at[keys[i]]["inputMaxValue"], look_at[keys[i]]["outputScale"]);
  import.model.gaze = gaze;
}

/// Each key is a time, a value and two tangents.
bool is_straight(Json curve) {
  for (std::size_t i = 0; i + 3 < curve.size(); i += 4) {
    const auto strays = [&](std::size_t at, double wanted) {
      return std::fabs(curve.at(i + at).number() - wanted) > 1e-3;
    };
    if (strays(1, curve.at(i).number()) || (i > 0 && strays(2, 1)) || (i + 4 < curve.size() && strays(3, 1)))
      return false;
  }
  return true;
}

void read_old_gaze(GltfImport& import, Json person) {
  constexpr std::string_view keys[] = {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalUp",
                                       "lookAtVerticalDown"};
  const Json offset = person["firstPersonBoneOffset"];
  // The offset is in Unity's axes, where Z runs the other way.
  ModelGaze gaze{person["lookAtTypeName"].string() == "BlendShape",
                 {number_in(offset["x"], 0), number_in(offset["y"], 0.06), -number_in(offset["z"], 0)}};
  for (std::size_t i = 0; i < std::size(keys); ++i) {
    gaze.ranges[i] = range_of(gaze, person[keys[i]]["xRange"], person[keys[i]]["yRange"]);
    if (!is_straight(person[keys[i]]["curve"]))
      import.note(Error(ErrorCode::none, "the curves of its gaze are read as straight lines, as in VRM 1.0"));
  }
  import.model.gaze = gaze;
}

/// Null if the clip does not move that node.
const BoneTrack* track_of(const GltfImport& import, const RawClip& clip, Json node) {
  if (index_in(node) >= import.file.node_names.size()) return nullptr;
  const auto found = std::ranges::find(clip.tracks, import.file.node_names[index_in(node)], &BoneTrack::bone);
  return found != clip.tracks.end() ? &*found : nullptr;
}

Status add_gaze_curves(GltfImport& import, const Keys& rotation, RawClip& clip) {
  Timeline timeline(clip.duration);
  timeline.add(rotation);
  const auto add = [&](std::string_view name, double (*angle)(Vec3 ahead)) {
    const auto degrees = [&](double time) {
      return math::degrees(static_cast<float>(angle(rotate(sample_rotation(rotation, time), {0, 0, 1}))));
    };
    clip.curves.push_back({std::string(name), fit_numbers(timeline.moments(), degrees, 0.01F)});
    return import.top().check(import.budget.take_keys(clip.curves.back().keys.times.size()));
  };
  LISSOM_TRY(add(face::yaw_curve, [](Vec3 ahead) { return math::atan2(ahead.x, ahead.z); }));
  return add(face::pitch_curve, [](Vec3 ahead) { return math::asin(-ahead.y); });
}

/// Turns the tracks of the nodes that stand for expressions and for the gaze into curves.
Status read_animated_face(GltfImport& import, Json motion, RawClip& clip) {
  std::set<std::string> stand_ins, names;
  for (const Json group : motion["expressions"]) {
    for (const Json entry : group) {
      const BoneTrack* track = track_of(import, clip, entry["node"]);
      if (track == nullptr || track->translation.empty() || !names.emplace(entry.key()).second) continue;
      const Keys& moves = track->translation;
      LISSOM_TRY(import.top().check(import.budget.take_keys(moves.times.size())));
      Keys weights{moves.interpolation, moves.times};
      for (std::size_t i = 0; i < moves.values.size(); i += 3) weights.values.push_back(moves.values[i]);
      clip.curves.push_back({std::string(entry.key()), std::move(weights)});
      stand_ins.insert(track->bone);
    }
  }
  if (const BoneTrack* track = track_of(import, clip, motion["lookAt"]["node"]);
      track != nullptr && !track->rotation.empty()) {
    LISSOM_TRY(add_gaze_curves(import, track->rotation, clip));
    stand_ins.insert(track->bone);
  }
  for (const HumanoidBone& part : import.model.humanoid) {
    if (part.bone) stand_ins.erase(import.model.bones[part.bone.value].name);
  }
  std::erase_if(clip.tracks, [&](const BoneTrack& track) { return stand_ins.contains(track.bone); });
  return {};
}

}  // namespace

std::vector<std::string> material_names(const GltfFile& file) {
  std::vector<std::string> names;
  for (const Json material : file.materials.items) names.emplace_back(material["name"].string());
  make_names_unique(names);
  return names;
}

Status read_vrm_face(GltfImport& import) {
  const Json extensions = import.file.root()["extensions"];
  if (const Json avatar = extensions["VRMC_vrm"]) {
    ExpressionReader reader(import);
    for (const Json group : {avatar["expressions"]["preset"], avatar["expressions"]["custom"]}) {
      for (const Json entry : group) LISSOM_TRY(reader.read(entry));
    }
    if (avatar["lookAt"]) read_gaze(import, avatar["lookAt"]);
  } else if (const Json old = extensions["VRM"]) {
    ExpressionReader reader(import);
    for (const Json group : old["blendShapeMaster"]["blendShapeGroups"]) LISSOM_TRY(reader.read_old(group));
    if (old["firstPerson"]) read_old_gaze(import, old["firstPerson"]);
  }
  if (const Json motion = extensions["VRMC_vrm_animation"]) {
    for (RawClip& clip : import.model.clips) LISSOM_TRY(read_animated_face(import, motion, clip));
  }
  return {};
}

}  // namespace lissom
