// Only the authoring module writes schemas, so the runtime leaves the fields' descriptions out.
#include "lissom/fields.hpp"

const bool lissom::detail::keeps_docs = LISSOM_KEEPS_DOCS != 0;
