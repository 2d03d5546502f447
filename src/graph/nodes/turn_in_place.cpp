#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/controls/bone_path.hpp"
#include "graph/nodes/playback_fields.hpp"
#include "graph/spaces/smoothing.hpp"
#include "lissom/character.hpp"
#include "math/twist.hpp"

namespace lissom {
namespace {

/// Angles are radians about model Y, so a turn to the left is positive.
struct TurnInPlace {
  static constexpr std::string_view name = "turn_in_place";
  static constexpr std::string_view doc =
      "Keeps a standing body where it is while the character's transform turns, and plays a turn clip when "
      "it lags too far. The clips turn the body, and hand no root motion to the game.";
  static constexpr std::size_t max_turns = 32;
  static constexpr float half_turn = static_cast<float>(math::pi);
  /// The part of a turn that may be left when the next one starts.
  static constexpr float nearly_done = 0.1F;
  static constexpr float seconds_to_reverse = 0.15F;

  struct Option {
    ClipRef clip = nullptr;
    RootMotion whole;
  };
  struct Settings {
    NodeRef input;
    std::span<Option> options;
    Expression when = 1, yaw, rate = 1;
    bool has_yaw = false;
    float threshold = 50, max_lag = 180, delay = 0.15F, blend = 0.15F, recovery = 0.25F, stretch = 0;
    std::string_view curve_name;
    CurveRef curve;
    std::span<CompactIndex> roots;
  };
  enum class Phase : std::uint32_t { unused, turning, leaving };
  struct Turn {
    Playhead playhead;
    double time_before = 0;  ///< The playhead's, before this update.
    Phase phase = Phase::unused;
    std::uint32_t option = 0;
    float weight = 0;
    float scale = 1;  ///< The body's turn for each radian of the clip's.
    float pace = 1;   ///< What its rate is multiplied by. It eases to -1 while the turn is taken back.
    std::uint32_t is_taken_back = 0;
  };
  struct State {
    Turn turns[2];
    Smoothed lag;      ///< The character's yaw less the body's.
    Quat rotation;     ///< The character's, at the last update.
    float waited = 0;  ///< Seconds for which a turn has been wanted.
    std::uint32_t has_started = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.list(required("turns", "Up to 32 clips with `root_motion`. Their angles are measured."),
                settings.options, [&](Option& option) { fields.clip(this_item, option.clip); });
    fields.expression({"when", "Whether the character stands. While it does not, the body catches up."},
                      settings.when);
    settings.has_yaw = fields.expression(
        {"yaw", "The character's yaw in degrees, positive to the left. By default, that of its transform."},
        settings.yaw, Quantity::angle);
    fields.number({"threshold", "The degrees of lag beyond which a turn starts."}, settings.threshold,
                  {1, 179});
    fields.number({"max_lag", "The degrees of lag at which the body is dragged along."}, settings.max_lag,
                  {2, 180});
    fields.number({"delay", "Seconds that a turn waits, so that a flick of the stick gets the right clip."},
                  settings.delay, not_negative);
    fields.number({"stretch",
                   "The part by which a clip's angle may be scaled to end with no lag. Planted feet twist by "
                   "the difference."},
                  settings.stretch, zero_to_one);
    fields.expression({"rate", "The turn clips' speed of play."}, settings.rate, plain_number);
    fields.number({"blend", "Seconds in which a turn fades in, and out."}, settings.blend, not_negative);
    fields.number({"recovery", "Seconds in which nine tenths of the lag go once `when` is false."},
                  settings.recovery, not_negative);
    fields.text({"curve", "A curve to set to the lag in degrees, for an aim offset to read."},
                settings.curve_name);
  }

