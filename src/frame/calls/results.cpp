// What a character gives back.
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "lissom/skinning.hpp"

namespace lissom {

const Graph& Character::graph() const noexcept { return data_->memory.graph; }
std::span<const Matrix> Character::model_pose() const noexcept { return data_->model(); }
std::span<const float> Character::curves() const noexcept {
  return {data_->memory.outputs.front.curves, data_->graph().curve_rests.size()};
}
Bounds Character::bounds() const noexcept { return pose_bounds(graph().skeleton(), model_pose()); }

RootMotion Character::root_motion() const noexcept {
  if (!data_->uses.convention) return data_->memory.outputs.motion;
  const StandardFloatMode mode;
  return data_->to_host().root_motion(data_->memory.outputs.motion);
}

ConstPoseView Character::local_pose() const noexcept {
  const BoneGroup* groups = data_->memory.outputs.front.local;
  return {groups, groups != nullptr ? graph().skeleton().bone_count() : 0};
}

Matrix Character::socket(SocketId id) const noexcept {
  const GraphData& graph = data_->graph();
  if (id.value >= graph.sockets.size()) return {};
  const StandardFloatMode mode;
  const Socket& socket = graph.sockets.items()[id.value];
  const BoneIndex bone = graph.skeleton.bone(socket.bone);
  // Scale that the rig has baked in is taken out, so that what is attached keeps its size.
  const auto undo = [&](int axis) {
    return 1 / math::max(length(column(graph.host_skeleton.rest_matrices()[bone.value], axis)), 1e-12F);
  };
  return model_pose()[bone.value] * to_matrix({.scale = {undo(0), undo(1), undo(2)}}) *
         to_matrix(data_->uses.convention ? data_->to_host().transform(socket.offset) : socket.offset);
}

Vec3 Character::root_translation() const noexcept {
  const StandardFloatMode mode;
  const BoneIndex bone = data_->graph().motion_bone;
  return column(model_pose()[bone.value], 3) - column(graph().skeleton().rest_matrices()[bone.value], 3);
}

std::span<const Matrix> Character::barrier_pose() const noexcept {
  const bool is_paused =
      data_->crowd().phase.load(std::memory_order_relaxed) == FramePhase::open && data_->progress.has_paused;
  return {data_->memory.barrier.model, is_paused ? graph().skeleton().bone_count() : 0};
}

Status Character::write_skin_matrices(std::size_t skin, std::span<Matrix> out) const noexcept {
  return skin_matrices(graph().skeleton(), skin, model_pose(), out);
}

Status Character::set_skin_target(std::size_t skin, std::span<Matrix> out) noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("set_skin_target"));
  std::uint8_t& count = data_->uses.skin_targets;
  std::size_t at = 0;
  while (at < count && data_->skin_targets[at].skin != skin) ++at;
  if (out.empty()) {
    if (at < count) data_->skin_targets[at] = data_->skin_targets[--count];
    return {};
  }
  if (at == std::size(data_->skin_targets))
    return Error(ErrorCode::over_limit, "a character has at most ", at,
                 " skin targets; use write_skin_matrices for more");
  LISSOM_TRY(write_skin_matrices(skin, out));
  data_->skin_targets[at] = {out, skin};
  count += at == count ? 1 : 0;
  return {};
}

Status Character::set_pose_target(std::span<Matrix> out) noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("set_pose_target"));
  const std::size_t bones = graph().skeleton().bone_count();
  if (!out.empty() && out.size() < bones)
    return Error(ErrorCode::bad_argument, "the target holds ", out.size(), " matrices, and must hold ",
                 bones);
  if (!out.empty() && reinterpret_cast<std::uintptr_t>(out.data()) % cache_line != 0)
    return Error(ErrorCode::bad_argument, "the target must be aligned to ", cache_line, " bytes");
  PoseTarget& target = data_->pose_target;
  data_->take_own_pose();
  if (!target.out.empty()) target.detach(data_->memory.outputs, bones);
  target.out = out;
  if (!out.empty()) target.attach(data_->memory.outputs, bones);
  return {};
}

std::span<const Event> Character::events() const noexcept {
  const CrowdData& crowd = data_->crowd();
  const FramePhase phase = crowd.phase.load(std::memory_order_relaxed);
  return phase == FramePhase::closed || phase == FramePhase::finishing ? data_->memory.outputs.events.items()
                                                                       : std::span<const Event>();
}

std::uint64_t Character::hash() const noexcept {
  return hash_items(std::span(&transform(), 1), hash_items(curves(), hash_items(model_pose())));
}

}  // namespace lissom
