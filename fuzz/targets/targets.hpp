#pragma once
// The fuzz targets. The tests also run them on every file in inputs/.
#include "authoring/io/files.hpp"
#include "lissom/character.hpp"

namespace lissom::fuzz {

using Input = std::span<const std::byte>;

struct Target {
  std::string_view reader;
  /// Loads the input and, if that works, ticks it. Returns whether it loaded.
  bool (*run)(Input) = nullptr;
  /// Generates seed inputs that would go stale if they were kept in inputs/. It may be null.
  std::vector<Bytes> (*seeds)() = nullptr;
};

std::span<const Target> targets();
const Target& find_target(std::string_view reader);

/// Prints the error and aborts, which a fuzzer counts as a finding.
[[noreturn]] void broken(const Error& error);

/// Returns the value of a call that must succeed for any input, or aborts.
template <class T>
T expect(Result<T> result) {
  if (!result) broken(result.error());
  return *std::move(result);
}
inline void expect(const Status& status) {
  if (!status) broken(status.error());
}

/// A small figure with most kinds of node.
const Graph& figure_graph();

/// Runs a few frames with changing inputs, and reads the outputs.
void exercise(Character& character, bool is_forged = false);
void exercise(const Graph& graph);

bool run_gltf(Input input);
bool run_fbx(Input input);
bool run_bvh(Input input);
bool run_graph(Input input);
bool run_script(Input input);
bool run_pack(Input input);
bool run_snapshot(Input input);
bool run_packet(Input input);

std::vector<Bytes> graph_seeds();
std::vector<Bytes> pack_seeds();
std::vector<Bytes> snapshot_seeds();
std::vector<Bytes> packet_seeds();

}  // namespace lissom::fuzz
