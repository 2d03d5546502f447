#pragma once
// Pieces of JSON that is laid out for people to edit.
#include <fmt/core.h>

#include <string>
#include <vector>

#include "authoring/json/writer.hpp"

namespace lissom::starter {

/// Safe in a comment too, since line ends are escaped.
inline std::string quoted(std::string_view text) { return JsonWriter().value(text).text(); }

/// To a tenth of a millimetre, if it is a length.
inline std::string number(float value) { return fmt::format("{}", std::round(value * 1e4) / 1e4 + 0.0); }

inline std::string vector(Vec3 value) {
  return fmt::format("[{}, {}, {}]", number(value.x), number(value.y), number(value.z));
}

inline std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

/// One item to a line, for between brackets whose line is indented by `indent` spaces.
inline std::string lines(const std::vector<std::string>& items, std::size_t indent) {
  const std::string margin = '\n' + std::string(indent, ' ');
  return margin + "  " + joined(items, ',' + margin + "  ") + margin;
}

/// The members of "nodes", each of which may take the last as its input.
struct NodeList {
  std::vector<std::string> members;
  std::string last;

  void add(const std::string& name, std::string_view body, std::string_view comment = {}) {
    const std::string remark = comment.empty() ? "" : fmt::format("// {}\n    ", comment);
    members.push_back(fmt::format("{}{}: {}", remark, quoted(name), body));
    last = name;
  }
};

}  // namespace lissom::starter
