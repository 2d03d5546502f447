#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <cstring>

#include "authoring/import/gltf/meshopt.hpp"
#include "authoring/io/base64.hpp"
#include "lissom/export.hpp"
#include "support/gltf_text.hpp"

namespace lissom::test {
namespace {

Bytes from_base64(std::string_view text) {
  Bytes bytes;
  EXPECT_TRUE(append_base64(std::string(text), bytes));
  return bytes;
}

template <class Number>
std::vector<Number> decoded(std::string_view base64, std::size_t count, std::size_t stride,
                            MeshoptFilter filter = MeshoptFilter::none) {
  const Bytes bytes =
      must(decode_meshopt(from_base64(base64), count, stride, MeshoptMode::attributes, filter));
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

// The streams are what meshoptimizer 1.3's encoder makes of the values that the tests expect.
constexpr std::string_view two_blocks =
    "oYGppqoAAAAAAAECAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICQRAE"
    "QQIACQwACgkwAAoJwAAKCQADCgkADAoJBQAAAP7/St6NBprRPVbqgRKmxTFiHwD2dR6yWaqqqqoGZmZmZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZlVVVVUAQEBAwEBAQP3AQEBA/cBAQED9wEBAQP3AQEBA/cBAQED9wEBA"
    "QP3AQEBA/cBAQED9wEBAQP3AQEBA/cBAQED9wEBAQP3AQEBA/cBAQED9qfmmqgABAQICAQECAgEBAgIqZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmZgAAEWUx/cmVYS35xZFdKfXBjVkl8b2JVSHtuYVRHem1gU0Z5bF9SRXhrXlFEd0Ay8rIx8bFxMLBwL++vLu6ubi2tbSz"
    "srCvrq2sqqmop6ako6KhoJ6dnJuamBXAQEBA/cBAQED9wEBAAP0AAAAAAAUAAMgACQAAAAAABwAAAAABAQA=";

TEST(Meshopt, DecodesVersionOneInEachChannelMode) {
  const auto words = decoded<std::uint32_t>(two_blocks, 300, 16);
  for (std::uint32_t i = 0; i < 300; ++i) {
    ASSERT_EQ(words[4 * i], (i >> 3) + (i % 50 == 0 ? 0x500 : 0) + (i < 20 ? i * i * 37 % 256 << 16 : 0));
    ASSERT_EQ(words[4 * i + 1], (i * 3 + 200) | (i >= 256 ? i * i * 77 : 9) << 16);
    ASSERT_EQ(words[4 * i + 2], (i >> 2 & 3) << 7 | (i >> 4 & 1) << 15);
    ASSERT_EQ(words[4 * i + 3], 7U);
  }
  const auto rotated = decoded<std::uint32_t>(
      "oboAGE1iCVRRCn1AfQpRVAliTRgNMikEIUodEF0qASRJMgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAMg==", 32, 4);
  for (std::uint32_t i = 0; i < 32; ++i) EXPECT_EQ(rotated[i], ((i * i * 37 + i * 11) & 255) << 12);
}

TEST(Meshopt, UndoesEachFilter) {
  const auto expect = [](const auto& found, const std::vector<double>& wanted, double unit) {
    for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_NEAR(found.at(i) / unit, wanted[i], 1e-3) << i;
  };
  expect(decoded<std::int16_t>("of+6AAIA/QAVAMsABAAAAAAAAAAAAAAAAAAA/38kSf9//38AAQ==", 2, 8,
                               MeshoptFilter::octahedral),
         {0.6, 0, -0.8, 1, 0, -0.28, 0.96, -1}, 32767);
  expect(
      decoded<std::int16_t>("oa+6AJUAwgADAAAAAAAAAAAAAAAAAACcbAAAAAD/fwAA", 2, 8, MeshoptFilter::quaternion),
      {0.6, 0, 0, 0.8, 0, 0.96, -0.28, 0}, 32767);
  expect(decoded<float>("oe/+AC8AAgARAL8AAgARAAAAAAAAAAAAAAAAAAAYAAD8AMD//AAA", 2, 8,
                        MeshoptFilter::exponential),
         {1.5, -1024, 0.03125, 3}, 1);
  expect(decoded<std::uint16_t>("of/7AGYAAwBqABMAZABlAAUAAAAAAAAAAAAAAAAAAAAJ/wUB//8PAAA=", 2, 8,
                                MeshoptFilter::color),
         {1, 0.5, 0.25, 1, 0.2, 0.4, 0.8, 0.6}, 65535);
}

TEST(Meshopt, RefusesDamageAndImpossibleSizes) {
  const Bytes whole = from_base64(two_blocks);
  const auto attempt = [&](std::size_t size, std::size_t count, std::size_t stride) {
    return decode_meshopt(std::span(whole).first(size), count, stride, MeshoptMode::attributes,
                          MeshoptFilter::none);
  };
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_TRUE(fails_with(attempt(size, 300, 16), "damaged"));
  EXPECT_TRUE(fails_with(attempt(whole.size(), 50'000'000, 16), "damaged"));
  EXPECT_TRUE(fails_with(attempt(whole.size(), 300, 15), "does not allow"));
}

TEST(Meshopt, BothExtensionsCarryKeys) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(2, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), values.data(), 2, 12));
  for (const std::string vendor : {"EXT", "KHR"}) {
    GltfText file;
    file.view(packed, R"(, "extensions": {")" + vendor +
                          R"(_meshopt_compression": {"buffer": 0, "byteLength": )" +
                          std::to_string(packed.size()) +
                          R"(, "byteStride": 12, "count": 2, "mode": "ATTRIBUTES"}})");
    file.floats("SCALAR", {0, 1})
        .accessor(R"({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"})");
    EXPECT_EQ(must(file.load(R"("nodes": [{}],)" + one_channel(0, "scale"))).clips[0].tracks[0].scale.values,
              values);
  }
}