  static void measure_options(Settings& settings, NodeBuilder& builder) {
    if (settings.options.empty() || settings.options.size() > max_turns)
      return builder.error("turns", Error(ErrorCode::bad_input, "it needs from 1 to ", max_turns, " clips"));
    bool goes_left = false, goes_right = false;
    for (Option& option : settings.options) {
      const Clip& clip = clip_of(option.clip);
      option.whole = clip.sample_root(clip.duration());
      if (!(std::fabs(option.whole.yaw) > math::radians(5))) {
        return builder.error("turns",
                             Error(ErrorCode::bad_input, "clip ", Quoted{clip.name()},
                                   clip.has_root_motion() ? " turns by less than 5 degrees"
                                                          : R"( needs "root_motion": true under "clips")"));
      }
      (option.whole.yaw > 0 ? goes_left : goes_right) = true;
    }
    if (goes_left && goes_right) return;
    builder.warn("turns", Error(ErrorCode::bad_input, "no clip turns to the ", goes_left ? "right" : "left",
                                ", so the body is dragged that way"));
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    measure_options(settings, builder);
    if (settings.threshold >= settings.max_lag)
      builder.error("max_lag",
                    Error(ErrorCode::bad_input, R"(it must be above "threshold", or no turn starts)"));
    settings.threshold = math::radians(settings.threshold);
    settings.max_lag = math::radians(settings.max_lag);
    if (!settings.curve_name.empty()) settings.curve = builder.curve(settings.curve_name);
    const Skeleton& skeleton = builder.skeleton();
    const auto is_root = [](const Bone& bone) { return !bone.parent; };
    settings.roots =
        builder.array<CompactIndex>(std::count_if(skeleton.bones().begin(), skeleton.bones().end(), is_root));
    for (std::size_t i = 0, count = 0; count < settings.roots.size(); ++i) {
      if (!skeleton.parent(CompactIndex(i))) settings.roots[count++] = CompactIndex(i);
    }
    builder.reserve_poses(4);
    builder.expect_rate(settings.rate.is_constant() ? std::fabs(settings.rate.constant) : 4);
  }

  static float bounded(const Settings& settings, float lag) {
    return math::clamp(lag, -settings.max_lag, settings.max_lag);
  }

  static RootMotion motion_at(const Settings& settings, const Turn& turn, double time) {
    return clip_of(settings.options[turn.option].clip).sample_root(static_cast<float>(time));
  }

  /// How far the character has turned since the last update, the shorter way round.
  static float follow_character(const Settings& settings, State& state, const WeightPass& pass) {
    const WorldTransform& transform = pass.surroundings().transform;
    const Quat now =
        settings.has_yaw ? axis_angle({0, 1, 0}, math::radians(pass.get(settings.yaw))) : transform.rotation;
    const Quat before = std::exchange(state.rotation, now);
    if (now == before) return 0;
    const float angle = twist_angle(conjugate(before) * now, {0, 1, 0});
    // A mirrored character sees the world turn the other way.
    const Vec3 scale = settings.has_yaw ? pass.mirror_scale() : pass.mirror_scale() * transform.scale;
    return scale.x * scale.z < 0 ? -angle : angle;
  }

  /// The clip that leaves the least lag, or an unused turn if none goes that way.
  static Turn choose(const Settings& settings, float lag) {
    Turn best;
    float least = largest_value;
    for (std::uint32_t i = 0; i < settings.options.size(); ++i) {
      const float angle = settings.options[i].whole.yaw, miss = std::fabs(lag - angle);
      if (angle * lag <= 0 || miss >= least) continue;
      least = miss;
      best = {.phase = Phase::turning, .option = i};
      best.scale = math::clamp(lag / angle, 1 - settings.stretch, 1 + settings.stretch);
      // An overshoot beyond the threshold would start a turn back, and so on for ever.
      const float most = std::fabs(lag) + (1 - nearly_done) * settings.threshold;
      best.scale = math::min(best.scale, most / std::fabs(angle));
    }
    return best;
  }

