// Materials, meshes and the names of morph targets.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "authoring/import/gltf/file.hpp"
#include "authoring/import/influences.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

/// Leaves `out` empty if there is no such attribute.
template <class Element>
Status read_attribute(GltfImport& import, const GltfItem& attributes, std::string_view name,
                      std::vector<Element>& out) {
  if (attributes[name].number(-1) < 0) return {};
  LISSOM_LET(numbers, read_numbers<float>(import, attributes, name, sizeof(Element) / sizeof(float)));
  out.resize(numbers.size() * sizeof(float) / sizeof(Element));
  if (!out.empty())
    std::memcpy(static_cast<void*>(out.data()), numbers.data(), numbers.size() * sizeof(float));
  return {};
}

Status read_colors(GltfImport& import, const GltfItem& attributes, Mesh& mesh) {
  LISSOM_LET(index, attributes.optional_index("COLOR_0", import.file.accessor_list));
  if (index == no_index || import.file.accessors[index].width() != 3)
    return read_attribute(import, attributes, "COLOR_0", mesh.colors);
  std::vector<Vec3> opaque;
  LISSOM_TRY(read_attribute(import, attributes, "COLOR_0", opaque));
  for (const Vec3 color : opaque) mesh.colors.push_back({color.x, color.y, color.z, 1});
  return {};
}

Status read_influences(GltfImport& import, const GltfItem& attributes, Mesh& mesh) {
  std::vector<Influences> vertices;
  for (int set = 0; attributes["JOINTS_" + std::to_string(set)].number(-1) >= 0; ++set) {
    LISSOM_LET(joints, read_numbers<float>(import, attributes, "JOINTS_" + std::to_string(set), 4));
    LISSOM_LET(weights, read_numbers<float>(import, attributes, "WEIGHTS_" + std::to_string(set), 4));
    if (joints.size() != 4 * mesh.positions.size() || weights.size() != joints.size())
      return attributes.fault("its joints and weights are not as many as its ", mesh.positions.size(),
                              " positions");
    vertices.resize(mesh.positions.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const auto joint = static_cast<std::size_t>(math::clamp<float>(joints[i], 0, UINT16_MAX));
      vertices[i / 4].add(JointIndex(joint), weights[i]);
    }
  }
  set_influences(mesh, vertices);
  return {};
}

Status read_triangles(GltfImport& import, const GltfItem& primitive, Mesh& mesh) {
  enum : std::size_t { triangles = 4, strip, fan };
  LISSOM_LET(mode, primitive.whole("mode", triangles));
  if (mode < triangles || mode > fan) return {};
  std::vector<std::uint32_t> listed;
  if (primitive["indices"].number(-1) >= 0) {
    LISSOM_LET(indices, read_numbers<std::uint32_t>(import, primitive, "indices", 1));
    listed = std::move(indices);
  } else {
    listed.resize(mesh.positions.size());
    std::iota(listed.begin(), listed.end(), 0U);
  }
  if (mode == triangles) {
    listed.resize(listed.size() / 3 * 3);
    mesh.indices = std::move(listed);
    return {};
  }
  LISSOM_TRY(primitive.check(import.budget.take_bytes(listed.size(), 12, "its triangles")));
  for (std::size_t i = 0; i + 2 < listed.size(); ++i) {
    if (mode == fan) mesh.indices.insert(mesh.indices.end(), {listed[i + 1], listed[i + 2], listed[0]});
    if (mode == strip)
      mesh.indices.insert(mesh.indices.end(), {listed[i], listed[i + 1 + i % 2], listed[i + 2 - i % 2]});
  }
  return {};
}

