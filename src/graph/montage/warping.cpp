#include "graph/montage/warping.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/controls/bone_path.hpp"
#include "graph/montage/warp_tables.hpp"

namespace lissom {
namespace {

/// A correction keeps pace with the clip's own motion, so that the character stands still when the clip does.
/// What is more than this many times that motion is eased over the window instead: it would only magnify
/// noise.
constexpr double most_paced_correction = 3;
/// A moving target is led by at most this many seconds.
constexpr double longest_lead = 10;

Vec3 on_ground(Vec3 vector) { return {vector.x, 0, vector.z}; }

Vec3 turned_by(Vec3 vector, float yaw) { return then({{}, yaw}, {vector, 0}).translation; }

float wrapped_yaw(double yaw) {
  return static_cast<float>(yaw - 2 * math::pi * std::floor(yaw / (2 * math::pi) + 0.5));
}

bool is_within_reach(Vec3 vector) { return length(vector) < 1e15F; }

/// A part of an update that no window begins or ends in.
struct WarpPiece {
  double from = 0, to = 0;
  bool forward = true;
  float weight = 1;  ///< The montage's.
  bool is_blending_in = false;
  RootMotion others{};  ///< What the rest of the graph moves by meanwhile.
};

/// A window, as one piece passes through it.
struct Passage {
  double exit() const { return forward ? window->until : window->at; }
  bool ends() const { return std::fabs(exit() - to) <= 2 * time_slack; }
  double part(double time) const {
    return math::clamp((time - window->at) / (double{window->until} - window->at), 0.0, 1.0);
  }
  double progress(WarpChannel::Kind channel, double time) const {
    const std::size_t steps = window->progress.size() - 1;
    const double place = part(time) * static_cast<double>(steps);
    const std::size_t index = math::min(static_cast<std::size_t>(place), steps - 1);
    const double before = window->progress[index].done[channel];
    return before +
           (window->progress[index + 1].done[channel] - before) * (place - static_cast<double>(index));
  }
  double eased(double time) const { return part(time) * part(time) * (3 - 2 * part(time)); }

  /// The share of a correction of that size that is due by `to`. It follows the clip's progress in each of
  /// `paces` in turn, and then the clock.
  float share(float size, std::initializer_list<WarpChannel::Kind> paces) const {
    if (ends() || !(size > 0)) return 1;
    double left = size, due = 0;
    for (const WarpChannel::Kind pace : paces) {
      const double start = progress(pace, from), room = std::fabs(progress(pace, exit()) - start);
      const double paced = math::min(left, most_paced_correction * room);
      if (paced > 0) due += paced * std::fabs(progress(pace, to) - start) / room;
      left -= paced;
    }
    due += left * math::clamp((eased(to) - eased(from)) / (eased(exit()) - eased(from)), 0.0, 1.0);
    return static_cast<float>(due / size);
  }

  const WarpWindow* window = nullptr;
  double from = 0, to = 0;
  bool forward = true;
  RootMotion unwarped{};  ///< The motion from `from` to the exit, if the blend stays as it is.
};

/// Adds up the motion of one update, piece by piece. Places are in the character's frame before the update.
class Warper {
 public:
  Warper(const GraphData& graph, std::size_t montage, std::uint32_t play, WarpState& state,
         const WarpScene& scene)
      : montage_(*graph.montages.items()[montage].montage),
        parameters_(scene.values, graph.montages.items()[montage].instance->value_slots),
        forward_(graph.skeleton.forward()),
        scene_(scene),
        state_(state),
        play_(play) {}

  /// Lets it measure how the targets have moved over `dt`, and aim where they will be.
  void lead_targets(float dt, float rate) {
    dt_ = dt;
    rate_ = rate;
  }

  /// The first edge of a window after `from`, or else `to`.
  double next_edge(double from, double to) const {
    const double sign = to < from ? -1 : 1;
    for (const WarpWindow& window : montage_.warps) {
      for (const double edge : {window.at, window.until}) {
        if ((edge - from) * sign > time_slack && (to - edge) * sign > time_slack) to = edge;
      }
    }
    return to;
  }

  RootMotion mirrored(const RootMotion& motion) const {
    return scene_.mirror_axis < 0 ? motion : reflected(motion, scene_.mirror_axis);
  }

