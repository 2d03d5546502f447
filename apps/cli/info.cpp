#include <fmt/core.h>

#include "authoring/json/writer.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/retarget.hpp"
#include "model_options.hpp"

namespace lissom::cli {
namespace {

struct ClipSizes {
  std::size_t raw_bytes = 0, bytes = 0;
  float error = 0;
};

std::size_t raw_size(const RawClip& clip) {
  const auto size = [](const Keys& keys) { return sizeof(float) * (keys.times.size() + keys.values.size()); };
  std::size_t total = 0;
  for (const BoneTrack& track : clip.tracks)
    total += size(track.translation) + size(track.rotation) + size(track.scale);
  for (const CurveTrack& curve : clip.curves) total += size(curve.keys);
  return total;
}

Result<std::vector<ClipSizes>> measure_clips(const Model& model, const Arguments& arguments) {
  LISSOM_LET(skeleton, make_skeleton(model));
  ProgressBar bar("compressing clips");
  std::vector<ClipSizes> sizes;
  CompressOptions options = compress_options(arguments);
  options.progress = [&](double fraction) {
    bar.show((static_cast<double>(sizes.size()) + fraction) / static_cast<double>(model.clips.size()));
  };
  for (const RawClip& raw : model.clips) {
    const Result<Clip> clip = compress(raw, skeleton, options);
    if (!clip) return clip.error().in(arguments.text("FILE"));
    sizes.push_back({raw_size(raw), clip->size_in_memory(), clip->error()});
  }
  return sizes;
}

void print_json(const Model& model, const std::vector<ClipSizes>& sizes) {
  JsonWriter out;
  out.object().member("format", model.format).key("bones").array();
  for (const ModelBone& bone : model.bones)
    out.object().member("name", bone.name).member("parent", bone.parent ? int{bone.parent.value} : -1).end();
  out.end().key("skins").array();
  for (const ModelSkin& skin : model.skins) {
    out.object().member("name", skin.name).key("joints").array();
    for (const BoneIndex joint : skin.joints) out.value(joint.value);
    out.end().end();
  }
  out.end().key("clips").array();
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const RawClip& clip = model.clips[i];
    out.object().member("name", clip.name).member("start", clip.start).member("duration", clip.duration);
    out.member("raw_bytes", sizes[i].raw_bytes)
        .member("bytes", sizes[i].bytes)
        .member("error", sizes[i].error)
        .end();
  }
  out.end().key("curves").array();
  for (const ModelCurve& curve : model.curves) out.value(curve.name);
  out.end().key("humanoid").object();
  for (const HumanoidBone& part : guess_humanoid(model))
    out.member(part.part, model.bones[part.bone.value].name);
  print_line(out.end().end().text());
}

void print_bones(const Model& model) {
  std::vector<std::string> parts(model.bones.size());
  for (const HumanoidBone& part : guess_humanoid(model)) parts[part.bone.value] = "  (" + part.part + ")";
  std::vector<std::vector<std::size_t>> children(model.bones.size());
  std::vector<std::pair<std::size_t, std::size_t>> waiting;
  for (std::size_t i = model.bones.size(); i-- > 0;) {
    if (const BoneIndex parent = model.bones[i].parent) {
      children[parent.value].push_back(i);
    } else {
      waiting.emplace_back(i, 1);
    }
  }
  constexpr std::size_t deepest_shown = 32;
  while (!waiting.empty()) {
    const auto [bone, depth] = waiting.back();
    waiting.pop_back();
    print_line(std::string(2 * math::min(depth, deepest_shown), ' ') +
               printable(model.bones[bone].name + parts[bone]));
    for (const std::size_t child : children[bone]) waiting.emplace_back(child, depth + 1);
  }
}

void print_clips(const Model& model, const std::vector<ClipSizes>& sizes) {
  std::size_t width = 4;
  for (const RawClip& clip : model.clips) width = math::clamp<std::size_t>(clip.name.size(), width, 60);
  print_line(fmt::format("  index  {:<{}}  seconds  raw bytes      bytes  error, mm", "name", width));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    print_line(fmt::format("  {:5}  {:<{}}  {:7.3f}  {:9}  {:9}  {:9.3f}", i, printable(model.clips[i].name),
                           width, model.clips[i].duration, sizes[i].raw_bytes, sizes[i].bytes,
                           1000 * sizes[i].error));
  }
}

void print_text(const Model& model, const std::vector<ClipSizes>& sizes) {
  const auto heading = [](std::string_view title, std::size_t count) {
    print_line(fmt::format("\n{}: {}", title, count));
  };
  print_line("format: " + model.format);
  heading("bones", model.bones.size());
  print_bones(model);
  heading("skins", model.skins.size());
  for (const ModelSkin& skin : model.skins)
    print_line(fmt::format("  {}: {} joints", skin.name.empty() ? "(no name)" : printable(skin.name),
                           skin.joints.size()));
  if (!model.curves.empty()) heading("curves", model.curves.size());
  for (const ModelCurve& curve : model.curves) print_line("  " + printable(curve.name));
  if (!model.springs.empty())
    print_line(
        fmt::format("\nspring chains: {}, colliders: {}", model.springs.size(), model.colliders.size()));
  heading("clips", model.clips.size());
  if (!model.clips.empty()) print_clips(model, sizes);
}

Status do_info(const Arguments& arguments) {
  LISSOM_LET(model, read_model(arguments));
  LISSOM_LET(sizes, measure_clips(model, arguments));
  arguments.has("--json") ? print_json(model, sizes) : print_text(model, sizes);
  return {};
}

}  // namespace

Command info_command() {
  return {"info", "List a file's bones, skins and clips, and how well the clips compress",
          "lissom info hero.glb\nlissom info walk.bvh --json --tolerance 0.001",
          with_model_options({{.names = "--json", .help = "Print one line of JSON"}, tolerance_option()}),
          do_info};
}

}  // namespace lissom::cli
