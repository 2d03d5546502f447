#include "graph/ragdoll/state.hpp"

#include "graph/state/graph_data.hpp"

namespace lissom::ragdoll {

const Rig* rig_of(const GraphData& graph) noexcept {
  if (!graph.barrier || graph.node(graph.barrier).type != &ragdoll_node) return nullptr;
  return &static_cast<const Settings*>(graph.node(graph.barrier).settings)->rig;
}

void BodyState::start(const RagdollDrive& wanted, float blend) noexcept {
  from = weight();
  left = blend > 0 ? 1 : 0;
  seconds = blend;
  ends_kinematic = wanted.mode == RagdollMode::kinematic ? 1 : 0;
  if (ends_kinematic == 0) drive = wanted;
  if (ends_kinematic != 0) drive.weight = 0;
  advance(0);
}

bool BodyState::advance(float dt) noexcept {
  constexpr float slack_seconds = 0.3F;
  if (left > 0) left = math::saturate(left - dt / seconds);
  if (left == 0 && ends_kinematic != 0) drive.mode = RagdollMode::kinematic;
  const float goal = drive.mode == RagdollMode::limp ? 1 : 0, step = is_simulated() ? dt / slack_seconds : 1;
  slack = math::clamp(goal, slack - step, slack + step);
  return left > 0 || slack != goal;
}

bool State::is_simulated(const Rig& rig) const noexcept {
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    if (bodies()[i].is_simulated()) return true;
  }
  return false;
}

Step::Step(const State& state, const PosePass& pass) noexcept
    : continuity(state.continuity), state_(state), pass_(pass) {
  const Continuity::Kind kind = continuity.step(pass);
  repeats_ = kind == Continuity::repeat;
  jumps = repeats_ ? state.has_jumped != 0
                   : kind != Continuity::next || state.will_jump != 0 || pass.surroundings().teleported != 0;
}

Motion Step::motion(const Rig& rig, const ControlledPose& pose, std::size_t body) const noexcept {
  const Motion& before = state_.bodies()[body].animated;
  const Surroundings& now = pass_.surroundings();
  Motion motion{rig.body_in(pose, body)};
  if (jumps) return motion;
  if (repeats_ || pass_.dt() < 1e-5F) return {motion.in_model, before.velocity, before.angular_velocity};
  const BodyTransform from = to_world(state_.transform, before.in_model),
                      to = to_world(now.transform, motion.in_model);
  const WorldPoint unshifted{to.position.x - now.shift[0], to.position.y - now.shift[1],
                             to.position.z - now.shift[2]};
  motion.velocity = offset_between(from.position, unshifted) * (1 / pass_.dt());
  motion.angular_velocity = to_rotation_vector(to.rotation * conjugate(from.rotation)) * (1 / pass_.dt());
  return motion;
}

void record(const Rig& rig, State& state, const PosePass& pass) noexcept {
  const Step step(state, pass);
  const ControlledPose pose(pass);
  for (std::size_t i = 0; i < rig.bones.size(); ++i) state.bodies()[i].animated = step.motion(rig, pose, i);
  if (!state.continuity.is_current(pass)) state.will_jump = 0;
  state.transform = pass.surroundings().transform;
  state.continuity = step.continuity;
  state.has_jumped = step.jumps ? 1 : 0;
}

void apply(const Rig& rig, const State& state, const PosePass& pass, float weight) noexcept {
  const ControlledPose pose(pass);
  const ConstPoseView rest = rest_pose(pass.skeleton());
  const auto simulated_bone = [&](std::size_t body) {
    return compose(to_model(state.transform, state.bodies()[body].simulated),
                   inverted(rig.description.bodies[body].offset));
  };
  // All of these come first, since two bodies may hang from one such bone.
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    const BodyState& body = state.bodies()[i];
    const float slack = weight * body.weight() * body.relaxed();
    for (const CompactIndex bone :
         rig.bones[i].below_parent.first(slack > 0 ? rig.bones[i].below_parent.size() : 0)) {
      pose.move_to(bone, rest.translation(bone), slack);
      if (bone != rig.bones[i].bone) pose.rotate_to(bone, rest.rotation(bone), slack);
    }
  }
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    const float share = weight * state.bodies()[i].weight();
    if (!(share > 0)) continue;
    // Each joint is blended on its own, so a limp arm stays on an animated shoulder.
    RigidTransform wanted = simulated_bone(i);
    Quat centre = wanted.rotation;
    if (const RagdollBody& body = rig.description.bodies[i]; i > 0) {
      const RigidTransform parent = rig.bone_in(pose, body.parent);
      wanted = compose(parent, compose(inverted(simulated_bone(body.parent)), wanted));
      // The middle of the joint's range.
      centre = parent.rotation * rig.description.bodies[body.parent].offset.rotation *
               body.joint.in_parent.rotation * conjugate(body.offset.rotation * body.joint.in_child.rotation);
    }
    rig.place_bone(pose, i, wanted, centre, share);
  }
}

}  // namespace lissom::ragdoll
