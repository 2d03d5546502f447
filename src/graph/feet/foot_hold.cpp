#include "graph/feet/foot_hold.hpp"

namespace lissom {
namespace {

// A blend gives contacts between 0 and 1 where its clips disagree. The foot's own height and speed then
// decide.
constexpr float firm_contact = 0.9F, likely_contact = 0.4F, lost_contact = 0.25F, faint_contact = 0.1F;

// Lengths are in legs, and speeds in legs a second.
constexpr float near_ground = 0.05F;
constexpr float toe_down = 0.055F;     ///< How far a toe may be raised and still be what the foot rolls on.
constexpr float small_offset = 0.03F;  ///< A foot closes this much without being lifted for it.
constexpr float deepest_dip = 0.08F;   ///< A clip whose feet are twice this far under 0 has another floor.
constexpr float creeping = 0.35F, share_of_travel = 0.3F;
constexpr float fastest_lag = 1.5F;

/// A quicker lift snaps a straight knee forward.
constexpr float lift_seconds = 0.18F;
/// How fast a lift may bend the knee: in legs a second, and for each leg that the body or the foot travels.
constexpr float bend_speed = 1, bend_by_travel = 0.5F;
constexpr float least_lifting = 0.05F;
/// A lift decays by a factor of e in no less than these seconds, and its last trace sinks at this speed.
constexpr float least_decay = 0.04F, least_sinking = 0.02F;
/// The share of its stiffness that the spring has as a foot is let go. All of it at once would jerk the leg.
constexpr float first_pull = 0.45F;
/// In which a foot in the air is given back to its animation.
constexpr float sink_seconds = 0.2F;
/// Between these seconds after the character comes to rest, its feet step back under it from this share of
/// the usual limits. Later the sway of an idle would set off such a step for no reason that shows.
constexpr float settle_from = 0.35F, settle_until = 0.95F, settle_share = 0.6F;
constexpr float resting_speed = 0.2F;
constexpr float resting_turn = 0.17F;  ///< Half of 20 degrees a second, in radians.
/// A foot waits for another's step up to this many times the usual distance.
constexpr float patience = 1.6F;
/// A character that outruns the lock's own steps, while its feet move by less than this share of its travel,
/// is not walking: it flies, slides or rides. The start of a blend from an idle is over in less than the
/// delay.
constexpr float carried_speed = 1.5F, carried_share = 0.15F, carried_delay = 0.05F;

LISSOM_INLINE Vec3 point_in_lane(const LegLanes::Numbers (&rows)[3], std::size_t lane) {
  return {rows[0][lane], rows[1][lane], rows[2][lane]};
}

/// What the feet share in one pose.
struct Moment {
  GroundStep ground;
  float dt = 0, floor_weight = 0;
  float rested = 0;
};

/// One pose of one foot.
class HoldStep {
 public:
  LISSOM_INLINE HoldStep(FootHold& foot, const LegLanes& legs, std::size_t lane, const LockedFoot& shape,
                         const HoldRules& rules, const Moment& now, float contact)
      : foot_(foot),
        legs_(legs),
        lane_(lane),
        rules_(rules),
        now_(now),
        contact_(contact),
        leg_(legs.length[lane]) {
    const Vec3 ankle = point_in_lane(legs.ankle, lane), toe = point_in_lane(legs.toe, lane);
    // A foot lands on its heel and leaves from its toe.
    const bool is_on_toe = ankle.y - toe.y > (shape.arch - toe_down) * leg_;
    slip_ = is_on_toe ? flat(toe) - now.ground.point(foot.toe) : flat(ankle) - now.ground.point(foot.ankle);
    // A blend of two poses that stand on the floor may go through it.
    const float dip = shape.toe_floor * leg_ - math::min(toe.y, legs.heel[lane]);
    if (dip > 0) rise_ = math::clamp(2 * deepest_dip * leg_ - dip, 0.0F, dip) * now.floor_weight;
    sole_ = math::min(toe.y, ankle.y - shape.arch * leg_) + rise_;
  }

