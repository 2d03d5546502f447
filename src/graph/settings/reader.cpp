#include "graph/settings/reader.hpp"

#include "base/names.hpp"

namespace lissom {
namespace {

constexpr JsonKind kind_of_shape[] = {JsonKind::boolean, JsonKind::number, JsonKind::string,
                                      JsonKind::array,   JsonKind::object, JsonKind::null};

bool has_shape(Json value, Shape shape) { return value.is(kind_of_shape[static_cast<int>(shape)]); }
std::uint8_t bit_of(Shape shape) { return static_cast<std::uint8_t>(1U << static_cast<int>(shape)); }
Error nothing_here(std::string_view kind) {
  return Error(ErrorCode::bad_input, kind, " cannot be named here");
}

}  // namespace

Result<CompactIndex> Resolver::find_bone(std::string_view /*name*/) noexcept {
  return nothing_here("a bone");
}
Result<ClipRef> Resolver::find_clip(std::string_view /*name*/) noexcept { return nothing_here("a clip"); }
Result<NodeRef> Resolver::find_node(std::string_view /*name*/) noexcept { return nothing_here("a node"); }
Result<Expression> Resolver::compile(std::string_view /*formula*/, bool /*has_state_clock*/) noexcept {
  return nothing_here("a parameter");
}
Result<SocketPlace> Resolver::find_socket(std::string_view /*name*/) noexcept {
  return nothing_here("a socket");
}
Result<ParameterSlot> Resolver::find_parameter(std::string_view /*name*/) noexcept {
  return nothing_here("a parameter");
}

void* allocate_array(Arena& arena, std::size_t count, std::size_t size, std::size_t alignment,
                     void (*destroy)(void*, std::size_t)) noexcept {
  struct Cleanup {
    void (*destroy)(void*, std::size_t);
    void* items;
    std::size_t count;
    ~Cleanup() {
      if (items != nullptr) destroy(items, count);
    }
  };
  Cleanup* cleanup = destroy != nullptr ? arena.make<Cleanup>() : nullptr;
  if (destroy != nullptr && cleanup == nullptr) return nullptr;
  void* items = arena.bytes(count > SIZE_MAX / size ? SIZE_MAX : count * size, alignment);
  if (cleanup != nullptr) new (cleanup) Cleanup{destroy, items, count};
  return items;
}

FieldReader::FieldReader(const ReadContext& context, Json object, std::string_view kind,
                         std::string_view name) noexcept
    : context_(context), kind_(kind), name_(name) {
  push(object, false);
}

void FieldReader::report(Severity severity, Json at, const Error& cause) noexcept {
  // Once memory has been refused, names go missing and would be blamed on the user.
  const bool starved =
      context_.arena.failed() || context_.scratch.failed() || cause.code() == ErrorCode::out_of_memory;
  Error message(cause.code(), context_.file, ":", at.line(), ": ");
  if (!kind_.empty()) message.add(kind_, " ", Quoted{name_}, ": ");
  context_.diagnostics.report(severity, starved ? out_of_memory() : message.add(cause.message()));
}

Json FieldReader::value_of(std::string_view key) const noexcept {
  const Json scope = scopes_[depth_ - 1].value;
  return key.empty() ? scope : scope[key];
}

Json FieldReader::place_of(std::string_view key) const noexcept {
  return value_of(key) ? value_of(key) : value_of("");
}

std::string_view FieldReader::label(Json value) const noexcept {
  for (std::size_t depth = depth_; value.key().empty() && depth > 0; --depth)
    value = scopes_[depth - 1].value;
  return value.key();
}

FieldReader::Asked& FieldReader::ask(const Field& field, Shape shape) noexcept {
  std::size_t at = scopes_[depth_ - 1].first_asked;
  while (at < asked_count_ && asked_.items()[at].key != field.key) ++at;
  if (at == asked_count_) {
    if (at == asked_.size()) asked_.push(context_.scratch, {});
    if (at == asked_.size()) return spare_;
    asked_.items()[asked_count_++] = {field.key};
  }
  Asked& asked = asked_.items()[at];
  asked.shapes |= bit_of(shape);
  asked.required |= field.required;
  return asked;
}

bool FieldReader::is(const Field& field, Shape shape) noexcept {
  Asked& asked = ask(field, shape);
  const bool matches = has_shape(value_of(field.key), shape);
  asked.taken |= matches;
  return matches;
}

Json FieldReader::take(const Field& field, Shape shape) noexcept {
  return is(field, shape) ? value_of(field.key) : Json();
}

bool FieldReader::push(Json value, bool holds_items) noexcept {
  // One level is kept free, so that entering an item of a list that was entered cannot fail.
  if (holds_items && depth_ + 1 >= max_scopes) return false;
  if (!value || depth_ == max_scopes) return false;
  scopes_[depth_++] = {value, asked_count_, holds_items};
  return true;
}

bool FieldReader::enter_object(const Field& field) noexcept {
  return push(take(field, Shape::object), false);
}

bool FieldReader::enter_items(const Field& field, Shape shape, std::size_t& count) noexcept {
  const Json items = take(field, shape);
  count = items.size();
  NameTable keys;
  for (std::size_t i = 0; shape == Shape::object && i < count; ++i) {
    const std::size_t before = keys.size();
    if (keys.add(context_.scratch, items.at(i).key()) != before) {
      report(Severity::error, items.at(i),
             Error(ErrorCode::bad_input, Quoted{items.at(i).key()}, " is there twice"));
    }
  }
  return push(items, true);
}

std::string_view FieldReader::enter_item(std::size_t index) noexcept {
  const Json item = value_of("").at(index);
  push(item, false);
  return item.key();
}

void FieldReader::report_shape(Json value, std::uint8_t shapes) noexcept {
  Error cause(ErrorCode::bad_input);
  if (label(value).empty()) {
    cause.add("the file");
  } else {
    cause.add(value.key().empty() ? "each item of " : "", Quoted{label(value)});
  }
  std::string_view joint = " must be ";
  for (std::size_t shape = 0; shape < std::size(kind_of_shape); ++shape) {
    if ((shapes >> shape & 1) != 0) cause.add(std::exchange(joint, " or "), describe(kind_of_shape[shape]));
  }
  report(Severity::error, value, cause.add(", not ", describe(value.kind())));
}

void FieldReader::check_members(Json object, std::span<const Asked> asked) noexcept {
  bool misspelt = false;
  for (std::size_t i = 0; i < object.size() && !context_.diagnostics.has_had_enough(); ++i) {
    const Json member = object.at(i);
    const Asked* match = nullptr;
    for (const Asked& entry : asked) match = entry.key == member.key() && !entry.key.empty() ? &entry : match;
    if (match == nullptr) {
      Suggestion suggestion(member.key());
      for (const Asked& entry : asked) {
        if (!entry.key.empty()) suggestion.consider(entry.key);
      }
      report(Severity::error, member, suggestion.not_found("key"));
      misspelt = true;
    } else if (object[member.key()].key().data() != member.key().data()) {
      report(Severity::error, member,
             Error(ErrorCode::bad_input, "the key ", Quoted{member.key()}, " is there twice"));
    } else if (!match->taken) {
      report_shape(member, match->shapes);
    }
  }
  for (const Asked& entry : asked) {
    if (entry.required && !entry.key.empty() && !misspelt && !object[entry.key]) {
      report(Severity::error, object,
             Error(ErrorCode::bad_input, "the key ", Quoted{entry.key}, " is missing"));
    }
  }
}

void FieldReader::leave() noexcept {
  const Scope& scope = scopes_[depth_ - 1];
  const auto asked = asked_.items().subspan(scope.first_asked, asked_count_ - scope.first_asked);
  Asked whole;
  bool has_members = asked.empty();
  for (const Asked& entry : asked) {
    if (entry.key.empty()) whole = entry;
    has_members |= !entry.key.empty();
  }
  if (scope.holds_items) {
    // Its items have each been checked.
  } else if (has_members && scope.value.is(JsonKind::object)) {
    check_members(scope.value, asked);
  } else if (!whole.taken) {
    report_shape(scope.value, whole.shapes | (has_members ? bit_of(Shape::object) : 0));
  }
  asked_count_ = scope.first_asked;
  --depth_;
}

bool FieldReader::in_range(Json value, Range range) noexcept {
  const double number = value.number();
  if (std::fabs(number) <= largest_value && static_cast<float>(number) >= range.min &&
      static_cast<float>(number) <= range.max)
    return true;
  Error cause(ErrorCode::bad_input, Quoted{label(value)}, " is ", number, " but must be ");
  if (number < range.min && range.max == largest_value) {
    range.min == positive.min ? cause.add("above 0") : cause.add("at least ", range.min);
  } else {
    cause.add("from ", range.min, " to ", range.max);
  }
  report(Severity::error, value, cause);
  return false;
}

bool FieldReader::flag(const Field& field, bool& value) noexcept {
  const Json json = take(field, Shape::flag);
  value = json.boolean(value);
  return static_cast<bool>(json);
}

bool FieldReader::number(const Field& field, float& value, Range range) noexcept {
  const Json json = take(field, Shape::number);
  if (!json || !in_range(json, range)) return false;
  value = static_cast<float>(json.number());
  return true;
}

bool FieldReader::integer(const Field& field, int& value, Range range) noexcept {
  const Json json = take(field, Shape::number);
  if (!json || !in_range(json, range)) return false;
  if (json.number() != std::floor(json.number())) {
    report(Severity::error, json,
           Error(ErrorCode::bad_input, Quoted{label(json)}, " must be a whole number, not ", json.number()));
    return false;
  }
  value = static_cast<int>(json.number());
  return true;
}

bool FieldReader::numbers(const Field& field, std::span<float> values, Range range) noexcept {
  const Json list = take(field, Shape::list);
  if (!list || !push(list, true)) return false;
  bool valid = list.size() == values.size();
  for (const Json item : list) valid = valid && item.is(JsonKind::number);
  if (!valid)
    error("",
          Error(ErrorCode::bad_input, Quoted{label(list)}, " must be a list of ", values.size(), " numbers"));
  for (const Json item : list) valid = valid && in_range(item, range);
  for (std::size_t i = 0; valid && i < values.size(); ++i)
    values[i] = static_cast<float>(list.at(i).number());
  leave();
  return valid;
}

bool FieldReader::text(const Field& field, std::string_view& value) noexcept {
  const Json json = take(field, Shape::text);
  value = json.string(value);
  return static_cast<bool>(json);
}

bool FieldReader::choice(const Field& field, int& value,
                         std::initializer_list<std::string_view> names) noexcept {
  const Json json = take(field, Shape::text);
  if (!json) return false;
  Suggestion suggestion(json.string());
  for (const std::string_view& name : names) {
    suggestion.consider(name);
    if (name != json.string()) continue;
    value = static_cast<int>(&name - names.begin());
    return true;
  }
  Error cause = suggestion.not_found("choice").in(Quoted{label(json)});
  for (const std::string_view& name : names) cause.add(&name == names.begin() ? " (one of " : ", ", name);
  report(Severity::error, json, cause.add(")"));
  return false;
}

template <class T, class Find>
bool FieldReader::resolve(Json at, T& value, Find find) noexcept {
  struct Nothing final : Resolver {
  } nothing;
  if (!at || context_.diagnostics.has_had_enough()) return false;
  const Result<T> found = find(context_.resolver != nullptr ? *context_.resolver : nothing);
  if (found) {
    value = *found;
  } else {
    report(Severity::error, at, found.error());
  }
  return found.ok();
}

bool FieldReader::read_expression(Json json, Expression& value, bool has_state_clock) noexcept {
  if (json.is(JsonKind::string)) {
    return resolve(json, value,
                   [&](Resolver& names) { return names.compile(json.string(), has_state_clock); });
  }
  if (!in_range(json, {})) return false;
  value = static_cast<float>(json.number(json.boolean() ? 1 : 0));
  return true;
}

bool FieldReader::expression(const Field& field, Expression& value, bool has_state_clock) noexcept {
  const bool given = is(field, Shape::number) || is(field, Shape::text) || is(field, Shape::flag);
  return given && read_expression(value_of(field.key), value, has_state_clock);
}

bool FieldReader::read_parameter(const Field& field, ParameterSlot& value, ParameterType one,
                                 ParameterType other, std::string_view wanted) noexcept {
  const Json name = take(field, Shape::text);
  return resolve(name, value, [&](Resolver& names) -> Result<ParameterSlot> {
    Result<ParameterSlot> found = names.find_parameter(name.string());
    if (!found || found->type == one || found->type == other) return found;
    return Error(ErrorCode::bad_input, "parameter ", Quoted{name.string()}, " is not ", wanted);
  });
}

std::size_t FieldReader::read_parts(const Field& field, std::span<Expression* const> parts) noexcept {
  const bool is_rotation = parts.size() == 4;
  if (ParameterSlot found; read_parameter(field, found, ParameterType::vector,
                                          is_rotation ? ParameterType::rotation : ParameterType::vector,
                                          is_rotation ? "a vector or a rotation" : "a vector")) {
    for (std::size_t i = 0; i < found.value_count; ++i) {
      *parts[i] = {};
      parts[i]->slot = static_cast<std::uint16_t>(found.slot + i);
    }
    return found.value_count;
  }
  const Json list = take(field, Shape::list);
  if (!list || !push(list, true)) return 0;
  bool valid = list.size() == 3 || list.size() == parts.size();
  for (const Json item : list) valid = valid && (item.is(JsonKind::number) || item.is(JsonKind::string));
  if (!valid)
    error("", Error(ErrorCode::bad_input, Quoted{label(list)}, " must be a list of 3",
                    is_rotation ? " or 4" : "", " numbers or expressions"));
  for (std::size_t i = 0; valid && i < list.size(); ++i)
    valid = read_expression(list.at(i), *parts[i], false);
  leave();
  return valid ? list.size() : 0;
}

bool FieldReader::expression(const Field& field, VectorExpression& value) noexcept {
  Expression* const parts[] = {&value.x, &value.y, &value.z};
  return read_parts(field, parts) > 0;
}

bool FieldReader::expression(const Field& field, RotationExpression& value) noexcept {
  Expression* const parts[] = {&value.x, &value.y, &value.z, &value.w};
  const std::size_t count = read_parts(field, parts);
  if (count > 0) value.in_degrees = count == 3;
  // Angles about the graph's own axes have no counterpart in another convention.
  for (const Expression* part : std::span(parts).first(count)) set_quantity(*part, Quantity::plain);
  return count > 0;
}

bool FieldReader::parameter(const Field& field, ArrayParameter<float>& value) noexcept {
  ParameterSlot found;
  if (!read_parameter(field, found, ParameterType::numbers, ParameterType::numbers, "an array of numbers"))
    return false;
  value = {found.slot, found.value_count};
  return true;
}

bool FieldReader::parameter(const Field& field, ArrayParameter<Vec3>& value) noexcept {
  ParameterSlot found;
  if (!read_parameter(field, found, ParameterType::vectors, ParameterType::vectors, "an array of vectors"))
    return false;
  value = {found.slot, static_cast<std::uint16_t>(found.value_count / 3)};
  return true;
}

bool FieldReader::socket(const Field& field, SocketPlace& value) noexcept {
  const Json name = take(field, Shape::text);
  return resolve(name, value, [&](Resolver& names) { return names.find_socket(name.string()); });
}

bool FieldReader::bone(const Field& field, CompactIndex& value, bool may_be_absent) noexcept {
  const Json name = take(field, Shape::text);
  if (name && may_be_absent && context_.resolver != nullptr && !context_.resolver->find_bone(name.string()))
    return false;
  return resolve(name, value, [&](Resolver& names) { return names.find_bone(name.string()); });
}

CompactIndex FieldReader::bone_named(std::string_view name) noexcept {
  CompactIndex bone;
  resolve(value_of(""), bone, [&](Resolver& names) { return names.find_bone(name); });
  return bone;
}

bool FieldReader::clip(const Field& field, ClipRef& value) noexcept {
  const Json name = take(field, Shape::text);
  return resolve(name, value, [&](Resolver& names) { return names.find_clip(name.string()); });
}

bool FieldReader::node(const Field& field, NodeRef& value) noexcept {
  const Json name = take(field, Shape::text);
  return resolve(name, value, [&](Resolver& names) { return names.find_node(name.string()); });
}

void FieldReader::input(NodeRef& value) noexcept {
  int max_lod = max_lods;
  integer({"max_lod", ""}, max_lod, {0, 255});
  if (node(required("input", ""), value)) context_.resolver->set_main_input(value, max_lod);
}

}  // namespace lissom
