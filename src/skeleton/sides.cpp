#include "skeleton/sides.hpp"

#include <algorithm>

namespace lissom {
namespace {

bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_letter(char letter) { return is_lower(letter) || is_upper(letter); }

/// Whether one word ends just before `at` and another may begin there.
bool is_boundary(std::string_view name, std::size_t at) {
  if (at == 0 || at >= name.size()) return true;
  const char before = name[at - 1], after = name[at];
  if (is_lower(after)) return !is_lower(before) && !is_upper(before);
  return !is_upper(after) || !is_upper(before) || (at + 1 < name.size() && is_lower(name[at + 1]));
}

}  // namespace

std::string_view other_side(std::string_view name, std::span<char> buffer) noexcept {
  constexpr std::string_view words[] = {"left",  "right", "Left", "Right", "LEFT",
                                        "RIGHT", "l",     "r",    "L",     "R"};
  for (std::size_t index = 0; index < std::size(words); ++index) {
    const std::string_view word = words[index], other = words[index ^ 1];
    for (std::size_t at = name.find(word); at != std::string_view::npos; at = name.find(word, at + 1)) {
      // A whole word may run on in lower case, as in "leftfoot"; a lone letter may not.
      if (!is_boundary(name, at) || (word.size() == 1 && !is_boundary(name, at + 1))) continue;
      if (name.size() + 1 > buffer.size()) return name;
      char* end = std::copy_n(name.begin(), at, buffer.data());
      end = std::copy(other.begin(), other.end(), end);
      end = std::copy(name.data() + at + word.size(), name.data() + name.size(), end);
      return {buffer.data(), static_cast<std::size_t>(end - buffer.data())};
    }
  }
  return name;
}

bool have_same_letters(std::string_view one, std::string_view other) noexcept {
  for (const auto *a = one.data(), *b = other.data();; ++a, ++b) {
    a = std::find_if(a, one.data() + one.size(), is_letter);
    b = std::find_if(b, other.data() + other.size(), is_letter);
    const bool a_ends = a == one.data() + one.size(), b_ends = b == other.data() + other.size();
    if (a_ends || b_ends) return a_ends && b_ends;
    if (*a != *b) return false;
  }
}

bool mentions(std::string_view name, std::string_view word) noexcept {
  const auto same = [](char letter, char lower) {
    return (is_upper(letter) ? letter - 'A' + 'a' : letter) == lower;
  };
  return std::search(name.begin(), name.end(), word.begin(), word.end(), same) != name.end();
}

bool has_word(std::string_view name, std::string_view word) noexcept {
  for (std::size_t at = 0; at + word.size() <= name.size(); ++at) {
    if (is_boundary(name, at) && is_boundary(name, at + word.size()) &&
        mentions({name.data() + at, word.size()}, word))
      return true;
  }
  return false;
}

}  // namespace lissom
