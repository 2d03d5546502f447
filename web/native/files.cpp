// Stands in for src/authoring/io/files.cpp. There is no disk: every file comes through the host's `read`.
#include "authoring/io/files.hpp"

#include "authoring/io/links.hpp"
#include "host.h"

namespace lissom {

Result<Bytes> read_file(const std::string& path, std::size_t /*limit*/) {
  return Error(ErrorCode::not_found, path, ": no such file");
}

std::string real_path(const std::string& path) { return path; }

bool reader_leaves_folder(const std::string& folder, const std::string& path) {
  return host_leaves_folder(folder.c_str(), path.c_str());
}

bool is_special_file(const std::string& /*path*/) { return false; }

bool same_file(const std::string& /*first*/, const std::string& /*second*/) { return false; }

bool is_folder(const std::string& /*path*/) { return false; }

Result<std::vector<std::string>> files_in(const std::string& folder) {
  return Error(ErrorCode::not_found, folder, ": no such folder");
}

}  // namespace lissom