  LISSOM_INLINE void run(const FootHold& partner) {
    foot_.seconds = math::min(foot_.seconds + now_.dt, 100.0F);
    foot_.aloft = contact_ > faint_contact ? 0 : math::min(foot_.aloft + now_.dt, 100.0F);
    if (foot_.phase == FootHold::Phase::swinging) {
      swing();
    } else {
      hold(partner);
    }
    foot_.ankle = {legs_.ankle[0][lane_], legs_.ankle[2][lane_]};
    foot_.toe = {legs_.toe[0][lane_], legs_.toe[2][lane_]};
    foot_.lift = eased(rise_ + step_lift());
  }

 private:
  using Phase = FootHold::Phase;

  LISSOM_INLINE float step_height() const { return rules_.step_height * leg_; }
  LISSOM_INLINE bool is_low() const { return sole_ - foot_.ground < near_ground * leg_; }
  LISSOM_INLINE bool is_beyond(Flat offset, float legs) const {
    return dot(offset, offset) > legs * leg_ * (legs * leg_);
  }
  LISSOM_INLINE bool is_slow() const {
    return length(slip_) <= creeping * leg_ * now_.dt + share_of_travel * length(now_.ground.origin);
  }
  /// The share of a step's height that the foot rises or falls by in this pose. A fast foot has less time.
  LISSOM_INLINE float lift_share() const { return math::max(now_.dt / lift_seconds, share_by_slip()); }
  LISSOM_INLINE float share_by_slip() const { return length(slip_) / (step_height() + 1e-9F) * 0.7F; }
  LISSOM_INLINE float step_lift() const {
    const float share = foot_.clearance;
    if (share == 0) return 0;
    return share * share * (3 - 2 * share) *
           math::clamp(foot_.ground + step_height() - sole_, 0.0F, 2 * step_height());
  }
  /// A nearly straight knee moves many times as far as its foot is lifted. So a lift bends the knee at a
  /// limited rate, and dies away.
  LISSOM_INLINE float eased(float lift) const {
    const float last = foot_.lift;
    if (lift == last) return lift;
    if (lift < last)
      return math::max(lift, last / (1 + now_.dt / least_decay) - least_sinking * leg_ * now_.dt);
    const Vec3 reach =
        point_in_lane(legs_.ankle, lane_) - point_in_lane(legs_.hip, lane_) + at_height(foot_.offset, last);
    const float square = dot(reach, reach), easy = legs_.easy[lane_];
    // This is twice the distance of the knee from the line between the hip and the ankle.
    const float bend = std::sqrt(math::max(leg_ * leg_ - math::min(square, easy * easy), 0.0F)) +
                       bend_speed * leg_ * now_.dt +
                       bend_by_travel * (length(now_.ground.origin) + length(slip_));
    const float drop = std::sqrt(math::max(leg_ * leg_ - bend * bend - square + reach.y * reach.y, 0.0F));
    // A leg that lies level is not bent by a lift at all.
    const float most = math::max(std::fabs(reach.y) - drop, least_lifting * leg_ * now_.dt);
    return math::clamp(last + most, rise_, lift);
  }
  LISSOM_INLINE void keep_clear(bool is_needed) {
    if (foot_.clearance == (is_needed ? 1 : 0)) return;
    foot_.clearance = math::saturate(foot_.clearance + (is_needed ? lift_share() : -lift_share()));
  }
  LISSOM_INLINE void enter(Phase phase) {
    foot_.phase = phase;
    foot_.seconds = foot_.excess = 0;
    foot_.least_contact = contact_;
  }

