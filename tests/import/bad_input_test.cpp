#include <limits>

#include "support/gltf_text.hpp"

namespace lissom::test {
namespace {

Result<Model> from(std::string_view content) { return import_model(bytes_of(content), "some.file"); }

GltfText two_keys(float second_time = 1, float last_value = 0) {
  return GltfText().floats("SCALAR", {0, second_time}).floats("VEC3", {0, 0, 0, 0, 0, last_value});
}

const std::string moving_hip = R"("nodes": [{"name": "hip"}],)" + one_channel(0, "translation");

TEST(BadInput, SaysWhatAStrangeFileIs) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "some.file: the file is empty"},
      {"\xEF\xBB\xBF \r\n", "the file is empty"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"},
      {"PK\3\4....", "zip archive"},
      {"<?xml version=\"1.0\"?>\n<COLLADA xmlns=", "COLLADA"},
      {"\n<!DOCTYPE html>", "web page"},
      {"BLENDER-v304", "Blender file"},
      {"\x89LISSOM\n", "a pack, not a model"},
      {"hello", "not a glTF, GLB, VRM, FBX or BVH file"},
      {R"({"name": "package"})", "JSON but not glTF"},
      {"// A graph.\n{\"format\": 1, \"nodes\": {}}", "a graph, not a model"},
      {R"({"asset": {"version": "1.0"}})", "glTF version \"1.0\""},
      {R"({"asset": {"version": "2.0"}})", "no nodes"},
  };
  for (const auto& [content, message] : cases) EXPECT_TRUE(fails_with(from(content), message));
}

TEST(BadInput, EveryCutOfAFileIsRefused) {
  for (const std::string& whole : {two_keys().glb(moving_hip), GltfText().json(R"("nodes": [{}])")}) {
    must(from(whole));
    for (std::size_t size = 0; size < whole.size(); ++size)
      EXPECT_TRUE(fails_with(from(whole.substr(0, size)), "some.file:")) << size;
  }
  EXPECT_TRUE(fails_with(from(two_keys().glb(moving_hip).substr(0, 100)), "cut short: it has 100 of"));
}

TEST(BadInput, NamesTheLineTheItemAndTheCause) {
  const std::pair<std::string, std::string_view> cases[] = {
      {R"("nodes": [{"name": "hip", "children": [7]}])",
       R"(test.gltf:2: node 0 "hip": node 7 is out of range; there are 1)"},
      {"\"nodes\": [{},\n{\"mesh\": 3}]", "test.gltf:3: node 1: mesh 3 is out of range"},
      {R"("nodes": [{"children": [1]}, {"children": [0]}])", "a cycle of nodes"},
      {R"("nodes": [{"children": [0]}])", "a cycle of nodes"},
      {R"("nodes": [{"children": [2]}, {"children": [2]}, {}])", "child of both node 0 and node 1"},
      {R"("nodes": [{"children": [0.5]}])", "node 0.5 is out of range"},
      {R"("nodes": [{"scale": [1, 1]}])", R"("scale" must be a list of 3 finite numbers)"},
      {R"("nodes": [{"translation": [1e39, 0, 0]}])", "finite numbers"},
      {R"("nodes": {})", R"("nodes" must be a list)"},
      {R"("nodes": [{}], "skins": [{"joints": [-1]}])", "skin 0: node -1 is out of range"},
      {R"("nodes": [{}], "skins": [{"joints": [0], "inverseBindMatrices": 1}])",
       "needs 16 numbers an element"},
      {R"("nodes": [{}], "scenes": [{"nodes": [0]}], "scene": 1)", "scene 1 is out of range"},
      {R"("nodes": [{}],)" + one_channel(4, "scale"),
       R"(animation 0 "Move", channel 0, target: node 4 is out of range)"},
      {R"("nodes": [{}],)" + one_channel(0, "rotaton"), R"(did you mean "rotation"?)"},
      {R"("nodes": [{}],)" + one_channel(0, "scale", "LINEER"), R"(did you mean "LINEAR"?)"},
      {R"("nodes": [{}],)" + one_channel(0, "scale", "CUBICSPLINE"), "2 keys need 6 values, not 2"},
  };
  for (const auto& [members, message] : cases) EXPECT_TRUE(fails_with(two_keys().load(members), message));
}

