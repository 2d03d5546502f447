#include "nodes/random_graph.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "authoring/io/files.hpp"

namespace lissom::test {
namespace {

/// `$word` stands for one of the word's texts, and `$node` for a node that is already there.
const std::map<std::string, std::vector<std::string>> grammar = {
    {"flag", {"true", "false"}},
    {"clip", {R"("walk")", R"("run")", R"("turn")", R"("wave")", R"("blip")", R"("still")"}},
    {"long", {R"("walk")", R"("run")", R"("turn")", R"("wave")"}},
    {"number", {"0", "0.4", "1", "-2", R"("x")", R"("y")", R"("x / y")", R"j("curve('smile') - y")j"}},
    {"weight", {"0", "0.3", "1", "1", R"("w")", R"("w")", R"("x")", R"("on")", R"j("curve('smile')")j"}},
    {"rate", {"1", "1", "1", "0", "-1", "2.5", R"("x")", R"("w * 20")"}},
    {"fade", {"0", "0.05", "0.2", "0.2", "1.5"}},
    {"when",
     {"true", R"("go")", R"("on")", R"("not on")", R"("x > y")", R"("state.time > 0.1")",
      R"("state.remaining < 0.2")", R"j("curve('smile') > 0.5")j"}},
    {"bone",
     {R"("hips")", R"("spine")", R"("chest")", R"("head")", R"("arm_l")", R"("hand_r")", R"("foot_l")",
      R"("tail_2")", R"("prop")"}},
    {"vector", {R"("v")", "[0, 0, 0]", "[$number, $number, $number]"}},
    {"point", {"$vector", "$vector", R"({"bone": $bone, "offset": $vector})"}},
    {"space", {R"("model")", R"("world")", R"({"bone": $bone})"}},
    {"base", {R"("rest")", R"({"clip": $clip, "time": 0.2})"}},
    {"input", {R"("input": $node)", R"("input": $node)", R"("input": $node, "max_lod": 0)"}},
    {"sync", {"", "", R"("sync": "feet",)", R"("sync": "feet", "role": $role,)", R"("sync": "arms",)"}},
    {"role", {R"("leader")", R"("follower")"}},
    {"play", {R"($sync "rate": $rate, "loop": $flag, "restart": $flag)", R"($sync "rate": $rate)"}},
    {"samples",
     {R"("x": $number, "samples": [{"clip": $clip, "at": 0}, {"clip": $clip, "at": 1}])",
      R"("x": "x", "y": $number, "smoothing": $fade, $wrap "samples": [{"clip": $clip, "at": [0, 0]},
                    {"clip": $clip, "at": [1, 0]}, {"clip": $clip, "at": [-1, 0.5]}, {"clip": $clip, "at": [0, -1]}])"}},
    {"lead", {R"("animation")", R"("capsule")"}},
    {"wrap", {"", R"("wrap": [-1.5, 1.5],)"}},
    {"layer",
     {R"({"pose": $node, "weight": $weight, "filters": [{"bone": $bone, "depth": 2}]})",
      R"({"pose": $node, "weight": $weight, "mask": {"root": 0.5, $bone: 1}})"}},
    {"curves",
     {R"("override")", R"("keep_base")", R"("base_only")", R"("weighted")", R"("normalized")", R"("max")",
      R"("min")"}},
    {"state", {R"("a")", R"("b")", R"("c")"}},
    {"from", {R"("*", "to": $state)", R"("a", "to": "b")", R"("b", "to": "c")", R"(["b", "c"], "to": "a")"}},
    {"blend", {R"("crossfade")", R"("crossfade")", R"("inertial")"}},
    {"transition", {R"({"from": $from, "when": $when, "duration": $fade, $fading})"}},
    {"fading",
     {R"("blend": $blend)", R"("blend": $blend, "restart": $flag)",
      R"("curve": "smooth", "bones": {$bone: $fade})"}},
    {"third", {"$node", "$node", R"({"pose": $node, "enter": "entered", "exit": "left"})"}},
    {"slot", {R"("body")", R"("arms")"}},
    {"foot", {R"("height": $number, "normal": $vector, "weight": $weight)"}},
    {"matched",
     {R"("move": "stop", "clips": ["walk", "run"], "speed": $number, "braking": $number)",
      R"("move": "start", "clips": ["walk"], "distance": $number)", R"("move": "pivot", "clips": ["run"])"}},
    {"leaf",
     {R"("clip", "clip": $clip, "start": $number, $play)", R"("clip", "clip": $long, $play)",
      R"("clip", "clip": $clip, "ping_pong": true, "rate": $rate)", R"("rest")",
      R"("input", "name": "given")", R"("blend_space", $samples, $play)",
      R"("blend_space", $samples, "speed_axis": "both", $play)",
      R"("clip_at", "clip": $clip, "time": $number, "loop": $flag, "play": $flag, "normalized": $flag)",
      R"("distance_match", "sync": "feet", $matched)",
      R"("motion_matching", "clips": ["walk", "turn", $clip], "velocity": "v", "facing": $vector, "mirror": $flag,
                "duration": $fade, "lead": $lead, "max_offset": $fade, "max_turn": 20)",
      R"("random", "clips": [$clip, $clip, $clip], "duration": $fade, "rate": $rate, "repeat": $flag)"}},
    {"mix",
     {R"("blend", "a": $node, "b": $node, "weight": $weight)",
      R"("multi_blend", "poses": [{"pose": $node, "weight": $number}, {"pose": $node, "weight": $weight},
                                         {"pose": $node, "weight": $weight}])",
      R"("layered_blend", "base": $node, "layers": [$layer, $layer], "mesh_space_rotation": $flag,
                "mesh_space_scale": $flag, "curves": $curves)",
      R"("select", "by": $number, "poses": [$node, $node, $node], "duration": $fade, "restart": $flag)",
      R"("additive", $input, "pose": $node, "base": $base, "weight": $weight, "mesh_space_rotation": $flag)",
      R"("slot", $input, "slot": $slot, "keep_running": $flag)", "$machine", "$machine"}},
    {"machine",
     {R"("state_machine", "initial": "a", "states": {"a": $node, "b": $node, "c": $third, "way": null},
                    "transitions": [$transition, $transition, $transition, $transition,
                                    {"from": "b", "to": "way", "when": $when}, {"from": "way", "to": "c", "when": "on"}])"}},
    {"effector",
     {R"("target": $point)", R"("target": $point, "strength": $weight, "pull": $weight, "rotation": "model")",
      R"("target": $point, "offset": [0, 0.1, 0], "rotation_offset": $vector)"}},
    {"effectors",
     {R"({"bone": "hand_r", $effector})", R"({"bone": "finger_l", $effector}, {"bone": "foot_r", $effector})",
      R"({"bone": "hand_l", $effector}, {"bone": "hand_r", "target": {"bone": "hand_l"}}, {"bone": "forearm_l", "target": $point})",
      R"({"bone": "head", $effector}, {"bone": "tail_5", $effector}, {"bone": "hips", $effector})"}},
    {"measure", {R"("rotation")", R"("swing")", R"("twist", "axis": [1, 0, 0])"}},
    {"constraint", {R"("roll")", R"("aim")", R"("rotation")"}},
    {"eyes", {R"("by": "expressions")", R"("left_eye": "nose")"}},
    {"ragdoll", {R"("ragdoll", $input, "weight": $weight, "bodies": {"tail_2": {}})"}},
    {"change",
     {R"("aim_offset", $input, $samples, "weight": $weight)",
      R"("mirror", $input, "when": $weight)",
      R"("inertial", $input, "duration": $fade, "on_change": $weight)",
      R"("set_curves", $input, "curves": {"smile": $number, "wink_l": $number}, "weight": $weight)",
      R"("two_bone_ik", $input, "bone": "hand_r", "target": $point, "pole": $point, "space": $space,
                   "weight": $weight, "stretch": $number, "softness": $weight)",
      R"("chain_ik", $input, "root": "hips", "bone": "tail_5", "target": $point, "limit": 50, "weight": $weight)",
      R"("look_at", $input, "bone": "head", "target": $point, "spread": {"chest": 0.3}, "weight": $weight)",
      R"("modify_bone", $input, "bone": $bone, "translation": $vector, "rotation": $vector,
                   "scale": [1, $weight, -2], "space": $space, "weight": $weight)",
      R"("copy_bone", $input, "bone": $bone, "source": $bone, "scale": $flag, "weight": $weight)",
      R"("foot_lock", $input, "weight": $weight, "platform_velocity": $vector, "platform_turn": $number)",
      R"("foot_placement", $input, "feet": [{"bone": "foot_l", $foot, "toe_height": $number, "landing_height": $number}])",
      R"("foot_placement", $input, "smoothing": $fade, "feet": [{"bone": "foot_l", $foot}, {"bone": "foot_r", $foot}])",
      R"("turn_in_place", $input, "turns": ["walk", "run", "turn"], "yaw": "x * 90", "when": $weight, "rate": $rate,
                   "blend": $fade, "threshold": 20)",
      R"("stride_warp", $input, "speed": $number, "smoothing": $fade, "weight": $weight)",
      R"("orientation_warp", $input, "velocity": $vector, "smoothing": $fade, "weight": $weight)",
      R"("body_ik", $input, "weight": $weight, "space": $space, "balance": $weight, "effectors": [$effectors])",
      R"("pose_driver", $input, "bone": "arm_l", "by": $measure, "weight": $weight, "poses": [
                   {"rotation": [40, 20, 0], "curves": {"smile": 1}, "bones": {$bone: {"rotation": [0, 30, 0], "scale": [1, 2, 1]}}},
                   {"rotation": [-70, 0, 50], "curves": {"strain": 2}, "bones": {"prop": {"translation": [0, 1, 0]}}}])",
      R"("constraints", $input, "weight": $weight, "constraints": [
                   {"type": $constraint, "bone": "forearm_twist_r", "source": $bone, "axis": [1, 0, 0], "weight": -0.5},
                   {"type": $constraint, "bone": "tail_3", "source": "shin_r"}])",
      R"("gaze", $input, "head": "head", "target": $point, "space": $space, "weight": $weight, $eyes)",
      R"("blink", $input, "interval": 0.5, "curves": ["blink", "smile"], "weight": $weight)",
      R"("dynamics", $input, "weight": $weight, "space": $space, "spheres": [{"bone": $bone, "center": [0, 0, 0], "radius": 0.2}],
                   "chains": [{"bone": "tail_1", "end": "tail_5", "angular": {"cone": 60}}])"}},
    {"inner", {"$leaf", "$mix", "$mix", "$change"}},
    {"outer",
     {"$inner", "$inner", "$inner", "$inner", "$inner", "$inner", "$inner",
      R"("linked", "graph": "linked.json", "inputs": {"given": $node})"}},
    {"events",
     {R"("events": [{"name": "step", "at": 0}, {"name": "stance", "at": 0.1, "until": 0.4}])",
      R"("events": [{"name": "whole", "at": 0, "until": 9}, {"name": "step", "at": 0.25, "min_weight": 0.5}])",
      R"("events": [{"name": "stance", "at": 0.3, "until": 0.3}, {"name": "stance", "at": 0.2, "until": 0.5}])"}},
    {"markers",
     {"", R"("markers": {"left": [0.1], "right": [0.4]},)",
      R"("markers": {"right": [0, 0.3], "left": [0.2, 0.5]},)"}},
    {"montage",
     {R"({"slot": $slot, "clip": $long, "blend_in": $fade, "blend_out": $fade, "blend": $blend, $events})",
      R"({"slot": $slot, "clip": $long, "hold": $flag, "additive": $flag, "blend_out_trigger": $fade, "blend": $blend, $events})",
      R"({"slot": $slot, "clips": [$long, $clip, $long], "blend": $blend, $events,
                     "sections": [{"name": "in", "at": 0}, {"name": "loop", "at": 0.3, "next": "loop"}, {"name": "out", "at": 0.55}]})"}},
    {"post", {"", "", R"("post_process": "post.json",)"}},
    {"face",
     {"",
      R"("expressions": {"blink": {"curves": {"lid": 1}}, "lookUp": {"curves": {"lid": -0.2}, "binary": $flag},
                             "smile": {"curves": {"cheek": 1}, "override_blink": "blend"}},)"}},
    {"main",
     {R"($post $face "motion_bone": "root", "montages": {"m0": $montage, "m1": $montage, "m2": $montage},
                 "clips": {"walk": {$markers $events}, "run": {$markers $events}, "turn": {$markers $events},
                           "wave": {$events}, "blip": {"events": [{"name": "blip", "at": 0, "until": 0.005}]}},)"}},
};

