#pragma once
// Paths are UTF-8 on every platform. Errors start with the path.
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lissom/result.hpp"

namespace lissom {

using Bytes = std::vector<std::byte>;

inline constexpr std::size_t max_file_size = std::size_t{1} << 30;

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Reads a file or a pipe to its end. A missing file is ErrorCode::not_found, and names the nearest file.
Result<Bytes> read_file(const std::string& path, std::size_t limit = max_file_size);

/// Writes beside `path` and renames on commit(), so that until then, and after any failure, what was at
/// `path` is as it was. Devices and pipes are written to directly.
class OutputFile {
 public:
  static Result<OutputFile> open(const std::string& path);

  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  /// Removes what was written, unless it was committed.
  ~OutputFile();

  Status write(std::span<const std::byte> bytes);
  Status write(std::string_view text) { return write(bytes_of(text)); }
  Status commit();

  /// Empty when writing directly.
  const std::string& temporary_path() const { return temporary_; }

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  Error failure() const;

  std::string path_, target_, temporary_;
  std::FILE* file_ = nullptr;
};

/// All or nothing, as OutputFile.
Status write_file(const std::string& path, std::span<const std::byte> bytes);
inline Status write_file(const std::string& path, std::string_view text) {
  return write_file(path, bytes_of(text));
}

/// The absolute path, with links followed as far as they exist, and forward slashes.
std::string real_path(const std::string& path);
/// Whether the two paths lead to one existing file.
bool same_file(const std::string& first, const std::string& second);
/// Whether something other than a plain file, such as a pipe, a device or a folder, is at `path`.
bool is_special_file(const std::string& path);
bool is_folder(const std::string& path);
/// The names of the plain files in a folder, in the order of their bytes.
Result<std::vector<std::string>> files_in(const std::string& folder);
/// How a file at `from` would refer to `target`, with forward slashes.
std::string relative_path(const std::string& target, const std::string& from);

}  // namespace lissom
