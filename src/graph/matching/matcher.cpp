#include "graph/matching/matcher.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/matching/tuning.hpp"
#include "math/spring.hpp"

namespace lissom::matching {
namespace {

/// A wanted speed under this many legs a second is a stick's noise.
constexpr float least_speed = 0.02F;

FrameRange frames_around(const Stretch& stretch, std::uint32_t index, float before, float after) {
  const std::uint32_t first = index - math::min(index, static_cast<std::uint32_t>(before * frames_a_second));
  const std::uint32_t end =
      math::min(index + 1 + static_cast<std::uint32_t>(after * frames_a_second), stretch.count);
  return {stretch.first + first, end - math::min(first, end)};
}

/// The match, or one nearly as good that does not repeat what led up to `playing`, mirrored or not.
Match without_repeat(const Database& database, const SearchTree& tree, Query query, std::uint32_t playing,
                     Match match) {
  const Stretch& own = database.stretches[database.frames[playing].stretch];
  const std::uint32_t index = playing - own.first;
  query.banned[0] = frames_around(own, index, tuning::repeat_seconds, tuning::near_after);
  query.banned[1] =
      frames_around(database.stretches[own.twin], index, tuning::repeat_seconds, tuning::near_mirror);
  if (!query.banned[0].has(match.frame) && !query.banned[1].has(match.frame)) return match;
  query.below = math::min(query.below, match.cost + database.integer_of(tuning::repeat_cost));
  const Match other = tree.search(query);
  return other.frame != Match::none ? other : match;
}

/// What is left after `dt` of something that decays in that many seconds. It is close to the exponential.
float remaining(float dt, float seconds) {
  const float x = dt / seconds;
  return 1 / (1 + x * (1 + x * (0.5F + x / 6)));
}

}  // namespace

void Matcher::change_axes(float yaw, Vec3 flip) const {
  const Yaw turn(yaw);
  for (Pace* pace : {&state_.predicted, &state_.last, &state_.carry}) pace->turn *= flip.x * flip.z;
  for (Vec3* vector : {&state_.predicted.velocity, &state_.acceleration, &state_.last.velocity,
                       &state_.carry.velocity, &state_.searched_velocity, &state_.searched_facing})
    *vector = turn.turn_back(*vector) * flip;
}

Vec3 Matcher::goal_velocity(const Wish& wish) const {
  const Vec3 velocity = wish.path != nullptr ? wish.path[0] * (1 / settings_.times[0]) : wish.velocity;
  // Standing is nearer to a wish under half of the least that rate and steering make of the slowest gait.
  const float leg = database_.body.leg, played = database_.header->slowest * settings_.rates[0];
  const float slowest = played - settings_.steering * (played - tuning::standing_speed * leg);
  return length(velocity) > math::max(slowest / 2, least_speed * leg) ? velocity : Vec3{};
}

/// Of unit length, or zeros to keep the facing that it has.
Vec3 Matcher::goal_facing(const Wish& wish) const {
  const Vec3 given = wish.facings != nullptr ? wish.facings[0] : wish.facing;
  return normalized(dot(given, given) > 1e-12F ? given : goal_velocity(wish), {});
}

float Matcher::goal_turn(const Wish& wish) const {
  // A turn that is under way keeps its direction, or one of about 180 degrees would dither.
  constexpr float nearly_half = 2.8F, under_way = 0.5F;
  const float turn = yaw_between(database_.body.forward, goal_facing(wish));
  const bool is_against =
      std::fabs(turn) > nearly_half && turn * state_.predicted.turn < -under_way * nearly_half;
  return is_against ? turn - std::copysign(static_cast<float>(2 * math::pi), turn) : turn;
}

/// Writes the trajectory's part of the query.
Query Matcher::ask(const Wish& wish, SearchCause cause) const {
  // It asks for a speed that the takes have, as a slow wish would else be nearest to standing. Rate and
  // steering make up the difference.
  const Vec3 goal = goal_velocity(wish);
  const float speed = length(goal);
  const float gain =
      speed > 0 ? math::clamp(speed, database_.header->slowest, database_.header->fastest) / speed : 1;
  const Spring<Vec3> travel(state_.predicted.velocity * gain, state_.acceleration * gain, goal * gain,
                            frequency_of_halflife(settings_.halflife));
  const Spring<float> turning(0, state_.predicted.turn, goal_turn(wish),
                              frequency_of_halflife(settings_.turn_halflife));
  Trajectory trajectory;
  for (std::size_t i = 0; i < settings_.times.size(); ++i) {
    const float time = settings_.times[i];
    trajectory.places[i] = wish.path != nullptr ? wish.path[i] * gain : travel.after(time).integral;
    trajectory.yaws[i] = wish.facings != nullptr ? yaw_between(database_.body.forward, wish.facings[i])
                                                 : turning.after(time).value;
  }
  float values[4 * max_times];
  database_.features.write(trajectory, values);
  database_.quantize(values, 0, database_.features.trajectory_size(), query_.data());
  state_.searched_velocity = goal;
  state_.searched_facing = goal_facing(wish);
  state_.cause = cause;
  state_.query_size = static_cast<std::uint32_t>(query_.size());
  ++state_.searches;
  return {query_.data(), query_.size()};
}

void Matcher::start(const Wish& wish, const Pace& pace, const BoneMotion* pose, float phase) const {
  state_.predicted = state_.last = pace;
  state_.acceleration = {};
  state_.carry = {};
  state_.rate = 1;
  state_.timer = settings_.interval * (1 + phase);
  Query query = ask(wish, pose != nullptr ? SearchCause::montage : SearchCause::start);
  float values[max_features] = {};
  if (pose != nullptr) database_.features.write(*pose, values);
  database_.quantize(values, database_.features.trajectory_size(), query_.size(), query_.data());
  if (pose == nullptr)
    query.size = state_.query_size = static_cast<std::uint32_t>(database_.features.trajectory_size());
  const SearchTree& tree = database_.tree_for(wish.tags);
  const std::uint32_t frame = tree.search(query).frame;
  state_.left = Match::none;
  state_.chosen = frame != Match::none ? frame : static_cast<std::uint32_t>(tree.frames()[0]);
  jump(state_.chosen);
}

std::uint32_t Matcher::playing_frame() const {
  const auto [frame, fraction] = database_.locate(stretch(), state_.playhead.time);
  return frame + (fraction < 0.5F ? 0 : 1);
}

void Matcher::ban_around(const Database& database, std::uint32_t frame, Query& query) {
  const Stretch& own = database.stretches[database.frames[frame].stretch];
  query.banned[0] = frames_around(own, frame - own.first, tuning::near_before, tuning::near_after);
  query.banned[1] = frames_around(database.stretches[own.twin], frame - own.first, tuning::near_mirror,
                                  tuning::near_mirror);
}

SearchCause Matcher::cause_to_search(const Wish& wish, float dt) const {
  // The timer keeps its beat through other searches, so that a crowd's stay spread out.
  const bool is_due = (state_.timer -= dt) < 1e-4F;
  if (is_due) state_.timer = math::max(state_.timer + settings_.interval, 0.0F);
  if (stretch().tags != database_.nearest_tags[wish.tags]) return SearchCause::tags;
  if (seconds_left() < dt * state_.rate) return SearchCause::end;
  constexpr float faster = 0.2F, turned = 0.3F;
  const Vec3 goal = goal_velocity(wish);
  if (length(goal - state_.searched_velocity) > faster * (database_.body.leg + length(goal)) ||
      length(goal_facing(wish) - state_.searched_facing) > turned)
    return SearchCause::input;
  return is_due ? SearchCause::timer : SearchCause::none;
}

std::uint32_t Matcher::decide(const Wish& wish, float dt) const {
  const SearchCause cause = cause_to_search(wish, dt);
  if (cause == SearchCause::none) return Match::none;
  Query query = ask(wish, cause);
  const FeatureTable& table = database_.table;
  const std::uint32_t playing = playing_frame();
  const std::size_t path = database_.features.trajectory_size();
  std::copy(table.of(playing) + path, table.of(playing + 1), query_.data() + path);
  const bool rests = state_.searched_velocity == Vec3{} &&
                     database_.frames[playing].pace < tuning::standing_speed * database_.body.leg;
  if (cause == SearchCause::timer || cause == SearchCause::input) {
    const float grace = rests && seconds_left() > tuning::end_warning ? tuning::rest_grace : 0;
    const std::int32_t bias = math::max(table.biases[playing] - database_.integer_of(grace), 0);
    const std::int32_t cost = squared_distance(query.values, table.of(playing), path);
    query.below = cost + bias - database_.integer_of(settings_.jump_cost);
    ban_around(database_, playing, query);
  }
  const SearchTree& tree = database_.tree_for(wish.tags);
  Match match = query.below > 0 ? tree.search(query) : Match{};
  if (rests) match = without_repeat(database_, tree, query, playing, match);
  state_.left = playing;
  state_.chosen = match.frame != Match::none ? match.frame : playing;
  return match.frame;
}

void Matcher::jump(std::uint32_t frame) const {
  state_.stretch = database_.frames[frame].stretch;
  state_.playhead.time = stretch().time_of(frame);
  ++state_.jumps;
}

void Matcher::choose_rate(const Wish& wish, float dt) const {
  const float leg = database_.body.leg, own = database_.frames[playing_frame()].pace,
              wanted = length(goal_velocity(wish));
  float rate = wanted > 0 ? 1 + tuning::rate_share * (wanted / math::max(own, 1e-3F * leg) - 1) : 1;
  rate = math::clamp(rate, settings_.rates[0], settings_.rates[1]);
  state_.rate = math::lerp(rate, state_.rate, remaining(dt, 0.1F));
  // It never plays past the stretch's end, where a glitch or an excluded range may be.
  if (dt > 0) state_.rate = math::min(state_.rate, static_cast<float>(math::max(seconds_left(), 0.0) / dt));
}

Pace Matcher::steer(const Pace& own, const Pace& goal, const Wish& wish) const {
  constexpr float near_enough = 0.1F, closing = 8;  // Radians, and a rate in 1/s.
  const float leg = database_.body.leg;
  const float room =
      settings_.steering * math::max(length(own.velocity) - tuning::standing_speed * leg, 0.0F);
  float turn_room = room / leg * tuning::turn_by_travel;
  if (const float in_place = math::radians(settings_.turn_in_place); turn_room < in_place)
    turn_room = math::clamp((std::fabs(goal_turn(wish)) - near_enough) * closing, turn_room, in_place);
  return {own.velocity + no_longer_than(goal.velocity - own.velocity, room),
          own.turn + math::clamp(goal.turn - own.turn, -turn_room, turn_room)};
}

RootMotion Matcher::advance(const Wish& wish, float dt, bool has_jumped, const Pace* goal) const {
  if (dt < 1e-6F) return {};
  choose_rate(wish, dt);
  const float per_second = 1 / dt;
  const auto travel = Spring<Vec3>(state_.predicted.velocity, state_.acceleration, goal_velocity(wish),
                                   frequency_of_halflife(settings_.halflife))
                          .after(dt);
  const auto turning =
      Spring<float>(0, state_.predicted.turn, goal_turn(wish), frequency_of_halflife(settings_.turn_halflife))
          .after(dt);
  const Pace springs{(state_.predicted.velocity + travel.value) * 0.5F, turning.value * per_second};
  state_.predicted = {travel.value, turning.rate};
  state_.acceleration = travel.rate;

  const double from = state_.playhead.time;
  RootMotion step = remainder_of(database_.sample(&Frame::root, stretch(), from + double{state_.rate} * dt),
                                 database_.sample(&Frame::root, stretch(), from));
  if (stretch().mirrored != 0) step = reflected(step, database_.body.side_axis);
  Pace pace = steer({level(step.translation) * per_second, step.yaw * per_second},
                    goal != nullptr ? *goal : springs, wish);

  if (has_jumped) state_.carry = {state_.last.velocity - pace.velocity, state_.last.turn - pace.turn};
  const float kept = remaining(dt, tuning::root_blend);
  state_.carry = {state_.carry.velocity * kept, state_.carry.turn * kept};
  state_.last = pace = {pace.velocity + state_.carry.velocity, pace.turn + state_.carry.turn};
  return {pace.velocity * dt, pace.turn * dt};
}

}  // namespace lissom::matching
