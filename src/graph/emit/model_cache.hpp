#pragma once
#include "base/arena.hpp"
#include "lissom/pose.hpp"

namespace lissom {

/// Model-space matrices for PosePass::model, filled on demand. A node may write to its pose in any way, so
/// each entry remembers the local transform that it was made from, and is good for as long as that and its
/// parent's entry stay the same.
class ModelCache {
 public:
  ModelCache(Arena& arena, std::size_t bones) noexcept
      : entries_(arena.array<Entry>(bones)), path_(arena.array<CompactIndex>(bones)) {}

  Matrix get(const Skeleton& skeleton, ConstPoseView pose, CompactIndex bone) noexcept;

 private:
  struct Entry {
    Matrix model;
    Transform local;
    std::uint64_t version = 0, parent_version = 0;  ///< No two matrices ever have one version; 0 is none.
  };

  std::span<Entry> entries_;
  std::span<CompactIndex> path_;
  std::uint64_t last_version_ = 0;
};

}  // namespace lissom
