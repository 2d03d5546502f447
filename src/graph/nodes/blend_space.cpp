#include <algorithm>

#include "base/try.hpp"
#include "graph/controls/gait.hpp"
#include "graph/nodes/playback_fields.hpp"
#include "graph/nodes/views.hpp"
#include "graph/spaces/sample_space.hpp"

namespace lissom {
namespace {

struct BlendSpace {
  static constexpr std::string_view name = "blend_space";
  static constexpr std::string_view doc =
      "Blends clips that are placed on a line or in a plane, and keeps them in step. A point outside goes to "
      "the nearest edge, with each axis measured against the span of its samples. The heaviest clip fires "
      "the events.";
  enum class SpeedAxis : std::uint8_t { none, x, y, both };
  struct Sample {
    SampleSpace::Place place;
    float rate = 1;
    float loop_start = 0, duration = 0;  ///< The duration is that of one lap.
  };
  struct Settings {
    SampleSpace space;
    std::span<Sample> samples;
    PlaybackFields common;
    Expression phase;
    SpeedAxis speed_axis = SpeedAxis::none;
    float stride_share = 0;
    SyncGroupId group;
    SyncGroupId own_group;  ///< Keeps its samples in step until it joins `group`.
  };
  using State = SampleSpace::Cursor;

  static bool has_measured_samples(const Settings& settings) {
    return std::any_of(settings.samples.begin(), settings.samples.end(),
                       [](const Sample& sample) { return sample.place.is_measured; });
  }

  static void describe(Fields& fields, Settings& settings) {
    settings.space.describe(fields);
    fields.list(required("samples", "Up to 128."), settings.samples, [&](Sample& sample) {
      settings.space.describe(fields, sample.place, true);
      fields.number({"rate", "The speed at which this one plays when it has all the weight."}, sample.rate,
                    {1e-3F, 1e3F});
    });
    fields.expression({"phase", "The part of the cycle, 0..1, at which it starts."}, settings.phase);
    const bool has_axis = fields.choice(
        {"speed_axis",
         "The axis on which each sample sits at its own ground speed. The blend then plays at the "
         "pace, up to four times its own, at which its stride covers the input's speed. With samples "
         R"(at `"auto"` it is `"x"` on a line, `"y"` if `x` wraps, and otherwise `"both"`.)"},
        settings.speed_axis, {"none", "x", "y", "both"});
    if (!has_axis && has_measured_samples(settings)) {
      settings.speed_axis = !settings.space.has_y()  ? SpeedAxis::x
                            : settings.space.wraps() ? SpeedAxis::y
                                                     : SpeedAxis::both;
    }
    const SpeedAxis axis = settings.speed_axis;
    settings.space.mark_speeds(fields, axis == SpeedAxis::x || axis == SpeedAxis::both,
                               axis == SpeedAxis::y || axis == SpeedAxis::both);
    fields.number({"stride_share",
                   "The share of a change in pace along `speed_axis` that is left to a `stride_warp` above."},
                  settings.stride_share, zero_to_one);
    settings.common.describe(fields);
  }

  /// On a line, a speed. In a plane, a velocity along model X and Z, or a direction in degrees and a speed.
  static void place_by_velocity(const Settings& settings, Vec3 velocity, Vec3 forward, float (&at)[2]) {
    if (!settings.space.has_y()) {
      at[0] = length(velocity);
    } else if (settings.speed_axis == SpeedAxis::y) {
      at[0] =
          math::degrees(static_cast<float>(math::atan2(cross(forward, velocity).y, dot(forward, velocity))));
      at[1] = length(velocity);
    } else {
      at[0] = velocity.x;
      at[1] = velocity.z;
    }
  }

  static Status place_samples(Settings& settings, NodeBuilder& builder) {
    if (!has_measured_samples(settings)) return {};
    if (settings.space.has_y() ? settings.speed_axis == SpeedAxis::x : settings.speed_axis == SpeedAxis::y)
      return Error(ErrorCode::bad_input,
                   R"(with this "speed_axis", "auto" cannot tell what the other axis is)");
    const Skeleton& skeleton = builder.skeleton();
    LISSOM_LET(legs, find_legs(skeleton, builder.allocator()));
    for (Sample& sample : settings.samples) {
      if (!sample.place.is_measured) continue;
      const Clip& clip = clip_of(sample.place.clip);
      if (legs.count == 0 && !clip.has_root_motion()) {
        return Error(ErrorCode::bad_input, "clip ", Quoted{clip.name()},
                     R"( has no root motion and the skeleton no legs to measure; give its "at" as a number)");
      }
      LISSOM_LET(gait, measure_gait(clip, legs, loop_start_of(sample.place.clip), builder.allocator()));
      const Vec3 velocity = gait.velocity() * sample.rate;
      // An idle that drifts a little still belongs at 0.
      const float least = legs.count > 0 ? 0.05F * rest_length(skeleton, legs.legs[0]) : 1e-3F;
      if (length(gait.velocity()) > least)
        place_by_velocity(settings, velocity, skeleton.forward(), sample.place.at);
    }
    return {};
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (const Status placed = place_samples(settings, builder); !placed)
      return builder.error("samples", placed.error());
    if (!settings.space.prepare(settings.samples, builder)) return;
    for (Sample& sample : settings.samples) {
      builder.expect_rate(settings.common.fastest_rate() * sample.rate *
                          (settings.speed_axis == SpeedAxis::none ? 2 : 4));
      sample.loop_start = loop_start_of(sample.place.clip);
      sample.duration = clip_of(sample.place.clip).duration() - sample.loop_start;
    }
    settings.group = builder.sync_group(settings.common.sync);
    if (settings.common.joins_late()) settings.own_group = builder.sync_group("");
    builder.reserve_state(settings.samples.size() * sizeof(Playhead) + settings.common.extra_size());
    builder.reserve_poses(4);
  }

