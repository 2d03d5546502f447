#include "authoring/json/writer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace lissom {

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needs_comma_) text_ += ", ";
  text_ += json;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char opener, char closer) {
  raw({&opener, 1});
  closers_ += closer;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::end() {
  text_ += closers_.back();
  closers_.pop_back();
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  return raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

JsonWriter& JsonWriter::value(float number) {
  return raw(std::isfinite(number) ? fmt::format("{}", number + 0.0F) : "null");
}

JsonWriter& JsonWriter::value(double number) {
  return raw(std::isfinite(number) ? fmt::format("{}", number + 0.0) : "null");
}

JsonWriter& JsonWriter::value(std::span<const float> numbers) {
  array();
  for (const float number : numbers) value(number);
  return end();
}

JsonWriter& JsonWriter::value(Vec3 vector) {
  return array().value(vector.x).value(vector.y).value(vector.z).end();
}

JsonWriter& JsonWriter::value(Quat rotation) {
  return array().value(rotation.x).value(rotation.y).value(rotation.z).value(rotation.w).end();
}

JsonWriter& JsonWriter::value(const Matrix& matrix) {
  float numbers[16];
  to_column_major(matrix, numbers);
  return value(std::span<const float>(numbers));
}

JsonWriter& JsonWriter::value(Json copied) {
  switch (copied.kind()) {
    case JsonKind::boolean: return value(copied.boolean());
    case JsonKind::number: return value(copied.number());
    case JsonKind::string: return value(copied.string());
    case JsonKind::array:
      array();
      for (const Json item : copied) value(item);
      return end();
    case JsonKind::object:
      object();
      for (const Json item : copied) member(item.key(), item);
      return end();
    default: return raw("null");
  }
}

}  // namespace lissom
