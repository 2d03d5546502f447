// What a starter graph swings on a rig that has no VRM springs.
#include <fmt/core.h>

#include <algorithm>

#include "authoring/json/parse.hpp"
#include "lissom/starter.hpp"
#include "support/doll.hpp"

namespace lissom::test {
namespace {

/// A humanoid with no skin, facing +Z. Places are in model space.
class Wardrobe {
 public:
  Wardrobe() {
    add("root", "", {});
    add("hips", "root", {0, 0.98F, 0});
    add("spine", "hips", {0, 1.1F, 0});
    add("chest", "spine", {0, 1.26F, 0});
    add("neck", "chest", {0, 1.49F, 0});
    add("head", "neck", {0, 1.59F, 0});
    for (const auto& [side, x] : {std::pair{"_l", 1.0F}, {"_r", -1.0F}}) {
      const auto sided = [end = side](const char* name) { return std::string(name) + end; };
      add(sided("upperarm"), "chest", {0.18F * x, 1.42F, 0});
      add(sided("lowerarm"), sided("upperarm"), {0.46F * x, 1.42F, 0});
      add(sided("hand"), sided("lowerarm"), {0.72F * x, 1.42F, 0});
      add(sided("thigh"), "hips", {0.1F * x, 0.94F, 0});
      add(sided("calf"), sided("thigh"), {0.1F * x, 0.5F, 0.01F});
      add(sided("foot"), sided("calf"), {0.1F * x, 0.08F, 0});
    }
  }

  void add(const std::string& name, const std::string& parent, Vec3 place) {
    const auto above = std::ranges::find(model.bones, parent, &ModelBone::name);
    const BoneIndex index = parent.empty() ? BoneIndex() : BoneIndex(above - model.bones.begin());
    model.bones.push_back({name, index, {index ? place - places_[index.value] : place}});
    places_.push_back(place);
  }
  /// NAME_0 to NAME_3.
  void strand(const std::string& name, std::string parent, Vec3 place, Vec3 link) {
    for (int i = 0; i < 4; ++i, place = place + link) {
      add(fmt::format("{}_{}", name, i), parent, place);
      parent = model.bones.back().name;
    }
  }
  /// Each is that many eighths of a turn from the front.
  void skirt(const std::string& name, const std::string& parent, std::initializer_list<int> eighths) {
    for (const int eighth : eighths) {
      const Vec3 out = rotate(turn({0, 1, 0}, 45 * eighth), {0, 0, 1});
      strand(name + std::to_string(eighth), parent, out * 0.22F + Vec3{0, 1, 0},
             out * 0.03F + Vec3{0, -0.12F, 0});
    }
  }

  Model model;

 private:
  std::vector<Vec3> places_;
};

/// Each dynamics node with its chains, its rows of links and the bones that carry its colliders.
std::string outfit_of(const Model& model) {
  const std::string text = starter_graph(model, "");
  GraphFileOptions options;
  options.graph.reporter = {[](void*, Severity severity, std::string_view message) {
    if (severity == Severity::warning && message.find("bone") != std::string_view::npos)
      ADD_FAILURE() << message;
  }};
  must(parse_graph(text, model, options));
  const Document graph = must(Document::parse(text, "starter"));
  std::string outfit;
  for (const Json node : graph.root()["nodes"]) {
    if (!node["chains"]) continue;
    outfit += fmt::format("{}:", node.key());
    for (const Json chain : node["chains"]) outfit += fmt::format(" {}", chain["bone"].string());
    for (const Json row : node["links"]) {
      outfit += row["closed"] ? " ring" : " row";
      for (const Json bone : row["bones"]) outfit += fmt::format(" {}", bone.string());
    }
    outfit += node["capsules"] || node["fit_capsules"] ? "; " : " with no colliders; ";
  }
  return outfit;
}

TEST(LooseParts, AreFoundByName) {
  Wardrobe rig;
  rig.add("HairRoot", "head", {0, 1.7F, 0});
  rig.strand("a", "HairRoot", {0.1F, 1.7F, 0.1F}, {0, 0.02F, 0.05F});
  rig.strand("b", "HairRoot", {-0.1F, 1.7F, 0.1F}, {0, 0.02F, 0.05F});
  rig.strand("Pony_Tail", "head", {0, 1.7F, -0.12F}, {0, 0.05F, -0.02F});
  rig.strand("尻尾", "hips", {0, 0.95F, -0.12F}, {0, -0.1F, -0.02F});
  rig.strand("escape_detail", "chest", {0, 1.3F, 0.12F}, {0, -0.1F, 0.02F});
  rig.strand("tail_ik", "root", {0, 0.95F, -0.12F}, {0, 0, -0.1F});
  rig.strand("cloakR", "chest", {-0.15F, 1.4F, -0.15F}, {0, -0.2F, -0.02F});
  rig.strand("cloakL", "chest", {0.15F, 1.4F, -0.15F}, {0, -0.2F, -0.02F});
  rig.strand("cloakM", "chest", {0, 1.4F, -0.17F}, {0, -0.2F, -0.02F});
  EXPECT_EQ(outfit_of(rig.model),
            "hair: a_0 b_0 Pony_Tail_0; cape: cloakR_0 cloakL_0 cloakM_0 row cloakL_0 cloakM_0 cloakR_0; "
            "tail: 尻尾_0; ");
}

TEST(LooseParts, AreFoundByShape) {
  Wardrobe rig;
  EXPECT_EQ(outfit_of(rig.model), "");
  rig.strand("s", "hips", {0.2F, 0.95F, 0}, {0, -0.2F, -0.02F});
  rig.strand("tongue", "head", {0, 1.6F, 0}, {0, -0.06F, 0});
  EXPECT_EQ(outfit_of(rig.model), "") << "one chain at the hip is no skirt";

  Wardrobe dressed;
  dressed.strand("h", "head", {0, 1.7F, -0.12F}, {0, -0.1F, -0.02F});
  dressed.strand("c", "chest", {0, 1.4F, -0.17F}, {0, -0.2F, -0.02F});
  dressed.strand("t", "hips", {0, 0.95F, -0.12F}, {0, 0, -0.15F});
  dressed.skirt("k", "hips", {1, 5, 3, 7});
  const std::string outfit = outfit_of(dressed.model);
  EXPECT_TRUE(contains(outfit, "hair: h_0; skirt: k1_0 k5_0 k3_0 k7_0 ring"));
  EXPECT_TRUE(contains(outfit, "; cape: c_0; tail: t_0; "));
}

TEST(LooseParts, ACoatIsLinkedAroundTheBackAndLeftOpenInFront) {
  Wardrobe rig;
  rig.skirt("coat", "hips", {4, 6, 2, 3, 5});
  EXPECT_TRUE(contains(outfit_of(rig.model), "row coat2_0 coat3_0 coat4_0 coat5_0 coat6_0; "));
}

TEST(LooseParts, OfRealCharacters) {
  for (const auto& [file, outfit] : {std::pair{"characters/KayKit_Knight.glb", "cape: Knight_Cape; "},
                                     {"characters/Quaternius_Wolf.glb", "tail: Tail1; "},
                                     {"characters/Mesh2Motion_Kaiju.glb", "tail: Tail_Base; "},
                                     {"characters/Platformer_Character.gltf", ""}}) {
    NEED_DATA(path, file);
    EXPECT_EQ(outfit_of(must(import_model(path))), outfit);
  }
}

}  // namespace
}  // namespace lissom::test
