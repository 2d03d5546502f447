#include "graph/body/plan.hpp"

#include <algorithm>

#include "graph/body/anatomy.hpp"
#include "graph/controls/legs.hpp"
#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom::body_ik {
namespace {

/// The most that one iteration moves a goal, in body sizes. Longer steps would overshoot.
constexpr float longest_step = 0.4F;

/// A person's legs are this many times as long as the back. A rig with shorter ones is measured by its back.
constexpr float legs_to_a_back = 1.7F;

float coordinate_of(float degrees) {
  const double quarter = math::radians(degrees) / 4;
  return static_cast<float>(4 * math::sin(quarter) / math::cos(quarter));
}

class Planner {
 public:
  Planner(Settings& settings, NodeBuilder& builder)
      : settings_(settings), builder_(builder), skeleton_(builder.skeleton()) {}

  std::span<const std::byte> bake() {
    limbs_ = builder_.array<NamedLimb>(4);
    joints_ = builder_.array<Joint>(max_joints);
    goals_ = builder_.array<GoalPlan>(max_goals);
    if (limbs_.empty() || joints_.empty() || goals_.empty() || !find_limbs() || !find_root()) return {};
    for (Effector& effector : settings_.effectors) add_effector(effector);
    for (NamedLimb& limb : limbs_) {
      if (limb.planted) goal_of(limb);
    }
    for (Effector& effector : settings_.effectors) {
      if (is_on_middle(effector)) add_middle(effector);
    }
    for (std::size_t i = 0; i < goal_count_; ++i) find_carrier(goals_[i]);
    if (chest_ && is_within(root_, chest_)) {
      rig_.chest = joint_of(chest_);
      rig_.chest_point = rotate(conjugate(facing_), shoulders_ - at(chest_));
    }
    joint_of(root_);
    for (std::size_t i = 1; i < joint_count_; ++i) limit_joint(joints_[i]);
    for (const Limit& limit : settings_.limits) check(limit);
    weigh_goals();
    return has_failed_ ? std::span<const std::byte>() : write();
  }

 private:
  std::span<const std::byte> write() {
    rig_.joint_count = static_cast<std::uint32_t>(joint_count_);
    rig_.goal_count = static_cast<std::uint32_t>(goal_count_);
    const std::span<const std::byte> parts[] = {std::as_bytes(std::span(&rig_, 1)),
                                                std::as_bytes(joints_.first(joint_count_)),
                                                std::as_bytes(goals_.first(goal_count_))};
    const std::span<std::byte> room =
        builder_.bake(PlanHeader::version, parts[0].size() + parts[1].size() + parts[2].size());
    if (room.empty()) return {};
    std::byte* end = room.data();
    for (const std::span<const std::byte> part : parts) end = std::copy(part.begin(), part.end(), end);
    return room;
  }

  std::int32_t number_of(const Effector& effector) const {
    return static_cast<std::int32_t>(&effector - settings_.effectors.data());
  }
  Vec3 at(CompactIndex bone) const { return column(rest_matrix(skeleton_, bone), 3); }
  CompactIndex parent(CompactIndex bone) const { return skeleton_.parent(bone); }
  bool is_within(CompactIndex top, CompactIndex bone) const {
    return top == bone || is_above(skeleton_, top, bone);
  }
  CompactIndex fork_of(CompactIndex one, CompactIndex other) const {
    while (one && !is_within(one, other)) one = parent(one);
    return one;
  }
  float length_of(const Limb& limb) const {
    return length(at(limb.root) - at(limb.joint)) + length(at(limb.joint) - at(limb.end));
  }
  bool is_on_the_right(CompactIndex bone) const {
    return rotate(conjugate(facing_), at(bone) - at(root_)).x < 0;
  }
  const Limit& limit_of(CompactIndex bone) const {
    static constexpr Limit none;
    for (const Limit& limit : settings_.limits) {
      if (limit.bone == bone) return limit;
    }
    return none;
  }
  void fail(std::string_view key, CompactIndex bone, std::string_view why) {
    if (!std::exchange(has_failed_, true))
      builder_.error(key, Error(ErrorCode::bad_input, "bone ", name_of(skeleton_, bone), why));
  }

