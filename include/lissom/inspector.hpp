#pragma once
#include "lissom/detail/push_macros.hpp"

#include <string_view>

#include "lissom/math.hpp"

namespace lissom {

/// A debug shape, in model space.
struct DebugShape {
  enum class Kind : std::uint8_t { point, line, box, cone, plane, sphere, capsule };
  Kind kind = Kind::point;
  std::string_view role;  ///< Such as "body", "inside", "outside" or "target".
  int index = 0;          ///< Its index among the node's shapes of that role.
  Vec3 a;                 ///< The centre, the start, a cone's apex or a point on the plane.
  Vec3 b;          ///< The end, a box's edge lengths, a cone's axis at its length or the plane's normal.
  Quat rotation;   ///< The orientation of a box.
  float size = 0;  ///< A radius, or a cone's half-angle in radians.
};

/// A visitor for debugging a pose. `node` is called for each node that had weight, followed by the calls that
/// describe that node.
class Inspector {
 public:
  /// A node of a linked graph is "LINK/NAME", and one of the post-process graph "post_process/NAME".
  virtual void node(std::string_view /*name*/, std::string_view /*type*/, float /*weight*/) {}
  /// Reports the weight that the node gave to one of its inputs.
  virtual void link(std::string_view /*input*/, float /*weight*/) {}
  virtual void number(std::string_view /*key*/, double /*value*/) {}
  virtual void text(std::string_view /*key*/, std::string_view /*value*/) {}
  /// Reports what one of the node's clips, states or montages contributes to its pose.
  virtual void share(std::string_view /*name*/, float /*weight*/) {}
  virtual void shape(const DebugShape& /*shape*/) {}

 protected:
  ~Inspector() = default;
};

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
