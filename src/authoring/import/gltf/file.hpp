#pragma once
// A glTF file with its containers opened: every buffer loaded, every view decompressed, every accessor
// checked.
#include <deque>

#include "authoring/import/importers.hpp"
#include "authoring/json/parse.hpp"

namespace lissom {

/// An index that the file leaves out.
inline constexpr std::size_t no_index = SIZE_MAX;

enum class Component : std::uint16_t { i8 = 5120, u8, i16, u16, u32 = 5125, f32 };

inline std::size_t size_of(Component type) {
  return type <= Component::u8 ? 1 : type <= Component::u16 ? 2 : 4;
}

struct GltfView {
  std::span<const std::byte> bytes;
  std::size_t stride = 0;  ///< 0 is tightly packed.
};

/// A place within a view; no view stands for zeros.
struct GltfSlice {
  std::size_t view = no_index, offset = 0;
};

struct GltfAccessor {
  Json json;
  GltfSlice data;
  Component type = Component::f32;
  bool normalized = false;
  std::size_t count = 0;
  std::size_t rows = 1, columns = 1;  ///< Only a matrix has more than one column.
  std::size_t sparse_count = 0;
  Component sparse_type = Component::u32;
  GltfSlice sparse_indices, sparse_values;

  std::size_t width() const { return rows * columns; }
  /// A matrix's columns start at multiples of four bytes.
  std::size_t column_size() const {
    return columns > 1 ? (rows * size_of(type) + 3) / 4 * 4 : rows * size_of(type);
  }
  std::size_t element_size() const { return column_size() * columns; }
};

/// One of the file's top-level arrays, and what messages call its items.
struct GltfList {
  Json items;
  std::string_view noun;

  std::size_t size() const { return items.size(); }
  Json operator[](std::size_t index) const { return items.at(index); }
};

struct GltfFile {
  std::string path;
  bool is_binary = false;
  Document document;
  GltfList nodes, meshes, skins, materials, textures, accessor_list, view_list, image_list;

  std::deque<Bytes> storage;
  std::vector<GltfView> views;  ///< The file's own, then those that Draco meshes were decoded into.
  std::vector<GltfAccessor> accessors;
  std::vector<std::span<const std::byte>> images;  ///< Empty where one is missing.

  std::vector<std::string> node_names;
  std::vector<std::size_t> node_of_bone;
  std::vector<std::vector<std::string>> curves_of_node;

  Json root() const { return document.root(); }
  std::span<const std::byte> keep(Bytes bytes) { return storage.emplace_back(std::move(bytes)); }
};

/// A JSON object in a file, with the words that lead a user to it. Its readers check kinds and ranges.
class GltfItem {
 public:
  GltfItem(const GltfFile& file, Json json, std::string label)
      : file_(&file), json_(json), label_(std::move(label)) {}
  /// `node 3 "hips"`.
  GltfItem(const GltfFile& file, const GltfList& list, std::size_t index);

  Json json() const { return json_; }
  Json operator[](std::string_view key) const { return json_[key]; }
  GltfItem member(std::string_view key) const;
  GltfItem item(const GltfList& list, std::size_t index) const;
  /// Missing if the object does not have that extension.
  GltfItem extension(std::string_view name) const;

  /// Places `error` at this item, and on the line of `at` if there is one.
  Error located(const Error& error, Json at = {}) const;
  template <class... Parts>
  Error fault(const Parts&... cause) const {
    return located(Error(ErrorCode::bad_input, cause...));
  }
  Status check(const Status& status) const { return status ? status : located(status.error()); }

  /// An array, which may be missing.
  Result<GltfList> list(std::string_view key, std::string_view noun) const;
  /// Required unless there is a fallback.
  Result<std::size_t> whole(std::string_view key, std::size_t fallback = no_index) const;
  Result<std::size_t> index(std::string_view key, const GltfList& list) const;
  Result<std::size_t> optional_index(std::string_view key, const GltfList& list) const;
  Result<std::size_t> as_index(Json value, const GltfList& list) const;
  /// The place of a string among `choices`; required unless there is a fallback.
  Result<std::size_t> choice(std::string_view key, std::initializer_list<std::string_view> choices,
                             std::string_view fallback = "") const;
  /// Leaves `out` as it is if the member is missing.
  Status numbers(std::string_view key, std::span<float> out) const;
  Result<Vec3> vector(std::string_view key, Vec3 fallback = {}) const;
  Result<float> number(std::string_view key, float fallback) const;

 private:
  Error wrong(std::string_view key, std::string_view wanted) const;

  const GltfFile* file_;
  Json json_;
  std::string label_;
};

/// What the steps of one import share.
struct GltfImport {
  const ImportSource& source;
  GltfFile& file;
  ImportBudget budget;
  Model model;
  std::vector<BoneIndex> bone_of_node;

  GltfItem top() const { return {file, file.root(), ""}; }
  GltfItem item(const GltfList& list, std::size_t index) const { return {file, list, index}; }
  /// Adds a note unless it is there already, or there are too many to read.
  void note(const Error& remark);
};

// The steps, in their order.
Status open_container(GltfImport& import);
Status note_unread_extensions(GltfImport& import);
Status read_accessors(GltfImport& import);
Status decode_draco_meshes(GltfImport& import);
Status read_nodes(GltfImport& import);
Status read_skins(GltfImport& import);
Status read_materials(GltfImport& import);
Status read_meshes(GltfImport& import);
Status read_animations(GltfImport& import);
Status read_vrm(GltfImport& import);
Status read_vrm_face(GltfImport& import);
Status read_constraints(GltfImport& import);

/// Each unique, as the curves of expressions have them.
std::vector<std::string> material_names(const GltfFile& file);

/// What a buffer's or an image's URI holds or names.
Result<std::span<const std::byte>> read_uri(GltfImport& import, std::string_view uri);

/// All of an accessor's numbers in a row. `Number` is float, or std::uint32_t for unsigned integers.
template <class Number>
void unpack(const GltfFile& file, const GltfAccessor& accessor, Number* out);

/// The same, for the accessor that `owner` names under `key`, whose elements must have `width` numbers.
template <class Number>
Result<std::vector<Number>> read_numbers(GltfImport& import, const GltfItem& owner, std::string_view key,
                                         std::size_t width);

/// What an animation's channel moves.
struct GltfTarget {
  enum class Path : std::uint8_t { translation, rotation, scale, weights, other };
  std::size_t node = no_index;
  Path path = Path::other;
  std::size_t weight = no_index;  ///< The one morph target that a pointer names; otherwise all of them.
};
Result<GltfTarget> target_of(const GltfFile& file, const GltfItem& channel);

/// Marks the nodes that VRM's extensions name.
void mark_vrm_nodes(const GltfFile& file, std::vector<bool>& marks);
void mark_constraint_nodes(const GltfFile& file, std::vector<bool>& marks);

}  // namespace lissom
