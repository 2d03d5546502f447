#pragma once
// A node's settings are described once, by a function that names each field to a Fields. One kind of Fields
// fills the settings from a graph or a pack; another writes the JSON Schema and the reference page.
#include "lissom/detail/push_macros.hpp"

#include <initializer_list>
#include <span>
#include <string_view>
#include <type_traits>

#include "lissom/expression.hpp"
#include "lissom/skeleton.hpp"

namespace lissom {

/// A node of the same file. What settings hold is a "Ref", where what a game holds is an "Id".
using NodeRef = Index<struct NodeNumbering>;

struct ClipEntry;
/// A clip with its events and markers. It lasts as long as the graph.
using ClipRef = const ClipEntry*;

/// Where a socket is: metres along a bone's axes, and a rotation from them.
struct SocketPlace {
  CompactIndex bone;
  Vec3 position;
  Quat rotation;
};

namespace detail {
#if defined(LISSOM_OPTIONAL_DOCS)
/// The program defines it. If it is false, link-time optimisation drops the texts that only a schema shows.
extern const bool keeps_docs;  // NOLINT(bugprone-dynamic-static-initializers): it is a constant
#else
inline constexpr bool keeps_docs = true;
#endif
}  // namespace detail

struct Field {
  constexpr Field() = default;
  constexpr Field(std::string_view name, std::string_view text = {}, bool is_required = false) noexcept
      : key(name), doc(text), required(is_required) {}
  constexpr Field(const char* name, const char* text, bool is_required = false) noexcept
      : key(name), required(is_required) {
    if (std::is_constant_evaluated() || detail::keeps_docs) doc = text;
  }

  std::string_view key;  ///< Empty for the item itself, in a list or a map.
  std::string_view doc;
  bool required = false;
};

constexpr Field required(std::string_view key, std::string_view doc) noexcept { return {key, doc, true}; }
constexpr Field required(const char* key, const char* doc) noexcept { return {key, doc, true}; }
inline constexpr Field this_item{"", "", true};

struct Range {
  float min = -largest_value, max = largest_value;
};
inline constexpr Range not_negative{0, largest_value};
inline constexpr Range positive{1e-6F, largest_value};
inline constexpr Range zero_to_one{0, 1};

enum class Shape : std::uint8_t { flag, number, text, list, object, null };

/// Memory that lasts as long as the graph. A refusal gives an empty span, and the graph then fails to load.
class Storage {
 public:
  /// Value-initialised, and destroyed with the graph.
  template <class T>
  std::span<T> array(std::size_t count) noexcept {
    void (*destroy)(void*, std::size_t) = nullptr;
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destroy = [](void* first, std::size_t size) {
        for (T& item : std::span(static_cast<T*>(first), size)) item.~T();
      };
    }
    constexpr std::size_t each = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    auto* items = count == 0 ? nullptr : static_cast<T*>(allocate(count, each, alignof(T), destroy));
    if (items == nullptr) return {};
    for (std::size_t i = 0; i < count; ++i) new (static_cast<void*>(items + i)) T();
    return {items, count};
  }

 protected:
  ~Storage() = default;
  virtual void* allocate(std::size_t count, std::size_t size, std::size_t alignment,
                         void (*destroy)(void*, std::size_t)) noexcept = 0;
};

/// Each call leaves its target as it is, at the default, unless the key is there and valid, and says which.
/// Errors are reported with their line, and reading goes on. A key that no call names is an error.
class Fields : public Storage {
 public:
  /// False while the schema is being written, when values mean nothing and each list has one blank item.
  virtual bool reading() const noexcept = 0;
  /// For a key with several forms: `if (is(key, Shape::text)) text(...); if (is(key, Shape::list))
  /// list(...);` The schema sees every form, so do not join them with `else`.
  virtual bool is(const Field& field, Shape shape) noexcept = 0;

