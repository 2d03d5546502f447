#include "authoring/export/materials.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace lissom {
namespace {

struct ColorProperty {
  std::string_view curve, path;
  std::size_t width;
  float fallback;
};

constexpr ColorProperty color_properties[] = {
    {"color", "pbrMetallicRoughness/baseColorFactor", 4, 1},
    {"emissionColor", "emissiveFactor", 3, 0},
    {"shadeColor", "extensions/VRMC_materials_mtoon/shadeColorFactor", 3, 1},
    {"matcapColor", "extensions/VRMC_materials_mtoon/matcapFactor", 3, 1},
    {"rimColor", "extensions/VRMC_materials_mtoon/parametricRimColorFactor", 3, 0},
    {"outlineColor", "extensions/VRMC_materials_mtoon/outlineColorFactor", 3, 0}};

/// The textures that are read by UV.
constexpr std::string_view uv_textures[] = {"pbrMetallicRoughness/baseColorTexture",
                                            "pbrMetallicRoughness/metallicRoughnessTexture",
                                            "normalTexture",
                                            "occlusionTexture",
                                            "emissiveTexture",
                                            "extensions/VRMC_materials_mtoon/shadeMultiplyTexture",
                                            "extensions/VRMC_materials_mtoon/shadingShiftTexture",
                                            "extensions/VRMC_materials_mtoon/rimMultiplyTexture",
                                            "extensions/VRMC_materials_mtoon/outlineWidthMultiplyTexture",
                                            "extensions/VRMC_materials_mtoon/uvAnimationMaskTexture"};

Json value_at(Json object, std::string_view path) {
  const std::size_t slash = path.find('/');
  return slash == std::string_view::npos ? object[path]
                                         : value_at(object[path.substr(0, slash)], path.substr(slash + 1));
}

class ChannelFinder {
 public:
  ChannelFinder(const GltfFile& file, const Recording& recording) : file_(file), recording_(recording) {
    for (std::size_t i = 0; i < recording.curve_names.size(); ++i) columns_[recording.curve_names[i]] = i;
  }

  std::vector<MaterialChannel> find() {
    const std::vector<std::string> names = material_names(file_);
    constexpr std::string_view rgba[] = {"r", "g", "b", "a"}, scale[] = {"scale_x", "scale_y"},
                               offset[] = {"offset_x", "offset_y"};
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Json material = file_.materials[i];
      const std::string prefix = "material/" + names[i] + '/';
      for (const auto& [curve, path, width, fallback] : color_properties) {
        if (path.starts_with("extensions/") && !material["extensions"]["VRMC_materials_mtoon"]) continue;
        add(i, std::string(path), prefix + std::string(curve) + '.', {rgba, width}, fallback);
      }
      for (const std::string_view texture : uv_textures) {
        if (!value_at(material, texture).is(JsonKind::object)) continue;
        const std::string transform = std::string(texture) + "/extensions/KHR_texture_transform/";
        add(i, transform + "scale", prefix + "uv.", scale, 1);
        add(i, transform + "offset", prefix + "uv.", offset, 0);
      }
    }
    return std::move(channels_);
  }

 private:
  std::size_t column_of(const std::string& curve) const {
    const auto found = columns_.find(curve);
    return found == columns_.end() ? no_index : found->second;
  }

  bool ever_has_weight(std::size_t column) const {
    for (std::size_t at = column; at < recording_.curves.size(); at += recording_.curve_names.size()) {
      if (recording_.curves[at] != 0) return true;
    }
    return false;
  }

  void add(std::size_t material, const std::string& path, const std::string& prefix,
           std::span<const std::string_view> parts, double fallback) {
    const std::size_t weight = column_of(prefix + "weight");
    if (!ever_has_weight(weight)) return;
    MaterialChannel channel{.pointer = "/materials/" + std::to_string(material) + '/' + path,
                            .weight = weight,
                            .is_color = path.ends_with("Factor")};
    const Json own = value_at(file_.materials[material], path);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      channel.own.push_back(static_cast<float>(math::clamp(own.at(i).number(fallback), -1e6, 1e6)));
      channel.part.push_back(column_of(prefix + std::string(parts[i])));
    }
    channels_.push_back(std::move(channel));
  }

  const GltfFile& file_;
  const Recording& recording_;
  std::unordered_map<std::string_view, std::size_t> columns_;
  std::vector<MaterialChannel> channels_;
};

/// `needed` are the pointers of the objects that must exist.
void write_with_objects(JsonWriter& out, Json object, const std::string& pointer,
                        const std::set<std::string>& needed) {
  const std::string prefix = pointer + '/';
  out.object();
  for (const Json member : object.is(JsonKind::object) ? object : Json()) {
    if (!needed.contains(prefix + std::string(member.key()))) out.member(member.key(), member);
  }
  for (auto next = needed.lower_bound(prefix); next != needed.end() && next->starts_with(prefix); ++next) {
    const std::string_view key = std::string_view(*next).substr(prefix.size());
    if (key.find('/') == std::string_view::npos) write_with_objects(out.key(key), object[key], *next, needed);
  }
  out.end();
}

}  // namespace

std::vector<float> MaterialChannel::values(const Recording& recording) const {
  std::vector<float> numbers;
  for (std::size_t row = 0; row < recording.curves.size(); row += recording.curve_names.size()) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      const float mixed = own[i] * (1 - recording.curves[row + weight]) +
                          (part[i] == no_index ? 0 : recording.curves[row + part[i]]);
      // glTF allows a colour no other range.
      numbers.push_back(is_color ? math::clamp(mixed, 0.0F, 1.0F) : mixed);
    }
  }
  return numbers;
}

std::vector<MaterialChannel> material_channels(const GltfFile& file, const Recording& recording) {
  return ChannelFinder(file, recording).find();
}

void write_materials(JsonWriter& out, const GltfFile& file, std::span<const MaterialChannel> channels) {
  if (file.materials.size() == 0) return;
  std::set<std::string> needed;
  for (const MaterialChannel& channel : channels) {
    const std::string& pointer = channel.pointer;
    for (std::size_t end = pointer.rfind('/'); end > 0; end = pointer.rfind('/', end - 1))
      needed.insert(pointer.substr(0, end));
  }
  out.key("materials").array();
  for (std::size_t i = 0; i < file.materials.size(); ++i)
    write_with_objects(out, file.materials[i], "/materials/" + std::to_string(i), needed);
  out.end();
}

}  // namespace lissom
