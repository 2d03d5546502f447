#pragma once
#include <span>
#include <string_view>

namespace lissom {

/// The name with left and right exchanged, written into `buffer`: "hand.L", "LeftFoot", "l_wrist", "Bip01 R
/// Calf", "eyeBlinkLeft". A name that has no side, or does not fit, comes back as it is.
std::string_view other_side(std::string_view name, std::span<char> buffer) noexcept;

}  // namespace lissom
