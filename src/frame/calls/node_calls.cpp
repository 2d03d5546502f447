// The calls that read and set single nodes.
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/data/validity.hpp"

namespace lissom {
namespace {

enum class Wanted : std::uint8_t { machine, player };

Result<NodePass> find_node(const CharacterData& character, const Tick& tick, NodeId index, Wanted wanted,
                           std::string_view call) {
  LISSOM_TRY(character.crowd().check_workers_idle(call));
  const GraphData& graph = character.graph();
  if (index.value >= graph.nodes.size())
    return Error(ErrorCode::bad_argument, "the graph has no node ", index.value);
  const CompiledNode& node = graph.node(index);
  if (wanted == Wanted::machine ? node.type->current_state != nullptr : node.type->playhead != nullptr)
    return pass_at(tick, graph.instance_of(index), node);
  return Error(ErrorCode::bad_argument, "node ", Quoted{graph.nodes[index.value].name},
               wanted == Wanted::machine ? " is not a state machine" : " has no time of its own");
}

Playhead& playhead_of(const NodePass& pass) {
  return *node_of(pass).type->playhead(detail::settings_at(pass), detail::state_at(pass), pass);
}

/// Passes on what a node reports, with its shapes in the host's convention.
class ConvertingInspector final : public Inspector {
 public:
  ConvertingInspector(Inspector& host, const Converter& out) : host_(host), out_(out) {}

  void node(std::string_view name, std::string_view type, float weight) override {
    host_.node(name, type, weight);
  }
  void link(std::string_view input, float weight) override { host_.link(input, weight); }
  void number(std::string_view key, double value) override { host_.number(key, value); }
  void text(std::string_view key, std::string_view value) override { host_.text(key, value); }
  void share(std::string_view name, float weight) override { host_.share(name, weight); }
  void shape(const DebugShape& own) override {
    using Kind = DebugShape::Kind;
    const Vec3 b = own.kind == Kind::plane ? out_.direction(own.b)
                   : own.kind == Kind::box ? out_.scale(own.b) * out_.distance(1)
                                           : out_.point(own.b);
    host_.shape({own.kind, own.role, own.index, out_.point(own.a), b, out_.rotation(own.rotation),
                 own.kind == Kind::cone ? own.size : out_.distance(own.size)});
  }

 private:
  Inspector& host_;
  const Converter& out_;
};

/// The pose shown, as nodes see it.
std::span<const Matrix> own_model(const CharacterData& character) {
  const std::span<const Matrix> shown = character.model();
  if (character.memory.host_copies == nullptr) return shown;
  Matrix* own = character.memory.host_copies->own_model;
  for (std::size_t i = 0; i < shown.size(); ++i) own[i] = character.from_host().matrix(shown[i]);
  return {own, shown.size()};
}

}  // namespace

Result<std::string_view> Character::state(NodeId machine) const noexcept {
  const Tick tick = data_->tick();
  LISSOM_LET(pass, find_node(*data_, tick, machine, Wanted::machine, "state"));
  return node_of(pass).type->current_state(detail::settings_at(pass), detail::state_at(pass));
}

Status Character::set_state(NodeId machine, std::string_view state, float duration) noexcept {
  if (!(duration >= 0) || !is_bounded(duration))
    return Error(ErrorCode::bad_argument, "the duration must be finite, and at least 0");
  const Tick tick = data_->tick();
  LISSOM_LET(pass, find_node(*data_, tick, machine, Wanted::machine, "set_state"));
  const NodeType& type = *node_of(pass).type;
  if (type.request_state == nullptr)
    return Error(ErrorCode::bad_argument, "the state of a node of type ", Quoted{type.name},
                 " cannot be set");
  LISSOM_TRY(type.request_state(detail::settings_at(pass), detail::state_at(pass), state, duration));
  data_->state.inputs.is_urgent = 1;
  data_->memory.cached_plan.discard();
  return {};
}

Result<float> Character::time(NodeId player) const noexcept {
  const Tick tick = data_->tick();
  LISSOM_LET(pass, find_node(*data_, tick, player, Wanted::player, "time"));
  return static_cast<float>(playhead_of(pass).time);
}

Status Character::seek(NodeId player, float time, Seek how) noexcept {
  if (!is_bounded(time)) return Error(ErrorCode::bad_argument, "the time must be finite");
  const StandardFloatMode mode;
  const Tick tick = data_->tick();
  LISSOM_LET(pass, find_node(*data_, tick, player, Wanted::player, "seek"));
  Playhead& playhead = playhead_of(pass);
  if (how == Seek::silently) {
    playhead = {.time = math::max(time, 0.0F),
                .tick = Playhead::placed_by_host,
                .speed = playhead.speed,
                .sought_from = static_cast<float>(playhead.time_before_seek())};
  }
  data_->state.inputs.is_urgent = 1;
  data_->memory.cached_plan.discard();
  if (how == Seek::playing) playhead.skip = static_cast<float>(time - playhead.time);
  clear_bit(tick.restarting(instance_of(pass)), node_of(pass).id);
  return {};
}

Status Character::inspect(Inspector& inspector) const noexcept {
  LISSOM_TRY(data_->crowd().check_workers_idle("inspect"));
  const Trace& trace = data_->memory.trace;
  if (trace.weights == nullptr)
    return Error(ErrorCode::bad_argument, "inspect needs a character that was made with the option trace");
  const Tick tick = data_->tick();
  const GraphData& graph = *tick.graph;
  const std::span<const Matrix> model = own_model(*data_);
  ConvertingInspector converting(inspector, data_->to_host());
  for (const Instance* instance : graph.instances) {
    for (const CompiledNode& node : instance->program->nodes) {
      if (!has_bit(tick.visited(*instance), node.id)) continue;
      const std::size_t index = instance->first_node + node.id.value;
      inspector.node(graph.nodes[index].name, node.type->name, trace.weights[index]);
      for (const WeightEdge& edge : std::span(trace.edges, trace.edge_count)) {
        if (edge.from == index) inspector.link(graph.nodes[edge.to].name, trace.weights[index] * edge.share);
      }
      InspectPass pass(pass_at(tick, *instance, node), data_->uses.convention ? converting : inspector,
                       model);
      if (node.type->inspect != nullptr) node.type->inspect(node.settings, detail::state_at(pass), pass);
    }
  }
  return {};
}

}  // namespace lissom