  static void decide(const Settings& settings, State& state, WeightPass& pass) {
    const float lag = bounded(settings, state.lag.value);
    Turn *current = nullptr, *spare = nullptr;
    for (Turn& turn : state.turns) {
      if (turn.phase == Phase::turning) current = &turn;
      if (turn.phase == Phase::unused) spare = &turn;
    }
    bool is_wanted = std::fabs(lag) > settings.threshold;
    if (current != nullptr) {
      const float whole = settings.options[current->option].whole.yaw * current->scale;
      const float done = motion_at(settings, *current, current->playhead.time).yaw * current->scale;
      // Fading out in mid-step would slide the feet. So a turn runs to one of its ends, if need be backwards.
      float left = whole - done, other = -done;
      if (current->is_taken_back != 0) std::swap(left, other);
      if (std::fabs(lag - left) > math::max(settings.threshold, std::fabs(lag - other))) {
        current->is_taken_back ^= 1;
        left = other;
      }
      is_wanted = is_wanted && std::fabs(lag - left) > settings.threshold;
      if (std::fabs(left / whole) > nearly_done) spare = nullptr;
    }
    state.waited = is_wanted ? math::min(state.waited + pass.dt(), largest_value) : 0;
    if (!is_wanted) return;
    const Turn next = choose(settings, lag);
    if (next.phase == Phase::unused) return;
    pass.keep_updating();
    const bool has_waited = state.waited + 1e-5F >= settings.delay || std::fabs(lag) >= settings.max_lag;
    if (spare == nullptr || !has_waited) return;
    if (current != nullptr) current->phase = Phase::leaving;
    *spare = next;
    state.waited = 0;
  }

  /// Returns the weight that is left for the input.
  static float fade(const Settings& settings, State& state, const WeightPass& pass) {
    const float step = settings.blend > 1e-6F ? pass.dt() / settings.blend : 1;
    float left = 1;
    for (Turn& turn : state.turns) {
      if (turn.phase != Phase::leaving) continue;
      turn.weight = math::min(turn.weight - step, left);
      if (turn.weight < 1e-5F) turn = {};
      left -= turn.weight;
    }
    for (Turn& turn : state.turns) {
      if (turn.phase != Phase::turning) continue;
      turn.weight = math::min(turn.weight + step, left);
      left -= turn.weight;
    }
    return left;
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const float turned = follow_character(settings, state, pass);
    const bool stands = pass.get(settings.when) != 0;
    if (state.has_started == 0 || !pass.was_visited() || (pass.surroundings().just_teleported & 1) != 0) {
      state = {.rotation = state.rotation, .has_started = 1};
    } else if (stands) {
      state.lag = {state.lag.value + turned};  // It is bounded once the clips have had their turn.
      if (turned != 0) pass.keep_updating();
      decide(settings, state, pass);
    } else {
      state.waited = 0;
      state.lag.follow(0, settings.recovery, pass.dt());
      if (state.lag.value != 0) pass.keep_updating();
    }
    for (Turn& turn : state.turns) {
      if (turn.phase == Phase::unused) continue;
      if (!stands) turn.scale = 0;
      const bool has_ended =
          turn.is_taken_back != 0
              ? turn.playhead.time <= 0
              : turn.playhead.time >= clip_of(settings.options[turn.option].clip).duration();
      if (!stands || has_ended) turn.phase = Phase::leaving;
      if (turn.phase == Phase::leaving ? turn.weight > 0 : turn.weight == 0) {
        if (!(settings.blend > 1e-6F)) pass.report_cut();
      }
    }
    const float left = fade(settings, state, pass);
    pass.give(settings.input, left);
    if (!(left > 0)) pass.keep_running(settings.input);  // It is what a LOD beyond `max_lod` shows.
    for (Turn& turn : state.turns) {
      if (turn.phase == Phase::unused) continue;
      pass.keep_updating();
      turn.time_before = turn.playhead.time;
      const float change = 2 * pass.dt() / seconds_to_reverse;
      turn.pace = math::clamp(turn.pace + (turn.is_taken_back != 0 ? -change : change), -1.0F, 1.0F);
      pass.play(turn.playhead, {.clip = settings.options[turn.option].clip,
                                .rate = math::max(pass.get(settings.rate), 0.0F) * turn.pace,
                                .share = turn.weight,
                                .looping = Looping::once});
    }
  }

  static bool reads_transform(const Settings& /*settings*/) { return true; }

