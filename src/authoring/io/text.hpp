#pragma once
#include <span>
#include <string>
#include <string_view>

namespace lissom {

/// A text file as UTF-8 without a byte-order mark. It reads UTF-8, and UTF-16 or UTF-32 of either order with
/// or without a mark; bytes that are none of these count as Windows-1252. Line ends stay as they are, and
/// padding after the text (zeros, Ctrl-Z) is dropped.
std::string decode_text(std::span<const std::byte> bytes);

/// `text` with each byte that is not part of valid UTF-8 read as Windows-1252.
std::string to_valid_utf8(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace lissom
