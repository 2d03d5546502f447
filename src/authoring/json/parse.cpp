#include "authoring/json/parse.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string>

#include "base/try.hpp"

namespace lissom {
namespace {

constexpr std::size_t max_text_size = std::size_t{1} << 30;
constexpr std::size_t max_values = 32'000'000;

/// The parser skips comments but refuses trailing commas, so those become spaces first.
void blank_trailing_commas(std::string& text) {
  std::size_t comma = std::string::npos;
  char previous = '[';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') continue;
    if (letter == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
      const bool block = text[at + 1] == '*';
      at = block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
      if (at == std::string::npos) return;
      at += block ? 1 : 0;
      continue;
    }
    if ((letter == ']' || letter == '}') && comma != std::string::npos) text[comma] = ' ';
    comma = letter == ',' && previous != '[' && previous != '{' ? at : std::string::npos;
    previous = letter;
    if (letter == '"') {
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    }
  }
}

/// Tells the builder how far the parser has read, which its events do not.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** reached;

  reference operator*() const { return *at; }
  Cursor& operator++() {
    *reached = at++;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }
};

/// Keeps a list of entries for each depth; end to end, they are in breadth-first order.
class Builder {
 public:
  explicit Builder(const char* start) : reached(start), counted_(start) {}

  bool null() { return add(JsonKind::null); }
  bool boolean(bool value) { return add(JsonKind::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*spelling*/) { return number(value); }
  bool string(const std::string& value) { return add(JsonKind::string, store(value), value.size()); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonKind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& name) {
    next_ = {.line = line(), .key_at = store(name), .key_size = static_cast<std::uint32_t>(name.size())};
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& failure) {
    std::string cause = failure.what();
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
    if (const std::size_t echo = cause.find("; last read"); echo != std::string::npos) cause.erase(echo);
    error = Error(ErrorCode::bad_input, "not valid JSON: ", cause);
    return false;
  }

  void copy(Json value, bool is_member, Json left_out, const std::function<std::uint32_t(Json)>& line_of) {
    if (is_member) key(std::string(value.key()));
    next_.line = line_of(value);
    switch (value.kind()) {
      case JsonKind::boolean: boolean(value.boolean()); return;
      case JsonKind::number: number(value.number()); return;
      case JsonKind::string: string(std::string(value.string())); return;
      case JsonKind::array:
      case JsonKind::object: open(value.kind()); break;
      default: null(); return;
    }
    for (const Json item : value) {
      if (!left_out || item.key().data() != left_out.key().data())
        copy(item, value.is(JsonKind::object), {}, line_of);
    }
    close();
  }

  std::uint32_t line() {
    for (; counted_ < reached; ++counted_) {
      if (*counted_ == '\n' || (*counted_ == '\r' && counted_[1] != '\n')) ++line_;
    }
    return line_;
  }

  std::vector<std::byte> block() {
    const std::uint32_t sizes[2] = {static_cast<std::uint32_t>(count_),
                                    static_cast<std::uint32_t>(text_.size())};
    std::vector<std::byte> bytes(sizeof sizes + count_ * sizeof(DocumentEntry) + text_.size());
    std::memcpy(bytes.data(), sizes, sizeof sizes);
    std::byte* next = bytes.data() + sizeof sizes;
    std::uint32_t claimed = 1;
    for (const auto& level : levels_) {
      for (DocumentEntry entry : level) {
        if (entry.kind >= JsonKind::array) entry.first = std::exchange(claimed, claimed + entry.count);
        std::memcpy(next, &entry, sizeof entry);
        next += sizeof entry;
      }
    }
    std::memcpy(next, text_.data(), text_.size());
    return bytes;
  }

  const char* reached;
  Error error;

 private:
  std::uint32_t store(const std::string& value) {
    const auto at = static_cast<std::uint32_t>(text_.size());
    text_.append(value).push_back('\0');
    return at;
  }
  bool number(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return add(JsonKind::number, static_cast<std::uint32_t>(bits), bits >> 32);
  }
  bool add(JsonKind kind, std::uint32_t first = 0, std::uint64_t count = 0) {
    if (++count_ > max_values) return refuse("more than ", max_values, " values");
    DocumentEntry entry = std::exchange(next_, {});
    entry.kind = kind;
    entry.first = first;
    entry.count = static_cast<std::uint32_t>(count);
    if (entry.line == 0) entry.line = line();
    if (depth_ > 0) ++levels_[depth_ - 1].back().count;
    levels_[depth_].push_back(entry);
    return true;
  }
  bool open(JsonKind kind) {
    return add(kind) && (++depth_ <= max_json_depth || refuse("nested more than ", max_json_depth, " deep"));
  }
  bool close() {
    --depth_;
    return true;
  }
  bool refuse(std::string_view before, std::size_t limit, std::string_view after) {
    error = Error(ErrorCode::over_limit, "the JSON is over a limit: ", before, limit, after);
    return false;
  }

  std::vector<DocumentEntry> levels_[max_json_depth + 1];
  std::string text_ = std::string(1, '\0');  // The empty key of items that have none.
  DocumentEntry next_;
  const char* counted_;
  std::size_t depth_ = 0, count_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace

Result<Document> Document::parse(std::string_view text, std::string_view file) {
  if (text.size() > max_text_size)
    return Error(ErrorCode::over_limit, file, ": JSON text is limited to 1 GiB");
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    return Error(ErrorCode::bad_input, file, ":1: the file is empty");
  }
  std::string strict(text);
  blank_trailing_commas(strict);
  Builder builder(strict.data());
  const Cursor first{strict.data(), &builder.reached}, last{strict.data() + strict.size(), &builder.reached};
  if (!nlohmann::json::sax_parse(first, last, &builder, nlohmann::json::input_format_t::json, true, true)) {
    return builder.error.in(file, ":", builder.line());
  }
  Document document;
  document.block_ = builder.block();
  LISSOM_LET(root, Json::open(document.block_));
  document.root_ = root;
  return document;
}

Document Document::copy(Json root, std::string_view left_out,
                        const std::function<std::uint32_t(Json)>& line_of) {
  Builder builder("");
  builder.copy(root, false, left_out.empty() ? Json() : root[left_out], line_of);
  Document document;
  document.block_ = builder.block();
  document.root_ = *Json::open(document.block_);
  return document;
}

}  // namespace lissom
