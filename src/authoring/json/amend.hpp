#pragma once
#include <string>

#include "authoring/json/parse.hpp"

namespace lissom {

/// A member to put into an object, in place of any that has its key.
struct Amendment {
  std::vector<std::string> path;  ///< The keys that lead to the object from the root. It must be there.
  std::string key;
  std::string json;  ///< The member's value, on one line.
};

/// A copy of a document with those members. Each value keeps its line, so that messages still point into the
/// user's file.
Result<Document> amended(Json root, std::span<const Amendment> amendments, std::string_view file);

}  // namespace lissom