  bool is_hand(CompactIndex bone) const {
    const std::string_view name = name_of(skeleton_, bone).text;
    return mentions(name, "hand") || mentions(name, "wrist") || mentions(name, "fist");
  }

  /// The pair of limbs above the legs that ends in bones named as hands, or else has the longest bones.
  void find_arms(std::size_t& count, Vec3 up) {
    const auto twins = builder_.array<CompactIndex>(skeleton_.bone_count());
    if (twins.empty()) return;
    find_twins(skeleton_, any_axis, twins);
    Limb best;
    float best_score = 0;
    for (std::size_t i = 0; i < twins.size(); ++i) {
      Limb arm{.end = CompactIndex(i)};
      if (!arm.find_joints(skeleton_) || twins[arm.root.value] == arm.root || twins[i] == arm.end ||
          is_hand(arm.joint) || is_hand(arm.root) || !is_above(skeleton_, twins[arm.root.value], twins[i]))
        continue;
      const float shorter =
          math::min(length(at(arm.root) - at(arm.joint)), length(at(arm.joint) - at(arm.end)));
      const float score = shorter * (is_hand(arm.end) ? 100.0F : 1.0F);
      if (score <= best_score || dot(at(arm.root) - at(limbs_[0].bones.root), up) <= 0.5F * shorter) continue;
      best = arm;
      best_score = score;
    }
    if (!best.end) return;
    Limb other{.end = twins[best.end.value]};
    if (!other.find_joints(skeleton_)) return;
    limbs_[count++].bones = best;
    limbs_[count++].bones = other;
  }

  /// From the ankles to the hips if the legs are nearer level than upright, and otherwise Y.
  Vec3 up_the_legs() const {
    const Limb &one = limbs_[0].bones, &other = limbs_[1].bones;
    const Vec3 up = normalized(at(one.root) + at(other.root) - at(one.end) - at(other.end));
    return up.y < 0.7F ? up : Vec3{0, 1, 0};
  }

  /// A file's rest pose may lie down, or stand at right angles to the way that its clips face, so the legs
  /// decide.
  void find_facing(std::size_t legs, Vec3 up) {
    forward_ = skeleton_.forward();
    if (legs >= 2) {
      const Vec3 ahead = normalized(cross(at(limbs_[0].bones.root) - at(limbs_[1].bones.root), up), forward_);
      float toes = 0;
      for (const NamedLimb& leg : limbs_.first(2)) {
        if (const CompactIndex toe = toe_under(skeleton_, leg.bones.end))
          toes += dot(at(toe) - at(leg.bones.end), ahead);
      }
      if (up.y < 1 || std::fabs(dot(ahead, forward_)) < 0.5F) forward_ = toes < 0 ? -ahead : ahead;
    }
    const Quat tilt = rotation_between({0, 1, 0}, up);
    const Vec3 level = rotate(conjugate(tilt), forward_);
    facing_ = tilt * axis_angle({0, 1, 0}, static_cast<float>(math::atan2(level.x, level.z)));
  }

  /// Takes the node's own limbs, legs first, if they are two legs and two arms.
  bool take_biped(std::size_t& count) {
    const std::span<NamedLimb> named = settings_.limbs;
    if (named.size() != 4 || std::ranges::count(named, true, &NamedLimb::planted) != 2) return false;
    std::ranges::partition_copy(named, limbs_.begin(), limbs_.begin() + 2, &NamedLimb::planted);
    count = 4;
    return true;
  }

