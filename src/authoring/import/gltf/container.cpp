// GLB chunks, the JSON's outline, buffers and views.
#include <algorithm>
#include <cstring>

#include "authoring/import/gltf/file.hpp"
#include "authoring/import/gltf/meshopt.hpp"
#include "authoring/io/base64.hpp"
#include "authoring/io/text.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

using ByteSpan = std::span<const std::byte>;

constexpr std::string_view meshopt_extensions[] = {"KHR_meshopt_compression", "EXT_meshopt_compression"};

struct Chunks {
  ByteSpan json, binary;
};

std::uint32_t word_at(ByteSpan bytes, std::size_t at) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

Error old_version(std::string_view version) {
  return Error(ErrorCode::unsupported, "this is glTF version ", Quoted{version},
               ", and only 2.0 is read; export it again as glTF 2.0");
}

Result<Chunks> split_glb(ByteSpan bytes) {
  constexpr std::size_t header = 12, chunk_header = 8;
  const auto cut_short = [&](std::uint64_t wanted) {
    return Error(ErrorCode::bad_input, "the file is cut short: it has ", bytes.size(), " of ", wanted,
                 " bytes");
  };
  if (bytes.size() < header + chunk_header) return cut_short(header + chunk_header);
  if (word_at(bytes, 4) != 2) return old_version(std::to_string(word_at(bytes, 4)));
  if (word_at(bytes, 8) > bytes.size()) return cut_short(word_at(bytes, 8));
  Chunks chunks;
  for (std::size_t at = header; at + chunk_header <= word_at(bytes, 8);) {
    const std::size_t size = word_at(bytes, at);
    const std::string_view kind = as_text(bytes.subspan(at + 4, 4));
    at += chunk_header;
    if (size > bytes.size() - at) return cut_short(std::uint64_t{at} + size);
    if (kind == "JSON" && chunks.json.empty()) chunks.json = bytes.subspan(at, size);
    if (kind == std::string_view("BIN\0", 4) && chunks.binary.empty())
      chunks.binary = bytes.subspan(at, size);
    at += size;
  }
  if (chunks.json.empty()) return Error(ErrorCode::bad_input, "the GLB has no JSON chunk");
  return chunks;
}

Result<Bytes> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return Error(ErrorCode::bad_input, "its data URI has no comma");
  std::string text = decode_percent_escapes(uri.substr(comma + 1));
  if (!lower_case(uri.substr(0, comma)).ends_with(";base64"))
    return Bytes(bytes_of(text).begin(), bytes_of(text).end());
  Bytes bytes;
  if (!append_base64(std::move(text), bytes))
    return Error(ErrorCode::bad_input, "its data URI is not base64");
  return bytes;
}

Status read_outline(GltfImport& import) {
  GltfFile& file = import.file;
  const GltfItem top = import.top();
  if (!top["asset"] && top["format"] && top["nodes"].is(JsonKind::object))
    return Error(ErrorCode::unsupported, file.path, ": this is a graph, not a model or animation file");
  if (!top["asset"].is(JsonKind::object)) return top.fault("this is JSON but not glTF: it has no \"asset\"");
  const Json version = top["asset"]["version"];
  if (version.is(JsonKind::string) ? !version.string().starts_with('2') : version.number(2) < 2)
    return top.located(old_version(version.string("1.0")), version);

  struct Entry {
    GltfList& list;
    std::string_view key, noun;
  };
  for (const auto& [list, key, noun] : {Entry{file.nodes, "nodes", "node"},
                                        {file.meshes, "meshes", "mesh"},
                                        {file.skins, "skins", "skin"},
                                        {file.materials, "materials", "material"},
                                        {file.textures, "textures", "texture"},
                                        {file.accessor_list, "accessors", "accessor"},
                                        {file.view_list, "bufferViews", "buffer view"},
                                        {file.image_list, "images", "image"}}) {
    LISSOM_LET(found, top.list(key, noun));
    list = found;
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (!list[i].is(JsonKind::object)) return import.item(list, i).fault("it must be an object");
    }
  }
  return {};
}

GltfItem meshopt_of(const GltfItem& item) {
  return item.extension(meshopt_extensions[item["extensions"][meshopt_extensions[0]] ? 0 : 1]);
}

