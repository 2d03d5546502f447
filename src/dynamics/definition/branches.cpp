// What each body has to know of those above and below it, in one pass each way.
#include <algorithm>

#include "dynamics/definition/data.hpp"

namespace lissom::dynamics {
namespace {

/// All that hangs from a body, about that body's origin in the rest pose.
struct Branch {
  Vec3 moment;  ///< The sum of each mass times its lever.
};

/// Adds a body and all that hangs from it to what its parent carries.
void hang(DynamicsData& data, std::size_t index, std::span<Branch> branches) {
  const Body& body = data.bodies[index];
  const BodyRecord<float>& record = body.record;
  const Vec3 joint = rest_point(data.skeleton, data.bodies[body.parent], {});
  const Vec3 arm = rest_point(data.skeleton, body, {}) - joint,
             lever = rest_point(data.skeleton, body, vec3_of(record.offset)) - joint;
  BodyRecord<float>& carrier = data.bodies[body.parent].record;
  const Vec3 below = branches[index].moment;
  carrier.has_children = 1;
  carrier.mass_below += record.mass + record.mass_below;
  carrier.heaviest = math::max(carrier.heaviest, record.heaviest);
  carrier.inertia_below +=
      record.mass * dot(lever, lever) + std::max({record.moment.x, record.moment.y, record.moment.z}) +
      math::max(record.inertia_below + dot(arm, below * 2 + arm * record.mass_below), 0.0F);
  branches[body.parent].moment =
      branches[body.parent].moment + lever * record.mass + below + arm * record.mass_below;
}

/// Sums what hangs from each body, and finds the starts that no parent keeps out of the colliders.
void weigh_branches(DynamicsData& data, std::span<Branch> branches) {
  for (std::size_t i = data.bodies.size(); i-- > 0;) {
    Body& body = data.bodies[i];
    BodyRecord<float>& record = body.record;
    record.heaviest = math::max(record.heaviest, record.mass);
    if (body.parent != none && !body.parent_dominates) hang(data, i, branches);
    bool loose = body.slides;
    if (body.parent != none) {
      const Body& parent = data.bodies[body.parent];
      const Vec3 gap =
          rest_point(data.skeleton, parent, vec3_of(parent.record.end)) - rest_point(data.skeleton, body, {});
      loose = loose || length(gap) + record.radius > parent.record.radius + 1e-3F;
    }
    record.holds_start = loose && vec3_of(record.start) != vec3_of(record.end) ? 1 : 0;
    body.needs.start = record.holds_start > 0;
  }
}

void find_anchors(DynamicsData& data) {
  for (std::size_t i = 0; i < data.bodies.size(); ++i) {
    Body& body = data.bodies[i];
    body.anchor = static_cast<std::uint16_t>(i);
    if (body.slides || body.parent == none) continue;
    const Body& parent = data.bodies[body.parent];
    body.anchor = parent.anchor;
    body.from_anchor = parent.from_anchor +
                       length(rest_point(data.skeleton, body, {}) - rest_point(data.skeleton, parent, {}));
  }
}

}  // namespace

Status measure_branches(DynamicsData& data, Arena& temporary) noexcept {
  const auto branches = temporary.array<Branch>(data.bodies.size());
  if (temporary.failed()) return out_of_memory();
  weigh_branches(data, branches);
  find_anchors(data);
  return {};
}

}  // namespace lissom::dynamics
