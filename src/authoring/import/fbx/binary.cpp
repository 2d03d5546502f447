#include "authoring/import/fbx/document.hpp"
#include "base/try.hpp"

namespace lissom::fbx {

class BinaryParser {
 public:
  explicit BinaryParser(Document& document) : document_(document), bytes_(document.bytes_) {}

  Status parse() {
    LISSOM_LET(header, take(27, bytes_.size()));
    document_.big_endian_ = header[22] != 0;
    LISSOM_TRY(
        document_.accept_version(static_cast<std::int64_t>(document_.read_unsigned(header.substr(23)))));
    word_ = document_.version() >= 7500 ? 8 : 4;
    return read_children(document_.root_, bytes_.size(), 1);
  }

 private:
  Error cut_short(std::size_t end) const {
    return document_.fault(at_,
                           end == bytes_.size() ? "the file is cut short" : "a record runs past its end");
  }
  Result<std::string_view> take(std::uint64_t size, std::size_t end) {
    if (size > end - at_) return cut_short(end);
    const std::string_view part = bytes_.substr(at_, static_cast<std::size_t>(size));
    at_ += part.size();
    return part;
  }
  Result<std::string_view> take_counted(std::size_t end) {
    LISSOM_LET(size, take(4, end));
    return take(document_.read_unsigned(size), end);
  }

  Result<Value> read_value(std::size_t end) {
    LISSOM_LET(code, take(1, end));
    const char type = code[0];
    if (type == 'S' || type == 'R') {
      LISSOM_LET(text, take_counted(end));
      return Value{.kind = Value::Kind::text, .bytes = text};
    }
    if (size_of_type(type) == 0) return document_.fault(at_ - 1, "a value of unknown type ", Quoted{code});
    if (type < 'a') {
      LISSOM_LET(number, take(size_of_type(type), end));
      return document_.read_number(number, type);
    }
    LISSOM_LET(header, take(8, end));
    LISSOM_LET(items, take_counted(end));
    return Value{.kind = document_.read_unsigned(header.substr(4)) == 0 ? Value::Kind::raw_array
                                                                        : Value::Kind::deflated_array,
                 .element = type,
                 .count = static_cast<std::uint32_t>(document_.read_unsigned(header.substr(0, 4))),
                 .bytes = items};
  }

  /// A list ends with a header of zeros, or with its parent if it has one.
  Status read_children(Record& parent, std::size_t end, std::size_t depth) {
    while (at_ < end || depth == 1) {
      const std::size_t place = at_;
      LISSOM_LET(header, take(3 * word_ + 1, end));
      const std::uint64_t stated_end = document_.read_unsigned(header.substr(0, word_));
      if (stated_end == 0) break;
      if (stated_end > end || stated_end < at_) return cut_short(end);
      const auto own_end = static_cast<std::size_t>(stated_end);
      LISSOM_TRY(document_.make_room(place, depth));
      LISSOM_LET(name, take(static_cast<unsigned char>(header.back()), own_end));
      Record& record = parent.children.emplace_back(Record{name, place});
      for (std::uint64_t left = document_.read_unsigned(header.substr(word_, word_)); left > 0; --left) {
        LISSOM_TRY(document_.make_room(place, 0));
        LISSOM_LET(value, read_value(own_end));
        record.values.push_back(value);
      }
      LISSOM_TRY(read_children(record, own_end, depth + 1));
      at_ = own_end;
    }
    return {};
  }

  Document& document_;
  std::string_view bytes_;
  std::size_t at_ = 0, word_ = 4;
};

Status Document::parse_binary() { return BinaryParser(*this).parse(); }

}  // namespace lissom::fbx
