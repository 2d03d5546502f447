#pragma once
#include "authoring/import/gltf/file.hpp"
#include "authoring/json/writer.hpp"

namespace lissom {

/// What a buffer view is for, by glTF's codes.
enum class ViewTarget : std::uint16_t { other, vertices = 34962, indices };

/// A GLB in the making: its JSON, and the binary chunk with the views and accessors into it.
class GlbBuilder {
 public:
  GlbBuilder();

  /// Within the top-level object.
  JsonWriter& json() { return json_; }

  // Each returns the index of what it adds.
  std::size_t add_view(std::span<const std::byte> bytes, ViewTarget target = ViewTarget::other,
                       std::size_t stride = 0);
  /// Begins an accessor, for the caller to add to and end.
  JsonWriter& open_accessor(const GltfAccessor& shape);
  /// `bytes` are tightly packed elements of `rows` by `columns` numbers.
  std::size_t add_accessor(std::span<const std::byte> bytes, Component type, std::size_t rows,
                           ViewTarget target, std::size_t columns = 1);
  /// Floats, with the "min" and "max" that positions and times need.
  std::size_t add_bounded(std::span<const std::byte> bytes, std::size_t rows, ViewTarget target);

  /// Writes the members of an image that is held in the file; white stands in for one that is missing.
  void embed_image(std::span<const std::byte> image, std::string_view stated_type = "");

  Result<Bytes> finish();

 private:
  JsonWriter json_, views_, accessors_;
  std::size_t view_count_ = 0, accessor_count_ = 0;
  Bytes binary_;
  bool is_too_large_ = false;
};

/// "min" and "max" of elements of `width` numbers.
void write_bounds(JsonWriter& out, std::span<const float> numbers, std::size_t width);
/// The members of a node that differ from their defaults.
void write_transform(JsonWriter& out, const Transform& transform);
/// "image/png" and the like; empty if it is no image that glTF knows.
std::string_view media_type_of(std::span<const std::byte> image);
/// Whether the bytes are no image that a GLB could hold, so that a white PNG is written in their place.
bool is_missing_image(std::span<const std::byte> image, std::string_view stated_type);

}  // namespace lissom
