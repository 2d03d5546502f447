#include "authoring/export/glb_builder.hpp"

#include <algorithm>
#include <cstring>

namespace lissom {
namespace {

constexpr unsigned char white_pixel_png[] = {
    0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48,
    0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00,
    0x00, 0x90, 0x77, 0x53, 0xDE, 0x00, 0x00, 0x00, 0x0C, 0x49, 0x44, 0x41, 0x54, 0x78,
    0xDA, 0x63, 0xF8, 0xFF, 0xFF, 0x3F, 0x00, 0x05, 0xFE, 0x02, 0xFE, 0x33, 0x12, 0x95,
    0x14, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};

void append(Bytes& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

void append_word(Bytes& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::byte>(word >> shift));
}

std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

GlbBuilder::GlbBuilder() {
  json_.object();
  views_.array();
  accessors_.array();
}

std::size_t GlbBuilder::add_view(std::span<const std::byte> bytes, ViewTarget target, std::size_t stride) {
  views_.object().member("buffer", 0).member("byteOffset", binary_.size());
  views_.member("byteLength", std::max<std::size_t>(bytes.size(), 1));
  if (stride != 0) views_.member("byteStride", stride);
  if (target != ViewTarget::other) views_.member("target", static_cast<int>(target));
  views_.end();
  is_too_large_ = is_too_large_ || binary_.size() + bytes.size() > max_file_size;
  if (!is_too_large_) append(binary_, bytes);
  binary_.resize(padded(binary_.size() + (bytes.empty() ? 1 : 0)));
  return view_count_++;
}

JsonWriter& GlbBuilder::open_accessor(const GltfAccessor& shape) {
  const std::string type =
      shape.rows == 1 ? "SCALAR" : (shape.columns > 1 ? "MAT" : "VEC") + std::to_string(shape.rows);
  accessors_.object()
      .member("componentType", static_cast<int>(shape.type))
      .member("count", shape.count)
      .member("type", type);
  if (shape.data.view != no_index) accessors_.member("bufferView", shape.data.view);
  if (shape.normalized) accessors_.member("normalized", true);
  ++accessor_count_;
  return accessors_;
}

std::size_t GlbBuilder::add_accessor(std::span<const std::byte> bytes, Component type, std::size_t rows,
                                     ViewTarget target, std::size_t columns) {
  const std::size_t count = bytes.size() / (size_of(type) * rows * columns);
  open_accessor(
      {.data = {add_view(bytes, target)}, .type = type, .count = count, .rows = rows, .columns = columns})
      .end();
  return accessor_count_ - 1;
}

std::size_t GlbBuilder::add_bounded(std::span<const std::byte> bytes, std::size_t rows, ViewTarget target) {
  std::vector<float> numbers(bytes.size() / sizeof(float));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  write_bounds(
      open_accessor({.data = {add_view(bytes, target)}, .count = numbers.size() / rows, .rows = rows}),
      numbers, rows);
  accessors_.end();
  return accessor_count_ - 1;
}

void GlbBuilder::embed_image(std::span<const std::byte> image, std::string_view stated_type) {
  if (is_missing_image(image, stated_type)) image = std::as_bytes(std::span(white_pixel_png));
  json_.member("mimeType", media_type_of(image).empty() ? stated_type : media_type_of(image));
  json_.member("bufferView", add_view(image));
}

Result<Bytes> GlbBuilder::finish() {
  if (accessor_count_ > 0) json_.key("accessors").raw(accessors_.end().text());
  if (view_count_ > 0) {
    json_.key("bufferViews").raw(views_.end().text());
    json_.key("buffers").array().object().member("byteLength", binary_.size()).end().end();
  }
  const std::string& text = json_.end().text();
  const std::size_t size = 20 + padded(text.size()) + (binary_.empty() ? 0 : 8 + binary_.size());
  if (is_too_large_ || size > max_file_size)
    return Error(ErrorCode::over_limit, "the GLB would be over the limit of ", max_file_size >> 20, " MiB");
  Bytes file;
  file.reserve(size);
  append(file, bytes_of("glTF"));
  append_word(file, 2);
  append_word(file, size);
  append_word(file, padded(text.size()));
  append(file, bytes_of("JSON"));
  append(file, bytes_of(text));
  file.resize(padded(file.size()), std::byte{' '});
  if (binary_.empty()) return file;
  append_word(file, binary_.size());
  append(file, bytes_of({"BIN\0", 4}));
  append(file, binary_);
  return file;
}

void write_bounds(JsonWriter& out, std::span<const float> numbers, std::size_t width) {
  if (numbers.empty()) return;
  for (const bool is_max : {false, true}) {
    out.key(is_max ? "max" : "min").array();
    for (std::size_t first = 0; first < width; ++first) {
      float bound = numbers[first];
      for (std::size_t i = first; i < numbers.size(); i += width)
        bound = is_max ? std::max(bound, numbers[i]) : std::min(bound, numbers[i]);
      out.value(double{bound});
    }
    out.end();
  }
}

void write_transform(JsonWriter& out, const Transform& transform) {
  if (transform.translation != Vec3{}) out.member("translation", transform.translation);
  if (transform.rotation != Quat{}) {
    // Normalising can leave a component a hair over 1, which glTF forbids.
    const auto [x, y, z, w] = normalized(transform.rotation);
    out.key("rotation").array();
    for (const float part : {x, y, z, w}) out.value(math::clamp(part, -1.0F, 1.0F));
    out.end();
  }
  if (transform.scale != Transform{}.scale) out.member("scale", transform.scale);
}

std::string_view media_type_of(std::span<const std::byte> image) {
  const std::string_view start = as_text(image);
  if (start.starts_with("\x89PNG")) return "image/png";
  if (start.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (start.starts_with("\xABKTX 20")) return "image/ktx2";
  if (start.starts_with("DDS ")) return "image/vnd-ms.dds";
  if (start.size() <= 12) return "";
  if (start.substr(4, 8) == "ftypavif") return "image/avif";
  return start.starts_with("RIFF") && start.substr(8, 4) == "WEBP" ? "image/webp" : "";
}

bool is_missing_image(std::span<const std::byte> image, std::string_view stated_type) {
  if (!media_type_of(image).empty()) return false;
  return image.empty() || stated_type.empty() || as_text(image).starts_with("version https://git-lfs");
}

}  // namespace lissom
