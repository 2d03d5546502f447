#include <fmt/core.h>

#include <optional>

#include "authoring/contacts/survey.hpp"
#include "authoring/json/writer.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/retarget.hpp"
#include "model_options.hpp"

namespace lissom::cli {
namespace {

struct ClipFacts {
  std::size_t raw_bytes = 0, bytes = 0;
  float error = 0;
  contacts::ClipSurvey motion;
  std::optional<ClipLoop> loop;
};

std::size_t raw_size(const RawClip& clip) {
  const auto size = [](const Keys& keys) { return sizeof(float) * (keys.times.size() + keys.values.size()); };
  std::size_t total = 0;
  for (const BoneTrack& track : clip.tracks)
    total += size(track.translation) + size(track.rotation) + size(track.scale);
  for (const CurveTrack& curve : clip.curves) total += size(curve.keys);
  return total;
}

Result<std::vector<ClipFacts>> measure_clips(const Model& model, const Skeleton& skeleton,
                                             const Arguments& arguments) {
  const contacts::Surveyor surveyor(model);
  ProgressBar bar("compressing clips");
  std::vector<ClipFacts> facts;
  CompressOptions options = compress_options(arguments);
  options.progress = [&](double fraction) {
    bar.show((static_cast<double>(facts.size()) + fraction) / static_cast<double>(model.clips.size()));
  };
  for (const RawClip& raw : model.clips) {
    const Result<Clip> clip = compress(raw, skeleton, options);
    if (!clip) return clip.error().in(arguments.text("FILE"));
    LISSOM_LET(motion, surveyor.survey(raw, *clip));
    facts.push_back({raw_size(raw), clip->size_in_memory(), clip->error(), std::move(motion)});
    if (!arguments.has("--loops")) continue;
    // A graph takes the topmost bone that travels, so this does too.
    const BoneIndex travels_by = find_motion_bone(model.bones, {&raw, 1});
    if (const Result<ClipLoop> loop = find_loop(raw, model.bones, travels_by)) facts.back().loop = *loop;
  }
  return facts;
}

/// Degrees from the way that the model faces, positive to its left.
float direction_of(Vec3 velocity, Vec3 forward) {
  return math::degrees(static_cast<float>(math::atan2(cross(forward, velocity).y, dot(forward, velocity))));
}

void write_motion(JsonWriter& out, const ClipFacts& facts) {
  const contacts::ClipSurvey& motion = facts.motion;
  out.member("speed", motion.speed).member("velocity", motion.velocity).member("in_place", motion.in_place);
  out.member("turn", math::degrees(motion.turn)).key("footfalls").object();
  for (const auto& [foot, times] : motion.footfalls) out.member(foot, std::span<const float>(times));
  out.end();
  if (const std::optional<ClipLoop>& loop = facts.loop)
    out.key("loop").object().member("from", loop->from).member("to", loop->to).member("gap", loop->gap).end();
}

void print_json(const Model& model, Vec3 forward, const std::vector<ClipFacts>& facts) {
  JsonWriter out;
  out.object().member("format", model.format).member("forward", forward).key("bones").array();
  for (const ModelBone& bone : model.bones)
    out.object().member("name", bone.name).member("parent", bone.parent ? int{bone.parent.value} : -1).end();
  out.end().key("skins").array();
  for (const ModelSkin& skin : model.skins) {
    out.object().member("name", skin.name).key("joints").array();
    for (const BoneIndex joint : skin.joints) out.value(joint.value);
    out.end().end();
  }
  out.end().key("clips").array();
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const RawClip& clip = model.clips[i];
    out.object().member("name", clip.name).member("start", clip.start).member("duration", clip.duration);
    out.member("raw_bytes", facts[i].raw_bytes)
        .member("bytes", facts[i].bytes)
        .member("error", facts[i].error);
    write_motion(out, facts[i]);
    out.end();
  }
  out.end().key("curves").array();
  for (const ModelCurve& curve : model.curves) out.value(curve.name);
  out.end().key("expressions").array();
  for (const ModelExpression& expression : model.expressions) out.value(expression.name);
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

std::size_t name_width(const Model& model) {
  std::size_t width = 4;
  for (const RawClip& clip : model.clips) width = math::clamp<std::size_t>(clip.name.size(), width, 60);
  return width;
}

void print_clips(const Model& model, const std::vector<ClipFacts>& facts) {
  const std::size_t width = name_width(model);
  print_line(fmt::format("  index  {:<{}}  seconds  raw bytes      bytes  error, mm", "name", width));
  for (std::size_t i = 0; i < facts.size(); ++i) {
    print_line(fmt::format("  {:5}  {:<{}}  {:7.3f}  {:9}  {:9}  {:9.3f}", i, printable(model.clips[i].name),
                           width, model.clips[i].duration, facts[i].raw_bytes, facts[i].bytes,
                           1000 * facts[i].error));
  }
}

std::string footfalls_text(const contacts::ClipSurvey& motion) {
  constexpr std::size_t most_shown = 8;
  std::string text;
  for (const auto& [foot, times] : motion.footfalls) {
    if (!times.empty()) text += (text.empty() ? "  " : "; ") + foot;
    for (std::size_t i = 0; i < math::min(times.size(), most_shown); ++i)
      text += fmt::format(" {:.2f}", times[i]);
    if (times.size() > most_shown) text += fmt::format(" and {} more", times.size() - most_shown);
  }
  return text;
}

void print_motion(const Model& model, Vec3 forward, const std::vector<ClipFacts>& facts) {
  constexpr float still = 0.005F;  // It prints as 0.00.
  const std::size_t width = name_width(model);
  print_line("\nmotion, with angles in degrees to the left:");
  print_line(fmt::format("  {:<{}}  speed, m/s            direction   turn  footfalls, s", "name", width));
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const contacts::ClipSurvey& motion = facts[i].motion;
    const std::string direction = length(motion.velocity) < still
                                      ? ""
                                      : std::to_string(std::lround(direction_of(motion.velocity, forward)));
    print_line(fmt::format("  {:<{}}  {:10.2f}  {:8}  {:>9}  {:5}{}", printable(model.clips[i].name), width,
                           motion.speed, motion.in_place ? "in place" : "", direction,
                           std::lround(math::degrees(motion.turn)), footfalls_text(motion)));
  }
}

void print_loops(const Model& model, const std::vector<ClipFacts>& facts) {
  print_line("\nbest loops:");
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const std::optional<ClipLoop>& loop = facts[i].loop;
    print_line(fmt::format(
        "  {:<{}}  {}", printable(model.clips[i].name), name_width(model),
        loop ? fmt::format("{:.3f} to {:.3f} s, ends {:.0f} mm apart", loop->from, loop->to, 1000 * loop->gap)
             : "none"));
  }
}

