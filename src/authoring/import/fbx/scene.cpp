#include "authoring/import/fbx/scene.hpp"

#include <algorithm>

#include "authoring/io/text.hpp"
#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// A property is its name, two types, flags, and then its values.
constexpr std::size_t first_value = 4;

/// Binary files have "Name\0\1Class", and text files "Class::Name".
std::string without_class(std::string name, bool binary) {
  if (const std::size_t end = name.find(std::string_view("\0\1", 2)); end != std::string::npos)
    return name.erase(end);
  const std::size_t start = binary ? std::string::npos : name.find("::");
  return start == std::string::npos ? name : name.substr(start + 2);
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const Record& property : owner.child("Properties70").children) own_[property[0].bytes] = &property;
}

const Record* Properties::find(std::string_view name) const {
  const auto found = own_.find(name);
  if (found != own_.end() && found->second->values.size() > first_value) return found->second;
  return defaults_ ? defaults_->find(name) : nullptr;
}

double Properties::number(std::string_view name, double otherwise) const {
  return triple(name, otherwise)[0];
}

std::int64_t Properties::integer(std::string_view name, std::int64_t otherwise) const {
  const Record* property = find(name);
  return property ? (*property)[first_value].integer : otherwise;
}

Triple Properties::triple(std::string_view name, double otherwise) const {
  const Record* property = find(name);
  if (!property) return {otherwise, otherwise, otherwise};
  return {(*property)[first_value].number, (*property)[first_value + 1].number,
          (*property)[first_value + 2].number};
}

std::vector<const Object*> Object::all(std::string_view kind, std::string_view type) const {
  std::vector<const Object*> found;
  for (const Link& link : sources) {
    if (link.object->is(kind, type)) found.push_back(link.object);
  }
  return found;
}

const Object* Object::first(std::string_view kind, std::string_view type) const {
  const auto found =
      std::ranges::find_if(sources, [&](const Link& link) { return link.object->is(kind, type); });
  return found == sources.end() ? nullptr : found->object;
}

std::string Scene::text(const Value& value) const {
  if (document.is_binary()) return to_valid_utf8(value.bytes);
  static constexpr std::pair<std::string_view, char> escapes[] = {
      {"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
  std::string plain;
  for (std::string_view rest = value.bytes; !rest.empty();) {
    const auto* escape =
        std::ranges::find_if(escapes, [&](const auto& pair) { return rest.starts_with(pair.first); });
    const bool escaped = escape != std::end(escapes);
    plain += escaped ? escape->second : rest[0];
    rest.remove_prefix(escaped ? escape->first.size() : 1);
  }
  return plain;
}

Status Scene::read() {
  const Record& root = document.root();
  const Record& header = root.child("FBXHeaderExtension");
  // Newer files may opt in to a shorter tick, and 127 says that they do not.
  const Record& clock = header.child("OtherFlags").child("TCDefinition");
  if (clock && header.child("FBXHeaderVersion")[0].integer >= 1004 ? clock[0].integer != 127
                                                                   : document.version() >= 8000) {
    ticks_per_second = 141'120'000;
  }
  settings = Properties(root.child("GlobalSettings"), nullptr);
  for (const Record& type : root.child("Definitions").children) {
    templates[type[0].bytes] = Properties(type.child("PropertyTemplate"), nullptr);
  }
  std::map<std::int64_t, Object*> by_id;
  for (const Record& record : root.child("Objects").children) {
    LISSOM_TRY(document.placed(record.place, document.budget().take_bytes(1, 256, "its objects")));
    const auto defaults = templates.find(record.name);
    objects.push_back({record, without_class(text(record[1]), document.is_binary()),
                       Properties(record, defaults == templates.end() ? nullptr : &defaults->second)});
    by_id.emplace(record[0].integer, &objects.back());
  }
  by_id.erase(0);  // The scene's root.
  for (const Record& connection : root.child("Connections").children) {
    const std::string_view type = connection[0].bytes;
    const auto source = by_id.find(connection[1].integer), destination = by_id.find(connection[2].integer);
    if ((type != "OO" && type != "OP") || source == by_id.end() || destination == by_id.end()) continue;
    destination->second->sources.push_back({source->second, connection[3].bytes});
    source->second->destinations.push_back({destination->second, connection[3].bytes});
  }
  return {};
}

}  // namespace lissom::fbx
