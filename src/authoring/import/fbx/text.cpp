#include <algorithm>

#include "authoring/import/fbx/document.hpp"
#include "base/try.hpp"

namespace lissom::fbx {

/// Reads `Name: value, value { children }`.
class TextParser {
 public:
  explicit TextParser(Document& document) : document_(document), text_(document.bytes_) {}

  Status parse() {
    // Old files are turned away before their syntax, which differs a little, can cause a vaguer error.
    LISSOM_TRY(document_.accept_version(stated_version()));
    return read_children(document_.root_, 1);
  }

 private:
  std::int64_t stated_version() const {
    const std::string_view head = text_.substr(0, 65536);
    Value version;
    if (const std::size_t at = head.find("FBXVersion"); at != std::string_view::npos) {
      const std::size_t digits = std::min(head.size(), head.find_first_not_of(": \t", at + 10));
      if (parse_number(head.substr(digits, 4), version)) return version.integer;
    }
    const std::size_t at = head.find("; FBX ");
    if (at != std::string_view::npos && parse_number(head.substr(at + 6, 3), version))
      return to_integer(version.number * 1000 + 0.5);
    return 7400;
  }

  void advance_to(std::size_t end) {
    for (end = std::min(end, text_.size()); at_ < end; ++at_) {
      if (text_[at_] == '\n' || (text_[at_] == '\r' && text_.substr(at_ + 1, 1) != "\n")) ++line_;
    }
  }
  /// The next character that is neither space, comma nor comment; 0 at the end.
  char peek() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c != ';' && c != ',' && static_cast<unsigned char>(c) > ' ') return c;
      advance_to(c == ';' ? text_.find_first_of("\r\n", at_) : at_ + 1);
    }
    return 0;
  }
  std::string_view word() const {
    const auto ends = [](char c) {
      return static_cast<unsigned char>(c) <= ' ' ||
             std::string_view(",:;{}\"").find(c) != std::string_view::npos;
    };
    const std::string_view rest = text_.substr(at_);
    return rest.substr(0, static_cast<std::size_t>(std::ranges::find_if(rest, ends) - rest.begin()));
  }
  /// Where the colon is, if a record's name comes next; otherwise 0.
  std::size_t colon() const {
    const std::size_t after = text_.find_first_not_of(" \t", at_ + word().size());
    return after != std::string_view::npos && after > at_ && text_[after] == ':' ? after : 0;
  }
  Error unclosed(std::size_t line, std::string_view what) const {
    return document_.fault(line, "this ", what, " is never closed; is the file cut short?");
  }

  /// `*COUNT { a: 1,2,3 }`, whose numbers are read only if they are wanted.
  Result<Value> read_array() {
    const std::size_t line = line_;
    at_ += word().size();
    if (peek() != '{') return document_.fault(line_, "expected \"{\" after an array's length");
    ++at_;
    if (peek() == 'a' && colon() != 0) at_ = colon() + 1;
    const std::size_t start = at_;
    do {
      advance_to(text_.find_first_of(";}", at_));
    } while (peek() != 0 && text_[at_] != '}');
    if (at_ == text_.size()) return unclosed(line, "array");
    return Value{.kind = Value::Kind::text_array, .bytes = text_.substr(start, at_++ - start)};
  }

  Result<Value> read_value() {
    if (text_[at_] == '*') return read_array();
    Value value{.kind = Value::Kind::text};
    if (text_[at_] == '"') {
      const std::size_t end = text_.find('"', at_ + 1);
      if (end == std::string_view::npos) return unclosed(line_, "string");
      value.bytes = text_.substr(at_ + 1, end - at_ - 1);
      advance_to(end + 1);
      return value;
    }
    value.bytes = word();
    if (value.bytes.empty()) return document_.fault(line_, "unexpected ", Quoted{text_.substr(at_, 1)});
    at_ += value.bytes.size();
    if (parse_number(value.bytes, value)) value.kind = Value::Kind::number;
    return value;
  }

  Status read_children(Record& parent, std::size_t depth) {
    for (char next = peek(); next != (depth == 1 ? 0 : '}'); next = peek()) {
      if (next == 0) return unclosed(parent.place, "record");
      if (colon() == 0) {
        return document_.fault(line_, "expected a name and a colon, not ",
                               Quoted{text_.substr(at_, std::max<std::size_t>(word().size(), 1))});
      }
      LISSOM_TRY(document_.make_room(line_, depth));
      Record& record = parent.children.emplace_back(Record{word(), line_});
      at_ = colon() + 1;
      for (next = peek(); next != 0 && next != '{' && next != '}' && colon() == 0; next = peek()) {
        LISSOM_TRY(document_.make_room(line_, 0));
        LISSOM_LET(value, read_value());
        record.values.push_back(value);
      }
      if (next == 0 && record.values.empty()) return unclosed(record.place, "record");
      if (next != '{') continue;
      ++at_;
      LISSOM_TRY(read_children(record, depth + 1));
      ++at_;
    }
    return {};
  }

  Document& document_;
  std::string_view text_;
  std::size_t at_ = 0, line_ = 1;
};

Status Document::parse_text() { return TextParser(*this).parse(); }

}  // namespace lissom::fbx
