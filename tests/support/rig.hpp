#pragma once
// A small figure whose clips are written in the test, so that every expected value follows from a formula.
#include <map>

#include "lissom/graph_file.hpp"
#include "support/support.hpp"

namespace lissom::test {

inline constexpr float frame = 1.0F / 60;
inline constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// root > pelvis > {spine1 > spine2 > {head, arm > forearm > hand}, knee, tail1 > tail2 > tail3}
class Rig {
 public:
  Rig();

  // Each of these functions adds to the named clip, and creates it if it is new.
  /// Turns a bone evenly from one angle to another, in degrees.
  Rig& turns(const std::string& clip, const std::string& bone, double from, double to, float seconds = 1,
             Vec3 axis = z_axis);
  Rig& holds(const std::string& clip, const std::string& bone, double degrees, float seconds = 1) {
    return turns(clip, bone, degrees, degrees, seconds);
  }
  /// Moves the root through evenly spaced points.
  Rig& walks(const std::string& clip, const std::vector<Vec3>& points, float seconds = 1);
  Rig& curve(const std::string& clip, const std::string& name, float from, float to, float seconds = 1);
  /// Adds a graph that others can link, given the text between its braces.
  Rig& file(const std::string& path, const std::string& keys);

  /// Loads a graph from the text between its braces, without its `format`.
  Result<Graph> parse(const std::string& keys, const Graph* host = nullptr);
  Graph graph(const std::string& keys) { return must(parse(keys)); }
  /// Creates a character that keeps its local pose and trace.
  Character character(const std::string& keys);

  Model model;
  GraphFileOptions options;
  std::string messages;  ///< Every warning and error, a line each.

 private:
  RawClip& clip_named(const std::string& name, float seconds);
  BoneTrack& track_of(const std::string& clip, const std::string& bone, float seconds);

  std::map<std::string, std::string> files_;
};

/// Returns the bone's local rotation about Z, in degrees.
double angle(const Character& character, std::string_view bone);
Matrix matrix(const Character& character, std::string_view bone);
float curve(const Character& character, std::string_view name);
NodeId node(const Character& character, std::string_view name);
std::string state(const Character& character, std::string_view machine);
std::vector<std::byte> snapshot(const Character& character);
/// Returns what `inspect` reports for a node: its weight under "", then its shares and numbers by name.
std::map<std::string, double> facts(const Character& character, std::string_view node);

using Names = std::vector<std::string>;
/// The last frame's events: "name", "name<" for a begin, "name>" for an end, "@name:source:detail" for ours.
Names event_names(const Character& character, bool with_runtime = false);
/// Ticks, and gathers the frames' events.
Names run(Character& character, int frames, float dt = frame, bool with_runtime = false);
std::ptrdiff_t count(const Names& names, std::string_view name);

}  // namespace lissom::test