  void add(const WarpPiece& piece) {
    const RootMotion blended = authored(piece.from, piece.to) * piece.weight + piece.others;
    RootMotion step = blended;
    Passage passages[WarpChannel::count];
    for (std::size_t channel = 0; channel < WarpChannel::count; ++channel)
      passages[channel] = enter(channel, piece);

    // The correction is added to the blended motion, and is 0 at a window's edges, so the speed is
    // continuous.
    const auto authority = [&](WarpChannel::Kind channel) {
      const Passage& passage = passages[channel];
      if (passage.ends()) return 1.0F;
      // A window that opens in mid-blend starts from the blend's own speed.
      const double since_opening =
          passage.forward && passage.window->at > 0 ? piece.to - passage.window->at : endless;
      const auto opened = static_cast<float>(math::min(since_opening / easing_of(*passage.window), 1.0));
      if (!piece.is_blending_in) return opened;
      const double left = (passage.exit() - piece.to) / (passage.exit() - state_.tracks[channel].entered);
      return opened * (1 - (1 - piece.weight) * math::saturate(static_cast<float>(left)));
    };
    const Passage &travel = passages[WarpChannel::travel], &height = passages[WarpChannel::height],
                  &turn = passages[WarpChannel::turn];
    const float turn_miss = turn.window != nullptr ? miss_in_turn(turn) : 0;
    if (turn.window != nullptr)
      step.yaw += turn_due(turn, turn_miss, piece.to) * authority(WarpChannel::turn);
    if (travel.window != nullptr) {
      const Vec3 miss = miss_in_travel(travel, turn_due(turn, turn_miss, travel.exit()));
      const float share = travel.share(length(miss), {WarpChannel::travel});
      step.translation = step.translation + miss * (share * authority(WarpChannel::travel));
    }
    if (height.window != nullptr) {
      const float miss = miss_in_height(height);
      const float share = height.share(std::fabs(miss), {WarpChannel::height, WarpChannel::travel});
      step.translation.y += miss * share * authority(WarpChannel::height);
    }

    // Only a transform of next to no scale can ask for this much.
    if (!is_within_reach(step.translation) || !std::isfinite(step.yaw)) step = blended;
    total = then(total, step);
    for (std::size_t channel = 0; channel < WarpChannel::count; ++channel) {
      WarpTrack& track = state_.tracks[channel];
      if (passages[channel].window == nullptr) continue;
      has_warped = true;
      track.done = then(track.done, step);
      track.time = piece.to;
      if (passages[channel].ends()) track = {};
    }
  }

  RootMotion total;
  bool has_warped = false;

 private:
  RootMotion authored(double from, double to) const {
    return mirrored(motion_over(montage_.tracks[montage_.motion_track], {from, to, 0, 0, to >= from}));
  }

  /// The window that warps the channel in this piece, if any, with its track brought up to date.
  Passage enter(std::size_t channel, const WarpPiece& piece) {
    const double middle = (piece.from + piece.to) / 2;
    for (const WarpWindow& window : montage_.warps) {
      if (!window.warps[channel] || middle <= window.at || middle >= window.until) continue;
      WarpTrack& track = state_.tracks[channel];
      const auto key = static_cast<std::uint32_t>(play_ * max_warps + (&window - montage_.warps.data()) + 1);
      const Vec3 target = parameters_.get(window.target);
      if (track.key != key || std::fabs(track.time - piece.from) > 2 * time_slack) {
        track = {.entered = piece.from, .target = target, .key = key};
      } else if (!has_seen_target_[channel] && dt_ > 1e-6F) {
        watch(track, target);
      }
      has_seen_target_[channel] = true;
      Passage passage{&window, piece.from, piece.to, piece.forward};
      const auto pieces = static_cast<float>((passage.exit() - piece.from) / (piece.to - piece.from));
      passage.unwarped = authored(piece.from, passage.exit()) * piece.weight + piece.others * pieces;
      return passage;
    }
    return {};
  }

  /// A target that jumps once has no steady velocity, so it is not overshot.
  void watch(WarpTrack& track, Vec3 target) const {
    const Vec3 now = (target - std::exchange(track.target, target)) * (1 / dt_);
    const Vec3 before = std::exchange(track.velocity, now);
    track.steady_velocity = dot(now, before) <= 0                 ? Vec3{}
                            : dot(now, now) < dot(before, before) ? now
                                                                  : before;
  }

