#include "lissom/export.hpp"

#include <algorithm>
#include <unordered_map>

#include "authoring/export/scene.hpp"
#include "authoring/io/guarded.hpp"
#include "authoring/raw/checks.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

Status check(const Model& model, const Recording& recording) {
  const auto fault = [](auto... cause) { return Error(ErrorCode::bad_argument, "the recording ", cause...); };
  const std::size_t frames = recording.placements.size();
  if (frames == 0) return fault("has no frames");
  if (!(recording.fps >= 1e-6 && recording.fps <= 1e9))
    return fault("has ", recording.fps, " frames a second");
  // Beyond this, the times of two frames could be the same float.
  constexpr std::size_t most_frames = 1 << 23;
  if (frames > most_frames) return fault("has more than ", most_frames, " frames");
  if (recording.poses.size() != frames * model.bones.size() ||
      recording.curves.size() != frames * recording.curve_names.size())
    return fault("does not have a value for each bone and curve in each of its ", frames, " frames");
  const auto sound = [](const Transform& transform) { return is_finite(transform); };
  if (!std::ranges::all_of(recording.poses, sound) || !std::ranges::all_of(recording.placements, sound) ||
      !std::ranges::all_of(recording.curves, [](float value) { return std::isfinite(value); })) {
    return fault("has a number that is not finite");
  }
  return {};
}

class AnimationWriter {
 public:
  AnimationWriter(GlbBuilder& glb, const Recording& recording)
      : glb_(glb), frames_(recording.placements.size()) {
    std::vector<float> times(frames_);
    for (std::size_t i = 0; i < frames_; ++i)
      times[i] = static_cast<float>(static_cast<double>(i) / recording.fps);
    all_times_ = glb.add_bounded(std::as_bytes(std::span(times)), 1, ViewTarget::other);
    channels_.array();
    samplers_.array();
  }

  /// `first` is the node's transform in frame 0, and each later one is `stride` further on.
  void add_node(std::size_t node, const Transform& rest, const Transform* first, std::size_t stride) {
    std::vector<float> translations, rotations, scales;
    Quat last = rest.rotation;
    for (std::size_t frame = 0; frame < frames_; ++frame) {
      const auto& [move, turn, scale] = first[frame * stride];
      if (turn != last) last = normalized(turn) * (dot(turn, last) < 0 ? -1.0F : 1.0F);
      translations.insert(translations.end(), {move.x, move.y, move.z});
      rotations.insert(rotations.end(), {last.x, last.y, last.z, last.w});
      scales.insert(scales.end(), {scale.x, scale.y, scale.z});
    }
    add(node, "translation", translations,
        std::array{rest.translation.x, rest.translation.y, rest.translation.z}, 3);
    add(node, "rotation", rotations,
        std::array{rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w}, 4);
    add(node, "scale", scales, std::array{rest.scale.x, rest.scale.y, rest.scale.z}, 3);
  }

  void add(std::size_t node, std::string_view path, std::span<const float> values,
           std::span<const float> rest, std::size_t rows) {
    if (open_target(values, rest, rows)) channels_.member("node", node).member("path", path).end().end();
  }

  void add_pointer(std::string_view pointer, std::span<const float> values, std::span<const float> rest) {
    if (!open_target(values, rest, rest.size())) return;
    channels_.member("path", "pointer").key("extensions").object().key("KHR_animation_pointer").object();
    channels_.member("pointer", pointer).end().end().end().end();
  }

  void finish(std::string_view name) {
    JsonWriter& out = glb_.json().key("animations").array().object();
    if (!name.empty()) out.member("name", name);
    out.key("channels").raw(channels_.end().text()).key("samplers").raw(samplers_.end().text()).end().end();
  }

 private:
  /// What never changes gets one key, or no channel if it is at rest. The first channel is whole, to give the
  /// length.
  bool open_target(std::span<const float> values, std::span<const float> rest, std::size_t rows) {
    const std::size_t width = rest.size();
    const bool is_constant =
        count_ > 0 && std::ranges::equal(values.subspan(width), values.first(values.size() - width));
    if (is_constant && std::ranges::equal(values.first(width), rest)) return false;
    if (is_constant && one_time_ == no_index)
      one_time_ = glb_.add_bounded(Bytes(sizeof(float)), 1, ViewTarget::other);
    const auto kept = std::as_bytes(is_constant ? values.first(width) : values);
    samplers_.object().member("input", is_constant ? one_time_ : all_times_);
    samplers_.member("output", glb_.add_accessor(kept, Component::f32, rows, ViewTarget::other)).end();
    channels_.object().member("sampler", count_++).key("target").object();
    return true;
  }