  static void change_motion(const Settings& settings, State& state, MotionPass& pass) {
    RootMotion own;
    for (const Turn& turn : state.turns) {
      if (turn.phase == Phase::unused) continue;
      const RootMotion step =
          motion_between(*settings.options[turn.option].clip, turn.time_before, turn.playhead.time);
      own = own + step * turn.weight;
      // A turn that fades in counts in full, so that the feet are where they were once it has all the weight.
      state.lag.value -= step.yaw * turn.scale * (turn.phase == Phase::turning ? 1 : turn.weight);
    }
    state.lag.value = bounded(settings, state.lag.value);
    if (pass.root_motion_mode() == RootMotionMode::everything) pass.motion = pass.motion + own * -1;
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    float left = 1;
    // The order is that of `fade`, so that the input is asked for only if it was given weight.
    for (const Phase phase : {Phase::leaving, Phase::turning}) {
      for (const Turn& turn : state.turns) left -= turn.phase == phase ? turn.weight : 0;
    }
    WeightedPose poses[3];
    std::size_t count = 0;
    if (left > 0) poses[count++] = {pass.pose_of(settings.input), left};
    for (const Turn& turn : state.turns) {
      if (turn.weight > 0)
        poses[count++] = {pass.clip_in_place(settings.options[turn.option].clip, turn.playhead), turn.weight};
    }
    const PoseId pose = pass.blend({poses, count});
    return left == 1 && state.lag.value == 0 && settings.curve_name.empty() ? pose : pass.modify(pose);
  }

  /// The clips' own travel keeps their planted feet still. Where a clip ends is taken off as it turns, so
  /// that the body stays over the character.
  static Vec3 sway(const Settings& settings, const State& state) {
    Vec3 total;
    for (const Turn& turn : state.turns) {
      if (!(turn.weight > 0)) continue;
      const RootMotion &whole = settings.options[turn.option].whole,
                       now = motion_at(settings, turn, turn.playhead.time);
      const Vec3 away = now.translation - whole.translation * math::saturate(now.yaw / whole.yaw);
      total = total + rotate(axis_angle({0, 1, 0}, -now.yaw), away) * turn.weight;
    }
    return total;
  }

  static void evaluate(const Settings& settings, const State& state, PosePass& pass) {
    const ControlledPose pose(pass);
    const Quat back = axis_angle({0, 1, 0}, -state.lag.value);
    const Vec3 shift = sway(settings, state);
    for (const CompactIndex root : settings.roots) {
      const Transform local = pose.get(root);
      pose.move_to(root, rotate(back, local.translation + shift));
      pose.rotate_to(root, back * local.rotation);
    }
  }

  static void change_curves(const Settings& settings, const State& state, CurvePass& pass) {
    if (!settings.curve_name.empty()) pass.set_curve(settings.curve, math::degrees(state.lag.value));
  }

  static void carry_over(const Settings& settings, State& state, const Settings& old,
                         const State& old_state) {
    state = old_state;
    state.lag.value = bounded(settings, state.lag.value);
    if (settings.has_yaw != old.has_yaw) state.has_started = 0;
    for (Turn& turn : state.turns) {
      const std::string_view clip = clip_of(old.options[turn.option].clip).name();
      const auto found =
          std::find_if(settings.options.begin(), settings.options.end(),
                       [&](const Option& option) { return clip_of(option.clip).name() == clip; });
      turn.option = static_cast<std::uint32_t>(found - settings.options.begin());
      if (turn.phase == Phase::unused || found == settings.options.end()) turn = {};
    }
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& /*pass*/) {
    bool valid =
        std::fabs(state.lag.value) < 2 * half_turn && state.lag.is_valid() && is_finite(state.rotation);
    for (const Turn& turn : state.turns) {
      valid = valid && turn.option < settings.options.size() && turn.phase <= Phase::leaving &&
              turn.weight >= 0 && turn.weight <= 1 && turn.scale >= 0 && turn.scale <= 2 &&
              std::fabs(turn.pace) <= 1;
    }
    return valid;
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.number("lag", math::degrees(state.lag.value));
    for (const Turn& turn : state.turns) {
      if (turn.weight > 0) pass.out.share(clip_of(settings.options[turn.option].clip).name(), turn.weight);
    }
  }
};

}  // namespace

extern const NodeType turn_in_place_node = node_type<TurnInPlace>();

}  // namespace lissom