Result<ByteSpan> read_buffer(GltfImport& import, const GltfItem& buffer, ByteSpan embedded) {
  LISSOM_LET(length, buffer.whole("byteLength"));
  if (meshopt_of(buffer)["fallback"].boolean()) return ByteSpan();
  const std::string_view uri = buffer["uri"].string();
  if (uri.empty() && embedded.empty()) return ByteSpan();
  const Result<ByteSpan> bytes = uri.empty() ? embedded : read_uri(import, uri);
  if (!bytes) return buffer.located(bytes.error(), buffer["uri"]);
  if (as_text(*bytes).starts_with("version https://git-lfs"))
    return buffer.fault(Quoted{uri}, " is a Git LFS pointer, not the data itself; run `git lfs pull`");
  if (bytes->size() < length) {
    Error cause(ErrorCode::bad_input);
    if (!uri.empty() && !uri.starts_with("data:")) cause.add(Quoted{uri}, " is ");
    return buffer.located(cause.add("cut short: it has ", bytes->size(), " of ", length, " bytes"));
  }
  return *bytes;
}

Result<ByteSpan> slice_of(const GltfItem& item, const GltfList& list, const std::vector<ByteSpan>& buffers) {
  LISSOM_LET(buffer, item.index("buffer", list));
  LISSOM_LET(offset, item.whole("byteOffset", 0));
  LISSOM_LET(length, item.whole("byteLength"));
  if (std::uint64_t{offset} + length > buffers[buffer].size()) {
    return item.fault("it ends at byte ", std::uint64_t{offset} + length, ", past the end of buffer ", buffer,
                      ", which has ", buffers[buffer].size());
  }
  return buffers[buffer].subspan(offset, length);
}

Result<ByteSpan> decompress(GltfImport& import, const GltfItem& packing, ByteSpan packed) {
  LISSOM_LET(count, packing.whole("count"));
  LISSOM_LET(stride, packing.whole("byteStride"));
  LISSOM_LET(mode, packing.choice("mode", {"ATTRIBUTES", "TRIANGLES", "INDICES"}));
  LISSOM_LET(filter,
             packing.choice("filter", {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}, "NONE"));
  LISSOM_TRY(packing.check(import.budget.take_bytes(count, stride, "decompressing it")));
  Result<Bytes> bytes = decode_meshopt(packed, count, stride, static_cast<MeshoptMode>(mode),
                                       static_cast<MeshoptFilter>(filter));
  if (!bytes) return packing.located(bytes.error());
  return import.file.keep(*std::move(bytes));
}

Status read_views(GltfImport& import, ByteSpan embedded) {
  GltfFile& file = import.file;
  LISSOM_LET(list, import.top().list("buffers", "buffer"));
  std::vector<ByteSpan> buffers;
  for (std::size_t i = 0; i < list.size(); ++i) {
    LISSOM_LET(bytes, read_buffer(import, import.item(list, i), i == 0 ? embedded : ByteSpan()));
    buffers.push_back(bytes);
  }
  for (std::size_t i = 0; i < file.view_list.size(); ++i) {
    const GltfItem view = import.item(file.view_list, i), packing = meshopt_of(view);
    LISSOM_LET(stride, view.whole("byteStride", 0));
    LISSOM_LET(stored, slice_of(packing.json() ? packing : view, list, buffers));
    LISSOM_LET(bytes, packing.json() ? decompress(import, packing, stored) : stored);
    file.views.push_back({bytes, stride});
  }
  return {};
}

}  // namespace

Result<ByteSpan> read_uri(GltfImport& import, std::string_view uri) {
  if (lower_case(uri.substr(0, 5)) == "data:") {
    LISSOM_LET(bytes, decode_data_uri(uri));
    return import.file.keep(std::move(bytes));
  }
  LISSOM_LET(side_file, import.source.read_side_file(uri));
  import.budget.add_file(side_file.bytes.size());
  LISSOM_TRY(import.budget.take_bytes(side_file.bytes.size(), 1, "reading it"));
  return import.file.keep(std::move(side_file.bytes));
}

Status open_container(GltfImport& import) {
  GltfFile& file = import.file;
  const ByteSpan bytes = import.source.bytes;
  file.path = import.source.path;
  file.is_binary = as_text(bytes).starts_with("glTF");
  const Result<Chunks> chunks = file.is_binary ? split_glb(bytes) : Chunks{bytes, {}};
  if (!chunks) return chunks.error().in(file.path);
  const std::string decoded = file.is_binary ? decode_text(chunks->json) : "";
  LISSOM_LET(document, Document::parse(file.is_binary ? decoded : as_text(bytes), file.path));
  file.document = std::move(document);
  LISSOM_TRY(read_outline(import));
  const ByteSpan binary = chunks->binary;
  const bool outlives_source = import.source.options.meshes;
  return read_views(import, outlives_source ? file.keep(Bytes(binary.begin(), binary.end())) : binary);
}

}  // namespace lissom
