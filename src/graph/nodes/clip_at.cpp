#include "lissom/node.hpp"

namespace lissom {
namespace {

struct ClipAt {
  static constexpr std::string_view name = "clip_at",
                                    doc = "Holds a clip at a time that an expression gives.";
  struct Settings {
    ClipRef clip = nullptr;
    Expression time;
    bool normalized = false, loop = false, play = false;
    float start = 0, duration = 0;  ///< Of a loop, they are those of one lap.
  };
  struct State {
    Playhead playhead;
    double asked = 0;  ///< Not wrapped.
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.clip(required("clip", "What to show."), settings.clip);
    fields.expression({"time", "Seconds into the clip."}, settings.time);
    fields.flag({"normalized", "The time runs from 0 to 1 instead."}, settings.normalized);
    fields.flag({"loop", "A time outside the clip wraps, where false clamps it."}, settings.loop);
    fields.flag({"play", "A change of time fires the events that it passes, and gives root motion."},
                settings.play);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    settings.start = settings.loop ? loop_start_of(settings.clip) : 0;
    settings.duration = clip_of(settings.clip).duration() - settings.start;
  }

  /// Seconds since the loop start. A lead-in shows the loop's first pose.
  static double asked_for(const Settings& settings, double time) {
    if (settings.normalized) return time * settings.duration;
    return time < 0 ? time : math::max(time - settings.start, 0.0);
  }

  static double shown(const Settings& settings, double asked) {
    if (!settings.loop || settings.duration == 0) return math::clamp<double>(asked, 0, settings.duration);
    return settings.start + asked - settings.duration * std::floor(asked / settings.duration);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    double asked = asked_for(settings, pass.get(settings.time));
    if (!settings.loop) asked = shown(settings, asked);
    const double before = std::exchange(state.asked, asked);
    if (!settings.play) return;
    // What went by while the node had no weight is not played.
    if (state.playhead.tick == 0 || state.playhead.tick + 1 != pass.tick()) {
      state.playhead = {};
    } else {
      state.playhead.time = shown(settings, before);
      state.playhead.skip = static_cast<float>(asked - before);
    }
    pass.play(state.playhead, {.clip = settings.clip,
                               .rate = 0,
                               .start = static_cast<float>(shown(settings, asked)),
                               .looping = settings.loop ? Looping::loop : Looping::once});
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    return pass.clip(settings.clip, shown(settings, state.asked));
  }

  static bool is_valid(const Settings& /*settings*/, const State& state, const NodePass& /*pass*/) {
    return std::fabs(state.asked) < 1e18;
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.text("clip", clip_of(settings.clip).name());
    pass.out.number("time", shown(settings, state.asked));
  }
};

}  // namespace

extern const NodeType clip_at_node = node_type<ClipAt>();

}  // namespace lissom
