#include "base/document.hpp"

#include <cmath>
#include <cstring>

#include "base/hash.hpp"

namespace lissom {

std::string_view describe(JsonKind kind) noexcept {
  constexpr std::string_view words[] = {"nothing",  "null",   "true or false", "a number",
                                        "a string", "a list", "an object"};
  return words[static_cast<std::size_t>(kind)];
}

Result<Json> Json::open(std::span<const std::byte> block) noexcept {
  const Error damaged(ErrorCode::bad_input, "a stored document is damaged");
  std::uint32_t sizes[2] = {};
  if (block.size() < sizeof sizes) return damaged;
  std::memcpy(sizes, block.data(), sizeof sizes);
  const std::uint64_t count = sizes[0], text_size = sizes[1];
  if (count == 0 || block.size() != sizeof sizes + count * sizeof(DocumentEntry) + text_size) return damaged;

  const auto* entries = reinterpret_cast<const DocumentEntry*>(block.data() + sizeof sizes);
  const auto* text = reinterpret_cast<const char*>(entries + count);
  const auto holds_text = [&](std::uint64_t at, std::uint64_t size) {
    return at + size < text_size && text[at + size] == 0;
  };
  // In breadth-first order each container's children start where the previous container's ended. Checking
  // this rules out cycles and shared children.
  std::uint64_t claimed = 1, level_end = 1, depth = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    if (i == level_end) {
      level_end = claimed;
      ++depth;
    }
    const DocumentEntry& entry = entries[i];
    const Json value(entries, text, &entry);
    if (i >= claimed || depth > max_json_depth || !holds_text(entry.key_at, entry.key_size)) return damaged;
    if (entry.kind == JsonKind::missing || entry.kind > JsonKind::object || !std::isfinite(value.number()))
      return damaged;
    if (value.is(JsonKind::string) && !holds_text(entry.first, entry.count)) return damaged;
    if (value.size() > 0 && entry.first != claimed) return damaged;
    claimed += value.size();
  }
  if (claimed != count) return damaged;
  return Json(entries, text, entries);
}

Json Json::operator[](std::string_view name) const noexcept {
  if (!is(JsonKind::object)) return {};
  for (const Json member : *this) {
    if (member.key() == name) return member;
  }
  return {};
}

std::uint64_t Json::hash() const noexcept {
  std::uint64_t sum = hash_text(string(), std::bit_cast<std::uint64_t>(number(boolean() ? 1 : 0)));
  for (std::size_t i = 0; i < size(); ++i) {
    sum += hash_mix(is(JsonKind::object) ? hash_text(at(i).key()) : i, at(i).hash());
  }
  return hash_mix(sum, static_cast<std::uint64_t>(kind()));
}

}  // namespace lissom
