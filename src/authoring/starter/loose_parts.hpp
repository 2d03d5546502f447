#pragma once
// Finds what should swing on a rig that does not say so itself.
#include <map>

#include "authoring/starter/rest_rig.hpp"

namespace lissom::starter {

enum class LooseKind : std::uint8_t { hair, skirt, cape, tail, pendant };

/// One chain.
struct LoosePart {
  LooseKind kind{};
  std::string_view word;  ///< What its name calls it, if anything. Only chains of one word are linked.
  BoneIndex top;
  BoneIndex end;             ///< None if it forks.
  std::vector<Vec3> points;  ///< In model space: where each bone of its first line ends.
};

/// By VRM 1.0's names.
using BodyParts = std::map<std::string, BoneIndex, std::less<>>;

/// From the feet to the top of the head, or 0 if the body lacks hips or a head.
float body_height(const RestRig& rig, const BodyParts& body);

/// Goes by the bones' names, and on a humanoid also by where a chain hangs and which way it points.
std::vector<LoosePart> find_loose_parts(const RestRig& rig, const BodyParts& body);

}  // namespace lissom::starter
