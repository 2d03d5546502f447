#include "authoring/import/importers.hpp"
#include "authoring/io/guarded.hpp"
#include "authoring/io/text.hpp"
#include "base/float_mode.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

struct Format {
  std::string_view name;
  Result<Model> (*read)(const ImportSource&);
  bool is_text;
  /// Given the first bytes; for text, in lower case and from the first that is not a space.
  bool (*matches)(std::string_view start);
};

constexpr Format formats[] = {
    {"glTF", import_gltf, false, [](std::string_view start) { return start.starts_with("glTF"); }},
    {"glTF", import_gltf, true,
     [](std::string_view start) {
       return start.starts_with('{') || start.starts_with("//") || start.starts_with("/*");
     }},
    {"FBX", import_fbx, false,
     [](std::string_view start) { return start.starts_with("Kaydara FBX Binary"); }},
    {"FBX", import_fbx, true, looks_like_fbx_text},
    {"BVH", import_bvh, true, looks_like_bvh},
};

struct Stranger {
  std::string_view mark, description;
};

constexpr Stranger binary_strangers[] = {
    {"PK\3\4", "a zip archive; unpack it and give the model inside"},
    {"PK\5\6", "an empty zip archive"},
    {"Rar!\x1A", "a RAR archive; unpack it and give the model inside"},
    {"7z\xBC\xAF", "a 7z archive; unpack it and give the model inside"},
    {"\x1F\x8B", "a gzip archive, such as a .unitypackage or a compressed .blend; unpack or export it"},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive, such as a compressed .blend; unpack or export it"},
    {"BLENDER", "a Blender file; export it as glTF"},
    {"PXR-USDC", "a USD file; convert it to glTF"},
    {"\xC1\x83\x2A\x9E", "an Unreal asset; export it as FBX or glTF"},
    {"PMX ", "a MikuMikuDance model; convert it to glTF or VRM"},
    {"Vocaloid Motion Data", "a MikuMikuDance motion; convert it to glTF or BVH"},
    {"\x89LISSOM", "a pack, not a model; `lissom check` says what is in it"},
    {"\x89PNG", "a PNG image, not a model"},
    {"\xFF\xD8\xFF", "a JPEG image, not a model"},
};

constexpr Stranger text_strangers[] = {
    {"version https://git-lfs", "a Git LFS pointer, not the model itself; run `git lfs pull`"},
    {"<collada", "a COLLADA file, which is not read; export it as glTF or FBX"},
    {"<!doctype html", "a web page, not a model; download the raw file"},
    {"<html", "a web page, not a model; download the raw file"},
    {"#usda", "a USD file; convert it to glTF"},
    {"mtllib ", "a Wavefront OBJ file, which holds no skeleton or animation"},
};

Error unreadable(std::string_view start, std::string_view text_start) {
  for (const auto& [mark, description] : binary_strangers) {
    if (start.starts_with(mark)) return Error(ErrorCode::unsupported, "this is ", description);
  }
  for (const auto& [mark, description] : text_strangers) {
    if (text_start.find(mark) != std::string_view::npos)
      return Error(ErrorCode::unsupported, "this is ", description);
  }
  if (text_start.empty()) return Error(ErrorCode::bad_input, "the file is empty");
  return Error(ErrorCode::unsupported, "not a glTF, GLB, VRM, FBX or BVH file");
}

Result<Model> read_any(std::span<const std::byte> bytes, const std::string& path,
                       const ImportOptions& options) {
  const auto head = bytes.first(std::min<std::size_t>(bytes.size(), 65536));
  std::string text_start = lower_case(decode_text(head));
  text_start.erase(0, text_start.find_first_not_of(" \t\r\n"));
  for (const Format& format : formats) {
    if (!format.matches(format.is_text ? text_start : as_text(head))) continue;
    const std::string text = format.is_text ? decode_text(bytes) : "";
    Result<Model> model = format.read({format.is_text ? bytes_of(text) : bytes, path, options});
    if (model && model->format.empty()) model->format = format.name;
    return model;
  }
  return unreadable(as_text(head), text_start).in(path);
}

void note_lost_letters(Model& model) {
  std::string_view first;
  const auto look = [&](const auto& items) {
    for (const auto& item : items) {
      if (first.empty() && has_lost_letters(item.name)) first = item.name;
    }
  };
  look(model.bones);
  look(model.clips);
  look(model.curves);
  if (first.empty()) return;
  model.notes.push_back("names such as \"" + std::string(first) +
                        "\" have lost letters that were not UTF-8; save or export the file as UTF-8");
}

}  // namespace

Result<Model> import_model(std::span<const std::byte> bytes, const std::string& path,
                           const ImportOptions& options) {
  if (!(options.unit >= 0) || !std::isfinite(options.unit))
    return Error(ErrorCode::bad_argument, path, ": the unit must be a positive number of metres");
  if (bytes.size() > max_file_size)
    return Error(ErrorCode::over_limit, path, ": the file is over the limit of ", max_file_size >> 20,
                 " MiB");
  const StandardFloatMode float_mode;
  return guarded(path, [&]() -> Result<Model> {
    LISSOM_LET(model, read_any(bytes, path, options));
    if (const Status finished = finish_model(model); !finished) return finished.error().in(path);
    note_lost_letters(model);
    if (!options.meshes) {
      model.meshes = {};
      model.materials = {};
    }
    if (options.progress) options.progress(1);
    return std::move(model);
  });
}

Result<Model> import_model(const std::string& path, const ImportOptions& options) {
  return guarded(path, [&]() -> Result<Model> {
    LISSOM_LET(bytes, options.read ? options.read(path) : read_file(path));
    return import_model(bytes, path, options);
  });
}

}  // namespace lissom
