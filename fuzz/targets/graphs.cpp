// Graphs, scripts, packs and snapshots, all of one small figure whose files are held here.
#include <cstring>

#include "frame/data/character_data.hpp"
#include "frame/rollback/snapshot_format.hpp"
#include "lissom/script.hpp"
#include "pack/pack.hpp"
#include "targets/targets.hpp"

namespace lissom::fuzz {
namespace {

constexpr std::string_view figure = R"(HIERARCHY
ROOT hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT spine { OFFSET 0 .3 0 CHANNELS 1 Xrotation
    JOINT head { OFFSET 0 .3 0 CHANNELS 0
      JOINT eye_l { OFFSET .03 .1 .1 CHANNELS 0 } JOINT eye_r { OFFSET -.03 .1 .1 CHANNELS 0 } }
    JOINT arm_l { OFFSET .2 .2 0 CHANNELS 1 Zrotation
      JOINT elbow_l { OFFSET .3 0 0 CHANNELS 1 Yrotation JOINT hand_l { OFFSET .3 0 0 CHANNELS 0 } } }
    JOINT arm_r { OFFSET -.2 .2 0 CHANNELS 0
      JOINT elbow_r { OFFSET -.3 0 0 CHANNELS 0 JOINT hand_r { OFFSET -.3 0 0 CHANNELS 0 } } } }
  JOINT thigh_l { OFFSET .1 -.1 0 CHANNELS 1 Xrotation JOINT knee_l { OFFSET 0 -.4 0 CHANNELS 1 Xrotation
    JOINT foot_l { OFFSET 0 -.4 0 CHANNELS 0 JOINT toe_l { OFFSET 0 -.06 .1 CHANNELS 0 } } } }
  JOINT thigh_r { OFFSET -.1 -.1 0 CHANNELS 1 Xrotation JOINT knee_r { OFFSET 0 -.4 0 CHANNELS 1 Xrotation
    JOINT foot_r { OFFSET 0 -.4 0 CHANNELS 0 JOINT toe_r { OFFSET 0 -.06 .1 CHANNELS 0 } } } }
  JOINT tail { OFFSET 0 0 -.1 CHANNELS 0 JOINT tip { OFFSET 0 0 -.2 CHANNELS 0 } } }
MOTION
Frames: 9
Frame Time: 0.125
0 .98 .00 0 0 0   5 0 20   0 45   0 0
0 .96 .14 0 0 1   6 14 20   -14 32   14 0
0 .93 .28 0 0 2   5 20 20   -20 0   20 0
0 .96 .42 0 0 3   6 14 20   -14 0   14 32
0 .98 .56 0 0 4   5 0 20   0 0   0 45
0 .96 .70 0 0 5   6 -14 20   14 0   -14 32
0 .93 .84 0 0 6   5 -20 20   20 0   -20 0
0 .96 .98 0 0 7   6 -14 20   14 32   -14 0
0 .98 1.12 0 0 8   5 0 20   0 45   0 0
)";

constexpr std::string_view main_graph = R"({
  "format": 1, "model": {"file": "walk.bvh", "unit": 1}, "lods": [["tip"]], "post_process": "tail.json",
  "animations": [{"file": "walk.bvh", "unit": 1, "name": "walk"}],
  "parameters": {"speed": 1, "jump": "trigger", "gaze": [0, 1, 1]},
  "clips": {"walk": {"root_motion": true, "markers": {"left": [0.1], "right": [0.6]},
                     "events": [{"name": "step", "at": 0.1, "until": 0.7}]},
            "wave": {"from": "walk", "range": [0, 0.8]}},
  "montages": {"hello": {"slot": "arms", "clip": "wave", "events": [{"name": "busy", "at": 0, "until": 0.5}],
                         "sections": [{"name": "up", "at": 0}, {"name": "down", "at": 0.4}]},
               "lunge": {"slot": "arms", "clip": "walk", "hold": true,
                         "warps": [{"at": 0.1, "until": 0.6, "target": "gaze", "face_target": true, "bone": "hand_l"}]}},
  "nodes": {
    "idle": {"type": "linked", "graph": "part.json"},
    "walk": {"type": "clip", "clip": "walk", "rate": "speed", "sync": "feet"},
    "move": {"type": "state_machine", "initial": "idle", "states": {"idle": "idle", "walk": "walk"},
             "transitions": [{"from": "idle", "to": "walk", "when": "speed > 0.5"},
                             {"from": "*", "to": "idle", "when": "jump", "blend": "inertial"}]},
    "arms": {"type": "slot", "slot": "arms", "input": "move"},
    "reach": {"type": "two_bone_ik", "input": "arms", "bone": "hand_l", "target": "gaze"},
    "more": {"type": "linked", "graph": "more.json", "inputs": {"body": "reach"}},
    "body": {"type": "linked", "graph": "body.json", "inputs": {"body": "more"}}},
  "output": "body"})";