  virtual bool flag(const Field& field, bool& value) noexcept = 0;
  virtual bool number(const Field& field, float& value, Range range = {}) noexcept = 0;
  virtual bool integer(const Field& field, int& value, Range range = {}) noexcept = 0;
  /// A list of exactly that many numbers.
  virtual bool numbers(const Field& field, std::span<float> values, Range range = {}) noexcept = 0;
  /// The text lasts as long as the graph.
  virtual bool text(const Field& field, std::string_view& value) noexcept = 0;
  /// One of `names`; the value is its place among them.
  virtual bool choice(const Field& field, int& value,
                      std::initializer_list<std::string_view> names) noexcept = 0;
  /// A number, true or false, or a formula. Only a transition's condition has a state's clock.
  virtual bool expression(const Field& field, Expression& value, bool has_state_clock = false) noexcept = 0;
  /// A list of three expressions, or a vector parameter's name.
  virtual bool expression(const Field& field, VectorExpression& value) noexcept = 0;
  /// Three expressions in degrees, four of a quaternion, or the name of a rotation or a vector parameter.
  virtual bool expression(const Field& field, RotationExpression& value) noexcept = 0;
  /// The name of an array parameter.
  virtual bool parameter(const Field& field, ArrayParameter<float>& value) noexcept = 0;
  virtual bool parameter(const Field& field, ArrayParameter<Vec3>& value) noexcept = 0;
  /// The name of a socket of this graph, or of one above it.
  virtual bool socket(const Field& field, SocketPlace& value) noexcept = 0;
  virtual bool bone(const Field& field, CompactIndex& value, bool may_be_absent = false) noexcept = 0;
  virtual bool clip(const Field& field, ClipRef& value) noexcept = 0;
  virtual bool node(const Field& field, NodeRef& value) noexcept = 0;
  /// The keys `input` and `max_lod`, of a node that changes one pose and passes it through at far LODs.
  virtual void input(NodeRef& value) noexcept = 0;
  /// A bone that is named by a map's key; none, with an error, if there is no such bone.
  virtual CompactIndex bone_named(std::string_view name) noexcept = 0;

  /// Says what a setting that has been read measures. The parameters that it takes, alone or in a sum, are
  /// then converted as that from the host's convention.
  virtual void set_quantity(const Expression& /*value*/, Quantity /*quantity*/) noexcept {}
  void set_quantity(const VectorExpression& value, Quantity quantity) noexcept {
    for (const Expression* part : {&value.x, &value.y, &value.z}) set_quantity(*part, quantity);
  }
  /// Reads a number or a vector, and sets its quantity.
  template <class Value>
  bool expression(const Field& field, Value& value, Quantity quantity) noexcept {
    const bool given = expression(field, value);
    set_quantity(value, quantity);
    return given;
  }

  /// Reports at the line of `key`, or of the current object if `key` is empty or not there.
  virtual void error(std::string_view key, const Error& cause) noexcept = 0;
  virtual void warn(std::string_view key, const Error& cause) noexcept = 0;

  bool vector(const Field& field, Vec3& value, Range range = {}) noexcept {
    float parts[3] = {value.x, value.y, value.z};
    const bool given = numbers(field, parts, range);
    value = {parts[0], parts[1], parts[2]};
    return given;
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  bool choice(const Field& field, Enum& value, std::initializer_list<std::string_view> names) noexcept {
    int place = static_cast<int>(value);
    const bool given = choice(field, place, names);
    value = static_cast<Enum>(place);
    return given;
  }
  /// `describe()` names the members.
  template <class Describe>
  bool object(const Field& field, Describe describe) noexcept {
    if (!enter_object(field)) return false;
    describe();
    leave();
    return true;
  }
  /// `describe(T&)` names the members of an item, or reads it whole as `this_item`.
  template <class T, class Describe>
  bool list(const Field& field, std::span<T>& items, Describe describe) noexcept {
    return each(field, Shape::list, items, [&](std::string_view, T& item) { describe(item); });
  }
  /// An object whose keys are the user's: `describe(std::string_view key, T&)`.
  template <class T, class Describe>
  bool map(const Field& field, std::span<T>& items, Describe describe) noexcept {
    return each(field, Shape::object, items, describe);
  }

 protected:
  ~Fields() = default;
  virtual bool enter_object(const Field& field) noexcept = 0;
  virtual bool enter_items(const Field& field, Shape shape, std::size_t& count) noexcept = 0;
  /// Returns the item's key.
  virtual std::string_view enter_item(std::size_t index) noexcept = 0;
  virtual void leave() noexcept = 0;

 private:
  template <class T, class Describe>
  bool each(const Field& field, Shape shape, std::span<T>& items, Describe describe) noexcept {
    std::size_t count = 0;
    if (!enter_items(field, shape, count)) return false;
    items = array<T>(count);
    for (std::size_t i = 0; i < items.size(); ++i) {
      describe(enter_item(i), items[i]);
      leave();
    }
    leave();
    return true;
  }
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