  /// The seconds that one cycle takes. A single pose has no pace, and does not count.
  static float cycle_of(const Settings& settings, const Shares& shares) {
    float seconds = 0, weight = 0;
    for (const Shares::Part& part : shares.parts()) {
      const Sample& sample = settings.samples[part.sample];
      seconds += part.weight * sample.duration / sample.rate;
      if (sample.duration > 0) weight += part.weight;
    }
    return weight > 0 ? seconds / weight : 0;
  }

  /// In cycles a second.
  static float pace_of(const Settings& settings, const State& cursor) {
    const float cycle = cycle_of(settings, cursor.shares);
    if (!(cycle > 1e-6F)) return 0;
    if (settings.speed_axis == SpeedAxis::none) return 1 / cycle;
    const Vec3 axes{settings.speed_axis != SpeedAxis::y ? 1.0F : 0.0F,
                    settings.speed_axis != SpeedAxis::x ? 1.0F : 0.0F};
    Vec3 stride;
    for (const Shares::Part& part : cursor.shares.parts()) {
      const Sample& sample = settings.samples[part.sample];
      stride = stride +
               Vec3{sample.place.at[0], sample.place.at[1]} * (part.weight * sample.duration / sample.rate);
    }
    const float metres = length(stride * axes), speed = length(Vec3{cursor.x.value, cursor.y.value} * axes);
    if (!(metres > 1e-6F)) return 1 / cycle;
    const float pace = math::min(speed / metres, 4 / cycle);
    if (settings.stride_share == 0 || !(pace > 0)) return pace;
    return static_cast<float>(math::exp(math::log(pace * cycle) * (1 - settings.stride_share))) / cycle;
  }

  static void weigh(const Settings& settings, State& cursor, WeightPass& pass) {
    const std::span<Playhead> playheads = pass.extra_state<Playhead>();
    if (settings.common.restart && !pass.was_visited() && pass.tick() > 1) {
      for (Playhead& playhead : playheads) playhead = {};
    }
    settings.space.move(cursor, pass);
    SyncRole role = settings.common.usual_role();
    const bool is_apart = settings.common.joins_late() && !settings.common.join(pass, role);
    const float most = cursor.shares.heaviest().weight;
    const float cycles_a_second = pass.get(settings.common.rate) * pace_of(settings, cursor);
    for (const Shares::Part& part : cursor.shares.parts()) {
      const Sample& sample = settings.samples[part.sample];
      Playhead& playhead = playheads[part.sample];
      const float phase = playhead.tick == 0 ? pass.get_weight(settings.phase) : 0;
      pass.play(playhead, {.clip = sample.place.clip,
                           .rate = sample.duration * cycles_a_second,
                           .start = phase > 0 ? sample.loop_start + phase * sample.duration : 0,
                           .share = part.weight,
                           .precedence = sample.duration > 0 ? part.weight / most : 0,
                           .looping = settings.common.loop ? Looping::loop : Looping::once,
                           .role = role,
                           .group = is_apart ? settings.own_group : settings.group});
    }
  }

  static PoseId emit(const Settings& settings, const State& cursor, TaskPass& pass) {
    if (cursor.shares.count == 0) return pass.rest();
    const std::span<const Playhead> playheads = pass.extra_state<Playhead>();
    const std::span<WeightedPose> poses = pass.gather(cursor.shares.count);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const auto [sample, weight] = cursor.shares.items[i];
      poses[i] = {pass.clip(settings.samples[sample].place.clip, playheads[sample]), weight};
    }
    return pass.blend(poses);
  }

  static Playhead& playhead(const Settings& /*settings*/, State& cursor, const NodePass& pass) {
    return pass.extra_state<Playhead>()[cursor.shares.heaviest().sample];
  }

  static bool is_valid(const Settings& settings, const State& cursor, const NodePass& /*pass*/) {
    return settings.space.is_valid(cursor);
  }

  static void inspect(const Settings& settings, const State& cursor, InspectPass& pass) {
    const std::uint32_t leader = cursor.shares.heaviest().sample;
    settings.space.inspect(cursor, pass);
    pass.out.text("clip", clip_of(settings.samples[leader].place.clip).name());
    pass.out.number("time", pass.extra_state<Playhead>()[leader].time);
    pass.out.number("cycles_a_second", pace_of(settings, cursor));
  }
};

}  // namespace

extern const NodeType blend_space_node = node_type<BlendSpace>();

const SampleSpace& blend_space_samples(const void* settings) noexcept {
  return static_cast<const BlendSpace::Settings*>(settings)->space;
}

}  // namespace lissom
