// Vertices with more than four joints, through import, export and skinning on the CPU.
#include "lissom/export.hpp"
#include "support/gltf_text.hpp"

namespace lissom::test {
namespace {

/// A triangle at the origin whose vertices have these twelve weights, for joints 0 to 11.
Model with_weights(const std::vector<float>& weights) {
  GltfText file;
  file.floats("VEC3", std::vector<float>(9));
  for (std::size_t set = 0; set < 3; ++set) {
    std::vector<std::uint16_t> joints;
    std::vector<float> shares;
    for (std::size_t i = 0; i < 12; ++i) {
      joints.push_back(static_cast<std::uint16_t>(4 * set + i % 4));
      shares.push_back(weights.at(joints.back()));
    }
    file.data("VEC4", 5123, joints).floats("VEC4", shares);
  }
  return must(file.load(R"("nodes": [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {"mesh": 0, "skin": 0}],
      "skins": [{"joints": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2,
                                 "JOINTS_1": 3, "WEIGHTS_1": 4, "JOINTS_2": 5, "WEIGHTS_2": 6}}]}])"));
}

/// How far the last vertex moves when each joint moves by its own number of metres.
float travel(const Model& model) {
  std::vector<Matrix> matrices(12);
  for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i] = to_matrix({{static_cast<float>(i), 0, 0}});
  Vec3 positions[3];
  must(skin_vertices(matrices, bind_vertices(model.meshes.at(0)), positions));
  return positions[2].x;
}

TEST(Influences, TheEightHeaviestMoveAVertexBeforeAndAfterExport) {
  Model model = with_weights({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0});
  const float wanted = (4.0F + 9 + 16 + 25 + 36 + 49 + 64 + 81) / (2 + 3 + 4 + 5 + 6 + 7 + 8 + 9);
  EXPECT_NEAR(travel(model), wanted, 1e-5);
  EXPECT_FALSE(model.bones[2].bounds.empty());
  EXPECT_EQ(model.meshes[0].joints[0][3].value, 6);
  EXPECT_FLOAT_EQ(model.meshes[0].weights[0][3], 6.0F / (6 + 7 + 8 + 9));

  EXPECT_NEAR(travel(must(import_model(must(export_glb(model)).bytes, "copied.glb"))), wanted, 1e-5);
  model.gltf = nullptr;
  EXPECT_NEAR(travel(must(import_model(must(export_glb(model)).bytes, "built.glb"))), wanted, 1e-5);
}

TEST(Influences, FourOrFewerTakeNoWideArrays) {
  const Model model = with_weights({1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0});
  EXPECT_TRUE(model.meshes.at(0).wide_joints.empty());
  EXPECT_NEAR(travel(model), (0 + 5 + 9 + 10) / 4.0F, 1e-5);
}

}  // namespace
}  // namespace lissom::test
