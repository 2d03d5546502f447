#include "authoring/io/text.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <utf8/unchecked.h>

#include <iterator>

#include "authoring/io/files.hpp"

namespace lissom {

std::string decode_text(std::span<const std::byte> bytes) {
  rapidjson::MemoryStream file(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(file);
  if (in.GetType() == rapidjson::kUTF8) return to_valid_utf8(as_text(bytes).substr(in.HasBOM() ? 3 : 0));
  // RapidJSON's own buffer does arithmetic on a null pointer.
  struct {
    using Ch [[maybe_unused]] = char;
    void Put(char byte) { text += byte; }
    std::string text;
  } out;
  while (in.Peek() != 0 || in.Tell() < bytes.size()) {
    if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(in, out))
      rapidjson::UTF8<>::Encode(out, 0xFFFD);
  }
  return to_valid_utf8(out.text);
}

std::string to_valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(result));
  return result;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
  return result;
}

}  // namespace lissom
