#pragma once
#include "graph/compile/compile.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom {

/// Fills a GraphData step by step. Each step may assume that memory was not refused in those before it.
class Assembler {
 public:
  explicit Assembler(GraphData& graph) : graph_(graph), arena_(graph.arena) {}

  Status run(const Assembly& parts);

 private:
  std::span<Instance*> instances() const { return instances_.items(); }

  // In assemble.cpp.
  std::string_view joined(std::string_view path, std::string_view name);
  const Instance* add_instance(const ProgramHandle& handle, InstanceKind kind, std::string_view path,
                               const Instance* above, std::span<const NamedInput> given);
  InputBinding bind(std::string_view name, InstanceKind kind, std::span<const NamedInput> given);
  Status check_instances();
  Status add_nodes();
  void mark_sources(const Instance& instance, NodeRef node, std::span<bool> marks) const;
  Status add_mirrors();
  Status order_instances();

  // In assemble_tables.cpp.
  void add_clip_set(const ClipSet& set);
  Status add_clip_sets();
  void add_to_cache_size(const ClipSet& set);
  Status add_curves();
  void add_expressions();
  Status find_contact_ankles();
  Result<std::uint16_t> slot_of(const ProgramParameter& parameter, const Instance& instance);
  Status add_parameters();
  Status add_slots();
  void add_montage(const Montage& montage, const Instance* instance);
  Status add_montages();
  Status add_treadmills();
  Status add_snapping_clips();

  // In assemble_state.cpp.
  Status add_blends();
  Status add_events();
  Status lay_out();

  GraphData& graph_;
  Arena& arena_;
  /// The main one first, so that its parameters and montages keep their ids whatever is linked.
  ArenaList<Instance*> instances_;
  std::size_t most_tracks_ = 1;
  bool has_additive_montage_ = false, has_authored_curves_ = false, has_warps_ = false;
};

}  // namespace lissom
