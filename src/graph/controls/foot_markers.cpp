#include "graph/controls/foot_markers.hpp"

#include <algorithm>

#include "graph/controls/bone_path.hpp"
#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

constexpr float samples_a_second = 120, most_samples = 16384;

Vec3 rest_position(const Skeleton& skeleton, CompactIndex bone) {
  return column(rest_matrix(skeleton, bone), 3);
}

bool is_named_as_a_foot(std::string_view name) {
  if (mentions(name, "toe") || has_word(name, "end") || has_word(name, "tip")) return false;
  return mentions(name, "foot") || mentions(name, "ankle") || has_word(name, "paw") || mentions(name, "hoof");
}

struct Feet {
  CompactIndex left, right;
  float leg = 0;  ///< Roughly its length.
};

/// Whether it hangs from two bones of its own, as a rig's IK handles do not.
bool ends_a_leg(const Skeleton& skeleton, CompactIndex foot, CompactIndex other) {
  const CompactIndex knee = skeleton.parent(foot), hip = knee ? skeleton.parent(knee) : knee;
  return hip && !is_above(skeleton, hip, other);
}

Feet find_feet(const Skeleton& skeleton, std::span<CompactIndex> twins) {
  find_twins(skeleton, any_axis, twins);
  Bounds whole;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    // A file's cameras and lights are at the top of its tree.
    const CompactIndex bone(i), parent = skeleton.parent(bone);
    if (parent && skeleton.parent(parent)) whole = including(whole, rest_position(skeleton, bone));
  }
  const float height = whole.max.y - whole.min.y;
  Feet best;
  float best_score = 0;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    const CompactIndex bone(i);
    const std::string_view name = name_of(skeleton, bone).text;
    const Vec3 at = rest_position(skeleton, bone);
    const bool named = is_named_as_a_foot(name), low = at.y < whole.min.y + height / 3;
    const CompactIndex other = twins[i];
    if (other == bone || !(named || low)) continue;
    const float rank = (named ? 2.0F : 0.0F) + (ends_a_leg(skeleton, bone, other) ? 1.0F : 0.0F);
    // Among equals, the lowest and hindmost.
    const float score = rank * 100 * height - at.y - 0.2F * dot(at, skeleton.forward());
    if (rank == 0 || (best.left && score <= best_score)) continue;
    char buffer[longest_sided_name];
    const std::string_view swapped = other_side(name, buffer);
    // Of two names that differ only in their side, the left one sorts first.
    const bool is_left =
        swapped != name ? name < swapped
                        : dot(at - rest_position(skeleton, other), cross({0, 1, 0}, skeleton.forward())) > 0;
    best = {is_left ? bone : other, is_left ? other : bone, height / 2};
    best_score = score;
  }
  return best;
}

/// A bone's way through the clip, at even steps from its first frame to its last.
struct Track {
  std::size_t steps() const { return points.size() - 1; }
  /// From 0 at its lowest to 1 at its highest.
  float lift(std::size_t step) const {
    return ((points[step].y + points[step + 1].y) / 2 - low) / (high - low);
  }
  Vec3 move(std::size_t step) const { return (points[step + 1] - points[step]) * Vec3{1, 0, 1}; }
  bool lifts(float leg) const { return high - low > 0.015F * leg; }

  std::span<Vec3> points;
  float low = largest_value, high = -largest_value;
};

/// How far the ground moves in a step, as it does under a clip that stays in place: the median of what is
/// lowest.
Vec3 ground_move(std::span<const Track> tracks, float leg, std::span<float> scratch) {
  const auto median = [&](float Vec3::* axis) {
    std::size_t count = 0;
    for (const Track& track : tracks) {
      for (std::size_t i = 0; track.lifts(leg) && i < track.steps(); ++i) {
        if (track.lift(i) < 0.08F) scratch[count++] = track.move(i).*axis;
      }
    }
    std::nth_element(scratch.data(), scratch.data() + count / 2, scratch.data() + count);
    return count == 0 ? 0 : scratch[count / 2];
  };
  return {median(&Vec3::x), 0, median(&Vec3::z)};
}

