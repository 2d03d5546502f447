// A game as it was written against lissom 0.1.0. What it expects follows from the files beside it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "lissom/blend.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/dynamics.hpp"
#include "lissom/export.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/leader_pose.hpp"
#include "lissom/model_space.hpp"
#include "lissom/node.hpp"
#include "lissom/retarget.hpp"
#include "lissom/script.hpp"
#include "lissom/simd.hpp"
#include "lissom/skinning.hpp"
#include "lissom/starter.hpp"

using namespace lissom;

namespace {

constexpr float dt = 1.0F / 60;

void expect(bool holds, std::string_view what) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", std::string(what).c_str());
  std::exit(1);
}
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

void must(const Status& status) { expect(status.ok(), status.error().message()); }
template <class T>
T must(Result<T> result) {
  expect(result.ok(), result.error().message());
  return *std::move(result);
}

bool near(Vec3 a, Vec3 b, float within = 1e-3F) { return length(a - b) < within; }
Vec3 origin(const Matrix& matrix) { return transform_point(matrix, {}); }

std::vector<std::byte> read(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

/// Returns the last pose.
std::vector<Matrix> play_every_step(const Graph& graph, const GraphFileOptions& options) {
  const Script script = must(Script::load("every_step.json", graph, options));
  Character hero = must(Character::create(graph, {.apply_root_motion = !script.has_path()}));
  std::string heard;
  for (int frame = 0; frame <= 120; ++frame) {
    must(script.apply(hero, (frame - 1) / 60.0, frame / 60.0));
    must(hero.tick(frame == 0 ? 0 : dt));
    for (const Event& happened : hero.events()) {
      if (happened.name[0] != '@' && happened.phase != EventPhase::end) (heard += happened.name) += ' ';
    }
  }
  EXPECT(heard.starts_with("step hit swing step "));
  EXPECT(heard.find("take_off") != std::string::npos);
  EXPECT(must(hero.state(must(hero.graph().find_node("move")))) == "air");
  EXPECT(std::abs(hero.curves()[must(hero.graph().find_curve("effort")).value] - (0.25 + 1.5 / 8)) < 1e-5);
  EXPECT(std::abs(hero.transform().position.x - 10) < 1e-5 &&
         std::abs(hero.transform().position.z - 3) < 1e-5);
  return {hero.model_pose().begin(), hero.model_pose().end()};
}

Graph opens_its_files() {
  int complaints = 0;
  const Reporter reporter{[](void* count, Severity severity, std::string_view) {
                            *static_cast<int*>(count) += severity == Severity::error;
                          },
                          &complaints};
  LoadCache cache;
  std::vector<std::string> files;
  Graph source = must(
      load_graph("every_field.json", {.graph = {.reporter = reporter}, .files = &files, .cache = &cache}));
  EXPECT(complaints == 0 && std::ranges::count(files, "nod.bvh") == 1);

  const ClipSet emotes[] = {must(ClipSet::load_pack(read("emotes.lissom")))};
  const GraphOptions options{.clip_sets = emotes};
  const Graph packed = must(Graph::load_pack(read("every_field.lissom"), options));
  for (const Graph& graph : {source, packed, must(Graph::load_pack(make_pack(source), options))}) {
    EXPECT(graph.skeleton().bone_count() == 43 && graph.skeleton().lod_count() == 3);
    EXPECT(graph.nodes().size() == 29 && graph.parameters().size() == 4 && graph.montages().size() == 3);
    EXPECT(graph.slots().size() == 2 && graph.sockets().size() == 1 && graph.curves().size() == 2);
    EXPECT(graph.nodes()[graph.output().value].name == "cape");
    EXPECT(graph.motion_bone() == must(graph.skeleton().find("hips")));
    EXPECT(must(graph.find_clip("Crouch")).duration() == 0.25F &&
           must(graph.find_clip("Jump")).has_root_motion());
  }
  // A later compressor may choose other bits, within the tolerance.
  const BoneIndex foot = must(source.skeleton().find("foot_r"));
  EXPECT(near(origin(play_every_step(source, {})[foot.value]),
              origin(play_every_step(packed, {.graph = options})[foot.value]), 5e-3F));
  EXPECT(load_graph("absent.json").error().code() == ErrorCode::not_found);
  EXPECT(must(model_path_of("every_field.json")) == "hero.glb" && graph_schema().starts_with('{'));
  return source;
}

void runs_a_crowd(const Graph& graph) {
  const ParallelFor in_turn{[](void*, std::size_t count, void (*job)(void*, std::size_t), void* context) {
                              for (std::size_t i = 0; i < count; ++i) job(context, i);
                            },
                            nullptr, 2};
  Crowd crowd = must(Crowd::create({.parallel_for = in_turn}));
  Character hero = must(crowd.spawn(graph, {.max_events = 32, .seed = 1, .local_pose = true, .trace = true}));
  Character extra = must(crowd.spawn(graph));
  int hits = 0;
  hero.set_callbacks({.update = [](void*, Character& self, InstanceKind, std::string_view,
                                   float) { must(self.set("armed", 0)); },
                      .event =
                          [](void* count, Character&, const Event& happened) {
                            *static_cast<int*>(count) +=
                                happened.name == "hit" && happened.phase == EventPhase::begin;
                          },
                      .user = &hits});
  std::vector<Matrix> palette(graph.skeleton().skins()[0].joints.size()), copy = palette;
  must(hero.set_skin_target(0, palette));
  must(hero.set(must(graph.find_parameter("speed")), 1.5F));
  must(hero.set("gaze", Vec3{0, 1, 2}));
  must(hero.set_input("ragdoll", rest_pose(graph.skeleton())));
  must(hero.set_wind({1, 0, 0}));
  must(hero.play(must(graph.find_montage("attack")), {.rate = 1, .blend_in = 0.1F}));
  must(extra.play("attack"));
  must(extra.follow_montage("attack", hero, "attack"));
  must(extra.set_update_rate({.every = 2, .offset = UpdateRate::spread, .interpolate = true}));
  extra.set_lod(2);
  extra.set_out_of_sight(OutOfSight::montages_only);
  extra.set_visible(false);
  extra.set_significance(0.5F);
  extra.set_root_motion_mode(RootMotionMode::discard);
  must(crowd.set_budget({.milliseconds = 0, .slowest = 8}));
  for (int frame = 0; frame < 30; ++frame) {
    must(crowd.begin(dt));
    must(crowd.update());
    must(hero.set_transform(moved(hero.transform(), hero.root_motion())));
    must(hero.apply_inputs_now());
    must(crowd.evaluate());
    must(crowd.finish());
  }
  const MontageStatus attack = must(hero.montage("attack"));
  EXPECT(crowd.size() == 2 && hits == 1 && attack.playing && attack.section == "strike");
  EXPECT(std::abs(attack.time - 0.5F) < 1e-4F && extra.update_rate().every == 2);
  must(hero.write_skin_matrices(0, copy));
  EXPECT(copy == palette && hero.local_pose().size() == 43);
  const Matrix hand = hero.model_pose()[must(graph.skeleton().find("hand_r")).value];
  EXPECT(near(origin(hero.socket(must(graph.find_socket("hilt")))), transform_point(hand, {0, 0.1F, 0})));
  EXPECT(hero.bounds().max.y > origin(hand).y && length(hero.root_translation()) < 0.5F);

  struct : Inspector {
    void node(std::string_view name, std::string_view, float weight) override {
      gait += name == "gait" ? weight : 0;
    }
    float gait = 0;
  } inspector;
  must(hero.inspect(inspector));
  EXPECT(inspector.gait > 0.99F);

  std::vector<std::byte> snapshot(hero.snapshot_size());
  must(hero.save(snapshot));
  must(crowd.tick(dt));
  const std::uint64_t hash = hero.hash();
  must(hero.restore(snapshot));
  must(hero.compute_pose());
  must(hero.tick(dt, {.poses = true, .replayed = true}));
  EXPECT(hero.hash() == hash);

  must(hero.set_montage_rate("attack", 2));
  must(hero.set_next_section("attack", "strike", "wind_up"));
  must(hero.jump_to_section("attack", "wind_up"));
  must(hero.seek_montage("attack", 0.1F, Seek::silently));
  must(hero.stop("attack", 0));
  must(hero.seek(must(graph.find_node("breath")), 1));
  EXPECT(must(hero.time(must(graph.find_node("breath")))) == 1);
  must(hero.set_state(must(graph.find_node("move")), "air", 0.1F));
  must(hero.teleport({.position = {5, 0, 0}}));
  must(hero.teleport_by({1, 0, 0}));
  hero.reset_dynamics();
  must(hero.link("styled", must(load_graph("lean.json", {.graph = {.host = &graph}}))));
  must(hero.reload(graph));
  EXPECT(hero.transform().position.x == 6 && must(hero.get(must(graph.find_parameter("speed")))).x == 1.5F);
}

struct Lift {
  static constexpr std::string_view name = "lift", doc = "Raises a bone.";
  struct Settings {
    NodeRef input;
    CompactIndex bone;
    Expression speed = 1;
    CurveRef height;
  };
  struct State {
    float height = 0;
  };
  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "What rises."), settings.bone);
    fields.expression({"speed", "Metres a second."}, settings.speed);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) { settings.height = builder.curve("height"); }
  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    state.height += pass.get(settings.speed) * pass.dt();
    pass.give(settings.input, 1);
  }
  static PoseId emit(const Settings& settings, const State&, TaskPass& pass) {
    return pass.modify(pass.pose_of(settings.input));
  }
  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    pass.pose.set_translation(settings.bone, pass.pose.translation(settings.bone) + Vec3{0, state.height, 0});
  }
  static void change_curves(const Settings& settings, const State& state, CurvePass& pass) {
    pass.set_curve(settings.height, state.height);
  }
};

