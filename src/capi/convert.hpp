#pragma once
// Conversions between the C API's values and C++'s. The math types have one layout in both, so arrays need no
// copy.
#include <bit>

#include "lissom/c/types.h"
#include "lissom/event.hpp"
#include "lissom/root_motion.hpp"
#include "lissom/skeleton.hpp"
#include "lissom/world.hpp"

namespace lissom::capi {

inline Vec3 from_c(const lissom_vec3& value) { return std::bit_cast<Vec3>(value); }
inline Transform from_c(const lissom_transform& value) { return std::bit_cast<Transform>(value); }
inline WorldTransform from_c(const lissom_world_transform& value) {
  return std::bit_cast<WorldTransform>(value);
}
inline RootMotion from_c(const lissom_root_motion& value) { return std::bit_cast<RootMotion>(value); }

inline lissom_vec3 to_c(const Vec3& value) { return std::bit_cast<lissom_vec3>(value); }
inline lissom_quat to_c(const Quat& value) { return std::bit_cast<lissom_quat>(value); }
inline lissom_transform to_c(const Transform& value) { return std::bit_cast<lissom_transform>(value); }
inline lissom_matrix to_c(const Matrix& value) { return std::bit_cast<lissom_matrix>(value); }
inline lissom_bounds to_c(const Bounds& value) { return std::bit_cast<lissom_bounds>(value); }
inline lissom_root_motion to_c(const RootMotion& value) { return std::bit_cast<lissom_root_motion>(value); }
inline lissom_world_transform to_c(const WorldTransform& value) {
  return std::bit_cast<lissom_world_transform>(value);
}

inline const lissom_matrix* to_c(std::span<const Matrix> matrices) {
  return reinterpret_cast<const lissom_matrix*>(matrices.data());
}
inline std::span<Matrix> matrices_of(lissom_matrix* first, std::size_t count) {
  return {reinterpret_cast<Matrix*>(first), count};
}
inline std::span<const Matrix> matrices_of(const lissom_matrix* first, std::size_t count) {
  return {reinterpret_cast<const Matrix*>(first), count};
}
inline std::span<const WorldCollider> colliders_of(const lissom_world_collider* first, std::size_t count) {
  static_assert(sizeof(WorldCollider) == sizeof(lissom_world_collider));
  return {reinterpret_cast<const WorldCollider*>(first), count};
}
inline std::span<const std::byte> bytes_of(const void* first, std::size_t size) {
  return {static_cast<const std::byte*>(first), size};
}

template <class Numbering>
std::uint32_t to_c(Index<Numbering> index) {
  return index ? index.value : LISSOM_NONE;
}
template <class Numbering>
const std::uint16_t* to_c(std::span<const Index<Numbering>> indices) {
  static_assert(sizeof(Index<Numbering>) == sizeof(std::uint16_t));
  return reinterpret_cast<const std::uint16_t*>(indices.data());
}
/// An index that is too large gives an invalid id. A cast would wrap it to a valid one.
template <class Id>
Id id_of(std::uint32_t number) {
  return number < UINT16_MAX ? Id(number) : Id();
}
inline std::uint32_t count_of(std::size_t size) { return static_cast<std::uint32_t>(size); }

/// The text must already be null-terminated, as every name in the library is.
inline const char* to_c(std::string_view name) { return name.empty() ? "" : name.data(); }
inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

/// A null-terminated copy of any text, valid as long as this object is.
class NullTerminated {
 public:
  explicit NullTerminated(std::string_view text) noexcept : copy_(ErrorCode::none, text) {}
  const char* c_str() const noexcept { return to_c(copy_.message()); }

 private:
  Error copy_;  // A bounded buffer that never allocates.
};

/// Writes a successful result's value, or returns its error.
template <class T, class Out>
Status give(const Result<T>& result, Out* out) {
  if (!result) return result.error();
  if constexpr (std::is_arithmetic_v<T>) {
    *out = *result;
  } else {
    *out = to_c(*result);
  }
  return {};
}

}  // namespace lissom::capi