  bool find_limbs() {
    for (NamedLimb& limb : settings_.limbs) {
      if (!limb.bones.prepare(builder_)) return false;
    }
    const Result<RigLegs> found = find_legs(skeleton_, builder_.allocator());
    if (!found) {
      builder_.error("", found.error());
      return false;
    }
    std::size_t count = 0, legs = 2;
    if (!take_biped(count)) {
      for (const RigLeg& leg : found->all()) limbs_[count++] = {{leg.hip, leg.knee, leg.ankle}, true};
      legs = count;
      if (legs == 2) find_arms(count, up_the_legs());
      if (count == 2) find_arms(count, {0, 1, 0});
    }
    Vec3 up{0, 1, 0};
    if (count == 4) {
      chest_ = fork_of(limbs_[2].bones.root, limbs_[3].bones.root);
      shoulders_ = lerp(at(limbs_[2].bones.root), at(limbs_[3].bones.root), 0.5F);
      const Vec3 back = shoulders_ - at(limbs_[0].bones.root);
      is_humanoid_ = legs == 2;
      // Level legs under an upright back are those of a figure that sits.
      if (is_humanoid_ && dot(back, up_the_legs()) > back.y) up = up_the_legs();
      rig_.size = length(back) * (is_humanoid_ ? legs_to_a_back : 1);
    }
    find_facing(legs, up);
    if (count > 0) rig_.size = math::max(rig_.size, length_of(limbs_[0].bones));
    limbs_ = settings_.has_limbs ? settings_.limbs : limbs_.first(count);
    if (!limbs_.empty() && legs == 0) rig_.size = length_of(limbs_[0].bones);
    return true;
  }

  bool find_root() {
    root_ = settings_.root;
    if (!root_ && !limbs_.empty()) {
      root_ = chest_ ? chest_ : parent(limbs_[0].bones.root);
      for (const NamedLimb& limb : limbs_) root_ = fork_of(root_, parent(limb.bones.root));
      for (const Effector& effector : settings_.effectors) {
        if (is_above(skeleton_, effector.bone, root_)) root_ = effector.bone;
      }
    }
    if (!root_) {
      builder_.error("", Error(ErrorCode::bad_input,
                               R"(found no legs on one bone; name the topmost bone that moves as "root")"));
      return false;
    }
    if (limbs_.empty()) {
      for (const Effector& effector : settings_.effectors)
        rig_.size = math::max(rig_.size, length(at(effector.bone) - at(root_)) + length(effector.offset));
    }
    if (!(rig_.size > 1e-6F)) rig_.size = 1;
    // Limbs outside the root take no part, and a root that carries no leg only turns.
    for (NamedLimb& limb : limbs_) {
      limb.planted = limb.planted && is_above(skeleton_, root_, limb.bones.root);
      if (limb.planted) joints_[0].ease = roots_of(shift_compliance);
    }
    joints_[0].low = {-4, -4, -4};
    joints_[0].high = {4, 4, 4};
    joints_[0].lever = 1;
    return true;
  }

  static Vec3 roots_of(Vec3 v) { return {std::sqrt(v.x), std::sqrt(v.y), std::sqrt(v.z)}; }

  /// Adds the bone to the trunk, after those above it.
  std::uint8_t joint_of(CompactIndex bone) {
    std::size_t last = 0;
    const BonePath path = BonePath::to(bone, builder_, parent(root_));
    for (const CompactIndex each : path.bones) {
      std::size_t i = 1;
      while (i < joint_count_ && joints_[i].bone != each) ++i;
      if (i == max_joints) {
        fail("effectors", each, " is past the limit of 63 bones that move");
        break;
      }
      if (i == joint_count_)
        joints_[joint_count_++] = {joints_[last].chain | 1ULL << i, each, static_cast<std::uint16_t>(last)};
      last = i;
    }
    return static_cast<std::uint8_t>(last);
  }

  GoalPlan& add_goal(CompactIndex bone, const GoalPlan& goal) {
    row_count_ += rows_of(goal, settings_);
    if (goal_count_ == max_goals || row_count_ > max_rows)
      fail("effectors", bone, " is one effector or foot too many");
    goal_count_ = math::min(goal_count_ + 1, max_goals);
    return goals_[goal_count_ - 1] = goal;
  }

