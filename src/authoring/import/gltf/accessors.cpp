#include <algorithm>
#include <cstring>
#include <limits>

#include "authoring/import/gltf/file.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

bool is_unsigned(Component type) {
  return type == Component::u8 || type == Component::u16 || type == Component::u32;
}

Result<Component> component_of(const GltfItem& item) {
  LISSOM_LET(code, item.whole("componentType"));
  if (code < 5120 || code > 5126 || code == 5124) return item.fault("no component type ", code);
  return static_cast<Component>(code);
}

/// Where `count` elements of `size` bytes are, checked against the view.
Result<GltfSlice> slice_of(const GltfFile& file, const GltfItem& item, std::size_t count, std::size_t size,
                           bool strided) {
  LISSOM_LET(view, item.index("bufferView", file.view_list));
  LISSOM_LET(offset, item.whole("byteOffset", 0));
  const auto& [bytes, stated] = file.views[view];
  const std::uint64_t stride = strided && stated != 0 ? stated : size;
  if (stride < size) return item.fault("its elements have ", size, " bytes, but are only ", stride, " apart");
  const std::uint64_t end = count == 0 ? offset : offset + stride * (count - 1) + size;
  if (end > bytes.size()) {
    return item.fault("its ", count, " elements end at byte ", end, ", past the end of buffer view ", view,
                      ", which has ", bytes.size());
  }
  return GltfSlice{view, offset};
}

const std::byte* start_of(const GltfFile& file, GltfSlice slice) {
  return file.views[slice.view].bytes.data() + slice.offset;
}

std::size_t sparse_index(const GltfFile& file, const GltfAccessor& accessor, std::size_t at) {
  const std::size_t size = size_of(accessor.sparse_type);
  std::uint32_t index = 0;
  std::memcpy(&index, start_of(file, accessor.sparse_indices) + at * size, size);
  return index;
}

Status read_sparse(GltfImport& import, const GltfItem& sparse, GltfAccessor& accessor) {
  const GltfFile& file = import.file;
  LISSOM_LET(count, sparse.whole("count"));
  if (count == 0) return {};
  if (count > accessor.count)
    return sparse.fault("it replaces ", count, " of only ", accessor.count, " elements");
  LISSOM_LET(type, component_of(sparse.member("indices")));
  if (!is_unsigned(type)) return sparse.fault("its indices must be unsigned integers");
  LISSOM_LET(indices, slice_of(file, sparse.member("indices"), count, size_of(type), false));
  LISSOM_LET(values, slice_of(file, sparse.member("values"), count, accessor.element_size(), false));
  LISSOM_TRY(sparse.check(import.budget.take_bytes(count, size_of(type), "reading it")));
  accessor.sparse_count = count;
  accessor.sparse_type = type;
  accessor.sparse_indices = indices;
  accessor.sparse_values = values;
  for (std::size_t i = 0; i < count; ++i) {
    if (const std::size_t index = sparse_index(file, accessor, i); index >= accessor.count)
      return sparse.fault("index ", index, " is out of range; there are ", accessor.count, " elements");
  }
  return {};
}

Result<GltfAccessor> read_accessor(GltfImport& import, const GltfItem& item) {
  LISSOM_LET(type, component_of(item));
  LISSOM_LET(count, item.whole("count"));
  LISSOM_LET(shape, item.choice("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}));
  LISSOM_LET(view, item.optional_index("bufferView", import.file.view_list));
  GltfAccessor accessor{.json = item.json(),
                        .type = type,
                        .normalized = item["normalized"].boolean(),
                        .count = count,
                        .rows = shape < 4 ? shape + 1 : shape - 2,
                        .columns = shape < 4 ? 1 : shape - 2};
  if (view != no_index) {
    LISSOM_LET(data, slice_of(import.file, item, count, accessor.element_size(), true));
    accessor.data = data;
  }
  if (item["sparse"].is(JsonKind::object)) LISSOM_TRY(read_sparse(import, item.member("sparse"), accessor));
  return accessor;
}

template <class Stored, class Number>
void unpack_as(const GltfFile& file, const GltfAccessor& accessor, Number* out) {
  const std::size_t width = accessor.width(), column_size = accessor.column_size();
  const auto copy = [&](const std::byte* from, Number* to) {
    for (std::size_t column = 0; column < accessor.columns; ++column) {
      for (std::size_t row = 0; row < accessor.rows; ++row, ++to) {
        Stored stored{};
        std::memcpy(&stored, from + column * column_size + row * sizeof stored, sizeof stored);
        *to = static_cast<Number>(stored);
        if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
          if (accessor.normalized)
            *to = std::max(*to / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
        }
      }
    }
  };
  if (accessor.data.view == no_index) {
    std::fill_n(out, accessor.count * width, Number{});
  } else {
    const std::size_t stride = std::max(file.views[accessor.data.view].stride, accessor.element_size());
    for (std::size_t i = 0; i < accessor.count; ++i)
      copy(start_of(file, accessor.data) + i * stride, out + i * width);
  }
  for (std::size_t i = 0; i < accessor.sparse_count; ++i) {
    copy(start_of(file, accessor.sparse_values) + i * accessor.element_size(),
         out + sparse_index(file, accessor, i) * width);
  }
}

}  // namespace

Status read_accessors(GltfImport& import) {
  GltfFile& file = import.file;
  for (std::size_t i = 0; i < file.accessor_list.size(); ++i) {
    LISSOM_LET(accessor, read_accessor(import, import.item(file.accessor_list, i)));
    file.accessors.push_back(accessor);
  }
  return {};
}

template <class Number>
void unpack(const GltfFile& file, const GltfAccessor& accessor, Number* out) {
  if (accessor.type == Component::u8) unpack_as<std::uint8_t>(file, accessor, out);
  if (accessor.type == Component::u16) unpack_as<std::uint16_t>(file, accessor, out);
  if (accessor.type == Component::u32) unpack_as<std::uint32_t>(file, accessor, out);
  if constexpr (std::is_floating_point_v<Number>) {
    if (accessor.type == Component::i8) unpack_as<std::int8_t>(file, accessor, out);
    if (accessor.type == Component::i16) unpack_as<std::int16_t>(file, accessor, out);
    if (accessor.type == Component::f32) unpack_as<float>(file, accessor, out);
  }
}

template <class Number>
Result<std::vector<Number>> read_numbers(GltfImport& import, const GltfItem& owner, std::string_view key,
                                         std::size_t width) {
  LISSOM_LET(index, owner.index(key, import.file.accessor_list));
  const GltfAccessor& accessor = import.file.accessors[index];
  if (accessor.width() != width) {
    return owner.fault(Quoted{key}, " needs ", width, " numbers an element, but accessor ", index, " has ",
                       accessor.width());
  }
  if (std::is_integral_v<Number> && !is_unsigned(accessor.type))
    return owner.fault(Quoted{key}, " needs unsigned integers, which accessor ", index, " does not hold");
  LISSOM_TRY(owner.check(import.budget.take_bytes(accessor.count, width * sizeof(Number), key)));
  std::vector<Number> numbers(accessor.count * width);
  unpack(import.file, accessor, numbers.data());
  return numbers;
}

template void unpack(const GltfFile&, const GltfAccessor&, float*);
template void unpack(const GltfFile&, const GltfAccessor&, std::uint32_t*);
template Result<std::vector<float>> read_numbers(GltfImport&, const GltfItem&, std::string_view, std::size_t);
template Result<std::vector<std::uint32_t>> read_numbers(GltfImport&, const GltfItem&, std::string_view,
                                                         std::size_t);

}  // namespace lissom
