#pragma once
// The legs of a rig with two or four, and the curves that say when each is planted.
#include <array>

#include "lissom/skeleton.hpp"

namespace lissom {

/// The curves that are found as clips are loaded: in the order of RigLegs, and then those of the toes.
inline constexpr std::string_view contact_curves[] = {"contact/leftFoot", "contact/rightFoot",
                                                      "contact/leftHand", "contact/rightHand",
                                                      "contact/leftToes", "contact/rightToes"};

struct RigLeg {
  CompactIndex hip, knee;
  CompactIndex ankle;        ///< On some rigs it is an IK handle, which is not under the knee.
  CompactIndex toe;          ///< The ball of the foot; may be none.
  std::string_view contact;  ///< Such as "contact/leftFoot".
};

struct RigLegs {
  std::span<const RigLeg> all() const { return {legs.data(), count}; }

  /// The left and the right, then the front pair of a rig that rests on all fours.
  std::array<RigLeg, 4> legs;
  std::size_t count = 0;
};

/// Goes by the bones' names, or else by the rig's shape. A rig with no knees has no legs. Fails only for want
/// of memory.
Result<RigLegs> find_legs(const Skeleton& skeleton, const Allocator& allocator) noexcept;

/// Fills in the knee, the hip and the toe where a file has left them out. Fails if the ankle has too few
/// bones above it.
Status complete_leg(RigLeg& leg, const RigLegs& found, const Skeleton& skeleton) noexcept;

bool is_named_as_a_foot(std::string_view name) noexcept;

/// Whether the foot does not hang from its knee, as one that is its own IK handle does not.
bool has_loose_foot(const Skeleton& skeleton, const RigLeg& leg) noexcept;

/// Of the thigh and the shin together.
float rest_length(const Skeleton& skeleton, const RigLeg& leg) noexcept;

/// The child that is named as a toe, or else the first; none if the ankle has no child away from itself.
CompactIndex toe_under(const Skeleton& skeleton, CompactIndex ankle) noexcept;

/// Whether it is one of `contact_curves`. A set's clips always have those, and a
/// graph that does not name them leaves them out of its own curves.
bool is_found_contact(std::string_view curve) noexcept;

/// The ankle whose contact that curve is, as it is for "contact/leftFoot" and "contact/leftToes"; or none.
CompactIndex ankle_of_contact(const RigLegs& legs, std::string_view curve) noexcept;

}  // namespace lissom
