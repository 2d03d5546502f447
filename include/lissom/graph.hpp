#pragma once
#include "lissom/detail/push_macros.hpp"

#include <span>
#include <string_view>

#include "lissom/clip.hpp"

namespace lissom {

class Graph;
struct NodeType;

enum class Severity : std::uint8_t { note, warning, error };

/// Receives every note, warning and error of a load, where its Result carries only the first error.
struct Reporter {
  void (*report)(void* user, Severity severity, std::string_view message) = nullptr;
  void* user = nullptr;
};

struct ClipSetData;

/// Clips for one skeleton with their events and markers, to be shared by graphs or attached to characters
/// while they play. An immutable shared handle, for any thread.
class LISSOM_API ClipSet : public detail::Shared<ClipSetData> {
 public:
  using Shared::Shared;

  /// Fails if there are none, if two share a name, or if their skeletons differ.
  static Result<ClipSet> create(std::span<const Clip> clips, const Allocator& allocator = {}) noexcept;
  /// The clips of any pack. Checks it in full and copies what it needs.
  static Result<ClipSet> load_pack(std::span<const std::byte> pack, const Allocator& allocator = {}) noexcept;

  const Skeleton& skeleton() const noexcept;
  std::span<const Clip> clips() const noexcept;
};

struct GraphOptions {
  Allocator allocator;
  Reporter reporter;
  /// Your own kinds of node, which are copied; one with the name of ours takes its place.
  std::span<const NodeType> node_types;
  /// Where to look for clips that the graph's own files lack.
  std::span<const ClipSet> clip_sets;
  /// For a graph that is to be linked into `host`: it needs no `model`, and sees the host's clips and
  /// parameters.
  const Graph* host = nullptr;
  /// The axes and the unit of all that the graph and its characters take and give. It does not change what
  /// the graph's file means. See docs/conventions.md.
  Convention convention = {};
};

enum class ParameterType : std::uint8_t { number, flag, trigger, vector, rotation, numbers, vectors };

struct ParameterInfo {
  std::string_view name;
  ParameterType type = ParameterType::number;
  Vec3 initial;  ///< A number, a flag and a trigger use `x` alone.
  /// In place of `initial`, the first value of a rotation (x, y, z, w) or of an array, whose length is fixed.
  std::span<const float> initial_values = {};
  /// How a convention changes it. A graph's are never `automatic`. A rotation is `plain`, but is converted.
  Quantity quantity = Quantity::automatic;

  /// How many numbers it holds.
  std::size_t value_count() const noexcept {
    return type < ParameterType::vector ? 1 : type == ParameterType::vector ? 3 : initial_values.size();
  }
};

// Ids save looking up a name each frame. One from a graph holds for all its characters, until one of them is
// reloaded with another graph; linking and attaching keep the ids of what the main graph's own file declares.
using ParameterId = Index<struct ParameterNumbering>;
using MontageId = Index<struct MontageNumbering>;
using CurveId = Index<struct CurveNumbering>;
using SocketId = Index<struct SocketNumbering>;
using NodeId = Index<struct GraphNodeNumbering>;

struct NodeInfo {
  std::string_view name;  ///< "LINK/NAME" in a linked graph, "post_process/NAME" in the post-process one.
  std::string_view type;
  std::span<const NodeId> inputs;
  bool is_state_machine = false;
};

struct GraphData;

/// A compiled graph with its linked and post-process graphs, skeleton and clips. An immutable shared handle:
/// any thread may copy it and call it, and the views that it returns last as long as any copy does.
class LISSOM_API Graph : public detail::Shared<GraphData> {
 public:
  using Shared::Shared;

  /// From what `lissom pack` wrote. Checks it in full and copies what it needs, so `pack` may then go.
  /// For JSON, see load_graph in lissom/graph_file.hpp.
  static Result<Graph> load_pack(std::span<const std::byte> pack, const GraphOptions& options = {}) noexcept;

  const Convention& convention() const noexcept;
  /// In the graph's convention.
  const Skeleton& skeleton() const noexcept;
  /// The bone that root motion is taken from.
  BoneIndex motion_bone() const noexcept;

  // Each list is in the order of its ids, and each look-up's error names the nearest valid name.
  std::span<const ParameterInfo> parameters() const noexcept;
  Result<ParameterId> find_parameter(std::string_view name) const noexcept;
  /// The montages that the graphs declare. Any clip can be found and played as one, too.
  std::span<const std::string_view> montages() const noexcept;
  Result<MontageId> find_montage(std::string_view name) const noexcept;
  std::span<const std::string_view> slots() const noexcept;
  /// Another name for `slots`, for code in which Qt defines that as a macro.
  std::span<const std::string_view> slot_names() const noexcept { return slots(); }
  /// Morph weights are among them.
  std::span<const std::string_view> curves() const noexcept;
  Result<CurveId> find_curve(std::string_view name) const noexcept;
  std::span<const std::string_view> sockets() const noexcept;
  Result<SocketId> find_socket(std::string_view name) const noexcept;
  std::span<const NodeInfo> nodes() const noexcept;
  Result<NodeId> find_node(std::string_view name) const noexcept;
  /// The main graph's.
  NodeId output() const noexcept;

  /// Every set that the graph can play from, its own first. Sets are in lissom's own convention.
  std::span<const ClipSet> clip_sets() const noexcept;
  /// In the graph's convention.
  Result<Clip> find_clip(std::string_view name) const noexcept;

  /// A graph like this one, with `linked` in the `linked` node of that name. Fails if the skeletons differ,
  /// or if a parameter has another type there. Give it to characters with Character::reload.
  Result<Graph> with_link(std::string_view node, const Graph& linked) const noexcept;
  /// A graph like this one that can also play the clips of `set` as montages, or that no longer can.
  Result<Graph> with_clips(const ClipSet& set) const noexcept;
  Result<Graph> without_clips(const ClipSet& set) const noexcept;

  /// Equal for graphs whose characters can exchange snapshots, on any platform.
  std::uint64_t fingerprint() const noexcept;
  /// Room enough for any snapshot of a character that plays this graph.
  std::size_t max_snapshot_size() const noexcept;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