TEST(BadInput, RefusesKeysThatAreNotNumbersOrOutOfOrder) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(
      fails_with(two_keys(1, nan).load(moving_hip),
                 R"(test.gltf:2: animation 0 "Move", sampler 0: translation of "hip": key 1 is NaN)"));
  EXPECT_TRUE(fails_with(two_keys(nan).load(moving_hip), "the time of key 1 is NaN"));
  EXPECT_TRUE(fails_with(two_keys(-1).load(moving_hip), "key 1 is earlier"));
}

TEST(BadInput, RefusesDataOutsideItsBuffer) {
  const auto with = [](const std::string& accessor) {
    return GltfText().view<std::uint32_t>({5, 0}).accessor(accessor).load(R"("nodes": [{}])");
  };
  EXPECT_TRUE(fails_with(with(R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR"})"),
                         "end at byte 12, past the end of buffer view 0"));
  EXPECT_TRUE(fails_with(
      with(
          R"({"bufferView": 0, "byteOffset": 4294967292, "componentType": 5126, "count": 2, "type": "SCALAR"})"),
      "past the end"));
  EXPECT_TRUE(fails_with(with(R"({"componentType": 5126, "count": 2, "type": "SCALAR", "sparse": {"count": 1,
      "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}}})"),
                         "index 5 is out of range"));
  EXPECT_TRUE(fails_with(two_keys().raw_view(R"({"buffer": 0, "byteLength": 99})").load(moving_hip),
                         "past the end of buffer 0"));
  EXPECT_TRUE(fails_with(
      GltfText()
          .floats("VEC3", {0, 0, 0})
          .data<std::uint8_t>("SCALAR", 5121, {0, 0, 1})
          .load(
              R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}])"),
      "index 1 is out of range"));
}

TEST(Limits, AreRefusedBeforeTheMemoryIsTaken) {
  const auto zeros = [](const std::string& count) {
    return GltfText()
        .accessor(R"({"componentType": 5126, "type": "SCALAR", "count": )" + count + "}")
        .accessor(R"({"componentType": 5126, "type": "VEC3", "count": )" + count + "}");
  };
  EXPECT_TRUE(fails_with(zeros("50000001").load(moving_hip), "limit of 50000000 keys"));
  EXPECT_TRUE(fails_with(
      zeros("4000000000")
          .load(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 1}}]}])"),
      "limit of 64 MiB of decoded data for a file of its size"));
  EXPECT_TRUE(fails_with(two_keys(86401).load(moving_hip), "the limit is 86400"));
  EXPECT_TRUE(fails_with(GltfText().load(R"("extras": )" + std::string(100, '[') + std::string(100, ']')),
                         "nested more than 64"));

  std::string chain = R"("skins": [{"joints": [0]}], "nodes": [)";
  for (std::size_t i = 1; i <= max_bones; ++i) chain += R"({"children": [)" + std::to_string(i) + "]}, ";
  const Result<Model> deep = GltfText().load(chain + "{}]");
  EXPECT_TRUE(fails_with(deep, "4097 bones; the limit is 4096"));
  EXPECT_EQ(deep.error().code(), ErrorCode::over_limit);
}

TEST(BadInput, NoExceptionOfTheHostGetsOut) {
  ImportOptions options;
  options.read = [](const std::string&) -> Result<Bytes> { throw std::bad_alloc(); };
  EXPECT_EQ(import_model("a.glb", options).error().code(), ErrorCode::out_of_memory);
}

}  // namespace
}  // namespace lissom::test
