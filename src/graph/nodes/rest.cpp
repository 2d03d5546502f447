#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Rest {
  static constexpr std::string_view name = "rest", doc = "The skeleton's rest pose.";
  struct Settings {};
  using State = NoState;

  static void describe(Fields& /*fields*/, Settings& /*settings*/) {}
  static void prepare(Settings& /*settings*/, NodeBuilder& builder) { builder.allow_replay(); }

  static PoseId emit(const Settings& /*settings*/, const State& /*state*/, TaskPass& pass) {
    return pass.rest();
  }
};

}  // namespace

extern const NodeType rest_node = node_type<Rest>();

}  // namespace lissom
