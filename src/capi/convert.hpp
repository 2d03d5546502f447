#pragma once
// Between C's plain values and C++'s. The math types have one layout in both, so arrays need no copy.
#include <bit>

#include "lissom/c/types.h"
#include "lissom/event.hpp"
#include "lissom/root_motion.hpp"
#include "lissom/skeleton.hpp"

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
/// A number that does not fit is none, where a cast would make it some other one.
template <class Id>
Id id_of(std::uint32_t number) {
  return number < UINT16_MAX ? Id(number) : Id();
}
inline std::uint32_t count_of(std::size_t size) { return static_cast<std::uint32_t>(size); }

/// For text that the library keeps with a zero byte after it, as it does every name.
inline const char* to_c(std::string_view name) { return name.empty() ? "" : name.data(); }
inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

/// Any other text, with a zero byte after it, for as long as this lasts.
class Terminated {
 public:
  explicit Terminated(std::string_view text) noexcept : copy_(ErrorCode::none, text) {}
  const char* c_str() const noexcept { return to_c(copy_.message()); }

 private:
  Error copy_;  // A bounded buffer that never allocates.
};

/// Writes the value of a result that has one.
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
