#pragma once
// Keep docs/limits.md in step.
#include <cstdint>
#include <string_view>

#include "lissom/math.hpp"
#include "lissom/result.hpp"

namespace lissom {

inline constexpr std::size_t max_file_nodes = 1'000'000;  ///< Of which max_bones may become bones.
inline constexpr std::size_t max_file_clips = 16'384;
inline constexpr std::size_t max_file_curves = 16'384;
inline constexpr std::size_t max_import_nesting = 64;  ///< Of a file's records; bones nest to max_bones.
inline constexpr double max_import_seconds = 86'400;   ///< One clip.
inline constexpr std::uint64_t max_file_keys = 50'000'000;
inline constexpr std::uint64_t max_decoded_bytes = std::uint64_t{1} << 30;

/// What one import may still take. A small file can describe a great deal, by compression or by using the
/// same data many times, so readers ask here before they allocate.
class ImportBudget {
 public:
  /// Up to the limits, whatever the file's size.
  ImportBudget() = default;
  /// In proportion to a file's size, at a ratio that no real compression reaches.
  explicit ImportBudget(std::uint64_t file_size) : allowed_(std::uint64_t{64} << 20) { add_file(file_size); }
  /// A side file adds its share.
  void add_file(std::uint64_t size) { allowed_ = math::min(allowed_ + 1024 * size, max_decoded_bytes); }

  /// For memory that is inflated, decoded or copied out of the file. `what` names it in the error.
  Status take_bytes(std::uint64_t count, std::uint64_t each, std::string_view what) {
    if (each != 0 && count > (allowed_ - taken_) / each) {
      return Error(ErrorCode::over_limit, what, " would take the file past the limit of ", allowed_ >> 20,
                   " MiB of decoded data", allowed_ < max_decoded_bytes ? " for a file of its size" : "");
    }
    taken_ += count * each;
    return {};
  }
  /// For the keys of all the file's channels.
  Status take_keys(std::uint64_t count) {
    if (count > keys_)
      return Error(ErrorCode::over_limit, "the file is past the limit of ", max_file_keys, " keys");
    keys_ -= count;
    return {};
  }

 private:
  std::uint64_t allowed_ = max_decoded_bytes, taken_ = 0, keys_ = max_file_keys;
};

}  // namespace lissom
