#include <unordered_map>

#include "authoring/json/writer.hpp"
#include "base/names.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "model_options.hpp"

namespace lissom::cli {
namespace {

using CurveValues = std::unordered_map<std::string, float>;

/// None stands for the rest pose.
Result<const RawClip*> chosen_clip(const Model& model, const Arguments& arguments) {
  if (arguments.has("--clip-index")) {
    const double index = arguments.number("--clip-index");
    if (index < static_cast<double>(model.clips.size())) return &model.clips[static_cast<std::size_t>(index)];
    return Error(ErrorCode::not_found, "no clip of index ", index, "; there are ", model.clips.size(),
                 ", counted from 0");
  }
  if (!arguments.has("--clip")) return nullptr;
  Suggestion nearest(arguments.text("--clip"));
  for (const RawClip& clip : model.clips) {
    if (clip.name == arguments.text("--clip")) return &clip;
    nearest.consider(clip.name);
  }
  return nearest.not_found("clip");
}

Status play(const RawClip& raw, const Skeleton& skeleton, const Arguments& arguments, PoseView pose,
            CurveValues& curves) {
  // As a float, so that the time that the user writes for a key is that key's.
  const auto time = static_cast<float>(math::clamp<double>(arguments.number("--time"), 0, raw.duration));
  if (arguments.has("--raw")) {
    sample(raw, skeleton, time, pose);
    for (const CurveTrack& curve : raw.curves) {
      if (!curve.keys.empty()) curves[curve.name] = sample_number(curve.keys, time);
    }
    return {};
  }
  ProgressBar bar("compressing the clip");
  CompressOptions options = compress_options(arguments);
  options.progress = [&](double fraction) { bar.show(fraction); };
  LISSOM_LET(clip, compress(raw, skeleton, options));
  clip.sample(time, pose);
  for (std::size_t i = 0; i < clip.curve_count(); ++i)
    curves[std::string(clip.curve_name(i))] = clip.sample_curve(i, time);
  return {};
}

Status print_pose(const Model& model, const Arguments& arguments) {
  LISSOM_LET(clip, chosen_clip(model, arguments));
  LISSOM_LET(skeleton, make_skeleton(model));
  LISSOM_LET(pose, Pose::create(skeleton));
  CurveValues curves;
  if (clip != nullptr) LISSOM_TRY(play(*clip, skeleton, arguments, pose, curves));

  JsonWriter out;
  out.object().key("bones").object();
  std::vector<Matrix> matrices;
  for (const ModelBone& bone : model.bones) {
    const Matrix local = to_matrix(pose.get(skeleton.compact(BoneIndex(matrices.size()))));
    matrices.push_back(bone.parent ? matrices[bone.parent.value] * local : local);
    if (!is_finite(matrices.back()))
      return Error(ErrorCode::bad_input, "bone ", Quoted{bone.name},
                   " is too far away or too large for a float");
    out.member(bone.name, matrices.back());
  }
  out.end().key("curves").object();
  for (const ModelCurve& curve : model.curves)
    out.member(curve.name, curves.try_emplace(curve.name, curve.rest).first->second);
  print_line(out.end().end().text());
  return {};
}

Status do_pose(const Arguments& arguments) {
  LISSOM_LET(model, read_model(arguments));
  const Status status = print_pose(model, arguments);
  return status ? status : status.error().in(arguments.text("FILE"));
}

}  // namespace

Command pose_command() {
  return {"pose", "Print each bone's model-space matrix and each curve, at rest or at a time in a clip",
          "lissom pose hero.glb\nlissom pose hero.glb --clip Run --time 0.25\nlissom pose walk.bvh "
          "--clip-index 0 --time 2 --raw",
          with_model_options({
              {.names = "--clip",
               .help = "The clip to play; without one, the rest pose",
               .takes = Takes::text,
               .value_name = "NAME"},
              {.names = "--clip-index",
               .help = "The same by its place in the file, from 0",
               .takes = Takes::whole_number,
               .value_name = "I",
               .least = 0,
               .excludes = "--clip"},
              {.names = "--time",
               .help = "Seconds into the clip; clamped to it",
               .takes = Takes::number,
               .value_name = "T",
               .fallback = "0"},
              {.names = "--raw", .help = "Play the file's own keys, not the compressed clip"},
              tolerance_option(),
          }),
          do_pose};
}

}  // namespace lissom::cli
