#include "graph/body/rig.hpp"

#include "base/can_bake.hpp"

namespace lissom::body_ik {
namespace {

/// For a trunk that has to meet a goal itself.
constexpr int direct_iterations = 24, direct_sweeps = 6;

void join(Goal& goal, const Settings& settings, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  const RigLimb& limb = goal.own_limb;
  if (goal.effector_number >= 0) goal.effector = &settings.effectors[goal.effector_number];
  if (goal.pole_number >= 0) goal.pole = &settings.effectors[goal.pole_number];
  goal.path = BonePath::to(goal.effector != nullptr ? goal.effector->bone : limb.end, builder);
  if (!limb.end) return;
  const CompactIndex top = skeleton.parent(limb.root);
  goal.limb = &limb;
  goal.upper = BonePath::to(skeleton.parent(limb.joint), builder, top);
  goal.carriers = BonePath::to(skeleton.parent(limb.end), builder, limb.is_loose ? CompactIndex() : top);
}

}  // namespace

bool Rig::open(std::span<const std::byte> blob, const Settings& settings, NodeBuilder& builder) {
  if (blob.size() < sizeof(PlanHeader)) return false;
  const auto* header = reinterpret_cast<const PlanHeader*>(blob.data());
  static_cast<PlanHeader&>(*this) = *header;
  if (joint_count < 2 || joint_count > max_joints || goal_count > max_goals || chest >= joint_count ||
      blob.size() != sizeof *header + joint_count * sizeof(Joint) + goal_count * sizeof(GoalPlan))
    return false;
  const std::size_t bones = builder.skeleton().bone_count();
  joints = {reinterpret_cast<const Joint*>(header + 1), joint_count};
  for (std::size_t i = 1; i < joint_count; ++i) {
    const Joint& joint = joints[i];
    if (joint.bone.value >= bones || joint.parent >= i ||
        joint.chain != (joints[joint.parent].chain | 1ULL << i))
      return false;
  }
  const auto* plans = reinterpret_cast<const GoalPlan*>(joints.data() + joint_count);
  const auto made = builder.array<Goal>(goal_count);
  std::size_t rows = balance_rows;
  for (std::size_t i = 0; i < made.size(); ++i) {
    const GoalPlan& plan = plans[i];
    const RigLimb& limb = plan.own_limb;
    const bool has_bones =
        limb.end ? math::max(limb.root.value, math::max(limb.joint.value, limb.end.value)) < bones
                 : plan.effector_number >= 0 && plan.leader < 0;
    if (!has_bones || math::max(plan.joint, plan.carrier) >= joint_count ||
        math::max(plan.effector_number, plan.pole_number) >= std::ssize(settings.effectors) ||
        plan.leader >= std::ssize(made) || (plan.leader >= 0 && !plans[plan.leader].own_limb.end))
      return false;
    rows += rows_of(plan, settings);
    static_cast<GoalPlan&>(made[i]) = plan;
    join(made[i], settings, builder);
    if (limb.end) continue;
    iterations = direct_iterations;
    sweeps = direct_sweeps;
  }
  if (rows > max_rows || joints[0].chain != 1) return false;
  above = BonePath::to(builder.skeleton().parent(joints[1].bone), builder);
  goals = made;
  return true;
}

void Rig::prepare(Settings& settings, NodeBuilder& builder) {
  for (Effector& effector : settings.effectors) effector.target.prepare(effector.space, builder);
  if (open(builder.find_baked(version), settings, builder)) return;
  if (!can_bake) return builder.error("", not_baked());
  open(bake_plan(settings, builder), settings, builder);
}

}  // namespace lissom::body_ik
