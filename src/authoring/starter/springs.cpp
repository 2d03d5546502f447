// VRM moves a point at the far end of each bone, once a frame, and solves each bone on its own. Here each is
// a body with its mass at that point, which its parent does not feel. Its spring, drag and gravity are those
// of the motion that VRM's steps make at 60 frames a second.
#include "authoring/starter/springs.hpp"

#include <algorithm>
#include <map>

#include "authoring/starter/rest_rig.hpp"
#include "lissom/dynamics.hpp"

namespace lissom::starter {
namespace {

constexpr float vrm_rate = 60, standard_gravity = 9.81F;
constexpr float shortest = 1e-4F, longest = 1e4F;
constexpr std::size_t max_groups = 64, max_stages = 32;

struct Swing {
  const SpringChain* spring = nullptr;  ///< None if the bone does not swing.
  const SpringJoint* joint = nullptr;
  Vec3 tail;       ///< The far end, in model space.
  BoneIndex next;  ///< The child that carries its chain on.
  std::size_t stage = 0;
  float sag = 0;  ///< The angle by which gravity bends it at rest.
};

/// What the chains of one node share. A node comes after those that move what its chains hang from.
struct Stage {
  std::size_t depth = 0;
  BoneIndex center;
  Vec3 down{0, -1, 0};
};

/// Degrees about X, then Y, then Z.
Vec3 euler_degrees(Quat turn) {
  const Vec3 x = rotate(turn, {1, 0, 0});
  const float level = std::sqrt(x.x * x.x + x.y * x.y);
  const auto about_z = static_cast<float>(level > 1e-5F ? math::atan2(x.y, x.x) : 0);
  const auto about_y = static_cast<float>(math::atan2(-x.z, level));
  const Vec3 y = rotate(axis_angle({0, 1, 0}, -about_y) * axis_angle({0, 0, 1}, -about_z) * turn, {0, 1, 0});
  return Vec3{static_cast<float>(math::atan2(y.z, y.y)), about_y, about_z} * math::degrees(1.0F);
}

/// The keys for a limit on a bone that points along `axis`, each after a comma.
std::string limit_keys(const SpringLimit& limit, Vec3 axis) {
  if (limit.shape == SpringLimit::Shape::none) return "";
  // The specification turns Y to the bone by the shortest way, and about X if they are opposite.
  const Quat along_bone =
      axis.y + 1 < 1e-8F ? Quat{1, 0, 0, 0} : normalized(Quat{axis.z, 0, -axis.x, axis.y + 1});
  const std::string angle = number(math::degrees(limit.angle)), yaw = number(math::degrees(limit.yaw));
  const std::string rotation = R"(, "limit_rotation": )" + vector(euler_degrees(along_bone * limit.rotation));
  if (limit.shape == SpringLimit::Shape::cone) {
    return fmt::format(R"(, "angular": {{ "cone": {}, "twist": 0 }}{})", angle,
                       rotate(limit.rotation, {0, 1, 0}) == Vec3{0, 1, 0} ? "" : rotation);
  }
  return fmt::format(R"(, "angular": {{ "x": [{}, {}], "y": [0, 0], "z": [{}, {}] }}{})",
                     number(-math::degrees(limit.angle)), angle, number(-math::degrees(limit.yaw)), yaw,
                     rotation);
}

class SpringWriter : RestRig {
 public:
  explicit SpringWriter(const Model& model) : RestRig(model), model_(model), swings_(model.bones.size()) {
    for (const SpringChain& spring : model.springs)
      spring.branch ? claim_subtree(spring) : claim_joints(spring);
    assign_stages();
    find_sags();
  }

  void add_nodes(NodeList& nodes) const {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<BoneIndex>> tops_by_stage;
    for (std::size_t i = 0; i < swings_.size(); ++i) {
      const BoneIndex bone(i), parent = model_.bones[i].parent;
      if (swings_[i].spring != nullptr && !(parent && swings_[parent.value].next == bone))
        tops_by_stage[{stages_[swings_[i].stage].depth, swings_[i].stage}].push_back(bone);
    }
    std::size_t count = 0;
    for (const auto& [order, tops] : tops_by_stage) {
      nodes.add(++count == 1 ? "springs" : fmt::format("springs_{}", count),
                node(stages_[order.second], tops, nodes.last),
                "From the model's VRM spring bones and colliders.");
    }
  }

 private:
  static std::string metres(float radius) { return number(math::clamp(radius, 0.0F, longest)); }

  /// The first spring to name a bone has it. A bone with no length cannot swing.
  void claim(BoneIndex bone, const SpringChain& spring, const SpringJoint& joint, Vec3 tail) {
    const float reach = length(tail - origin(bone));
    if (swings_[bone.value].spring == nullptr && reach >= shortest && reach <= longest)
      swings_[bone.value] = {&spring, &joint, tail};
  }

