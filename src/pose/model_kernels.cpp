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

/// Reads a vector from each of three rows of `Floats`, in another convention.
template <std::size_t Floats, class D>
HWY_INLINE Triples<hn::Vec<D>> load_mapped(D d, const float* rows, const RowMap& map) {
  const auto row = [&](int i) HWY_ATTR {
    return hn::Load(d, rows + map.source[i] * Floats) * hn::Set(d, map.factor[i]);
  };
  return {row(0), row(1), row(2)};
}

/// The map is a copy because the compiler must assume that a vector store changes any memory.
template <std::size_t Floats, class D>
HWY_INLINE void convert_rows(D d, float* rows, const RowMap map) {
  HWY_UNROLL(8)
  for (std::size_t at = 0; at < Floats; at += hn::MaxLanes(d)) {
    const auto converted = load_mapped<Floats>(d, rows + at, map);
    hn::Store(converted.x, d, rows + at);
    hn::Store(converted.y, d, rows + at + Floats);
    hn::Store(converted.z, d, rows + at + 2 * Floats);
  }
}

void convert(const PoseMap& given, std::span<BoneGroup> groups) noexcept {
  const PoseMap map = given;
  for (BoneGroup& group : groups) {
    convert_rows<width>(RowTag(), group.rotation[0], map.rotation);
    convert_rows<width>(RowTag(), group.translation[0], map.translation);
    convert_rows<width>(RowTag(), group.scale[0], map.scale);
  }
}

HWY_INLINE Matrices<RowVector> local_matrices(const SparsePose& pose, std::size_t g, std::size_t lane,
                                              const PoseMap* map) {
  auto rotation = load_quats(pose.groups[g].rotation, lane);
  auto translation = load_triples(pose.translation(g), lane), scale = load_triples(pose.scale(g), lane);
  if (map != nullptr) {
    const auto axis = load_mapped<width>(RowTag(), pose.groups[g].rotation[0] + lane, map->rotation);
    rotation = {axis.x, axis.y, axis.z, rotation.w};
    translation = load_mapped<width>(RowTag(), pose.translation(g)[0] + lane, map->translation);
    scale = load_mapped<width>(RowTag(), pose.scale(g)[0] + lane, map->scale);
  }
  return scaled(rigid(rotation, translation), scale);
}

/// One character: local matrices a vector at a time, then the hierarchy a bone at a time.
HWY_NOINLINE void run_alone(const SkeletonData& skeleton, const ModelJob& job, const PoseMap* map) {
  const std::span<const Link> links = skeleton.links;
  const SparsePose pose = job.pose;
  auto* out = reinterpret_cast<float*>(job.out);
  Matrix unused;
  for (std::size_t first = 0; first < links.size(); first += row_step) {
    const auto local = local_matrices(pose, first / width, first % width, map);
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
  // Bones are in order of depth, so most neighbours do not wait for each other. A root's parent is the
  // identity, as it is for characters side by side.
  static constexpr Matrix identity;
  const auto matrix = [out](std::size_t at) -> Matrix& { return *reinterpret_cast<Matrix*>(out + at); };
  const std::size_t no_parent = links.size() * matrix_floats;
  for (const Link *link = links.data(), *last = &links.back(); link <= last; ++link) {
    const std::size_t bone = link->bone, parent = link->parent;
    if (link == last || parent == no_parent || link[1].parent == no_parent || link[1].parent == bone)
        [[unlikely]] {
      multiply(parent == no_parent ? identity : matrix(parent), matrix(bone), matrix(bone));
    } else {
      ++link;
      multiply_pair(matrix(parent), matrix(bone), matrix(link->parent), matrix(link->bone));
    }
  }
}

HWY_INLINE void write_skins_alone(const ModelJob& job) {
  for (const SkinJob& target : job.skins) write_palette(*target.skin, job.out, target.out);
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

  /// Converts three rows of a group.
  HWY_NOINLINE void convert(const RowMap& map) const { convert_rows<width * count>(D(), at_, map); }

 private:
  float* at_;
};

/// Turns rows of a group from a bone in each lane to a character in each lane, keeping their order.
template <std::size_t Rows, class D>
HWY_NOINLINE void load_rows(const float* const* sources, std::size_t first, Lanes<D> out) {
  const float* from[Lanes<D>::count];
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < Lanes<D>::count; ++lane) from[lane] = sources[lane] + first;
  HWY_UNROLL(8)
  for (std::size_t at = 0; at < Rows * width; at += 4)
    out.set(at, gather(D(), [&](std::size_t lane) { return from[lane] + at; }));
}

