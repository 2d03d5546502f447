// The IK calls that need no graph. They set up on the stack what a node prepares at load.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "graph/controls/aim.hpp"
#include "graph/controls/chain.hpp"
#include "graph/controls/limb.hpp"
#include "lissom/ik.hpp"

namespace lissom {
namespace {

/// The checks that the calls share, and room for their path.
class IkCall {
 public:
  IkCall(const Skeleton& skeleton, PoseView pose) : skeleton_(skeleton), pose_(pose) {}

  /// From the skeleton's root down to `bone`.
  Result<BonePath> path_to(CompactIndex bone) {
    if (!skeleton_) return Error(ErrorCode::bad_argument, "the skeleton is an empty handle");
    if (pose_.size() > skeleton_.bone_count()) {
      return Error(ErrorCode::bad_argument, "the pose has ", pose_.size(), " bones, but the skeleton has ",
                   skeleton_.bone_count());
    }
    LISSOM_TRY(check_bone(bone));
    std::size_t first = max_ik_depth;
    for (; bone && first > 0; bone = skeleton_.parent(bone)) bones_[--first] = bone;
    if (bone) return Error(ErrorCode::over_limit, "IK moves bones that are at most ", max_ik_depth, " deep");
    return BonePath{std::span(bones_).subspan(first)};
  }

  Status check_bone(CompactIndex bone) const {
    if (bone.value < skeleton_.bone_count()) return {};
    return Error(ErrorCode::bad_argument, "a bone is not given, or is not among the skeleton's ",
                 skeleton_.bone_count());
  }

  Status check_above(CompactIndex ancestor, CompactIndex bone) const {
    LISSOM_TRY(check_bone(ancestor));
    if (is_above(skeleton_, ancestor, bone)) return {};
    return Error(ErrorCode::bad_argument, "bone ", name_of(skeleton_, ancestor), " is not above ",
                 name_of(skeleton_, bone), " in the skeleton");
  }

  static Status check_range(std::string_view name, float value, float low, float high) {
    if (value >= low && value <= high) return {};
    return Error(ErrorCode::bad_argument, "`", name, "` is ", value, " but must be from ", low, " to ", high);
  }

  static Status check_vector(std::string_view name, Vec3 vector) {
    if (length(vector) <= largest_value) return {};
    return Error(ErrorCode::bad_argument, "`", name, "` must be finite, and within a billion");
  }

 private:
  StandardFloatMode mode_;
  const Skeleton& skeleton_;
  PoseView pose_;
  CompactIndex bones_[max_ik_depth];
};

}  // namespace

Result<float> solve_two_bone_ik(const Skeleton& skeleton, PoseView pose,
                                const TwoBoneIkOptions& options) noexcept {
  IkCall call(skeleton, pose);
  LISSOM_LET(path, call.path_to(options.end));
  if (options.joint) LISSOM_TRY(call.check_bone(options.joint));
  Limb limb{.root = options.root, .joint = options.joint, .end = options.end};
  if (!limb.find_joints(skeleton)) {
    return Error(ErrorCode::bad_argument, "bone ", name_of(skeleton, limb.end),
                 " needs two bones above it; give the hand or the foot");
  }
  LISSOM_TRY(call.check_above(limb.joint, limb.end));
  LISSOM_TRY(call.check_above(limb.root, limb.joint));
  LISSOM_TRY(IkCall::check_vector("target", options.target));
  LISSOM_TRY(IkCall::check_vector("pole", options.pole));
  LISSOM_TRY(IkCall::check_range("softness", options.softness, 0, 1));
  LISSOM_TRY(IkCall::check_range("stretch", options.stretch, 1, 10));
  LISSOM_TRY(IkCall::check_range("weight", options.weight, 0, 1));

  limb.fit(skeleton, path);
  const ControlledPose controlled(pose, rest_pose(skeleton));
  if (options.weight > 0 && controlled.has(limb.joint)) {
    const Quat carried = limb.carriers().orientation(controlled).rotation;
    limb.reach(
        controlled,
        {limb.above.point_in(controlled, options.target), limb.above.point_in(controlled, options.pole),
         options.has_pole || options.pole != Vec3{}, options.softness, options.stretch, options.weight});
    if (options.keeps_rotation) limb.keep_end_rotation(controlled, carried);
  }
  return length(path.point_out(controlled) - options.target);
}

Result<float> solve_aim_ik(const Skeleton& skeleton, PoseView pose, const AimIkOptions& options) noexcept {
  IkCall call(skeleton, pose);
  LISSOM_LET(path, call.path_to(options.bone));
  LISSOM_TRY(IkCall::check_vector("target", options.target));
  LISSOM_TRY(IkCall::check_vector("axis", options.axis));
  LISSOM_TRY(IkCall::check_vector("up", options.up));
  LISSOM_TRY(IkCall::check_range("limit", options.limit, 0, 180));
  LISSOM_TRY(IkCall::check_range("weight", options.weight, 0, 1));

  Aim aim{path, options.axis, options.up, Cone(options.limit)};
  aim.fit(skeleton);
  const ControlledPose controlled(pose, rest_pose(skeleton));
  if (options.weight > 0) aim.face(controlled, options.target, options.weight);
  const Vec3 facing = normalized(path.vector_out(controlled, aim.axis));
  const Vec3 wanted = normalized(options.target - path.point_out(controlled), facing);
  return math::degrees(static_cast<float>(math::atan2(length(cross(facing, wanted)), dot(facing, wanted))));
}

Result<float> solve_chain_ik(const Skeleton& skeleton, PoseView pose,
                             const ChainIkOptions& options) noexcept {
  IkCall call(skeleton, pose);
  LISSOM_LET(path, call.path_to(options.tip));
  LISSOM_TRY(call.check_above(options.root, options.tip));
  LISSOM_TRY(IkCall::check_vector("target", options.target));
  LISSOM_TRY(IkCall::check_range("limit", options.limit, 0, 180));
  LISSOM_TRY(IkCall::check_range("iterations", static_cast<float>(options.iterations), 1, 256));
  LISSOM_TRY(IkCall::check_range("tolerance", options.tolerance, 0, largest_value));
  LISSOM_TRY(IkCall::check_range("weight", options.weight, 0, 1));
  const BonePath above = path.above(options.root);
  Chain chain{.path = {path.bones.subspan(above.bones.size())},
              .iterations = options.iterations,
              .tolerance = options.tolerance * skeleton.convention().units_per_metre};
  LISSOM_TRY(chain.fit(skeleton));

  Cone limits[Chain::max_bones];
  chain.limits = std::span(limits).first(chain.path.bones.size() - 1);
  std::fill(chain.limits.begin(), chain.limits.end(), Cone(options.limit));
  const ControlledPose controlled(pose, rest_pose(skeleton));
  if (options.weight > 0 && controlled.has(options.root))
    chain.reach(controlled, above.point_in(controlled, options.target), options.weight);
  return length(path.point_out(controlled) - options.target);
}

}  // namespace lissom
