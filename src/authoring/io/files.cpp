#include "authoring/io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "authoring/io/links.hpp"
#include "base/names.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

namespace fs = std::filesystem;

fs::path native(const std::string& path) {
#ifdef _WIN32
  return std::u8string(path.begin(), path.end());
#else
  return path;
#endif
}

std::string utf8(const fs::path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.generic_string();
#endif
}

std::FILE* open_file(const std::string& path, std::string_view mode) {
#ifdef _WIN32
  return _wfopen(native(path).c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
  return std::fopen(path.c_str(), std::string(mode).c_str());
#endif
}

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

std::string last_failure() { return std::generic_category().message(errno); }

fs::path folder_or_here(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

Error missing(const std::string& path) {
  constexpr std::size_t most_neighbours = 2000;
  std::vector<std::string> neighbours;
  std::error_code failure;
  for (fs::directory_iterator entry(folder_or_here(native(path)), failure);
       !failure && entry != fs::directory_iterator() && neighbours.size() < most_neighbours;
       entry.increment(failure)) {
    neighbours.push_back(utf8(entry->path().filename()));
  }
  if (neighbours.empty()) return Error(ErrorCode::not_found, path, ": no such file");
  std::sort(neighbours.begin(), neighbours.end());
  const std::string name = utf8(native(path).filename());
  Suggestion nearest(name);
  for (const std::string& neighbour : neighbours) nearest.consider(neighbour);
  return nearest.not_found("such file").in(path);
}

/// Renaming over one of these would cut off whoever holds it open, even if it leads to a plain file.
bool names_a_stream(const std::string& path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

}  // namespace

Result<Bytes> read_file(const std::string& path, std::size_t limit) {
  if (path.empty() || path.find('\0') != std::string::npos)
    return Error(ErrorCode::not_found, Quoted{path}, " is not a file name");
  std::error_code failure;
  if (fs::is_directory(native(path), failure)) return Error(ErrorCode::io, path, ": is a folder, not a file");
  const std::unique_ptr<std::FILE, Closer> file(open_file(path, "rb"));
  if (!file) {
    return errno == ENOENT ? missing(path) : Error(ErrorCode::io, path, ": cannot read: ", last_failure());
  }
  const Error too_big(ErrorCode::over_limit, path, ": the file is over the limit of ", limit >> 20, " MiB");
  const std::uintmax_t stated = fs::file_size(native(path), failure);
  if (!failure && stated > limit) return too_big;

  // One byte more than is stated finds the end in a single read; a pipe states nothing.
  Bytes bytes(failure ? 0 : static_cast<std::size_t>(stated) + 1);
  std::size_t size = 0;
  do {
    if (size > limit) return too_big;
    if (size == bytes.size()) bytes.resize(std::min(limit + 1, 2 * size + 65536));
    size += std::fread(bytes.data() + size, 1, bytes.size() - size, file.get());
  } while (size == bytes.size());
  if (std::ferror(file.get()) != 0) return Error(ErrorCode::io, path, ": cannot read: ", last_failure());
  bytes.resize(size);
  return bytes;
}

Result<OutputFile> OutputFile::open(const std::string& path) {
  if (path.empty()) return Error(ErrorCode::io, "the output's name is empty");
  OutputFile output(path);
  if (names_a_stream(path) || is_special_file(path)) {
    output.file_ = open_file(path, "ab");
    if (output.file_ == nullptr) return output.failure();
    return output;
  }
  output.target_ = real_path(path);
  std::error_code ignored;
  const fs::file_status old = fs::status(native(output.target_), ignored);
  // A rename would replace even a file that may not be written to.
  if (fs::exists(old) && !std::unique_ptr<std::FILE, Closer>(open_file(output.target_, "r+b")))
    return output.failure();
  for (int attempt = 0; output.file_ == nullptr; ++attempt) {
    const std::string name = ".lissom-" + std::to_string(attempt) + ".part";
    const std::string temporary = utf8(folder_or_here(native(output.target_)) / name);
#ifdef _WIN32  // Older Windows C libraries lack the "x" mode.
    if (fs::exists(native(temporary), ignored)) continue;
    output.file_ = open_file(temporary, "wb");
#else
    output.file_ = open_file(temporary, "wbx");
#endif
    if (output.file_ != nullptr) output.temporary_ = temporary;
    if (output.file_ == nullptr && errno != EEXIST) return output.failure();
  }
  if (fs::exists(old)) fs::permissions(native(output.temporary_), old.permissions(), ignored);
  return output;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      target_(std::move(other.target_)),
      temporary_(std::exchange(other.temporary_, {})),
      file_(std::exchange(other.file_, nullptr)) {}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(native(temporary_), ignored);
}

Error OutputFile::failure() const { return Error(ErrorCode::io, path_, ": cannot write: ", last_failure()); }

Status OutputFile::write(std::span<const std::byte> bytes) {
  if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size()) return {};
  return failure();
}

Status OutputFile::commit() {
  const bool failed_earlier = std::ferror(file_) != 0;
  if (std::fclose(std::exchange(file_, nullptr)) != 0 || failed_earlier) return failure();
  if (temporary_.empty()) return {};
  std::error_code refusal;
  fs::rename(native(temporary_), native(target_), refusal);
  if (refusal) return Error(ErrorCode::io, path_, ": cannot write: ", refusal.message());
  temporary_.clear();
  return {};
}

Status write_file(const std::string& path, std::span<const std::byte> bytes) {
  LISSOM_LET(output, OutputFile::open(path));
  LISSOM_TRY(output.write(bytes));
  return output.commit();
}

std::string real_path(const std::string& path) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(native(path.empty() ? "." : path), failure);
  const fs::path real = fs::weakly_canonical(absolute, failure);
  return utf8(failure ? absolute.lexically_normal() : real);
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::equivalent(native(first), native(second), ignored);
}

bool is_special_file(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(native(path), ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(native(path), ignored);
}

Result<std::vector<std::string>> files_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code failure, ignored;
  for (fs::directory_iterator entry(native(folder), failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    if (entry->is_regular_file(ignored)) names.push_back(utf8(entry->path().filename()));
  }
  if (failure == std::errc::no_such_file_or_directory)
    return Error(ErrorCode::not_found, folder, ": no such folder");
  if (failure) return Error(ErrorCode::io, folder, ": ", failure.message());
  std::sort(names.begin(), names.end());
  return names;
}

std::string relative_path(const std::string& target, const std::string& from) {
  const auto real_folder = [](const std::string& path) {
    return native(real_path(utf8(folder_or_here(native(path)))));
  };
  // The file's own name stays, even if it is a link: its side files are sought beside that name.
  const fs::path whole = real_folder(target) / native(target).filename();
  const fs::path relative = whole.lexically_relative(real_folder(from));
  return utf8(relative.empty() ? whole : relative);
}

bool reader_leaves_folder(const std::string& /*folder*/, const std::string& /*path*/) { return false; }

}  // namespace lissom
