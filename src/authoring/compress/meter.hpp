#pragma once
#include "authoring/compress/rig.hpp"

namespace lissom::compression {

/// At most how many metres something below a bone moves for each radian, unit of translation or unit of
/// scale.
struct Levers {
  float rotation = 0, translation = 0, scale = 0;
  float of_component(std::size_t index) const { return index < 3 ? translation : scale; }
};

/// Measures how far a lossy pose is from an exact one, through the hierarchy: the furthest that any point of
/// a sphere around any bone is moved. Poses are in the rig's order.
class Meter {
 public:
  explicit Meter(const Rig& rig) : rig_(&rig), bones_(rig.size()) {}

  void set_exact(std::span<const Transform> pose);
  void set_lossy(std::size_t bone, const Transform& local);
  void set_lossy(std::span<const Transform> pose);

  /// The worst error of all the bones, or `floor` if that is more. It is quicker the higher `floor` is.
  float error(float floor = 0);
  /// The same for one bone and those below it.
  float error_below(std::size_t bone, float floor = 0);

  /// The error that rounding to floats alone may cause in the exact pose.
  float noise() const;

  /// Raises `levers` to what they are in the exact pose, which must be passed again.
  void widen(std::span<const Transform> pose, std::span<Levers> levers) const;

 private:
  struct Bone {
    Matrix exact, lossy_local, lossy;
    float radii[4] = {};  ///< Of the sphere, along the bone's own axes; the last is 1, for the translation.
  };

  void place(std::size_t bone);
  float error_of(std::size_t first, std::size_t end, float floor);

  const Rig* rig_;
  std::vector<Bone> bones_;
  std::vector<std::size_t> path_;
};

}  // namespace lissom::compression
