// The calls through which the host's physics engine and a `ragdoll` node talk.
#include "lissom/ragdoll.hpp"

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/data/replica.hpp"
#include "frame/data/validity.hpp"
#include "graph/emit/mirrors.hpp"
#include "graph/ragdoll/state.hpp"

namespace lissom {
namespace {

Error no_ragdoll() { return Error(ErrorCode::not_found, "the graph has no ragdoll node"); }

/// One character's ragdoll, for the length of a call, during which the character converts nothing.
struct OpenRagdoll {
  explicit OpenRagdoll(const Character& handle)
      : character(CharacterData::of(handle)), converts(character.uses.convention), own(handle) {}

  Status open(std::string_view call) {
    const GraphData& graph = character.graph();
    rig = ragdoll::rig_of(graph);
    if (rig == nullptr) return no_ragdoll();
    is_in_frame = character.crowd().phase.load(std::memory_order_relaxed) == FramePhase::open &&
                  character.progress.has_updated;
    if (!is_in_frame) LISSOM_TRY(character.crowd().check_workers_idle(call));
    instance = &graph.instance_of(graph.barrier);
    node = &graph.node(graph.barrier);
    state = static_cast<ragdoll::State*>(character.tick().state_of(*instance, *node));
    bodies = rig->description.bodies;
    return {};
  }

  Status open_fallen(std::string_view call) {
    LISSOM_TRY(open(call));
    LISSOM_TRY(character.crowd().check_between_frames(call));
    if (state->has_simulated_pose != 0) return {};
    return Error(ErrorCode::bad_argument, call, " needs a simulated body, and a call of set_ragdoll_pose");
  }

  Status check_count(std::size_t count) const {
    if (count == bodies.size()) return {};
    return Error(ErrorCode::bad_argument, "the ragdoll has ", bodies.size(), " bodies, not ", count);
  }

