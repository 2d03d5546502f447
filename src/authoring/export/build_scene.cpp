// A glTF scene from a Model's own arrays, for the formats that are not glTF.
#include <algorithm>
#include <unordered_set>

#include "authoring/export/scene.hpp"
#include "authoring/import/influences.hpp"

namespace lissom {
namespace {

struct Node {
  std::string name;
  Transform rest;
  std::vector<std::size_t> children;
  std::vector<const Mesh*> parts;
};

template <class Element>
std::span<const std::byte> raw(const std::vector<Element>& elements) {
  return std::as_bytes(std::span(elements));
}

bool can_share_a_node(const Mesh& first, const Mesh& second) {
  const auto same_curve = [](const MorphTarget& a, const MorphTarget& b) { return a.curve == b.curve; };
  return first.name == second.name && first.bone == second.bone && first.skin == second.skin &&
         std::ranges::equal(first.morphs, second.morphs, same_curve);
}

/// So that its curves, "NODE/TARGET", have the same names when the file is read.
std::string wanted_name(const Mesh& mesh) {
  if (mesh.morphs.empty() || mesh.morphs[0].curve.starts_with(mesh.name + '/')) return mesh.name;
  return mesh.morphs[0].curve.substr(0, mesh.morphs[0].curve.find('/'));
}

/// The bones in their order, then nodes for the meshes that cannot go on a bone's. `top` gets the skinned
/// ones.
std::vector<Node> lay_out(const Model& model, std::vector<std::size_t>& roots,
                          std::vector<std::size_t>& top) {
  std::vector<Node> nodes;
  std::unordered_set<std::string> names;
  for (const ModelBone& bone : model.bones) {
    (bone.parent ? nodes[bone.parent.value].children : roots).push_back(nodes.size());
    nodes.push_back({bone.name, bone.rest});
    names.insert(bone.name);
  }
  std::size_t host = no_index;
  for (const Mesh& mesh : model.meshes) {
    if (mesh.indices.empty()) continue;
    if (host == no_index || !can_share_a_node(*nodes[host].parts[0], mesh)) {
      const bool is_free = mesh.bone && nodes[mesh.bone.value].parts.empty();
      host = is_free && (mesh.skin < 0 || !mesh.morphs.empty()) ? mesh.bone.value : nodes.size();
      if (host == nodes.size()) {
        (mesh.skin >= 0 ? top : mesh.bone ? nodes[mesh.bone.value].children : roots).push_back(host);
        nodes.push_back({names.insert(wanted_name(mesh)).second ? wanted_name(mesh) : ""});
      }
    }
    nodes[host].parts.push_back(&mesh);
  }
  return nodes;
}

/// glTF wants each joint once in a skin, and once in a vertex, whose weights sum to 1.
struct TidySkin {
  std::vector<std::size_t> first_uses;  ///< Into the model's skin.
  std::vector<std::uint16_t> renumbered;
};

TidySkin tidy(const ModelSkin& skin, std::size_t bones) {
  TidySkin result;
  std::vector<std::size_t> place(bones, no_index);
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    std::size_t& at = place[skin.joints[i].value];
    if (at == no_index) {
      at = result.first_uses.size();
      result.first_uses.push_back(i);
    }
    result.renumbered.push_back(static_cast<std::uint16_t>(at));
  }
  return result;
}

Influences tidy_vertex(const BindVertices& mesh, std::size_t vertex, const TidySkin& skin) {
  Influences tidied;
  std::size_t used = 0;
  double sum = 0;
  const std::size_t end = std::min((vertex + 1) * mesh.influences, mesh.joints.size());
  for (std::size_t i = vertex * mesh.influences; i < end; ++i) {
    if (!(mesh.weights[i] > 0)) continue;
    const JointIndex joint(skin.renumbered[mesh.joints[i].value]);
    std::size_t slot = 0;
    while (slot < used && tidied.joints[slot] != joint) ++slot;
    used = std::max(used, slot + 1);
    tidied.joints[slot] = joint;
    tidied.weights[slot] += mesh.weights[i];
    sum += mesh.weights[i];
  }
  for (std::size_t i = 0; i < used; ++i) tidied.weights[i] = static_cast<float>(tidied.weights[i] / sum);
  if (used == 0) tidied.weights[0] = 1;
  return tidied;
}

/// glTF has them in sets of four.
void write_influences(const Mesh& mesh, const TidySkin& skin, GlbBuilder& glb) {
  const BindVertices bound = bind_vertices(mesh);
  for (std::size_t set = 0; set < bound.influences / 4; ++set) {
    std::vector<JointIndex> joints;
    std::vector<float> weights;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const Influences tidied = tidy_vertex(bound, vertex, skin);
      std::copy_n(&tidied.joints[4 * set], 4, std::back_inserter(joints));
      std::copy_n(&tidied.weights[4 * set], 4, std::back_inserter(weights));
    }
    glb.json().member("JOINTS_" + std::to_string(set),
                      glb.add_accessor(raw(joints), Component::u16, 4, ViewTarget::vertices));
    glb.json().member("WEIGHTS_" + std::to_string(set),
                      glb.add_accessor(raw(weights), Component::f32, 4, ViewTarget::vertices));
  }
}

