#pragma once
#include "graph/settings/reader.hpp"

namespace lissom {

/// Lets a file be checked before its bones, clips and parameters are known. It is in the runtime because code
/// that has RTTI cannot derive from a class that was compiled without.
class AnyName final : public Resolver {
  Result<CompactIndex> find_bone(std::string_view name) noexcept override;
  Result<ClipRef> find_clip(std::string_view name) noexcept override;
  Result<Expression> compile(std::string_view formula, bool has_state_clock) noexcept override;
  Result<ParameterSlot> find_parameter(std::string_view name) noexcept override;
};

}  // namespace lissom