/// One triangle, whose corner at x = N has joint N.
std::vector<char> draco_triangle(int method, bool with_metadata) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const float positions[3][3] = {{0, 0, 0}, {1, 5, 0}, {2, 0, 7}}, weights[4] = {1, 0, 0, 0};
  const std::uint8_t joints[3][4] = {{0}, {1}, {2}};
  const draco::FaceIndex face(0);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), face, positions[0],
      positions[1], positions[2]);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8), face, joints[0], joints[1],
      joints[2]);
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_FLOAT32), face, weights, weights,
      weights);
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  if (with_metadata) {
    auto metadata = std::make_unique<draco::AttributeMetadata>();
    metadata->AddEntryString("name", "position");
    metadata->AddSubMetadata("more", std::make_unique<draco::Metadata>());
    mesh->AddAttributeMetadata(0, std::move(metadata));
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*mesh, &buffer).ok());
  return *buffer.buffer();
}

Result<Model> load_draco(const std::vector<char>& packed) {
  return GltfText()
      .view(packed)
      .accessor(R"({"componentType": 5126, "count": 3, "type": "VEC3"})")
      .accessor(R"({"componentType": 5121, "count": 3, "type": "VEC4"})")
      .accessor(R"({"componentType": 5126, "count": 3, "type": "VEC4"})")
      .accessor(R"({"componentType": 5123, "count": 3, "type": "SCALAR"})")
      .load(
          R"("nodes": [{}, {}, {}, {"mesh": 0, "skin": 0}], "skins": [{"joints": [0, 1, 2]}], "meshes": [{"primitives": [{
          "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "indices": 3, "extensions": {"KHR_draco_mesh_compression": {
            "bufferView": 0, "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}}}]}])");
}

TEST(Draco, MeshesAreDecodedAndExportedPlain) {
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    for (const bool with_metadata : {false, true}) {
      const Model model = must(load_draco(draco_triangle(method, with_metadata)));
      const Bytes exported = must(export_glb(model)).bytes;
      EXPECT_FALSE(contains(as_text(exported), "draco"));
      for (const Model& each : {model, must(import_model(exported, "plain.glb"))}) {
        EXPECT_EQ(each.meshes.at(0).indices.size(), 3U);
        EXPECT_EQ(each.bones[1].bounds.max, (Vec3{1, 5, 0}));
        EXPECT_EQ(each.bones[2].bounds.min, (Vec3{2, 0, 7}));
      }
    }
  }
}

TEST(Draco, RefusesDamageAndFalseCounts) {
  std::vector<char> packed = draco_triangle(draco::MESH_SEQUENTIAL_ENCODING, false);
  EXPECT_TRUE(fails_with(load_draco({packed.begin(), packed.end() - 20}), "damaged"));
  constexpr std::ptrdiff_t face_count_at = 11;
  packed.insert(packed.begin() + face_count_at, 4, '\x80');
  EXPECT_TRUE(fails_with(load_draco(packed), "claims 268435456 elements"));
}

}  // namespace
}  // namespace lissom::test
