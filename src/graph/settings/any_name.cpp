#include "graph/settings/any_name.hpp"

namespace lissom {

Result<CompactIndex> AnyName::find_bone(std::string_view /*name*/) noexcept { return CompactIndex(0); }
Result<ClipRef> AnyName::find_clip(std::string_view /*name*/) noexcept { return nullptr; }
Result<Expression> AnyName::compile(std::string_view /*formula*/, bool /*has_state_clock*/) noexcept {
  return Expression();
}
Result<ParameterSlot> AnyName::find_parameter(std::string_view /*name*/) noexcept {
  return ParameterSlot{0, ParameterType::vector, false, 3};
}

}  // namespace lissom