  void claim_joints(const SpringChain& spring) {
    for (std::size_t i = 1; i < spring.joints.size(); ++i)
      claim(spring.joints[i - 1].bone, spring, spring.joints[i - 1], origin(spring.joints[i].bone));
  }

  void claim_subtree(const SpringChain& spring) {
    constexpr float leaf_length = 0.07F;
    std::vector<BoneIndex> waiting;
    waiting.reserve(spring.joints.size());
    for (const SpringJoint& joint : spring.joints) waiting.push_back(joint.bone);
    while (!waiting.empty()) {
      const BoneIndex bone = waiting.back(), parent = model_.bones[bone.value].parent;
      waiting.pop_back();
      if (swings_[bone.value].spring != nullptr) continue;
      const std::vector<BoneIndex>& below = children(bone);
      const Vec3 onward = normalized(origin(bone) - (parent ? origin(parent) : Vec3{}));
      claim(bone, spring, spring.joints[0],
            below.empty() ? origin(bone) + onward * leaf_length : origin(below[0]));
      waiting.insert(waiting.end(), below.begin(), below.end());
    }
  }

  /// A node has one centre and one direction of gravity. Past the limit, a bone takes the nearest direction.
  std::size_t stage_for(const Swing& swing, const Swing* above) {
    const Vec3 down = normalized(swing.joint->gravity, {});
    const auto likeness = [&](const Stage& stage) {
      return stage.center != swing.spring->center ? -1
             : down == Vec3{}                     ? 1
                                                  : std::fabs(dot(stage.down, down));
    };
    constexpr float same = 0.9999F;
    if (above != nullptr && likeness(stages_[above->stage]) > same) return above->stage;
    const std::size_t depth = above != nullptr ? stages_[above->stage].depth + 1 : 0;
    std::size_t best = above != nullptr ? above->stage : 0;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      if (stages_[i].depth == depth && likeness(stages_[i]) > likeness(stages_[best])) best = i;
    }
    if (!stages_.empty() &&
        (likeness(stages_[best]) > same || (stages_.size() >= max_stages && likeness(stages_[best]) >= 0)))
      return best;
    const bool is_vertical = down == Vec3{} || std::fabs(down.y) > same;
    stages_.push_back({depth, swing.spring->center, is_vertical ? Vec3{0, -1, 0} : down});
    return stages_.size() - 1;
  }

  void assign_stages() {
    std::vector<const Swing*> nearest(swings_.size());
    for (std::size_t i = 0; i < swings_.size(); ++i) {
      const BoneIndex parent = model_.bones[i].parent;
      Swing& swing = swings_[i];
      nearest[i] = parent ? nearest[parent.value] : nullptr;
      if (swing.spring == nullptr) continue;
      swing.stage = stage_for(swing, std::exchange(nearest[i], &swing));
      if (!parent) continue;
      if (Swing& above = swings_[parent.value];
          !above.next && above.spring == swing.spring && above.stage == swing.stage)
        above.next = BoneIndex(i);
    }
  }

  /// In VRM a bone comes to rest along its stiffness times the way that its parent points it, plus gravity.
  void find_sags() {
    std::vector<Quat> turns(swings_.size());
    for (std::size_t i = 0; i < swings_.size(); ++i) {
      if (const BoneIndex parent = model_.bones[i].parent) turns[i] = turns[parent.value];
      Swing& swing = swings_[i];
      if (swing.spring == nullptr) continue;
      const Vec3 pointed = rotate(turns[i], normalized(swing.tail - origin(BoneIndex(i))));
      const Vec3 settled =
          normalized(pointed * math::max(swing.joint->stiffness, 0.0F) + swing.joint->gravity, pointed);
      swing.sag = static_cast<float>(math::atan2(length(cross(pointed, settled)), dot(pointed, settled)));
      turns[i] = rotation_between(pointed, settled) * turns[i];
    }
  }

  /// With time in frames, the far end's offset x from where the spring points it obeys
  ///   (1 - drag / 2 + pull / 2) x'' + drag v + pull (x + x') = gravity / 60,
  /// where v is its velocity and pull is the stiffness over 60 times the bone's length. The solver's own
  /// steps take a further drag / 4 off a body's inertia, which is allowed for.
  std::string body(BoneIndex bone) const {
    const Swing& swing = swings_[bone.value];
    const SpringJoint& joint = *swing.joint;
    const Vec3 offset = on_bone(bone, swing.tail);
    const float drag = math::saturate(joint.drag);
    const float pull =
        math::clamp(joint.stiffness, 0.0F, 1e6F) / (vrm_rate * length(swing.tail - origin(bone)));
    const float per_inertia = 1 / (1 - drag / 4 + pull / 2), frequency = std::sqrt(pull * per_inertia);
    const float gravity =
        dot(joint.gravity, stages_[swing.stage].down) * vrm_rate * per_inertia / standard_gravity;
    // VRM's spring pulls with the sine of its angle and ours with the angle, so they are matched at the sag.
    const float sag = math::clamp(swing.sag, 1e-3F, 2.5F);
    const float softened = std::sqrt(static_cast<float>(math::sin(sag)) / sag);
    return fmt::format(
        R"({}: {{ "offset": {}, "collision": {}, "angular_spring": {}, "spring_damping": {}, "drag": {}, "gravity_scale": {}{} }})",
        name(bone), vector(offset), metres(joint.radius),
        number(frequency * softened * vrm_rate / static_cast<float>(2 * math::pi)),
        number(frequency / softened / 2), number(drag * vrm_rate * per_inertia),
        number(math::clamp(gravity, -100.0F, 100.0F)), limit_keys(joint.limit, normalized(offset)));
  }

