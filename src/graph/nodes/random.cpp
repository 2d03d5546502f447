#include "base/hash.hpp"
#include "graph/nodes/playback_fields.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Random {
  static constexpr std::string_view name = "random";
  static constexpr std::string_view doc =
      "Plays clips one after another in a random order, each fading in as the last one ends. The order "
      "follows from the node's seed and the character's.";
  struct Entry {
    ClipRef clip = nullptr;
    float weight = 1, rate = 1;
    float start = 0, duration = 0;  ///< Of one lap.
  };
  struct Settings {
    std::span<Entry> entries;
    Expression rate = 1;
    float fade = 0.2F;
    int seed = 0;
    bool repeat = true;
  };
  struct Turn {
    Playhead playhead;
    std::uint32_t entry = 0;
    float weight = 0;
  };
  struct State {
    Turn now, last;
    std::uint64_t stream = 0;  ///< 0 until it starts.
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.list(required("clips", "Each a clip, or a clip with settings."), settings.entries,
                [&](Entry& entry) {
                  const bool detailed = fields.is(this_item, Shape::object);
                  if (!detailed || !fields.reading()) fields.clip(this_item, entry.clip);
                  if (!detailed) return;
                  fields.object(this_item, [&] {
                    fields.clip(required("clip", "What to play."), entry.clip);
                    fields.number({"weight", "Its chance, against the others'."}, entry.weight, positive);
                    fields.number({"rate", "Its speed of play."}, entry.rate, {1e-3F, 1e3F});
                  });
                });
    fields.number({"duration", "Seconds that a fade takes, up to half of either clip."}, settings.fade,
                  not_negative);
    fields.expression({"rate", "Speed of play, fades included; 0 or more."}, settings.rate, plain_number);
    fields.integer({"seed", "Tells this node's order from another's."}, settings.seed);
    fields.flag({"repeat", "False never plays one twice running."}, settings.repeat);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (settings.entries.empty())
      builder.error("clips", Error(ErrorCode::bad_input, "it needs at least one clip"));
    for (Entry& entry : settings.entries) {
      entry.start = loop_start_of(entry.clip);
      entry.duration = clip_of(entry.clip).duration() - entry.start;
      builder.expect_rate(entry.rate * (settings.rate.is_constant() ? settings.rate.constant : 4));
    }
    builder.reserve_poses(3);
  }

  /// The entry that `stream` draws to follow `previous`.
  static std::uint32_t draw(const Settings& settings, std::uint64_t stream, std::size_t previous) {
    const auto chance = [&](std::size_t i) {
      return i == previous && !settings.repeat ? 0 : settings.entries[i].weight;
    };
    double total = 0;
    for (std::size_t i = 0; i < settings.entries.size(); ++i) total += chance(i);
    double left = total * static_cast<double>(stream >> 11) * 0x1p-53;
    std::uint32_t drawn = 0;
    while (drawn + 1 < settings.entries.size() && (left -= chance(drawn)) >= 0) ++drawn;
    return drawn;
  }

  // Times here are seconds at the node's rate of 1.
  static double fade_between(const Settings& settings, const Entry& from, const Entry& to) {
    return math::min(settings.fade, math::min(from.duration / from.rate, to.duration / to.rate) / 2);
  }

  static void play(const Settings& settings, Turn& turn, float rate, float start, WeightPass& pass) {
    const Entry& entry = settings.entries[turn.entry];
    pass.play(turn.playhead, {.clip = entry.clip,
                              .rate = rate * entry.rate,
                              .start = start,
                              .share = turn.weight,
                              .looping = Looping::once});
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const std::span<const Entry> entries = settings.entries;
    if (state.stream == 0) {
      // The frame makes a restart draw anew.
      state.stream =
          hash_mix(hash_mix(pass.seed(), static_cast<std::uint32_t>(settings.seed)), pass.frame_number()) | 1;
      state.now = {{}, draw(settings, state.stream, SIZE_MAX), 1};
    }
    const float rate = math::max(pass.get(settings.rate), 0.0F);
    const double step = double{rate} * pass.dt();
    const Entry& current = entries[state.now.entry];
    double played = (state.now.playhead.time - current.start) / current.rate + step;
    float new_rate = rate, start = 0;

    const double length = double{current.duration} / current.rate;
    if (step > 0 && played > length - settings.fade) {
      const std::uint64_t stream = hash_mix(state.stream, 0) | 1;
      const std::uint32_t next = draw(settings, stream, state.now.entry);
      const double overlap = played - (length - fade_between(settings, current, entries[next]));
      if (overlap > 0) {
        if (settings.fade == 0) pass.report_cut();
        pass.keep_updating();
        state = {{{}, next}, state.now, stream};
        start = entries[next].start;
        played = math::min(overlap, step);
        new_rate = static_cast<float>(rate * played / step);  // It has only the end of this update.
      }
    }
    const bool fading = state.last.weight > 0;
    const double fade = fade_between(settings, entries[state.last.entry], entries[state.now.entry]);
    state.now.weight =
        fading && played < fade * (1 - 1e-6) ? static_cast<float>(math::max(played / fade, 1e-6)) : 1;
    state.last.weight = 1 - state.now.weight;
    const Entry& now = entries[state.now.entry];
    if (fading || played + double{rate} * pass.lookahead() > double{now.duration} / now.rate - settings.fade)
      pass.keep_updating();
    if (rate > 0)
      pass.limit_replay(
          static_cast<float>((double{now.duration} / now.rate - settings.fade - played) / rate));
    if (fading) play(settings, state.last, rate, 0, pass);
    play(settings, state.now, new_rate, start, pass);
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const auto pose_of = [&](const Turn& turn) {
      return WeightedPose{pass.clip(settings.entries[turn.entry].clip, turn.playhead), turn.weight};
    };
    if (state.last.weight == 0) return pose_of(state.now).pose;
    const WeightedPose both[] = {pose_of(state.last), pose_of(state.now)};
    return pass.blend(both);
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& /*pass*/) {
    const auto is_sound = [&](const Turn& turn) {
      return turn.entry < settings.entries.size() && turn.weight >= 0 && turn.weight <= 1;
    };
    return is_sound(state.now) && is_sound(state.last);
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.text("clip", clip_of(settings.entries[state.now.entry].clip).name());
    pass.out.number("time", state.now.playhead.time);
    for (const Turn* turn : {&state.now, &state.last}) {
      if (turn->weight > 0) pass.out.share(clip_of(settings.entries[turn->entry].clip).name(), turn->weight);
    }
  }
};

}  // namespace

extern const NodeType random_node = node_type<Random>();

}  // namespace lissom
