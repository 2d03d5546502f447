// Finds where bones and colliders are, with a character in each lane.
#if defined(LISSOM_DYNAMICS_PLACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_PLACES_INL
#undef LISSOM_DYNAMICS_PLACES_INL
#else
#define LISSOM_DYNAMICS_PLACES_INL
#endif

#include "dynamics/lanes/poses-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// A bone in model space, times the character's scale.
struct PlaceWork {
  Placement<V> place;
  Mask uneven;  ///< It or a bone above it is scaled by more along one axis than another.
  bool has_matrix;
  Axes matrix;  ///< Points go through this in the `uneven` lanes, so that they are exact there too.
};

HWY_INLINE Axes matrix_of(const Q& rotation, const V3& scale) {
  const Axes turn = axes_of(rotation);
  return {turn.x * scale.x, turn.y * scale.y, turn.z * scale.z};
}

HWY_INLINE V3 point_on(const PlaceWork& bone, const V3& point) {
  const V3 even = rotate(bone.place.rotation, point * bone.place.scale);
  return bone.place.position + (bone.has_matrix ? pick(bone.uneven, bone.matrix * point, even) : even);
}

inline HWY_NOINLINE void set_matrix(PlaceWork& bone, const Local& local, const PlaceWork& parent) {
  const V scale = parent.place.scale;
  Axes above = matrix_of(parent.place.rotation, {scale, scale, scale});
  if (parent.has_matrix) assign(parent.uneven, above, parent.matrix);
  const Axes own = matrix_of(local.rotation, local.scale);
  bone.matrix = {above * own.x, above * own.y, above * own.z};
}

HWY_INLINE void place_bone(PlaceWork& bone, Local& local, const PlaceWork& parent) {
  if (V3 signs; has_mirror(local)) unmirror(local, local, signs);
  const V scale = mean(local.scale);
  const V spread = hn::Abs(local.scale.x - local.scale.y) + hn::Abs(local.scale.x - local.scale.z);
  bone.uneven = hn::Or(parent.uneven, spread > hn::Abs(scale) * all(1e-5F));
  bone.place.scale = parent.place.scale * scale;
  bone.place.position = point_on(parent, local.translation);
  bone.place.rotation = parent.place.rotation * local.rotation;
  bone.has_matrix = any(bone.uneven);
  if (bone.has_matrix) set_matrix(bone, local, parent);
}

/// The first placed bone stands for the character, and has only its `scale`.
inline HWY_NOINLINE void place_bones(const DynamicsData& data, const LanePoses& poses, const V3& scale,
                                     Quad* quads, PlaceWork* bones) {
  PlaceWork origin;
  origin.place = {no_turn(), zero3(), all(1)};
  origin.uneven = no_lanes();
  origin.has_matrix = false;
  Local character{no_turn(), zero3(), copy(scale)};
  QuadReader reader(poses, data.skeleton, quads);
  for (std::size_t i = 0; i < data.placed.size(); ++i) {
    const PlacedBone& placed = data.placed[i];
    const bool is_alone =
        i + 1 == data.placed.size() || data.placed[i + 1].bone.value / 4 != placed.bone.value / 4;
    place_bone(bones[i], i > 0 ? reader.read(placed.bone, is_alone) : character,
               i > 0 ? bones[placed.parent] : origin);
  }
}

/// In the simulation's axes.
inline HWY_NOINLINE void place_colliders(const DynamicsData& data, std::span<const DynamicsJob> jobs,
                                         const PlaceWork* bones, const Q& heading, ColliderPlace<V>* places) {
  const bool is_turned = !every(taxicab(vec(heading)) == zero());
  for (std::size_t i = 0; i < data.colliders.size(); ++i) {
    const Collider& collider = data.colliders[i];
    const LimitSettings& settings = collider.settings;
    const PlaceWork& bone = bones[collider.place];
    ColliderPlace<V>& now = places[i];
    now.a = point_on(bone, all(collider.a));
    if (is_turned) now.a = rotate(heading, now.a);
    if (settings.shape != LimitShape::sphere) {
      const V3 b = settings.shape == LimitShape::plane
                       ? rotate(bone.place.rotation, all(collider.b)) * sign(bone.place.scale)
                       : point_on(bone, all(collider.b));
      now.b = is_turned ? rotate(heading, b) : b;
      now.unused = zero();
    }
    now.radius = all(settings.radius.value);
    for (std::size_t lane = 0; settings.radius.dial != Tunable::fixed && lane < jobs.size(); ++lane)
      lanes_of(now.radius)[lane] = Blended{settings.radius, {}}.at(jobs[lane].frame->dials);
    now.radius = now.radius * hn::Abs(bone.place.scale) * all(collider.per_rest_scale);
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