std::string facing_text(Vec3 forward) {
  if (forward.x == 0) return forward.z > 0 ? "+Z" : "-Z";
  if (forward.z == 0) return forward.x > 0 ? "+X" : "-X";
  return fmt::format("({:.2f}, 0, {:.2f})", forward.x, forward.z);
}

void print_text(const Model& model, Vec3 forward, const std::vector<ClipFacts>& facts) {
  const auto heading = [](std::string_view title, std::size_t count) {
    print_line(fmt::format("\n{}: {}", title, count));
  };
  print_line("format: " + model.format);
  print_line("faces: " + facing_text(forward));
  heading("bones", model.bones.size());
  print_bones(model);
  heading("skins", model.skins.size());
  for (const ModelSkin& skin : model.skins)
    print_line(fmt::format("  {}: {} joints", skin.name.empty() ? "(no name)" : printable(skin.name),
                           skin.joints.size()));
  if (!model.curves.empty()) heading("curves", model.curves.size());
  for (const ModelCurve& curve : model.curves) print_line("  " + printable(curve.name));
  if (!model.expressions.empty()) heading("expressions", model.expressions.size());
  for (const ModelExpression& expression : model.expressions) print_line("  " + printable(expression.name));
  if (model.gaze) print_line(model.gaze->by_expressions ? "\ngaze: by expressions" : "\ngaze: by bones");
  if (!model.constraints.empty()) heading("constraints", model.constraints.size());
  if (!model.springs.empty())
    print_line(
        fmt::format("\nspring chains: {}, colliders: {}", model.springs.size(), model.colliders.size()));
  heading("clips", model.clips.size());
  if (model.clips.empty()) return;
  print_clips(model, facts);
  print_motion(model, forward, facts);
}

Status do_info(const Arguments& arguments) {
  LISSOM_LET(model, read_model(arguments));
  LISSOM_LET(skeleton, make_skeleton(model));
  LISSOM_LET(facts, measure_clips(model, skeleton, arguments));
  (arguments.has("--json") ? print_json : print_text)(model, skeleton.forward(), facts);
  if (arguments.has("--loops") && !arguments.has("--json")) print_loops(model, facts);
  return {};
}

}  // namespace

Command info_command() {
  return {"info", "List a file's bones, skins and clips, how the clips move, and how well they compress",
          "lissom info hero.glb\nlissom info walk.bvh --json --tolerance 0.001",
          with_model_options({{.names = "--json", .help = "Print one line of JSON"},
                              {.names = "--loops", .help = "Find the part of each clip that loops best"},
                              tolerance_option()}),
          do_info};
}

}  // namespace lissom::cli