/// This graph and the next have the remaining node types, so that packs and snapshots hold the settings and
/// the state of each.
constexpr std::string_view more_nodes = R"({
  "format": 1, "model": {"file": "walk.bvh", "unit": 1}, "lods": [["tip"]],
  "parameters": {"speed": 1, "side": false, "gaze": [0, 1, 1]}, "curves": {"smile": 0},
  "nodes": {
    "a": {"type": "input", "name": "body"},
    "b": {"type": "blend_space", "x": "speed", "y": "gaze.x", "smoothing": 0.2, "wrap": [-2, 2], "samples": [
          {"clip": "#0", "at": [0, 0]}, {"clip": "#0", "at": [1, 0], "rate": 2}, {"clip": "#0", "at": [0, 1]}]},
    "c": {"type": "random", "duration": 0.1, "clips": [{"clip": "#0", "weight": 3}, "#0"]},
    "d": {"type": "clip_at", "clip": "#0", "time": "speed / 2", "normalized": true, "loop": true},
    "e": {"type": "select", "by": "side", "duration": 0.3, "poses": ["b", {"pose": "c", "duration": 0.1}]},
    "f": {"type": "multi_blend", "poses": [{"pose": "a", "weight": 3}, {"pose": "e", "weight": "speed * speed"}]},
    "g": {"type": "additive", "input": "f", "pose": "d", "base": {"clip": "#0", "time": 0}},
    "h": {"type": "aim_offset", "input": "g", "x": "speed",
          "samples": [{"clip": "#0", "at": 0}, {"clip": "#0", "time": 0.5, "at": 1}]},
    "i": {"type": "mirror", "input": "h", "when": "side"},
    "j": {"type": "layered_blend", "base": "i", "mesh_space_rotation": true,
          "layers": [{"pose": "a", "weight": 0.5, "filters": [{"bone": "spine", "depth": 2}]}]},
    "k": {"type": "chain_ik", "input": "j", "root": "spine", "bone": "hand_l", "target": "gaze", "limits": {"spine": 15}},
    "l": {"type": "look_at", "input": "k", "bone": "arm_r", "target": "gaze", "limit": 80, "spread": {"spine": 0.2}},
    "m": {"type": "modify_bone", "input": "l", "bone": "spine", "rotation": [0, 0, "speed"]},
    "n": {"type": "copy_bone", "input": "m", "bone": "arm_r", "source": "knee_l", "weight": 0.5},
    "o": {"type": "foot_placement", "input": "n", "smoothing": 0.1,
          "feet": [{"bone": "foot_l", "height": "speed / 9", "normal": "gaze"}]},
    "p": {"type": "set_curves", "input": "o", "curves": {"smile": "speed"}},
    "q": {"type": "dynamics", "input": "p", "space": "root", "links": [{"bones": ["elbow_l", "knee_l"]}],
          "chains": [{"bone": "arm_l", "branch": true, "preset": "cape", "angular_spring": "speed * speed"},
                     {"bone": "knee_l", "linear": {"y": [-0.1, 0.1]}, "angular": {"x": [-9, 9]}, "collision": 0.05}],
          "planes": [{"normal": [0, 1, 0]}], "capsules": [{"bone": "spine", "b": [0, 0.2, 0], "radius": 0.1}]}},
  "output": "q"})";

