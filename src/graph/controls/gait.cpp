#include "graph/controls/gait.hpp"

#include <algorithm>

#include "base/arena.hpp"
#include "base/sort.hpp"
#include "base/try.hpp"
#include "graph/controls/bone_path.hpp"

namespace lissom {
namespace {

/// Writes the joint's level moves while it is near its lowest, and returns how many. One that never lifts has
/// none.
std::size_t list_low_moves(std::span<const Vec3> path, float leg, std::span<Vec3> moves) {
  constexpr float least_lift = 0.015F, low_share = 0.08F;
  float low = largest_value, high = -largest_value;
  for (const Vec3& point : path) {
    low = math::min(low, point.y);
    high = math::max(high, point.y);
  }
  std::size_t count = 0;
  for (std::size_t i = 1; i < path.size() && high - low > least_lift * leg; ++i) {
    const Vec3 move = (path[i] - path[i - 1]) * Vec3{1, 0, 1};
    if (math::min(path[i].y, path[i - 1].y) < low + low_share * (high - low) && is_finite(move))
      moves[count++] = move;
  }
  return count;
}

/// Whether the joint spends much of the clip low and still, which it could not on a ground that moves that
/// far in each step. A lunge and its recovery are no gait.
bool mostly_stands(std::span<const Vec3> path, float leg, float ground_move) {
  float low = largest_value;
  for (const Vec3& point : path) low = math::min(low, point.y);
  std::size_t still = 0;
  for (std::size_t i = 1; i < path.size(); ++i)
    still += path[i].y < low + 0.1F * leg && length(path[i] - path[i - 1]) < 0.15F * ground_move ? 1 : 0;
  return 3 * still > path.size();
}

/// The mean of the middle half, which passes over a foot that scuffs the ground as it swings. It is zero
/// unless most of the moves go one way.
Vec3 typical_move(std::span<const Vec3> moves, std::span<float> numbers) {
  const std::size_t quarter = moves.size() / 4;
  const auto middle_along = [&](Vec3 axis) {
    for (std::size_t i = 0; i < moves.size(); ++i) numbers[i] = dot(moves[i], axis);
    heap_sort(numbers.data(), numbers.data() + numbers.size(), [](float a, float b) { return a < b; });
    float total = 0;
    for (std::size_t i = quarter; i < numbers.size() - quarter; ++i) total += numbers[i];
    return total / static_cast<float>(numbers.size() - 2 * quarter);
  };
  const Vec3 direction = normalized(Vec3{middle_along({1, 0, 0}), 0, middle_along({0, 0, 1})}, {});
  const float distance = middle_along(direction);
  if (!(numbers[quarter] > 0.2F * distance)) return {};
  // A foot that keeps one speed while it is down has the ground's. One that an animator has eased does not.
  const float median = numbers[numbers.size() / 2];
  const auto steady = std::count_if(numbers.begin(), numbers.end(), [&](float number) {
    return std::fabs(number - median) < 0.05F * median;
  });
  return direction * (5 * static_cast<std::size_t>(steady) > 2 * numbers.size() ? median : distance);
}

}  // namespace

Vec3 mean_root_velocity(const Clip& clip, float from, float to) noexcept {
  if (!clip.has_root_motion() || !(to - from > 1e-4F)) return {};
  // Each part is about a stride, over which the hips' swing cancels.
  const int parts = static_cast<int>(math::clamp(to - from + 0.5F, 1.0F, 1024.0F));
  Vec3 total;
  RootMotion before = clip.sample_root(from);
  for (int i = 1; i <= parts; ++i) {
    const RootMotion after =
        clip.sample_root(math::lerp(from, to, static_cast<float>(i) / static_cast<float>(parts)));
    const Vec3 chord = (after.translation - before.translation) * Vec3{1, 0, 1};
    const float heading = (before.yaw + after.yaw) / 2;
    total = total + (heading == 0 ? chord : rotate(axis_angle({0, 1, 0}, -heading), chord));
    before = after;
  }
  return total * (1 / (to - from));
}

Result<Gait> measure_gait(const Clip& clip, const RigLegs& legs, float start,
                          const Allocator& allocator) noexcept {
  // Lengths are in legs. Less travel than this is a shift of weight, and a slower ground is noise.
  constexpr float least_travel = 0.3F, least_speed = 0.08F;
  constexpr float sample_rate = 120, sample_limit = 4096;
  const Skeleton& skeleton = clip.skeleton();
  const float lap = clip.duration() - start;
  Gait gait{.travel = mean_root_velocity(clip, start, clip.duration())};
  if (!(lap > 1e-4F) || legs.count == 0) return gait;
  const float leg = rest_length(skeleton, legs.legs[0]);
  if (length(gait.travel) * lap > least_travel * leg) return gait;

  LISSOM_LET(pose, Pose::create(skeleton, allocator));
  const auto at = [&](CompactIndex bone) { return column(model_matrix(skeleton, pose, bone), 3); };
  const auto hips_at = [&](float time) {
    clip.sample(time, pose);
    return (at(legs.legs[0].hip) + at(legs.legs[1].hip)) * Vec3{0.5F, 0, 0.5F};
  };
  const Vec3 first = hips_at(start), travel = hips_at(clip.duration()) - first;
  if (length(travel) > least_travel * leg) return Gait{.travel = gait.travel + travel * (1 / lap)};

  const auto steps = static_cast<std::size_t>(math::clamp(lap * sample_rate, 2.0F, sample_limit));
  Arena scratch(allocator);
  const std::span<Vec3> paths = scratch.array<Vec3>(legs.count * (steps + 1));
  const std::span<Vec3> moves = scratch.array<Vec3>(paths.size());
  const std::span<float> numbers = scratch.array<float>(paths.size());
  if (scratch.failed()) return out_of_memory();
  const auto path = [&](std::size_t foot) { return paths.subspan(foot * (steps + 1), steps + 1); };
  for (std::size_t step = 0; step <= steps; ++step) {
    clip.sample(start + lap * static_cast<float>(step) / static_cast<float>(steps), pose);
    // An ankle moves on as the heel lifts, while the toe stays.
    for (std::size_t i = 0; i < legs.count; ++i)
      path(i)[step] = at(legs.legs[i].toe ? legs.legs[i].toe : legs.legs[i].ankle);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < legs.count; ++i) {
    const std::size_t found = list_low_moves(path(i), leg, moves.subspan(count));
    if (found == 0) return gait;  // In a gait, every foot lifts.
    count += found;
  }
  const Vec3 ground = typical_move(moves.first(count), numbers.first(count));
  for (std::size_t i = 0; i < legs.count; ++i) {
    if (mostly_stands(path(i), leg, length(ground))) return gait;
  }
  const Vec3 velocity = ground * (-static_cast<float>(steps) / lap);
  if (length(velocity) > least_speed * leg) gait.in_place = velocity;
  return gait;
}

}  // namespace lissom
