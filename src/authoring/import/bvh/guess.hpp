#pragma once
// BVH states neither its unit nor its up axis.
#include "lissom/model.hpp"

namespace lissom::bvh {

struct EndSite {
  BoneIndex joint;
  Vec3 offset;
};

/// Brings a model as the file has it to metres and Y up, and notes whatever `options` left to be guessed.
void settle_space(Model& model, std::span<const EndSite> ends, const ImportOptions& options);

}  // namespace lissom::bvh