  std::string chain(BoneIndex top, std::string_view group) const {
    std::vector<std::string> bodies;
    BoneIndex end;
    for (BoneIndex bone = top; bone; bone = swings_[bone.value].next) bodies.push_back(body(end = bone));
    return fmt::format(
        R"({{ "bone": {}, "end": {}, "parent_dominates": true, "box": [0, 0, 0], "angular": {{ "twist": 0 }}, "groups": [{}], "bodies": {{{}}} }})",
        name(top), name(end), group, lines(bodies, 8));
  }

  std::string limit(const SpringCollider& collider, const std::vector<std::string>& groups) const {
    const Vec3 scale = scales(collider.bone);
    const std::string point = vector(collider.offset * scale);
    std::string shape;
    if (collider.shape == SpringCollider::Shape::plane) {
      // Normals take the inverse of a scale, which is in proportion to this.
      const Vec3 across{scale.y * scale.z, scale.x * scale.z, scale.x * scale.y};
      shape = fmt::format(R"("point": {}, "normal": {})", point,
                          vector(normalized(collider.normal * across, {0, 0, 1})));
    } else {
      shape = collider.shape == SpringCollider::Shape::sphere
                  ? fmt::format(R"("center": {})", point)
                  : fmt::format(R"("a": {}, "b": {})", point, vector(collider.tail * scale));
      shape += fmt::format(R"(, "radius": {}{})", metres(collider.radius),
                           collider.inside ? R"(, "keep": "inside")" : "");
    }
    return fmt::format(R"({{ "bone": {}, {}, "groups": [{}] }})", name(collider.bone), shape,
                       joined(groups, ", "));
  }

  std::string node(const Stage& stage, std::span<const BoneIndex> tops, std::string_view input) const {
    // Chains with the same colliders share a group. Past the limit, the last group takes the rest.
    std::map<std::vector<std::uint32_t>, std::string> group_of_set{{{}, ""}};
    std::map<std::uint32_t, std::vector<std::string>> groups_of_collider;
    std::vector<std::string> chains;
    for (const BoneIndex top : tops) {
      const std::vector<std::uint32_t>& set = swings_[top.value].spring->colliders;
      const auto [entry, is_new] = group_of_set.try_emplace(
          set, fmt::format(R"("set_{}")", math::min(group_of_set.size(), max_groups)));
      chains.push_back(chain(top, entry->second));
      for (std::size_t i = 0; is_new && i < set.size(); ++i) {
        std::vector<std::string>& groups = groups_of_collider[set[i]];
        if (groups.empty() || groups.back() != entry->second) groups.push_back(entry->second);
      }
    }
    std::vector<std::string> members{
        fmt::format(R"("type": "dynamics", "input": {}, "scale_gravity": true)", quoted(input))};
    if (stage.center) members[0] += fmt::format(R"(, "space": {{ "bone": {} }})", name(stage.center));
    if (stage.down.y != -1) members[0] += R"(, "gravity": )" + vector(stage.down * standard_gravity);
    members.push_back(fmt::format(
        R"({}"chains": [{}])",
        groups_of_collider.size() > max_dynamics_limits
            ? fmt::format("// Colliders after the first {} are left out.\n      ", max_dynamics_limits)
            : "",
        lines(chains, 6)));

    std::map<SpringCollider::Shape, std::vector<std::string>> limits;
    std::size_t count = 0;
    for (const auto& [index, groups] : groups_of_collider) {
      const SpringCollider& collider = model_.colliders[index];
      if (++count <= max_dynamics_limits) limits[collider.shape].push_back(limit(collider, groups));
    }
    constexpr std::string_view keys[] = {"spheres", "capsules", "planes"};
    for (const auto& [shape, items] : limits)
      members.push_back(fmt::format(R"("{}": [{}])", keys[static_cast<int>(shape)], lines(items, 6)));
    return '{' + lines(members, 4) + '}';
  }

  const Model& model_;
  std::vector<Swing> swings_;
  std::vector<Stage> stages_;
};

}  // namespace

void add_springs(const Model& model, NodeList& nodes) { SpringWriter(model).add_nodes(nodes); }

}  // namespace lissom::starter
