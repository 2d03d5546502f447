#pragma once
#include <span>
#include <string>
#include <string_view>

namespace lissom {

/// A file of UTF-8, UTF-16 or UTF-32 text as valid UTF-8 without a byte-order mark. Line ends stay as they
/// are.
std::string decode_text(std::span<const std::byte> bytes);

/// `text` with U+FFFD in place of all that is not UTF-8.
std::string to_valid_utf8(std::string_view text);

/// Whether the text has U+FFFD, and so probably came from a file in a legacy code page.
inline bool has_lost_letters(std::string_view text) {
  return text.find("\xEF\xBF\xBD") != std::string_view::npos;
}

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace lissom
