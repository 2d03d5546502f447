// Each iteration takes the least step, weighted by compliance, that meets the linearised constraints. Their
// forces are bounded, so a goal that is out of reach pulls steadily, and the feet and the balance win. Every
// part of a step is continuous in the goals, so the pose is too.
#include "graph/body/trunk.hpp"

#include <bit>

namespace lissom::body_ik {
namespace {

// Lengths in a row are in body sizes.
constexpr float tolerance = 2e-5F;
/// A constraint that is further than this from binding is left out of a step.
constexpr float far_from_binding = 0.25F;
constexpr float damping = 1e-3F;

constexpr float standing_force = 12, balance_force = 4;
/// A limb that is only uncomfortable pulls with this share of its goal's force.
constexpr float comfort_force = 0.2F;
/// A constraint starts with this share of its last force. That speeds up what the trunk does only grudgingly,
/// such as shortening a straight back.
constexpr float momentum = 0.75F;
/// A radian of an effector's rotation counts as this length.
constexpr float turning_lever = 0.3F;
/// The share of the weight that is carried at the shoulders.
constexpr float upper_share = 0.45F;
/// The weight may shift by this length, and by this share of the stance's width.
constexpr float sway = 0.035F, stance_share = 0.25F;
/// A foot that is lifted this much more than the others carries no weight.
constexpr float lifted = 0.2F;

Quat rotation_of(Vec3 coordinates) {
  const float square = dot(coordinates, coordinates), scale = 1 / (16 + square);
  const Vec3 part = coordinates * (8 * scale);
  return {part.x, part.y, part.z, (16 - square) * scale};
}

Vec3 each_min(Vec3 a, Vec3 b) { return {math::min(a.x, b.x), math::min(a.y, b.y), math::min(a.z, b.z)}; }
Vec3 each_max(Vec3 a, Vec3 b) { return {math::max(a.x, b.x), math::max(a.y, b.y), math::max(a.z, b.z)}; }

/// Falls from 1 to nearly 0 as the change uses up its room.
LISSOM_INLINE float mobility(float change, float low, float high) {
  const float used = change / (change < 0 ? low - 1e-6F : high + 1e-6F), square = used * used;
  return 1 - 0.95F * square * square;
}

class TrunkSolver {
 public:
  TrunkSolver(const Rig& rig, Work& work) : rig_(rig), work_(work), per_size_(1 / rig.size) {}

  void solve(float balance) {
    find_support();
    for (int iteration = 0; iteration < rig_.iterations; ++iteration) {
      place_joints();
      if (iteration == 0) rest_weight_ = weight_place();
      count_ = slot_ = 0;
      violation_ = 0;
      // The rows that come last are met best.
      for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
        if (rig_.goals[i].limb == nullptr) add_direct(rig_.goals[i], work_.goals[i]);
      }
      add_limbs(false);
      if (balance > 0 && has_support_) add_balance(balance);
      add_limbs(true);
      if (violation_ < tolerance) return;
      find_forces();
      step();
    }
  }

 private:
  Vec3 on(std::size_t joint, Vec3 point) const {
    return joint == 0 ? point : work_.joints[joint].place + rotate(work_.joints[joint].axes, point);
  }
  Vec3 weight_place() const {
    return lerp(work_.joints[1].place, on(rig_.chest, rig_.chest_point), upper_share);
  }

