#pragma once
#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.hpp"

namespace lissom {

/// Finds the valid name that a wrong one most likely stands for.
class Suggestion {
 public:
  explicit Suggestion(std::string_view wrong) noexcept : wrong_(wrong) {}
  void consider(std::string_view valid) noexcept;
  /// `no bone "spnie"; did you mean "spine"?`, where `kind` is "bone". It suggests nothing if nothing is
  /// near.
  Error not_found(std::string_view kind) const noexcept;

 private:
  std::string_view wrong_, best_;
  std::size_t distance_ = SIZE_MAX;
  bool has_choices_ = false;
};

/// Numbers names in the order that they are added, and finds them in constant time. It keeps views, not
/// copies.
class NameTable {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// The name's number, whether new or old; `absent` if the arena fails.
  std::uint32_t add(Arena& arena, std::string_view name) noexcept;
  std::uint32_t find(std::string_view name) const noexcept;
  Error not_found(std::string_view kind, std::string_view name) const noexcept;

  std::span<const std::string_view> names() const noexcept { return names_.items(); }
  std::size_t size() const noexcept { return names_.size(); }
  std::string_view operator[](std::size_t index) const noexcept { return names()[index]; }

 private:
  std::uint32_t& bucket_of(std::string_view name) const noexcept;

  ArenaList<std::string_view> names_;
  std::span<std::uint32_t> buckets_;  ///< A name's number plus one; 0 is free.
};

}  // namespace lissom
