#include "frame_crowd.hpp"

#include <fmt/core.h>

#include "authoring/json/writer.hpp"
#include "lissom/graph_file.hpp"

namespace lissom::bench {
namespace {

std::string player_name(std::size_t input, std::size_t clip) {
  return fmt::format("input{}_clip{}", input, clip);
}

void add_player(JsonWriter& out, const std::string& name, const Clip& clip) {
  out.key(name).object().member("type", "clip").member("clip", clip.name()).end();
}

/// Returns the name of a node that plays the input's usual clip, or whichever a parameter chooses.
std::string add_input(JsonWriter& out, const Rig& rig, std::size_t input, ClipChoice choice) {
  if (choice == ClipChoice::usual_clips) {
    add_player(out, player_name(input, rig.usual[input]), rig.clips[rig.usual[input]]);
    return player_name(input, rig.usual[input]);
  }
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip)
    add_player(out, player_name(input, clip), rig.clips[clip]);
  std::string name = fmt::format("input{}", input);
  out.key(name)
      .object()
      .member("type", "select")
      .member("by", fmt::format("choice{}", input))
      .key("poses")
      .array();
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) out.value(player_name(input, clip));
  out.end().end();
  return name;
}

void add_machine(JsonWriter& out, const Rig& rig, std::size_t idle_states) {
  const auto name = [](std::size_t state) { return state == 0 ? "body" : fmt::format("idle{}", state); };
  for (std::size_t i = 1; i <= idle_states; ++i) add_player(out, name(i), rig.clips[i % rig.clips.size()]);
  out.key("machine")
      .object()
      .member("type", "state_machine")
      .member("initial", name(0))
      .key("states")
      .object();
  for (std::size_t i = 0; i <= idle_states; ++i) out.member(name(i), name(i));
  out.end().key("transitions").array();
  for (std::size_t i = 0; i < idle_states; ++i) {
    out.object().member("from", name(i)).member("to", name(i + 1)).member("when", "weight0 > 1").end();
  }
  out.end().end();
}

void add_body_ik(JsonWriter& out, const char* input, const std::vector<std::string>& bones) {
  out.key("reach").object().member("type", "body_ik").member("input", input).key("effectors").array();
  for (std::size_t i = 0; i < bones.size(); ++i)
    out.object().member("bone", bones[i]).member("target", fmt::format("target{}", i)).end();
  out.end().end();
}

std::string graph_text(const Rig& rig, const FrameOptions& options) {
  JsonWriter out;
  out.object().member("format", 1).key("parameters").object();
  for (std::size_t i = 0; i < frame_clips; ++i) {
    out.member(fmt::format("weight{}", i), 0);
    if (options.choice == ClipChoice::any_clips) out.member(fmt::format("choice{}", i), 0);
  }
  for (std::size_t i = 0; i < options.effectors.size(); ++i)
    out.key(fmt::format("target{}", i)).raw("[0, 0, 0]");
  out.end().key("nodes").object();
  std::vector<std::string> inputs(frame_clips);
  for (std::size_t i = 0; i < frame_clips; ++i) inputs[i] = add_input(out, rig, i, options.choice);
  out.key("legs").raw(fmt::format(R"({{"type": "multi_blend", "poses": [{{"pose": "{}", "weight": "weight0"}},
      {{"pose": "{}", "weight": "weight1"}}, {{"pose": "{}", "weight": "weight2"}}]}})",
                                  inputs[0], inputs[1], inputs[2]));
  out.key("body").raw(fmt::format(R"({{"type": "layered_blend", "base": "legs",
      "layers": [{{"pose": "{}", "weight": "weight3", "filters": [{{"bone": "{}"}}]}}]}})",
                                  inputs[3], rig.spine));
  const char* top = options.machine ? "machine" : "body";
  if (options.machine) add_machine(out, rig, options.idle_states);
  if (options.slot)
    out.key("action")
        .object()
        .member("type", "slot")
        .member("slot", "all")
        .member("input", std::exchange(top, "action"))
        .end();
  if (!options.effectors.empty()) add_body_ik(out, std::exchange(top, "reach"), options.effectors);
  return out.end().member("output", top).end().text();
}

}  // namespace

FrameCrowd::FrameCrowd(const Rig& rig, const std::vector<Playback>& playbacks, const FrameOptions& options)
    : crowd(must(Crowd::create({.parallel_for = options.threads}))) {
  const Graph graph = must(parse_graph(graph_text(rig, options), rig.skeleton, rig.clips,
                                       {.graph = {.convention = options.convention}}));
  characters.reserve(playbacks.size());
  for (const Playback& playback : playbacks) {
    Character& character = characters.emplace_back(must(crowd.spawn(graph)));
    for (std::size_t i = 0; i < frame_clips; ++i) {
      must(character.set(fmt::format("weight{}", i), playback.weights[i]));
      if (options.choice == ClipChoice::any_clips)
        must(character.set(fmt::format("choice{}", i), static_cast<float>(playback.clips[i])));
      must(character.seek(must(graph.find_node(player_name(i, playback.clips[i]))), playback.times[i]));
    }
  }
}

}  // namespace lissom::bench
