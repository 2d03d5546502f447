#pragma once
#include <concepts>
#include <span>
#include <string>
#include <string_view>

#include "base/document.hpp"
#include "lissom/math.hpp"

namespace lissom {

/// Writes JSON on one line, placing the commas itself: `out.object().key("a").value(1).end()`.
class JsonWriter {
 public:
  JsonWriter& object() { return open('{', '}'); }
  JsonWriter& array() { return open('[', ']'); }
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
  /// The shortest digits that read back as the same number; null if it is not finite.
  JsonWriter& value(float number);
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) { return raw(std::to_string(number)); }
  JsonWriter& value(std::span<const float> numbers);
  JsonWriter& value(Vec3 vector);
  JsonWriter& value(Quat rotation);
  /// As 16 numbers, column-major.
  JsonWriter& value(const Matrix& matrix);
  JsonWriter& value(Json copied);
  /// `json` is a whole value already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  const std::string& text() const { return text_; }

 private:
  JsonWriter& open(char opener, char closer);

  std::string text_, closers_;
  bool needs_comma_ = false;
};

}  // namespace lissom