class Writer {
 public:
  explicit Writer(std::uint32_t seed) : dice_(seed) {}

  /// `first` is the first node's type, and `rest` that of the others. One node at most is of type `single`.
  std::string file(const std::string& preamble, const std::string& first, const std::string& rest,
                   std::size_t most, const std::string& single = "") {
    std::string text = R"({"format": 1, )" + expand(preamble) + R"(
      "parameters": {"x": 0.5, "y": 0, "w": 0.5, "on": true, "off": false, "go": "trigger", "v": [0.3, 1, 0.5]},
      "curves": {"smile": 0}, "output": "out", "nodes": {)";
    const std::size_t size = 2 + dice_.below(most - 1);
    const std::size_t place_of_single = single.empty() ? size : size / 2 + dice_.below(size);
    for (nodes_ = 0; nodes_ < size; ++nodes_) {
      std::string node;
      // A mirror above a ragdoll is refused.
      while (node.empty() || (nodes_ > place_of_single && node.starts_with(R"("mirror")"))) {
        node = expand(nodes_ == 0                 ? first
                      : nodes_ == place_of_single ? single
                      : nodes_ < size / 4         ? "$leaf"
                                                  : rest);
      }
      text += fmt::format("\n\"n{}\": {{\"type\": {}}},", nodes_, node);
    }
    return text + fmt::format(R"(
      "none": {{"type": "rest"}}, "out": {{"type": "select", "by": "off", "duration": 0, "poses": ["n{}", "none"]}}}}}})",
                              size - 1);
  }

 private:
  std::string expand(std::string_view text) {
    const std::size_t at = text.find('$');
    if (at == std::string_view::npos) return std::string(text);
    const std::size_t end =
        std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1), text.size());
    const std::string word = choose(std::string(text.substr(at + 1, end - at - 1)));
    return std::string(text.substr(0, at)) + word + expand(text.substr(end));
  }

  std::string choose(const std::string& word) {
    // Mostly a recent node, so that graphs are deep and few nodes go unused.
    if (word == "node")
      return fmt::format(
          "\"n{}\"", nodes_ - 1 - dice_.below(dice_.one_in(3) ? nodes_ : std::min<std::size_t>(nodes_, 2)));
    const std::vector<std::string>& texts = grammar.at(word);
    return expand(texts[dice_.below(texts.size())]);
  }

  Dice dice_;
  std::size_t nodes_ = 0;
};