  CharacterData& character;
  const bool converts;
  const OwnConvention own;
  const StandardFloatMode mode;
  const ragdoll::Rig* rig = nullptr;
  const Instance* instance = nullptr;
  const CompiledNode* node = nullptr;
  ragdoll::State* state = nullptr;
  std::span<const RagdollBody> bodies;
  bool is_in_frame = false;
};

Status check_drive(const RagdollDrive& drive, float blend) {
  bool is_sound = drive.mode <= RagdollMode::limp && drive.weight <= 1;
  for (const float value :
       {drive.weight, drive.frequency, drive.damping_ratio, drive.strength, drive.pin, blend})
    is_sound &= value >= 0 && value <= 1e6F;
  if (is_sound) return {};
  return Error(ErrorCode::bad_argument,
               "a drive needs a mode, a weight from 0 to 1, and other numbers from 0 to a million");
}

BodyTransform convert_body(const Converter& converter, const BodyTransform& body) {
  return {converter.world_point(body.position), converter.rotation(body.rotation)};
}

/// The joint's rotation stays as it is, since its frames keep their axes in every convention.
void convert_target(const Converter& out, RagdollTarget& target) {
  target.transform = convert_body(out, target.transform);
  target.velocity = out.point(target.velocity);
  target.angular_velocity = out.angular(target.angular_velocity);
  target.max_torque = out.distance(out.distance(target.max_torque));
  target.pin = out.distance(target.pin);
  target.joint_anchor = out.point(target.joint_anchor);
}

/// The turn about Y, through the first body, that best lays the pose's bodies on the simulated ones.
Quat best_heading(const OpenRagdoll& doll, const ControlledPose& pose) {
  const Vec3 pelvis = doll.rig->body_in(pose, 0).position;
  double along = 0, around = 0;
  for (std::size_t i = 1; i < doll.bodies.size(); ++i) {
    const Vec3 from = (doll.rig->body_in(pose, i).position - pelvis) * doll.bodies[i].mass;
    const Vec3 to = ragdoll::offset_between(doll.state->bodies()[0].simulated.position,
                                            doll.state->bodies()[i].simulated.position);
    along += from.x * to.x + from.z * to.z;
    around += from.z * to.x - from.x * to.z;
  }
  return axis_angle({0, 1, 0}, static_cast<float>(math::atan2(around, along)));
}

}  // namespace

Result<RagdollDescription> ragdoll_of(const Graph& graph) noexcept {
  const ragdoll::Rig* rig = graph ? ragdoll::rig_of(graph.data()) : nullptr;
  if (rig == nullptr) return no_ragdoll();
  const std::span<const RagdollBody> converted = graph.data().host_bodies;
  return RagdollDescription{converted.empty() ? rig->description.bodies : converted,
                            rig->description.ignored_pairs};
}

Status drive_ragdoll(Character& character, BoneIndex bone, const RagdollDrive& drive, float blend) noexcept {
  OpenRagdoll doll(character);
  LISSOM_TRY(doll.open("drive_ragdoll"));
  LISSOM_TRY(check_drive(drive, blend));
  const std::span<const Bone> bones = doll.character.graph().skeleton.bones();
  std::uint64_t chosen = 0;
  for (std::size_t i = 0; i < doll.bodies.size(); ++i) {
    BoneIndex above = doll.bodies[i].bone;
    while (above && above != bone) above = bones[above.value].parent;
    if (above != bone && (i == 0 || (chosen >> doll.bodies[i].parent & 1) == 0)) continue;
    chosen |= std::uint64_t{1} << i;
    doll.state->bodies()[i].start(drive, blend);
  }
  if (chosen == 0 && bone.value >= bones.size())
    return Error(ErrorCode::bad_argument, "the skeleton has no bone ", bone.value);
  if (chosen == 0)
    return Error(ErrorCode::bad_argument, "no body is at or below bone ", Quoted{bones[bone.value].name});
  if (!doll.state->is_simulated(*doll.rig)) doll.state->has_simulated_pose = 0;
  doll.character.state.inputs.is_urgent = 1;
  doll.character.memory.cached_plan.discard();
  clear_bit(doll.character.tick().restarting(*doll.instance), doll.node->id);
  return {};
}

Status ragdoll_targets(const Character& character, std::span<RagdollTarget> out) noexcept {
  OpenRagdoll doll(character);
  LISSOM_TRY(doll.open("ragdoll_targets"));
  LISSOM_TRY(doll.check_count(out.size()));
  const CharacterData& data = doll.character;
  const Skeleton& skeleton = data.graph().skeleton;
  const bool is_paused = doll.is_in_frame && data.progress.has_paused;
  Tick tick = data.tick();
  tick.dt = data.state.presentation.pose_seconds();
  const PosePass pass(pass_at(tick, *doll.instance, *doll.node),
                      {data.memory.barrier.local, is_paused ? skeleton.bones_at_lod(tick.lod) : 0}, {});
  const ragdoll::Step step(*doll.state, pass);
  const bool has_pose = doll.state->continuity.tick != 0;
  const WorldTransform& transform = is_paused ? tick.surroundings->transform : character.transform();
  const double* shift = tick.surroundings->shift;
  const bool jumps = (is_paused ? step.jumps : doll.state->has_jumped != 0 || !has_pose) || shift[0] != 0 ||
                     shift[1] != 0 || shift[2] != 0;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const RagdollBody& body = doll.bodies[i];
    const RagdollDrive& drive = doll.state->bodies()[i].drive;
    // Before the first pose, the pass has no bones and so gives the rest pose.
    const ragdoll::Motion motion = is_paused || !has_pose ? step.motion(*doll.rig, ControlledPose(pass), i)
                                                          : doll.state->bodies()[i].animated;
    const float power = drive.mode == RagdollMode::powered ? 1 : 0;
    out[i] = {ragdoll::to_world(transform, motion.in_model),
              motion.velocity,
              motion.angular_velocity,
              {},
              {},
              drive.mode,
              drive.frequency,
              drive.damping_ratio,
              power * drive.strength * body.joint.max_torque,
              power * drive.pin,
              jumps ? 1U : 0U};
    if (i == 0) continue;
    const BodyTransform& parent = out[body.parent].transform;
    const RigidTransform joint = ragdoll::compose(
        ragdoll::to_model({parent.position, parent.rotation, transform.scale}, out[i].transform),
        body.joint.in_child);
    out[i].joint_rotation = conjugate(body.joint.in_parent.rotation) * joint.rotation;
    out[i].joint_anchor =
        lerp(joint.position, body.joint.in_parent.position, doll.state->bodies()[i].relaxed());
  }
  for (RagdollTarget& target : out.first(doll.converts ? out.size() : 0))
    convert_target(data.to_host(), target);
  return {};
}

