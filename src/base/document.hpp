#pragma once
// A parsed JSON text as one block of bytes, which packs store as it is:
//
//   u32 entry count, u32 text size, the entries in breadth-first order, the text of all keys and strings
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "lissom/result.hpp"

namespace lissom {

enum class JsonKind : std::uint32_t { missing, null, boolean, number, string, array, object };

/// Names a kind for messages, as in "a number" or "a list".
std::string_view describe(JsonKind kind) noexcept;

inline constexpr std::size_t max_json_depth = 64;

struct DocumentEntry {
  JsonKind kind = JsonKind::missing;
  std::uint32_t line = 0;
  std::uint32_t key_at = 0, key_size = 0;
  /// These hold a string's range in the text, a container's range of entries, or a number's bits, low half
  /// first.
  std::uint32_t first = 0, count = 0;
};

/// One value in a document, which must outlive it. Asking for what is not there gives a missing value, an
/// empty one or the fallback, so look-ups can be chained.
class Json {
 public:
  Json() = default;
  /// Checks the whole block, which must be aligned to 4 bytes, and returns its root.
  static Result<Json> open(std::span<const std::byte> block) noexcept;

  JsonKind kind() const noexcept { return entry_ != nullptr ? entry_->kind : JsonKind::missing; }
  bool is(JsonKind wanted) const noexcept { return kind() == wanted; }
  explicit operator bool() const noexcept { return entry_ != nullptr; }
  std::uint32_t line() const noexcept { return entry_ != nullptr ? entry_->line : 0; }
  /// Returns the value's name in its parent object. Keys and strings are null-terminated.
  std::string_view key() const noexcept {
    return entry_ != nullptr ? std::string_view(text_ + entry_->key_at, entry_->key_size) : "";
  }

  bool boolean(bool fallback = false) const noexcept {
    return is(JsonKind::boolean) ? entry_->first != 0 : fallback;
  }
  /// A document's numbers are always finite.
  double number(double fallback = 0) const noexcept {
    return is(JsonKind::number) ? std::bit_cast<double>(std::uint64_t{entry_->count} << 32 | entry_->first)
                                : fallback;
  }
  std::string_view string(std::string_view fallback = "") const noexcept {
    return is(JsonKind::string) ? std::string_view(text_ + entry_->first, entry_->count) : fallback;
  }

  /// Counts the items of an array or the members of an object. They keep the order of the text.
  std::size_t size() const noexcept {
    return is(JsonKind::array) || is(JsonKind::object) ? entry_->count : 0;
  }
  Json at(std::size_t index) const noexcept {
    return index < size() ? Json(entries_, text_, entries_ + entry_->first + index) : Json();
  }
  /// Finds the first member of that name by linear search.
  Json operator[](std::string_view name) const noexcept;

  class Iterator;
  Iterator begin() const noexcept;
  Iterator end() const noexcept;

  /// Hashes the content, ignoring the value's key, line numbers and the order of an object's members.
  std::uint64_t hash() const noexcept;

 private:
  Json(const DocumentEntry* entries, const char* text, const DocumentEntry* entry) noexcept
      : entries_(entries), text_(text), entry_(entry) {}

  const DocumentEntry* entries_ = nullptr;
  const char* text_ = nullptr;
  const DocumentEntry* entry_ = nullptr;
};

class Json::Iterator {
 public:
  Iterator(Json parent, std::size_t index) noexcept : parent_(parent), index_(index) {}
  Json operator*() const noexcept { return parent_.at(index_); }
  Iterator& operator++() noexcept {
    ++index_;
    return *this;
  }
  bool operator==(const Iterator& other) const noexcept { return index_ == other.index_; }

 private:
  Json parent_;
  std::size_t index_;
};

inline Json::Iterator Json::begin() const noexcept { return {*this, 0}; }
inline Json::Iterator Json::end() const noexcept { return {*this, size()}; }

}  // namespace lissom
