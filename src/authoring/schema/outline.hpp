#pragma once
// What the `describe` functions say of a graph file, as a tree that the schema and the reference are written
// from.
#include <string>
#include <vector>

#include "lissom/node.hpp"

namespace lissom::schema {

struct Key;

/// One way to write a value.
struct Form {
  enum class Kind : std::uint8_t {
    flag,
    number,
    integer,
    numbers,
    text,
    choice,
    expression,
    vector,
    rotation,
    bone,
    clip,
    node,
    object,
    list,
    map,
    null
  };
  Kind kind = Kind::null;
  Range range;
  std::size_t count = 0;  ///< Of `numbers`.
  std::vector<std::string> choices;
  /// An object's members. For a list or a map, those of an item, where a key without a name is the item.
  std::vector<Key> keys;
  std::string_view names;  ///< What a text, or a map's keys, are the names of; empty for free text.
};

struct Key {
  std::string name, doc;
  bool required = false;
  std::string fallback;  ///< The default as JSON; empty if it has none.
  std::vector<Form> forms;
};

struct NodeOutline {
  std::string name, doc;
  std::vector<Key> keys;
};

/// The keys at the top of a file, other than `nodes`.
std::vector<Key> outline_file();
/// Ours and these, by name.
std::vector<NodeOutline> outline_nodes(std::span<const NodeType> node_types);
/// The forms that an item of a list or a map may take.
std::vector<Form> item_forms(const Form& container);

}  // namespace lissom::schema