template <class D>
HWY_INLINE Triples<hn::Vec<D>> triples_at(Lanes<D> rows) {
  return {rows.get(0), rows.get(width), rows.get(2 * width)};
}

template <class D>
HWY_INLINE Triples<hn::Vec<D>> in_all_lanes(D d, const Vec3& v) {
  return {hn::Set(d, v.x), hn::Set(d, v.y), hn::Set(d, v.z)};
}

template <class D, class V>
HWY_INLINE Quats<V> row_times(Lanes<D> row, const Matrices<V>& m) {
  auto result = sum(sum(times(m.x, row.get(0)), times(m.y, row.get(1))), times(m.z, row.get(2)));
  result.w = result.w + row.get(3);
  return result;
}

constexpr std::size_t translations = 4 * width, scales = 7 * width;

/// Where each lane's matrices go.
template <class D>
struct Outputs {
  /// Writes a row of a matrix, `at` floats into each lane's output.
  HWY_INLINE void write(std::size_t at, const Quats<hn::Vec<D>>& row) const {
    scatter(row, [&](std::size_t lane) { return floats[lane] + at; });
  }
  /// Asks for the cache lines that a group's worth of matrices take, so that they arrive before they are
  /// written. GCC drops calls to a function that only prefetches, so this one must be inlined.
  HWY_INLINE void prefetch(std::size_t group, std::size_t matrices) const {
    constexpr std::size_t share = width * matrix_floats;
    if (matrices < width) return;
    const std::size_t first = math::min(group * share, matrices * matrix_floats - share);
    for (const float* output : floats) {
      HWY_UNROLL(6)
      for (std::size_t at = 0; at < share; at += cache_line / sizeof(float))
        hwy::Prefetch(output + first + at);
    }
  }
  float* floats[Lanes<D>::count];
};

/// Stands in for Outputs while matrices go to scratch memory alone.
struct NoOutputs {
  template <class Row>
  static void write(std::size_t /*at*/, const Row& /*row*/) {}
};

/// Writes a vector's worth of each of four characters' floats, from their block of lanes at `from`.
template <std::size_t Stride, class D>
HWY_INLINE void stream_four(D d, const float* from, float* const* to, std::size_t at) {
  const auto four = gather(d, [=](std::size_t i) { return from + (at + i) * Stride; });
  hn::Stream(four.x, d, to[0] + at);
  hn::Stream(four.y, d, to[1] + at);
  hn::Stream(four.z, d, to[2] + at);
  hn::Stream(four.w, d, to[3] + at);
}

/// Writes matrices with non-temporal stores, which spare a large crowd from reading memory that it
/// overwrites. Four characters go at a time, so that few cache lines are open at once and each is written
/// whole.
template <class D>
HWY_INLINE void stream_out(const float* model, std::size_t floats, const Outputs<D>& outputs) {
  constexpr std::size_t lanes = Lanes<D>::count;
  for (std::size_t first = 0; first < lanes; first += 4) {
    float* const to[] = {outputs.floats[first], outputs.floats[first + 1], outputs.floats[first + 2],
                         outputs.floats[first + 3]};
    std::size_t at = 0;
    for (; at + lanes <= floats; at += lanes) stream_four<lanes>(D(), model + first, to, at);
    for (; at < floats; at += 4) stream_four<lanes>(BlockTag(), model + first, to, at);
  }
}