bool has_texture(const Material& material) {
  const std::string_view type = media_type_of(material.texture);
  return type == "image/png" || type == "image/jpeg";
}

void write_primitive(const Model& model, const Mesh& mesh, std::span<const TidySkin> skins, GlbBuilder& glb) {
  JsonWriter& out = glb.json().object().key("attributes").object();
  out.member("POSITION", glb.add_bounded(raw(mesh.positions), 3, ViewTarget::vertices));
  if (!mesh.normals.empty()) {
    std::vector<Vec3> normals = mesh.normals;
    for (Vec3& normal : normals) normal = normalized(std::isfinite(dot(normal, normal)) ? normal : Vec3{});
    out.member("NORMAL", glb.add_accessor(raw(normals), Component::f32, 3, ViewTarget::vertices));
  }
  if (!mesh.uvs.empty() || (mesh.material >= 0 && has_texture(model.materials[mesh.material]))) {
    std::vector<std::array<float, 2>> uvs = mesh.uvs;
    uvs.resize(mesh.positions.size());
    for (auto& uv : uvs) uv = std::isfinite(uv[0] + uv[1]) ? uv : std::array<float, 2>{};
    out.member("TEXCOORD_0", glb.add_accessor(raw(uvs), Component::f32, 2, ViewTarget::vertices));
  }
  if (!mesh.colors.empty()) {
    std::vector<std::array<float, 4>> colors = mesh.colors;
    for (auto& color : colors) std::ranges::transform(color, color.begin(), math::saturate);
    out.member("COLOR_0", glb.add_accessor(raw(colors), Component::f32, 4, ViewTarget::vertices));
  }
  if (mesh.skin >= 0) write_influences(mesh, skins[mesh.skin], glb);
  out.end().member("indices", glb.add_accessor(raw(mesh.indices), Component::u32, 1, ViewTarget::indices));
  if (mesh.material >= 0) out.member("material", mesh.material);
  if (!mesh.morphs.empty()) {
    out.key("targets").array();
    std::size_t zeros = no_index;
    for (const MorphTarget& morph : mesh.morphs) {
      if (morph.offsets.empty() && zeros == no_index)
        zeros = glb.add_bounded(raw(std::vector<Vec3>(mesh.positions.size())), 3, ViewTarget::vertices);
      out.object()
          .member("POSITION", morph.offsets.empty()
                                  ? zeros
                                  : glb.add_bounded(raw(morph.offsets), 3, ViewTarget::vertices))
          .end();
    }
    out.end();
  }
  out.end();
}

void write_meshes(const Model& model, std::span<const Node> nodes, std::span<const TidySkin> skins,
                  GlbBuilder& glb) {
  if (std::ranges::all_of(nodes, [](const Node& node) { return node.parts.empty(); })) return;
  JsonWriter& out = glb.json().key("meshes").array();
  for (const Node& node : nodes) {
    if (node.parts.empty()) continue;
    out.object().member("name", node.parts[0]->name).key("primitives").array();
    for (const Mesh* part : node.parts) write_primitive(model, *part, skins, glb);
    out.end();
    if (const auto& morphs = node.parts[0]->morphs; !morphs.empty()) {
      out.key("weights").array();
      for (const MorphTarget& morph : morphs) out.value(morph.weight);
      out.end().key("extras").object().key("targetNames").array();
      for (const MorphTarget& morph : morphs)
        out.value(morph.curve.substr(morph.curve.starts_with(node.name + '/') ? node.name.size() + 1 : 0));
      out.end().end();
    }
    out.end();
  }
  out.end();
}

