#include <fmt/core.h>

#include "mocap/fbx_text.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

constexpr std::uint32_t hold = 0x2, hold_next = 0x102, automatic = 0x108, tcb = 0x208, user = 0x408,
                        weighted = 0x3000408;

Matrix moved(Vec3 by) { return to_matrix({.translation = by}); }
Matrix turned(Vec3 axis, double degrees) { return to_matrix({.rotation = turn(axis, degrees)}); }
Matrix scaled(Vec3 by) { return to_matrix({.scale = by}); }

void expect_matrix(const Matrix& actual, const Matrix& expected) {
  for (int i = 0; i < 4; ++i)
    EXPECT_TRUE(near(column(actual, i), column(expected, i), 1e-5F)) << "column " << i;
}

/// A node's X at some time, when these keys drive it.
float curve_at(const std::vector<FbxKey>& keys, double time, const std::string& records = "") {
  FbxText file;
  file.animate(file.node("a", 0), "Lcl Translation", "X", keys, FbxText::base_layer, records);
  return position_at(file.model(), "a", time).x;
}

FbxText swinging_arm() {
  FbxText file;
  const int arm = file.node("arm", 0, property("RotationActive", "1") + property("PreRotation", "0,0,90"));
  file.node("hand", arm, property("Lcl Translation", "0,1,0"));
  file.animate(arm, "Lcl Rotation", "X", {{0, 0}, {1, 90}});
  return file;
}

/// A unit square, in centimetres. Returns its geometry.
int add_square(FbxText& file, const std::string& node_properties = "", const std::string& properties = "",
               const std::string& records = "") {
  file.settings = property("UnitScaleFactor", "1");
  const int node = file.node("square", 0, node_properties);
  file.connect(file.add("Geometry", "", "Mesh", properties,
                        array("Vertices", "0,0,0,100,0,0,100,100,0,0,100,0") +
                            array("PolygonVertexIndex", "0,1,2,-4") + records),
               node);
  return file.last_id;
}

/// Where the vertex that rests at `corner` is at `time`, morphed and skinned.
Vec3 vertex_at(const Model& model, Vec3 corner, double time) {
  const Mesh& mesh = model.meshes.at(0);
  const std::size_t vertex = std::ranges::find(mesh.positions, corner) - mesh.positions.begin();
  Vec3 point = mesh.positions.at(vertex), skinned;
  for (const MorphTarget& morph : mesh.morphs) {
    const auto curve = std::ranges::find(model.clips[0].curves, morph.curve, &CurveTrack::name);
    point =
        point + morph.offsets[vertex] *
                    (curve == model.clips[0].curves.end() ? morph.weight : sample_number(curve->keys, time));
  }
  if (mesh.skin < 0) return point;
  const ModelSkin& skin = model.skins[mesh.skin];
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t joint = mesh.joints[vertex][i].value;
    const Matrix bone = matrix_at(model, model.bones[skin.joints[joint].value].name, time);
    skinned = skinned + transform_point(bone * skin.inverse_binds[joint], point) * mesh.weights[vertex][i];
  }
  return skinned;
}

