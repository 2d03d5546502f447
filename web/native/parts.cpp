// The runtime module reads only packs and writes no schema, so it leaves out what those would need.
#include "base/can_bake.hpp"
#include "lissom/fields.hpp"

const bool lissom::detail::keeps_docs = LISSOM_AUTHORS != 0;
const bool lissom::can_bake = LISSOM_AUTHORS != 0;
