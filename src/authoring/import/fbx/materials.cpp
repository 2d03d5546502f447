#include <fmt/core.h>

#include "authoring/import/fbx/import.hpp"
#include "authoring/io/base64.hpp"
#include "authoring/io/text.hpp"
#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// FBX's own name for it, or that of one of Maya's or 3ds Max's shaders.
bool is_base_color(std::string_view property) {
  const std::string name = lower_case(property.substr(property.rfind('|') + 1));
  return name == "diffusecolor" || name == "basecolor" || name == "base_color_map" ||
         name == "tex_color_map" || name == "basecolormap";
}

const Object* base_texture(const Object& material) {
  for (const auto& [object, property] : material.sources) {
    if (!is_base_color(property)) continue;
    if (object->is("Texture")) return object;
    if (object->is("LayeredTexture")) return object->first("Texture");
  }
  return nullptr;
}

std::string file_of(const Scene& scene, const Object& object) {
  const Record& record = object.record;
  for (const std::string_view key : {"RelativeFilename", "FileName", "Filename"}) {
    if (const Value& value = record.child(key)[0]; !value.bytes.empty()) return scene.text(value);
  }
  return {};
}

Bytes embedded_image(const Scene& scene, const Object& video) {
  Bytes bytes;
  for (const Value& part : video.record.child("Content").values) {
    if (scene.document.is_binary()) return {bytes_of(part.bytes).begin(), bytes_of(part.bytes).end()};
    if (!append_base64(std::string(part.bytes), bytes)) return {};
  }
  return bytes;
}

Bytes find_image(Import& job, const Object& texture, const std::string& file) {
  const Object* video = texture.first("Video");
  if (Bytes bytes = video ? embedded_image(job.scene, *video) : Bytes{}; !bytes.empty()) return bytes;
  // An image that several textures use is embedded in just one of them.
  if (const auto shared = job.images.find(file); shared != job.images.end())
    return embedded_image(job.scene, *shared->second);
  // The stated path is often that of the artist's machine, while the image came along beside the file.
  const std::string name = file.substr(file.find_last_of("/\\") + 1);
  for (const std::string& place : {file, name, fmt::format("{}.fbm/{}", stem_of(job.source.path), name),
                                   "textures/" + name, "Textures/" + name}) {
    if (Result<LoadedFile> found = job.source.read_side_file(place)) return std::move(found->bytes);
  }
  return {};
}

}  // namespace

void list_images(Import& job) {
  for (const Object& object : job.scene.objects) {
    if (object.is("Video") && !object.record.child("Content")[0].bytes.empty())
      job.images.emplace(file_of(job.scene, object), &object);
  }
}

Result<Material> read_material(Import& job, const Object& object) {
  Material material{object.name};
  if (const Object* texture = base_texture(object)) {
    const std::string file = file_of(job.scene, *texture);
    Bytes image = find_image(job, *texture, file);
    Document& document = job.scene.document;
    LISSOM_TRY(document.placed(texture->record.place,
                               document.budget().take_bytes(image.size() + file.size(), 1, "a texture")));
    if (as_text(image).starts_with("\x89PNG") || as_text(image).starts_with("\xFF\xD8")) {
      material.texture = std::move(image);
      return material;
    }
    job.model.notes.push_back(
        fmt::format("texture \"{}\" is left out: {}", file,
                    image.empty() ? "it is not in the model's folder" : "it is neither PNG nor JPEG"));
  }
  const Vec3 color = to_vector(object.properties.triple("DiffuseColor", 0.8)) *
                     static_cast<float>(object.properties.number("DiffuseFactor", 1));
  material.color = {math::saturate(color.x), math::saturate(color.y), math::saturate(color.z), 1};
  return material;
}

}  // namespace lissom::fbx
