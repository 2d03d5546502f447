// From fitted bodies and a file's edits to the description that the runtime hands out.
#include "authoring/ragdoll/description.hpp"

#include <algorithm>

#include "authoring/ragdoll/floor.hpp"
#include "authoring/ragdoll/ranges.hpp"
#include "base/try.hpp"
#include "graph/ragdoll/rig.hpp"

namespace lissom::ragdoll {
namespace {

using Plans = std::vector<BodyPlan>;

std::size_t index_of(const Plans& plans, BoneIndex bone) {
  return static_cast<std::size_t>(std::ranges::find(plans, bone, &BodyPlan::bone) - plans.begin());
}

const BodyEdit& edit_of(const Figure& figure, const Edits& edits, BoneIndex bone) {
  static const BodyEdit none;
  const auto found =
      std::ranges::find(edits.bodies, figure.skeleton.bones()[bone.value].name, &BodyEdit::bone);
  return found != edits.bodies.end() ? *found : none;
}

Status apply_edit(const Figure& figure, const BodyEdit& edit, BodyPlan& plan) {
  if (edit.has_a) plan.capsule.a = figure.point_on(plan.bone, edit.a);
  if (edit.has_b) plan.capsule.b = figure.point_on(plan.bone, edit.b);
  if (edit.radius > 0) plan.capsule.radius = edit.radius;
  if (edit.has_a || edit.has_b || edit.radius > 0) plan.volume = 0;
  for (const auto& [given, range] : {std::pair(edit.bend, &plan.bend), std::pair(edit.side, &plan.side),
                                     std::pair(edit.twist, &plan.twist)}) {
    if (given.ends[0] > given.ends[1])
      return Error(ErrorCode::bad_input, "body ", Quoted{edit.bone},
                   ": a range of angles starts with the lesser");
    if (given.is_given) *range = given;
  }
  return {};
}

Result<Plans> edited_plans(const Figure& figure, const Edits& edits) {
  Plans plans = plan_humanoid(figure);
  if (plans.empty()) plans = plan_by_skin(figure);
  LISSOM_TRY(keep_off_floor(figure, plans));
  for (const BodyEdit& edit : edits.bodies) {
    const Result<BoneIndex> bone = figure.skeleton.find(edit.bone);
    if (!bone) return bone.error().in("bodies");
    if (index_of(plans, *bone) == plans.size()) plans.push_back(plan_bone(figure, *bone));
  }
  for (std::size_t i = plans.size(); i-- > 0;) {
    const BodyEdit& edit = edit_of(figure, edits, plans[i].bone);
    plans[i].capsule.radius = std::max(plans[i].capsule.radius * edits.thickness, 1e-3F);
    LISSOM_TRY(apply_edit(figure, edit, plans[i]));
    if (edit.is_wanted && !(edits.only_listed && edit.bone.empty())) continue;
    for (BodyPlan& child : plans)
      child.parent = child.parent == plans[i].bone ? plans[i].parent : child.parent;
    plans.erase(plans.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (plans.size() > max_ragdoll_bodies)
    return Error(ErrorCode::over_limit, plans.size(), " bodies; the limit is ", max_ragdoll_bodies);
  if (plans.empty()) {
    return Error(ErrorCode::bad_input,
                 edits.only_listed || !edits.bodies.empty()
                     ? R"("bodies" leaves it no body)"
                     : R"(the model is no humanoid and has no skin; list bones under "bodies")");
  }
  return plans;
}

/// Joins each body to the nearest above it, and puts parents first. A bone with none above it, such as a foot
/// that hangs from the root, is joined to the body that it belongs to, or else to the nearest.
Plans joined(const Figure& figure, Plans waiting) {
  std::vector<BoneIndex> tops;
  for (BodyPlan& plan : waiting) {
    BoneIndex above = figure.parent(plan.bone);
    while (above && index_of(waiting, above) == waiting.size()) above = figure.parent(above);
    if (above) plan.parent = above;
    if (!above) tops.push_back(plan.bone);
  }
  Plans placed;
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(
        waiting, [&](const BodyPlan& plan) { return index_of(placed, plan.parent) < placed.size(); });
    if (next == waiting.end()) {
      next = std::ranges::find_first_of(waiting, tops, {}, &BodyPlan::bone);
      const auto distance = [&](const BodyPlan& other) {
        const Vec3 joint = figure.origin(next->bone);
        return std::min(length(other.capsule.a - joint), length(other.capsule.b - joint));
      };
      next->parent = placed.empty() ? BoneIndex() : std::ranges::min(placed, {}, distance).bone;
    }
    placed.push_back(*next);
    waiting.erase(next);
  }
  return placed;
}

RigidTransform frame_of(const Capsule& capsule) {
  return {lerp(capsule.a, capsule.b, 0.5F), rotation_between({0, 1, 0}, normalized(capsule.b - capsule.a))};
}

RigidTransform frame_of(const Figure& figure, BoneIndex bone) {
  return {figure.origin(bone), figure.rotation(bone, ControlledPose(figure.skeleton))};
}

RagdollJoint joint_of(const Figure& figure, const BodyPlan& plan, const BodyPlan& parent) {
  const Vec3 pivot = figure.origin(plan.bone);
  return {
      compose(inverted(frame_of(parent.capsule)), {pivot, normalized(plan.parent_axes * centre_of(plan))}),
      compose(inverted(frame_of(plan.capsule)), {pivot, normalized(plan.axes)}), limits_of(plan)};
}

Status weigh(const Figure& figure, const Edits& edits, const Plans& plans, std::span<RagdollBody> bodies) {
  // A solver cannot hold a body that is far lighter than its neighbours.
  constexpr float least_share = 0.015F;
  constexpr float density = 700;  // Less than water's, since capsules overlap.
  float total = 0, shared = 0, shares = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const float radius = bodies[i].radius;
    const float own =
        static_cast<float>(math::pi) * radius * radius * (2 * bodies[i].half_height + 4 * radius / 3);
    total += bodies[i].mass = density * (plans[i].volume > 0 ? plans[i].volume : own);
    shared += plans[i].mass_share > 0 ? bodies[i].mass : 0;
    shares += plans[i].mass_share;
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (plans[i].mass_share > 0) bodies[i].mass = shared * plans[i].mass_share / shares;
  }
  float fitted = 0, given = 0;
  for (RagdollBody& body : bodies) {
    const float mass = edit_of(figure, edits, body.bone).mass;
    body.mass = mass > 0 ? mass : std::max(body.mass, least_share * total);
    (mass > 0 ? given : fitted) += body.mass;
  }
  if (edits.mass == 0) return {};
  if (edits.mass <= given && fitted > 0)
    return Error(ErrorCode::bad_input,
                 R"(the masses under "bodies" leave none of its "mass" for the others)");
  for (RagdollBody& body : bodies) {
    if (edit_of(figure, edits, body.bone).mass == 0) body.mass *= (edits.mass - given) / fitted;
  }
  return {};
}

/// A joint can swing all that hangs from it briskly, or bear a part of the whole weight on its own length.
void power(const Figure& figure, const Edits& edits, const Plans& plans, std::span<RagdollBody> bodies) {
  constexpr float gravity = 9.81F, briskness = 4, borne_share = 0.4F;
  float total = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    total += bodies[i].mass;
    for (std::size_t above = i; above > 0; above = bodies[above].parent) {
      const float lever = length(frame_of(plans[i].capsule).position - figure.origin(bodies[above].bone));
      bodies[above].joint.max_torque += briskness * gravity * bodies[i].mass * lever;
    }
  }
  for (RagdollBody& body : bodies.subspan(1)) {
    const float borne = borne_share * gravity * total * 2 * (body.half_height + body.radius);
    const float given = edit_of(figure, edits, body.bone).max_torque;
    body.joint.max_torque = given > 0 ? given : std::max(body.joint.max_torque, borne);
  }
}

bool touch(const Capsule& one, const Capsule& other) {
  constexpr int steps = 16;
  const Vec3 line = other.b - other.a;
  for (int step = 0; step <= steps; ++step) {
    const Vec3 offset = lerp(one.a, one.b, static_cast<float>(step) / steps) - other.a;
    const float along = math::saturate(dot(offset, line) / std::max(dot(line, line), 1e-12F));
    if (length(offset - line * along) < 1.05F * (one.radius + other.radius)) return true;
  }
  return false;
}

Result<std::vector<BodyPair>> ignored_pairs(const Figure& figure, const Edits& edits, const Plans& plans) {
  std::vector<std::uint64_t> listed(plans.size());
  for (const std::span<std::string_view> names : edits.ignored) {
    std::uint64_t group = 0;
    for (const std::string_view name : names) {
      const Result<BoneIndex> bone = figure.skeleton.find(name);
      if (!bone) return bone.error().in("ignore");
      if (index_of(plans, *bone) == plans.size())
        return Error(ErrorCode::bad_input, "ignore: bone ", Quoted{name}, " has no body");
      group |= std::uint64_t{1} << index_of(plans, *bone);
    }
    for (std::size_t i = 0; i < plans.size(); ++i) listed[i] |= (group >> i & 1) != 0 ? group : 0;
  }
  std::vector<BodyPair> pairs;
  for (std::size_t a = 0; a < plans.size(); ++a) {
    for (std::size_t b = a + 1; b < plans.size(); ++b) {
      const BodyPlan &one = plans[a], &other = plans[b];
      // Flesh gives where a limb leaves the trunk, and capsules do not. The joint's limits serve there.
      if (other.parent == one.bone || (one.is_trunk && (other.is_trunk || other.lies_on_trunk)) ||
          (listed[a] >> b & 1) != 0 || touch(one.capsule, other.capsule))
        pairs.push_back({static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)});
    }
  }
  return pairs;
}

}  // namespace

