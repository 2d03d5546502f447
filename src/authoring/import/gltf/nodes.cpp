// Which nodes become bones; their names and rest transforms; skins.
#include <algorithm>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

struct Hierarchy {
  std::vector<std::size_t> parents;
  std::vector<std::size_t> order;  ///< Depth first: each node before its children, and those in their order.
};

Result<Hierarchy> read_hierarchy(const GltfImport& import) {
  const GltfList& nodes = import.file.nodes;
  Hierarchy hierarchy{std::vector<std::size_t>(nodes.size(), no_index), {}};
  auto& [parents, order] = hierarchy;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const GltfItem node = import.item(nodes, i);
    LISSOM_LET(children, node.list("children", "child"));
    for (const Json value : children.items) {
      LISSOM_LET(child, node.as_index(value, nodes));
      if (parents[child] != no_index) {
        return import.item(nodes, child)
            .fault("it is a child of both node ", parents[child], " and node ", i,
                   "; nodes must form a tree, with no cycle and one parent each");
      }
      parents[child] = i;
    }
  }
  std::vector<bool> reached(nodes.size());
  std::vector<std::size_t> waiting;
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (parents[i] == no_index) waiting.push_back(i);
  }
  while (!waiting.empty()) {
    const std::size_t node = order.emplace_back(waiting.back());
    waiting.pop_back();
    reached[node] = true;
    const Json children = nodes[node]["children"];
    for (std::size_t i = children.size(); i-- > 0;)
      waiting.push_back(static_cast<std::size_t>(children.at(i).number()));
  }
  if (order.size() == nodes.size()) return hierarchy;
  auto node = static_cast<std::size_t>(std::find(reached.begin(), reached.end(), false) - reached.begin());
  for (; !reached[node]; node = parents[node]) reached[node] = true;
  return import.item(nodes, node).fault("a cycle of nodes: it is its own ancestor");
}

Status mark_listed(const GltfItem& owner, std::string_view key, const GltfList& nodes,
                   std::vector<bool>& marks) {
  LISSOM_LET(list, owner.list(key, "node"));
  for (const Json value : list.items) {
    LISSOM_LET(node, owner.as_index(value, nodes));
    marks[node] = true;
  }
  return {};
}

Status mark_animated(const GltfImport& import, std::vector<bool>& marks) {
  LISSOM_LET(animations, import.top().list("animations", "animation"));
  for (std::size_t i = 0; i < animations.size(); ++i) {
    const GltfItem animation = import.item(animations, i);
    LISSOM_LET(channels, animation.list("channels", "channel"));
    for (std::size_t j = 0; j < channels.size(); ++j) {
      LISSOM_LET(target, target_of(import.file, animation.item(channels, j)));
      if (target.node != no_index) marks[target.node] = true;
    }
  }
  return {};
}

void mark_descendants(const Hierarchy& hierarchy, std::vector<bool>& marks) {
  for (const std::size_t node : hierarchy.order) {
    if (hierarchy.parents[node] != no_index && marks[hierarchy.parents[node]]) marks[node] = true;
  }
}

void mark_ancestors(const Hierarchy& hierarchy, std::vector<bool>& marks) {
  for (auto node = hierarchy.order.rbegin(); node != hierarchy.order.rend(); ++node) {
    if (marks[*node] && hierarchy.parents[*node] != no_index) marks[hierarchy.parents[*node]] = true;
  }
}

Result<std::vector<bool>> scene_roots(const GltfImport& import) {
  LISSOM_LET(scenes, import.top().list("scenes", "scene"));
  std::vector<bool> marks(import.file.nodes.size());
  if (scenes.size() > 0) {
    LISSOM_LET(scene, import.top().optional_index("scene", scenes));
    LISSOM_TRY(
        mark_listed(import.item(scenes, scene == no_index ? 0 : scene), "nodes", import.file.nodes, marks));
  }
  if (std::find(marks.begin(), marks.end(), true) == marks.end()) marks.flip();
  return marks;
}

/// A skinned mesh ignores its node's transform, and nothing is posed by a camera or a light.
bool never_matters(Json node) {
  if (node["children"].size() > 0) return false;
  if (node["mesh"].number(-1) >= 0) return node["skin"].number(-1) >= 0;
  return node["camera"] || node["extensions"]["KHR_lights_punctual"];
}

