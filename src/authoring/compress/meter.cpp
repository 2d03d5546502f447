#include "authoring/compress/meter.hpp"

#include <limits>

namespace lissom::compression {
namespace {

float largest(Vec3 v) { return math::max(math::max(std::fabs(v.x), std::fabs(v.y)), std::fabs(v.z)); }

/// A point that is `shell` away now must be held, and so must one that was at rest, within reason. An axis
/// that shrinks to nothing would need endless precision, so it is taken at a fiftieth of its length at rest.
float radius(float shell, float size, float rest_size) {
  const float usual = rest_size > 1e-12F ? rest_size : 1;
  return shell / math::max(math::clamp(usual, size / 4, size), usual / 50);
}

}  // namespace

void Meter::set_exact(std::span<const Transform> pose) {
  for (std::size_t i = 0; i < bones_.size(); ++i) {
    const Rig::Joint& joint = rig_->joints[i];
    Bone& bone = bones_[i];
    bone.exact = to_matrix(pose[i]);
    if (joint.parent != Rig::no_parent) bone.exact = bones_[joint.parent].exact * bone.exact;
    const float rest[] = {joint.rest_size.x, joint.rest_size.y, joint.rest_size.z};
    for (int axis = 0; axis < 3; ++axis)
      bone.radii[axis] = radius(rig_->shell, length(column(bone.exact, axis)), rest[axis]);
    bone.radii[3] = 1;
  }
}

void Meter::set_lossy(std::size_t bone, const Transform& local) {
  bones_[bone].lossy_local = to_matrix(local);
}

void Meter::set_lossy(std::span<const Transform> pose) {
  for (std::size_t i = 0; i < bones_.size(); ++i) set_lossy(i, pose[i]);
}

void Meter::place(std::size_t bone) {
  const std::size_t parent = rig_->joints[bone].parent;
  Bone& here = bones_[bone];
  here.lossy = parent != Rig::no_parent ? bones_[parent].lossy * here.lossy_local : here.lossy_local;
}

float Meter::error(float floor) { return error_of(0, bones_.size(), floor); }

float Meter::error_below(std::size_t bone, float floor) {
  path_.clear();
  for (std::size_t up = rig_->joints[bone].parent; up != Rig::no_parent; up = rig_->joints[up].parent)
    path_.push_back(up);
  for (std::size_t i = path_.size(); i-- > 0;) place(path_[i]);
  return error_of(bone, rig_->joints[bone].end, floor);
}

float Meter::error_of(std::size_t first, std::size_t end, float floor) {
  float worst = floor * floor;
  for (std::size_t i = first; i < end; ++i) {
    place(i);
    const Bone& bone = bones_[i];
    // A point at u on the unit sphere is off by d + A u, where `off` is [A d].
    Matrix off;
    float squares[4] = {};
    for (int row = 0; row < 3; ++row) {
      for (int k = 0; k < 4; ++k) {
        off.rows[row][k] = (bone.lossy.rows[row][k] - bone.exact.rows[row][k]) * bone.radii[k];
        squares[k] += off.rows[row][k] * off.rows[row][k];
      }
    }
    const float all_axes = squares[0] + squares[1] + squares[2];
    if (squares[3] + all_axes + 2 * std::sqrt(squares[3] * all_axes) <= worst) continue;
    // |d + A u|^2 is at most |d|^2 + 2 |A'd| plus the largest eigenvalue of A'A, which its spread bounds.
    const Vec3 x = column(off, 0), y = column(off, 1), z = column(off, 2), d = column(off, 3);
    const float mean = all_axes / 3;
    const Vec3 along{squares[0] - mean, squares[1] - mean, squares[2] - mean},
        across{dot(x, y), dot(y, z), dot(z, x)};
    const float eigenvalue = mean + std::sqrt((dot(along, along) + 2 * dot(across, across)) * (2.0F / 3));
    const float square = squares[3] + 2 * length({dot(x, d), dot(y, d), dot(z, d)}) + eigenvalue;
    if (!std::isfinite(square)) return std::numeric_limits<float>::infinity();
    worst = math::max(worst, square);
  }
  return worst > floor * floor ? std::sqrt(worst) : floor;
}

float Meter::noise() const {
  float furthest = rig_->shell;
  for (std::size_t i = 0; i < bones_.size(); ++i) {
    const Vec3 origin = column(bones_[i].exact, 3);
    if (!is_finite(origin)) return std::numeric_limits<float>::infinity();
    if (rig_->joints[i].moves) furthest = math::max(furthest, largest(origin));
  }
  return furthest * 1e-6F;
}

void Meter::widen(std::span<const Transform> pose, std::span<Levers> levers) const {
  std::vector<float> reach(bones_.size());  // In each bone's own space.
  for (std::size_t i = bones_.size(); i-- > 0;) {
    const std::size_t parent = rig_->joints[i].parent;
    const float* radii = bones_[i].radii;
    reach[i] = math::max(reach[i], largest({radii[0], radii[1], radii[2]}));
    const float scaled_reach = reach[i] * largest(pose[i].scale);
    float size = 1;
    if (parent != Rig::no_parent) {
      const Matrix& above = bones_[parent].exact;
      size = largest({length(column(above, 0)), length(column(above, 1)), length(column(above, 2))});
      reach[parent] = math::max(reach[parent], length(pose[i].translation) + scaled_reach);
    }
    levers[i] = {math::max(levers[i].rotation, size * scaled_reach), math::max(levers[i].translation, size),
                 math::max(levers[i].scale, size * reach[i])};
  }
}

}  // namespace lissom::compression