/// Its morphs have neither names nor weights yet, as those depend on the node.
Result<Mesh> read_primitive(GltfImport& import, const GltfItem& primitive) {
  Mesh mesh;
  const GltfItem attributes = primitive.member("attributes");
  for (const Json attribute : attributes.json())
    LISSOM_TRY(attributes.optional_index(attribute.key(), import.file.accessor_list));
  LISSOM_TRY(primitive.optional_index("indices", import.file.accessor_list));
  LISSOM_LET(material, primitive.optional_index("material", import.file.materials));
  LISSOM_TRY(read_attribute(import, attributes, "POSITION", mesh.positions));
  if (mesh.positions.empty()) return mesh;
  LISSOM_TRY(read_influences(import, attributes, mesh));
  LISSOM_LET(targets, primitive.list("targets", "morph target"));
  for (std::size_t i = 0; i < targets.size(); ++i) {
    std::vector<Vec3>& offsets = mesh.morphs.emplace_back().offsets;
    LISSOM_TRY(read_attribute(import, primitive.item(targets, i), "POSITION", offsets));
    if (std::all_of(offsets.begin(), offsets.end(), [](Vec3 offset) { return offset == Vec3{}; }))
      offsets = std::vector<Vec3>();
  }
  if (!import.source.options.meshes) return mesh;
  mesh.material = material == no_index ? -1 : static_cast<int>(material);
  LISSOM_TRY(read_attribute(import, attributes, "NORMAL", mesh.normals));
  LISSOM_TRY(read_attribute(import, attributes, "TEXCOORD_0", mesh.uvs));
  LISSOM_TRY(read_colors(import, attributes, mesh));
  LISSOM_TRY(read_triangles(import, primitive, mesh));
  return mesh;
}

/// A glTF mesh, read once however many nodes show it.
struct SharedMesh {
  std::size_t uses = 0;
  bool is_read = false;
  std::vector<Mesh> parts;
  std::vector<std::string> targets;
  std::uint64_t size = 0;  ///< Of a copy of the parts, in bytes.
};

std::uint64_t size_in_memory(const Mesh& mesh) {
  std::uint64_t size = sizeof mesh + mesh.name.size() + 12 * (mesh.positions.size() + mesh.normals.size()) +
                       8 * mesh.uvs.size() + 16 * mesh.colors.size() + 24 * mesh.joints.size() +
                       48 * mesh.wide_joints.size() + 4 * mesh.indices.size();
  for (const MorphTarget& morph : mesh.morphs) size += sizeof morph + 12 * morph.offsets.size();
  return size;
}

Status read_shared(GltfImport& import, const GltfItem& item, SharedMesh& shared) {
  LISSOM_LET(primitives, item.list("primitives", "primitive"));
  std::size_t targets = 0;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    targets = std::max(targets, primitives[i]["targets"].size());
    // VRM exporters give every material's primitive the whole mesh's vertices; bounds need them once.
    const auto repeats = [&](std::string_view key) {
      return primitives[i][key].hash() == primitives[i - 1][key].hash();
    };
    if (!import.source.options.meshes && i > 0 && repeats("attributes") && repeats("targets")) continue;
    LISSOM_LET(part, read_primitive(import, item.item(primitives, i)));
    if (part.positions.empty()) continue;
    part.name = item["name"].string();
    LISSOM_TRY(item.check(import.budget.take_bytes(1, sizeof part + part.name.size(), "its primitives")));
    shared.size += size_in_memory(part);
    shared.parts.push_back(std::move(part));
  }
  Json names = item["extras"]["targetNames"];
  if (!names) names = primitives[0]["extras"]["targetNames"];
  for (std::size_t i = 0; i < targets; ++i) {
    const std::string_view name = names.at(i).string();
    shared.targets.push_back(name.empty() ? std::to_string(i) : std::string(name));
  }
  make_names_unique(shared.targets);
  shared.is_read = true;
  return {};
}

Status add_curves(GltfImport& import, std::size_t node, Json mesh, const SharedMesh& shared) {
  const GltfItem item = import.item(import.file.nodes, node);
  std::vector<ModelCurve>& curves = import.model.curves;
  if (curves.size() + shared.targets.size() > max_file_curves)
    return item.located(
        Error(ErrorCode::over_limit, "its morph targets pass the limit of ", max_file_curves, " curves"));
  const Json weights = item["weights"].size() > 0 ? item["weights"] : mesh["weights"];
  for (std::size_t i = 0; i < shared.targets.size(); ++i) {
    const auto rest = static_cast<float>(weights.at(i).number());
    if (!std::isfinite(rest)) return item.fault("its weight ", i, " is not a finite number");
    const std::string name = import.file.node_names[node] + '/' + shared.targets[i];
    LISSOM_TRY(
        item.check(import.budget.take_bytes(2 + shared.parts.size(), name.size(), "its morph targets")));
    import.file.curves_of_node[node].push_back(name);
    curves.push_back({name, rest});
  }
  return {};
}

