#pragma once
#include "authoring/json/writer.hpp"
#include "lissom/character.hpp"

namespace lissom::cli {

/// An object with what each node that had weight in the last update says of itself, by the node's name.
Status write_trace(const Character& character, JsonWriter& out);

}  // namespace lissom::cli
