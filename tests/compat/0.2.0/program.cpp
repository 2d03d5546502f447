// What a game gained with lissom 0.2.0. What it expects follows from the files beside it.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "lissom/bake.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/ik.hpp"
#include "lissom/model_space.hpp"
#include "lissom/network.hpp"
#include "lissom/node.hpp"
#include "lissom/own_assets.hpp"
#include "lissom/pose_layout.hpp"
#include "lissom/ragdoll.hpp"
#include "lissom/script.hpp"
#include "lissom/simd.hpp"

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
Vec3 place_of(const Character& character) {
  const WorldPoint at = character.transform().position;
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}

Graph load_the_pack(const GraphOptions& options = {}) {
  std::ifstream file("every_field.lissom", std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return must(Graph::load_pack(std::as_bytes(std::span(text)), options));
}

void plays_every_step(const Graph& graph) {
  EXPECT(graph.nodes().size() == 30 && graph.parameters().size() == 8 && graph.montages().size() == 4);
  const Script script = must(Script::load("every_step.json", graph));
  Character hero = must(Character::create(graph, {.apply_root_motion = true}));
  std::string heard;
  for (int frame = 0; frame <= 120; ++frame) {
    must(script.apply(hero, (frame - 1) / 60.0, frame / 60.0));
    must(hero.tick(frame == 0 ? 0 : dt));
    for (const Event& happened : hero.events()) {
      if (happened.name == "hit")
        EXPECT(happened.value == 12 && happened.text == "slash" && happened.play == 1);
      if (happened.name == "hit" || happened.name == event::montage_held) (heard += happened.name) += ' ';
    }
    // The lunge starts with frame 30, and its window closes 0.9 s later.
    if (frame == 29 + 54) EXPECT(near(place_of(hero), {1, 0, 2}, 2e-3F));
  }
  EXPECT(heard == "hit @montage_held " && must(hero.montage("lunge")).weight == 1);
  EXPECT(hero.curves()[must(graph.find_curve("eyes/blink")).value] == 0.25F);
  EXPECT(hero.values(must(graph.find_parameter("ahead")))[5] == 0.8F);
}

void falls_and_gets_up(const Graph& graph) {
  Crowd crowd = must(Crowd::create());
  Character hero = must(crowd.spawn(graph));
  const WorldCollider floor[] = {WorldCollider::plane({}, {0, 1, 0})};
  must(crowd.set_world(floor));
  must(hero.set_world(floor, 1));
  must(hero.add_impulse({.velocity = {1, 0, 0}}));
  hero.set_number(must(graph.find_parameter("controls")), 0);
  hero.set_rotation(must(graph.find_parameter("grip")), {});

  const RagdollDescription ragdoll = must(ragdoll_of(graph));
  float mass = 0;
  for (const RagdollBody& body : ragdoll.bodies) mass += body.mass;
  EXPECT(std::abs(mass - 60) < 0.01F);
  const BoneIndex hips = ragdoll.bodies[0].bone;
  must(drive_ragdoll(hero, {}, {.mode = RagdollMode::limp}, 0));
  must(crowd.begin(dt));
  must(crowd.evaluate_to_barrier());
  const Vec3 animated = origin(hero.barrier_pose()[hips.value]);
  std::vector<RagdollTarget> targets(ragdoll.bodies.size());
  must(ragdoll_targets(hero, targets));
  std::vector<BodyTransform> bodies;
  for (RagdollTarget& target : targets) {
    target.transform.position.x += 0.5;
    bodies.push_back(target.transform);
  }
  must(set_ragdoll_pose(hero, bodies));
  must(crowd.evaluate());
  must(crowd.finish());
  EXPECT(near(origin(hero.model_pose()[hips.value]), animated + Vec3{0.5F, 0, 0}));
  EXPECT(std::abs(must(ragdoll_posture(hero)).face_up) < 0.5F);
  must(get_up(hero, "get_up/Get_Up_Face_Up", 0));
  EXPECT(must(hero.montage("get_up/Get_Up_Face_Up")).playing);
}

void replicates(const Graph& graph) {
  Character server = must(Character::create(graph)), remote = must(Character::create(graph));
  must(start_sending(server, {.transform = true}));
  must(start_receiving(remote, {.delay = 0.1F, .blend = 0.2F}));
  must(keep_local(remote, must(graph.find_parameter("ground"))));
  must(server.play("combo"));
  std::uint32_t acknowledged = 0;
  for (int frame = 0; frame < 30; ++frame) {
    must(server.tick(dt, {.poses = false}));
    std::vector<std::byte> packet(must(replication_status(server)).max_packet_size);
    packet.resize(must(write_packet(server, acknowledged, packet)));
    acknowledged = must(read_packet(remote, packet));
    must(remote.tick(dt));
  }
  EXPECT(must(replication_status(remote)).hash == must(state_hash(server)));
  EXPECT(must(remote.montage("combo")).section == "first");
  must(stop_replicating(remote));

  std::vector<std::byte> snapshot(remote.snapshot_size());
  must(remote.save(snapshot));
  must(remote.restore(snapshot, 0.2F));
  must(remote.snapshot_pose("frozen"));
  must(remote.set_pose_sharing({.time_step = 0.1F, .weight_step = 0.25F}));
}

void takes_the_hosts_axes(const Graph& graph) {
  Character own = must(Character::create(graph, {.local_pose = true}));
  const Character hosted[] = {
      must(Character::create(load_the_pack({.convention = Convention::unreal()}), {.local_pose = true}))};
  const Converter converter = Converter::to_host(must(find_convention("unreal")));
  EXPECT(converter.point({1, 2, 3}) == Vec3{300, -100, 200});
  const MotionQuery authored{.until = 0.5F, .warped = false};
  EXPECT(near(converter.point(must(own.remaining_motion("lunge", authored)).translation),
              must(hosted[0].remaining_motion("lunge", authored)).translation));
  std::vector<Transform> locals(graph.skeleton().bone_count());
  must(write_local_poses(hosted, {}, std::as_writable_bytes(std::span(locals))));
  const BoneIndex shin = must(graph.skeleton().find("shin_l"));
  EXPECT(near(locals[shin.value].translation,
              converter.point(own.local_pose().translation(graph.skeleton().compact(shin)))));
}

void solves_without_a_graph() {
  const Bone bones[] = {{"shoulder", {}, {}},
                        {"elbow", BoneIndex(0), {.translation = {1, 0, 0}}},
                        {"hand", BoneIndex(1), {.translation = {1, 0, 0}}}};
  const Skeleton skeleton = must(create_skeleton(Convention::unity(), bones));
  const CompactIndex shoulder = skeleton.compact(BoneIndex(0)), hand = skeleton.compact(BoneIndex(2));
  const Pose pose = must(Pose::create(skeleton));
  must(solve_two_bone_ik(skeleton, pose,
                         {.end = hand, .target = {1, 1, 0}, .pole = {0, 1, 0}, .has_pole = true}));
  EXPECT(near(origin(model_matrix(skeleton, pose, hand)), {1, 1, 0}));
  EXPECT(must(solve_chain_ik(skeleton, pose, {.root = shoulder, .tip = hand, .target = {1, 0.5F, 0.5F}})) <
         0.01F);
  EXPECT(must(solve_aim_ik(skeleton, pose, {.bone = hand, .target = {5, 5, 5}, .axis = {1, 0, 0}})) < 0.1F);
}

/// Doubles its input's travel, and keeps that factor in the pack.
struct Hurry {
  static constexpr std::string_view name = "hurry", doc = "Scales root motion.";
  struct Settings {
    NodeRef input;
    float factor = 0;
  };
  using State = NoState;
  static void describe(Fields& fields, Settings& settings) { fields.input(settings.input); }
  static void prepare(Settings& settings, NodeBuilder& builder) {
    const std::span<const std::byte> found = builder.find_baked(1);
    settings.factor = static_cast<float>(found.empty() ? builder.bake(1, 1)[0] = std::byte{2} : found[0]);
  }
  static void change_motion(const Settings& settings, State&, MotionPass& pass) {
    pass.motion.translation = pass.motion.translation * settings.factor;
  }
};

void edits_and_bakes() {
  const NodeType types[] = {node_type<Hurry>()};
  const Model model = must(import_model("moves.glb"));
  const Graph graph = must(parse_graph(R"({"format": 1, "output": "b", "only_clips": [],
      "clips": {"Walk_Forward": {"root_motion": true}},
      "nodes": {"a": {"type": "clip", "clip": "Walk_Forward"}, "b": {"type": "hurry", "input": "a"}}})",
                                       model, {.graph = {.node_types = types}}));
  Character walker = must(Character::create(must(Graph::load_pack(make_pack(graph), {.node_types = types}))));
  must(walker.tick(1));
  EXPECT(near(walker.root_motion().translation, {0, 0, 2 * 1.4F}, 0.02F));
  must(bake(graph, model, {.name = "hurry", .fps = 30, .seconds = 0.2}));
  const ClipLoop loop =
      must(find_loop(model.clips[0], model.bones, find_motion_bone(model.bones, model.clips)));
  EXPECT(std::abs(loop.to - loop.from - 1) < 0.05F && near(graph.skeleton().forward(), {0, 0, 1}));
}

}  // namespace

int main() {
  must(check_arithmetic());
  const Graph packed = load_the_pack();
  plays_every_step(packed);
  plays_every_step(must(load_graph("every_field.json")));
  falls_and_gets_up(packed);
  replicates(packed);
  takes_the_hosts_axes(packed);
  solves_without_a_graph();
  edits_and_bakes();
}