Status place_mesh(GltfImport& import, std::size_t node, const GltfItem& mesh, SharedMesh& shared) {
  const GltfItem item = import.item(import.file.nodes, node);
  LISSOM_LET(skin, item.optional_index("skin", import.file.skins));
  const bool is_last_use = --shared.uses == 0;
  if (skin == no_index && !import.bone_of_node[node]) return {};
  if (!shared.is_read) LISSOM_TRY(read_shared(import, mesh, shared));
  const std::size_t first_curve = import.model.curves.size();
  LISSOM_TRY(add_curves(import, node, mesh.json(), shared));
  if (!is_last_use) LISSOM_TRY(item.check(import.budget.take_bytes(1, shared.size, "a copy of its mesh")));
  for (Mesh& part : shared.parts) {
    Mesh& placed = is_last_use ? import.model.meshes.emplace_back(std::move(part))
                               : import.model.meshes.emplace_back(part);
    placed.bone = import.bone_of_node[node];
    if (skin != no_index && !placed.joints.empty()) placed.skin = static_cast<int>(skin);
    for (std::size_t i = 0; i < placed.morphs.size(); ++i) {
      placed.morphs[i].curve = import.model.curves[first_curve + i].name;
      placed.morphs[i].weight = import.model.curves[first_curve + i].rest;
    }
  }
  return {};
}

Status read_images(GltfImport& import) {
  GltfFile& file = import.file;
  for (std::size_t i = 0; i < file.image_list.size(); ++i) {
    const GltfItem image = import.item(file.image_list, i);
    LISSOM_LET(view, image.optional_index("bufferView", file.view_list));
    const auto bytes = view != no_index ? file.views[view].bytes : read_uri(import, image["uri"].string());
    if (!bytes && bytes.error().code() == ErrorCode::over_limit) return image.located(bytes.error());
    if (!bytes) import.note(Error(ErrorCode::none, "image ", i, " is left out: ", bytes.error().message()));
    file.images.push_back(bytes ? *bytes : std::span<const std::byte>());
  }
  return {};
}

}  // namespace

Status read_materials(GltfImport& import) {
  if (!import.source.options.meshes) return {};
  const GltfFile& file = import.file;
  LISSOM_TRY(read_images(import));
  for (std::size_t i = 0; i < file.materials.size(); ++i) {
    const GltfItem item = import.item(file.materials, i), surface = item.member("pbrMetallicRoughness");
    Material& material = import.model.materials.emplace_back(Material{std::string(item["name"].string())});
    LISSOM_TRY(surface.numbers("baseColorFactor", material.color));
    LISSOM_LET(texture, surface.member("baseColorTexture").optional_index("index", file.textures));
    if (texture == no_index) continue;
    LISSOM_LET(image, import.item(file.textures, texture).optional_index("source", file.image_list));
    if (image == no_index) continue;
    LISSOM_TRY(item.check(import.budget.take_bytes(1, file.images[image].size(), "its texture")));
    material.texture.assign(file.images[image].begin(), file.images[image].end());
  }
  return {};
}

Status read_meshes(GltfImport& import) {
  GltfFile& file = import.file;
  file.curves_of_node.resize(file.nodes.size());
  std::vector<SharedMesh> shared(file.meshes.size());
  std::vector<std::pair<std::size_t, std::size_t>> uses;
  for (std::size_t node = 0; node < file.nodes.size(); ++node) {
    LISSOM_LET(mesh, import.item(file.nodes, node).optional_index("mesh", file.meshes));
    if (mesh == no_index) continue;
    ++shared[mesh].uses;
    uses.emplace_back(node, mesh);
  }
  for (const auto& [node, mesh] : uses)
    LISSOM_TRY(place_mesh(import, node, import.item(file.meshes, mesh), shared[mesh]));
  return {};
}

}  // namespace lissom