  /// A critically damped spring, which is nine tenths done after about `step_time`.
  LISSOM_INLINE void catch_up() {
    const float onset = math::min(first_pull + foot_.seconds / rules_.step_time, 1.0F);
    const float stiffness = 4.3F / rules_.step_time * onset, x = stiffness * now_.dt;
    const float left = 1 / (1 + x * (1 + x * (0.5F + x * 0.235F)));
    const Flat drift = (foot_.speed + foot_.offset * stiffness) * now_.dt;
    foot_.offset = (foot_.offset + drift) * left;
    foot_.speed = (foot_.speed - drift * stiffness) * left;
    if (foot_.twist != 0) foot_.twist = std::fabs(foot_.twist) < 1e-4F ? 0 : foot_.twist / (1 + 0.7F * x);
    if (!is_beyond(foot_.offset, 1e-4F) && !is_beyond(foot_.speed, 1e-2F)) foot_.offset = foot_.speed = {};
  }

  LISSOM_INLINE void land() {
    enter(Phase::planted);
    foot_.ground = sole_;
    keep_clear(false);
    // The clearance now counts from the new ground, and must not raise the foot again.
    const float last_lift = math::max(foot_.lift - rise_, 0.0F);
    if (step_lift() <= last_lift) return;
    // This nears the inverse of the lift's easing from below.
    foot_.clearance = 0;
    for (int i = 0; i < 4; ++i)
      foot_.clearance = std::sqrt(math::saturate(last_lift / step_height()) / (3 - 2 * foot_.clearance));
  }

  LISSOM_INLINE void swing() {
    catch_up();
    foot_.least_contact = math::min(foot_.least_contact, contact_);
    // A step that the clips know nothing of is finished first. A contact that has risen is a new footfall.
    const bool lands =
        contact_ >= likely_contact &&
        (foot_.seconds >= rules_.step_time || contact_ - foot_.least_contact >= lost_contact) &&
        (contact_ >= firm_contact || (is_low() && is_slow()));
    if (lands) return land();
    if (contact_ > faint_contact || is_beyond(foot_.offset, small_offset) ||
        (foot_.aloft < rules_.step_time && !is_slow()))
      return keep_clear(true);
    foot_.clearance = math::max(foot_.clearance - now_.dt / sink_seconds, 0.0F);
  }

  /// Takes back as much of the foot's turn over the ground as the character's own turn explains. A pivot that
  /// the clip makes stays.
  LISSOM_INLINE void hold_heading() {
    const Flat last = now_.ground.vector(foot_.toe - foot_.ankle);
    const Flat now = flat(point_in_lane(legs_.toe, lane_) - point_in_lane(legs_.ankle, lane_));
    if (!is_beyond(now, 0.02F)) return;
    const float turned =
        (last.z * now.x - last.x * now.z) / math::max(length(last) * length(now) + dot(last, now), 1e-12F);
    const float back = part_within(-turned, now_.ground.turn);
    foot_.twist = math::clamp((foot_.twist + back) / math::max(1 - foot_.twist * back, 0.1F),
                              -rules_.max_twist, rules_.max_twist);
  }

  /// Whether the leg will run out of reach, with its heel lifted, before the foot could be off the ground.
  LISSOM_INLINE bool is_strained(Flat offset) {
    const Vec3 ankle = point_in_lane(legs_.ankle, lane_);
    const Vec3 reach = ankle - point_in_lane(legs_.hip, lane_) + at_height(offset, rise_);
    const float distance = length(reach), easy = legs_.easy[lane_], excess = distance - easy;
    const float last = std::exchange(foot_.excess, math::max(excess, 0.0F));
    if (excess <= 0.002F * leg_) return false;

    const Vec3 foot = point_in_lane(legs_.toe, lane_) - ankle, toe = reach + foot;
    const float lengths = std::sqrt(dot(toe, toe) * dot(foot, foot)), aligned = dot(toe, foot);
    const float gain = math::min(heel_gain * lengths, heel_share * (lengths - aligned));
    const float by_heel = distance - std::sqrt(math::max(distance * distance - 2 * gain, 0.0F));
    const float spare = legs_.furthest[lane_] - easy + by_heel;
    const float growth = math::max(excess - last, 0.0F) * math::clamp(0.5F / lift_share() - 1, 0.0F, 100.0F);
    return excess + growth > math::max(spare, 0.01F * leg_);
  }

