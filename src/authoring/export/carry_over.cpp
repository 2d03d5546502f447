// Copies a glTF file's JSON, changing only what refers to binary data or to the animation, and mending the
// faults that are common in real files and that the validator would hold against the copy.
#include <algorithm>
#include <cstring>
#include <map>

#include "authoring/export/scene.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

/// Extensions whose data is not in the copy: it is decompressed, and has none of the old animations.
bool is_spent(std::string_view extension) {
  return is_among(extension, {"KHR_draco_mesh_compression", "KHR_meshopt_compression",
                              "EXT_meshopt_compression", "KHR_animation_pointer"});
}

/// Any other extension may refer to accessors or views by number.
bool refers_to_no_data(std::string_view extension) {
  const Words prefixes = {"KHR_materials_",        "KHR_texture_", "EXT_texture_", "KHR_lights_",
                          "KHR_mesh_quantization", "KHR_xmp",      "VRM"};
  return is_spent(extension) || std::ranges::any_of(prefixes, [&](std::string_view prefix) {
           return extension.starts_with(prefix);
         });
}

std::size_t index_in(Json value, std::size_t count) {
  const double number = value.number(-1);
  return number >= 0 && number < static_cast<double>(count) ? static_cast<std::size_t>(number) : no_index;
}

class Copier {
 public:
  Copier(const Model& model, GlbBuilder& glb)
      : model_(model), file_(*model.gltf), glb_(glb), out_(glb.json()) {}

  Result<SceneNodes> copy(bool wrap, std::span<const MaterialChannel> materials) {
    const Json root = file_.root();
    numbers_.assign(file_.accessors.size(), no_index);
    bone_of_node_.resize(file_.nodes.size());
    for (std::size_t bone = 0; bone < model_.bones.size(); ++bone)
      bone_of_node_[file_.node_of_bone[bone]] = BoneIndex(bone);
    bool keeps_numbers = false;
    for (const Json extension : root["extensionsUsed"])
      keeps_numbers = keeps_numbers || !refers_to_no_data(extension.string());
    if (keeps_numbers) keep_all_data();

    copy_members(root,
                 {"accessors", "animations", "buffers", "bufferViews", "extensionsRequired", "extensionsUsed",
                  "images", "materials", "meshes", "nodes", "scene", "scenes", "skins", "textures"});
    copy_list(file_.textures, &Copier::copy_texture);
    write_materials(out_, file_, materials);
    std::vector<std::string_view> used;
    if (!materials.empty()) used.emplace_back("KHR_animation_pointer");
    if (!std::ranges::all_of(materials, &MaterialChannel::is_color))
      used.emplace_back("KHR_texture_transform");
    copy_extension_names("extensionsUsed", std::move(used));
    copy_extension_names("extensionsRequired", {});
    copy_list(file_.image_list, &Copier::copy_image);
    copy_list(file_.meshes, &Copier::copy_mesh);
    copy_list(file_.skins, &Copier::copy_skin);
    copy_nodes_and_scenes(wrap);
    for (const Kept& kept : kept_) LISSOM_TRY(copy_accessor(kept));
    return SceneNodes{file_.node_of_bone, file_.curves_of_node, wrap ? file_.nodes.size() : no_index};
  }

 private:
  struct Kept {
    std::size_t accessor = 0;
    ViewTarget target = ViewTarget::other;
    bool needs_bounds = false;
    Json weights_of;  ///< If it holds skin weights, the attributes that it is among.
  };

  /// Empty lists, nulls and indices of -1 are left out too: glTF forbids them, but exporters write them.
  void copy_members(Json object, Words except, bool is_texture = false) {
    if (!object.is(JsonKind::object)) return;
    for (const Json member : object) {
      if (is_among(member.key(), except) || member.is(JsonKind::null) ||
          (member.is(JsonKind::array) && member.size() == 0))
        continue;
      if (member.number() == -1 && is_among(member.key(), {"mesh", "skin", "camera", "material"})) continue;
      if (member.key() != "extensions") {
        out_.member(member.key(), member);
        continue;
      }
      bool is_open = false;
      for (const Json extension : member) {
        if (is_spent(extension.key()) || (is_texture && lacks_image(extension))) continue;
        if (!std::exchange(is_open, true)) out_.key("extensions").object();
        out_.member(extension.key(), extension);
      }
      if (is_open) out_.end();
    }
  }

