// The trunk moves until the targets are within its limbs' reach, and then each limb is solved exactly. The
// answer depends on this frame alone. The last pose only limits how fast the body gets there.
#include "graph/body/solve.hpp"

#include "graph/body/reach.hpp"
#include "graph/body/trunk.hpp"

namespace lissom::body_ik {
namespace {

/// Above this strength a goal no longer rides on the body at all.
constexpr float full_hold = 0.25F;
/// A further target is brought this near, in body sizes, so that a weight fades it in evenly.
constexpr float furthest_target = 3;
/// The trunk starts to help an arm at the first share of its reach, and does all the rest past the second.
constexpr float easy_reach = 0.88F, hard_reach = 0.985F;
/// The trunk may move this many times as fast as the targets do, and this many body sizes a second more.
constexpr float trunk_gain = 2, trunk_speed = 0.8F;

/// What a leg may lack, in body sizes.
constexpr float settled = 1e-5F;

class Solver {
 public:
  Solver(const Settings& settings, const Rig& rig, Pace pace, const PosePass& pass, Work& work)
      : rig_(rig),
        pass_(pass),
        pose_(pass),
        work_(work),
        pace_(pace),
        history_(pass.extra_state<GoalHistory>().data()),
        weight_(pass.get_weight(settings.weight)),
        balance_(pass.get_weight(settings.balance)) {}

  void run() {
    measure_trunk(rig_, pose_, work_);
    start_trunk(rig_, pose_, work_);
    read_goals();
    solve_trunk(rig_, balance_, work_);
    pace_trunk();
    place_trunk();
    for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
      if (rig_.goals[i].leader >= 0) share_shortfall(i);
    }
    // A limb whose target is on the body goes after whatever carries that.
    for (const bool follows : {false, true}) {
      for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
        const Goal& goal = rig_.goals[i];
        if (goal.limb == nullptr || follows != (goal.leader >= 0 || goal.carrier != 0)) continue;
        if (follows) read_target(goal, work_.goals[i]);
        if (!pose_.has(goal.limb->joint)) continue;
        reach(goal, work_.goals[i], poles_[i], work_.joints[goal.joint], pace_, history_[i], pose_);
      }
    }
  }

 private:
  float strength_of(const Effector* effector) const {
    return effector != nullptr ? weight_ * pass_.get_weight(effector->strength) : 0;
  }

  /// `leader` is given while the pose does not show yet where it takes the target.
  void read_target(const Goal& goal, GoalWork& wish, const GoalWork* leader = nullptr) const {
    wish.place = wish.animated;
    wish.turn = {};
    if (!(wish.strength > 0)) return;
    const Effector& effector = *goal.effector;
    Vec3 target = effector.target.get(pass_, pose_);
    if (leader != nullptr) target = leader->place + rotate(leader->turn, target - leader->animated);
    if (!is_finite(target)) return;
    const Vec3 from = column(work_.joints[goal.joint].matrix, 3);
    if (length(target - from) > furthest_target * rig_.size)
      target = from + normalized(target - from) * (furthest_target * rig_.size);
    wish.place = lerp(wish.animated, target, wish.strength);
    if (effector.rotation != EndRotation::target) return;
    const Orientation wanted =
        effector.target.orientation(pass_, pose_).then({{}, pass_.get(effector.rotation_offset)});
    Quat turn = rotation_for({{}, wish.is_reversed}, pose_.get(effector.bone).scale, wanted) *
                conjugate(wish.animated_rotation);
    if (leader != nullptr) turn = leader->turn * turn;
    wish.turn = nlerp({}, turn, wish.strength);
  }

  void read_goals() {
    const std::size_t count = rig_.goals.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Goal& goal = rig_.goals[i];
      GoalWork& wish = work_.goals[i];
      const bool is_dropped = goal.limb != nullptr && !pose_.has(goal.limb->joint);
      wish.strength = is_dropped ? 0 : strength_of(goal.effector);
      wish.hold = math::min(wish.strength / full_hold, 1.0F);
      wish.grip = goal.effector != nullptr && goal.effector->rotation != EndRotation::local ? wish.hold : 0;
      if (goal.limb != nullptr && goal.limb->planted) wish.hold = wish.grip = 1;
    }
    // A hand that carries another's target is held, so that the target is too.
    for (std::size_t i = 0; i < count; ++i) {
      if (rig_.goals[i].leader < 0) continue;
      GoalWork& leader = work_.goals[rig_.goals[i].leader];
      leader.hold = math::max(leader.hold, work_.goals[i].hold);
      leader.grip = math::max(leader.grip, work_.goals[i].hold);
    }
    for (std::size_t i = 0; i < count; ++i) read_goal(rig_.goals[i], work_.goals[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const Goal& goal = rig_.goals[i];
      if (goal.leader >= 0) read_target(goal, work_.goals[i], &work_.goals[goal.leader]);
      poles_[i].strength = strength_of(goal.pole);
      if (goal.pole != nullptr) poles_[i].place = goal.pole->target.get(pass_, pose_);
      attach(goal, work_.goals[i]);
      note_motion(i);
    }
  }