void works_from_arrays() {
  const Bone bones[] = {{"base", {}, {}}, {"tip", BoneIndex(0), {.translation = {1, 0, 0}}}};
  const BoneIndex joints[] = {BoneIndex(1)};
  const Matrix binds[] = {to_matrix({.translation = {-1, 0, 0}})};
  const Skin skins[] = {{"skin", joints, binds}};
  const Skeleton skeleton = must(Skeleton::create(bones, skins));
  RawClip raw{.name = "rise", .duration = 1};
  raw.tracks.push_back({.bone = "base", .translation = {Interpolation::linear, {0, 1}, {0, 0, 0, 0, 2, 0}}});
  must(validate(raw));
  const Clip clips[] = {
      must(compress(raw, skeleton, {.tolerance = 1e-4F, .compression = Compression::smallest}))};

  const Pose high = must(Pose::create(skeleton)), mixed = must(Pose::create(skeleton));
  must(Clip::load(skeleton, clips[0].bytes())).sample(1, high);
  const BlendInput inputs[] = {{rest_pose(skeleton), 3}, {high, 1}};
  EXPECT(blend(inputs, mixed));
  const Layer layers[] = {{high, 0.5F}};
  blend_layers(mixed, layers, mixed);
  difference(high, rest_pose(skeleton), high);
  add_layers(mixed, layers, mixed);
  Matrix model[2], followed[2], palette[1];
  to_model_space(skeleton, mixed, model);
  must(must(LeaderPose::create(skeleton, skeleton)).follow(model, followed));
  must(skin_matrices(skeleton, 0, followed, palette));
  Vec3 vertex[] = {{2, 0, 0}};
  const JointIndex joint[] = {JointIndex(0)};
  const float weight[] = {1};
  must(skin_vertices(palette, {.positions = vertex, .joints = joint, .weights = weight, .influences = 1},
                     vertex));
  EXPECT(near(vertex[0], {2, (0.5F + 2) / 2 + 1, 0}));

  const ChainSettings chains[] = {{.bone = BoneIndex(0), .body = {.cone = math::radians(30.0F)}}};
  const Dynamics dynamics = must(Dynamics::create(skeleton, {.chains = chains, .warm_up = 5}));
  std::vector<std::byte> state(dynamics.state_size()), scratch(dynamics.scratch_size());
  const Pose hanging = must(Pose::create(skeleton));
  EXPECT(dynamics.step(hanging, state, {.dt = dt}, scratch));
  EXPECT(near(origin(model_matrix(skeleton, hanging, skeleton.compact(BoneIndex(1)))), {0.866F, -0.5F, 0},
              0.035F));

  const NodeType types[] = {node_type<Lift>()};
  const Graph graph =
      must(parse_graph(R"({"format": 1, "output": "up", "nodes": {"rise": {"type": "clip", "clip": "rise"},
                                           "up": {"type": "lift", "input": "rise", "bone": "tip", "speed": 4}}})",
                       skeleton, clips, {.graph = {.node_types = types}}));
  Character character = must(Character::create(graph));
  must(character.tick(0.25F));
  EXPECT(near(origin(character.model_pose()[1]), {1, 0.5F + 1, 0}) && character.curves()[0] == 1);
}