  LISSOM_INLINE bool must_let_go(Flat offset, bool may_step) const {
    if (contact_ < firm_contact && (contact_ < lost_contact || !is_low())) return true;
    if (!may_step) return is_beyond(offset, rules_.max_distance * patience);
    const float share = now_.rested < settle_until && now_.rested > settle_from ? settle_share : 1;
    return is_beyond(offset, rules_.max_distance * share) ||
           (foot_.seconds > rules_.step_time && std::fabs(foot_.twist) > rules_.max_twist * share * 0.999F);
  }

  /// Raises or lowers a foot that is held, and says whether it may move now.
  LISSOM_INLINE bool lifts_off(Flat held) {
    const bool lifts = foot_.phase == Phase::lifting;
    // A foot that the animation only shuffles is lifted no further than it is moved.
    if (lifts && contact_ < lost_contact && !is_beyond(held, small_offset)) {
      foot_.clearance = math::saturate(foot_.clearance + share_by_slip());
      if (foot_.seconds > rules_.step_time) return true;
    } else {
      keep_clear(lifts);
    }
    if (!lifts) return false;
    const float wanted = step_lift(), lift = math::min(wanted, eased(rise_ + wanted) - rise_);
    return (foot_.clearance == 1 && lift >= 0.8F * wanted) ||
           sole_ + lift - foot_.ground > 0.8F * step_height();
  }

  LISSOM_INLINE void hold(const FootHold& partner) {
    const Flat held = now_.ground.vector(foot_.offset) - slip_;
    if (is_beyond(held, 1)) {
      // The character or its animation has jumped.
      foot_.offset = foot_.speed = {};
      foot_.twist = foot_.clearance = 0;
      foot_.ground = sole_;
      return enter(Phase::swinging);
    }
    if (now_.ground.turns) hold_heading();
    // A character that stands does not hop: its second foot waits, even if it is pulled onto its toes.
    const bool partner_steps = partner.phase != Phase::planted && partner.least_contact >= firm_contact;
    const bool strained = is_strained(held) && (!partner_steps || &partner == &foot_);
    foot_.least_contact = math::min(foot_.least_contact, contact_);
    if (foot_.phase == Phase::planted) {
      // A foot that came down on the floor does not take a dip under it for lower ground.
      foot_.ground = math::min(foot_.ground, math::max(sole_, math::min(foot_.ground, 0.0F)));
      if (strained || must_let_go(held, partner.phase == Phase::planted && partner.clearance < 0.5F))
        enter(Phase::lifting);
    } else if (contact_ >= firm_contact && foot_.least_contact < lost_contact) {
      enter(Phase::planted);
    }
    if (!lifts_off(held)) {
      foot_.offset = held;
      return;
    }
    // The foot sets off from rest on the ground.
    enter(Phase::swinging);
    const Flat lag = held - foot_.offset;
    foot_.speed = lag * (1 / math::max(math::max(now_.dt, 1e-6F), length(lag) / (fastest_lag * leg_)));
    catch_up();
  }

