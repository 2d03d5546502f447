#include "mocap/fbx_text.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>

#include "authoring/import/fbx/document.hpp"
#include "mocap/rigs.hpp"

namespace lissom::test {
namespace {

std::string ticks(double seconds) { return std::to_string(std::llround(seconds * 46'186'158'000.0)); }

std::string little_endian(std::uint64_t number, std::size_t size) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

std::string counted(const std::string& bytes) { return little_endian(bytes.size(), 4) + bytes; }

std::string deflated(const std::string& raw) {
  uLongf size = compressBound(raw.size());
  std::string packed(size, '\0');
  EXPECT_EQ(::compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                       reinterpret_cast<const Bytef*>(raw.data()), raw.size()),
            Z_OK);
  return packed.substr(0, size);
}

std::string binary_value(fbx::Document& document, const fbx::Record& record, const fbx::Value& value) {
  const auto bits = [](double number) { return little_endian(std::bit_cast<std::uint64_t>(number), 8); };
  if (value.kind == fbx::Value::Kind::number)
    return static_cast<double>(value.integer) == value.number ? 'L' + little_endian(value.integer, 8)
                                                              : 'D' + bits(value.number);
  if (value.kind == fbx::Value::Kind::text) {
    const std::string text(value.bytes);
    const std::size_t colons = text.find("::");
    return 'S' + counted(colons == std::string::npos
                             ? text
                             : text.substr(colons + 2) + '\0' + '\1' + text.substr(0, colons));
  }
  // The text form holds these floats' bits.
  const bool floats = record.name == "KeyAttrDataFloat";
  const std::vector<double> numbers = must(document.array<double>(record));
  std::string raw;
  for (const double number : numbers)
    raw += floats ? little_endian(fbx::to_integer(number), 4) : bits(number);
  return (floats ? 'f' : 'd') + little_endian(numbers.size(), 4) + little_endian(1, 4) +
         counted(deflated(raw));
}

void write_children(fbx::Document& document, const fbx::Record& parent, std::size_t word, std::string& out) {
  for (const fbx::Record& record : parent.children) {
    std::string values;
    for (const fbx::Value& value : record.values) values += binary_value(document, record, value);
    const std::size_t start = out.size();
    out += little_endian(0, word) + little_endian(record.values.size(), word) +
           little_endian(values.size(), word);
    out += little_endian(record.name.size(), 1) + std::string(record.name) + values;
    if (!record.children.empty()) write_children(document, record, word, out);
    out.replace(start, word, little_endian(out.size(), word));
  }
  out.append(3 * word + 1, '\0');
}

}  // namespace

std::string property(std::string_view name, std::string_view values) {
  return fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", name, values);
}

std::string array(std::string_view name, std::string_view numbers) {
  return fmt::format("{}: *{} {{\n a: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1, numbers);
}

int FbxText::add(std::string_view kind, std::string_view name, std::string_view type,
                 const std::string& properties, const std::string& records) {
  objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n{4}}}\n{5}}}\n", kind,
                         ++last_id, name, type, properties, records);
  return last_id;
}

int FbxText::node(std::string_view name, int parent, const std::string& properties) {
  connect(add("Model", name, "LimbNode", properties), parent);
  return last_id;
}

void FbxText::connect(int source, int destination, std::string_view destination_property) {
  connections += destination_property.empty()
                     ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, destination, destination_property);
}

void FbxText::animate(int target, std::string_view target_property, std::string_view channel,
                      const std::vector<FbxKey>& keys, int layer, const std::string& records) {
  const auto each = [&](std::string_view name, const std::function<std::string(const FbxKey&)>& write) {
    std::string list;
    for (const FbxKey& key : keys) list += (list.empty() ? "" : ",") + write(key);
    return array(name, list);
  };
  const int curve =
      add("AnimationCurve", "", "", "",
          each("KeyTime", [](const FbxKey& key) { return ticks(key.time); }) +
              each("KeyValueFloat", [](const FbxKey& key) { return std::to_string(key.value); }) +
              each("KeyAttrFlags", [](const FbxKey& key) { return std::to_string(key.flags); }) +
              each("KeyAttrDataFloat",
                   [](const FbxKey& key) {
                     return fmt::format("{},{},{},0", std::bit_cast<std::int32_t>(key.slope),
                                        std::bit_cast<std::int32_t>(key.next_slope), key.weights);
                   }) +
              each("KeyAttrRefCount", [](const FbxKey&) { return "1"; }) + records);
  const int curve_node = add("AnimationCurveNode", "", "", "");
  connect(curve, curve_node, fmt::format("d|{}", channel));
  connect(curve_node, layer);
  connect(curve_node, target, target_property);
}

std::string FbxText::text() const {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{ {} }} }}
Objects: {{
AnimationStack: 1, "AnimStack::take", "" {{ Properties70: {{ {}{} }} }}
AnimationLayer: 2, "AnimLayer::base", "" {{ }}
{}}}
Connections: {{
C: "OO",2,1
{}}}
)",
                     settings, property("LocalStart", ticks(start)), property("LocalStop", ticks(stop)),
                     objects, connections);
}

Model FbxText::model() const { return must(import_text(text(), "a.fbx")); }

std::string to_binary_fbx(std::string_view text, std::uint32_t version) {
  fbx::Document document("a.fbx", text);
  must(document.parse());
  std::string out = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + little_endian(version, 4);
  write_children(document, document.root(), version >= 7500 ? 8 : 4, out);
  return out;
}

}  // namespace lissom::test
