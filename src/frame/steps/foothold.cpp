#include "frame/steps/foothold.hpp"

namespace lissom {

void keep_foothold(CharacterData& character) noexcept {
  const KeptPoses kept(character.graph(), character.kept_poses.at());
  const Surroundings& around = character.state.inputs.surroundings;
  const Schedule& schedule = character.state.schedule;
  Foothold& foothold = *kept.foothold;
  // Without two poses to interpolate there is nothing to keep, and a snapshot may not have held the foothold.
  // A held pose is carried along the stairs, so it has to rise with the character.
  if (character.state.presentation.kept_poses() < 2) foothold = {};
  const double risen =
      around.transform.position.y - std::exchange(foothold.altitude, around.transform.position.y);
  const float drop = foothold.weight * (static_cast<float>(risen) - foothold.lift_rate * character.plan.dt) /
                     around.transform.scale.y;
  if (character.plan.is_due) {
    foothold.weight = 0;
    foothold.lateness = schedule.interpolates != 0 ? 1 - 1 / static_cast<float>(schedule.every) : 0;
  }
  // No stair is a metre high.
  if (drop == 0 || !(std::fabs(drop) < 1) || around.teleported != 0 || around.shift[1] != 0) return;

  const Skeleton& skeleton = character.graph().skeleton;
  for (std::size_t i = 0; i < skeleton.bone_count(); ++i) {
    if (skeleton.parent(CompactIndex(i))) continue;
    for (BoneGroup* pose : {kept.shown, kept.newest})
      pose[i / BoneGroup::width].translation[1][i % BoneGroup::width] -= drop;
  }
  kept.extents->shown = kept.extents->target = {UINT32_MAX, PoseParts::all()};
}

}  // namespace lissom