  void place_joints() const {
    JointWork* joints = work_.joints;
    joints[0].place = joints[0].change * rig_.size;
    joints[0].gain = rig_.joints[0].ease;
    for (std::size_t i = 1; i < rig_.joints.size(); ++i) {
      JointWork& joint = joints[i];
      const JointWork& parent = joints[rig_.joints[i].parent];
      joint.place = parent.place + rotate(parent.axes, joint.offset);
      // The coordinates turn the joint about axes that have made half of its turn.
      const Vec3 quarter = (joint.animated + joint.change) * 0.25F;
      const Quat half{quarter.x, quarter.y, quarter.z, 1}, q = parent.axes * half;
      const float scale = 1 / (1 + dot(quarter, quarter));
      joint.axes = q * half * scale;
      const Vec3 change = joint.change;
      joint.gain = joint.ease * Vec3{mobility(change.x, joint.low.x, joint.high.x),
                                     mobility(change.y, joint.low.y, joint.high.y),
                                     mobility(change.z, joint.low.z, joint.high.z)};
      const Vec3 gain = joint.gain * (2 * scale * scale);
      const float diagonal = q.w * q.w - 0.5F * dot(q, q);
      joint.columns[0] = Vec3{diagonal + q.x * q.x, q.x * q.y + q.w * q.z, q.x * q.z - q.w * q.y} * gain.x;
      joint.columns[1] = Vec3{q.x * q.y - q.w * q.z, diagonal + q.y * q.y, q.y * q.z + q.w * q.x} * gain.y;
      joint.columns[2] = Vec3{q.x * q.z + q.w * q.y, q.y * q.z - q.w * q.x, diagonal + q.z * q.z} * gain.z;
    }
  }

