#pragma once
#include <string>

namespace lissom {

/// Whether a symbolic link takes `path` out of `folder`, for a file that comes through a FileReader. Only the
/// web's own reader in Node can say; any other reader guards its links itself.
bool reader_leaves_folder(const std::string& folder, const std::string& path);

}  // namespace lissom