void edits_models() {
  const Model hero = must(import_model("hero.glb")),
              nod = must(import_model("nod.bvh", {.unit = 0.01, .up = UpAxis::y}));
  EXPECT(must(make_skeleton(hero)).bone_count() == 43 && !guess_humanoid(hero).empty());
  EXPECT(must(retarget(nod, hero, {.map = {{"head", "skull"}}})).clips[0].duration == 1);
  const BoneIndex hips = find_motion_bone(hero.bones, hero.clips);
  const RawClip half = must(center(must(cut(hero.clips[1], 0, 0.5F)), hero.bones, hips));
  EXPECT(!must(extract_root_motion(half, hero.bones, hips)).root_translation.empty());
  EXPECT(close_loop(must(make_in_place(half, hero.bones, hips))).duration == 0.5F);
  const ExportedGlb copy = must(export_glb(hero));
  EXPECT(copy.node_of_bone.size() == 43 && !must(import_model(copy.bytes, "copy.glb")).meshes.empty());
  EXPECT(starter_graph(hero, "hero.glb").find("Idle") != std::string::npos);
}

}  // namespace

int main() {
  EXPECT(is_supported(active_simd()) && simd_name(Simd::scalar) == "scalar");
  runs_a_crowd(opens_its_files());
  works_from_arrays();
  edits_models();
}
