#pragma once
// Rigs whose bones have the same names and axes, so that rotations carry over as they are.
#include "authoring/retarget/pairing.hpp"
#include "lissom/retarget.hpp"

namespace lissom::retargeting {

/// Pairs equal names, and failing that names that differ only in case or namespace.
Partners match_names(Bones source, Bones target);

enum class Likeness : std::uint8_t { unlike, same_axes, same_rig };

/// `animated` says which of the source's bones have tracks; only they and their children count.
Likeness compare_rigs(Bones source, Bones target, const Partners& partners,
                      const std::vector<bool>& animated);

/// `modes` is by the target's bones. With `from_source_rest`, what has no keys takes the source's rest.
RawClip copy_tracks(const RawClip& clip, Bones source, Bones target, const Partners& partners,
                    std::span<const TranslationMode> modes, bool from_source_rest);

/// Turns a bone further throughout a clip on `bones`.
void apply_offset(RawClip& clip, Bones bones, const TurnOffset& offset);

}  // namespace lissom::retargeting