TEST(Fbx, I6PreRotationLeavesNoHelperBonesInTextOrBinary) {
  const std::string text = swinging_arm().text();
  for (const std::string& form : {text, replaced(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text,
                                  to_binary_fbx(text, 7400), to_binary_fbx(text, 7700)}) {
    const Model model = must(import_text(form, "A.FBX"));
    ASSERT_EQ(model.bones.size(), 2);
    ASSERT_EQ(model.clips.at(0).tracks.size(), 1);
    EXPECT_EQ(model.clips[0].tracks[0].bone, "arm");
    EXPECT_EQ(model.clips[0].name, "take");
    EXPECT_TRUE(near(position_at(model, "hand", 0), {-1, 0, 0}, 1e-6F));
    EXPECT_TRUE(near(position_at(model, "hand", 1), {0, 0, 1}, 1e-6F));
  }
}

TEST(Fbx, PivotsAndOffsetsFollowTheFormatsProduct) {
  FbxText file;
  const int node = file.node("a", 0,
                             property("RotationActive", "1") + property("Lcl Translation", "1,2,3") +
                                 property("RotationOffset", "0.1,0.2,0.3") +
                                 property("RotationPivot", "0.5,0,-1") + property("PreRotation", "20,0,30") +
                                 property("PostRotation", "0,40,10") + property("ScalingOffset", "0,0.7,0") +
                                 property("ScalingPivot", "-1,1,0.5") + property("Lcl Scaling", "2,1,0.5"));
  file.animate(node, "Lcl Rotation", "Y", {{0, 0}, {1, 300}});
  for (const double time : {0.0, 0.5, 0.9}) {
    expect_matrix(matrix_at(file.model(), "a", time),
                  moved({1, 2, 3}) * moved({0.1F, 0.2F, 0.3F}) * moved({0.5F, 0, -1}) * turned(z_axis, 30) *
                      turned(x_axis, 20) * turned(y_axis, 300 * time) *
                      inverse(turned(z_axis, 10) * turned(y_axis, 40)) * moved({-0.5F, 0, 1}) *
                      moved({0, 0.7F, 0}) * moved({-1, 1, 0.5F}) * scaled({2, 1, 0.5F}) *
                      moved({1, -1, -0.5F}));
  }
}

TEST(Fbx, TurnsInEachOfTheSixOrders) {
  const Matrix x = turned(x_axis, 20), y = turned(y_axis, 50), z = turned(z_axis, 110);
  const Matrix products[] = {z * y * x, y * z * x, x * z * y, z * x * y, y * x * z, x * y * z};
  for (int order = 0; order < 6; ++order) {
    const std::string properties =
        property("Lcl Rotation", "20,50,110") + property("RotationOrder", std::to_string(order));
    FbxText file;
    file.node("on", 0, properties + property("RotationActive", "1"));
    file.node("off", 0, properties + property("RotationActive", "0") + property("PreRotation", "0,0,90"));
    expect_matrix(matrix_at(file.model(), "on"), products[order]);
    expect_matrix(matrix_at(file.model(), "off"), products[0]);
  }
}

TEST(Fbx, InheritsScaleInEachOfTheThreeWays) {
  const Matrix quarter = turned(z_axis, 90), stretch = scaled({2, 1, 1});
  const Matrix expected[] = {quarter * stretch, stretch * quarter, quarter};
  for (int type = 0; type < 3; ++type) {
    FbxText file;
    const int parent = file.node("parent", 0);
    file.node("child", parent,
              property("Lcl Translation", "1,0,0") + property("Lcl Rotation", "0,0,90") +
                  property("InheritType", std::to_string(type)));
    file.animate(parent, "Lcl Scaling", "X", {{0, 1}, {1, 2}});
    expect_matrix(matrix_at(file.model(), "child", 1), moved({2, 0, 0}) * expected[type]);
    EXPECT_EQ(notes_of(file.model()), "");
  }
}

TEST(Fbx, SaysWhereInheritanceWouldTakeAShearAndKeepsPositionsExact) {
  FbxText file;
  const int child = file.node("child", file.node("parent", 0, property("Lcl Scaling", "2,1,1")),
                              property("Lcl Rotation", "0,0,45") + property("InheritType", "2"));
  file.node("tip", child, property("Lcl Translation", "1,0,0"));
  EXPECT_TRUE(near(position_at(file.model(), "tip"), rotate(turn(z_axis, 45), x_axis), 1e-5F));
  EXPECT_TRUE(contains(notes_of(file.model()), R"(bone "child" does not inherit)"));
}

/// The sum of the squared distances between two matrices' axes.
double shape_error(const Matrix& a, const Matrix& b) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) sum += dot(column(a, i) - column(b, i), column(a, i) - column(b, i));
  return sum;
}

