// The calls that take an array of characters.
#include <cstring>

#include "capi/objects.hpp"
#include "lissom/c/crowd.h"

namespace lissom::capi {
namespace {

/// Calls `work` with each character and its index. `items` is the call's other array.
template <class Work>
lissom_status with_each(Call call, const lissom_character* characters, std::size_t count, const void* items,
                        const Work& work) {
  if (count == 0) return call.check({});
  return checked(call, {characters, items}, [&]() -> Status {
    for (std::size_t i = 0; i < count; ++i) {
      Character* character = lookup(call.context(), characters[i]);
      if (character == nullptr) return find(call.context(), characters[i]).error().in("characters[", i, "]");
      if constexpr (std::is_void_v<decltype(work(*character, i))>) {
        work(*character, i);
      } else if (const Status status = work(*character, i); !status) {
        return status.error().in("characters[", i, "]");
      }
    }
    return {};
  });
}

}  // namespace

Status write_events(const lissom_context* context, std::span<const lissom_character> characters,
                    lissom_event* out, std::size_t capacity, std::size_t& total) noexcept {
  std::size_t needed = 0;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const auto found = find(context, characters[i]);
    if (!found) return found.error().in("characters[", i, "]");
    needed += (*found)->events().size();
  }
  total = needed;
  if (out == nullptr) return {};

  LISSOM_TRY(check_capacity(out, capacity, needed, "events"));
  for (const lissom_character character : characters) {
    for (const Event& event : lookup(context, character)->events()) *out++ = to_c(event, character);
  }
  return {};
}

}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_characters_set(lissom_context* context, const lissom_character* characters, size_t count,
                                    uint32_t parameter, const float* values) {
  return with_each(context, characters, count, values, [&](Character& each, size_t i) {
    return each.set(id_of<ParameterId>(parameter), values[i]);
  });
}

lissom_status lissom_characters_set_vector(lissom_context* context, const lissom_character* characters,
                                           size_t count, uint32_t parameter, const lissom_vec3* values) {
  return with_each(context, characters, count, values, [&](Character& each, size_t i) {
    return each.set(id_of<ParameterId>(parameter), from_c(values[i]));
  });
}

lissom_status lissom_characters_set_transform(lissom_context* context, const lissom_character* characters,
                                              size_t count, const lissom_world_transform* transforms) {
  return with_each(context, characters, count, transforms,
                   [&](Character& each, size_t i) { return each.set_transform(from_c(transforms[i])); });
}

lissom_status lissom_characters_set_lod(lissom_context* context, const lissom_character* characters,
                                        size_t count, const uint32_t* lods) {
  return with_each(context, characters, count, lods,
                   [&](Character& each, size_t i) { each.set_lod(lods[i]); });
}

lissom_status lissom_characters_set_visible(lissom_context* context, const lissom_character* characters,
                                            size_t count, const bool* visible) {
  return with_each(context, characters, count, visible,
                   [&](Character& each, size_t i) { each.set_visible(visible[i]); });
}

lissom_status lissom_characters_transform(lissom_context* context, const lissom_character* characters,
                                          size_t count, lissom_world_transform* out) {
  return with_each(context, characters, count, out,
                   [&](const Character& each, size_t i) { out[i] = to_c(each.transform()); });
}

lissom_status lissom_characters_root_motion(lissom_context* context, const lissom_character* characters,
                                            size_t count, lissom_root_motion* out) {
  return with_each(context, characters, count, out,
                   [&](const Character& each, size_t i) { out[i] = to_c(each.root_motion()); });
}

lissom_status lissom_characters_bounds(lissom_context* context, const lissom_character* characters,
                                       size_t count, lissom_bounds* out) {
  return with_each(context, characters, count, out,
                   [&](const Character& each, size_t i) { out[i] = to_c(each.bounds()); });
}

lissom_status lissom_characters_write_model_pose(lissom_context* context, const lissom_character* characters,
                                                 size_t count, lissom_matrix* out, size_t stride) {
  return with_each(context, characters, count, out, [&](const Character& each, size_t i) -> Status {
    const std::span<const Matrix> pose = each.model_pose();
    LISSOM_TRY(check_capacity(out, stride, pose.size(), "matrices a character"));
    std::memcpy(out + i * stride, pose.data(), pose.size_bytes());
    return {};
  });
}

lissom_status lissom_characters_write_skin_matrices(lissom_context* context,
                                                    const lissom_character* characters, size_t count,
                                                    uint32_t skin, lissom_matrix* out, size_t stride) {
  return with_each(context, characters, count, out, [&](const Character& each, size_t i) {
    return each.write_skin_matrices(skin, matrices_of(out + i * stride, stride));
  });
}

lissom_status lissom_characters_set_skin_target(lissom_context* context, const lissom_character* characters,
                                                size_t count, uint32_t skin, lissom_matrix* out,
                                                size_t stride) {
  return with_each(context, characters, count, stride != 0 ? static_cast<const void*>(out) : characters,
                   [&](Character& each, size_t i) {
                     return each.set_skin_target(skin, matrices_of(out + i * stride, stride));
                   });
}

lissom_status lissom_characters_set_pose_target(lissom_context* context, const lissom_character* characters,
                                                size_t count, lissom_matrix* out, size_t stride) {
  return with_each(
      context, characters, count, stride != 0 ? static_cast<const void*>(out) : characters,
      [&](Character& each, size_t i) { return each.set_pose_target(matrices_of(out + i * stride, stride)); });
}

lissom_status lissom_characters_events(lissom_context* context, const lissom_character* characters,
                                       size_t count, lissom_event* out, size_t capacity, size_t* total) {
  return checked(context, {total}, [&]() -> Status {
    LISSOM_TRY(check_capacity(characters, count, count, "characters"));
    return write_events(context, {characters, count}, out, capacity, *total);
  });
}
