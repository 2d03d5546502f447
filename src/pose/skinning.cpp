#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/skinning.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <limits>

#include "base/float_mode.hpp"
#include "lissom/skinning.hpp"
#include "pose/blocks-inl.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

using Points = Triples<RowVector>;

/// Loads one row of each lane's matrix.
HWY_INLINE Quats<RowVector> rows_of(std::size_t row, const float* const* matrices) {
  return gather(RowTag(), [=](std::size_t lane) { return matrices[lane] + 4 * row; });
}

HWY_INLINE Points axes_of(const Quats<RowVector>& row) { return {row.x, row.y, row.z}; }

/// The bounds along one axis of the bones' boxes, with a bone in each lane.
struct Extent {
  HWY_INLINE void include(const Quats<RowVector>& row, const Points& min, const Points& max) {
    const Points a{row.x * min.x, row.y * min.y, row.z * min.z},
        b{row.x * max.x, row.y * max.y, row.z * max.z};
    const RowVector least = hn::Min(a.x, b.x) + hn::Min(a.y, b.y) + hn::Min(a.z, b.z);
    const RowVector most = hn::Max(a.x, b.x) + hn::Max(a.y, b.y) + hn::Max(a.z, b.z);
    lows = hn::Min(lows, row.w + least);
    highs = hn::Max(highs, row.w + most);
  }
  // Processors disagree on the lesser of 0 and -0; adding 0 makes both the same.
  HWY_INLINE float low() const { return hn::GetLane(hn::MinOfLanes(RowTag(), lows)) + 0.0F; }
  HWY_INLINE float high() const { return hn::GetLane(hn::MaxOfLanes(RowTag(), highs)) + 0.0F; }

  RowVector lows, highs;
};

Bounds bounds_of(std::span<const BoxGroup> boxes, std::span<const Matrix> model) noexcept {
  const float far = std::numeric_limits<float>::infinity();
  Extent x{splat(far), splat(-far)}, y = x, z = x;
  for (const BoxGroup& box : boxes) {
    for (std::size_t lane = 0; lane < BoneGroup::width; lane += row_step) {
      const float* from[row_step];
      for (std::size_t i = 0; i < row_step; ++i) from[i] = model[box.bones[lane + i].value].rows[0];
      const Points min = load_triples(box.min, lane), max = load_triples(box.max, lane);
      x.include(rows_of(0, from), min, max);
      y.include(rows_of(1, from), min, max);
      z.include(rows_of(2, from), min, max);
    }
  }
  return {{x.low(), y.low(), z.low()}, {x.high(), y.high(), z.high()}};
}

std::uint16_t highest(std::span<const JointIndex> joints) noexcept {
  const hn::ScalableTag<std::uint16_t> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  auto most = hn::Zero(d);
  for (; joints.size() >= lanes; joints = joints.subspan(lanes))
    most = hn::Max(most, hn::LoadU(d, &joints[0].value));
  std::uint16_t found[lanes];
  hn::StoreU(most, d, found);
  for (const JointIndex joint : joints) found[0] = math::max(found[0], joint.value);
  return *std::max_element(found, found + lanes);
}

HWY_INLINE void blend_matrices(const Matrix* matrices, const JointIndex* joints, const float* weights,
                               std::size_t influences, Matrix& out) {
  const hn::CappedTag<float, 4> d;
  for (std::size_t column = 0; column < 4; column += hn::MaxLanes(d)) {
    Triples<decltype(hn::Zero(d))> total{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::size_t i = 0; i < influences; ++i) {
      const auto& rows = matrices[joints[i].value].rows;
      const decltype(total) next{hn::LoadU(d, rows[0] + column), hn::LoadU(d, rows[1] + column),
                                 hn::LoadU(d, rows[2] + column)};
      total = sum(total, times(next, hn::Set(d, weights[i])));
    }
    hn::StoreU(total.x, d, out.rows[0] + column);
    hn::StoreU(total.y, d, out.rows[1] + column);
    hn::StoreU(total.z, d, out.rows[2] + column);
  }
}

HWY_INLINE Points load_points(const Vec3* from, std::size_t count) {
  Vec3 padded[row_step];
  if (count < row_step) from = std::copy_n(from, count, padded) - count;
  Points points;
  hn::LoadInterleaved3(RowTag(), reinterpret_cast<const float*>(from), points.x, points.y, points.z);
  return points;
}

