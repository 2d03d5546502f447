#pragma once
// What taking a state needs, whether it comes from a snapshot or from a packet.
#include "frame/steps/worker.hpp"

namespace lissom {

/// A checksum catches accidents; this keeps a forged state from leading anything out of range.
bool has_valid_state(const Tick& tick) noexcept;

/// Checks a blend's seconds, and allocates the poses of the character's correction if they are above 0.
Status prepare_correction(CharacterData& character, float seconds) noexcept;
/// Takes what the character shows as the old pose of its correction. If it shows nothing, or `seconds` is 0,
/// any correction ends.
void capture_correction(CharacterData& character, PoseProbe& probe, float seconds) noexcept;

}  // namespace lissom