  void read_goal(const Goal& goal, GoalWork& wish) const {
    const Effector* effector = goal.effector;
    if (goal.limb != nullptr) {
      measure_limb(goal, pose_, work_.joints[goal.joint], wish);
    } else {
      wish.animated = goal.path.point_out(pose_, goal.offset);
    }
    if (effector != nullptr && effector->rotation == EndRotation::target) {
      const Orientation parent = goal.path.without_last().orientation(pose_);
      wish.animated_rotation = parent.rotation * pose_.get(effector->bone).rotation;
      wish.is_reversed = parent.reversed;
    }
    read_target(goal, wish);
    wish.pull = wish.hold * (effector != nullptr ? pass_.get_weight(effector->pull) : 1);
    wish.firmness = 0;
    if (goal.limb == nullptr || !goal.limb->planted) return;
    wish.firmness = math::saturate(1 - 20 * length(wish.place - wish.animated) / rig_.size);
    // A foot that is lifted high hangs from its shin.
    if (effector != nullptr && effector->rotation == EndRotation::local && !goal.has_tip &&
        !goal.limb->is_loose)
      wish.grip = math::saturate(1.5F - 2 * (wish.place.y - wish.animated.y) / rig_.size);
  }

  Vec3 onto(std::size_t joint, Vec3 point) const {
    const JointWork& at = work_.joints[joint];
    return joint == 0 ? point : rotate(conjugate(at.axes), point - at.place);
  }

  /// Says what the goal asks of the trunk.
  void attach(const Goal& goal, GoalWork& wish) const {
    const JointWork& joint = work_.joints[goal.joint];
    if (goal.limb == nullptr) {
      wish.point = onto(goal.joint, wish.animated);
      wish.target = wish.place;
      wish.axes = wish.turn * joint.axes;
      return;
    }
    LimbShape& shape = wish.limb;
    const Vec3 root = transform_point(joint.matrix, shape.top), target = wish.tip_place();
    const Vec3 animated = transform_vector(joint.matrix, shape.reach());
    const float metres = length(animated) / math::max(shape.animated, 1e-9F);
    wish.point = onto(goal.joint, root);
    wish.target = onto(goal.carrier, target);

    // The input pose is always at ease, and counts for less as the target leaves it.
    const float departure = math::saturate(2 * length(target - root - animated) / (shape.longest * metres));
    const auto eased = [&](float share) {
      return math::lerp(math::max(shape.longest * share, shape.animated), shape.longest * share, departure);
    };
    float far = math::max(shape.longest * hard_reach, shape.animated);
    if (!goal.limb->planted) {
      const float easy = eased(easy_reach), zone = eased(hard_reach) - easy;
      const float beyond = math::max(length(target - root) / metres - easy, 0.0F);
      far = easy + zone * beyond / (zone + beyond + 1e-9F);
    }
    shape.longest = goal.limb->planted ? math::max(shape.longest, shape.animated) : eased(1);
    wish.far = far * metres;
    wish.near = math::min(math::lerp(shape.shortest, shape.longest, 0.05F), shape.animated) * metres;
    const float cosine = dot(normalized(shape.reach()), goal.limb->centre);
    const Cone& comfort = goal.limb->comfort;
    wish.strain = math::max(
        comfort.cosine * std::sqrt(math::max(1 - cosine * cosine, 0.0F)) - comfort.sine * cosine, 0.0F);
  }

  /// Measures how much what is asked for has changed since the last pose.
  void note_motion(std::size_t index) {
    const GoalWork& wish = work_.goals[index];
    GoalHistory& last = history_[index];
    const Vec3 shift = (wish.place - wish.animated) * (1 / rig_.size);
    const Vec3 span = (wish.place - work_.joints[rig_.goals[index].joint].place) * (wish.hold / rig_.size);
    const Vec3 pole = (poles_[index].place - wish.place) * (poles_[index].strength / rig_.size);
    const Quat turn = wish.turn * conjugate(last.turn);
    const float turned = 2 * length({turn.x, turn.y, turn.z}), pull = wish.pull + balance_;
    const float moved = math::max(length(shift - last.shift), length(span - last.span)) + 0.3F * turned +
                        std::fabs(pull - last.pull);
    moved_ = math::max(moved_, moved);
    if (pace_.kind == Pace::Kind::same) return;
    last.moved = moved + 3 * length(pole - last.pole);
    last.shift = shift;
    last.span = span;
    last.pole = pole;
    last.turn = wish.turn;
    last.pull = pull;
  }