Result<std::vector<std::byte>> make_blob(const Figure& figure, const Edits& edits) {
  LISSOM_LET(unordered, edited_plans(figure, edits));
  Plans plans = joined(figure, std::move(unordered));
  LISSOM_TRY(widen_ranges(figure, plans));
  std::vector<RagdollBody> bodies;
  for (const BodyPlan& plan : plans) {
    RagdollBody body{.bone = plan.bone,
                     .offset = compose(inverted(frame_of(figure, plan.bone)), frame_of(plan.capsule)),
                     .radius = plan.capsule.radius,
                     .half_height = length(plan.capsule.b - plan.capsule.a) / 2};
    if (plan.parent) {
      body.parent = static_cast<std::uint16_t>(index_of(plans, plan.parent));
      body.joint = joint_of(figure, plan, plans[body.parent]);
    }
    bodies.push_back(body);
  }
  LISSOM_TRY(weigh(figure, edits, plans, bodies));
  power(figure, edits, plans, bodies);
  LISSOM_LET(pairs, ignored_pairs(figure, edits, plans));

  const Vec3 forward = plans[0].is_trunk ? rotate(plans[0].axes, {0, 1, 0}) : figure.skeleton.forward();
  const BlobHeader header{static_cast<std::uint32_t>(bodies.size()), static_cast<std::uint32_t>(pairs.size()),
                          rotate(conjugate(frame_of(plans[0].capsule).rotation), forward)};
  std::vector<std::byte> blob;
  for (const std::span<const std::byte> part :
       {std::as_bytes(std::span<const BlobHeader>(&header, 1)), std::as_bytes(std::span(bodies)),
        std::as_bytes(std::span(pairs))})
    blob.insert(blob.end(), part.begin(), part.end());
  return blob;
}

}  // namespace lissom::ragdoll