  GoalPlan* find_goal(const NamedLimb* limb) {
    for (GoalPlan& goal : goals_) {
      if (limb != nullptr && goal.own_limb.end == limb->bones.end) return &goal;
    }
    return nullptr;
  }

  GoalPlan& goal_of(NamedLimb& limb) {
    if (GoalPlan* found = find_goal(&limb)) return *found;
    GoalPlan& goal = add_goal(limb.bones.end, {fitted(limb)});
    goal.joint = joint_of(parent(limb.bones.root));
    return goal;
  }

  /// The limb whose end is that bone or above it; with `or_middle`, whose knee or elbow is.
  NamedLimb* limb_of(CompactIndex bone, bool or_middle = false) const {
    for (NamedLimb& limb : limbs_) {
      if (is_above(skeleton_, root_, limb.bones.root) &&
          (is_within(limb.bones.end, bone) || (or_middle && is_above(skeleton_, limb.bones.root, bone))))
        return &limb;
    }
    return nullptr;
  }
  bool is_on_middle(const Effector& effector) const {
    return limb_of(effector.bone) == nullptr && limb_of(effector.bone, true) != nullptr;
  }

  void aim(GoalPlan& goal, const Effector& effector) {
    goal.effector_number = number_of(effector);
    goal.offset = effector.offset * reciprocal(axis_lengths(rest_matrix(skeleton_, effector.bone)));
  }

  void add_effector(const Effector& effector) {
    if (NamedLimb* limb = limb_of(effector.bone)) {
      GoalPlan& goal = goal_of(*limb);
      if (goal.effector_number >= 0) fail("effectors", effector.bone, " is on a limb that has an effector");
      aim(goal, effector);
      goal.has_tip = effector.bone != limb->bones.end || effector.offset != Vec3{};
    } else if (!is_on_middle(effector)) {
      add_direct(effector);
    }
  }

  void add_direct(const Effector& effector) {
    const CompactIndex bone = effector.bone;
    if (!is_within(root_, bone)) {
      if (!std::exchange(has_failed_, true)) require_above(builder_, "effectors", root_, bone);
      return;
    }
    const bool turns = effector.rotation != EndRotation::local;
    GoalPlan& goal = add_goal(bone, {.effector_number = number_of(effector)});
    aim(goal, effector);
    bool moves_itself = turns || effector.offset != Vec3{} || bone == root_;
    // The top of a limb is placed by the trunk, and turned by the limb.
    for (const NamedLimb& limb : limbs_) {
      if (limb.bones.root == bone && moves_itself && bone != root_)
        fail("effectors", bone, " is the top of a limb, which takes only a place");
    }
    goal.joint = joint_of(moves_itself ? bone : parent(bone));
  }

  /// On a limb whose end has a goal, an elbow or a knee can only point at its target.
  void add_middle(const Effector& effector) {
    GoalPlan* goal = find_goal(limb_of(effector.bone, true));
    goal != nullptr ? void(goal->pole_number = number_of(effector)) : add_direct(effector);
  }

  void find_carrier(GoalPlan& goal) {
    if (goal.effector_number < 0 || !goal.own_limb.end) return;
    CompactIndex bone = settings_.effectors[goal.effector_number].target.space.bone;
    if (!bone || is_within(goal.own_limb.root, bone)) return;
    if (NamedLimb* limb = limb_of(bone)) {
      if (find_goal(limb) != &goal) goal.leader = static_cast<std::int8_t>(&goal_of(*limb) - goals_.data());
      return;
    }
    for (; bone && goal.carrier == 0; bone = parent(bone)) {
      for (std::size_t i = 1; i < joint_count_; ++i) {
        if (joints_[i].bone == bone || (bone == chest_ && is_within(root_, bone)))
          goal.carrier = joint_of(bone);
      }
    }
  }