  /// Where the target will be as the window ends.
  Vec3 target_of(const Passage& passage, WarpChannel::Kind channel) const {
    const double seconds = rate_ == 0 || passage.ends() ? 0 : (passage.exit() - passage.to) / rate_;
    const Vec3 lead =
        state_.tracks[channel].steady_velocity * static_cast<float>(math::clamp(seconds, 0.0, longest_lead));
    const Vec3 target = parameters_.get(passage.window->target);
    const WorldPoint& origin = scene_.origin.position;
    const Vec3 ahead{static_cast<float>(target.x - origin.x), static_cast<float>(target.y - origin.y),
                     static_cast<float>(target.z - origin.z)};
    return rotate(conjugate(scene_.origin.rotation), ahead + lead) * reciprocal(scene_.origin.scale);
  }

  /// A mirror image turns the other way.
  float turn_sign() const { return scene_.origin.scale.x * scene_.origin.scale.z < 0 ? -1.0F : 1.0F; }

  /// From the character, as it now is, to where the window has to end, if it turns by `yaw` on the way.
  Vec3 way_to_goal(const Passage& passage, WarpChannel::Kind channel, float yaw) const {
    const Vec3 scale = scene_.origin.scale;
    const Vec3 anchor =
        mirrored({passage.forward ? passage.window->anchor : passage.window->backward_anchor}).translation;
    const Vec3 reach = turned_by(anchor * scale, turn_sign() * (total.yaw + yaw)) * reciprocal(scale);
    return remainder_of({target_of(passage, channel) - reach}, total).translation;
  }

  // Each of these is what has to be added to the rest of the window's motion, within its limits.

  float miss_in_turn(const Passage& passage) const {
    const WarpWindow& window = *passage.window;
    const WarpTrack& track = state_.tracks[WarpChannel::turn];
    const Vec3 scale = scene_.origin.scale;
    // Seen from where the window was entered, the direction holds steady as the character arrives.
    const Vec3 entry = then(total, remainder_of({}, track.done)).translation;
    const Vec3 wanted = window.faces_target
                            ? (target_of(passage, WarpChannel::turn) - entry) * scale
                            : rotate(conjugate(scene_.origin.rotation), parameters_.get(window.facing));
    if (!(length(on_ground(wanted)) > 1e-4F)) return 0;
    const Vec3 ahead = forward_ * scale;
    const double yaw = turn_sign() * (math::atan2(wanted.x, wanted.z) - math::atan2(ahead.x, ahead.z));
    const float miss = wrapped_yaw(yaw - total.yaw - passage.unwarped.yaw);
    const float added = track.done.yaw + passage.unwarped.yaw - authored(track.entered, passage.exit()).yaw;
    return math::clamp(miss, -window.max_turn - added, window.max_turn - added);
  }

  Vec3 miss_in_travel(const Passage& passage, float added_yaw) const {
    const WarpWindow& window = *passage.window;
    const WarpTrack& track = state_.tracks[WarpChannel::travel];
    const RootMotion& rest = passage.unwarped;
    Vec3 way = on_ground(way_to_goal(passage, WarpChannel::travel, rest.yaw + added_yaw));
    float furthest = window.max_distance;
    if (window.max_stretch < largest_value) {
      const float own = length(on_ground(authored(track.entered, passage.exit()).translation));
      furthest = math::min(furthest, window.max_stretch * own);
    }
    const Vec3 whole = on_ground(then(track.done, {way}).translation);
    if (length(whole) > furthest)
      way = remainder_of({whole * (furthest / length(whole))}, track.done).translation;
    return on_ground(way - rest.translation);
  }

  float miss_in_height(const Passage& passage) const {
    const float risen = state_.tracks[WarpChannel::height].done.translation.y;
    const float most = passage.window->max_height;
    return math::clamp(way_to_goal(passage, WarpChannel::height, 0).y, -most - risen, most - risen) -
           passage.unwarped.translation.y;
  }

  /// The part of `miss` that will have been turned by the montage's time `time`.
  static float turn_due(Passage turn, float miss, double time) {
    if (turn.window == nullptr) return 0;
    turn.to = math::clamp<double>(time, turn.window->at, turn.window->until);
    return miss * turn.share(std::fabs(miss), {WarpChannel::turn});
  }