HWY_INLINE void store_points(const Points& points, std::size_t count, Vec3* to) {
  Vec3 padded[row_step];
  hn::StoreInterleaved3(points.x, points.y, points.z, RowTag(),
                        reinterpret_cast<float*>(count < row_step ? padded : to));
  if (count < row_step) std::copy_n(padded, count, to);
}

/// Transforms normals by the matrix of cofactors, which is the inverse's transpose times the determinant.
HWY_INLINE Points turn_normals(const Points& x, const Points& y, const Points& z, const Points& normal) {
  const Points across = outer(y, z);
  const Points turned{inner(across, normal), inner(outer(z, x), normal), inner(outer(x, y), normal)};
  const RowVector size = hn::Sqrt(square(turned));
  const RowVector factor = hn::IfThenElseZero(size > splat(0), splat(1) / size);
  return times(turned, flipped_by(factor, inner(across, x)));
}

void write_vertices(const Matrix* matrices, const BindVertices& mesh, Vec3* positions,
                    Vec3* normals) noexcept {
  Matrix blended[row_step];
  const float* from[row_step];
  for (std::size_t i = 0; i < row_step; ++i) from[i] = blended[i].rows[0];
  for (std::size_t first = 0; first < mesh.positions.size(); first += row_step) {
    const std::size_t count = math::min(row_step, mesh.positions.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = (first + i) * mesh.influences;
      blend_matrices(matrices, &mesh.joints[at], &mesh.weights[at], mesh.influences, blended[i]);
    }
    const auto x = rows_of(0, from), y = rows_of(1, from), z = rows_of(2, from);
    const Points p = load_points(&mesh.positions[first], count);
    store_points({inner(axes_of(x), p) + x.w, inner(axes_of(y), p) + y.w, inner(axes_of(z), p) + z.w}, count,
                 positions + first);
    if (normals == nullptr) continue;
    store_points(turn_normals(axes_of(x), axes_of(y), axes_of(z), load_points(&mesh.normals[first], count)),
                 count, normals + first);
  }
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom {
namespace {

Error too_short(std::size_t has, std::string_view what, std::size_t needed) {
  return Error(ErrorCode::bad_argument, "there are ", has, " ", what, "; ", needed, " are needed");
}

}  // namespace

Status skin_matrices(const Skeleton& skeleton, std::size_t skin, std::span<const Matrix> model,
                     std::span<Matrix> out) noexcept {
  const SkeletonData& data = skeleton.data();
  if (skin >= data.skins.size())
    return Error(ErrorCode::not_found, "no skin ", skin, "; the skeleton has ", data.skins.size());
  if (model.size() < data.bones.size())
    return too_short(model.size(), "model-space matrices", data.bones.size());
  if (const std::size_t joints = data.skins[skin].joints.size(); out.size() < joints)
    return too_short(out.size(), "places for skin matrices", joints);
  const StandardFloatMode mode;
  LISSOM_DISPATCH(write_palette)(data.skins[skin], model.data(), out.data());
  return {};
}

Bounds pose_bounds(const Skeleton& skeleton, std::span<const Matrix> model) noexcept {
  if (model.size() < skeleton.bone_count()) return {};
  const StandardFloatMode mode;
  return LISSOM_DISPATCH(bounds_of)(skeleton.data().boxes, model);
}

Status skin_vertices(std::span<const Matrix> matrices, const BindVertices& mesh, std::span<Vec3> positions,
                     std::span<Vec3> normals) noexcept {
  const std::size_t count = mesh.positions.size();
  if (mesh.influences == 0 ||
      mesh.joints.size() != std::uint64_t{count} * math::min<std::size_t>(mesh.influences, UINT32_MAX) ||
      mesh.weights.size() != mesh.joints.size()) {
    return Error(ErrorCode::bad_argument, mesh.joints.size(), " joints and ", mesh.weights.size(),
                 " weights are not ", mesh.influences, " each for ", count, " vertices");
  }
  if (positions.size() < count) return too_short(positions.size(), "places for positions", count);
  if (!normals.empty() && normals.size() < count)
    return too_short(normals.size(), "places for normals", count);
  if (!normals.empty() && mesh.normals.size() < count)
    return too_short(mesh.normals.size(), "normals", count);
  if (count == 0) return {};
  if (const std::size_t last = LISSOM_DISPATCH(highest)(mesh.joints); last >= matrices.size())
    return too_short(matrices.size(), "skin matrices", last + 1);
  const StandardFloatMode mode;
  LISSOM_DISPATCH(write_vertices)(matrices.data(), mesh, positions.data(),
                                  normals.empty() ? nullptr : normals.data());
  return {};
}

}  // namespace lissom
#endif