constexpr std::string_view body_nodes = R"({
  "format": 1, "model": {"file": "walk.bvh", "unit": 1}, "lods": [["tip"]], "curves": {"lid": 0},
  "parameters": {"speed": 1, "gaze": [0, 1, 1], "grip": {"rotation": [0, 0, 0, 1]}, "ground": {"numbers": [0, 0.1]}},
  "expressions": {"blink": {"curves": {"lid": 1}}, "wince": {"curves": {"lid": 0.5}, "override_blink": "blend"}},
  "clips": {"stride": {"from": "#0", "root_motion": true, "markers": {"left": [0.25], "right": [0.75]}},
            "turn": {"from": "#0", "root_motion": true, "curves": {"wince": [[0, 0], [1, 1]]}}},
  "nodes": {
    "a": {"type": "input", "name": "body"},
    "b": {"type": "motion_matching", "clips": ["stride"], "velocity": "gaze", "tags": {"quick": "speed > 2"},
          "ranges": [{"clips": "stride", "from": 0.5, "tag": "quick"}]},
    "c": {"type": "distance_match", "move": "stop", "clips": ["stride"], "speed": "speed", "braking": 3},
    "d": {"type": "turn_in_place", "input": "a", "turns": ["turn"], "yaw": "speed * 40", "delay": 0},
    "e": {"type": "multi_blend", "poses": [{"pose": "d", "weight": 3}, {"pose": "b", "weight": 1}, {"pose": "c", "weight": 1}]},
    "f": {"type": "orientation_warp", "input": "e", "velocity": "gaze"},
    "g": {"type": "stride_warp", "input": "f", "speed": "speed"},
    "h": {"type": "inertial", "input": "g", "on_change": "speed > 0.5"},
    "i": {"type": "body_ik", "input": "h", "limits": {"spine": {"pitch": [-20, 40]}},
          "effectors": [{"bone": "hand_r", "target": "gaze", "rotation_offset": "grip"}]},
    "j": {"type": "foot_lock", "input": "i", "platform_velocity": "gaze"},
    "k": {"type": "foot_placement", "input": "j", "feet": [
          {"bone": "foot_l", "height": "ground[0]", "toe_height": "ground[1]", "landing_height": "speed / 9"},
          {"bone": "foot_r", "height": "ground[1]"}]},
    "l": {"type": "gaze", "input": "k", "target": "gaze"},
    "m": {"type": "blink", "input": "l", "interval": 0.3},
    "n": {"type": "constraints", "input": "m", "constraints": [{"type": "roll", "bone": "elbow_r", "source": "hand_r"}]},
    "o": {"type": "pose_driver", "input": "n", "bone": "arm_l",
          "poses": [{"rotation": [0, 0, 20], "curves": {"wince": 1}, "bones": {"head": {"rotation": [9, 0, 0]}}}]},
    "p": {"type": "ragdoll", "input": "o", "bodies": {"tail": {"radius": 0.05}}},
    "q": {"type": "dynamics", "input": "p", "spheres": [{"bone": "head", "radius": 0.1, "groups": ["skull"]}],
          "chains": [{"bone": "arm_r", "end": "hand_r", "friction": 0.5, "groups": ["skull"], "self_collision": true}]}},
  "output": "q"})";

constexpr std::pair<std::string_view, std::string_view> files[] = {
    {"walk.bvh", figure},
    {"main.json", main_graph},
    {"more.json", more_nodes},
    {"body.json", body_nodes},
    {"part.json", R"({"format": 1, "nodes": {"a": {"type": "clip", "clip": "walk"}}, "output": "a"})"},
    {"rest.json",
     R"({"format": 1, "parameters": {"calm": 0}, "nodes": {"a": {"type": "rest"}}, "output": "a"})"},
    {"tail.json", R"({"format": 1, "output": "b", "nodes": {"a": {"type": "input", "name": "pose"},
                      "b": {"type": "dynamics", "input": "a", "chains": [{"bone": "tail", "end": "tip"}]}}})"},
    {"set.json", R"({"format": 1, "model": {"file": "walk.bvh", "unit": 1}, "lods": [["tip"]],
                     "only_clips": [], "clips": {"nod": {"from": "#0"}}})"},
};

Result<Bytes> read_held(const std::string& path) {
  for (const auto& [name, text] : files) {
    if (name == path) return Bytes(bytes_of(text).begin(), bytes_of(text).end());
  }
  return Error(ErrorCode::not_found, path, ": no such file");
}

GraphFileOptions held_files() { return {.import = {.read = read_held}}; }

struct Loaded {
  Loaded() {
    GraphFileOptions options = held_files();
    options.cache = &cache;
    graph = expect(load_graph("main.json", options));
  }

  LoadCache cache;
  Graph graph;
};

const Loaded& loaded() {
  static const Loaded once;
  return once;
}

