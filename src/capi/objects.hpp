#pragma once
// The C++ object behind each type of handle, and the helpers that several files share.
#include "capi/call.hpp"
#include "capi/convert.hpp"
#include "lissom/c/character.h"
#include "lissom/c/graph.h"
#include "lissom/crowd.hpp"
#include "lissom/leader_pose.hpp"

namespace lissom::capi {

struct SkeletonPose {
  Skeleton skeleton;
  Pose pose;
};

struct CrowdObject : Crowd {
  bool frame_open = false;
};

struct CharacterObject : Character {
  lissom_context* context = nullptr;
  lissom_character handle{};
  lissom_crowd crowd{};
  lissom_character_callbacks callbacks{};
};

// clang-format off
template <> struct Traits<lissom_skeleton> : HandleOf<Kind::skeleton, Skeleton> {};
template <> struct Traits<lissom_clip> : HandleOf<Kind::clip, Clip> {};
template <> struct Traits<lissom_clip_set> : HandleOf<Kind::clip_set, ClipSet> {};
template <> struct Traits<lissom_pose> : HandleOf<Kind::pose, SkeletonPose> {};
template <> struct Traits<lissom_leader_pose> : HandleOf<Kind::leader_pose, LeaderPose> {};
template <> struct Traits<lissom_graph> : HandleOf<Kind::graph, Graph> {};
template <> struct Traits<lissom_character> : HandleOf<Kind::character, CharacterObject> {};
template <> struct Traits<lissom_crowd> : HandleOf<Kind::crowd, CrowdObject> {};
// clang-format on

/// Fails unless the pose belongs to `skeleton`.
Result<PoseView> find_pose(const lissom_context* context, lissom_pose pose,
                           const Skeleton& skeleton) noexcept;
/// Writes the transforms in BoneIndex order. Bones that a LOD's pose lacks get their rest transform.
Status write_transforms(const Skeleton& skeleton, ConstPoseView pose, lissom_transform* out,
                        std::size_t capacity) noexcept;

Result<CharacterOptions> from_c(const lissom_character_options* given) noexcept;
Result<FrameOptions> frame_options_of(lissom_frame_flags flags) noexcept;
Status add_character(lissom_context* context, Result<Character> made, lissom_crowd crowd,
                     lissom_character* out) noexcept;
lissom_event to_c(const Event& event, lissom_character character) noexcept;
/// Copies events as lissom_characters_events specifies.
Status write_events(const lissom_context* context, std::span<const lissom_character> characters,
                    lissom_event* out, std::size_t capacity, std::size_t& total) noexcept;
/// Fails inside a callback, or if the crowd still exists and has a frame open.
Status check_between_frames(const lissom_context* context, lissom_crowd crowd) noexcept;

/// Owns everything that a converted GraphOptions points to.
class HeldGraphOptions {
 public:
  explicit HeldGraphOptions(const lissom_context* context) noexcept
      : context_(context), arena_(context->handles.allocator()) {}
  /// The returned options are valid as long as this object is.
  Result<GraphOptions> convert(const lissom_graph_options* given) noexcept;

 private:
  const lissom_context* context_;
  Arena arena_;
  lissom_graph_options given_{};
  Graph host_;
};

}  // namespace lissom::capi
