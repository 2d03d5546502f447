// Reads poses into lanes, and finds where bones and colliders are in model space, a character to a lane.
#if defined(LISSOM_DYNAMICS_PLACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_PLACES_INL
#undef LISSOM_DYNAMICS_PLACES_INL
#else
#define LISSOM_DYNAMICS_PLACES_INL
#endif

#include "dynamics/work-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// `source(lane)` points to the first float of that lane's bone in a BoneGroup.
template <class Source>
HWY_INLINE void gather(Local& local, const Source& source) {
  static_assert(sizeof(BoneGroup) == numbers_in<Local, V> * BoneGroup::width * sizeof(float));
  const float* bones[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) bones[lane] = source(lane);
  auto* rows = reinterpret_cast<float*>(&local);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < numbers_in<Local, V>; ++row) {
      rows[row * lanes + lane] = bones[lane][row * BoneGroup::width];
    }
  }
}

HWY_INLINE const float* find_bone(ConstPoseView pose, ConstPoseView rest, CompactIndex bone) {
  const BoneGroup& group = (pose.has(bone) ? pose : rest).groups()[bone.value / BoneGroup::width];
  return reinterpret_cast<const float*>(&group) + bone.value % BoneGroup::width;
}

/// Reads the same `count` bones of every lane's pose. Neighbours in a BoneGroup are transposed four at a
/// time.
template <class BoneAt, class LocalAt>
HWY_INLINE void gather_same(const ConstPoseView (&poses)[lanes], ConstPoseView rest, std::size_t count,
                            const BoneAt& bone_at, const LocalAt& local_at) {
  std::size_t shortest = SIZE_MAX;
  for (const ConstPoseView pose : poses) shortest = math::min(shortest, pose.size());
  for (std::size_t i = 0; i < count;) {
    const CompactIndex bone = bone_at(i);
#if HWY_TARGET != HWY_SCALAR
    if (bone.value < shortest) {
      Local unwanted;
      Local* four[4] = {&unwanted, &unwanted, &unwanted, &unwanted};
      for (; i < count && bone_at(i).value / 4 == bone.value / 4 && bone_at(i).value < shortest; ++i) {
        four[bone_at(i).value % 4] = &local_at(i);
      }
      const float* sources[lanes];
      const std::size_t group = bone.value / BoneGroup::width, first = bone.value % BoneGroup::width / 4 * 4;
      for (std::size_t lane = 0; lane < lanes; ++lane)
        sources[lane] = &poses[lane].groups()[group].rotation[0][first];
      for (std::size_t row = 0; row < numbers_in<Local, V>; ++row) {
        const Q values = load_four(sources, row * BoneGroup::width);
        reinterpret_cast<V*>(four[0])[row] = values.x;
        reinterpret_cast<V*>(four[1])[row] = values.y;
        reinterpret_cast<V*>(four[2])[row] = values.z;
        reinterpret_cast<V*>(four[3])[row] = values.w;
      }
      continue;
    }
#endif
    gather(local_at(i++), [&](std::size_t lane) { return find_bone(poses[lane], rest, bone); });
  }
}

/// Any mirror is a half turn and a reflection through a point, and the latter commutes with all rotations.
/// Moves the half turn into the rotation, and returns its signs.
HWY_INLINE V3 unmirror(Local& local) {
  const V3 scale = local.scale;
  const V one = all(1);
  if (!any(hn::Or(hn::Or(scale.x < zero(), scale.y < zero()), scale.z < zero()))) return {one, one, one};
  const V3 f{sign(scale.y) * sign(scale.z), sign(scale.x) * sign(scale.z), sign(scale.x) * sign(scale.y)};
  const Q half_turn{one + f.x - f.y - f.z, one + f.y - f.x - f.z, one + f.z - f.x - f.y,
                    one + f.x + f.y + f.z};
  local.rotation = local.rotation * (half_turn * all(0.25F));
  local.scale = scale * f;
  return f;
}