TEST(Fbx, ABoneThatWouldNeedAShearIsAsNearAsItCanBeInModelSpace) {
  const auto child_turned_by = [](const std::string& parent_scale, const std::string& angles) {
    FbxText file;
    file.node("child", file.node("parent", 0, property("Lcl Scaling", parent_scale)),
              property("Lcl Rotation", angles) + property("InheritType", "2"));
    return matrix_at(file.model(), "child");
  };
  // At 45 degrees each axis is the wanted one, projected on the line that the parent's scale allows.
  const Vec3 line = normalized(Vec3{1.5F, 1, 0});
  EXPECT_TRUE(near(column(child_turned_by("1.5,1,1", "0,0,45"), 0),
                   line * dot(line, normalized(Vec3{1, 1, 0})), 1e-4F));

  // No small turn or stretch of the bone brings it nearer.
  const Matrix parent = scaled({1.8F, 1, 0.7F}), found = child_turned_by("1.8,1,0.7", "20,35,-25");
  const Matrix wanted = turned(z_axis, -25) * turned(y_axis, 35) * turned(x_axis, 20);
  const double least = shape_error(found, wanted);
  for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
    for (const float sign : {-1.0F, 1.0F}) {
      EXPECT_GT(shape_error(parent * turned(axis, sign) * inverse(parent) * found, wanted), least);
      EXPECT_GT(shape_error(found * scaled(Vec3{1, 1, 1} + axis * (0.01F * sign)), wanted), least);
    }
  }
}

