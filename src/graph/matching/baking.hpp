#pragma once
#include "graph/matching/database.hpp"

namespace lissom::matching {

/// Raise it with any change to what the block holds or to how that is worked out.
inline constexpr std::uint32_t baked_version = 1;

/// Fills a database that has its body, its features and room for its trees. False after an error.
bool bake(const Settings& settings, Database& database, NodeBuilder& builder);

}  // namespace lissom::matching
