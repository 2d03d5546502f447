#pragma once
#include <span>
#include <string_view>

namespace lissom {

inline constexpr std::size_t longest_sided_name = 256;

/// The name with left and right exchanged, written into `buffer`: "hand.L", "LeftFoot", "l_wrist", "Bip01 R
/// Calf", "eyeBlinkLeft". A name that has no side, or does not fit, comes back as it is.
std::string_view other_side(std::string_view name, std::span<char> buffer) noexcept;

/// Whether two names are equal but for digits and punctuation. Exporters number bones as they go, so that
/// "LeftLeg_015" is opposite "RightLeg_019".
bool have_same_letters(std::string_view one, std::string_view other) noexcept;

/// Whether `name` has the lower-case `word` in it, in either case.
bool mentions(std::string_view name, std::string_view word) noexcept;
/// The same for a word on its own: "ArmRoll" has "roll", and "Troll" does not.
bool has_word(std::string_view name, std::string_view word) noexcept;

}  // namespace lissom
