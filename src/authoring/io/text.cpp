#include "authoring/io/text.hpp"

#include "authoring/io/files.hpp"

namespace lissom {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_character(char32_t code) { return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

void append_utf8(std::string& text, char32_t code) {
  const int followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(leads[followers] | code >> 6 * followers);
  for (int i = followers - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// The length of the valid character that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xC0 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (length == 0 || text.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  constexpr char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && is_character(code) ? length : 0;
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view from_0x80 =
      u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
      u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
  return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

struct Encoding {
  std::size_t width = 1;
  bool big_endian = false;

  char32_t unit(std::string_view text, std::size_t at) const {
    char32_t code = 0;
    for (std::size_t i = 0; i < width; ++i)
      code = code << 8 | static_cast<unsigned char>(text[at + (big_endian ? i : width - 1 - i)]);
    return code;
  }
};

/// Every format that we read starts with a mark or an ASCII character, whose zeros give the encoding away.
Encoding guess_encoding(std::string_view text) {
  for (const Encoding encoding : {Encoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (text.size() < encoding.width) continue;
    const char32_t first = encoding.unit(text, 0);
    if (first == 0xFEFF || (first > 0 && first < 0x80)) return encoding;
  }
  return {};
}

std::string from_wide(std::string_view text, Encoding encoding) {
  std::string result;
  result.reserve(text.size() / encoding.width);
  for (std::size_t at = 0; at + encoding.width <= text.size(); at += encoding.width) {
    char32_t code = encoding.unit(text, at);
    if (encoding.width == 2 && code >> 10 == 0x36 && at + 4 <= text.size() &&
        encoding.unit(text, at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (encoding.unit(text, at) & 0x3FF));
    }
    append_utf8(result, is_character(code) ? code : replacement);
  }
  return result;
}

}  // namespace

std::string decode_text(std::span<const std::byte> bytes) {
  const Encoding encoding = guess_encoding(as_text(bytes));
  std::string text =
      encoding.width == 1 ? to_valid_utf8(as_text(bytes)) : from_wide(as_text(bytes), encoding);
  std::size_t marks = 0;
  while (text.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  text.erase(0, marks);
  text.erase(text.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
  return text;
}

std::string to_valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t length = utf8_length(text.substr(at))) {
      at += length;
      continue;
    }
    result += text.substr(copied, at - copied);
    append_utf8(result, from_windows_1252(static_cast<unsigned char>(text[at])));
    copied = ++at;
  }
  result += text.substr(copied);
  return result;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
  return result;
}

}  // namespace lissom
