#include "graph/matching/body.hpp"

#include "graph/controls/legs.hpp"
#include "graph/controls/limb.hpp"
#include "graph/controls/symmetry.hpp"
#include "skeleton/sides.hpp"

namespace lissom::matching {
namespace {

class BodyFinder {
 public:
  BodyFinder(const Skeleton& skeleton, Body& body) : skeleton_(skeleton), body_(body) {}

  void take_legs(const RigLeg& left, const RigLeg& right) const {
    for (int side = 0; side < 2; ++side) {
      const RigLeg& leg = side == 0 ? left : right;
      body_.feet[side] = leg.ankle;
      body_.toes[side] = leg.toe;
      body_.thighs[side] = left.hip && right.hip ? leg.hip : CompactIndex();
    }
    if (!body_.thighs[0]) return;
    if (!body_.hips) body_.hips = fork_of(left.hip, right.hip);
    body_.leg = rest_length(skeleton_, left);
  }

  void find_arms() const {
    for (std::size_t i = 0; i < skeleton_.bone_count(); ++i) {
      const CompactIndex hand(i), other = body_.twins[i];
      const std::string_view name = name_of(skeleton_, hand).text;
      if (other == hand || !(mentions(name, "hand") || mentions(name, "wrist")) || has_word(name, "ik"))
        continue;
      const CompactIndex fork = fork_of(hand, other), elbow = skeleton_.parent(hand);
      if (!fork || elbow == fork || skeleton_.parent(elbow) == fork) continue;
      for (int side = 0; side < 2; ++side) {
        body_.hands[side] = side == 0 ? hand : other;
        body_.upper_arms[side] = shoulder_of(body_.hands[side], fork);
      }
      return;
    }
  }

 private:
  Vec3 at(CompactIndex bone) const { return column(rest_matrix(skeleton_, bone), 3); }

  /// The lowest bone above both; none if they have different roots.
  CompactIndex fork_of(CompactIndex one, CompactIndex other) const {
    do one = skeleton_.parent(one);
    while (one && !is_above(skeleton_, one, other));
    return one;
  }
  float length_along(CompactIndex upper, CompactIndex lower) const {
    float total = 0;
    for (; lower != upper; lower = skeleton_.parent(lower))
      total += length(at(lower) - at(skeleton_.parent(lower)));
    return total;
  }
  /// The lowest joint within a third of the arm's length, which passes over a clavicle.
  CompactIndex shoulder_of(CompactIndex end, CompactIndex fork) const {
    CompactIndex first = end;
    while (skeleton_.parent(first) != fork) first = skeleton_.parent(first);
    const float reach = 0.35F * length_along(first, end);
    while (length_along(first, end) > reach) end = skeleton_.parent(end);
    return end;
  }

  const Skeleton& skeleton_;
  Body& body_;
};

}  // namespace

Body Body::find(const Settings& settings, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  Body body{.hips = settings.hips, .twins = builder.array<CompactIndex>(skeleton.bone_count())};
  if (body.twins.empty()) return body;
  const Vec3 forward = skeleton.forward();
  body.side_axis = std::fabs(forward.x) > std::fabs(forward.z) ? 2 : 0;
  body.forward = normalized(forward * (body.side_axis == 0 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
  find_twins(skeleton, body.side_axis, body.twins);
  const Result<RigLegs> found = find_legs(skeleton, builder.allocator());
  if (!found) return {};
  std::array<RigLeg, 4> legs = found->legs;
  for (int side = 0; side < 2; ++side) {
    if (!settings.feet[side]) continue;
    legs[side] = {.ankle = settings.feet[side]};
    // Matching needs only the feet, so a leg may stay incomplete.
    static_cast<void>(complete_leg(legs[side], *found, skeleton));
  }
  const BodyFinder finder(skeleton, body);
  finder.take_legs(legs[0], legs[1]);
  if (!body.hips) body.hips = builder.motion_bone();
  if (!(body.leg > 1e-4F)) body.leg = 1;
  finder.find_arms();
  return body;
}

Vec3 Body::facing(const Skeleton& skeleton, std::span<const Matrix> model) const {
  const auto across = [&](std::span<const Matrix> pose, const CompactIndex(&pair)[2]) {
    return pair[0] ? level(place_of(skeleton, pose, pair[0]) - place_of(skeleton, pose, pair[1])) : Vec3{};
  };
  const float apart = dot(across(skeleton.rest_matrices(), thighs), cross({0, 1, 0}, forward));
  if (std::fabs(apart) < 0.02F * leg) {
    const Vec3 in_hips = transform_vector(inverse(rest_matrix(skeleton, hips)), forward);
    return level(transform_vector(matrix_of(skeleton, model, hips), in_hips));
  }
  // Hips and shoulders swing against each other in a stride.
  const Vec3 lower = normalized(across(model, thighs) * apart, {}),
             upper = normalized(across(model, upper_arms), {});
  return cross(lower + (dot(lower, upper) < 0 ? -upper : upper), {0, 1, 0});
}

}  // namespace lissom::matching
