#pragma once
#include "authoring/io/files.hpp"

namespace lissom {

/// Adds the bytes to `out`, passing over spaces and line ends. Returns whether all the text was base64.
bool append_base64(std::string text, Bytes& out);

}  // namespace lissom