TEST(Fbx, ALongTakeCostsWhatItsKeysDo) {
  constexpr double day = 86'000;
  FbxText file;
  file.stop = day;
  const int eased = file.node("eased", 0), spun = file.node("spun", 0), cycled = file.node("cycled", 0);
  file.animate(eased, "Lcl Rotation", "X", {{0, 0, user}, {day, 90}});
  file.animate(spun, "Lcl Rotation", "Y", {{0, 0}, {day, 36'000}});
  file.animate(cycled, "Lcl Translation", "X", {{0, 0}, {1000, 1}}, FbxText::base_layer,
               "Post-Extrapolation: {\nType: M\n}\n");
  file.animate(file.node("stepped", cycled), "Lcl Translation", "Y", {{0, 0, hold}, {500, 1, hold}});
  const Model model = file.model();
  // It has 2,580,000 frames.
  for (const BoneTrack& track : model.clips.at(0).tracks) EXPECT_LT(track.rotation.times.size(), 3000U);
  for (const double time : {499.0, 501.0, 12'345.0, 43'210.0, 85'500.0}) {
    const double t = time / day;
    EXPECT_TRUE(near(to_transform(matrix_at(model, "eased", time)).rotation,
                     turn(x_axis, 90 * t * t * (3 - 2 * t)), 0.01F));
    EXPECT_TRUE(near(to_transform(matrix_at(model, "spun", time)).rotation, turn(y_axis, 36'000 * t), 0.01F));
    const auto x = static_cast<float>(1 - std::fabs(std::fmod(time, 2000) / 1000 - 1));
    EXPECT_TRUE(near(position_at(model, "stepped", time), {x, time < 500 ? 0.0F : 1.0F, 0}, 1e-4F));
  }
}

TEST(Fbx, CurvesFollowTheirTangents) {
  EXPECT_NEAR(curve_at({{0, 0, user, 3, -1}, {1, 1}}, 0.5), 0.5 + (3 + 1) / 8.0, 1e-5);
  // Handles that span 60% and 20% of the time: half way along the Bezier it is 0.65 s.
  EXPECT_NEAR(curve_at({{0, 0, weighted, 1, 0, 6000 | 2000 << 16}, {1, 1}}, 0.65), 0.375 * 0.6 + 0.5, 1e-3);
  // Both kinds give a key the slope of the chord between its neighbours.
  for (const std::uint32_t flags : {automatic, tcb}) {
    EXPECT_NEAR(curve_at({{-1, 0, flags}, {0, 1, flags}, {1, 4, flags}, {2, 3, flags}}, 0.5),
                2.5 + (2 - 1) / 8.0, 1e-5)
        << flags;
  }
}

TEST(Fbx, StepsJumpOnTheirFrame) {
  const std::vector<FbxKey> keys = {{0, 1, hold}, {0.5, 2, hold_next}, {1, 3}};
  EXPECT_EQ(curve_at(keys, 0.499), 1);
  EXPECT_EQ(curve_at(keys, 0.5), 2);
  EXPECT_EQ(curve_at(keys, 0.501), 3);
}

TEST(Fbx, CurvesGoOnPastTheirKeysAsAsked) {
  for (const auto& [mode, expected] : {std::pair{'C', 4}, {'R', 1}, {'M', 3}, {'A', 5}, {'K', 5}}) {
    EXPECT_NEAR(curve_at({{0, 0}, {0.4, 4}}, 0.5,
                         fmt::format("Post-Extrapolation: {{ Type: {} \n Repetition: -1 }}\n", mode)),
                expected, 1e-5)
        << mode;
  }
}

TEST(Fbx, ClipTimeStartsAtTheTakesFirstFrame) {
  FbxText file{.start = 2, .stop = 3};
  file.animate(file.node("a", 0), "Lcl Translation", "X", {{0, 0}, {10, 10}});
  const Model model = file.model();
  EXPECT_EQ(model.clips[0].start, 2);
  EXPECT_EQ(model.clips[0].duration, 1);
  EXPECT_NEAR(position_at(model, "a", 0.5).x, 2.5, 1e-6);
}

TEST(Fbx, LayersAddOrBlendByTheirWeight) {
  for (const auto& [properties, expected] : {std::pair{property("BlendMode", "0"), 4},
                                             {property("BlendMode", "2"), 3},
                                             {property("Mute", "1"), 2}}) {
    FbxText file;
    const int node = file.node("a", 0),
              layer = file.add("AnimationLayer", "over", "", properties + property("Weight", "50"));
    file.connect(layer, FbxText::take);
    file.animate(node, "Lcl Translation", "X", {{0, 2}});
    file.animate(node, "Lcl Translation", "X", {{0, 4}}, layer);
    EXPECT_EQ(position_at(file.model(), "a").x, expected);
  }
}

TEST(Fbx, UnitsAndAxesBecomeMetresWithYUp) {
  FbxText file{.settings = property("UnitScaleFactor", "2.54") + property("UpAxis", "2")};
  file.node("b", file.node("a", 0, property("Lcl Translation", "100,0,0")),
            property("Lcl Translation", "0,-200,300"));
  EXPECT_TRUE(near(position_at(file.model(), "b"), Vec3{1, 3, 2} * 2.54F, 1e-5F));
  EXPECT_TRUE(near(position_at(must(import_text(file.text(), "a.fbx", {.unit = 0.01, .up = UpAxis::y})), "b"),
                   {1, -2, 3}, 1e-5F));
}

TEST(Fbx, AnyAxesBecomeXToTheLeftYUpAndZToTheFront) {
  constexpr std::string_view names[] = {"CoordAxis", "UpAxis", "FrontAxis"};
  std::array order{0, 1, 2};
  do {
    for (int signs = 0; signs < 8; ++signs) {
      FbxText file;
      Matrix to_ours{{}};
      for (int row = 0; row < 3; ++row) {
        const int sign = (signs >> row & 1) != 0 ? -1 : 1;
        to_ours.rows[row][order[row]] = static_cast<float>(sign);
        file.settings += property(names[row], std::to_string(order[row])) +
                         property(std::string(names[row]) + "Sign", std::to_string(sign));
      }
      SCOPED_TRACE(file.settings);
      const int root = file.node("a", 0, property("Lcl Translation", "1,2,3"));
      file.node("b", root, property("Lcl Translation", "4,0,5"));
      file.animate(root, "Lcl Rotation", "Z", {{0, 0}, {1, 90}});
      const Model model = file.model();
      EXPECT_TRUE(near(position_at(model.bones, {}, "b", 0), transform_point(to_ours, {5, 2, 8})));
      EXPECT_TRUE(near(position_at(model, "b", 1), transform_point(to_ours, {1, 6, 8})));
      EXPECT_GT(determinant(matrix_at(model, "b")), 0);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(Fbx, ALeftHandedMeshIsMirroredWithItsFacesStillOutward) {
  FbxText file;
  add_square(file);
  const auto front_of = [](const Mesh& mesh) {
    const auto corner = [&](int i) { return mesh.positions[mesh.indices[i]]; };
    return normalized(cross(corner(1) - corner(0), corner(2) - corner(0)));
  };
  const Mesh plain = file.model().meshes.at(0);
  file.settings += property("FrontAxis", "2") + property("CoordAxis", "0") + property("CoordAxisSign", "-1");
  const Mesh mirrored = file.model().meshes.at(0);
  for (std::size_t i = 0; i < plain.positions.size(); ++i)
    EXPECT_EQ(mirrored.positions.at(i), plain.positions[i] * (Vec3{-1, 1, 1}));
  EXPECT_EQ(front_of(mirrored), front_of(plain));
}

TEST(Fbx, SkinsMoveTheirVertices) {
  FbxText file;
  const int geometry = add_square(file, property("GeometricTranslation", "0,0,100"));
  const int joint = file.node("joint", 0, property("Lcl Translation", "100,0,0")),
            skin = file.add("Deformer", "", "Skin", "");
  const int cluster = file.add("Deformer", "", "Cluster", "",
                               array("Indexes", "1,2") + array("Weights", "1,0.5") +
                                   array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1"));
  file.connect(skin, geometry);
  file.connect(cluster, skin);
  file.connect(joint, cluster);
  file.animate(joint, "Lcl Rotation", "Z", {{0, 0}, {1, -90}});
  const Model model = file.model();
  EXPECT_EQ(model.meshes.at(0).indices.size(), 6);
  EXPECT_TRUE(near(vertex_at(model, {1, 1, 1}, 0), {1, 1, 1}));
  EXPECT_TRUE(near(vertex_at(model, {1, 1, 1}, 1), {2, 0, 1}));
  EXPECT_TRUE(near(vertex_at(model, {0, 1, 1}, 1), {0, 1, 1}));
}

TEST(Fbx, SaysWhichMeshIsSkinnedWithDualQuaternions) {
  const auto notes_of = [](const std::string& type, const std::string& records = "") {
    FbxText file;
    const int geometry = add_square(file);
    const int skin = file.add("Deformer", "", "Skin", "", "SkinningType: \"" + type + "\"\n" + records);
    const int cluster =
        file.add("Deformer", "", "Cluster", "", array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"));
    file.connect(skin, geometry);
    file.connect(cluster, skin);
    file.connect(file.node("joint", 0), cluster);
    return file.model().notes;
  };
  EXPECT_TRUE(notes_of("Linear").empty());
  EXPECT_TRUE(notes_of("Blend", array("BlendWeights", "0,0,0,0")).empty());
  for (const auto& notes :
       {notes_of("DualQuaternion"), notes_of("Blend", array("BlendWeights", "0,0.5,0,0"))})
    EXPECT_TRUE(contains(notes.at(0), R"(mesh "square" is skinned with dual quaternions)"));
}

TEST(Fbx, AVertexKeepsEightJoints) {
  FbxText file;
  const int geometry = add_square(file), skin = file.add("Deformer", "", "Skin", "");
  file.connect(skin, geometry);
  std::vector<Matrix> matrices;
  for (int i = 1; i <= 8; ++i) {
    const int cluster =
        file.add("Deformer", "", "Cluster", "",
                 array("Indexes", "0,1,2,3") + array("Weights", fmt::format("{0},{0},{0},{0}", i / 36.0)) +
                     array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"));
    file.connect(cluster, skin);
    file.connect(file.node(std::to_string(i), 0), cluster);
    matrices.push_back(moved({0, 0, static_cast<float>(i)}));
  }
  const Model model = file.model();
  Vec3 positions[4];
  must(skin_vertices(matrices, bind_vertices(model.meshes.at(0)), positions));
  EXPECT_NEAR(positions[0].z, (1 + 4 + 9 + 16 + 25 + 36 + 49 + 64) / 36.0, 1e-5);
}

TEST(Fbx, BrokenNumbersOfAMeshAreReadInEachSpelling) {
  for (const std::string broken : {"nan", "-nan(ind)", "inf", "1.#INF", "-1.#IND00", "1.#QNAN"}) {
    FbxText file;
    add_square(file);
    const Model model =
        must(import_text(replaced(file.text(), "0,0,0,100", "0," + broken + ",0,100"), "a.fbx"));
    EXPECT_EQ(std::ranges::count(model.meshes.at(0).positions, Vec3{}), 1) << broken;
  }
}

/// A square whose channel "smile" goes from 0 to 100 through shapes that move its first two corners.
Model smiling_square(std::string_view full_weights, std::initializer_list<const char*> shapes) {
  FbxText file;
  const int geometry = add_square(file), deformer = file.add("Deformer", "face", "BlendShape", "");
  const int channel =
      file.add("Deformer", "face.smile", "BlendShapeChannel", "", array("FullWeights", full_weights));
  file.connect(deformer, geometry);
  file.connect(channel, deformer);
  for (const char* offsets : shapes)
    file.connect(file.add("Geometry", "", "Shape", "", array("Indexes", "0,1") + array("Vertices", offsets)),
                 channel);
  file.animate(channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
  return file.model();
}

TEST(Fbx, BlendShapesPassThroughTheirInBetweens) {
  const Model model = smiling_square("50,100", {"0,0,100,0,0,0", "0,100,0,0,0,0"});
  EXPECT_EQ(model.curves.at(1).name, "square/smile");
  EXPECT_TRUE(near(vertex_at(model, {}, 0.2), {0, 0, 0.4F}));
  EXPECT_TRUE(near(vertex_at(model, {}, 0.7), {0, 0.4F, 0.6F}));
}

TEST(Fbx, BlendShapesKeepBlendersVertexGroups) {
  const Model model = smiling_square("100,25", {"0,0,100,0,0,100"});
  EXPECT_TRUE(near(vertex_at(model, {}, 1), {0, 0, 1}));
  EXPECT_TRUE(near(vertex_at(model, {1, 0, 0}, 1), {1, 0, 0.25F}));
}

TEST(Fbx, BlendShapesOfVersion71AreInsideTheMesh) {
  FbxText file;
  const int geometry =
      add_square(file, "", property("smile", "0"),
                 "Shape: \"smile\" {\n" + array("Indexes", "0") + array("Vertices", "0,0,100") + "}\n");
  file.animate(geometry, "smile", "smile", {{0, 0}, {1, 100}});
  EXPECT_EQ(file.model().curves.at(0).name, "square/smile");
  EXPECT_TRUE(near(vertex_at(file.model(), {}, 0.3), {0, 0, 0.3F}));
}

TEST(Fbx, OldVersionsAreRefusedByName) {
  const std::string text = swinging_arm().text();
  for (const std::string& old : {replaced(text, "7400", "6100"), to_binary_fbx(text, 6100)}) {
    EXPECT_TRUE(fails_with(import_text(old, "a.fbx"), "a.fbx: this is FBX 6.1 (version 6100)"));
    EXPECT_TRUE(fails_with(import_text(old, "a.fbx"), "export it again"));
  }
}

TEST(Fbx, AFileCutShortIsRefused) {
  const std::string text = swinging_arm().text(), binary = to_binary_fbx(text, 7400);
  for (std::size_t size = 30; size < text.size() - 2; size += 7)
    EXPECT_FALSE(import_text(text.substr(0, size), "a.fbx")) << size;
  for (std::size_t size = 20; size < binary.size(); ++size)
    EXPECT_TRUE(fails_with(import_text(binary.substr(0, size), "a.fbx"), "cut short")) << size;
}

TEST(Fbx, ErrorsNameTheCause) {
  FbxText loop;
  loop.node("a", FbxText::base_layer + 2);
  loop.node("b", FbxText::base_layer + 1);
  EXPECT_TRUE(fails_with(import_text(loop.text(), "a.fbx"), "is its own ancestor"));
  FbxText backwards;
  backwards.animate(backwards.node("a", 0), "Lcl Translation", "X", {{1, 0}, {0, 1}});
  EXPECT_TRUE(fails_with(import_text(backwards.text(), "a.fbx"), "key 1 of a curve is earlier"));
  FbxText mesh;
  add_square(mesh);
  EXPECT_TRUE(
      fails_with(import_text(replaced(mesh.text(), "2,-4", "2,-9"), "a.fbx"), "index 8 is out of range"));
  std::string deep = "; FBX 7.4.0\n";
  for (int i = 0; i < 100; ++i) deep += "A: {";
  EXPECT_TRUE(fails_with(import_text(deep, "a.fbx"), "a.fbx:2: records nest deeper than the limit"));
}

}  // namespace
}  // namespace lissom::test