  /// Where the feet that carry weight have moved their middle to, and how wide they stand.
  void find_support() {
    float least_lift = largest_value, count = 0, total = 0, firmest = 1;
    for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
      if (is_foot(i)) least_lift = math::min(least_lift, work_.goals[i].place.y - work_.goals[i].animated.y);
    }
    Vec3 before, after;
    Bounds stance;
    for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
      if (!is_foot(i)) continue;
      const GoalWork& foot = work_.goals[i];
      const float lift = math::saturate((foot.place.y - foot.animated.y - least_lift) * per_size_ / lifted);
      // A foot that is sent further than a step cannot carry weight there.
      const float stray = math::saturate(2 * length(foot.place - foot.animated) * per_size_ - 1);
      const float share = (1 - lift * lift * (3 - 2 * lift)) * (1 - stray) + 1e-3F;
      before = before + foot.animated;
      after = after + foot.place * share;
      stance = including(stance, foot.place);
      firmest = math::min(firmest, share);
      total += share;
      ++count;
    }
    has_support_ = count > 0;
    if (!has_support_) return;
    support_shift_ = after * (1 / total) - before * (1 / count);
    leeway_ = (stance.max - stance.min) * (stance_share * firmest * per_size_) + Vec3{sway, 0, sway};
  }
  bool is_foot(std::size_t goal) const {
    return rig_.goals[goal].limb != nullptr && rig_.goals[goal].limb->planted;
  }

  /// Null for a constraint that is far from binding.
  Row* add_row(float low, float high, float most_force) {
    float& force = forces_[slot_++];
    const float violation = math::max(low, -high);
    if (violation < -far_from_binding || !(most_force > 0)) {
      force = 0;
      return nullptr;
    }
    violation_ = math::max(violation_, violation);
    Row& row = work_.rows[count_++];
    row.low = low;
    row.high = high;
    row.most_force = most_force;
    row.force = &force;
    row.joints = 0;
    return &row;
  }

  /// Adds how far a point on a joint moves along `direction`, and how far the joint turns about `axis`.
  void add_motion(Row* row, std::size_t joint, Vec3 point, Vec3 direction, Vec3 axis = {}) const {
    if (row == nullptr || joint == 0) return;
    const std::uint64_t had = row->joints;
    row->joints |= rig_.joints[joint].chain;
    const Vec3 scaled = direction * per_size_;
    for (std::size_t i = joint;; i = rig_.joints[i].parent) {
      const JointWork& at = work_.joints[i];
      const Vec3 torque = cross(point - at.place, scaled) + axis;
      const Vec3 weights =
          i == 0 ? direction * at.gain
                 : Vec3{dot(at.columns[0], torque), dot(at.columns[1], torque), dot(at.columns[2], torque)};
      row->weights[i] = (had >> i & 1) != 0 ? row->weights[i] + weights : weights;
      if (i == 0) return;
    }
  }

  void add_limbs(bool feet) {
    for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
      if (rig_.goals[i].limb != nullptr && is_foot(i) == feet) add_limb(rig_.goals[i], work_.goals[i]);
    }
  }

  /// The limb's root must be neither too far from the target nor too near, and must face it well enough.
  void add_limb(const Goal& goal, const GoalWork& wish) {
    const Vec3 root = on(goal.joint, wish.point), target = on(goal.carrier, wish.target);
    const Vec3 centre = rotate(work_.joints[goal.joint].axes, goal.limb->centre_on_joint);
    float distance = math::max(length(target - root), 1e-9F), crowding = 1;
    Vec3 direction = (target - root) * (1 / distance);
    if (distance < wish.near) {
      // The body backs away so that a target at the root itself comes out in front of it.
      const Vec3 out = (target - root) + centre * (wish.near - distance);
      crowding = math::min(3 * length(out) / wish.near, 1.0F);
      direction = normalized(out);
      distance = dot(target - root, direction);
    }
    float force = goal.force * wish.pull;
    if (goal.limb->planted) {
      const float moved = math::saturate(length(wish.place - wish.animated) * per_size_ * 4);
      force = math::lerp(standing_force, force, moved);
    }

    Row* row =
        add_row((distance - wish.far) * per_size_, (distance - wish.near) * crowding * per_size_, force);
    add_motion(row, goal.joint, root, direction);
    add_motion(row, goal.carrier, target, -direction);
    if (goal.effector == nullptr) return;

    const Vec3 inwards = across(centre, direction);
    const float cosine = dot(centre, direction), sine = length(inwards),
                arm = math::min(math::max(distance, wish.near), wish.far);
    const Cone& comfort = goal.limb->comfort;
    const float room = comfort.sine * cosine - comfort.cosine * sine + wish.strain;
    if (room > 0.4F || sine < 1e-4F) {
      add_row(0, 0, 0);
      return;
    }
    // Straight behind the cone, neither way round is the nearer.
    row = add_row(-largest_value, room * arm * per_size_,
                  goal.force * wish.pull * comfort_force * math::min(2 * sine, 1.0F) * crowding);
    add_motion(row, goal.joint, root + direction * arm, inwards * (1 / sine));
    add_motion(row, goal.carrier, root + direction * arm, inwards * (-1 / sine));
  }

  void add_direct(const Goal& goal, const GoalWork& wish) {
    const Vec3 point = on(goal.joint, wish.point);
    const Vec3 miss = no_longer_than((wish.target - point) * per_size_, 0.3F);
    const Quat turn = wish.axes * conjugate(work_.joints[goal.joint].axes);
    const Vec3 twist = no_longer_than(Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -2.0F : 2.0F), 1);
    const float force = goal.force * wish.pull, size = length(miss) + 1e-9F;
    // Near its target it may pull harder, since the pull ends as it arrives.
    const float boost = 1 + 3 * math::saturate(1 - size * 10);
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      const float wanted = dot(miss, axis), turned = dot(twist, axis) * turning_lever;
      add_motion(add_row(wanted, wanted, force * boost * (0.4F + 0.6F * std::fabs(wanted) / size)),
                 goal.joint, point, axis);
      add_motion(add_row(turned, turned, force * wish.grip), goal.joint, point, {}, axis * turning_lever);
    }
  }

  void add_balance(float balance) {
    const Vec3 chest = on(rig_.chest, rig_.chest_point);
    const Vec3 miss = (rest_weight_ + support_shift_ * balance - weight_place()) * per_size_;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
      const float wanted = dot(miss, axis), leeway = dot(leeway_, axis) / balance;
      Row* row = add_row(wanted - leeway, wanted + leeway, balance_force);
      add_motion(row, rig_.chest, chest, axis * upper_share);
      add_motion(row, 1, work_.joints[1].place, axis * (1 - upper_share));
    }
  }

  /// Projected Gauss-Seidel.
  void find_forces() const {
    Row* rows = work_.rows;
    float forces[max_rows], per_coupling[max_rows];
    for (std::size_t i = 0; i < count_; ++i) {
      for (std::size_t k = 0; k <= i; ++k) {
        float sum = 0;
        for (std::uint64_t both = rows[i].joints & rows[k].joints; both != 0; both &= both - 1) {
          const int joint = std::countr_zero(both);
          sum += dot(rows[i].weights[joint], rows[k].weights[joint]);
        }
        work_.couplings[i * count_ + k] = work_.couplings[k * count_ + i] = sum;
      }
      per_coupling[i] = 1 / (std::exchange(work_.couplings[i * count_ + i], 0.0F) + damping);
      forces[i] = *rows[i].force * momentum;
    }
    for (int sweep = 0; sweep < rig_.sweeps; ++sweep) {
      for (std::size_t i = 0; i < count_; ++i) {
        Row& row = rows[i];
        float moved = 0;
        for (std::size_t k = 0; k < count_; ++k) moved += work_.couplings[i * count_ + k] * forces[k];
        const float lacking = math::min(math::max(moved, row.low), row.high) - moved;
        *row.force = forces[i] =
            math::min(math::max(lacking * per_coupling[i], -row.most_force), row.most_force);
      }
    }
  }

  void step() const {
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      Vec3 sum;
      for (const Row& row : std::span(work_.rows, count_)) {
        if ((row.joints >> i & 1) != 0) sum = sum + row.weights[i] * *row.force;
      }
      JointWork& joint = work_.joints[i];
      joint.change = each_min(each_max(joint.change + sum * joint.gain, joint.low), joint.high);
    }
  }

  const Rig& rig_;
  Work& work_;
  float per_size_;
  std::size_t count_ = 0;
  float violation_ = 0;
  bool has_support_ = false;
  /// Each constraint has the same slot in every iteration.
  float forces_[6 * max_goals + 2] = {};
  std::size_t slot_ = 0;
  Vec3 rest_weight_, support_shift_, leeway_;
};

}  // namespace

