#pragma once
// A node whose hooks are the host's C functions.
#include "capi/convert.hpp"
#include "lissom/c/node.h"
#include "lissom/node.hpp"

namespace lissom::capi {

inline constexpr std::size_t max_node_fields = 32;

/// One field of one node, as its JSON has it.
struct HostField {
  bool is_input() const noexcept { return kind == LISSOM_FIELD_INPUT || kind == LISSOM_FIELD_NODE; }
  bool has_pose() const noexcept { return value.given && (is_input() || kind == LISSOM_FIELD_CLIP); }

  lissom_field_kind kind = 0;
  std::string_view key;
  lissom_node_value value{};  ///< But for what parameters decide.
  NodeRef node;
  ClipRef clip = nullptr;
  std::size_t source = 0;   ///< Its place among the fields that have a pose.
  VectorExpression vector;  ///< A number is in `x`.
  RotationExpression rotation;
  ArrayParameter<float> numbers;
  ArrayParameter<Vec3> vectors;
  SocketPlace place;  ///< Or just a bone.
  std::span<CompactIndex> bones;
  CurveRef curve;
};

/// It holds copies of all that it needs, as a shared graph may outlive the context that loaded it.
struct HostSettings {
  lissom_node_type type{};  ///< Only its sizes, its hooks and `user` may be used.
  std::span<HostField> fields;
  std::span<std::string_view> events;
  std::span<std::uint64_t> data;
  std::size_t source_count = 0;
};

/// An input or a clip of one character's node. The extra state has these, and then any history.
struct PoseSource {
  Playhead playhead;
  float share = 0;
  std::uint32_t reserved = 0;
};

/// What `update` asks of a field, which is carried out once it has returned.
struct SourceRequest {
  float weight, rate;
  bool plays_once, restarts;
};

enum class Hook : std::uint8_t { prepare, update, evaluate, change_curves, other };

/// One call of a hook. The host is given `seen`, from which the lissom_node_ functions find the rest.
struct HookCall {
  HookCall(const HostSettings& of, NodeBuilder& node_builder) noexcept;
  HookCall(Hook running, const HostSettings& of, const void* state, const NodePass& node_pass) noexcept;
  HookCall(const HookCall&) = delete;
  HookCall& operator=(const HookCall&) = delete;

  lissom_node_pass seen{};
  Hook hook;
  const HostSettings* settings;
  const Skeleton* skeleton;
  NodeBuilder* builder = nullptr;
  NodePass* pass = nullptr;
  SourceRequest* requests = nullptr;  ///< By field, in `update`.
  lissom_node_value values[max_node_fields];
};
static_assert(std::is_standard_layout_v<HookCall>);

/// `type` must outlive the loads that use the result.
NodeType host_node_type(const lissom_node_type& type) noexcept;

}  // namespace lissom::capi
