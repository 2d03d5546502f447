#pragma once
// What a graph file says about a ragdoll's bodies, and the blob that the authoring library makes of that.
#include "lissom/fields.hpp"
#include "lissom/ragdoll_types.hpp"

namespace lissom::ragdoll {

/// Degrees, from the least to the most.
struct AngleRange {
  float ends[2] = {};
  bool is_given = false;
};

/// A number that is 0 is left to the fitting.
struct BodyEdit {
  std::string_view bone;
  bool is_wanted = true, has_a = false, has_b = false;
  Vec3 a, b;
  float radius = 0, mass = 0, max_torque = 0;
  AngleRange twist, side, bend;
};

struct Edits {
  void describe(Fields& fields);

  std::span<BodyEdit> bodies;
  std::span<std::span<std::string_view>> ignored;
  float mass = 0, thickness = 1;
  bool only_listed = false;
};

/// The bodies follow it, and then the pairs.
struct BlobHeader {
  static constexpr std::uint32_t version = 1;
  std::uint32_t bodies = 0, pairs = 0;
  Vec3 forward;  ///< The way that the first body faces, in its own frame.
};

}  // namespace lissom::ragdoll
