#include <algorithm>

#include "graph/clips/distance_curve.hpp"
#include "graph/clips/marker_phase.hpp"
#include "graph/controls/foot_markers.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct DistanceMatch {
  static constexpr std::string_view name = "distance_match";
  static constexpr std::string_view doc =
      "Plays a start, a stop or a pivot, timed by the distance that the character has covered or has yet to. "
      "It begins afresh each time that it gains weight.";
  static constexpr std::size_t max_takes = 32;
  /// Nearer than this to its mark, in metres, a character has arrived.
  static constexpr float arrived = 1e-3F;

  struct Take {
    ClipRef clip = nullptr;
    DistanceCurve curve;
    std::span<Marker> footfalls;  ///< With one more before the clip's first.
  };
  struct Settings {
    std::span<Take> takes;
    DistanceMark move = DistanceMark::start;
    Expression distance, speed, braking, friction;
    bool has_distance = false, has_speed = false;
    float max_rate = 3;
    std::string_view sync, event;
    SyncGroupId group;
  };
  struct State {
    Playhead playhead;
    float covered = 0;  ///< Since the mark, from `speed`.
    float scale = 1;    ///< The clip's metres to one of the character's, before the mark.
    std::uint16_t take = 0;
    std::uint16_t leads_group = 0;
    float distance = 0;  ///< Past the mark. This and the rest are as of the last update.
    float speed = 0, braking = 0, friction = 0;
    std::uint32_t reserved = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.choice(required("move", "What its clips do: set off, come to rest, or turn back."), settings.move,
                  {"start", "stop", "pivot"});
    const bool has_clips = fields.list(
        required("clips", "Clips with root motion. A stop or a pivot takes the one that fits best."),
        settings.takes, [&](Take& take) { fields.clip(this_item, take.clip); });
    settings.has_distance = fields.expression(
        {"distance",
         "Metres in the world that a start has covered, or a stop has yet to. For a pivot, they are below 0 "
         "before it turns back. With neither this nor `speed`, the clip plays by the clock."},
        settings.distance, Quantity::length);
    settings.has_speed = fields.expression({"speed",
                                            "In place of `distance`: metres a second in the world. For a "
                                            "pivot, they are below 0 before it turns "
                                            "back."},
                                           settings.speed, Quantity::length);
    const bool has_braking = fields.expression(
        {"braking", "With `speed`, it predicts a stop: the metres a second that are lost in each second."},
        settings.braking, Quantity::length);
    const bool has_friction = fields.expression(
        {"friction", "Adds this many times the speed to `braking`, as drag does."}, settings.friction);
    fields.number({"max_rate", "The fastest that it plays the clip to keep up."}, settings.max_rate,
                  {1, 100});
    fields.text(
        {"sync",
         "The sync group of the strides, which need markers. A stop or a pivot begins in step with it. A "
         "start or a pivot joins it once it has had full weight."},
        settings.sync);
    fields.text(
        {"event",
         "An event to fire as it begins. Its value is the metres in the world that the clip has to go before "
         "it stops or turns back, and its text the clip's name."},
        settings.event);
    if (!fields.reading()) return;

    const auto refuse = [&](std::string_view key, const auto&... cause) {
      fields.error(key, Error(ErrorCode::bad_input, cause...));
    };
    const bool predicts = settings.has_speed && settings.move != DistanceMark::start;
    if (has_clips && (settings.takes.empty() || settings.takes.size() > max_takes))
      refuse("clips", "it needs from 1 to ", max_takes, " clips");
    if (settings.move == DistanceMark::start && settings.takes.size() > 1)
      refuse("clips", "a start has one clip; choose among several with a `select` node");
    if (settings.event.starts_with('@')) refuse("event", "names that start with @ are the runtime's own");
    if (settings.has_distance && settings.has_speed)
      refuse("speed", R"(give "distance" or "speed", not both)");
    if (predicts != (has_braking || has_friction)) {
      refuse("braking", predicts ? R"(to predict where it stops, "speed" needs "braking" or "friction")"
                                 : R"("braking" and "friction" are for a stop or a pivot with "speed")");
    }
  }

  /// The clip's own markers, or else its feet's. One is made up before the first, a step earlier.
  static std::span<Marker> footfalls_of(const ClipEntry& clip, NodeBuilder& builder) {
    Arena scratch(builder.allocator());
    const Result<FootMarkers> feet =
        clip.markers.empty() ? find_foot_markers(clip.clip, scratch) : FootMarkers();
    if (!feet) {
      builder.error("sync", feet.error());
      return {};
    }
    const std::size_t count = clip.markers.size() + feet->left.size() + feet->right.size();
    const auto all = builder.array<Marker>(count > 0 ? count + 1 : 0);
    if (all.empty()) return {};
    Marker* next = std::copy(clip.markers.begin(), clip.markers.end(), &all[1]);
    for (std::size_t left = 0, right = 0; left + right < feet->left.size() + feet->right.size();) {
      const bool is_left =
          right == feet->right.size() || (left < feet->left.size() && feet->left[left] <= feet->right[right]);
      *next++ =
          is_left ? make_marker("left", feet->left[left++]) : make_marker("right", feet->right[right++]);
    }
    constexpr float usual_step = 0.5F;
    all[0] = count > 1 ? all[2] : Marker{all[1].time + usual_step, all[1].mirrored_name, all[1].name};
    all[0].time = 2 * all[1].time - all[0].time;
    return all;
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    builder.expect_rate(settings.max_rate);
    if (!settings.event.empty()) builder.reserve_events(1);
    if (!settings.sync.empty()) settings.group = builder.sync_group(settings.sync);
    for (Take& take : settings.takes) {
      const Result<DistanceCurve> curve =
          DistanceCurve::measure(take.clip->clip, settings.move, builder, builder.allocator());
      if (!curve) return builder.error("clips", curve.error());
      take.curve = *curve;
      if (!curve->has_mark()) {
        builder.warn("clips",
                     Error(ErrorCode::bad_input, "clip ", Quoted{take.clip->clip.name()},
                           settings.move == DistanceMark::stop ? " is no stop: it does not come to rest"
                                                               : " is no pivot: it goes straight on"));
      }
      if (settings.group && settings.move != DistanceMark::start)
        take.footfalls = footfalls_of(*take.clip, builder);
    }
  }

  static bool is_timed_by_distance(const Settings& settings) {
    return settings.has_distance || settings.has_speed;
  }

  /// The metres in the world to one in model space.
  static float size_of(const NodePass& pass) {
    return math::max(length(pass.surroundings().transform.scale * pass.skeleton().forward()), 1e-6F);
  }

  /// Fits the clip's way from `time` to its mark to the character's, so that it neither waits nor jumps.
  static void fit(const Settings& settings, State& state, double time, float distance) {
    const float own = settings.takes[state.take].curve.distance_at(time);
    if (distance < -arrived && own < -arrived) state.scale = own / distance;
  }

  /// The character's distance past the mark, in metres of model space.
  static float measure(const Settings& settings, State& state, const WeightPass& pass) {
    const float size = size_of(pass);
    if (!settings.has_speed)
      return pass.get(settings.distance) / (settings.move == DistanceMark::stop ? -size : size);
    const float speed = pass.get(settings.speed), last_speed = std::exchange(state.speed, speed);
    if (settings.move == DistanceMark::start || (settings.move == DistanceMark::pivot && speed >= 0)) {
      state.covered = math::min(state.covered + std::fabs(speed) * pass.dt(), largest_value);
      return state.covered / size;
    }
    const float braking = pass.get(settings.braking), friction = pass.get(settings.friction);
    // Other braking moves the mark, which the clip must not take for travel.
    if (state.playhead.tick != 0 && (braking != state.braking || friction != state.friction))
      fit(settings, state, state.playhead.time, -stopping_distance(last_speed, braking, friction) / size);
    state.braking = braking;
    state.friction = friction;
    return -stopping_distance(speed, braking, friction) / size;
  }

  /// How many steps apart two phases are, where the feet take turns.
  static float steps_between(MarkerPhase a, MarkerPhase b) {
    const float apart = std::fabs(a.part - b.part);
    return a.marker == b.marker ? apart : 1 - apart;
  }

  struct Entry {
    float cost = 1e30F;
    std::uint16_t take = 0;
    double time = 0;
    bool is_in_step = false;
  };

  /// What it costs to begin at that time, in metres of sliding.
  static float cost_of(const Settings& settings, const Take& take, double time, float distance, float dt) {
    const DistanceCurve& curve = take.curve;
    if (is_timed_by_distance(settings)) return std::fabs(curve.distance_at(time + dt) - distance);
    // By the clock, the best stop is the shortest that has not yet slowed down.
    constexpr float still_striding = 0.8F, seconds_to_regain = 4;
    const float too_slow = math::max(still_striding * curve.top_speed() - curve.speed_at(time), 0.0F);
    return too_slow * seconds_to_regain - curve.distance_at(time);
  }

  /// Looks through the times before the mark at which the clip is in step with `phase`.
  static void seek_step(const Settings& settings, std::uint16_t index, MarkerPhase phase, float distance,
                        float dt, Entry& best) {
    const Take& take = settings.takes[index];
    for (std::size_t i = 1; i < take.footfalls.size(); ++i) {
      const Marker &last = take.footfalls[i - 1], &next = take.footfalls[i];
      if (last.time >= take.curve.mark_time() || next.time <= last.time) continue;
      // Where the other foot is down, the nearest that this step comes is one of its ends.
      const float part = last.name == phase.marker ? phase.part : phase.part < 0.5F ? 1.0F : 0.0F;
      const float time = math::clamp(math::lerp(last.time, next.time, part), 0.0F, take.curve.mark_time());
      const MarkerPhase found{last.name, math::saturate((time - last.time) / (next.time - last.time))};
      // Being out of step by one is worse than being off by any distance within a stride.
      const float cost = cost_of(settings, take, time, distance, dt) +
                         steps_between(found, phase) * 4 * take.curve.top_speed();
      if (!best.is_in_step || cost < best.cost) best = {cost, index, time, true};
    }
  }

  static Entry find_entry(const Settings& settings, float distance, const WeightPass& pass) {
    const MarkerPhase phase = pass.sync_phase(settings.group);
    Entry best;
    for (std::size_t i = 0; i < settings.takes.size() && phase.marker != 0; ++i)
      seek_step(settings, static_cast<std::uint16_t>(i), phase, distance, pass.dt(), best);
    for (std::size_t i = 0; i < settings.takes.size() && !best.is_in_step; ++i) {
      const Take& take = settings.takes[i];
      const double earliest = settings.move == DistanceMark::start ? take.curve.mark_time() : 0;
      const double time = is_timed_by_distance(settings)
                              ? math::max(time_for(take, distance) - pass.dt(), earliest)
                              : earliest;
      const float cost = cost_of(settings, take, time, distance, pass.dt());
      if (i == 0 || cost < best.cost - arrived) best = {cost, static_cast<std::uint16_t>(i), time};
    }
    return best;
  }

  static double time_for(const Take& take, float distance) {
    return distance == 0 ? take.curve.mark_time() : take.curve.time_at(distance);
  }

  /// Chooses the clip, and returns the time that it begins at.
  static double enter(const Settings& settings, State& state, WeightPass& pass) {
    const Entry entry = find_entry(settings, state.distance, pass);
    state.take = entry.take;
    fit(settings, state, entry.time + pass.dt(), state.distance);
    if (!settings.event.empty()) {
      const Take& take = settings.takes[entry.take];
      const float ahead = math::max(-take.curve.distance_at(entry.time + pass.dt()), 0.0F);
      pass.fire(settings.event, "", ahead * size_of(pass), take.clip->montage.name);
    }
    return entry.time;
  }

  static float rate_from(const Settings& settings, const State& state, double time, float dt) {
    if (!is_timed_by_distance(settings)) return 1;
    // Once it has stopped, the clip settles by the clock.
    const bool has_stopped = settings.move == DistanceMark::stop && state.distance >= -arrived;
    const float distance = has_stopped          ? 0
                           : state.distance < 0 ? state.distance * state.scale
                                                : state.distance;
    const double rate = dt > 0 ? (time_for(settings.takes[state.take], distance) - time) / dt : 0;
    return static_cast<float>(math::clamp<double>(rate, has_stopped ? 1 : 0, settings.max_rate));
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    if (!pass.was_visited() && state.playhead.tick != Playhead::placed_by_host) state = {};
    const bool has_ended =
        state.playhead.tick != 0 && state.playhead.time >= settings.takes[state.take].clip->duration;
    if (!has_ended) {
      state.distance = measure(settings, state, pass);
      pass.keep_updating();
    }
    const double time = state.playhead.tick == 0 ? enter(settings, state, pass) : state.playhead.time;
    Playback playback{.clip = settings.takes[state.take].clip,
                      .rate = has_ended ? 1 : rate_from(settings, state, time, pass.dt()),
                      .start = static_cast<float>(time),
                      .looping = Looping::once};
    if (settings.move != DistanceMark::stop && (state.leads_group != 0 || pass.weight() > 1 - 1e-5F)) {
      playback.group = settings.group;
      playback.role = std::exchange(state.leads_group, 1) == 0 ? SyncRole::joining_leader : SyncRole::any;
      if (playback.role == SyncRole::joining_leader) pass.limit_replay(0);
    }
    pass.play(state.playhead, playback);
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    return pass.clip(settings.takes[state.take].clip, state.playhead);
  }

  static Playhead& playhead(const Settings& /*settings*/, State& state, const NodePass& /*pass*/) {
    return state.playhead;
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& /*pass*/) {
    return state.take < settings.takes.size() && std::isfinite(state.covered) && std::isfinite(state.scale) &&
           std::isfinite(state.distance) && std::isfinite(state.speed);
  }

  static void carry_over(const Settings& settings, State& state, const Settings& old,
                         const State& old_state) {
    for (std::size_t i = 0; i < settings.takes.size() && settings.move == old.move; ++i) {
      if (settings.takes[i].clip->key != old.takes[old_state.take].clip->key) continue;
      state = old_state;
      state.take = static_cast<std::uint16_t>(i);
    }
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    const Take& take = settings.takes[state.take];
    pass.out.text("clip", clip_of(take.clip).name());
    pass.out.number("time", state.playhead.time);
    pass.out.number("mark", take.curve.mark_time());
    pass.out.number("distance", state.distance);
    pass.out.number("clip_distance", take.curve.distance_at(state.playhead.time));
  }
};

}  // namespace

extern const NodeType distance_match_node = node_type<DistanceMatch>();

}  // namespace lissom
