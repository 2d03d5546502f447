#pragma once
// Small FBX files for tests.
#include <string>
#include <vector>

#include "lissom/model.hpp"

namespace lissom::test {

/// A line of a Properties70 list; `values` is as in "0,90,0".
std::string property(std::string_view name, std::string_view values);
/// A record that holds one array.
std::string array(std::string_view name, std::string_view numbers);

struct FbxKey {
  double time = 0, value = 0;
  std::uint32_t flags = 4;  ///< Linear.
  float slope = 0, next_slope = 0;
  std::uint32_t weights = 0;
};

/// In metres, at 30 frames a second, with one take from 0 to 1 s.
struct FbxText {
  static constexpr int take = 1, base_layer = 2;

  /// Each of these returns the new object's id.
  int add(std::string_view kind, std::string_view name, std::string_view type, const std::string& properties,
          const std::string& records = "");
  int node(std::string_view name, int parent, const std::string& properties = "");
  void connect(int source, int destination, std::string_view destination_property = "");
  /// `channel` is "X", "Y", "Z" or the property's name.
  void animate(int target, std::string_view target_property, std::string_view channel,
               const std::vector<FbxKey>& keys, int layer = base_layer, const std::string& records = "");

  std::string text() const;
  Model model() const;

  std::string settings = property("UnitScaleFactor", "100") + property("TimeMode", "6");
  std::string objects, connections;
  double start = 0, stop = 1;
  int last_id = base_layer;
};

/// The same records in the binary form, with their arrays deflated.
std::string to_binary_fbx(std::string_view text, std::uint32_t version);

}  // namespace lissom::test