  GlbBuilder& glb_;
  JsonWriter channels_, samplers_;
  std::size_t frames_, all_times_ = no_index, one_time_ = no_index, count_ = 0;
};

void add_weights(AnimationWriter& writer, const Model& model, const Recording& recording,
                 const SceneNodes& scene) {
  struct Source {
    float rest = 0;
    std::size_t column = no_index;
  };
  std::unordered_map<std::string_view, Source> sources;
  for (const ModelCurve& curve : model.curves) sources[curve.name].rest = curve.rest;
  const std::size_t columns = recording.curve_names.size(), frames = recording.placements.size();
  for (std::size_t i = 0; i < columns; ++i) sources[recording.curve_names[i]].column = i;
  for (std::size_t node = 0; node < scene.curves_of_node.size(); ++node) {
    const std::vector<std::string>& curves = scene.curves_of_node[node];
    if (curves.empty()) continue;
    std::vector<float> rest, values(frames * curves.size());
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const Source source = sources[curves[i]];
      rest.push_back(source.rest);
      for (std::size_t frame = 0; frame < frames; ++frame)
        values[frame * curves.size() + i] =
            source.column == no_index ? source.rest : recording.curves[frame * columns + source.column];
    }
    writer.add(node, "weights", values, rest, 1);
  }
}

void write_animation(const Model& model, const Recording& recording, const SceneNodes& scene,
                     std::span<const MaterialChannel> materials, GlbBuilder& glb) {
  AnimationWriter writer(glb, recording);
  for (std::size_t bone = 0; bone < model.bones.size(); ++bone)
    writer.add_node(scene.node_of_bone[bone], model.bones[bone].rest, &recording.poses[bone],
                    model.bones.size());
  if (scene.wrapper != no_index) writer.add_node(scene.wrapper, {}, recording.placements.data(), 1);
  add_weights(writer, model, recording, scene);
  for (const MaterialChannel& channel : materials)
    writer.add_pointer(channel.pointer, channel.values(recording), channel.own);
  writer.finish(recording.name);
}

Result<ExportedGlb> write_glb(const Model& model, const Recording* recording) {
  LISSOM_TRY(make_skeleton(model));
  LISSOM_TRY(check_bones(model));
  if (model.gltf && model.gltf->node_of_bone.size() != model.bones.size())
    return Error(ErrorCode::bad_argument,
                 "the model's bones are no longer those of its glTF file; clear Model::gltf");
  if (recording != nullptr) LISSOM_TRY(check(model, *recording));
  const bool moves =
      recording != nullptr &&
      std::ranges::any_of(recording->placements, [](const Transform& place) { return place != Transform{}; });
  std::vector<MaterialChannel> materials;
  if (model.gltf && recording != nullptr) materials = material_channels(*model.gltf, *recording);
  GlbBuilder glb;
  LISSOM_LET(scene, model.gltf ? carry_over_scene(model, moves, materials, glb) : build_scene(model, glb));
  if (recording != nullptr) write_animation(model, *recording, scene, materials, glb);
  LISSOM_LET(bytes, glb.finish());
  return ExportedGlb{std::move(bytes), std::move(scene.node_of_bone)};
}

}  // namespace

void write_wrapper(JsonWriter& out, std::span<const std::size_t> children,
                   std::span<const std::string> taken) {
  std::string name = "root_motion";
  while (std::ranges::find(taken, name) != taken.end()) name += '_';
  out.object().member("name", name).key("children").array();
  for (const std::size_t child : children) out.value(child);
  out.end().end();
}

Result<ExportedGlb> export_glb(const Model& model, const Recording* recording) {
  const StandardFloatMode float_mode;
  return guarded("writing a GLB", [&] { return write_glb(model, recording); });
}

}  // namespace lissom
