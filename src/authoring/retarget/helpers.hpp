#pragma once
#include "authoring/retarget/poser.hpp"

namespace lissom::retargeting {

/// The bones beside the body, such as "ik_foot_l" and "handIK.r", each on the part that it stands for.
/// `chosen` bones are left to the user's map.
std::vector<Attachment> find_helpers(const Stance& target, const std::vector<bool>& chosen);

}  // namespace lissom::retargeting
