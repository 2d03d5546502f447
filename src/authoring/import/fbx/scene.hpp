#pragma once
// A document's objects, with their properties and the connections between them.
#include <array>
#include <deque>
#include <map>
#include <string>

#include "authoring/import/fbx/document.hpp"
#include "lissom/skeleton.hpp"

namespace lissom::fbx {

using Triple = std::array<double, 3>;

inline Vec3 to_vector(const Triple& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

class Properties {
 public:
  Properties() = default;
  /// `defaults`, which may be null, is the file's template for that kind of object.
  Properties(const Record& owner, const Properties* defaults);

  /// Null if neither the object nor its template has it.
  const Record* find(std::string_view name) const;
  double number(std::string_view name, double otherwise) const;
  std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
  Triple triple(std::string_view name, double otherwise) const;

 private:
  std::map<std::string_view, const Record*> own_;
  const Properties* defaults_ = nullptr;
};

struct Object;

struct Link {
  const Object* object;
  std::string_view property;  ///< Of the destination; empty for the object as a whole.
};

struct Object {
  const Record& record;
  std::string name;
  Properties properties;
  std::vector<Link> sources, destinations;  ///< What is connected to it, and what it is connected to.
  BoneIndex bone;                           ///< Of a Model.

  /// As in "Deformer", "Skin". An empty `type` matches any.
  bool is(std::string_view kind, std::string_view type = {}) const {
    return record.name == kind && (type.empty() || record[2].bytes == type);
  }
  /// In the order of their connections.
  std::vector<const Object*> all(std::string_view kind, std::string_view type = {}) const;
  /// Null if there is none.
  const Object* first(std::string_view kind, std::string_view type = {}) const;
};

struct Scene {
  Document& document;
  std::map<std::string_view, Properties> templates;
  Properties settings;
  std::deque<Object> objects;  ///< In the file's order.
  double ticks_per_second = 46'186'158'000;

  /// Fills the rest from `document`.
  Status read();
  /// A string value as UTF-8, with the text format's escapes undone.
  std::string text(const Value& value) const;
};

}  // namespace lissom::fbx
