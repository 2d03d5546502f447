#include "lissom/c/inspector.h"

#include "capi/objects.hpp"

using namespace lissom;
using namespace lissom::capi;

namespace {

static_assert(static_cast<int>(DebugShape::Kind::capsule) == LISSOM_SHAPE_CAPSULE);

class HostInspector final : public Inspector {
 public:
  explicit HostInspector(const lissom_inspector& host) : host_(host) {}

  void node(std::string_view name, std::string_view type, float weight) override {
    if (host_.node != nullptr)
      host_.node(host_.user, NullTerminated(name).c_str(), NullTerminated(type).c_str(), weight);
  }
  void link(std::string_view input, float weight) override {
    if (host_.link != nullptr) host_.link(host_.user, NullTerminated(input).c_str(), weight);
  }
  void number(std::string_view key, double value) override {
    if (host_.number != nullptr) host_.number(host_.user, NullTerminated(key).c_str(), value);
  }
  void text(std::string_view key, std::string_view value) override {
    if (host_.text != nullptr)
      host_.text(host_.user, NullTerminated(key).c_str(), NullTerminated(value).c_str());
  }
  void share(std::string_view name, float weight) override {
    if (host_.share != nullptr) host_.share(host_.user, NullTerminated(name).c_str(), weight);
  }
  void shape(const DebugShape& shape) override {
    if (host_.shape == nullptr) return;
    const NullTerminated role(shape.role);
    const lissom_debug_shape converted{role.c_str(),  static_cast<lissom_shape_kind>(shape.kind),
                                       shape.index,   to_c(shape.a),
                                       to_c(shape.b), to_c(shape.rotation),
                                       shape.size};
    host_.shape(host_.user, &converted);
  }

 private:
  lissom_inspector host_;
};

}  // namespace

lissom_status lissom_character_inspect(lissom_context* context, lissom_character character,
                                       const lissom_inspector* inspector) {
  return with(context, character, {inspector}, [&](const Character& self) -> Status {
    LISSOM_LET(chosen, options_of(inspector));
    HostInspector host(chosen);
    const InCallback scope(context);
    return self.inspect(host);
  });
}
