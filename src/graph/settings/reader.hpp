#pragma once
#include "base/arena.hpp"
#include "base/document.hpp"
#include "graph/expressions/formula.hpp"
#include "graph/settings/diagnostics.hpp"
#include "lissom/fields.hpp"

namespace lissom {

/// What the names in a document stand for. By default, nothing.
class Resolver {
 public:
  virtual Result<CompactIndex> find_bone(std::string_view name) noexcept;
  virtual Result<ClipRef> find_clip(std::string_view name) noexcept;
  virtual Result<NodeRef> find_node(std::string_view name) noexcept;
  virtual Result<Expression> compile(std::string_view formula, bool has_state_clock) noexcept;
  virtual Result<ParameterSlot> find_parameter(std::string_view name) noexcept;
  virtual Result<SocketPlace> find_socket(std::string_view name) noexcept;
  virtual void set_quantity(const Expression& /*value*/, Quantity /*quantity*/) noexcept {}
  virtual void set_main_input(NodeRef /*input*/, int /*max_lod*/) noexcept {}

 protected:
  ~Resolver() = default;
};

/// All that the readers of one document share.
struct ReadContext {
  Arena& arena;    ///< For what is read.
  Arena& scratch;  ///< For the readers' own use.
  Diagnostics& diagnostics;
  std::string_view file;
  Resolver* resolver = nullptr;
};

void* allocate_array(Arena& arena, std::size_t count, std::size_t size, std::size_t alignment,
                     void (*destroy)(void*, std::size_t)) noexcept;

/// The Fields that reads one JSON object.
class FieldReader final : public Fields {
 public:
  /// Messages say what is being read as `kind "name"`, if there is a kind.
  FieldReader(const ReadContext& context, Json object, std::string_view kind = "",
              std::string_view name = "") noexcept;

  /// Reports the keys that nothing asked for, and those required but missing.
  void finish() noexcept { leave(); }
  /// Takes a key whose value is read elsewhere; missing, with an error, if it is of another shape.
  Json raw(const Field& field, Shape shape) noexcept { return take(field, shape); }
  void report(Severity severity, Json at, const Error& cause) noexcept;

  bool reading() const noexcept override { return true; }
  bool is(const Field& field, Shape shape) noexcept override;
  bool flag(const Field& field, bool& value) noexcept override;
  bool number(const Field& field, float& value, Range range = {}) noexcept override;
  bool integer(const Field& field, int& value, Range range = {}) noexcept override;
  bool numbers(const Field& field, std::span<float> values, Range range = {}) noexcept override;
  bool text(const Field& field, std::string_view& value) noexcept override;
  using Fields::choice;
  bool choice(const Field& field, int& value,
              std::initializer_list<std::string_view> names) noexcept override;
  bool expression(const Field& field, Expression& value, bool has_state_clock = false) noexcept override;
  bool expression(const Field& field, VectorExpression& value) noexcept override;
  bool expression(const Field& field, RotationExpression& value) noexcept override;
  bool parameter(const Field& field, ArrayParameter<float>& value) noexcept override;
  bool parameter(const Field& field, ArrayParameter<Vec3>& value) noexcept override;
  bool socket(const Field& field, SocketPlace& value) noexcept override;
  bool bone(const Field& field, CompactIndex& value, bool may_be_absent = false) noexcept override;
  bool clip(const Field& field, ClipRef& value) noexcept override;
  bool node(const Field& field, NodeRef& value) noexcept override;
  void input(NodeRef& value) noexcept override;
  using Fields::set_quantity;
  void set_quantity(const Expression& value, Quantity quantity) noexcept override {
    if (context_.resolver != nullptr) context_.resolver->set_quantity(value, quantity);
  }
  CompactIndex bone_named(std::string_view name) noexcept override;
  void error(std::string_view key, const Error& cause) noexcept override {
    report(Severity::error, place_of(key), cause);
  }
  void warn(std::string_view key, const Error& cause) noexcept override {
    report(Severity::warning, place_of(key), cause);
  }

 private:
  /// A key that the description has named, and the shapes that it would take.
  struct Asked {
    std::string_view key;
    std::uint8_t shapes = 0;
    bool required = false, taken = false;
  };
  struct Scope {
    Json value;
    std::size_t first_asked = 0;
    bool holds_items = false;
  };

  void* allocate(std::size_t count, std::size_t size, std::size_t alignment,
                 void (*destroy)(void*, std::size_t)) noexcept override {
    return allocate_array(context_.arena, count, size, alignment, destroy);
  }
  bool enter_object(const Field& field) noexcept override;
  bool enter_items(const Field& field, Shape shape, std::size_t& count) noexcept override;
  std::string_view enter_item(std::size_t index) noexcept override;
  void leave() noexcept override;

  bool push(Json value, bool holds_items) noexcept;
  Json value_of(std::string_view key) const noexcept;
  Json place_of(std::string_view key) const noexcept;
  Asked& ask(const Field& field, Shape shape) noexcept;
  Json take(const Field& field, Shape shape) noexcept;
  bool in_range(Json value, Range range) noexcept;
  bool read_expression(Json json, Expression& value, bool has_state_clock) noexcept;
  /// Reads three parts, or four if there is room for them. Returns how many, or 0.
  std::size_t read_parts(const Field& field, std::span<Expression* const> parts) noexcept;
  /// Reads the name of a parameter that has one of two types.
  bool read_parameter(const Field& field, ParameterSlot& value, ParameterType one, ParameterType other,
                      std::string_view wanted) noexcept;
  template <class T, class Find>
  bool resolve(Json at, T& value, Find find) noexcept;
  std::string_view label(Json value) const noexcept;
  void report_shape(Json value, std::uint8_t shapes) noexcept;
  void check_members(Json object, std::span<const Asked> asked) noexcept;

  static constexpr std::size_t max_scopes = 16;

  const ReadContext& context_;
  std::string_view kind_, name_;
  Scope scopes_[max_scopes];
  std::size_t depth_ = 0;
  ArenaList<Asked> asked_;
  std::size_t asked_count_ = 0;
  Asked spare_;  ///< Stands in when memory is refused.
};

}  // namespace lissom