  const Montage& montage_;
  Parameters parameters_;
  Vec3 forward_;
  const WarpScene& scene_;
  WarpState& state_;
  std::uint32_t play_;
  float dt_ = 0, rate_ = 0;
  bool has_seen_target_[WarpChannel::count] = {};
};

}  // namespace

bool apply_warp(const Tick& tick, const WarpStep& step, const WarpScene& scene, RootMotion& motion) noexcept {
  if (tick.root_motion != RootMotionMode::everything && tick.root_motion != RootMotionMode::montages)
    return false;
  Warper warper(*tick.graph, step.clock.montage, step.play, WarpState::of(tick), scene);
  warper.lead_targets(tick.dt, step.clock.rate);

  // The rest of the graph's motion is shared out over the update by the weight that the montage leaves it.
  const RootMotion others = motion + warper.mirrored(step.motion) * -1;
  const auto claim = [](float seconds, float weight) { return seconds * (1 + 1e-4F - weight); };
  const float after_end = claim(tick.dt - step.played, step.final_weight);
  const float claims = claim(step.played, (step.first_weight + step.last_weight) / 2) + after_end;
  const auto others_for = [&](float part) { return claims > 0 ? others * (part / claims) : RootMotion{}; };

  MontageClock clock = step.clock;
  const Route route{*tick.graph->montages.items()[clock.montage].montage, step.next};
  route.run(clock, step.seconds, tick.dt, [&](const Stretch& stretch, bool) {
    for (double from = stretch.from; from != stretch.to;) {
      const double to = warper.next_edge(from, stretch.to);
      const float start = stretch.when_at(from), end = stretch.when_at(to);
      const float part = step.played > 0 ? math::saturate((start + end) / 2 / step.played) : 0;
      const float weight = math::lerp(step.first_weight, step.last_weight, part);
      warper.add({from, to, stretch.forward, weight, step.last_weight > step.first_weight,
                  others_for(claim(end - start, weight))});
      from = to;
    }
  });
  if (warper.has_warped) motion = then(warper.total, others_for(after_end));
  return warper.has_warped;
}

RootMotion motion_ahead(const Tick& tick, const Route& route, MontageClock clock, std::uint16_t play,
                        const WarpScene& scene, float until, bool warped) noexcept {
  const Montage& montage = route.montage;
  const bool forward = clock.rate >= 0, warps = warped && !montage.warps.empty();
  WarpState state = warps ? WarpState::of(tick) : WarpState();
  Warper warper(*tick.graph, clock.montage, play, state, scene);
  for (std::uint64_t seen = 0; clock.section != Section::none && (seen >> clock.section & 1) == 0;) {
    seen |= std::uint64_t{1} << clock.section;
    const Section& section = montage.sections[clock.section];
    const bool stops = until >= section.at && until <= section.end;
    const double edge = stops ? until : forward ? section.end : section.at;
    const double end = forward ? math::max(edge, clock.time) : math::min(edge, clock.time);
    if (!warps) {
      const Stretch rest{clock.time, end, 0, 0, forward};
      warper.total =
          then(warper.total, warper.mirrored(motion_over(montage.tracks[montage.motion_track], rest)));
    }
    while (warps && clock.time != end) {
      const double from = std::exchange(clock.time, warper.next_edge(clock.time, end));
      warper.add({from, clock.time, forward});
    }
    const std::uint8_t next = stops ? Section::none : route.after(clock.section, forward);
    if (next != Section::none) {
      clock.time = forward ? montage.sections[next].at + route.skipped_by(clock.section, next, true)
                           : montage.sections[next].end;
    }
    clock.section = next;
  }
  return warper.total;
}

bool has_valid_warps(const Tick& tick) noexcept {
  if (tick.graph->layout.warps == 0) return true;
  const std::span<const WarpStep> steps = WarpState::steps(tick);
  const std::span<const WarpTrack> tracks = WarpState::of(tick).tracks;
  return std::all_of(steps.begin(), steps.end(), [](const WarpStep& step) { return step.play == 0; }) &&
         std::all_of(tracks.begin(), tracks.end(), [](const WarpTrack& track) {
           return std::fabs(track.entered) < endless && std::fabs(track.time) < endless &&
                  std::isfinite(track.done.yaw) && is_finite(track.done.translation) &&
                  is_finite(track.target) && is_finite(track.velocity) && is_finite(track.steady_velocity);
         });
}

}  // namespace lissom
