// Points the accessors of each Draco primitive at new views of plain data.
#include "authoring/import/gltf/draco.hpp"

#include <algorithm>
#include <cstring>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

/// The larger of the vertex and face counts in the stream's header, by which the library allocates.
std::uint64_t claimed_size(std::span<const std::byte> packed) {
  std::size_t at = 7;  // After "DRACO" and the version.
  const auto next = [&] { return at < packed.size() ? static_cast<std::uint32_t>(packed[at++]) : 0; };
  const auto varint = [&] {
    std::uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 35; shift += 7) {
      byte = next();
      value |= std::uint64_t{byte & 0x7FU} << shift;
    }
    return value;
  };
  const auto skip_string = [&](std::uint64_t size) {
    at += std::min<std::uint64_t>(size, packed.size() - at);
  };
  const auto skip_metadata = [&] {
    for (std::uint64_t waiting = 1, seen = 0; waiting > 0 && at < packed.size(); --waiting, ++seen) {
      if (seen > 0) skip_string(next());
      for (std::uint64_t entries = varint(); entries > 0 && at < packed.size(); --entries) {
        skip_string(next());
        skip_string(varint());
      }
      waiting += varint();
    }
  };
  const bool is_mesh = next() == 1, is_edgebreaker = next() == 1;
  next();
  if (const bool has_metadata = next() >= 0x80; has_metadata) {
    for (std::uint64_t attributes = varint(); attributes > 0 && at < packed.size(); --attributes) {
      varint();
      skip_metadata();
    }
    skip_metadata();
  }
  std::uint64_t points = 0;
  for (unsigned shift = 0; !is_mesh && shift < 32; shift += 8) points |= std::uint64_t{next()} << shift;
  if (!is_mesh) return points;
  if (is_edgebreaker) next();
  const std::uint64_t first = varint();
  return std::max(first, varint());
}

void attach(GltfFile& file, GltfAccessor& accessor, Bytes values) {
  // Vertices start at multiples of four bytes, so that the view can be written out as it is.
  const std::size_t size = accessor.element_size(), stride = (size + 3) / 4 * 4;
  accessor.count = values.size() / size;
  accessor.sparse_count = 0;
  values.resize(accessor.count * stride);
  for (std::size_t i = accessor.count; stride != size && i-- > 1;)
    std::memmove(&values[i * stride], &values[i * size], size);
  accessor.data = {file.views.size(), 0};
  file.views.push_back({file.keep(std::move(values)), stride == size ? 0 : stride});
}

Status decode_primitive(GltfImport& import, const GltfItem& primitive, const GltfItem& draco) {
  GltfFile& file = import.file;
  LISSOM_LET(view, draco.index("bufferView", file.view_list));
  LISSOM_LET(indices_at, primitive.optional_index("indices", file.accessor_list));
  std::vector<DracoAttribute> attributes;
  std::vector<std::size_t> targets;
  std::uint64_t stated = indices_at == no_index ? 0 : file.accessors[indices_at].count, vertex_size = 0;
  for (const Json attribute : draco["attributes"]) {
    LISSOM_LET(id, draco.member("attributes").whole(attribute.key()));
    LISSOM_LET(target, primitive.member("attributes").index(attribute.key(), file.accessor_list));
    const GltfAccessor& accessor = file.accessors[target];
    if (accessor.columns > 1) return draco.fault(Quoted{attribute.key()}, " cannot be a matrix");
    attributes.push_back(
        {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(accessor.type), accessor.width()});
    targets.push_back(target);
    stated = std::max<std::uint64_t>(stated, accessor.count);
    vertex_size += 4 * accessor.width();
  }
  const std::span<const std::byte> packed = file.views[view].bytes;
  if (!as_text(packed).starts_with("DRACO\2\2") && !as_text(packed).starts_with("DRACO\2\3"))
    return draco.fault("its data is not Draco of bitstream version 2.2 or 2.3");
  const std::uint64_t claimed = claimed_size(packed);
  // Some encoders state the counts from before they split vertices, hence the slack.
  if (claimed > 4 * stated)
    return draco.fault("its data claims ", claimed, " elements where its accessors have ", stated);
  constexpr std::size_t library_tables = 128;
  LISSOM_TRY(
      draco.check(import.budget.take_bytes(claimed, library_tables + vertex_size, "decompressing it")));

  std::vector<std::uint32_t> indices;
  if (!draco_library_decode(packed, attributes, indices))
    return draco.fault("the compressed data is damaged");
  for (std::size_t i = 0; i < targets.size(); ++i)
    attach(file, file.accessors[targets[i]], std::move(attributes[i].values));
  if (indices_at == no_index || indices.empty()) return {};
  GltfAccessor& accessor =
      file.accessors[indices_at] = {.json = file.accessors[indices_at].json, .type = Component::u32};
  const auto bytes = std::as_bytes(std::span(indices));
  attach(file, accessor, Bytes(bytes.begin(), bytes.end()));
  return {};
}

}  // namespace

Status decode_draco_meshes(GltfImport& import) {
  for (std::size_t i = 0; i < import.file.meshes.size(); ++i) {
    const GltfItem mesh = import.item(import.file.meshes, i);
    LISSOM_LET(primitives, mesh.list("primitives", "primitive"));
    for (std::size_t j = 0; j < primitives.size(); ++j) {
      const GltfItem primitive = mesh.item(primitives, j),
                     draco = primitive.extension("KHR_draco_mesh_compression");
      if (draco.json()) LISSOM_TRY(decode_primitive(import, primitive, draco));
    }
  }
  return {};
}

}  // namespace lissom
