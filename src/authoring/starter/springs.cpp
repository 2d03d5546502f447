// VRM moves a point at the far end of each bone, once a frame, and solves each bone on its own. Here each is
// a body with its mass at that point, tuned to sag and to wobble as VRM's does at 60 frames a second.
#include "authoring/starter/springs.hpp"

#include <algorithm>
#include <map>

#include "lissom/dynamics.hpp"

namespace lissom::starter {
namespace {

constexpr float vrm_rate = 60, standard_gravity = 9.81F;
constexpr float shortest = 1e-4F, longest = 1e4F;
constexpr std::size_t max_groups = 64;

struct Swing {
  const SpringChain* spring = nullptr;  ///< None if the bone does not swing.
  const SpringJoint* joint = nullptr;
  Vec3 tail;       ///< The far end, in model space.
  BoneIndex next;  ///< The child that carries its chain on.
  /// Over this body and those below it: their number, distances from this joint, and squares of those.
  float bodies = 0, distances = 0, squares = 0;
};

class SpringWriter {
 public:
  explicit SpringWriter(const Model& model)
      : model_(model), swings_(model.bones.size()), children_(model.bones.size()) {
    for (const ModelBone& bone : model.bones) {
      if (bone.parent) children_[bone.parent.value].emplace_back(rest_.size());
      rest_.push_back(bone.parent ? rest_[bone.parent.value] * to_matrix(bone.rest) : to_matrix(bone.rest));
    }
    for (const SpringChain& spring : model.springs)
      spring.branch ? claim_subtree(spring) : claim_joints(spring);
    for (std::size_t bone = swings_.size(); bone-- > 0;) weigh(BoneIndex(bone));
  }

  void add_nodes(NodeList& nodes) const {
    std::map<BoneIndex, std::vector<BoneIndex>> tops_by_center;
    for (std::size_t i = 0; i < swings_.size(); ++i) {
      const BoneIndex bone(i), parent = model_.bones[i].parent;
      if (swings_[i].spring != nullptr && !(parent && swings_[parent.value].next == bone))
        tops_by_center[swings_[i].spring->center].push_back(bone);
    }
    std::size_t count = 0;
    for (const auto& [center, tops] : tops_by_center) {
      nodes.add(++count == 1 ? "springs" : fmt::format("springs_{}", count), node(center, tops, nodes.last),
                "From the model's VRM spring bones and colliders.");
    }
  }

 private:
  Vec3 origin(BoneIndex bone) const { return column(rest_[bone.value], 3); }
  std::string name(BoneIndex bone) const { return quoted(model_.bones[bone.value].name); }

  /// Metres to a unit along each of the bone's axes.
  Vec3 scales(BoneIndex bone) const {
    const Matrix& matrix = rest_[bone.value];
    return {length(column(matrix, 0)), length(column(matrix, 1)), length(column(matrix, 2))};
  }
  float metres(BoneIndex bone, float radius) const {
    const Vec3 scale = scales(bone);
    return math::clamp(radius * std::max({scale.x, scale.y, scale.z}), 0.0F, longest);
  }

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
      const std::vector<BoneIndex>& children = children_[bone.value];
      const Vec3 onward = normalized(origin(bone) - (parent ? origin(parent) : Vec3{}));
      claim(bone, spring, spring.joints[0],
            children.empty() ? origin(bone) + onward * leaf_length : origin(children[0]));
      waiting.insert(waiting.end(), children.begin(), children.end());
    }
  }

  /// Its children have been weighed.
  void weigh(BoneIndex bone) {
    Swing& swing = swings_[bone.value];
    if (swing.spring == nullptr) return;
    swing.bodies = 1;
    swing.distances = length(swing.tail - origin(bone));
    swing.squares = swing.distances * swing.distances;
    for (const BoneIndex child : children_[bone.value]) {
      const Swing& below = swings_[child.value];
      if (!swing.next && below.spring == swing.spring) swing.next = child;
      const float gap = length(origin(child) - origin(bone));
      swing.bodies += below.bodies;
      swing.distances += below.distances + below.bodies * gap;
      swing.squares += below.squares + (2 * below.distances + below.bodies * gap) * gap;
    }
  }

  std::string body(BoneIndex bone) const {
    const Swing& swing = swings_[bone.value];
    const SpringJoint& joint = *swing.joint;
    const Vec3 offset = transform_point(inverse(rest_[bone.value]), swing.tail) * scales(bone);
    const float pull = vrm_rate * math::clamp(joint.stiffness, 0.0F, 1e6F);
    // The length of the simple pendulum that swings as all that hangs from this joint does.
    const float pendulum = math::clamp(swing.squares / swing.distances, shortest, longest);
    const float hertz = std::sqrt(pull / pendulum) / static_cast<float>(2 * math::pi);
    const auto decay = static_cast<float>(-vrm_rate * math::log(math::clamp(1 - joint.drag, 1e-3F, 1.0F)));
    const float damping_ratio =
        math::saturate(decay / (2 * std::sqrt(pull / length(swing.tail - origin(bone)))));
    const float gravity = math::clamp(-joint.gravity.y * vrm_rate / standard_gravity, -100.0F, 100.0F);
    return fmt::format(
        R"({}: {{ "offset": {}, "collision": {}, "stiffness": {}, "spring_damping": {}, "gravity_scale": {} }})",
        name(bone), vector(offset), number(metres(bone, joint.radius)), number(hertz), number(damping_ratio),
        number(gravity));
  }

  std::string chain(BoneIndex top, std::string_view group) const {
    std::vector<std::string> bodies;
    BoneIndex end;
    for (BoneIndex bone = top; bone; bone = swings_[bone.value].next) bodies.push_back(body(end = bone));
    // VRM's drag is far stronger than air. This much of it lets hair trail; the springs' damping is the rest.
    const float drag = math::saturate(swings_[top.value].joint->drag);
    const auto lost = static_cast<float>(1 - math::exp(vrm_rate * math::log(math::max(1 - drag, 1e-3F))));
    return fmt::format(
        R"({{ "bone": {}, "end": {}, "angular": {{ "twist": 10 }}, "linear_damping": {}, "groups": [{}], "bodies": {{{}}} }})",
        name(top), name(end), number(math::min(lost, 0.99F)), group, lines(bodies, 8));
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
      shape += fmt::format(R"(, "radius": {}{})", number(metres(collider.bone, collider.radius)),
                           collider.inside ? R"(, "keep": "inside")" : "");
    }
    return fmt::format(R"({{ "bone": {}, {}, "groups": [{}] }})", name(collider.bone), shape,
                       joined(groups, ", "));
  }

  std::string node(BoneIndex center, std::span<const BoneIndex> tops, std::string_view input) const {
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
    std::vector<std::string> members{fmt::format(R"("type": "dynamics", "input": {})", quoted(input))};
    if (center) members[0] += fmt::format(R"(, "space": {{ "bone": {} }})", name(center));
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
  std::vector<std::vector<BoneIndex>> children_;
  std::vector<Matrix> rest_;
};

}  // namespace

void add_springs(const Model& model, NodeList& nodes) { SpringWriter(model).add_nodes(nodes); }

}  // namespace lissom::starter
