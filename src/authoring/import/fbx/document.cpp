#include "authoring/import/fbx/document.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "authoring/import/decimal.hpp"
#include "authoring/io/files.hpp"
#include "authoring/io/inflate.hpp"
#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// Calls `use` with each word of a list in text until it returns false.
template <class Use>
void each_word(std::string_view list, const Use& use) {
  const auto parts = [](char c) { return c == ',' || c == ';' || static_cast<unsigned char>(c) <= ' '; };
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t start = at;
    while (at < list.size() && !parts(list[at])) ++at;
    if (at > start) {
      if (!use(list.substr(start, at - start))) return;
    } else {
      at = list[at] == ';' ? list.find_first_of("\r\n", at) : at + 1;
    }
  }
}

}  // namespace

const Record& Record::child(std::string_view child_name) const {
  static const Record none;
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? none : *found;
}

const Value& Record::operator[](std::size_t index) const {
  static constexpr Value none;
  return index < values.size() ? values[index] : none;
}

std::size_t size_of_type(char type) {
  switch (type | 0x20) {
    case 'b':
    case 'c':
    case 'z': return 1;
    case 'y': return 2;
    case 'i':
    case 'f': return 4;
    case 'l':
    case 'd': return 8;
    default: return 0;
  }
}

std::int64_t to_integer(double number) {
  return std::fabs(number) < 9e18 ? static_cast<std::int64_t>(number) : 0;
}

bool parse_number(std::string_view word, Value& value) {
  // Exporters on Windows write "1.#INF", "-1.#IND" and "1.#QNAN" for the broken numbers of a mesh.
  const bool is_broken = word.starts_with("1.#") || word.starts_with("-1.#");
  const std::optional<double> number = is_broken ? std::optional<double>(NAN) : parse_decimal(word);
  if (!number) return false;
  value.number = *number;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value.integer);
  if (error != std::errc{} || end != word.data() + word.size()) value.integer = to_integer(*number);
  return true;
}

Status Document::parse() {
  binary_ = bytes_.starts_with("Kaydara FBX Binary");
  LISSOM_TRY(binary_ ? parse_binary() : parse_text());
  // Text has no mark at its end, so the last section that matters stands in for one.
  for (const std::string_view part : {"Objects", binary_ ? "Objects" : "Connections"}) {
    if (!root_.child(part))
      return Error(ErrorCode::bad_input, path_, ": the file has no ", part, " section; is it cut short?");
  }
  return {};
}

Status Document::accept_version(std::int64_t version) {
  version_ = version;
  if (version >= 7000) return {};
  return Error(ErrorCode::unsupported, path_, ": this is FBX ", version / 1000, ".", version / 100 % 10,
               " (version ", version,
               "), and only FBX 7 is read; export it again as FBX 2011 or later, or upgrade it with "
               "Autodesk's FBX Converter");
}

Status Document::make_room(std::size_t place, std::size_t depth) {
  if (depth > max_import_nesting) {
    return placed(place,
                  Error(ErrorCode::over_limit, "records nest deeper than the limit of ", max_import_nesting));
  }
  // Twice the size of each, as their lists grow by doubling.
  return placed(place, budget_.take_bytes(1, depth > 0 ? 160 : 80, "its records"));
}

Error Document::placed(std::size_t place, const Error& error) const {
  return error.in(path_, binary_ ? ": byte " : ":", place);
}

std::uint64_t Document::read_unsigned(std::string_view bytes) const {
  const std::size_t size = bytes.size();
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < size; ++i)
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : size - 1 - i]);
  return bits;
}

Value Document::read_number(std::string_view bytes, char type) const {
  const std::size_t size = bytes.size();
  const std::uint64_t bits = read_unsigned(bytes);
  Value value;
  if ((type | 0x20) == 'f' || (type | 0x20) == 'd') {
    value.number =
        size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
    value.integer = to_integer(value.number);
  } else {
    const std::size_t spare = 64 - 8 * std::max<std::size_t>(size, 1);
    value.integer = static_cast<std::int64_t>(bits << spare) >> spare;
    value.number = static_cast<double>(value.integer);
  }
  return value;
}

template <class Number>
Result<std::vector<Number>> Document::array(const Record& record) {
  std::vector<Number> numbers;
  const auto add = [&](const Value& value) {
    if constexpr (std::is_integral_v<Number>) {
      numbers.push_back(value.integer);
    } else {
      numbers.push_back(value.number);
    }
  };
  const auto reserve = [&](std::uint64_t count) -> Status {
    LISSOM_TRY(placed(record.place, budget_.take_bytes(count, sizeof(Number), record.name)));
    numbers.reserve(static_cast<std::size_t>(count));
    return {};
  };
  const Value& list = record[0];
  if (list.kind == Value::Kind::text_array) {
    std::uint64_t count = 0;
    each_word(list.bytes, [&](std::string_view) { return ++count > 0; });
    LISSOM_TRY(reserve(std::max<std::uint64_t>(count, list.bytes.size() / 64)));
    std::string_view bad;
    each_word(list.bytes, [&](std::string_view word) {
      Value value;
      if (!parse_number(word, value)) bad = word;
      add(value);
      return bad.empty();
    });
    if (!bad.empty()) return fault(record.place, record.name, ": expected a number, not ", Quoted{bad});
  } else if (list.kind == Value::Kind::raw_array || list.kind == Value::Kind::deflated_array) {
    LISSOM_TRY(reserve(list.count));
    const std::size_t size = size_of_type(list.element);
    std::string_view raw = list.bytes;
    Bytes inflated;
    // Deflate shrinks nothing more than 1032 times, so a false count costs no memory.
    if (list.kind == Value::Kind::deflated_array && list.count > 0 &&
        list.count * size / 1032 <= raw.size()) {
      inflated.resize(list.count * size);
      raw = inflate_zlib(bytes_of(raw), inflated) ? as_text(inflated) : "";
    }
    if (raw.size() < list.count * size) return fault(record.place, record.name, ": the array is damaged");
    for (std::size_t i = 0; i < list.count; ++i) add(read_number(raw.substr(i * size, size), list.element));
  } else {
    LISSOM_TRY(reserve(record.values.size()));
    for (const Value& value : record.values) add(value);
  }
  return numbers;
}

template Result<std::vector<double>> Document::array(const Record&);
template Result<std::vector<std::int64_t>> Document::array(const Record&);

}  // namespace lissom::fbx
