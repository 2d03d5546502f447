#pragma once
// Patterns for names, in which `*` stands for any text and `?` for one letter.
#include <string_view>

namespace lissom {

inline bool is_pattern(std::string_view text) noexcept {
  return text.find_first_of("*?") != std::string_view::npos;
}

inline bool matches_pattern(std::string_view name, std::string_view pattern) noexcept {
  std::size_t at = 0, next = 0, after_star = 0, star_end = 0;
  while (at < name.size()) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (next < pattern.size() && pattern[next] == '?') {
      ++next;
      // The bytes after the first of a UTF-8 letter start with the bits 10.
      for (++at; at < name.size() && (name[at] & 0xC0) == 0x80;) ++at;
    } else if (next < pattern.size() && pattern[next] == name[at]) {
      ++next;
      ++at;
    } else if (after_star == 0) {
      return false;
    } else {
      next = after_star;
      at = ++star_end;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace lissom