Status set_ragdoll_pose(Character& character, std::span<const BodyTransform> bodies) noexcept {
  OpenRagdoll doll(character);
  LISSOM_TRY(doll.open("set_ragdoll_pose"));
  LISSOM_TRY(doll.check_count(bodies.size()));
  const auto given = [&](std::size_t i) {
    return doll.converts ? convert_body(doll.character.from_host(), bodies[i]) : bodies[i];
  };
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (const BodyTransform body = given(i); !is_sound(WorldTransform{body.position, body.rotation}))
      return Error(ErrorCode::bad_argument, "body ", i,
                   " needs finite numbers, and a rotation that is not zero");
  }
  if (!doll.state->is_simulated(*doll.rig)) return {};
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const BodyTransform body = given(i);
    doll.state->bodies()[i].simulated = {body.position, normalized(body.rotation)};
  }
  doll.state->has_simulated_pose = 1;
  return {};
}

Result<RagdollPosture> ragdoll_posture(const Character& character) noexcept {
  OpenRagdoll doll(character);
  LISSOM_TRY(doll.open_fallen("ragdoll_posture"));
  const BodyTransform& pelvis = doll.state->bodies()[0].simulated;
  RagdollPosture posture{character.transform(), rotate(pelvis.rotation, doll.rig->forward).y};
  // While the animation still shows, moving the root would move the body.
  const ragdoll::BodyState& hips = doll.state->bodies()[0];
  const bool has_fallen = hips.weight() >= hips.drive.weight;
  if (has_fallen) posture.root.position = pelvis.position;
  for (std::size_t i = 0; has_fallen && i < doll.bodies.size(); ++i) {
    const BodyTransform& body = doll.state->bodies()[i].simulated;
    const float depth =
        std::fabs(rotate(body.rotation, {0, doll.bodies[i].half_height, 0}).y) + doll.bodies[i].radius;
    posture.root.position.y =
        math::min(posture.root.position.y, body.position.y - depth * posture.root.scale.y);
  }
  if (doll.converts) posture.root = doll.character.to_host().world_transform(posture.root);
  return posture;
}

Status get_up(Character& character, std::string_view montage, double ground, float blend,
              const PlayOptions& options) noexcept {
  OpenRagdoll doll(character);
  LISSOM_TRY(doll.open_fallen("get_up"));
  LISSOM_TRY(check_drive({}, blend));
  ground /= character.graph().convention().units_per_metre;
  if (!is_bounded(0, ground, 0)) return Error(ErrorCode::bad_argument, "the ground's height must be finite");
  LISSOM_LET(id, character.graph().find_montage(montage));
  // The ragdoll hides the cut, and a fade from the pose under it would lift the hips.
  PlayOptions at_once = options;
  at_once.blend_in = 0;
  LISSOM_TRY(character.play(id, at_once));

  CharacterData& data = doll.character;
  const Skeleton& skeleton = data.graph().skeleton;
  const Montage& played = *data.graph().montages.items()[id.value].montage;
  const float start = character.montage(id)->time;
  const MontageSegment* first = played.tracks[played.motion_track].segments.data();
  for (const MontageSegment& segment : played.tracks[played.motion_track].segments)
    first = segment.start <= start ? &segment : first;
  // Between frames, nothing else uses the barrier's pose.
  const PoseView lying(data.memory.barrier.local, skeleton.bone_count());
  first->clip->clip.sample(static_cast<float>(first->clip_time(start)), lying);
  const std::size_t slot = data.montages().motion_slot(*data.montages().first_clock(id, at_once));
  if (const MirrorTable* mirror = mirror_above_slot(data.tick(), data.pending_values(), slot))
    mirror->apply(lying, rest_pose(skeleton));
  const ControlledPose pose(lying, rest_pose(skeleton));

  WorldTransform root{{}, best_heading(doll, pose), character.transform().scale};
  const BodyTransform& pelvis = doll.state->bodies()[0].simulated;
  const WorldPoint hips = ragdoll::to_world({pelvis.position, pelvis.rotation, root.scale},
                                            ragdoll::inverted(doll.bodies[0].offset))
                              .position;
  const WorldPoint offset = ragdoll::to_world(root, doll.rig->bone_in(pose, 0)).position;
  root.position = {hips.x - offset.x, ground, hips.z - offset.z};
  LISSOM_TRY(character.set_transform(root));
  // The nodes under the ragdoll see a teleport. Hair above it does not, since the body stays where it is.
  data.state.inputs.surroundings.just_teleported |= 1;
  data.state.presentation.forget_poses();
  doll.state->will_jump = 1;
  if (data.replica != nullptr) data.replica->has_got_up = true;
  return drive_ragdoll(character, {}, {}, blend);
}

}  // namespace lissom