/// The matrices of one group's bones. `bone` holds their rotations, and those other parts that some pose
/// owns.
template <bool Translated, bool Scaled, class D, class Out>
HWY_NOINLINE void place_bones(std::span<const Link> links, Lanes<D> bone, const Lanes<D> model,
                              const Out& targets) {
  const Out outputs = targets;
  for (const Link& link : links) {
    const Quats<hn::Vec<D>> rotation{bone.get(0), bone.get(width), bone.get(2 * width), bone.get(3 * width)};
    auto m = rigid(rotation, Translated ? triples_at(bone.from(translations))
                                        : in_all_lanes(D(), link.rest_translation));
    if constexpr (Scaled) {
      m = scaled(m, triples_at(bone.from(scales)));
    } else if (link.scaled_at_rest) [[unlikely]] {
      m = scaled(m, in_all_lanes(D(), link.rest_scale));
    }
    // The field is copied because the compiler must assume that a vector store changes any memory.
    const std::size_t first = link.bone;
    const Lanes<D> parent = model.from(link.parent), out = model.from(first);
    HWY_UNROLL(3)
    for (std::size_t at = 0; at < matrix_floats; at += 4) {
      const auto row = row_times(parent.from(at), m);
      out.set(at, row);
      outputs.write(first + at, row);
    }
    bone = bone.from(1);
  }
}

template <class D, class Out>
HWY_INLINE void place_group(const SkeletonData& skeleton, std::size_t group, PoseParts own, Lanes<D> local,
                            Lanes<D> model, const Out& outputs) {
  const auto links =
      skeleton.links.subspan(group * width, math::min(width, skeleton.links.size() - group * width));
  if (group < own.scaled) return place_bones<true, true>(links, local, model, outputs);
  if (group < own.translated) return place_bones<true, false>(links, local, model, outputs);
  place_bones<false, false>(links, local, model, outputs);
}

/// Multiplies model-space matrices by inverse binds while they are still in lanes.
template <class D>
HWY_NOINLINE void write_skin(const Skin& skin, const Lanes<D> model, const Outputs<D>& targets) {
  const Outputs<D> outputs = targets;
  std::size_t at = 0;
  const auto in_lanes = [](const float* row) HWY_ATTR {
    return Quats<hn::Vec<D>>{hn::Set(D(), row[0]), hn::Set(D(), row[1]), hn::Set(D(), row[2]),
                             hn::Set(D(), row[3])};
  };
  const Matrix* bind = skin.inverse_binds.data();
  for (const BoneIndex joint : skin.joints) {
    const Matrices<hn::Vec<D>> m{in_lanes(bind->rows[0]), in_lanes(bind->rows[1]), in_lanes(bind->rows[2])};
    const Lanes<D> bone = model.from(joint.value * matrix_floats);
    outputs.write(at, row_times(bone, m));
    outputs.write(at + 4, row_times(bone.from(4), m));
    outputs.write(at + 8, row_times(bone.from(8), m));
    at += matrix_floats;
    ++bind;
  }
}

/// Characters share lanes for their skins too if they all want the same ones.
bool have_same_skins(std::span<const ModelJob> jobs) {
  const std::span<const SkinJob> first = jobs[0].skins;
  for (const ModelJob& job : jobs.subspan(1)) {
    if (job.skins.size() != first.size()) return false;
    for (std::size_t k = 0; k < first.size(); ++k) {
      if (job.skins[k].skin != first[k].skin) return false;
    }
  }
  return true;
}

template <class D>
HWY_INLINE Outputs<D> skin_outputs(const ModelJob* const* job_of, std::size_t skin) {
  Outputs<D> outputs;
  for (std::size_t i = 0; i < Lanes<D>::count; ++i)
    outputs.floats[i] = reinterpret_cast<float*>(job_of[i]->skins[skin].out);
  return outputs;
}

