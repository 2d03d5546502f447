// Model-space matrices. Both ways of computing them do the same operations in the same order.
#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/model_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "pose/blocks-inl.hpp"
#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = BoneGroup::width;

/// The rows of a matrix; each `w` is translation.
template <class V>
using Matrices = Triples<Quats<V>>;

template <class V>
HWY_INLINE Matrices<V> rigid(const Quats<V>& q, const Triples<V>& origin) {
  const V one = hn::Set(hn::DFromV<V>(), 1.0F), x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
  const V xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
  const V wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
  return {{one - (yy + zz), xy - wz, xz + wy, origin.x},
          {xy + wz, one - (xx + zz), yz - wx, origin.y},
          {xz - wy, yz + wx, one - (xx + yy), origin.z}};
}

template <class V>
HWY_INLINE Quats<V> scaled(const Quats<V>& row, const Triples<V>& scale) {
  return {row.x * scale.x, row.y * scale.y, row.z * scale.z, row.w};
}

template <class V>
HWY_INLINE Matrices<V> scaled(const Matrices<V>& m, const Triples<V>& scale) {
  return {scaled(m.x, scale), scaled(m.y, scale), scaled(m.z, scale)};
}

/// One character: local matrices a group at a time, then the hierarchy a bone at a time.
void run_alone(const SkeletonData& skeleton, const ModelJob& job) {
  const std::size_t count = skeleton.bones.size();
  const SparsePose pose = job.pose;
  const BoneIndex* bones = skeleton.bone_of_compact.data();
  Matrix* out = job.out;
  Matrix unused;
  for (std::size_t first = 0; first < count; first += row_step) {
    const std::size_t g = first / width, lane = first % width;
    const auto local =
        scaled(rigid(load_quats(pose.rotation(g), lane), load_triples(pose.translation(g), lane)),
               load_triples(pose.scale(g), lane));
    float* to[row_step];
    for (std::size_t i = 0; i < row_step; ++i)
      to[i] = (first + i < count ? out[bones[first + i].value] : unused).rows[0];
    scatter<false>(local.x, to, 0);
    scatter<false>(local.y, to, 4);
    scatter<false>(local.z, to, 8);
  }
  // Going by depth puts bones that do not wait for each other side by side.
  for (const auto [bone, parent] : skeleton.links)
    multiply(out[parent.value], out[bone.value], out[bone.value]);
}

#if HWY_TARGET != HWY_SCALAR

/// A bone's twelve vectors in scratch: first its local transform, then its model-space matrix.
template <class D>
class Slot {
 public:
  static constexpr std::size_t lanes = hn::MaxLanes(D()), size = 12 * lanes;
  using V = hn::Vec<D>;
  HWY_INLINE Slot(float* scratch, std::size_t bone) : at_(scratch + bone * size) {}

  HWY_INLINE V get(std::size_t i) const { return hn::Load(D(), at_ + i * lanes); }
  HWY_INLINE void set(std::size_t i, V value) const { hn::Store(value, D(), at_ + i * lanes); }
  HWY_INLINE Triples<V> triples(std::size_t i) const { return {get(i), get(i + 1), get(i + 2)}; }
  HWY_INLINE Quats<V> quats(std::size_t i) const { return {get(i), get(i + 1), get(i + 2), get(i + 3)}; }
  HWY_INLINE void set(std::size_t i, const Quats<V>& value) const {
    set(i, value.x);
    set(i + 1, value.y);
    set(i + 2, value.z);
    set(i + 3, value.w);
  }

 private:
  float* at_;
};

/// Turns `Rows` rows of a group from a bone in each lane to a character in each lane.
template <std::size_t Rows, class D>
HWY_INLINE void load_part(D d, const ModelJob* const* jobs, GroupSet PoseParts::* part, std::size_t first_row,
                          std::size_t group, float* scratch) {
  const float* from[Slot<D>::lanes];
  for (std::size_t i = 0; i < Slot<D>::lanes; ++i) {
    const SparsePose& pose = jobs[i]->pose;
    from[i] = reinterpret_cast<const float*>(&pose.holder(pose.own.*part, group));
  }
  for (std::size_t row = first_row; row < first_row + Rows; ++row) {
    for (std::size_t lane = 0; lane < width; lane += 4) {
      const auto bones = gather(d, from, row * width + lane);
      const std::size_t bone = group * width + lane;
      Slot<D>(scratch, bone).set(row, bones.x);
      Slot<D>(scratch, bone + 1).set(row, bones.y);
      Slot<D>(scratch, bone + 2).set(row, bones.z);
      Slot<D>(scratch, bone + 3).set(row, bones.w);
    }
  }
}

template <class D>
HWY_INLINE Triples<hn::Vec<D>> in_all_lanes(D d, const Row* rows, std::size_t lane) {
  return {hn::Set(d, rows[0][lane]), hn::Set(d, rows[1][lane]), hn::Set(d, rows[2][lane])};
}

template <class V>
HWY_INLINE Quats<V> row_times(const Quats<V>& row, const Matrices<V>& m) {
  auto result = sum(sum(times(m.x, row.x), times(m.y, row.y)), times(m.z, row.z));
  result.w = result.w + row.w;
  return result;
}

/// A character in each lane. Spare lanes repeat the last character.
template <bool Streaming, class D>
HWY_NOINLINE void run_side_by_side(D d, const SkeletonData& skeleton, std::span<const ModelJob> given,
                                   float* scratch) {
  const ModelJob* jobs[Slot<D>::lanes];
  float* to[Slot<D>::lanes];
  PoseParts own;
  for (std::size_t i = 0; i < Slot<D>::lanes; ++i) {
    jobs[i] = &given[math::min(i, given.size() - 1)];
    to[i] = jobs[i]->out->rows[0];
    own = own | jobs[i]->pose.own;
  }
  const BoneGroup* rest = skeleton.rest.data();
  for (std::size_t g = 0; g < skeleton.rest.size(); ++g) {
    load_part<4>(d, jobs, &PoseParts::rotated, 0, g, scratch);
    if (own.translated.has(g)) load_part<3>(d, jobs, &PoseParts::translated, 4, g, scratch);
    if (own.scaled.has(g)) load_part<3>(d, jobs, &PoseParts::scaled, 7, g, scratch);
  }
  for (const WalkStep step : skeleton.walk) {
    const Slot<D> slot(scratch, step.compact.value);
    const std::size_t g = step.compact.value / width, lane = step.compact.value % width;
    auto m = rigid(slot.quats(0),
                   own.translated.has(g) ? slot.triples(4) : in_all_lanes(d, rest[g].translation, lane));
    if (own.scaled.has(g)) {
      m = scaled(m, slot.triples(7));
    } else if (!step.unit_scale) {
      m = scaled(m, in_all_lanes(d, rest[g].scale, lane));
    }
    if (step.parent) {
      const Slot<D> parent(scratch, step.parent.value);
      slot.set(0, row_times(parent.quats(0), m));
      slot.set(4, row_times(parent.quats(4), m));
      slot.set(8, row_times(parent.quats(8), m));
    } else {
      slot.set(0, m.x);
      slot.set(4, m.y);
      slot.set(8, m.z);
    }
    const std::size_t at = std::size_t{step.bone.value} * 12;
    scatter<Streaming>(slot.quats(0), to, at);
    scatter<Streaming>(slot.quats(4), to, at + 4);
    scatter<Streaming>(slot.quats(8), to, at + 8);
  }
  if constexpr (Streaming) hwy::FlushStream();
}

/// Takes the jobs that are worth running in vectors of this width, and leaves the others.
template <class D>
HWY_INLINE void run_full_vectors(D d, const SkeletonData& skeleton, std::span<const ModelJob>& jobs,
                                 float* scratch, bool streaming) {
  constexpr std::size_t lanes = Slot<D>::lanes;
  while (jobs.size() > lanes * 5 / 8) {
    const auto some = jobs.first(math::min(jobs.size(), lanes));
    if (streaming && skeleton.walk_is_in_order && some.size() == lanes) {
      run_side_by_side<true>(d, skeleton, some, scratch);
    } else {
      run_side_by_side<false>(d, skeleton, some, scratch);
    }
    jobs = jobs.subspan(some.size());
  }
}

#endif

using WidestTag = hn::CappedTag<float, most_side_by_side>;

void run(const SkeletonData& skeleton, std::span<const ModelJob> jobs, [[maybe_unused]] std::byte* scratch,
         [[maybe_unused]] bool streaming) noexcept {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(WidestTag()) > row_step) {
    run_full_vectors(WidestTag(), skeleton, jobs, reinterpret_cast<float*>(scratch), streaming);
  }
  run_full_vectors(RowTag(), skeleton, jobs, reinterpret_cast<float*>(scratch), streaming);
#endif
  for (const ModelJob& job : jobs) run_alone(skeleton, job);
}

constexpr ModelKernels table{hn::MaxLanes(WidestTag()), run};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::ModelKernels& lissom::model_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif
