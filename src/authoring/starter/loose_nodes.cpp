// Gives the chains that were found their presets, colliders and links.
#include "authoring/starter/loose_nodes.hpp"

#include <algorithm>

#include "authoring/starter/loose_parts.hpp"
#include "lissom/dynamics.hpp"
#include "lissom/retarget.hpp"

namespace lissom::starter {
namespace {

constexpr unsigned bit_of(LooseKind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr unsigned meets_hair = bit_of(LooseKind::hair) | bit_of(LooseKind::pendant),
                   meets_cape = bit_of(LooseKind::cape),
                   meets_skirt = bit_of(LooseKind::skirt) | bit_of(LooseKind::tail);

/// A part of the body that chains have to stay out of.
struct Obstacle {
  std::string_view part;
  std::string_view ends_at[3];  ///< The first of these that the body has. With none, it runs up.
  float radius = 0;             ///< Where no skin says, as a share of the body's height.
  unsigned kinds = 0;
};

constexpr Obstacle obstacles[] = {{"head", {}, 0.055F, meets_hair},
                                  {"upperChest", {"neck", "head"}, 0.065F, meets_hair | meets_cape},
                                  {"chest", {"upperChest", "neck", "head"}, 0.065F, meets_hair | meets_cape},
                                  {"spine", {"chest", "neck", "head"}, 0.065F, meets_hair | meets_cape},
                                  {"hips", {"spine"}, 0.07F, meets_cape},
                                  {"leftUpperArm", {"leftLowerArm"}, 0.028F, meets_hair | meets_cape},
                                  {"rightUpperArm", {"rightLowerArm"}, 0.028F, meets_hair | meets_cape},
                                  {"leftUpperLeg", {"leftLowerLeg"}, 0.045F, meets_cape | meets_skirt},
                                  {"rightUpperLeg", {"rightLowerLeg"}, 0.045F, meets_cape | meets_skirt},
                                  {"leftLowerLeg", {"leftFoot"}, 0.032F, meets_cape | meets_skirt},
                                  {"rightLowerLeg", {"rightFoot"}, 0.032F, meets_cape | meets_skirt},
                                  // A hem would slip round the end of a shin's capsule, through the ankle.
                                  {"leftFoot", {"leftToes"}, 0.028F, bit_of(LooseKind::skirt)},
                                  {"rightFoot", {"rightToes"}, 0.028F, bit_of(LooseKind::skirt)}};

class LooseWriter {
 public:
  LooseWriter(const RestRig& rig, const BodyParts& body, std::vector<const LoosePart*> parts)
      : rig_(rig), body_(body), parts_(std::move(parts)), kind_(parts_[0]->kind) {}

  std::string node(std::string_view preset, std::string_view input) const {
    std::vector<std::string> chains;
    chains.reserve(parts_.size());
    for (const LoosePart* part : parts_) {
      chains.push_back(fmt::format(R"({{ "bone": {}, {}, "preset": "{}"{} }})", rig_.name(part->top),
                                   part->end ? R"("end": )" + rig_.name(part->end) : R"("branch": true)",
                                   preset, kind_ == LooseKind::skirt ? cloth_settings(*part) : ""));
    }
    std::vector<std::string> members{
        fmt::format(R"("type": "dynamics", "input": {}, "warm_up": 0.5)", quoted(input)),
        fmt::format(R"("chains": [{}])", lines(chains, 6))};
    // A game's pivot is far harder than a person's. Felt in full, it throws the hem over the waist.
    if (kind_ == LooseKind::skirt) members.emplace_back(R"("max_acceleration": 5, "max_turn_rate": 180)");
    if (kind_ == LooseKind::skirt || kind_ == LooseKind::cape) add_links(members);
    add_colliders(members);
    return '{' + lines(members, 4) + '}';
  }

 private:
  BoneIndex bone_of(std::string_view part) const {
    const auto found = body_.find(part);
    return found != body_.end() ? found->second : BoneIndex();
  }

  /// A skirt's strands are thicker than the default, or a shin's skin shows between them. 0 for other parts.
  float least_radius() const { return kind_ == LooseKind::skirt ? 0.013F * body_height(rig_, body_) : 0; }

  std::string cloth_settings(const LoosePart& part) const {
    const bool is_thin = length(part.points[0] - rig_.origin(part.top)) / 10 < least_radius();
    return R"(, "friction": 0.5)" + (is_thin ? R"(, "radius": )" + number(least_radius()) : "");
  }

  /// Ties each strand to the next around the body, but not across an opening such as a coat's front.
  void link_around(std::span<const LoosePart* const> strands, std::vector<std::string>& rows) const {
    constexpr double whole_turn = 2 * math::pi;
    BoneIndex trunk = bone_of("hips");
    if (!trunk) trunk = rig_.model().bones[strands[0]->top.value].parent;
    std::vector<std::pair<double, BoneIndex>> ring;
    for (const LoosePart* strand : strands) {
      const Vec3 out = strand->points[strand->points.size() / 2] - rig_.origin(trunk);
      ring.emplace_back(math::atan2(out.x, out.z), strand->top);
    }
    std::ranges::sort(ring);
    const std::size_t count = ring.size();
    std::vector<double> gaps(count);
    for (std::size_t i = 0; i < count; ++i)
      gaps[i] =
          i + 1 < count ? ring[i + 1].first - ring[i].first : ring[0].first + whole_turn - ring[i].first;
    std::vector<double> sorted = gaps;
    std::ranges::sort(sorted);
    const double opening = math::min(2 * sorted[(count - 1) / 2], whole_turn * 0.35) - 1e-3;
    const auto first = static_cast<std::size_t>(std::ranges::max_element(gaps) - gaps.begin()) + 1;
    std::vector<std::string> row;
    for (std::size_t i = first; i < first + count; ++i) {
      row.push_back(rig_.name(ring[i % count].second));
      const bool is_open = gaps[i % count] > opening;
      if (!is_open && i + 1 < first + count) continue;
      if (row.size() > 1)
        rows.push_back(
            fmt::format(R"({{ "bones": [{}]{} }})", joined(row, ", "), is_open ? "" : R"(, "closed": true)"));
      row.clear();
    }
  }

  void add_links(std::vector<std::string>& members) const {
    std::map<std::string_view, std::vector<const LoosePart*>> garments;
    std::size_t most_links = 0;
    for (const LoosePart* part : parts_) {
      garments[part->word].push_back(part);
      most_links += part->points.size() + 1;
    }
    std::vector<std::string> rows;
    for (const auto& [word, strands] : garments) link_around(strands, rows);
    if (!rows.empty() && most_links <= max_dynamics_links)
      members.push_back(fmt::format(R"("links": [{}])", lines(rows, 6)));
  }

  /// As thick as `radius`, or as the chains' rest pose leaves room for.
  float thinned(Vec3 a, Vec3 b, float radius) const {
    const float least = least_radius();
    for (const LoosePart* part : parts_) {
      Vec3 start = rig_.origin(part->top);
      for (const Vec3 end : part->points) {
        for (const float along : {0.5F, 1.0F}) {
          const Vec3 from = lerp(start, end, along) - a;
          const float nearest = math::saturate(dot(from, b - a) / math::max(dot(b - a, b - a), 1e-12F));
          // A bone is a fifth as thick as it is long.
          radius = math::min(radius,
                             length(from - (b - a) * nearest) - math::max(length(end - start) / 10, least));
        }
        start = end;
      }
    }
    return radius;
  }

  /// Its ends are in model space. Empty if there is no room for it.
  std::string capsule(BoneIndex bone, Vec3 a, Vec3 b, float wanted_radius) const {
    const float radius = thinned(a, b, wanted_radius);
    if (!(radius > wanted_radius / 4)) return "";
    return fmt::format(R"({{ "bone": {}, "a": {}, "b": {}, "radius": {} }})", rig_.name(bone),
                       vector(rig_.on_bone(bone, a)), vector(rig_.on_bone(bone, b)), number(radius));
  }

  /// For a part that has no skin to fit one to.
  std::string capsule(const Obstacle& obstacle, BoneIndex bone, float height) const {
    Vec3 a = rig_.origin(bone), b = a + Vec3{0, 0.06F * height, 0};
    const auto* next =
        std::ranges::find_if(obstacle.ends_at, [&](std::string_view part) { return body_.contains(part); });
    if (next != std::end(obstacle.ends_at)) {
      b = rig_.origin(bone_of(*next));
    } else if (obstacle.part == "head") {
      a = lerp(a, b, 0.5F);
    } else {
      return "";
    }
    return capsule(bone, a, b, obstacle.radius * height);
  }

  /// A fitted capsule would leave the heel and the toes outside, and they kick through a hem.
  std::string capsule_around_foot(BoneIndex foot) const {
    const Bounds& bounds = rig_.model().bones[foot.value].bounds;
    const Vec3 size = (bounds.max - bounds.min) * rig_.scales(foot);
    const float longest = std::max({size.x, size.y, size.z});
    const float across = std::sqrt(math::max(dot(size, size) - longest * longest, 0.0F));
    return capsule(foot, rig_.origin(foot), rig_.point(foot, bounds.min + bounds.max), 0.55F * across);
  }

  void add_colliders(std::vector<std::string>& members) const {
    const float height = body_height(rig_, body_);
    if (height == 0) {
      members.emplace_back(R"("fit_capsules": true)");
      return;
    }
    std::vector<std::string> fitted, capsules;
    for (const Obstacle& obstacle : obstacles) {
      const BoneIndex bone = bone_of(obstacle.part);
      if (!bone || (obstacle.kinds & bit_of(kind_)) == 0) continue;
      if (rig_.model().bones[bone.value].bounds.empty()) {
        capsules.push_back(capsule(obstacle, bone, height));
      } else if (obstacle.part.ends_with("Foot")) {
        capsules.push_back(capsule_around_foot(bone));
      } else {
        fitted.push_back(rig_.name(bone));
      }
    }
    std::erase(capsules, "");
    if (!fitted.empty()) members.push_back(fmt::format(R"("fit_capsules": [{}])", joined(fitted, ", ")));
    if (!capsules.empty()) members.push_back(fmt::format(R"("capsules": [{}])", lines(capsules, 6)));
  }

  const RestRig& rig_;
  const BodyParts& body_;
  std::vector<const LoosePart*> parts_;
  LooseKind kind_;
};

}  // namespace

void add_loose_nodes(const Model& model, NodeList& nodes) {
  const RestRig rig(model);
  BodyParts body;
  for (const HumanoidBone& part : guess_humanoid(model)) {
    if (part.bone) body.emplace(part.part, part.bone);
  }
  const std::vector<LoosePart> found = find_loose_parts(rig, body);
  // By LooseKind.
  constexpr std::pair<std::string_view, std::string_view> names_and_presets[] = {
      {"hair", "hair"}, {"skirt", "cape"}, {"cape", "cape"}, {"tail", "tail"}, {"pendants", "pendant"}};
  for (std::size_t kind = 0; kind < std::size(names_and_presets); ++kind) {
    std::vector<const LoosePart*> parts;
    for (const LoosePart& part : found) {
      if (static_cast<std::size_t>(part.kind) == kind) parts.push_back(&part);
    }
    if (parts.empty()) continue;
    const auto [name, preset] = names_and_presets[kind];
    nodes.add(std::string(name), LooseWriter(rig, body, std::move(parts)).node(preset, nodes.last),
              "Found by the bones' names and shapes. Take out any chain that should not swing.");
  }
}

}  // namespace lissom::starter
