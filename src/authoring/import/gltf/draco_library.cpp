// The WebAssembly build replaces this file with a call to its host.
#include <draco/compression/decode.h>

#include "authoring/import/gltf/draco.hpp"

namespace lissom {
namespace {

template <class Number>
bool copy_values(const draco::PointAttribute& from, std::uint32_t points, DracoAttribute& to) {
  const std::size_t size = to.width * sizeof(Number);
  to.values.resize(points * size);
  Number numbers[16];
  for (std::uint32_t point = 0; point < points; ++point) {
    if (!from.is_mapping_identity() && point >= from.indices_map_size()) return false;
    const draco::AttributeValueIndex index = from.mapped_index(draco::PointIndex(point));
    if (index.value() >= from.size() ||
        !from.ConvertValue(index, static_cast<std::int8_t>(to.width), numbers))
      return false;
    std::memcpy(&to.values[point * size], numbers, size);
  }
  return true;
}

bool copy_attribute(const draco::PointCloud& cloud, DracoAttribute& to) {
  const draco::PointAttribute* from = cloud.GetAttributeByUniqueId(to.id);
  if (from == nullptr) return false;
  switch (to.component_type) {
    case 5120: return copy_values<std::int8_t>(*from, cloud.num_points(), to);
    case 5121: return copy_values<std::uint8_t>(*from, cloud.num_points(), to);
    case 5122: return copy_values<std::int16_t>(*from, cloud.num_points(), to);
    case 5123: return copy_values<std::uint16_t>(*from, cloud.num_points(), to);
    case 5125: return copy_values<std::uint32_t>(*from, cloud.num_points(), to);
    default: return copy_values<float>(*from, cloud.num_points(), to);
  }
}

}  // namespace

bool draco_library_decode(std::span<const std::byte> packed, std::span<DracoAttribute> attributes,
                          std::vector<std::uint32_t>& indices) {
  draco::DecoderBuffer buffer;
  const std::string_view bytes = as_text(packed);
  buffer.Init(bytes.data(), bytes.size());
  const auto kind = draco::Decoder::GetEncodedGeometryType(&buffer);
  const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!kind.ok() || !decoded.ok()) return false;
  if (kind.value() == draco::TRIANGULAR_MESH) {
    const auto& mesh = static_cast<const draco::Mesh&>(*decoded.value());
    for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
      for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(face)))
        indices.push_back(corner.value());
    }
  }
  for (DracoAttribute& attribute : attributes) {
    if (!copy_attribute(*decoded.value(), attribute)) return false;
  }
  return true;
}

}  // namespace lissom