  RigLimb fitted(const NamedLimb& named) const {
    const Limb& bones = named.bones;
    const CompactIndex top = parent(bones.root);
    RigLimb limb{bones.root, bones.joint, bones.end, named.planted,
                 !is_above(skeleton_, bones.joint, bones.end)};

    const LimbRange& range = !is_humanoid_ ? other_limb_range : limb.planted ? leg_range : arm_range;
    const Vec3 side{is_on_the_right(bones.root) ? -1.0F : 1.0F, 1, 1};
    const Vec3 along = normalized(at(bones.joint) - at(bones.root));
    const Vec3 bent = across(normalized(at(bones.end) - at(bones.joint)), along);
    // A slight bend at rest may point anywhere, so anatomy decides: knees fold backwards and elbows forwards.
    const bool is_clear = length(bent) > (is_humanoid_ ? 0.3F : 0.01F);
    const Vec3 fold = is_clear ? bent : across(limb.planted ? -forward_ : forward_, along);
    limb.fold = into(parent(bones.joint), normalized(fold, {0, 1, 0}));

    const float cone = limit_of(bones.root).cone;
    const Vec3 centre = cone >= 0 || range.centre == Vec3{} ? at(bones.end) - at(bones.root)
                                                            : rotate(facing_, range.centre * side);
    limb.centre = into(top, centre);
    limb.centre_on_joint = normalized(rotate(conjugate(facing_), centre));
    if (cone < 0)
      limb.preferred_hinge =
          normalized(cross(into(top, rotate(facing_, range.pole * side)), limb.centre), {});
    limb.cone = Cone(cone >= 0 ? cone : range.cone);
    limb.comfort = Cone((cone >= 0 ? cone : range.cone) * range.comfort);
    const Limit& middle = limit_of(bones.joint);
    const float* bend = middle.has_range[3] ? middle.ranges[3] : range.bend;
    limb.least_bend = Cone(bend[0]);
    limb.most_bend = Cone(bend[1]);
    return limb;
  }

  /// A direction of the rest pose, in that bone's frame.
  Vec3 into(CompactIndex bone, Vec3 direction) const {
    return normalized(transform_vector(inverse(rest_matrix(skeleton_, bone)), direction), {});
  }

  Part part_of(CompactIndex bone) const {
    const bool shifts = joints_[0].ease.x > 0;
    if (bone == root_ && shifts) return is_humanoid_ ? pelvis : other_root;
    if (!is_humanoid_) return limb_top_under(bone) ? other_back : other_bone;
    if (is_within(bone, chest_)) return spine;
    for (const NamedLimb& limb : limbs_) {
      if (bone == limb.bones.root) return ball_joint;
      if (is_above(skeleton_, limb.bones.root, bone)) return hinge;
      if (is_above(skeleton_, bone, limb.bones.root)) return limb.planted ? hinge : clavicle;
    }
    return is_above(skeleton_, chest_, bone) ? neck : other_bone;
  }

