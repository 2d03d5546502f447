// What docs/installing.md tells users to write while the macros of windows.h, Xlib or Qt are defined.
// tools/lint/headers.py compiles this file after each set of macros.
#include <lissom/character.hpp>
#include <lissom/node.hpp>

namespace {

struct PassThrough {
  static constexpr std::string_view name = "pass_through", doc = "Shows its input.";
  struct Settings {
    lissom::NodeRef input;
  };
  using State = lissom::NoState;

  static void describe(lissom::Fields& fields, Settings& settings) { fields.input(settings.input); }
  static lissom::PoseId emit_tasks(const Settings& settings, const State& /*state*/, lissom::TaskPass& pass) {
    return pass.pose_of(settings.input);
  }
};

}  // namespace

constexpr auto task_hook_of(const lissom::NodeType& type) {
#include <lissom/detail/push_macros.hpp>
  return type.emit;
#include <lissom/detail/pop_macros.hpp>
}
static_assert(task_hook_of(lissom::node_type<PassThrough>()) != nullptr);
static_assert((lissom::math::min)(1, 2) == 1 && (lissom::math::max)(1, 2) == 2);

std::size_t count_slots(const lissom::Graph& graph) { return graph.slot_names().size(); }

float height(const lissom::Bounds& bounds) { return bounds.max.y - bounds.min.y; }

lissom::VoidResult run(lissom::Character& character) {
  if (auto status = character.set("speed", 4); !status) return status;
  return character.tick(1.0F / 60);
}
