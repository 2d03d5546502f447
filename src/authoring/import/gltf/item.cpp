#include <cfloat>

#include "authoring/import/gltf/file.hpp"
#include "base/names.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

bool is_whole(Json value) {
  const double number = value.number(-1);
  return number >= 0 && number < UINT32_MAX && number == std::floor(number);
}

bool is_float(Json value) { return value.is(JsonKind::number) && std::fabs(value.number()) <= FLT_MAX; }

std::string label_of(const GltfList& list, std::size_t index) {
  Error label(ErrorCode::none, list.noun, " ", index);
  if (const std::string_view name = list[index]["name"].string(); !name.empty()) label.add(" ", Quoted{name});
  return std::string(label.message());
}

std::string joined(const std::string& outer, std::string_view inner) {
  return outer + (outer.empty() ? "" : ", ") + std::string(inner);
}

}  // namespace

GltfItem::GltfItem(const GltfFile& file, const GltfList& list, std::size_t index)
    : GltfItem(file, list[index], label_of(list, index)) {}

GltfItem GltfItem::member(std::string_view key) const { return {*file_, json_[key], joined(label_, key)}; }

GltfItem GltfItem::item(const GltfList& list, std::size_t index) const {
  return {*file_, list[index], joined(label_, label_of(list, index))};
}

GltfItem GltfItem::extension(std::string_view name) const {
  return {*file_, json_["extensions"][name], joined(label_, name)};
}

Error GltfItem::located(const Error& error, Json at) const {
  const Error labelled = label_.empty() ? error : error.in(label_);
  const std::uint32_t line = (at ? at : json_).line();
  return file_->is_binary || line == 0 ? labelled.in(file_->path) : labelled.in(file_->path, ":", line);
}

Error GltfItem::wrong(std::string_view key, std::string_view wanted) const {
  const Json value = json_[key];
  if (value) return located(Error(ErrorCode::bad_input, Quoted{key}, " must be ", wanted), value);
  return fault(Quoted{key}, " is missing");
}

Result<GltfList> GltfItem::list(std::string_view key, std::string_view noun) const {
  const Json value = json_[key];
  if (value.kind() > JsonKind::null && !value.is(JsonKind::array)) return wrong(key, "a list");
  return GltfList{value, noun};
}

Result<std::size_t> GltfItem::whole(std::string_view key, std::size_t fallback) const {
  const Json value = json_[key];
  if (!value && fallback != no_index) return fallback;
  if (!is_whole(value)) return wrong(key, "a whole number from 0 to 4294967294");
  return static_cast<std::size_t>(value.number());
}

Result<std::size_t> GltfItem::as_index(Json value, const GltfList& list) const {
  if (is_whole(value) && value.number() < static_cast<double>(list.size()))
    return static_cast<std::size_t>(value.number());
  if (!value.is(JsonKind::number))
    return located(
        Error(ErrorCode::bad_input, "the ", list.noun, " must be an index, not ", describe(value.kind())),
        value);
  return located(Error(ErrorCode::bad_input, list.noun, " ", value.number(), " is out of range; there are ",
                       list.size()),
                 value);
}

Result<std::size_t> GltfItem::index(std::string_view key, const GltfList& list) const {
  return json_[key] ? as_index(json_[key], list) : wrong(key, "an index");
}

Result<std::size_t> GltfItem::optional_index(std::string_view key, const GltfList& list) const {
  // UniVRM writes -1 for what it leaves out.
  const Json value = json_[key];
  if (value.kind() <= JsonKind::null || value.number() == -1) return no_index;
  return as_index(value, list);
}

Result<std::size_t> GltfItem::choice(std::string_view key, std::initializer_list<std::string_view> choices,
                                     std::string_view fallback) const {
  const Json value = json_[key];
  if (value ? !value.is(JsonKind::string) : fallback.empty()) return wrong(key, "a string");
  const std::string_view word = value.string(fallback);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices.begin()[i] == word) return i;
  }
  Suggestion nearest(word);
  for (const std::string_view valid : choices) nearest.consider(valid);
  return located(Error(ErrorCode::bad_input, nearest.not_found(key).message()), value);
}

Status GltfItem::numbers(std::string_view key, std::span<float> out) const {
  const Json value = json_[key];
  if (value.kind() <= JsonKind::null) return {};
  bool sound = value.is(JsonKind::array) && value.size() == out.size();
  for (std::size_t i = 0; sound && i < out.size(); ++i) {
    sound = is_float(value.at(i));
    if (sound) out[i] = static_cast<float>(value.at(i).number());
  }
  return sound ? Status() : wrong(key, "a list of " + std::to_string(out.size()) + " finite numbers");
}

Result<Vec3> GltfItem::vector(std::string_view key, Vec3 fallback) const {
  float xyz[3] = {fallback.x, fallback.y, fallback.z};
  LISSOM_TRY(numbers(key, xyz));
  return Vec3{xyz[0], xyz[1], xyz[2]};
}

Result<float> GltfItem::number(std::string_view key, float fallback) const {
  const Json value = json_[key];
  if (value.kind() > JsonKind::null && !is_float(value)) return wrong(key, "a finite number");
  return static_cast<float>(value.number(fallback));
}

}  // namespace lissom
