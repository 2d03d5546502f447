#pragma once
// FBX as a tree of records, whether it came as binary or as text.
#include <span>
#include <string_view>
#include <vector>

#include "authoring/import/limits.hpp"

namespace lissom::fbx {

struct Value {
  enum class Kind : std::uint8_t { number, text, text_array, raw_array, deflated_array };

  Kind kind = Kind::number;
  char element = 0;         ///< Of a binary array: 'f', 'd', 'i', 'l', or a letter for bytes.
  std::uint32_t count = 0;  ///< Of a binary array.
  double number = 0;
  std::int64_t integer = 0;  ///< The same number, where a double would lose an id's last digits.
  std::string_view bytes;    ///< Text, or an array that is yet to be decoded; a view of the file.
};

struct Record {
  std::string_view name;
  std::size_t place = 0;  ///< The line, or in a binary file the byte.
  std::vector<Value> values;
  std::vector<Record> children;

  /// The first of that name, or an empty record.
  const Record& child(std::string_view child_name) const;
  explicit operator bool() const { return !name.empty(); }
  /// A missing value reads as 0 or as empty text.
  const Value& operator[](std::size_t index) const;
};

/// Holds views of the file's bytes. Its errors start with the path and place.
class Document {
 public:
  Document(std::string_view path, std::string_view bytes) : path_(path), bytes_(bytes) {}

  /// Fails on versions before 7.
  Status parse();

  const Record& root() const { return root_; }
  bool is_binary() const { return binary_; }
  std::int64_t version() const { return version_; }
  ImportBudget& budget() { return budget_; }

  /// Decodes a record's array into doubles or 64-bit integers. An empty record gives none.
  template <class Number>
  Result<std::vector<Number>> array(const Record& record);

  Error placed(std::size_t place, const Error& error) const;
  Status placed(std::size_t place, const Status& status) const {
    return status ? status : placed(place, status.error());
  }
  template <class... Parts>
  Error fault(std::size_t place, const Parts&... parts) const {
    return placed(place, Error(ErrorCode::bad_input, parts...));
  }

 private:
  friend class BinaryParser;
  friend class TextParser;

  Status parse_binary();
  Status parse_text();
  Status accept_version(std::int64_t version);
  /// Counts a new record, or with a depth of 0 a new value, against the limits.
  Status make_room(std::size_t place, std::size_t depth);
  std::uint64_t read_unsigned(std::string_view bytes) const;
  /// `type` is FBX's letter for a number of that many bytes.
  Value read_number(std::string_view bytes, char type) const;

  std::string_view path_, bytes_;
  Record root_;
  bool binary_ = false, big_endian_ = false;
  std::int64_t version_ = 0;
  ImportBudget budget_;
};

/// The bytes in a number of FBX's type `type`; 0 if there is no such type.
std::size_t size_of_type(char type);
/// Rounds towards zero; what does not fit gives 0.
std::int64_t to_integer(double number);
/// Fails if `word` is no number.
bool parse_number(std::string_view word, Value& value);

}  // namespace lissom::fbx