/// Lowers each step's `swing` to how far the track is from standing on the ground, as a part of its greatest
/// height or speed.
void measure_swing(const Track& track, Vec3 ground, float leg, std::span<float> swing) {
  float fastest = leg / samples_a_second;  // Marching on the spot is told by height alone.
  for (std::size_t i = 0; i < swing.size(); ++i) fastest = math::max(fastest, length(track.move(i) - ground));
  for (std::size_t i = 0; i < swing.size(); ++i)
    swing[i] = math::min(swing[i], math::max(track.lift(i), length(track.move(i) - ground) / fastest));
}

std::span<float> touch_downs(std::span<const float> swing, float start, float duration, bool loops,
                             Arena& arena) {
  constexpr float planted = 0.2F, swinging = 0.55F;
  ArenaList<float> times;
  bool in_air = false;
  // A first time round tells whether a loop begins with the foot in the air.
  for (std::size_t i = loops ? 0 : swing.size(); i < 2 * swing.size(); ++i) {
    const float now = swing[i % swing.size()];
    if (in_air && now < planted && i >= swing.size())
      times.push(arena,
                 start + duration * static_cast<float>(i - swing.size()) / static_cast<float>(swing.size()));
    in_air = now > swinging || (in_air && now >= planted);
  }
  return times.items();
}

}  // namespace

Result<FootMarkers> find_foot_markers(const Clip& clip, Arena& arena, float start) noexcept {
  const Skeleton& skeleton = clip.skeleton();
  Arena scratch(arena.allocator());
  const auto twins = scratch.array<CompactIndex>(skeleton.bone_count());
  if (scratch.failed()) return out_of_memory();
  const Feet feet = find_feet(skeleton, twins);
  if (!feet.left)
    return Error(ErrorCode::bad_input,
                 R"(the skeleton has no pair of feet; give "markers" their times instead)");

  // A runner may land on the toes, so each foot's first child is followed too.
  CompactIndex bones[4] = {feet.left, feet.left, feet.right, feet.right};
  for (std::size_t i = skeleton.bone_count(); i-- > 0;) {
    for (const std::size_t foot : {0, 2}) {
      if (skeleton.parent(CompactIndex(i)) == bones[foot]) bones[foot + 1] = CompactIndex(i);
    }
  }

  const float lap = clip.duration() - start;
  const auto steps = static_cast<std::size_t>(math::clamp(lap * samples_a_second, 2.0F, most_samples));
  Track tracks[4];
  for (Track& track : tracks) track.points = scratch.array<Vec3>(steps + 1);
  const auto numbers = scratch.array<float>(4 * steps);
  const Result<Pose> pose = Pose::create(skeleton, arena.allocator());
  if (!pose || scratch.failed()) return out_of_memory();
  for (std::size_t step = 0; step <= steps; ++step) {
    clip.sample(start + lap * static_cast<float>(step) / static_cast<float>(steps), *pose);
    for (std::size_t i = 0; i < 4; ++i) {
      const Vec3 point = tracks[i].points[step] = column(model_matrix(skeleton, *pose, bones[i]), 3);
      tracks[i].low = math::min(tracks[i].low, point.y);
      tracks[i].high = math::max(tracks[i].high, point.y);
    }
  }

  const auto stance = [&](std::size_t step) { return tracks[0].points[step] - tracks[2].points[step]; };
  const bool loops = length(stance(steps) - stance(0)) < 0.25F * feet.leg;
  const Vec3 ground = ground_move(tracks, feet.leg, numbers);
  const auto markers_of = [&](std::size_t foot) -> std::span<float> {
    if (!tracks[foot].lifts(feet.leg)) return {};
    const std::span<float> swing = numbers.first(steps);
    std::fill(swing.begin(), swing.end(), 1.0F);
    for (const Track& track : {tracks[foot], tracks[foot + 1]}) {
      if (track.lifts(feet.leg)) measure_swing(track, ground, feet.leg, swing);
    }
    return touch_downs(swing, start, lap, loops, arena);
  };
  const FootMarkers markers{markers_of(0), markers_of(2)};
  if (arena.failed()) return out_of_memory();
  return markers;
}

}  // namespace lissom
