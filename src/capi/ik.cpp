#include "lissom/ik.hpp"

#include "capi/objects.hpp"
#include "lissom/c/pose.h"

namespace lissom::capi {
namespace {

/// LISSOM_NONE stays none.
Result<CompactIndex> compact_bone(const Skeleton& skeleton, std::uint32_t bone) {
  if (bone == LISSOM_NONE) return CompactIndex();
  LISSOM_TRY(check_index("bone", bone, skeleton.bone_count()));
  return skeleton.compact(BoneIndex(bone));
}

Status give_miss(const Result<float>& miss, float* out) {
  float unwanted = 0;
  return give(miss, out != nullptr ? out : &unwanted);
}

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_two_bone_ik_options lissom_default_two_bone_ik_options(void) {
  constexpr TwoBoneIkOptions usual;
  return {.end = LISSOM_NONE,
          .joint = LISSOM_NONE,
          .root = LISSOM_NONE,
          .keeps_rotation = usual.keeps_rotation,
          .stretch = usual.stretch,
          .weight = usual.weight};
}

lissom_aim_ik_options lissom_default_aim_ik_options(void) {
  constexpr AimIkOptions usual;
  return {.bone = LISSOM_NONE, .limit = usual.limit, .weight = usual.weight};
}

lissom_chain_ik_options lissom_default_chain_ik_options(void) {
  constexpr ChainIkOptions usual;
  return {.root = LISSOM_NONE,
          .tip = LISSOM_NONE,
          .limit = usual.limit,
          .iterations = usual.iterations,
          .tolerance = usual.tolerance,
          .weight = usual.weight};
}

lissom_status lissom_solve_two_bone_ik(lissom_context* context, lissom_pose pose,
                                       const lissom_two_bone_ik_options* options, float* miss) {
  return with(context, pose, {options}, [&](const SkeletonPose& self) -> Status {
    LISSOM_LET(given, options_of(options));
    LISSOM_LET(end, compact_bone(self.skeleton, given.end));
    LISSOM_LET(joint, compact_bone(self.skeleton, given.joint));
    LISSOM_LET(root, compact_bone(self.skeleton, given.root));
    return give_miss(
        solve_two_bone_ik(self.skeleton, self.pose,
                          {end, joint, root, from_c(given.target), from_c(given.pole), given.has_pole,
                           given.keeps_rotation, given.softness, given.stretch, given.weight}),
        miss);
  });
}

lissom_status lissom_solve_aim_ik(lissom_context* context, lissom_pose pose,
                                  const lissom_aim_ik_options* options, float* miss) {
  return with(context, pose, {options}, [&](const SkeletonPose& self) -> Status {
    LISSOM_LET(given, options_of(options));
    LISSOM_LET(bone, compact_bone(self.skeleton, given.bone));
    return give_miss(solve_aim_ik(self.skeleton, self.pose,
                                  {bone, from_c(given.target), from_c(given.axis), from_c(given.up),
                                   given.limit, given.weight}),
                     miss);
  });
}

lissom_status lissom_solve_chain_ik(lissom_context* context, lissom_pose pose,
                                    const lissom_chain_ik_options* options, float* miss) {
  return with(context, pose, {options}, [&](const SkeletonPose& self) -> Status {
    LISSOM_LET(given, options_of(options));
    LISSOM_LET(root, compact_bone(self.skeleton, given.root));
    LISSOM_LET(tip, compact_bone(self.skeleton, given.tip));
    return give_miss(solve_chain_ik(self.skeleton, self.pose,
                                    {root, tip, from_c(given.target), given.limit, given.iterations,
                                     given.tolerance, given.weight}),
                     miss);
  });
}