Result<std::vector<bool>> choose_bones(GltfImport& import, const Hierarchy& hierarchy,
                                       const std::vector<bool>& needed) {
  const auto with = [&](std::vector<bool> marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = marks[i] || needed[i];
    mark_descendants(hierarchy, marks);
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (!needed[i] && never_matters(import.file.nodes[i])) marks[i] = false;
    }
    mark_ancestors(hierarchy, marks);
    return marks;
  };
  const auto count = [](const std::vector<bool>& marks) {
    return static_cast<std::size_t>(std::count(marks.begin(), marks.end(), true));
  };
  LISSOM_LET(roots, scene_roots(import));
  const std::vector<bool> all = with(roots);
  if (count(all) == 0)
    return Error(ErrorCode::bad_input, import.file.path, ": the file has no nodes to pose");
  if (count(all) <= max_bones) return all;
  const std::vector<bool> moving = with(needed);
  if (count(moving) == 0 || count(moving) > max_bones) {
    return Error(ErrorCode::over_limit, import.file.path, ": ", count(count(moving) == 0 ? all : moving),
                 " bones; the limit is ", max_bones);
  }
  import.note(Error(ErrorCode::none, count(all) - count(moving), " nodes that never move are not bones"));
  return moving;
}

Result<Transform> rest_of(GltfImport& import, const GltfItem& node) {
  float numbers[16];
  to_column_major({}, numbers);
  LISSOM_TRY(node.numbers("matrix", numbers));
  // Some exporters write an identity matrix beside the parts that they mean.
  if (const Matrix matrix = from_column_major(numbers); matrix != Matrix{}) {
    const Transform rest = to_transform(matrix);
    const Matrix back = to_matrix(rest);
    for (int axis = 0; axis < 3; ++axis) {
      if (length(column(back, axis) - column(matrix, axis)) > 1e-3F * length(column(matrix, axis)))
        import.note(
            Error(ErrorCode::none, "the matrix of node ", Quoted{node["name"].string()},
                  " has shear, which glTF forbids and is dropped; apply its transform before exporting"));
    }
    return rest;
  }
  float turn[4] = {0, 0, 0, 1};
  LISSOM_TRY(node.numbers("rotation", turn));
  LISSOM_LET(translation, node.vector("translation"));
  LISSOM_LET(scale, node.vector("scale", {1, 1, 1}));
  return Transform{translation, normalized(Quat{turn[0], turn[1], turn[2], turn[3]}), scale};
}

}  // namespace

Status read_nodes(GltfImport& import) {
  GltfFile& file = import.file;
  const std::size_t count = file.nodes.size();
  if (count > max_file_nodes)
    return Error(ErrorCode::over_limit, file.path, ": ", count, " nodes; the limit is ", max_file_nodes);
  LISSOM_LET(hierarchy, read_hierarchy(import));

  std::vector<bool> needed(count);
  for (std::size_t i = 0; i < file.skins.size(); ++i)
    LISSOM_TRY(mark_listed(import.item(file.skins, i), "joints", file.nodes, needed));
  for (const Json node : file.nodes.items) file.node_names.emplace_back(node["name"].string());
  make_names_unique(file.node_names, needed);
  LISSOM_TRY(mark_animated(import, needed));
  mark_vrm_nodes(file, needed);
  mark_constraint_nodes(file, needed);
  LISSOM_LET(is_bone, choose_bones(import, hierarchy, needed));

  import.bone_of_node.resize(count);
  for (const std::size_t node : hierarchy.order) {
    if (!is_bone[node]) continue;
    LISSOM_LET(rest, rest_of(import, import.item(file.nodes, node)));
    const std::size_t parent = hierarchy.parents[node];
    import.bone_of_node[node] = BoneIndex(file.node_of_bone.size());
    file.node_of_bone.push_back(node);
    import.model.bones.push_back(
        {file.node_names[node], parent == no_index ? BoneIndex() : import.bone_of_node[parent], rest});
  }
  return {};
}

Status read_skins(GltfImport& import) {
  for (std::size_t i = 0; i < import.file.skins.size(); ++i) {
    const GltfItem item = import.item(import.file.skins, i);
    ModelSkin& skin = import.model.skins.emplace_back(ModelSkin{std::string(item["name"].string())});
    for (const Json joint : item["joints"])
      skin.joints.push_back(import.bone_of_node[static_cast<std::size_t>(joint.number())]);
    if (skin.joints.empty()) return item.fault("it has no joints");
    LISSOM_TRY(item.check(import.budget.take_bytes(skin.joints.size(), sizeof(Matrix), "its joints")));
    skin.inverse_binds.resize(skin.joints.size());
    LISSOM_LET(binds, item.optional_index("inverseBindMatrices", import.file.accessor_list));
    if (binds == no_index) continue;
    LISSOM_LET(numbers, read_numbers<float>(import, item, "inverseBindMatrices", 16));
    if (numbers.size() / 16 < skin.joints.size())
      return item.fault("it has ", skin.joints.size(), " joints but ", numbers.size() / 16,
                        " inverse bind matrices");
    for (std::size_t j = 0; j < skin.joints.size(); ++j)
      skin.inverse_binds[j] = from_column_major(&numbers[16 * j]);
  }
  return {};
}

}  // namespace lissom