Bytes snapshot_of(const Character& character) {
  Bytes snapshot(character.snapshot_size());
  expect(character.save(snapshot));
  return snapshot;
}

/// Recomputes the snapshot's checksum. Otherwise every mutated input would be rejected at once.
Bytes sealed_snapshot(Input input) {
  Bytes snapshot(input.begin(), input.end());
  SnapshotHeader header;
  SummingCopier copier;
  std::size_t at = sizeof header;
  if (input.size() < at) return snapshot;
  for (const std::size_t part :
       {sizeof(CharacterState), std::size_t{loaded().graph.data().layout.size}, input.size()}) {
    const std::size_t size = std::min(part, (input.size() - at) / 8 * 8);
    copier.copy(input.data() + at, snapshot.data() + at, size);
    at += size;
  }
  header.size = static_cast<std::uint32_t>(at);
  header.fingerprint = loaded().graph.fingerprint();
  header.checksum = copier.checksum();
  std::memcpy(snapshot.data(), &header, sizeof header);
  return snapshot;
}

}  // namespace

const Graph& figure_graph() { return loaded().graph; }

bool run_graph(Input input) {
  LoadCache cache = loaded().cache;
  GraphFileOptions options = held_files();
  options.cache = &cache;
  const Result<Graph> graph = parse_graph(as_text(input), "input.json", options);
  if (!graph) return false;
  exercise(*graph);
  // The graph's own clip set comes first. The borrowed sets after it are not in its pack.
  expect(Graph::load_pack(make_pack(*graph), {.clip_sets = graph->clip_sets().subspan(1)}));
  Character character = expect(Character::create(loaded().graph));
  exercise(character);
  if (character.reload(*graph)) exercise(character);
  return true;
}

std::vector<Bytes> graph_seeds() {
  return {expect(read_held("main.json")), expect(read_held("more.json")), expect(read_held("body.json"))};
}

bool run_script(Input input) {
  const Result<Script> script = Script::parse(as_text(input), "input.json", loaded().graph, held_files());
  if (!script) return false;
  Character character = expect(Character::create(loaded().graph, {.apply_root_motion = !script->has_path()}));
  constexpr double step = 0.125;
  for (int frame = 0; frame <= 32 && script->apply(character, (frame - 1) * step, frame * step); ++frame)
    expect(character.tick(frame == 0 ? 0 : step));
  exercise(character);
  return true;
}

bool run_pack(Input input) {
  (void)Graph::load_pack(input);
  if (input.size() < sizeof(PackHeader)) return false;
  // The checksum is recomputed, or every mutated input would be rejected at once.
  Bytes pack(input.begin(), input.end());
  seal_pack(pack);
  const Result<ClipSet> clips = ClipSet::load_pack(pack);
  if (const Result<Graph> graph = clips ? loaded().graph.with_clips(*clips) : clips.error()) exercise(*graph);
  if (const Result<Graph> graph = Graph::load_pack(pack)) exercise(*graph);
  return clips.ok();
}

std::vector<Bytes> pack_seeds() {
  const Graph& graph = loaded().graph;
  GraphFileOptions hosted = held_files();
  hosted.graph.host = &graph;
  return {make_pack(graph), make_pack(expect(load_clip_set("set.json", held_files()))),
          make_pack(expect(graph.with_link("idle", expect(load_graph("rest.json", hosted)))))};
}

bool run_snapshot(Input input) {
  Character character = expect(Character::create(loaded().graph));
  (void)character.restore(input);
  if (!character.restore(sealed_snapshot(input))) return false;
  expect(character.compute_pose());
  exercise(character, true);
  return true;
}

std::vector<Bytes> snapshot_seeds() {
  Character character = expect(Character::create(loaded().graph));
  std::vector<Bytes> seeds{snapshot_of(character)};
  expect(character.play("hello"));
  for (int frame = 0; frame < 3; ++frame) expect(character.tick(0.05F));
  seeds.push_back(snapshot_of(character));
  expect(character.set("jump", 1));
  expect(character.set_update_rate({.every = 2}));
  for (int frame = 0; frame < 3; ++frame) expect(character.tick(0.05F));
  seeds.push_back(snapshot_of(character));
  expect(character.play("lunge"));
  for (int frame = 0; frame < 4; ++frame) expect(character.tick(0.05F));
  seeds.push_back(snapshot_of(character));
  return seeds;
}

}  // namespace lissom::fuzz
