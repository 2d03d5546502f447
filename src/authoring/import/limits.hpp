#pragma once
// Keep docs/limits.md in step.
#include <cstdint>
#include <string_view>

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
  /// For memory that is inflated, decoded or copied out of the file. `what` names it in the error.
  Status take_bytes(std::uint64_t count, std::uint64_t each, std::string_view what) {
    if (each != 0 && count > bytes_ / each) {
      return Error(ErrorCode::over_limit, what, " would take the file past the limit of ",
                   max_decoded_bytes >> 20, " MiB of decoded data");
    }
    bytes_ -= count * each;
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
  std::uint64_t bytes_ = max_decoded_bytes, keys_ = max_file_keys;
};

}  // namespace lissom