void measure_trunk(const Rig& rig, const ControlledPose& pose, Work& work) {
  JointWork& outside = work.joints[0];
  outside.matrix = {};
  outside.orientation = {};
  const auto descend = [&](const JointWork& parent, CompactIndex bone, JointWork& child) {
    const Transform local = pose.get(bone);
    child.matrix = parent.matrix * to_matrix(local);
    child.orientation = parent.orientation.then(local);
  };
  for (const CompactIndex bone : rig.above.bones) descend(outside, bone, outside);
  for (std::size_t i = 1; i < rig.joints.size(); ++i)
    descend(work.joints[rig.joints[i].parent], rig.joints[i].bone, work.joints[i]);
}

void start_trunk(const Rig& rig, const ControlledPose& pose, Work& work) {
  JointWork& outside = work.joints[0];
  outside.place = outside.change = {};
  outside.low = rig.joints[0].low;
  outside.high = rig.joints[0].high;
  for (std::size_t i = 1; i < rig.joints.size(); ++i) {
    const Joint& joint = rig.joints[i];
    JointWork &at = work.joints[i], &parent = work.joints[joint.parent];
    const Quat rotation = pose.get(joint.bone).rotation;
    at.axes = parent.orientation.rotation * rotation * joint.axes;
    // The root's coordinates start from its animation, and the others' from rest.
    if (i == 1) parent.axes = at.axes;
    at.base = i == 1 ? rotation : joint.rest;
    const Quat turn = conjugate(parent.axes) * at.axes;
    at.animated = Vec3{turn.x, turn.y, turn.z} * (4 / (turn.w + (turn.w < 0 ? -1.0F : 1.0F)));
    at.place = column(at.matrix, 3);
    at.offset = rotate(conjugate(parent.axes), at.place - parent.place);
    at.change = {};
    // An animation that is past a limit is kept, and only goes no further.
    at.low = each_min(joint.low - at.animated, {});
    at.high = each_max(joint.high - at.animated, {});
    at.ease = pose.has(joint.bone) ? joint.ease : Vec3{};
  }
}

void solve_trunk(const Rig& rig, float balance, Work& work) { TrunkSolver(rig, work).solve(balance); }

void turn_trunk(const Rig& rig, const ControlledPose& pose, const Work& work) {
  for (std::size_t i = 1; i < rig.joints.size(); ++i) {
    const Joint& joint = rig.joints[i];
    const JointWork& at = work.joints[i];
    if (at.change == Vec3{}) continue;
    pose.rotate_to(joint.bone, at.base * rotation_of(rotate(joint.axes, at.animated + at.change)));
  }
}

}  // namespace lissom::body_ik
