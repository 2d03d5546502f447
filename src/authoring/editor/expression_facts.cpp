#include <algorithm>

#include "authoring/compile/thresholds.hpp"
#include "authoring/editor/facts.hpp"
#include "graph/expressions/formula.hpp"

namespace lissom::editor {
namespace {

/// Has every name, and notes where each is. A parameter is of the type that the text after it asks for.
class NameFinder final : public Vocabulary {
 public:
  static constexpr std::uint16_t slots_for_each = 768, most_parameters = 80;

  NameFinder(std::string_view formula, JsonWriter& out) : formula_(formula), out_(out) {}

  Result<ParameterSlot> use_parameter(std::string_view name) noexcept override {
    write("parameter", name).end();
    auto known = std::ranges::find(parameters, name);
    if (known == parameters.end() && parameters.size() < most_parameters)
      known = parameters.insert(known, name);
    const auto slot = static_cast<std::uint16_t>((known - parameters.begin()) * slots_for_each);
    std::string_view rest = formula_.substr(offset_of(name) + name.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (rest.starts_with('.')) return ParameterSlot{slot, ParameterType::rotation, false, 4};
    if (!rest.starts_with('[')) return ParameterSlot{slot};
    const bool has_parts = rest.substr(std::min(rest.find(']'), rest.size())).starts_with("].");
    return ParameterSlot{slot, has_parts ? ParameterType::vectors : ParameterType::numbers, false,
                         slots_for_each};
  }

  Result<ParameterSlot> use_reading(const Reading& reading, bool /*in_condition*/) noexcept override {
    constexpr const char* kinds[] = {"", "curve", "event", "sync", "montage", "node"};
    write(kinds[reading.kind], reading.name).end();
    if (reading.kind == Reading::state)
      write("state", reading.state_name).member("machine", reading.name).end();
    return ParameterSlot{most_parameters * slots_for_each, ParameterType::number, true};
  }

  std::vector<std::string_view> parameters;

 private:
  std::size_t offset_of(std::string_view name) const { return name.data() - formula_.data(); }
  JsonWriter& write(std::string_view kind, std::string_view name) {
    out_.object().member("kind", kind).member("name", name).member("start", offset_of(name));
    return out_.member("end", offset_of(name) + name.size());
  }

  std::string_view formula_;
  JsonWriter& out_;
};

}  // namespace

std::string expression_facts(std::string_view formula) {
  JsonWriter out;
  out.object().key("names").array();
  NameFinder names(formula, out);
  Arena arena;
  const Result<Expression> expression = compile_formula(formula, true, names, arena);
  out.end().key("limits").array();
  for (const auto& [slot, value] : (expression ? Thresholds::of(*expression) : Thresholds()).all) {
    const std::size_t parameter = slot / NameFinder::slots_for_each;
    if (parameter < names.parameters.size() && value != 0)
      out.object().member("parameter", names.parameters[parameter]).member("value", value).end();
  }
  out.end();
  if (!expression) out.member("error", expression.error().message());
  return out.end().text();
}

}  // namespace lissom::editor
