// Turning pose sharing on and off, and the memory for it.
#include <algorithm>
#include <bit>

#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"

namespace lissom {
namespace {

/// Gives the crowd tables that are large enough for its size and for a skeleton of that many bones.
Status make_tables(CrowdData& crowd, std::size_t bones) {
  const std::size_t count = std::bit_ceil(math::clamp<std::size_t>(crowd.size / 2, 64, 4096));
  const SharedPoses* old = crowd.shared_poses;
  if (old != nullptr && old->count >= count && old->bones >= bones) return {};
  auto* fresh = create_object<SharedPoses>(crowd.allocator, crowd.allocator);
  if (fresh == nullptr) return out_of_memory();
  fresh->count = count;
  fresh->bones = math::max(bones, old != nullptr ? old->bones : 0);
  fresh->tables = fresh->arena.array<SharedPoseTable>(crowd.parallel_for.workers);
  for (SharedPoseTable& table : fresh->tables) table.allocate(fresh->arena, count, fresh->bones);
  if (fresh->arena.failed()) {
    destroy_object(crowd.allocator, fresh);
    return out_of_memory();
  }
  for (CharacterData* member : crowd.members()) member->take_own_pose();
  fresh->outgrown = std::exchange(crowd.shared_poses, fresh);
  return {};
}

}  // namespace

void CharacterData::take_own_pose() noexcept {
  for (PoseResults* results : {&memory.outputs.front, &memory.outputs.back}) {
    if (results->shared != nullptr)
      std::copy_n(results->shared->model, graph().skeleton.bone_count(), results->model);
    results->share(nullptr);
  }
}

Status Character::set_pose_sharing(const PoseSharing& sharing) noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("set_pose_sharing"));
  const bool is_on = sharing.time_step != 0;
  if (is_on && !(sharing.time_step >= 1e-3F && sharing.time_step <= 10 && sharing.weight_step >= 1e-3F &&
                 sharing.weight_step <= 1)) {
    return Error(ErrorCode::bad_argument,
                 "pose sharing takes a time step of 0, or from 0.001 to 10 seconds, and a weight step from "
                 "0.001 to 1");
  }
  if (is_on) LISSOM_TRY(make_tables(data_->crowd(), graph().skeleton().bone_count()));
  if (!is_on) data_->take_own_pose();
  data_->uses.shared_poses = is_on;
  data_->sharing = sharing;
  // A whole number of steps must make 1, or a full layer would be rounded down.
  if (is_on) data_->sharing.weight_step = 1 / std::floor(1 / sharing.weight_step + 0.5F);
  return {};
}

}  // namespace lissom
