#pragma once
#include <vector>

#include "lissom/compress.hpp"

namespace lissom::compression {

/// Is told how much of a step is done, from 0 to 1.
using Progress = std::function<void(double fraction)>;

/// Translation x, y, z, then scale x, y, z.
inline constexpr std::size_t vector_components = 6;

inline float& component(Transform& transform, std::size_t index) {
  Vec3& vector = index < 3 ? transform.translation : transform.scale;
  return index % 3 == 0 ? vector.x : index % 3 == 1 ? vector.y : vector.z;
}
inline float component(const Transform& transform, std::size_t index) {
  return component(const_cast<Transform&>(transform), index);
}

/// A skeleton in depth-first order, so that each subtree is a range, with a raw clip's keys bound to it.
struct Rig {
  static constexpr std::size_t no_parent = SIZE_MAX;
  struct Joint {
    CompactIndex compact;
    std::size_t parent = no_parent, end = 0;  ///< `end` is just past its last descendant.
    Transform rest;
    Vec3 rest_size;  ///< The lengths of its axes in model space.
    const Keys *translation = nullptr, *rotation = nullptr, *scale = nullptr;
    bool varies = false;
    bool moves = false;  ///< It varies, or a bone above it does.

    Transform at(double time) const;
  };

  Rig(const RawClip& clip, const Skeleton& skeleton, float tolerance);
  std::size_t size() const { return joints.size(); }

  std::vector<Joint> joints;
  float tolerance = 0;
  float shell = 0;  ///< How far from each bone error is measured.
};

/// Whether two keys differ, or a tangent leads away from them.
bool varies(const Keys& keys);

}  // namespace lissom::compression