  /// Writes the file's list of that name, with `names` added.
  void copy_extension_names(std::string_view key, std::vector<std::string_view> names) {
    const auto added = std::ssize(names);
    for (const Json name : file_.root()[key]) {
      const auto uses = keeps_an_image_.find(name.string());
      if (is_spent(name.string()) || (uses != keeps_an_image_.end() && !uses->second)) continue;
      if (std::count(names.begin(), names.begin() + added, name.string()) == 0)
        names.push_back(name.string());
    }
    if (names.empty()) return;
    out_.key(key).array();
    for (const std::string_view name : names) out_.value(name);
    out_.end();
  }

  void copy_list(const GltfList& list, void (Copier::*copy_item)(std::size_t)) {
    if (list.size() == 0) return;
    out_.key(list.items.key()).array();
    for (std::size_t i = 0; i < list.size(); ++i) {
      out_.object();
      (this->*copy_item)(i);
      out_.end();
    }
    out_.end();
  }

  void keep_all_data() {
    for (std::size_t i = 0; i < file_.view_list.size(); ++i)
      glb_.add_view(file_.views[i].bytes, ViewTarget::other, file_.views[i].stride);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      numbers_[i] = i;
      kept_.push_back({i});
    }
  }

  /// Writes the member `reference` with the accessor's new number.
  void refer(Json reference, ViewTarget target, Json weights_of = {}) {
    const std::size_t old = index_in(reference, numbers_.size());
    if (old == no_index) return;
    if (numbers_[old] == no_index) {
      numbers_[old] = kept_.size();
      kept_.push_back({old});
    }
    Kept& kept = kept_[numbers_[old]];
    kept = {old, target, kept.needs_bounds || reference.key() == "POSITION", weights_of};
    out_.member(reference.key(), numbers_[old]);
  }

  void copy_attributes(Json attributes) {
    out_.object();
    for (const Json attribute : attributes)
      refer(attribute, ViewTarget::vertices, attribute.key().starts_with("WEIGHTS_") ? attributes : Json());
    out_.end();
  }

  void copy_image(std::size_t index) {
    copy_members(file_.image_list[index], {"uri", "bufferView", "mimeType"});
    glb_.embed_image(file_.images[index], file_.image_list[index]["mimeType"].string());
  }

  /// Whether a texture, or an extension of one, names an image that has become a white PNG.
  bool lacks_image(Json user) const {
    const std::size_t image = index_in(user["source"], file_.images.size());
    return image != no_index &&
           is_missing_image(file_.images[image], file_.image_list[image]["mimeType"].string());
  }

  /// An extension for WebP or KTX2 may not name a PNG. Without its image it goes, and the texture's own
  /// source serves.
  void copy_texture(std::size_t index) {
    const Json texture = file_.textures[index];
    copy_members(texture, {"source"}, true);
    std::size_t source = index_in(texture["source"], file_.images.size());
    for (const Json extension : texture["extensions"]) {
      keeps_an_image_[extension.key()] |= !lacks_image(extension);
      if (source == no_index && lacks_image(extension))
        source = index_in(extension["source"], file_.images.size());
    }
    if (source != no_index) out_.member("source", source);
  }

  void copy_mesh(std::size_t index) {
    copy_members(file_.meshes[index], {"primitives"});
    out_.key("primitives").array();
    for (const Json primitive : file_.meshes[index]["primitives"]) {
      out_.object();
      copy_members(primitive, {"attributes", "indices", "targets"});
      refer(primitive["indices"], ViewTarget::indices);
      out_.key("attributes");
      copy_attributes(primitive["attributes"]);
      if (primitive["targets"].size() > 0) {
        out_.key("targets").array();
        for (const Json target : primitive["targets"]) copy_attributes(target);
        out_.end();
      }
      out_.end();
    }
    out_.end();
  }

  void copy_skin(std::size_t index) {
    const Json skin = file_.skins[index];
    copy_members(skin, {"inverseBindMatrices", "skeleton"});
    refer(skin["inverseBindMatrices"], ViewTarget::other);
    const std::size_t top = index_in(skin["skeleton"], bone_of_node_.size());
    if (top == no_index || !bone_of_node_[top]) return;
    std::vector<bool> is_below(model_.bones.size());
    for (std::size_t bone = 0; bone < is_below.size(); ++bone) {
      const BoneIndex parent = model_.bones[bone].parent;
      is_below[bone] = bone == bone_of_node_[top].value || (parent && is_below[parent.value]);
    }
    bool holds_all = true;
    for (const Json joint : skin["joints"])
      holds_all = holds_all && is_below[bone_of_node_[index_in(joint, bone_of_node_.size())].value];
    if (holds_all) out_.member("skeleton", top);
  }

  void copy_node(std::size_t index) {
    out_.object();
    // An animated node may not have a matrix.
    if (const BoneIndex bone = bone_of_node_[index]) {
      copy_members(file_.nodes[index], {"matrix", "translation", "rotation", "scale"});
      write_transform(out_, model_.bones[bone.value].rest);
    } else {
      copy_members(file_.nodes[index], {});
    }
    out_.end();
  }

  /// The roots of what the scene shows, and of the joints that its skins need. The roots of other scenes stay
  /// out, though a clip may have made bones of them.
  std::vector<std::size_t> roots_for(Json scene) const {
    const std::size_t count = file_.nodes.size();
    std::vector<bool> is_shown(count, scene["nodes"].size() == 0), is_used(file_.skins.size());
    std::vector<std::size_t> root_of(count, no_index), waiting;
    for (std::size_t i = 0; i < count; ++i) {
      for (const Json child : file_.nodes[i]["children"]) root_of[index_in(child, count)] = i;
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (root_of[i] == no_index) waiting.push_back(root_of[i] = i);
    }
    std::vector<std::size_t> roots = waiting;
    while (!waiting.empty()) {
      const std::size_t node = waiting.back();
      waiting.pop_back();
      for (const Json child : file_.nodes[node]["children"])
        root_of[waiting.emplace_back(index_in(child, count))] = root_of[node];
    }
    for (const Json node : scene["nodes"]) is_shown[root_of[index_in(node, count)]] = true;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t skin = index_in(file_.nodes[i]["skin"], is_used.size());
      if (skin != no_index && is_shown[root_of[i]]) is_used[skin] = true;
    }
    for (std::size_t skin = 0; skin < is_used.size(); ++skin) {
      if (!is_used[skin]) continue;
      for (const Json joint : file_.skins[skin]["joints"]) is_shown[root_of[index_in(joint, count)]] = true;
    }
    std::erase_if(roots, [&](std::size_t root) { return !is_shown[root]; });
    return roots;
  }

  void copy_nodes_and_scenes(bool wrap) {
    const Json scenes = file_.root()["scenes"];
    const std::size_t chosen = index_in(file_.root()["scene"], scenes.size());
    const Json scene = scenes.at(chosen == no_index ? 0 : chosen);
    out_.key("nodes").array();
    for (std::size_t i = 0; i < file_.nodes.size(); ++i) copy_node(i);
    // A skinned mesh follows its joints, and glTF wants it left at the top.
    std::vector<std::size_t> top, wrapped;
    for (const std::size_t root : roots_for(scene))
      (wrap && (bone_of_node_[root] || !file_.nodes[root]["skin"]) ? wrapped : top).push_back(root);
    if (wrap) {
      write_wrapper(out_, wrapped, file_.node_names);
      top.push_back(file_.nodes.size());
    }
    out_.end().member("scene", 0).key("scenes").array().object();
    copy_members(scene, {"nodes"});
    out_.key("nodes").array();
    for (const std::size_t node : top) out_.value(node);
    out_.end().end().end();
  }

  /// The elements in a view of their own.
  std::size_t copy_elements(GltfSlice slice, std::size_t count, std::size_t size, bool strided,
                            ViewTarget target) {
    const GltfView& view = file_.views[slice.view];
    const std::size_t from = strided ? std::max(view.stride, size) : size,
                      to = target == ViewTarget::vertices ? (size + 3) / 4 * 4 : size;
    Bytes bytes(count * to);
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(&bytes[i * to], &view.bytes[slice.offset + i * from], size);
    return glb_.add_view(bytes, target, to == size ? 0 : to);
  }

  /// One set of a primitive's weights, scaled so that all its sets add up to 1; empty if they already do.
  Result<std::vector<float>> mended_weights(const Kept& kept) {
    const std::size_t count = file_.accessors[kept.accessor].count;
    std::vector<float> sums(count), set(4 * count), own;
    for (const Json attribute : kept.weights_of) {
      const std::size_t index = index_in(attribute, file_.accessors.size());
      if (!attribute.key().starts_with("WEIGHTS_") || index == no_index) continue;
      const GltfAccessor& accessor = file_.accessors[index];
      if (accessor.width() != 4 || accessor.count != count) return std::vector<float>();
      LISSOM_TRY(budget_.take_bytes(count, 4 * sizeof(float), "copying its weights"));
      unpack(file_, accessor, set.data());
      for (std::size_t i = 0; i < set.size(); ++i) sums[i / 4] += set[i];
      if (index == kept.accessor) own = set;
    }
    const auto is_whole = [](float sum) { return std::fabs(sum - 1) < 2e-7F; };
    if (std::ranges::all_of(sums, is_whole)) return std::vector<float>();
    const bool is_first = index_in(kept.weights_of["WEIGHTS_0"], file_.accessors.size()) == kept.accessor;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const float sum = sums[i / 4];
      if (!is_whole(sum)) own[i] = sum > 0 ? own[i] / sum : is_first && i % 4 == 0 ? 1.0F : 0.0F;
    }
    return own;
  }

  Status copy_accessor(const Kept& kept) {
    const GltfAccessor& old = file_.accessors[kept.accessor];
    LISSOM_TRY(budget_.take_bytes(old.count, old.width() * sizeof(float), "copying its accessors"));
    if (kept.weights_of) {
      LISSOM_LET(weights, mended_weights(kept));
      if (!weights.empty()) {
        glb_.add_accessor(std::as_bytes(std::span(weights)), Component::f32, 4, kept.target);
        return {};
      }
    }
    GltfAccessor copy = old;
    if (old.data.view != no_index)
      copy.data = {copy_elements(old.data, old.count, old.element_size(), true, kept.target)};
    JsonWriter& out = glb_.open_accessor(copy);
    for (const Json member : old.json) {
      if (is_among(member.key(), {"name", "extras", "extensions"})) out.member(member.key(), member);
    }
    if (old.sparse_count > 0) {
      out.key("sparse").object().member("count", old.sparse_count).key("indices").object();
      out.member("componentType", static_cast<int>(old.sparse_type));
      out.member("bufferView", copy_elements(old.sparse_indices, old.sparse_count, size_of(old.sparse_type),
                                             false, ViewTarget::other));
      out.end().key("values").object();
      out.member("bufferView", copy_elements(old.sparse_values, old.sparse_count, old.element_size(), false,
                                             ViewTarget::other));
      out.end().end();
    }
    // Decompression moves the bounds a little. They are of the numbers as they are stored.
    if (kept.needs_bounds || (old.json["min"] && old.type == Component::f32)) {
      GltfAccessor stored = old;
      stored.normalized = false;
      std::vector<float> numbers(old.count * old.width());
      unpack(file_, stored, numbers.data());
      write_bounds(out, numbers, old.width());
    }
    out.end();
    return {};
  }

  const Model& model_;
  const GltfFile& file_;
  GlbBuilder& glb_;
  JsonWriter& out_;
  ImportBudget budget_;
  std::vector<BoneIndex> bone_of_node_;
  std::vector<std::size_t> numbers_;  ///< Each old accessor's place in `kept_`, which is its new number.
  std::vector<Kept> kept_;
  std::map<std::string_view, bool> keeps_an_image_;  ///< For each extension that textures have.
};

}  // namespace

Result<SceneNodes> carry_over_scene(const Model& model, bool wrap, std::span<const MaterialChannel> materials,
                                    GlbBuilder& glb) {
  return Copier(model, glb).copy(wrap, materials);
}

}  // namespace lissom