  /// The best pose changes quickly where a target passes behind the back, so the trunk follows it at a
  /// bounded speed.
  void pace_trunk() const {
    auto* last = reinterpret_cast<Vec3*>(history_ + rig_.goals.size());
    float travel = 0;
    for (std::size_t i = 0; i < rig_.joints.size(); ++i)
      travel += length(work_.joints[i].change - last[i]) * rig_.joints[i].lever;
    const float allowed = pace_.kind == Pace::Kind::same ? 0 : trunk_gain * moved_ + trunk_speed * pace_.dt;
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      Vec3& change = work_.joints[i].change;
      if (pace_.kind != Pace::Kind::free && travel > allowed)
        change = lerp(last[i], change, allowed / travel);
      if (!is_finite(change)) change = {};
      last[i] = change;
    }
  }

  void shift_joints(Vec3 shift) const {
    for (std::size_t i = 1; i < rig_.joints.size(); ++i) {
      auto& rows = work_.joints[i].matrix.rows;
      rows[0][3] += shift.x;
      rows[1][3] += shift.y;
      rows[2][3] += shift.z;
    }
  }

  /// Moves the trunk by what the legs lack, so that feet stay exactly. Returns what they still lack.
  float settle_on_feet(Vec3& total) const {
    float worst = 0;
    for (int round = 0; round < 8; ++round) {
      worst = 0;
      for (std::size_t i = 0; i < rig_.goals.size(); ++i) {
        const GoalWork& wish = work_.goals[i];
        if (wish.firmness == 0) continue;
        const Vec3 shift = shortfall(wish, work_.joints[rig_.goals[i].joint]) * -wish.firmness;
        shift_joints(shift);
        total = total + shift;
        worst = math::max(worst, length(shift) / rig_.size);
      }
      if (worst < settled) break;
    }
    return worst;
  }

  void place_trunk() const {
    Vec3 shift = work_.joints[0].change * rig_.size;
    for (int round = 0; round < 8; ++round) {
      turn_trunk(rig_, pose_, work_);
      measure_trunk(rig_, pose_, work_);
      shift_joints(shift);
      const float lacking = rig_.joints[0].ease.x > 0 ? settle_on_feet(shift) : 0;
      if (lacking < settled) break;
      // No place suits all the legs while the root is turned so far.
      work_.joints[1].change = work_.joints[1].change * (1 - math::min(15 * lacking, 0.5F));
    }
    const CompactIndex root = rig_.joints[1].bone;
    pose_.move_to(root,
                  pose_.get(root).translation + transform_vector(inverse(work_.joints[0].matrix), shift));
  }

  /// Two hands on one thing bring it to where both reach. The nearest such place jumps as the thing passes
  /// behind the back, so the search starts from the last pose's, moved towards the target at a bounded speed.
  void share_shortfall(std::size_t index) const {
    const Goal& goal = rig_.goals[index];
    GoalWork &follower = work_.goals[index], &leader = work_.goals[goal.leader];
    const Goal& leading = rig_.goals[goal.leader];
    if (leading.limb->planted) return;
    Vec3 total;
    const auto draw_in = [&](Vec3 shift) {
      leader.place = leader.place + shift * follower.hold;
      follower.place = follower.place + shift * follower.strength;
      total = total + shift;
      return length(shift);
    };
    Vec3& last = history_[index].drawn_in;
    const float allowed = pace_.kind == Pace::Kind::same ? 0 : trunk_gain * moved_ + trunk_speed * pace_.dt;
    if (pace_.kind != Pace::Kind::free) draw_in(last - no_longer_than(last, allowed * rig_.size));
    for (int round = 0; round < 16; ++round) {
      const float lacking =
          draw_in(shortfall(*goal.limb, follower, work_.joints[goal.joint]) * follower.strength);
      if (lacking + draw_in(shortfall(*leading.limb, leader, work_.joints[leading.joint])) <
          settled * rig_.size)
        break;
    }
    if (pace_.kind != Pace::Kind::same) last = is_finite(total) ? total : Vec3{};
  }

  const Rig& rig_;
  const PosePass& pass_;
  ControlledPose pose_;
  Work& work_;
  Pace pace_;
  GoalHistory* history_;
  float weight_, balance_;
  float moved_ = 0;  ///< In body sizes.
  Pole poles_[max_goals];
};

}  // namespace

void solve(const Settings& settings, const Rig& rig, Pace pace, const PosePass& pass, Work& work) {
  Solver(settings, rig, pace, pass, work).run();
}

}  // namespace lissom::body_ik
