#pragma once
#include <functional>

#include "watched_files.hpp"

namespace lissom::cli {

/// Serves the files of the folder `page`, and `files`, on loopback until the process ends. Port 0 is any free
/// one. `listening` is given the page's address. Fails if the port cannot be had.
Status serve(WatchedFiles& files, const std::string& page, int port,
             const std::function<void(const std::string& url)>& listening);

}  // namespace lissom::cli
