#pragma once
#include "authoring/schema/outline.hpp"

namespace lissom::schema {

/// Says what the texts and the maps' keys name, in a built-in `node_type` or, if that is empty, in the rest
/// of the file. Only editors need to know, so `describe` does not say, and the runtime carries none of it.
void add_name_kinds(std::vector<Key>& keys, const std::string& node_type);

}  // namespace lissom::schema
