#pragma once
#include "graph/compile/compile.hpp"
#include "graph/expressions/formula.hpp"
#include "graph/settings/reader.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom {

/// What the compilers of one graph's files share.
struct Compilation {
  const Skeleton& skeleton;
  std::span<const GraphSource> sources;
  const GraphOptions& options;
  Diagnostics diagnostics;
  Arena scratch;
  std::span<ProgramHandle> compiled;  ///< By source.
  std::size_t node_depth = 0;
};

/// Compiles one file. Nodes are read as they are first named, so each is complete before those that it feeds.
class Compiler final : public NodeBuilder, Resolver, Vocabulary {
 public:
  /// `above` is the compiler of the file that links this one, if any. On an error, the program may be
  /// partial.
  static ProgramHandle compile(Compilation& compilation, std::uint32_t source, Compiler* above) noexcept;

  const Skeleton& skeleton() const noexcept override { return compilation_.skeleton; }
  const Allocator& allocator() const noexcept override { return program_.arena.allocator(); }
  CompactIndex motion_bone() const noexcept override;
  void reserve_state(std::size_t bytes) noexcept override {
    current_->extra_size = math::min(bytes, max_state_size + 1);
  }
  void reserve_poses(std::size_t count) noexcept override {
    current_->poses = math::max(current_->poses, count);
  }
  void limit_active_inputs(std::size_t count) noexcept override { current_->active_inputs = count; }
  void reserve_scratch(std::size_t bytes) noexcept override {
    program_.demands.scratch = math::max(program_.demands.scratch, bytes);
  }
  void track_remaining() noexcept override { program_.tracks_remaining = true; }
  void track_ground_velocity() noexcept override { program_.tracks_ground = true; }
  void play_steadily(const Playback& playback) noexcept override {
    if (playback.clip->curves.empty()) current_->node.steady = &playback;
  }
  void reserve_events(std::size_t count) noexcept override {
    current_->events = math::min(count, max_frame_events);
  }
  void expect_rate(float fastest) noexcept override { current_->rate = math::max(current_->rate, fastest); }
  void reserve_inertial_blend(bool catches_cuts) noexcept override;
  void change_only_rotations(CompactIndex last_read) noexcept override {
    current_->node.only_rotates = true;
    if (last_read) current_->node.groups_read = static_cast<std::uint16_t>(group_count(last_read.value + 1U));
  }
  void allow_replay() noexcept override { current_->node.allows_replay = true; }
  void simulate(CompactIndex last) noexcept override;
  void make_barrier() noexcept override;
  std::span<const std::byte> find_baked(std::uint32_t version) noexcept override;
  std::span<std::byte> bake(std::uint32_t version, std::size_t size) noexcept override;
  SlotRef slot(std::string_view name) noexcept override;
  LinkRef link(std::span<const NamedInput> inputs, float blend_seconds) noexcept override;
  InputRef outside_input(std::string_view name) noexcept override;
  Result<std::span<const ClipRef>> find_clips(std::string_view pattern) noexcept override;
  SyncGroupId sync_group(std::string_view name) noexcept override;
  CurveRef curve(std::string_view name) noexcept override;
  std::span<const std::string_view> curve_names() const noexcept override { return program_.curves.names(); }
  const BoneMask* mask(std::span<const float> weights) noexcept override;
  void error(std::string_view key, const Error& cause) noexcept override {
    report(Severity::error, key, cause);
  }
  void warn(std::string_view key, const Error& cause) noexcept override {
    report(Severity::warning, key, cause);
  }

 private:
  /// The node being read.
  struct Draft {
    Json json;
    CompiledNode node;
    ArenaList<NodeRef> inputs;
    std::size_t extra_size = 0, poses = 2, active_inputs = SIZE_MAX, events = 0;
    ArenaList<ClipRef> clips;
    float rate = 1;
    bool has_slot = false, has_baked = false, drifts = false;
  };
  /// A node of the file, by its place there.
  struct Declared {
    NodeRef id;
    bool started = false;
  };

  Compiler(Compilation& compilation, Program& program, std::uint32_t source, Compiler* above) noexcept;
  void run() noexcept;
  bool gather_clip_sets() noexcept;
  void declare_parameters() noexcept;
  void declare() noexcept;
  void read_nodes(Json nodes, Json output) noexcept;
  NodeRef read_node(std::size_t index) noexcept;
  const NodeType* find_type(FieldReader& reader) noexcept;
  void add_node(Draft& draft) noexcept;
  void add_event_demand(Draft& draft) noexcept;
  void declare_curves(std::span<const AuthoredCurve> curves) noexcept;
  std::uint64_t baking_key(std::uint32_t version) const noexcept;
  ProgramBlend* own_blend() noexcept;
  void lay_out() noexcept;
  ProgramHandle compile_linked(std::string_view path, Json at) noexcept;
  Result<ParameterSlot> add_parameter(const ProgramParameter& parameter) noexcept;
  const ParameterInfo* borrow_parameter(std::string_view name, Suggestion* suggestion) noexcept;
  void report(Severity severity, std::string_view key, const Error& cause) noexcept;
  void report_at(Severity severity, Json at, const Error& cause) noexcept;

  void* allocate(std::size_t count, std::size_t size, std::size_t alignment,
                 void (*destroy)(void*, std::size_t)) noexcept override {
    return allocate_array(program_.arena, count, size, alignment, destroy);
  }
  Result<CompactIndex> find_bone(std::string_view name) noexcept override;
  Result<ClipRef> find_clip(std::string_view name) noexcept override;
  Result<NodeRef> find_node(std::string_view name) noexcept override;
  Result<Expression> compile(std::string_view formula, bool has_state_clock) noexcept override;
  Result<ParameterSlot> find_parameter(std::string_view name) noexcept override;
  Result<SocketPlace> find_socket(std::string_view name) noexcept override;
  void set_quantity(const Expression& value, Quantity quantity) noexcept override;
  void set_main_input(NodeRef input, int max_lod) noexcept override;
  Result<ParameterSlot> use_parameter(std::string_view name) noexcept override;
  Result<ParameterSlot> use_reading(const Reading& reading, bool in_condition) noexcept override;

  Compilation& compilation_;
  Program& program_;
  std::uint32_t source_;
  Compiler* above_;
  ReadContext context_;
  Json root_, nodes_;
  NameTable node_names_, parameter_names_;
  std::span<Declared> declared_;
  std::size_t node_count_ = 0;
  EventDemand all_events_;  ///< If every node had weight at once.
  Draft* current_ = nullptr;
};

}  // namespace lissom