/// A skeleton and clips, compressed once for all the graphs.
Graph library(Rigging rigging) {
  Humanoid body(rigging);
  body.bones.push_back({"post"});
  body.bones.push_back({"anchor", body.find("post"), {{0, 4, 3}}});
  Dice dice(0);
  for (const auto& [name, duration] : {std::pair{"walk", 1.0F},
                                       {"run", 0.6F},
                                       {"turn", 1.3F},
                                       {"wave", 0.7F},
                                       {"blip", 0.01F},
                                       {"still", 0.0F}}) {
    std::vector<Move> moves = {{"root", {Quat{}, turn(up, dice.between(-90, 90))}, {{}, dice.vector(1)}}};
    for (const char* bone : {"hips", "chest", "arm_l", "forearm_r", "thigh_l", "shin_r", "tail_2"})
      moves.push_back({bone, {from_rotation_vector(dice.vector(1)), from_rotation_vector(dice.vector(1))}});
    body.add_clip(name, duration, moves);
    if (duration > 0.65F) body.add_curve("smile", 0, duration);
  }
  return must(
      graph_of(body, R"("out": {"type": "rest"})",
               R"("lods": [["hand_r", "tail_4", "neck"], ["tail_1", "thigh_l", "chest"]], "tolerance": 0.001,
                          "clips": {"walk": {"root_motion": true}, "run": {"root_motion": true}, "turn": {"root_motion": true}})"));
}

}  // namespace

RandomGraph::RandomGraph(std::uint32_t seed) {
  static const Graph libraries[] = {library(Rigging::plain), library(Rigging::reflected)};
  Writer writer(seed);
  files["main.json"] = writer.file("$main", "$leaf", "$outer", 24, "$ragdoll");
  files["linked.json"] = writer.file("", R"("input", "name": "given")", "$inner", 6);
  files["post.json"] = writer.file("", R"("input", "name": "given")", "$change", 3);
  const auto read = [&](const std::string& path) -> Result<std::vector<std::byte>> {
    const auto bytes = std::as_bytes(std::span(files.at(std::filesystem::path(path).filename().string())));
    return std::vector(bytes.begin(), bytes.end());
  };
  const Graph& source = libraries[seed % 2];
  graph = must(parse_graph(files["main.json"], source.skeleton(), source.clip_sets()[0].clips(),
                           {.import = {.read = read}}));
}

std::ostream& operator<<(std::ostream& out, const RandomGraph& random) {
  for (const auto& [name, text] : random.files) out << "\n// " << name << "\n" << text;
  return out;
}

}  // namespace lissom::test
