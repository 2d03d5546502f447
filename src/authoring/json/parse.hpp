#pragma once
#include <functional>
#include <string_view>
#include <vector>

#include "base/document.hpp"

namespace lissom {

/// Owns the block that its values point into; moving it keeps them valid.
class Document {
 public:
  /// `text` is UTF-8, and may have comments and trailing commas. Errors start with "`file`:LINE: ".
  static Result<Document> parse(std::string_view text, std::string_view file);
  /// The bytes that parsing would give, had the root no member `left_out` and were each value on the line
  /// that `line_of` gives. That is called in the order of the text.
  static Document copy(Json root, std::string_view left_out,
                       const std::function<std::uint32_t(Json)>& line_of);

  Document() = default;
  Document(Document&&) = default;
  Document& operator=(Document&&) = default;

  Json root() const { return root_; }
  std::span<const std::byte> block() const { return block_; }

 private:
  std::vector<std::byte> block_;
  Json root_;
};

}  // namespace lissom
