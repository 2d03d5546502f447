#pragma once

/// Every kind of node. Each is defined in the file of its name, as `const NodeType NAME_node`.
#define LISSOM_NODES(X) \
  X(additive)           \
  X(aim_offset)         \
  X(blend)              \
  X(blend_space)        \
  X(blink)              \
  X(body_ik)            \
  X(chain_ik)           \
  X(clip)               \
  X(distance_match)     \
  X(dynamics)           \
  X(clip_at)            \
  X(constraints)        \
  X(copy_bone)          \
  X(foot_lock)          \
  X(foot_placement)     \
  X(gaze)               \
  X(inertial)           \
  X(input)              \
  X(layered_blend)      \
  X(linked)             \
  X(look_at)            \
  X(mirror)             \
  X(modify_bone)        \
  X(motion_matching)    \
  X(multi_blend)        \
  X(orientation_warp)   \
  X(pose_driver)        \
  X(ragdoll)            \
  X(random)             \
  X(rest)               \
  X(select)             \
  X(set_curves)         \
  X(slot)               \
  X(state_machine)      \
  X(stride_warp)        \
  X(turn_in_place)      \
  X(two_bone_ik)
