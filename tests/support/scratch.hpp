#pragma once
#include <filesystem>
#include <random>

#include "authoring/io/files.hpp"
#include "support/support.hpp"

namespace lissom::test {

/// A temporary folder, which the destructor removes with its contents.
class ScratchFolder {
 public:
  ScratchFolder()
      : path_(std::filesystem::temp_directory_path() /
              ("lissom-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directories(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return (path_ / name).generic_string(); }
  /// Writes a file, creating its parent folders, and returns its path.
  std::string write(const std::string& name, std::string_view content) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    must(write_file(*this / name, content));
    return *this / name;
  }
  std::string read(const std::string& name) const {
    return std::string(as_text(must(read_file(*this / name))));
  }
  std::ptrdiff_t entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

 private:
  std::filesystem::path path_;
};

}  // namespace lissom::test
