#pragma once
#include "base/hash.hpp"

namespace lissom {

/// The key of a blob that the authoring library has made for a node, which the node finds as if it had baked
/// it.
inline std::uint64_t authored_key(std::string_view node, std::uint32_t version) noexcept {
  return hash_text(node, version);
}

}  // namespace lissom
