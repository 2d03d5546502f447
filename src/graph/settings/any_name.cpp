#include "graph/settings/any_name.hpp"

namespace lissom {

Result<CompactIndex> AnyName::find_bone(std::string_view /*name*/) noexcept { return CompactIndex(0); }
Result<ClipRef> AnyName::find_clip(std::string_view /*name*/) noexcept { return nullptr; }

}  // namespace lissom
