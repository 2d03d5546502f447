#include "graph/foot_markers.hpp"

#include <algorithm>

#include "graph/controls/bone_path.hpp"
#include "graph/sides.hpp"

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
  float leg = 0;  ///< The length of bone between a foot and where the legs meet.
};

/// The bone on the other side: by name, or the one that lies opposite in X.
CompactIndex opposite(const Skeleton& skeleton, CompactIndex bone, bool by_name) {
  char buffer[256];
  const std::string_view name = name_of(skeleton, bone).text, other = other_side(name, buffer);
  if (by_name) {
    if (other == name) return {};
    const Result<BoneIndex> found = skeleton.find(other);
    return found ? skeleton.compact(*found) : CompactIndex{};
  }
  const Vec3 image = rest_position(skeleton, bone) * Vec3{-1, 1, 1};
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    if (length(rest_position(skeleton, CompactIndex(i)) - image) < 0.2F * std::fabs(image.x))
      return CompactIndex(i);
  }
  return {};
}

/// 0 unless each hangs from at least two bones of its own, which leaves out a rig's IK handles.
float leg_length(const Skeleton& skeleton, CompactIndex foot, CompactIndex other) {
  float total = 0;
  int bones = 0;
  for (CompactIndex at = skeleton.parent(foot); at && !is_above(skeleton, at, other);
       at = skeleton.parent(at)) {
    total += length(rest_position(skeleton, at) - rest_position(skeleton, foot));
    foot = at;
    ++bones;
  }
  return bones >= 2 ? total : 0;
}

Feet find_feet(const Skeleton& skeleton, bool by_name) {
  Feet best;
  float best_score = 0;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    const CompactIndex bone(i), other = opposite(skeleton, bone, by_name);
    const float leg = other ? leg_length(skeleton, bone, other) : 0;
    if (leg == 0) continue;
    const std::string_view name = name_of(skeleton, bone).text;
    const Vec3 at = rest_position(skeleton, bone);
    // A name counts for most, then being low, then being behind.
    const float score = (is_named_as_a_foot(name) ? 1e3F * leg : 0) - at.y - 0.2F * at.z;
    if (best.left && score <= best_score) continue;
    char buffer[256];
    // Of two names that differ only in their side, the left one sorts first.
    const bool is_left = by_name ? name < other_side(name, buffer) : at.x > 0;
    best = {is_left ? bone : other, is_left ? other : bone, leg};
    best_score = score;
  }
  return best;
}

/// A bone's way through the clip, at even steps from its first frame to its last.
using Track = std::span<Vec3>;

/// For each step of a track, how far it is from standing on the ground, as a part of its greatest height or
/// speed. A planted foot keeps pace with the ground, which moves in a clip that stays in place.
bool measure_swing(Track track, float leg, std::span<float> swing) {
  const std::size_t steps = swing.size();
  float low = largest_value, high = -largest_value;
  for (const Vec3 point : track) {
    low = math::min(low, point.y);
    high = math::max(high, point.y);
  }
  if (high - low < 0.015F * leg) return false;
  const auto lift = [&](std::size_t i) { return ((track[i].y + track[i + 1].y) / 2 - low) / (high - low); };
  const auto move = [&](std::size_t i) { return (track[i + 1] - track[i]) * Vec3{1, 0, 1}; };

  const auto median_while_low = [&](float Vec3::* axis) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < steps; ++i) {
      if (lift(i) < 0.15F) swing[count++] = move(i).*axis;
    }
    std::nth_element(swing.data(), swing.data() + count / 2, swing.data() + count);
    return count == 0 ? 0 : swing[count / 2];
  };
  const Vec3 ground{median_while_low(&Vec3::x), 0, median_while_low(&Vec3::z)};
  float fastest = leg / samples_a_second;  // Marching on the spot is told by height alone.
  for (std::size_t i = 0; i < steps; ++i) fastest = math::max(fastest, length(move(i) - ground));
  for (std::size_t i = 0; i < steps; ++i) swing[i] = math::max(lift(i), length(move(i) - ground) / fastest);
  return true;
}

std::span<float> touch_downs(std::span<const float> swing, float duration, bool loops, Arena& arena) {
  constexpr float planted = 0.2F, swinging = 0.55F;
  ArenaList<float> times;
  bool in_air = false;
  // A first time round tells whether a loop begins with the foot in the air.
  for (std::size_t i = loops ? 0 : swing.size(); i < 2 * swing.size(); ++i) {
    const float now = swing[i % swing.size()];
    if (in_air && now < planted && i >= swing.size())
      times.push(arena, duration * static_cast<float>(i - swing.size()) / static_cast<float>(swing.size()));
    in_air = now > swinging || (in_air && now >= planted);
  }
  return times.items();
}

}  // namespace

Result<FootMarkers> find_foot_markers(const Clip& clip, Arena& arena) noexcept {
  const Skeleton& skeleton = clip.skeleton();
  Feet feet = find_feet(skeleton, true);
  if (!feet.left) feet = find_feet(skeleton, false);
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

  const auto steps =
      static_cast<std::size_t>(math::clamp(clip.duration() * samples_a_second, 2.0F, most_samples));
  Arena scratch(arena.allocator());
  const auto points = scratch.array<Vec3>(4 * (steps + 1));
  const auto swings = scratch.array<float>(2 * steps);
  const Result<Pose> pose = Pose::create(skeleton, arena.allocator());
  if (!pose || scratch.failed()) return out_of_memory();
  const auto track = [&](std::size_t index) { return points.subspan(index * (steps + 1), steps + 1); };
  for (std::size_t step = 0; step <= steps; ++step) {
    clip.sample(clip.duration() * static_cast<float>(step) / static_cast<float>(steps), *pose);
    for (std::size_t i = 0; i < 4; ++i) track(i)[step] = column(model_matrix(skeleton, *pose, bones[i]), 3);
  }

  const bool loops =
      length((track(0).back() - track(2).back()) - (track(0)[0] - track(2)[0])) < 0.25F * feet.leg;
  const auto markers_of = [&](std::size_t foot) -> std::span<float> {
    const std::span<float> heel = swings.first(steps), toe = swings.last(steps);
    if (!measure_swing(track(foot), feet.leg, heel)) return {};
    if (measure_swing(track(foot + 1), feet.leg, toe)) {
      for (std::size_t i = 0; i < steps; ++i) heel[i] = math::min(heel[i], toe[i]);
    }
    return touch_downs(heel, clip.duration(), loops, arena);
  };
  const FootMarkers markers{markers_of(0), markers_of(2)};
  if (arena.failed()) return out_of_memory();
  return markers;
}

}  // namespace lissom
