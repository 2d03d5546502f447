#include "authoring/json/amend.hpp"

#include <algorithm>

#include "authoring/json/writer.hpp"

namespace lissom {
namespace {

class AmendedText {
 public:
  void write(Json value, const std::vector<const Amendment*>& amendments, std::size_t depth) {
    const bool is_object = value.is(JsonKind::object);
    if (!is_object && !value.is(JsonKind::array)) {
      text += JsonWriter().value(value).text();
      return;
    }
    text += is_object ? '{' : '[';
    for (const Json item : value) {
      std::vector<const Amendment*> below;
      bool is_replaced = false;
      for (const Amendment* amendment : amendments) {
        if (amendment->path.size() == depth) is_replaced |= is_object && amendment->key == item.key();
        if (amendment->path.size() > depth && amendment->path[depth] == item.key())
          below.push_back(amendment);
      }
      if (is_replaced) continue;
      go_to(item.line());
      if (is_object) text += JsonWriter().value(item.key()).text() + ':';
      write(item, below, depth + 1);
      text += ',';
    }
    for (const Amendment* amendment : amendments) {
      if (is_object && amendment->path.size() == depth)
        text += JsonWriter().value(amendment->key).text() + ':' + amendment->json + ',';
    }
    text += is_object ? '}' : ']';
  }

  void go_to(std::uint32_t line) {
    for (; line_ < line; ++line_) text += '\n';
  }

  std::string text;

 private:
  std::uint32_t line_ = 1;
};

}  // namespace

Result<Document> amended(Json root, std::span<const Amendment> amendments, std::string_view file) {
  std::vector<const Amendment*> all;
  all.reserve(amendments.size());
  for (const Amendment& amendment : amendments) all.push_back(&amendment);
  AmendedText copy;
  copy.go_to(root.line());
  copy.write(root, all, 0);
  return Document::parse(copy.text, file);
}

}  // namespace lissom
