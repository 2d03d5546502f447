#include <charconv>
#include <cstdio>
#include <cstring>

#include "lissom/result.hpp"

namespace lissom {
namespace {

/// Truncates the text to at most `size` bytes, without splitting a UTF-8 character.
std::string_view cut_to(std::string_view text, std::size_t size) {
  if (text.size() <= size) return text;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) --size;
  text.remove_suffix(text.size() - size);
  return text;
}

}  // namespace

Error& Error::operator=(const Error& other) noexcept {
  if (this == &other) return *this;
  code_ = other.code_;
  size_ = other.size_;
  std::memcpy(text_, other.text_, size_ + 1U);
  return *this;
}

void Error::append(std::string_view text) noexcept {
  for (const char letter : cut_to(text, capacity - 1 - size_)) text_[size_++] = letter;
  text_[size_] = '\0';
}

void Error::append(Quoted name) noexcept {
  constexpr std::size_t longest = 160;
  append("\"");
  for (const char& letter : cut_to(name.text, longest)) {
    const auto byte = static_cast<unsigned char>(letter);
    const char escape[] = {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    append(byte < 0x20 || byte == 0x7F ? std::string_view(escape, 4) : std::string_view(&letter, 1));
  }
  append(name.text.size() > longest ? "...\"" : "\"");
}

void Error::append(const char* text) noexcept { append(std::string_view(text)); }

void Error::append(double number) noexcept {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%g", number);
  append(std::string_view(digits));
}

void Error::append_integer(std::int64_t number) noexcept {
  char digits[24];
  const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
  append(std::string_view(digits, end - digits));
}

}  // namespace lissom
