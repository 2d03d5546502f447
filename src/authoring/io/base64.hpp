#pragma once
#include "authoring/io/files.hpp"

namespace lissom {

/// Adds the bytes to `out`, passing over spaces and padding; either alphabet will do. Returns how many
/// characters it read, which is fewer than all if one is not base64.
std::size_t append_base64(std::string_view text, Bytes& out);

}  // namespace lissom
