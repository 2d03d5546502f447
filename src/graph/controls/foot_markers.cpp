#include "graph/controls/foot_markers.hpp"

#include "base/try.hpp"
#include "graph/controls/bone_path.hpp"
#include "graph/controls/contacts.hpp"
#include "graph/controls/legs.hpp"
#include "skeleton/sides.hpp"

namespace lissom {
namespace {

/// For a rig with no knees: the first pair of bones that are named as feet.
RigLegs named_feet(const Skeleton& skeleton) {
  RigLegs found;
  for (std::size_t i = 0; i < skeleton.bone_count() && found.count == 0; ++i) {
    char buffer[longest_sided_name];
    const std::string_view name = name_of(skeleton, CompactIndex(i)).text, other = other_side(name, buffer);
    // Of two names that differ only in their side, the left one sorts first.
    if (!is_named_as_a_foot(name) || name >= other) continue;
    const Result<BoneIndex> twin = skeleton.find(other);
    if (!twin) continue;
    for (const CompactIndex foot : {CompactIndex(i), skeleton.compact(*twin)})
      found.legs[found.count++] = {skeleton.parent(foot), skeleton.parent(foot), foot};
  }
  return found;
}

/// The times at which the foot comes down after a step.
std::span<float> landings_of(const FootTrace& foot, const LegsTrace& trace, float start, bool loops,
                             Arena& arena) {
  // A foot that moves less than this many leg lengths between two contacts has only shifted.
  constexpr float shortest_step = 0.1F;
  const std::size_t last = trace.body.size() - 1;
  ArenaList<float> times;
  float travelled = 0;
  // A first lap tells whether a loop begins with the foot in the air.
  for (int lap = loops ? 0 : 1; lap < 2; ++lap) {
    for (std::size_t i = 0; i < last; ++i) {
      if (!foot.is_planted[i]) {
        travelled += length(foot.ankle[i + 1] - foot.ankle[i]);
      } else if (std::exchange(travelled, 0.0F) > shortest_step * trace.leg && lap == 1) {
        times.push(arena, start + trace.step * math::max(static_cast<float>(i) - 0.5F, 0.0F));
      }
    }
  }
  return times.items();
}

}  // namespace

Result<FootMarkers> find_foot_markers(const Clip& clip, Arena& arena, float start) noexcept {
  constexpr float most_steps = 16384;
  const Skeleton& skeleton = clip.skeleton();
  LISSOM_LET(legs, find_legs(skeleton, arena.allocator()));
  if (legs.count == 0) legs = named_feet(skeleton);
  if (legs.count == 0)
    return Error(ErrorCode::bad_input,
                 R"(the skeleton has no pair of feet; give "markers" their times instead)");

  const float lap = math::max(clip.duration() - start, 1e-3F);
  const auto steps =
      static_cast<std::size_t>(math::clamp(lap * contact_sample_rate + 0.5F, 1.0F, most_steps));
  Arena scratch(arena.allocator());
  LegsTrace trace{lap / static_cast<float>(steps), rest_length(skeleton, legs.legs[0])};
  LISSOM_LET(pose, Pose::create(skeleton, arena.allocator()));
  if (!trace.allocate(2, steps + 1, scratch)) return out_of_memory();
  Vec3 first_stance, stance;
  for (std::size_t sample = 0; sample <= steps; ++sample) {
    const float time = start + trace.step * static_cast<float>(sample);
    clip.sample(time, pose);
    const RootMotion root = clip.sample_root(time);
    const Quat turn = axis_angle({0, 1, 0}, root.yaw);
    const auto at = [&](CompactIndex bone) {
      return root.translation + rotate(turn, column(model_matrix(skeleton, pose, bone), 3));
    };
    trace.body[sample] = at(legs.legs[0].hip);
    for (std::size_t i = 0; i < 2; ++i) {
      const RigLeg& leg = legs.legs[i];
      trace.feet[i].ankle[sample] = at(leg.ankle);
      trace.feet[i].toe[sample] = at(leg.toe ? leg.toe : leg.ankle);
    }
    stance = rotate(conjugate(turn), trace.feet[0].ankle[sample] - trace.feet[1].ankle[sample]);
    if (sample == 0) first_stance = stance;
  }
  if (!trace.find_contacts(scratch)) return out_of_memory();

  const bool loops = length(stance - first_stance) < 0.25F * trace.leg;
  const FootMarkers markers{landings_of(trace.feet[0], trace, start, loops, arena),
                            landings_of(trace.feet[1], trace, start, loops, arena)};
  if (arena.failed()) return out_of_memory();
  return markers;
}

}  // namespace lissom