HWY_INLINE V mean(const V3& v) { return (v.x + v.y + v.z) * all(1.0F / 3); }

/// Points go through the matrix, so that they are exact under uneven scale too.
struct PlaceWork {
  Local local;
  Axes matrix;
  Placement<V> place;
};

/// Each character's placed bones and colliders, in model space times its scale.
struct Places {
  Placement<float>* bones;
  ColliderPlace<float>* colliders;
  std::size_t bone_count, collider_count;

  Placement<float>* bone(std::size_t job, std::size_t index) const {
    return bones + job * bone_count + index;
  }
  ColliderPlace<float>* collider(std::size_t job, std::size_t index) const {
    return colliders + job * collider_count + index;
  }
};

HWY_INLINE void place_bone(PlaceWork& bone, const PlaceWork* parent) {
  unmirror(bone.local);
  const Local& local = bone.local;
  const Axes turn = axes_of(local.rotation);
  const Axes own{turn.x * local.scale.x, turn.y * local.scale.y, turn.z * local.scale.z};
  if (parent == nullptr) {
    bone.matrix = own;
    bone.place = {local.rotation, local.translation, mean(local.scale)};
    return;
  }
  const Axes& above = parent->matrix;
  bone.matrix = {above * own.x, above * own.y, above * own.z};
  bone.place = {parent->place.rotation * local.rotation, parent->place.position + above * local.translation,
                parent->place.scale * mean(local.scale)};
}

/// For the characters from `first` on that fit in a vector.
inline HWY_NOINLINE void place(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::size_t first,
                               PlaceWork* work, const Places& places) {
  const auto job = [&](std::size_t lane) { return math::min(first + lane, jobs.size() - 1); };
  ConstPoseView poses[lanes];

  // The first placed bone stands for the character, and has only its scale.
  work[0].local = {no_turn(), zero3(), zero3()};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    poses[lane] = jobs[job(lane)].pose;
    const Vec3 scale = jobs[job(lane)].frame->transform.scale;
    lanes_of(work[0].local.scale.x)[lane] = scale.x;
    lanes_of(work[0].local.scale.y)[lane] = scale.y;
    lanes_of(work[0].local.scale.z)[lane] = scale.z;
  }
  gather_same(
      poses, rest_pose(data.skeleton), data.placed.size() - 1,
      [&](std::size_t i) { return data.placed[i + 1].bone; },
      [&](std::size_t i) -> Local& { return work[i + 1].local; });
  for (std::size_t i = 0; i < data.placed.size(); ++i) {
    place_bone(work[i], i > 0 ? &work[data.placed[i].parent] : nullptr);
    if (!data.placed[i].read) continue;
    const Placement<V>& place = work[i].place;
    const Placement<V> unit{normalized(place.rotation), copy(place.position), place.scale};
    store(unit, [&](std::size_t lane) { return places.bone(job(lane), i); });
  }

  for (std::size_t i = 0; i < data.colliders.size(); ++i) {
    const Collider& collider = data.colliders[i];
    const PlaceWork& bone = work[collider.place];
    ColliderPlace<V> now{bone.place.position + bone.matrix * all(collider.a), zero3(),
                         all(collider.settings.radius.value), zero()};
    now.b = collider.settings.shape == LimitShape::plane
                ? rotate(bone.place.rotation, all(collider.b)) * sign(bone.place.scale)
                : bone.place.position + bone.matrix * all(collider.b);
    if (collider.settings.radius.dial != Tunable::fixed) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        lanes_of(now.radius)[lane] = Blended{collider.settings.radius, {}}.at(jobs[job(lane)].frame->dials);
      }
    }
    now.radius = now.radius * hn::Abs(bone.place.scale) * all(collider.per_rest_scale);
    store(now, [&](std::size_t lane) { return places.collider(job(lane), i); });
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