void write_materials(const Model& model, GlbBuilder& glb) {
  if (model.materials.empty()) return;
  JsonWriter& out = glb.json().key("materials").array();
  std::size_t textures = 0;
  for (const Material& material : model.materials) {
    out.object()
        .member("name", material.name)
        .key("pbrMetallicRoughness")
        .object()
        .key("baseColorFactor")
        .array();
    for (const float part : material.color) out.value(math::saturate(part));
    out.end().member("metallicFactor", 0);
    if (has_texture(material)) out.key("baseColorTexture").object().member("index", textures++).end();
    out.end();
    if (material.color[3] < 1) out.member("alphaMode", "BLEND");
    out.end();
  }
  out.end();
  if (textures == 0) return;
  out.key("textures").array();
  for (std::size_t i = 0; i < textures; ++i) out.object().member("source", i).end();
  out.end().key("images").array();
  for (const Material& material : model.materials) {
    if (!has_texture(material)) continue;
    out.object();
    glb.embed_image(material.texture);
    out.end();
  }
  out.end();
}

std::vector<TidySkin> write_skins(const Model& model, GlbBuilder& glb) {
  std::vector<TidySkin> skins;
  if (model.skins.empty()) return skins;
  JsonWriter& out = glb.json().key("skins").array();
  for (const ModelSkin& skin : model.skins) {
    std::vector<std::array<float, 16>> binds;
    out.object().member("name", skin.name).key("joints").array();
    for (const std::size_t joint : skins.emplace_back(tidy(skin, model.bones.size())).first_uses) {
      out.value(skin.joints[joint].value);
      to_column_major(skin.inverse_binds[joint], binds.emplace_back().data());
    }
    out.end()
        .member("inverseBindMatrices", glb.add_accessor(raw(binds), Component::f32, 4, ViewTarget::other, 4))
        .end();
  }
  out.end();
  return skins;
}

void write_indices(JsonWriter& out, std::string_view key, std::span<const std::size_t> indices) {
  if (indices.empty()) return;
  out.key(key).array();
  for (const std::size_t index : indices) out.value(index);
  out.end();
}

}  // namespace

SceneNodes build_scene(const Model& model, GlbBuilder& glb) {
  std::vector<std::size_t> roots, top;
  const std::vector<Node> nodes = lay_out(model, roots, top);
  JsonWriter& out =
      glb.json().key("asset").object().member("version", "2.0").member("generator", "lissom").end();
  write_materials(model, glb);
  write_meshes(model, nodes, write_skins(model, glb), glb);

  // There is always a wrapper, as a skin's joints need a common root.
  SceneNodes scene{.wrapper = nodes.size()};
  for (std::size_t bone = 0; bone < model.bones.size(); ++bone) scene.node_of_bone.push_back(bone);
  std::vector<std::string> names;
  std::size_t meshes = 0;
  out.key("nodes").array();
  for (const Node& node : nodes) {
    out.object();
    if (!names.emplace_back(node.name).empty()) out.member("name", node.name);
    write_transform(out, node.rest);
    write_indices(out, "children", node.children);
    std::vector<std::string>& curves = scene.curves_of_node.emplace_back();
    if (!node.parts.empty()) {
      out.member("mesh", meshes++);
      if (node.parts[0]->skin >= 0) out.member("skin", node.parts[0]->skin);
      for (const MorphTarget& morph : node.parts[0]->morphs) curves.push_back(morph.curve);
    }
    out.end();
  }
  write_wrapper(out, roots, names);
  top.push_back(scene.wrapper);
  write_indices(out.end().member("scene", 0).key("scenes").array().object(), "nodes", top);
  out.end().end();
  return scene;
}

}  // namespace lissom
