#include "lissom/c/convention.h"

#include "base/float_mode.hpp"
#include "capi/call.hpp"
#include "capi/convert.hpp"

namespace lissom::capi {
namespace {

lissom_convention preset_to_c(const Convention& convention) {
  return {static_cast<lissom_signed_axis>(convention.up) + 1,
          static_cast<lissom_signed_axis>(convention.forward) + 1,
          static_cast<lissom_handedness>(convention.handedness), convention.units_per_metre};
}

template <class Value, class Argument, class CValue>
lissom_status convert_each(Call call, const lissom_convention* source, const lissom_convention* target,
                           Value (Converter::*convert)(Argument) const noexcept, std::span<CValue> values) {
  return checked(call, {}, [&]() -> Status {
    LISSOM_TRY(check_capacity(values.data(), values.size(), values.size(), "values"));
    LISSOM_LET(from, convention_of(source));
    LISSOM_LET(to, convention_of(target));
    const StandardFloatMode mode;
    const Converter converter(from, to);
    for (CValue& value : values) value = to_c((converter.*convert)(std::bit_cast<Value>(value)));
    return {};
  });
}

}  // namespace

Result<Convention> convention_of(const lissom_convention* given) noexcept {
  Convention convention;
  if (given == nullptr) return convention;
  // A number that is out of range stays so, for check_convention to refuse.
  const auto narrow = [](std::int32_t number) { return math::min(static_cast<std::uint32_t>(number), 99U); };
  if (given->up != LISSOM_AXIS_DEFAULT) convention.up = static_cast<SignedAxis>(narrow(given->up) - 1);
  if (given->forward != LISSOM_AXIS_DEFAULT)
    convention.forward = static_cast<SignedAxis>(narrow(given->forward) - 1);
  convention.handedness = static_cast<Handedness>(narrow(given->handedness));
  if (given->units_per_metre != 0) convention.units_per_metre = given->units_per_metre;
  LISSOM_TRY(check_convention(convention));
  return convention;
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_convention lissom_convention_unity(void) { return preset_to_c(Convention::unity()); }
lissom_convention lissom_convention_unreal(void) { return preset_to_c(Convention::unreal()); }
lissom_convention lissom_convention_blender(void) { return preset_to_c(Convention::blender()); }

lissom_status lissom_convention_moved(const lissom_convention* convention, const lissom_world_transform* from,
                                      const lissom_root_motion* motion, lissom_world_transform* out) {
  const Result<Convention> chosen = convention_of(convention);
  if (!chosen || from == nullptr || motion == nullptr || out == nullptr) return LISSOM_BAD_ARGUMENT;
  *out = to_c(moved(from_c(*from), from_c(*motion), *chosen));
  return LISSOM_OK;
}

lissom_status lissom_convert_points(lissom_context* context, const lissom_convention* source,
                                    const lissom_convention* target, lissom_vec3* values, size_t count) {
  return convert_each(context, source, target, &Converter::point, std::span(values, count));
}

lissom_status lissom_convert_directions(lissom_context* context, const lissom_convention* source,
                                        const lissom_convention* target, lissom_vec3* values, size_t count) {
  return convert_each(context, source, target, &Converter::direction, std::span(values, count));
}

lissom_status lissom_convert_transforms(lissom_context* context, const lissom_convention* source,
                                        const lissom_convention* target, lissom_transform* values,
                                        size_t count) {
  return convert_each(context, source, target, &Converter::transform, std::span(values, count));
}

lissom_status lissom_convert_matrices(lissom_context* context, const lissom_convention* source,
                                      const lissom_convention* target, lissom_matrix* values, size_t count) {
  return convert_each(context, source, target, &Converter::matrix, std::span(values, count));
}