  void limit_joint(Joint& joint) {
    const Part part = part_of(joint.bone);
    float sharers = 0;
    for (std::size_t i = 1; i < joint_count_; ++i) {
      const bool is_in_line =
          is_within(joints_[i].bone, joint.bone) || is_within(joint.bone, joints_[i].bone);
      if (is_in_line && part_of(joints_[i].bone) == part) ++sharers;
    }
    const JointRange& range = joint_ranges[part];
    const float share = part >= other_back ? 1 : 1 / sharers;
    const bool is_mirrored = (part == clavicle || part == ball_joint) &&
                             is_on_the_right(part == clavicle ? limb_top_under(joint.bone) : joint.bone);
    const float lows[] = {range.low.x, range.low.y, range.low.z},
                highs[] = {range.high.x, range.high.y, range.high.z},
                compliances[] = {range.compliance.x, range.compliance.y, range.compliance.z};
    const Limit& limit = limit_of(joint.bone);
    float low[3], high[3], ease[3];
    for (int i = 0; i < 3; ++i) {
      const bool flips = is_mirrored && i > 0, is_given = limit.has_range[i];
      low[i] = coordinate_of(is_given ? limit.ranges[i][0] : (flips ? -highs[i] : lows[i]) * share);
      high[i] = coordinate_of(is_given ? limit.ranges[i][1] : (flips ? -lows[i] : highs[i]) * share);
      const float compliance = compliances[i] > 0 ? compliances[i] / sharers : 1;
      ease[i] = low[i] < high[i] ? std::sqrt(compliance * (1 - limit.stiffness)) : 0;
    }
    joint.low = {low[0], low[1], low[2]};
    joint.high = {high[0], high[1], high[2]};
    joint.ease = {ease[0], ease[1], ease[2]};
    // A stiff root neither turns nor moves.
    if (joint.bone == root_) joints_[0].ease = joints_[0].ease * std::sqrt(1 - limit.stiffness);
    const ControlledPose rest(skeleton_);
    const Quat above = BonePath::to(parent(joint.bone), builder_).orientation(rest).rotation;
    joint.rest = rest.get(joint.bone).rotation;
    joint.axes = normalized(conjugate(above * joint.rest) * facing_);
  }

  CompactIndex limb_top_under(CompactIndex bone) const {
    for (const NamedLimb& limb : limbs_) {
      if (is_above(skeleton_, bone, limb.bones.root)) return limb.bones.root;
    }
    return {};
  }

  /// A limit of the wrong kind for its bone would silently do nothing.
  void check(const Limit& limit) {
    bool is_top = false, is_middle = false, is_in_limb = false;
    for (const NamedLimb& limb : limbs_) {
      is_top = is_top || limit.bone == limb.bones.root;
      is_middle = is_middle || limit.bone == limb.bones.joint;
      is_in_limb = is_in_limb || (find_goal(&limb) != nullptr && is_within(limb.bones.root, limit.bone));
    }
    if (limit.cone >= 0 && !is_top) fail("limits", limit.bone, R"( has a "cone", but is no hip or shoulder)");
    if (limit.has_range[3] && !is_middle)
      fail("limits", limit.bone, R"( has a "bend", but is no knee or elbow)");
    if (is_in_limb && (limit.has_range[0] || limit.has_range[1] || limit.has_range[2] || limit.stiffness > 0))
      fail("limits", limit.bone,
           R"( is in a limb, whose top takes a "cone" and whose middle takes a "bend")");
  }

  void weigh_goals() {
    for (GoalPlan& goal : goals_.first(goal_count_)) {
      const CompactIndex top = goal.own_limb.root;
      const Vec3 point =
          top ? at(top)
              : transform_point(rest_matrix(skeleton_, settings_.effectors[goal.effector_number].bone),
                                goal.offset);
      float compliance = joints_[0].ease.y * joints_[0].ease.y + 0.01F;
      for (std::size_t i = goal.joint; i != 0; i = joints_[i].parent) {
        Joint& joint = joints_[i];
        const float lever = length(point - at(joint.bone)) / rig_.size;
        compliance += dot(joint.ease, joint.ease) / 3 * lever * lever;
        joint.lever = math::max(joint.lever, lever + 0.3F);
      }
      goal.force = longest_step / compliance;
    }
  }

  PlanHeader rig_;
  Settings& settings_;
  NodeBuilder& builder_;
  const Skeleton& skeleton_;
  std::span<NamedLimb> limbs_;
  std::span<Joint> joints_;
  std::span<GoalPlan> goals_;
  std::size_t joint_count_ = 1, goal_count_ = 0, row_count_ = balance_rows;
  CompactIndex root_, chest_;
  Vec3 shoulders_, forward_;
  Quat facing_;
  bool is_humanoid_ = false, has_failed_ = false;
};

}  // namespace

std::span<const std::byte> bake_plan(Settings& settings, NodeBuilder& builder) {
  return Planner(settings, builder).bake();
}

}  // namespace lissom::body_ik
