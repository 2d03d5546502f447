#pragma once
// A raw clip's contact curves, found from its motion alone.
#include "authoring/contacts/feet.hpp"

namespace lissom::contacts {

/// Stepped keys of 0 and 1, as Foot's two curves describe them. Neither is empty.
struct FootContact {
  Keys foot, toe;
};

/// One for each of `feet`. The clip is valid.
std::vector<FootContact> find_contacts(const RawClip& clip, Bones bones, std::span<const Foot> feet);

/// Adds each foot's curves, but for those that the clip has already.
void add_curves(RawClip& clip, std::span<const Foot> feet, std::span<const FootContact> contacts);

}  // namespace lissom::contacts
