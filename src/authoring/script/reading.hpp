#pragma once
// What steps and the points of a path have in common.
#include "authoring/compile/loading.hpp"
#include "graph/settings/reader.hpp"

namespace lissom {

/// Whether something timed `at` has happened by `time`. The slack is for times that are equal but for
/// rounding.
inline bool is_due(double at, double time) { return at <= time + 1e-9; }

/// Calls `read(FieldReader&)` for one object, with memory that is freed straight after.
void read_object(Diagnostics& diagnostics, const Place& object, const auto& read) {
  Arena arena;
  const ReadContext context{arena, arena, diagnostics, object.file};
  FieldReader reader(context, object.value);
  read(reader);
  reader.finish();
  if (arena.failed()) diagnostics.fail(out_of_memory());
}

/// The required key `at`, as a double: a float 0.1 would fall after frame 6 at 60 a second.
inline double read_time(FieldReader& reader) {
  const Field field = required("at", "");
  float checked = 0;
  return reader.number(field, checked, not_negative) ? reader.raw(field, Shape::number).number() : 0;
}

}  // namespace lissom