  FootHold& foot_;
  const LegLanes& legs_;
  std::size_t lane_;
  const HoldRules& rules_;
  const Moment& now_;
  float contact_, leg_;
  Flat slip_;       ///< How far the animation has moved the foot over the ground.
  float rise_ = 0;  ///< What keeps it out of the floor.
  float sole_ = 0;  ///< Its height, with that rise.
};

LISSOM_INLINE void ask_for(const FootHold& hold, float weight, LegLanes& legs, std::size_t lane) {
  legs.shift[0][lane] = hold.offset.x * weight;
  legs.shift[1][lane] = hold.lift * weight;
  legs.shift[2][lane] = hold.offset.z * weight;
  legs.twist[lane] = hold.twist * weight;
}

LISSOM_INLINE bool travels_on_still_feet(std::span<const FootHold> holds, const LegLanes& legs,
                                         std::size_t lane, const Moment& now) {
  const float travel = dot(now.ground.origin, now.ground.origin),
              least = carried_speed * legs.length[lane] * now.dt;
  for (const FootHold& hold : holds) {
    const Flat moved = flat(point_in_lane(legs.ankle, lane++)) - hold.ankle;
    if (dot(moved, moved) >= carried_share * carried_share * travel) return false;
  }
  return travel > least * least;
}

/// Puts each foot where the animation has it, and returns the greatest contact.
float start_holds(const HoldRules& rules, std::span<FootHold> holds, const PosePass& pass,
                  const LegLanes& legs, std::size_t first) {
  float most_contact = 0;
  for (std::size_t i = 0; i < holds.size(); ++i) {
    holds[i] = {.ankle = flat(point_in_lane(legs.ankle, first + i)),
                .toe = flat(point_in_lane(legs.toe, first + i)),
                .ground = rules.feet[i].toe_floor * legs.length[first + i],
                .aloft = rules.step_time};
    most_contact = math::max(most_contact, pass.output_curve(rules.feet[i].contact));
  }
  return math::saturate(most_contact);
}

}  // namespace

void Stance::follow(const HoldRules& rules, std::span<FootHold> holds, const PosePass& pass, LegLanes& legs,
                    std::size_t first, float weight, bool lets_go) {
  const Continuity::Kind kind = continuity.step(pass);
  if (kind == Continuity::repeat) {
    for (const FootHold& hold : holds) ask_for(hold, lets_go ? 0 : weight, legs, first++);
    return;
  }
  Moment now{rules.platform.step(transform, pass), pass.dt(), math::min(floor_weight, 1.0F)};
  if (kind != Continuity::next || now.ground.is_jump || lets_go) {
    floor_weight = start_holds(rules, holds, pass, legs, first);
    now = {.dt = now.dt, .floor_weight = floor_weight};
    carried = 2 * carried_delay;
  }
  float most_contact = 1;
  if (travels_on_still_feet(holds, legs, first, now)) {
    if (carried >= carried_delay) {
      most_contact = 0;
      for (FootHold& hold : holds) {
        hold.phase = FootHold::Phase::swinging;
        hold.aloft = rules.step_time;
      }
    }
    carried = math::min(carried + now.dt, 4 * carried_delay);
  } else {
    carried = math::max(carried - now.dt, 0.0F);
  }
  const float creep = resting_speed * legs.length[first] * now.dt;
  const bool moves = dot(now.ground.origin, now.ground.origin) > creep * creep ||
                     std::fabs(now.ground.turn) > resting_turn * now.dt;
  now.rested = rested = moves ? 0 : math::min(rested + now.dt, settle_until);
  const LockedFoot* foot = rules.feet.data();
  bool is_grounded = false;
  for (FootHold& hold : holds) {
    const float contact = math::clamp(pass.output_curve(foot->contact), 0.0F, most_contact);
    is_grounded |= contact > 0;
    if (legs.length[first] > 0) {
      HoldStep(hold, legs, first, *foot, rules, now, contact).run(holds[foot->partner]);
    } else {
      hold = {};
    }
    ask_for(hold, weight, legs, first++);
    ++foot;
  }
  // The floor counts soon after a foot is on it, and still does through the flight of a run, but not of a
  // jump.
  floor_weight =
      is_grounded ? math::min(floor_weight + now.dt * 20, 2.0F) : math::max(floor_weight - now.dt * 3, 0.0F);
}

bool FootHold::is_valid() const {
  const float numbers[] = {offset.x, offset.z, lift,   twist,     speed.x, speed.z, ankle.x,       ankle.z,
                           toe.x,    toe.z,    ground, clearance, seconds, excess,  least_contact, aloft};
  return phase <= Phase::lifting && clearance == math::saturate(clearance) && are_bounded(numbers);
}

}  // namespace lissom
