#include "graph/matching/take.hpp"

#include <algorithm>

#include "graph/clips/root_motion.hpp"
#include "graph/matching/tuning.hpp"
#include "lissom/model_space.hpp"

namespace lissom::matching {
namespace {

constexpr std::size_t widest_reach = 45;  ///< Frames to each side, in any filter.

/// The frames within `reach` of one, from the first up to the end.
std::pair<std::size_t, std::size_t> window(std::size_t frame, std::size_t reach, std::size_t count) {
  return {frame - math::min(frame, reach), math::min(frame + reach + 1, count)};
}

/// A Gaussian filter that fits a line, so that a take that starts or ends at speed keeps that speed there.
class Smoother {
 public:
  explicit Smoother(float seconds)
      : reach_(math::min(static_cast<std::size_t>(3 * seconds * frames_a_second), widest_reach)) {
    for (std::size_t i = 0; i <= reach_; ++i) {
      const double deviations = static_cast<double>(i) / (seconds * frames_a_second);
      weights_[i] = math::exp(-deviations * deviations / 2);
    }
  }

  float at(std::span<const float> values, std::size_t frame) const {
    const auto [first, end] = window(frame, reach_, values.size());
    double total = 0, x = 0, xx = 0, y = 0, xy = 0;
    for (std::size_t i = first; i < end; ++i) {
      const double weight = weights_[i < frame ? frame - i : i - frame];
      const double offset = static_cast<double>(i) - static_cast<double>(frame);
      total += weight;
      x += weight * offset;
      xx += weight * offset * offset;
      y += weight * values[i];
      xy += weight * offset * values[i];
    }
    const double spread = total * xx - x * x;
    return spread > 1e-9 ? static_cast<float>((xx * y - x * xy) / spread) : values[frame];
  }