/// A character in each lane. Spare lanes repeat the last character.
template <class D>
HWY_NOINLINE void run_side_by_side(D /*d*/, const SkeletonData& skeleton, std::span<const ModelJob> jobs,
                                   float* scratch, bool streaming, const PoseMap* map) {
  constexpr std::size_t lanes = Lanes<D>::count;
  const ModelJob* job_of[lanes];
  const float* rotations[lanes];
  Outputs<D> outputs;
  PoseParts own;
  for (std::size_t i = 0; i < lanes; ++i) {
    const ModelJob& job = *(job_of[i] = &jobs[math::min(i, jobs.size() - 1)]);
    rotations[i] = job.pose.groups->rotation[0];
    outputs.floats[i] = job.out->rows[0];
    own = own | job.pose.own;
  }
  const bool shares_skins = have_same_skins(jobs);
  const std::span<const SkinJob> skins = jobs[0].skins.first(shares_skins ? jobs[0].skins.size() : 0);
  // Narrow vectors gain nothing from streaming, and matrices that are read again at once must stay in cache.
  const bool streams = lanes >= width && streaming && shares_skins;
  const Outputs<D> first_skin = streaming && !skins.empty() ? skin_outputs<D>(job_of, 0) : outputs;
  // The identity follows the bones, as the parent of every root, which spares their loop a branch.
  const Lanes<D> model(scratch), identity = model.from(skeleton.links.size() * matrix_floats);
  const Lanes<D> local = identity.from(matrix_floats);
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < matrix_floats; ++i) identity.set(i, hn::Set(D(), i % 5 == 0 ? 1.0F : 0.0F));
  for (std::size_t g = 0; g < skeleton.rest.size(); ++g) {
    load_rows<4>(rotations, g * sizeof(BoneGroup) / sizeof(float), local);
    const float* from[lanes];
    if (g < own.translated || g < own.scaled) {
      for (std::size_t i = 0; i < lanes; ++i) from[i] = job_of[i]->pose.translation(g)[0];
      load_rows<3>(from, 0, local.from(translations));
    }
    if (g < own.scaled) {
      for (std::size_t i = 0; i < lanes; ++i) from[i] = job_of[i]->pose.scale(g)[0];
      load_rows<3>(from, 0, local.from(scales));
    }
    if (map != nullptr) [[unlikely]] {
      local.convert(map->rotation);
      if (g < own.translated || g < own.scaled) local.from(translations).convert(map->translation);
      if (g < own.scaled) local.from(scales).convert(map->scale);
    }
    if (streaming && !skins.empty()) first_skin.prefetch(g, skins[0].skin->joints.size());
    if (streams) {
      place_group(skeleton, g, own, local, model, NoOutputs());
    } else {
      if (streaming) outputs.prefetch(g, skeleton.links.size());
      place_group(skeleton, g, own, local, model, outputs);
    }
  }
  if (streams) stream_out(scratch, skeleton.links.size() * matrix_floats, outputs);
  for (std::size_t k = 0; k < skins.size(); ++k)
    write_skin(*skins[k].skin, model, skin_outputs<D>(job_of, k));
  for (const ModelJob& job : jobs.first(shares_skins ? 0 : jobs.size())) write_skins_alone(job);
}

/// Takes the jobs that are worth running in vectors of this width, and leaves the others.
template <class D>
HWY_INLINE void run_full_vectors(D d, const SkeletonData& skeleton, std::span<const ModelJob>& jobs,
                                 float* scratch, bool streaming, const PoseMap* map) {
  constexpr std::size_t lanes = Lanes<D>::count;
  while (jobs.size() > lanes / 2) {
    const auto some = jobs.first(math::min(jobs.size(), lanes));
    run_side_by_side(d, skeleton, some, scratch, streaming, map);
    jobs = jobs.subspan(some.size());
  }
}

#endif

using WidestTag = hn::CappedTag<float, most_side_by_side>;

void run(const SkeletonData& skeleton, std::span<const ModelJob> jobs, [[maybe_unused]] std::byte* scratch,
         [[maybe_unused]] bool streaming, const PoseMap* map) noexcept {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(WidestTag()) > row_step) {
    run_full_vectors(WidestTag(), skeleton, jobs, reinterpret_cast<float*>(scratch), streaming, map);
  }
  run_full_vectors(RowTag(), skeleton, jobs, reinterpret_cast<float*>(scratch), streaming, map);
  if (streaming) hwy::FlushStream();
#endif
  for (const ModelJob& job : jobs) {
    run_alone(skeleton, job, map);
    write_skins_alone(job);
  }
}

constexpr ModelKernels table{hn::MaxLanes(WidestTag()), run, convert};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::ModelKernels& lissom::model_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif
