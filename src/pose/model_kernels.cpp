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

/// One character: local matrices a vector at a time, then the hierarchy a bone at a time.
HWY_NOINLINE void run_alone(const SkeletonData& skeleton, const ModelJob& job) {
  const std::span<const Link> links = skeleton.links;
  const SparsePose pose = job.pose;
  auto* out = reinterpret_cast<float*>(job.out);
  Matrix unused;
  for (std::size_t first = 0; first < links.size(); first += row_step) {
    const std::size_t g = first / width, lane = first % width;
    const auto local =
        scaled(rigid(load_quats(pose.groups[g].rotation, lane), load_triples(pose.translation(g), lane)),
               load_triples(pose.scale(g), lane));
    float* to[row_step];
    if (first + row_step <= links.size()) {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < row_step; ++i) to[i] = out + links[first + i].bone;
    } else {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < row_step; ++i)
        to[i] = first + i < links.size() ? out + links[first + i].bone : unused.rows[0];
    }
    scatter(local.x, [&](std::size_t i) { return to[i]; });
    scatter(local.y, [&](std::size_t i) { return to[i] + 4; });
    scatter(local.z, [&](std::size_t i) { return to[i] + 8; });
  }
  // Going by depth puts bones that do not wait for each other side by side.
  for (const Link& link : links) {
    Matrix& bone = *reinterpret_cast<Matrix*>(out + link.bone);
    if (link.parent != Link::none) multiply(*reinterpret_cast<const Matrix*>(out + link.parent), bone, bone);
  }
}

#if HWY_TARGET != HWY_SCALAR

/// Vectors in scratch memory, with a character in each lane.
template <class D>
class Lanes {
 public:
  static constexpr std::size_t count = hn::MaxLanes(D());
  using V = hn::Vec<D>;
  HWY_INLINE explicit Lanes(float* at) : at_(at) {}

  HWY_INLINE Lanes from(std::size_t i) const { return Lanes(at_ + i * count); }
  HWY_INLINE V get(std::size_t i) const { return hn::Load(D(), at_ + i * count); }
  HWY_INLINE void set(std::size_t i, V value) const { hn::Store(value, D(), at_ + i * count); }
  HWY_INLINE void set(std::size_t i, const Quats<V>& value) const {
    set(i, value.x);
    set(i + 1, value.y);
    set(i + 2, value.z);
    set(i + 3, value.w);
  }

 private:
  float* at_;
};

/// Turns rows of a group from a bone in each lane to a character in each lane, keeping their order.
template <class D>
HWY_INLINE void load_rows(const float* const* from, std::size_t first, std::size_t rows, Lanes<D> out) {
  HWY_UNROLL(2)
  for (std::size_t at = 0; at < rows * width; at += 4)
    out.set(at, gather(D(), [=](std::size_t lane) { return from[lane] + first + at; }));
}

template <class D>
HWY_INLINE Triples<hn::Vec<D>> triples_at(Lanes<D> rows) {
  return {rows.get(0), rows.get(width), rows.get(2 * width)};
}

template <class D>
HWY_INLINE Triples<hn::Vec<D>> in_all_lanes(D d, const Row* rows, std::size_t lane) {
  return {hn::Set(d, rows[0][lane]), hn::Set(d, rows[1][lane]), hn::Set(d, rows[2][lane])};
}

template <class D, class V>
HWY_INLINE Quats<V> row_times(Lanes<D> row, const Matrices<V>& m) {
  auto result = sum(sum(times(m.x, row.get(0)), times(m.y, row.get(1))), times(m.z, row.get(2)));
  result.w = result.w + row.get(3);
  return result;
}

constexpr std::size_t translations = 4 * width, scales = 7 * width;

/// The matrices of one group's bones, from their transforms in `local`, or at rest where no pose has its own.
template <class D>
HWY_INLINE void place_group(const SkeletonData& skeleton, std::size_t group, PoseParts own, Lanes<D> local,
                            Lanes<D> model) {
  const BoneGroup& rest = skeleton.rest[group];
  const Link* links = &skeleton.links[group * width];
  const std::size_t count = math::min(width, skeleton.links.size() - group * width);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Link link = links[lane];
    const Lanes<D> bone = local.from(lane), out = model.from(link.bone);
    const Quats<hn::Vec<D>> rotation{bone.get(0), bone.get(width), bone.get(2 * width), bone.get(3 * width)};
    auto m = rigid(rotation, group < own.translated ? triples_at(bone.from(translations))
                                                    : in_all_lanes(D(), rest.translation, lane));
    if (group < own.scaled) {
      m = scaled(m, triples_at(bone.from(scales)));
    } else if (link.scaled_at_rest) {
      m = scaled(m, in_all_lanes(D(), rest.scale, lane));
    }
    if (link.parent != Link::none) {
      const Lanes<D> parent = model.from(link.parent);
      out.set(0, row_times(parent, m));
      out.set(4, row_times(parent.from(4), m));
      out.set(8, row_times(parent.from(8), m));
    } else {
      out.set(0, m.x);
      out.set(4, m.y);
      out.set(8, m.z);
    }
  }
}

/// Writes a vector's worth of each of four characters' floats, from their block of lanes at `from`.
template <bool Streaming, std::size_t Stride, class D>
HWY_INLINE void write_four(D d, const float* from, float* const* to, std::size_t at) {
  const auto four = gather(d, [=](std::size_t i) { return from + (at + i) * Stride; });
  write<Streaming>(four.x, to[0] + at);
  write<Streaming>(four.y, to[1] + at);
  write<Streaming>(four.z, to[2] + at);
  write<Streaming>(four.w, to[3] + at);
}

/// Four characters at a time, so that few cache lines are open at once and each is written whole.
template <bool Streaming, class D>
HWY_INLINE void write_out(D d, const float* model, std::size_t floats, std::span<const ModelJob> jobs) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  for (std::size_t first = 0; first < jobs.size(); first += 4) {
    const auto out = [&](std::size_t i) { return jobs[math::min(first + i, jobs.size() - 1)].out->rows[0]; };
    float* const to[] = {out(0), out(1), out(2), out(3)};
    std::size_t at = 0;
    for (; at + lanes <= floats; at += lanes) write_four<Streaming, lanes>(d, model + first, to, at);
    for (; at < floats; at += 4) write_four<Streaming, lanes>(BlockTag(), model + first, to, at);
  }
}

/// Asks for a group's worth of each output, which arrives while the matrices are worked out.
HWY_INLINE void prefetch_group(std::span<const ModelJob> jobs, std::size_t group, std::size_t floats) {
  constexpr std::size_t share = width * matrix_floats;
  if (floats < share) return;
  const std::size_t first = math::min(group * share, floats - share);
  for (const ModelJob& job : jobs) {
    HWY_UNROLL(6)
    for (std::size_t at = 0; at < share; at += cache_line / sizeof(float))
      hwy::Prefetch(reinterpret_cast<const float*>(job.out) + first + at);
  }
}

/// A character in each lane. Spare lanes repeat the last character.
template <class D>
HWY_NOINLINE void run_side_by_side(D d, const SkeletonData& skeleton, std::span<const ModelJob> jobs,
                                   float* scratch, bool streaming) {
  constexpr std::size_t lanes = Lanes<D>::count;
  const SparsePose* poses[lanes];
  const float* rotations[lanes];
  PoseParts own;
  for (std::size_t i = 0; i < lanes; ++i) {
    poses[i] = &jobs[math::min(i, jobs.size() - 1)].pose;
    rotations[i] = poses[i]->groups->rotation[0];
    own = own | poses[i]->own;
  }
  const std::size_t floats = skeleton.links.size() * matrix_floats;
  const Lanes<D> model(scratch), local = model.from(floats);
  for (std::size_t g = 0; g < skeleton.rest.size(); ++g) {
    load_rows(rotations, g * sizeof(BoneGroup) / sizeof(float), 4, local);
    const float* from[lanes];
    if (g < own.translated) {
      for (std::size_t i = 0; i < lanes; ++i) from[i] = poses[i]->translation(g)[0];
      load_rows(from, 0, 3, local.from(translations));
    }
    if (g < own.scaled) {
      for (std::size_t i = 0; i < lanes; ++i) from[i] = poses[i]->scale(g)[0];
      load_rows(from, 0, 3, local.from(scales));
    }
    if (!streaming) prefetch_group(jobs, g, floats);
    place_group(skeleton, g, own, local, model);
  }
  streaming ? write_out<true>(d, scratch, floats, jobs) : write_out<false>(d, scratch, floats, jobs);
}

/// Takes the jobs that are worth running in vectors of this width, and leaves the others.
template <class D>
HWY_INLINE void run_full_vectors(D d, const SkeletonData& skeleton, std::span<const ModelJob>& jobs,
                                 float* scratch, bool streaming) {
  constexpr std::size_t lanes = Lanes<D>::count;
  while (jobs.size() > lanes / 2) {
    const auto some = jobs.first(math::min(jobs.size(), lanes));
    run_side_by_side(d, skeleton, some, scratch, streaming);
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
  if (streaming) hwy::FlushStream();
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