 private:
  std::size_t reach_;
  double weights_[widest_reach + 1] = {};
};

/// A glitch is far above the usual level of the seconds around it, and hardly comes again within them. So
/// neither a fast move nor the flick of a foot in each step is one.
bool stands_out(std::span<const TakeFrame> frames, std::size_t frame, float TakeFrame::* measure, float least,
                float times_usual) {
  const float size = frames[frame].*measure;
  if (size <= least) return false;
  const auto [first, end] = window(frame, widest_reach, frames.size());
  std::size_t calmer = 0, peers = 0;
  for (std::size_t i = first; i < end; ++i) {
    calmer += times_usual * frames[i].*measure < size - least ? 1 : 0;
    peers += (i + 2 < frame || i > frame + 2) && frames[i].*measure > 0.6F * size ? 1 : 0;
  }
  return 2 * calmer > end - first && peers < 3;
}

bool differ(Quat one, Quat other) {
  const Quat turn = one * conjugate(other);
  return length({turn.x, turn.y, turn.z}) > 1e-3F;
}

/// `first` has the rotations of the take's first frame.
void note_uses(ConstPoseView pose, ConstPoseView rest, std::span<const Quat> first,
               std::span<std::uint32_t> uses) {
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const Transform now = pose.get(CompactIndex(i)), still = rest.get(CompactIndex(i));
    if (differ(now.rotation, still.rotation)) uses[i] |= turned;
    if (differ(now.rotation, first[i])) uses[i] |= turns;
    if (length(now.translation - still.translation) > 1e-3F * length(still.translation) + 1e-5F ||
        length(now.scale - still.scale) > 1e-3F * length(still.scale))
      uses[i] |= moves;
  }
}

/// A bone's place in legs, and two of its axes.
struct BoneMarks {
  Vec3 place, x, y;
};

void measure(const Take& take, const Body& body, const TakeSampler& sampler, std::span<std::uint32_t> uses,
             Arena& arena) {
  const Skeleton& skeleton = sampler.skeleton;
  // Fingers flick, and what is beside the hips, such as a camera, is no part of the body.
  ArenaList<CompactIndex> watched;
  for (CompactIndex bone(0); sampler.pose.has(bone); ++bone.value) {
    const auto is_under = [&](CompactIndex top) { return top && is_above(skeleton, top, bone); };
    if ((bone == body.hips || is_under(body.hips)) && !is_under(body.hands[0]) && !is_under(body.hands[1]))
      watched.push(arena, bone);
  }
  const auto first = arena.array<Quat>(uses.size());
  const auto history = arena.array<BoneMarks>(2 * watched.size());
  for (std::size_t i = 0; !arena.failed() && i < take.frames.size(); ++i) {
    TakeFrame& frame = take.frames[i];
    sampler.sample(take.clip, i);
    for (std::size_t k = 0; i == 0 && k < first.size(); ++k)
      first[k] = sampler.pose.rotation(CompactIndex(k));
    note_uses(sampler.pose, rest_pose(skeleton), first, uses);
    sampler.update_model();
    const RootMotion own = clip_of(take.clip).sample_root(static_cast<float>(i) / frames_a_second);
    const Yaw turn(own.yaw);
    frame.hips = turn.turn(sampler.at(body.hips)) + own.translation;
    frame.yaw = yaw_between(body.forward, body.facing(skeleton, sampler.model)) + own.yaw;
    if (i > 0) frame.yaw = take.frames[i - 1].yaw + wrapped(frame.yaw - take.frames[i - 1].yaw);
    frame.lowest = body.feet[0] ? largest_value : 0;
    for (const CompactIndex joint : {body.feet[0], body.feet[1], body.toes[0], body.toes[1]}) {
      if (joint) frame.lowest = math::min(frame.lowest, sampler.at(joint).y + own.translation.y);
    }
    for (std::size_t k = 0; k < watched.size(); ++k) {
      const Matrix& matrix = matrix_of(skeleton, sampler.model, watched.items()[k]);
      const BoneMarks now{(turn.turn(column(matrix, 3)) + own.translation) * (1 / body.leg),
                          normalized(turn.turn(column(matrix, 0))), normalized(turn.turn(column(matrix, 1)))};
      BoneMarks &older = history[2 * k], &last = history[2 * k + 1];
      const auto bend = [&](Vec3 BoneMarks::* mark) {
        return length(now.*mark - last.*mark * 2 + older.*mark);
      };
      if (i >= 2) {
        TakeFrame& middle = take.frames[i - 1];
        middle.jolt = math::max(middle.jolt, bend(&BoneMarks::place));
        middle.twitch = math::max(middle.twitch, math::max(bend(&BoneMarks::x), bend(&BoneMarks::y)));
      }
      older = std::exchange(last, now);
    }
  }
}

/// The height of the lowest foot around a frame. Any gait has a foot down within that time.
float floor_at(std::span<const TakeFrame> run, std::size_t frame) {
  const auto [first, end] = window(frame, 12, run.size());
  float lowest = largest_value;
  for (std::size_t i = first; i < end; ++i) lowest = math::min(lowest, run[i].lowest);
  return lowest;
}

/// The root follows the hips' surges closely, so that steering can even out their speed. Their sway from foot
/// to foot stays in the pose, as does all their movement while they stand.
void find_root(std::span<TakeFrame> run, const Body& body, std::span<float> room) {
  const std::size_t count = run.size();
  const auto x = room.first(count), z = room.subspan(count, count), yaws = room.subspan(2 * count, count),
             floors = room.subspan(3 * count, count);
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = run[i].hips.x;
    z[i] = run[i].hips.z;
    yaws[i] = run[i].yaw;
    floors[i] = floor_at(run, i);
  }
  const Smoother loose(tuning::sway_smoothing), close(tuning::path_smoothing),
      facing(tuning::facing_smoothing), floor(tuning::floor_smoothing);
  const auto path = [&](const Smoother& smoother, std::size_t i) {
    return Vec3{smoother.at(x, i), 0, smoother.at(z, i)};
  };
  for (std::size_t i = 0; i < count; ++i) {
    const float yaw = facing.at(yaws, i);
    const Vec3 place = path(loose, i), detail = path(close, i) - place;
    const Vec3 step =
        i > 0 ? place - path(loose, i - 1) : path(loose, math::min<std::size_t>(1, count - 1)) - place;
    const Vec3 ahead = Yaw(yaw).turn(body.forward), left = cross({0, 1, 0}, ahead);
    const float moving =
        math::saturate(length(step) * frames_a_second / (4 * tuning::standing_speed * body.leg));
    const float sideways = dot(normalized(step, {}), left);
    const Vec3 followed = ahead * dot(detail, ahead) + left * (dot(detail, left) * sideways * sideways);
    run[i].root = {place + followed * moving + Vec3{0, floor.at(floors, i), 0}, yaw};
  }
}

}  // namespace

TakeSampler::TakeSampler(const Skeleton& rig, Arena& arena)
    : skeleton(rig),
      pose(arena.array<BoneGroup>(group_count(rig.bone_count())).data(), rig.bone_count()),
      model(arena.array<Matrix>(rig.bone_count())) {}

void TakeSampler::sample(ClipRef clip, std::size_t frame) const {
  clip_of(clip).sample(static_cast<float>(frame) / frames_a_second, pose);
}

void TakeSampler::update_model() const { to_model_space(skeleton, pose, model); }

std::size_t Take::frame_count(ClipRef clip) {
  // A clip of one pose is held for a while.
  const float frames = clip_of(clip).duration() * frames_a_second;
  return frames < 2 ? 300 : 1 + static_cast<std::size_t>(math::min(frames + 0.01F, float{max_frames}));
}

Take Take::analyse(ClipRef clip, const Body& body, const TakeSampler& sampler, std::span<std::uint32_t> uses,
                   Arena& arena) {
  constexpr float least_jolt = 0.1F, least_twitch = 0.7F, impossible_jolt = 1;
  const Take take{clip, arena.array<TakeFrame>(frame_count(clip))};
  measure(take, body, sampler, uses, arena);
  const auto values = arena.array<float>(4 * take.frames.size());
  if (arena.failed()) return {};
  for (std::size_t i = 0; i < take.frames.size(); ++i) {
    take.frames[i].is_glitch = take.frames[i].jolt > impossible_jolt ||
                               stands_out(take.frames, i, &TakeFrame::jolt, least_jolt, 3) ||
                               stands_out(take.frames, i, &TakeFrame::twitch, least_twitch, 1);
  }
  for (std::size_t first = 0; first < take.frames.size(); ++first) {
    if (take.frames[first].is_glitch) continue;
    const std::size_t end = take.run_around(first).second;
    find_root(take.frames.subspan(first, end - first), body, values);
    first = end;
  }
  return take;
}

std::pair<std::size_t, std::size_t> Take::run_around(std::size_t frame) const {
  std::size_t first = frame, end = frame + 1;
  while (first > 0 && !frames[first - 1].is_glitch) --first;
  while (end < frames.size() && !frames[end].is_glitch) ++end;
  return {first, end};
}

RootMotion root_after(std::span<const TakeFrame> run, std::size_t from, float seconds) {
  const float place = static_cast<float>(from) + seconds * frames_a_second;
  const std::size_t before = math::min(static_cast<std::size_t>(place), run.size() - 2);
  const float fraction = place - static_cast<float>(before);
  const RootMotion &one = run[before].root, &next = run[before + 1].root;
  const RootMotion then{lerp(one.translation, next.translation, fraction),
                        math::lerp(one.yaw, next.yaw, math::min(fraction, 1.0F))};
  const RootMotion motion = remainder_of(then, run[from].root);
  return {level(motion.translation), motion.yaw};
}

}  // namespace lissom::matching
