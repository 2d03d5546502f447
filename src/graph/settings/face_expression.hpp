#pragma once
// A facial expression: one curve that drives several others. See docs/faces.md.
#include "lissom/fields.hpp"

namespace lissom {

struct FaceExpression {
  /// The expressions that a game sets procedurally, and that others can suppress.
  enum Group : std::uint8_t { blink, gaze, mouth, no_group };
  enum class Override : std::uint8_t { none, block, blend };
  struct Bind {
    std::string_view curve;
    std::uint64_t key = 0;  ///< A hash of `curve`.
    float weight = 0;
  };

  std::string_view name;
  std::span<Bind> binds;
  bool is_binary = false;
  Group group = no_group;
  Override overrides[no_group] = {};  ///< By Group.
};

void describe_expressions(Fields& fields, std::span<FaceExpression>& expressions) noexcept;

}  // namespace lissom
