#include <algorithm>

#include "capi/call.hpp"
#include "capi/nodes/host_node.hpp"

namespace lissom::capi {
namespace {

constexpr std::size_t max_node_block = std::size_t{1} << 24, max_node_event_names = 1024;

Status check_field(const lissom_node_field& field, std::span<const lissom_node_field> earlier) {
  const std::string_view key = text_of(field.key);
  const auto fault = [&](auto... cause) {
    return Error(ErrorCode::bad_argument, "field ", Quoted{key}, cause...);
  };
  LISSOM_TRY(options_of(&field));
  if (key.empty()) return Error(ErrorCode::bad_argument, "field ", earlier.size(), " has no key");
  if (key == "type" || key == "max_lod") return fault(" has a key that lissom reads itself");
  if (field.kind < 0 || field.kind > LISSOM_FIELD_VECTORS)
    return fault(": ", field.kind, " is not a lissom_field_kind");
  if (field.kind == LISSOM_FIELD_INPUT && key != "input") return fault(R"( must have the key "input")");
  if (field.quantity < 0 || field.quantity > LISSOM_QUANTITY_LENGTH)
    return fault(": ", field.quantity, " is not a lissom_quantity");
  if (!is_finite(from_c(field.initial))) return fault(" has a default that is not finite");
  if (std::ranges::any_of(earlier, [&](const lissom_node_field& other) { return other.key == key; }))
    return fault(" is there twice");
  return {};
}

Status check_type(const lissom_node_type& type, std::span<const NodeType> known) {
  LISSOM_TRY(options_of(&type));
  if (std::ranges::find(known, type.name, &NodeType::name) != known.end())
    return Error(ErrorCode::bad_argument, "it is registered already");
  if (type.field_count > max_node_fields || type.event_count > max_node_event_names) {
    return Error(ErrorCode::over_limit, "it may have at most ", max_node_fields, " fields and ",
                 max_node_event_names, " events");
  }
  if (std::max({type.data_size, type.state_size, type.history_size}) > max_node_block)
    return Error(ErrorCode::over_limit, "its data, state and history are limited to ", max_node_block >> 20,
                 " MiB");
  LISSOM_TRY(check_capacity(type.fields, type.field_count, type.field_count, "fields"));
  LISSOM_TRY(
      check_capacity(static_cast<const void*>(type.events), type.event_count, type.event_count, "events"));
  for (std::size_t i = 0; i < type.field_count; ++i)
    LISSOM_TRY(check_field(type.fields[i], {type.fields, i}));
  for (std::size_t i = 0; i < type.event_count; ++i) {
    if (text_of(type.events[i]).empty()) return Error(ErrorCode::bad_argument, "event ", i, " has no name");
  }
  return {};
}

/// A copy that points to nothing of the host's but its hooks and `user`.
struct RegisteredType : Definition {
  using Definition::Definition;

  const char* keep(const char* text) { return to_c(arena.copy(text_of(text))); }
  void copy(const lissom_node_type& given) {
    const std::span<lissom_node_field> fields = arena.copy(std::span(given.fields, given.field_count));
    for (lissom_node_field& field : fields) {
      field.key = keep(field.key);
      field.doc = keep(field.doc);
    }
    const std::span<const char*> events = arena.copy(std::span(given.events, given.event_count));
    for (const char*& event : events) event = keep(event);
    type = given;
    type.name = keep(given.name);
    type.doc = keep(given.doc);
    type.fields = fields.data();
    type.events = events.data();
  }

  lissom_node_type type{};
};

}  // namespace

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_register_node(lissom_context* context, const lissom_node_type* type) {
  return checked(context, {type}, [&]() -> Status {
    if (text_of(type->name).empty()) return Error(ErrorCode::bad_argument, "the node type has no name");
    if (const Status valid = check_type(*type, context->node_types); !valid)
      return valid.error().in("node type ", Quoted{type->name});
    auto* kept = new_definition<RegisteredType>(context->handles.allocator());
    detail::Shared<RegisteredType> owner(kept);
    if (kept == nullptr) return out_of_memory();
    kept->copy(*type);
    // Earlier lists stay as they are, since a load may be reading one.
    const std::span<NodeType> all = kept->arena.array<NodeType>(context->node_types.size() + 1);
    if (kept->arena.failed()) return out_of_memory();
    std::ranges::copy(context->node_types, all.begin());
    all.back() = host_node_type(kept->type);
    LISSOM_TRY(context->handles.add(Kind::node_type, std::move(owner)));
    context->node_types = all;
    return {};
  });
}
