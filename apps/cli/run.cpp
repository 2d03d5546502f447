#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "authoring/io/files.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "output.hpp"
#include "trace.hpp"

namespace lissom::cli {
namespace {

/// The longest run of words that names a bone is taken first, since a name may have a comma in it.
Result<BoneIndex> take_bone(const Skeleton& skeleton, std::string_view& list) {
  const auto find = [&](std::size_t end) { return skeleton.find(list.substr(0, end)); };
  std::size_t end = std::min(list.find(','), list.size());
  for (const Bone& bone : skeleton.bones()) {
    const std::size_t size = bone.name.size();
    if (size > end && list.starts_with(bone.name) && (size == list.size() || list[size] == ',')) end = size;
  }
  Result<BoneIndex> bone = find(end);
  list.remove_prefix(std::min(list.size(), end + 1));
  return bone;
}

Result<std::vector<BoneIndex>> chosen_bones(const Skeleton& skeleton, const Arguments& arguments) {
  std::vector<BoneIndex> bones;
  for (std::size_t i = 0; !arguments.has("--bones") && i < skeleton.bone_count(); ++i) bones.emplace_back(i);
  for (std::string_view list = arguments.text("--bones"); !list.empty();) {
    const Result<BoneIndex> bone = take_bone(skeleton, list);
    if (!bone) return bone.error().in(arguments.text("GRAPH"), ": --bones");
    if (std::ranges::count(bones, *bone) == 0) bones.push_back(*bone);
  }
  return bones;
}

/// The position keeps its doubles.
void write_transform(const WorldTransform& transform, JsonWriter& out) {
  const Matrix axes = to_matrix({{}, transform.rotation, transform.scale});
  out.array();
  for (int i = 0; i < 3; ++i)
    out.value(axes.rows[0][i]).value(axes.rows[1][i]).value(axes.rows[2][i]).value(0);
  out.value(transform.position.x).value(transform.position.y).value(transform.position.z).value(1).end();
}

void write_events(const Character& character, bool traced, JsonWriter& out) {
  constexpr std::string_view phases[] = {"instant", "begin", "end"};
  out.array();
  for (const Event& event : character.events()) {
    out.object().member("name", event.name).member("phase", phases[static_cast<int>(event.phase)]);
    if (traced || event.name.starts_with('@'))
      out.member("source", event.source).member("detail", event.detail);
    if (event.play != 0) out.member("play", event.play);
    if (event.value != 0) out.member("value", event.value);
    if (!event.text.empty()) out.member("text", event.text);
    if (traced) out.member("weight", event.weight).member("time", event.time);
    out.end();
  }
  out.end();
}

Status write_states(const Character& character, JsonWriter& out) {
  const std::span<const NodeInfo> nodes = character.graph().nodes();
  out.object();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].is_state_machine) continue;
    LISSOM_LET(state, character.state(NodeId(i)));
    out.member(nodes[i].name, state);
  }
  out.end();
  return {};
}

Status write_frame(const Character& character, std::span<const BoneIndex> bones, bool traced,
                   JsonWriter& out) {
  const Graph& graph = character.graph();
  write_transform(character.transform(), out.key("transform"));
  out.key("bones").object();
  for (const BoneIndex bone : bones)
    out.member(graph.skeleton().bones()[bone.value].name, character.model_pose()[bone.value]);
  out.end().key("curves").object();
  for (std::size_t i = 0; i < graph.curves().size(); ++i)
    out.member(graph.curves()[i], character.curves()[i]);
  out.end();
  if (!graph.sockets().empty()) {
    out.key("sockets").object();
    for (std::size_t i = 0; i < graph.sockets().size(); ++i)
      out.member(graph.sockets()[i], character.socket(SocketId(i)));
    out.end();
  }
  const RootMotion motion = character.root_motion();
  const Vec3 up = Converter::to_host(graph.convention()).direction({0, 1, 0});
  out.member("root_translation", character.root_translation()).key("root_motion").object();
  out.member("translation", motion.translation).member("rotation", axis_angle(up, motion.yaw)).end();
  write_events(character, traced, out.key("events"));
  LISSOM_TRY(write_states(character, out.key("states")));
  out.member("hash", fmt::format("{:016x}", character.hash()));
  return traced ? write_trace(character, out.key("trace")) : Status();
}

Status do_run(const Arguments& arguments) {
  LISSOM_LET(scene, read_scene(arguments));
  LISSOM_LET(bones, chosen_bones(scene.graph.skeleton(), arguments));
  std::optional<OutputFile> file;
  if (const std::string& path = arguments.text("--output"); !path.empty() && path != "-") {
    LISSOM_TRY(check_output(scene, arguments, Content::frames));
    LISSOM_LET(opened, OutputFile::open(path));
    file.emplace(std::move(opened));
  }
  const RemovedOnInterrupt unfinished(file ? file->temporary_path() : "");
  const bool traced = arguments.has("--trace");
  const auto print_frame = [&](const Character& character, std::uint64_t frame, double time) -> Status {
    JsonWriter out;
    LISSOM_TRY(
        write_frame(character, bones, traced, out.object().member("frame", frame).member("time", time)));
    if (file) return file->write(out.end().text() + '\n');
    print_line(out.end().text());
    return std::ferror(stdout) == 0 ? Status() : flush_output();
  };
  const auto seed = static_cast<std::uint32_t>(arguments.number("--seed"));
  LISSOM_TRY(play_scene(scene, arguments, {.seed = seed, .trace = traced}, print_frame));
  return file ? file->commit() : Status();
}

}  // namespace

Command run_command() {
  return {
      "run", "Play a graph, and print one line of JSON for each frame",
      "lissom run hero.json\nlissom run hero.json --script fight.json --seconds 3 --bones head,hand_r\n"
      "lissom run hero.lissom --fps 30 --trace -o frames.jsonl",
      with_graph_options({
          script_option(),
          fps_option(),
          seconds_option(),
          {.names = "--bones", .help = "Print only these bones", .takes = Takes::text, .value_name = "A,B"},
          {.names = "--trace", .help = "Add each node's weight and time, and what each state machine did"},
          seed_option(),
          {.names = "--convention",
           .help = "Print in an engine's axes and unit; the graph and the script mean what they did",
           .takes = Takes::text,
           .value_name = "NAME",
           .choices = {"lissom", "unity", "unreal", "blender"}},
          {.names = "-o,--output",
           .help = "Write to this file, not to standard output",
           .takes = Takes::text,
           .value_name = "OUT"},
      }),
      do_run};
}

}  // namespace lissom::cli
