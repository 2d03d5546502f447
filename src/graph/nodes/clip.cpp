#include "graph/nodes/playback_fields.hpp"

namespace lissom {
namespace {

struct ClipPlayer {
  static constexpr std::string_view name = "clip", doc = "Plays a clip.";
  struct Settings {
    Playback playback;
    PlaybackFields common;
    Expression start;
    bool ping_pong = false;
  };
  using State = Playhead;

  static void describe(Fields& fields, Settings& settings) {
    fields.clip(required("clip", "What to play."), settings.playback.clip);
    fields.expression({"start", "Seconds into the clip at which it starts."}, settings.start);
    fields.flag({"ping_pong", "Plays forwards, then backwards, for ever."}, settings.ping_pong);
    settings.common.describe(fields);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    if (!settings.ping_pong) builder.allow_replay();
    const PlaybackFields& common = settings.common;
    if (settings.ping_pong && (!common.sync.empty() || !common.loop)) {
      builder.error("ping_pong", Error(ErrorCode::bad_input,
                                       "a ping-pong clip always loops, and cannot be in a sync group"));
    }
    settings.playback.looping = settings.ping_pong ? Looping::ping_pong
                                : common.loop      ? Looping::loop
                                                   : Looping::once;
    settings.playback.role = common.usual_role();
    builder.reserve_state(common.extra_size());
    builder.expect_rate(common.fastest_rate());
    if (!common.sync.empty()) settings.playback.group = builder.sync_group(common.sync);
    settings.playback.rate = common.rate.constant;
    if (common.rate.is_constant() && !common.restart && !settings.ping_pong && !common.joins_late())
      builder.play_steadily(settings.playback);
  }

  static void weigh(const Settings& settings, State& playhead, WeightPass& pass) {
    if (settings.common.restarts(playhead, pass)) playhead = {};
    Playback playback = settings.playback;
    playback.rate = pass.get(settings.common.rate);
    if (playhead.tick == 0) playback.start = pass.get(settings.start);
    if (settings.common.joins_late() && !settings.common.join(pass, playback.role)) playback.group = {};
    pass.play(playhead, playback);
  }

  static double clip_time(const Settings& settings, const State& playhead) {
    if (!settings.ping_pong) return playhead.time;
    return math::min(playhead.time, 2.0 * clip_of(settings.playback.clip).duration() - playhead.time);
  }

  static PoseId emit(const Settings& settings, const State& playhead, TaskPass& pass) {
    if (!settings.ping_pong) return pass.clip(settings.playback.clip, playhead);
    const double time = clip_time(settings, playhead);
    return pass.clip(settings.playback.clip, time, time == playhead.time ? playhead.speed : -playhead.speed);
  }

  static Playhead& playhead(const Settings& /*settings*/, State& state, const NodePass& /*pass*/) {
    return state;
  }

  static void inspect(const Settings& settings, const State& playhead, InspectPass& pass) {
    pass.out.text("clip", clip_of(settings.playback.clip).name());
    pass.out.number("time", clip_time(settings, playhead));
  }
};

}  // namespace

extern const NodeType clip_node = node_type<ClipPlayer>();

}  // namespace lissom
