#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Inertial {
  static constexpr std::string_view name = "inertial";
  static constexpr std::string_view doc =
      "Smooths the cuts under it by letting the difference in pose and velocity decay. A cut is a "
      "transition, a "
      "choice or a montage with no blend time, a mirror that switches, or a seek. Bones that did not jump "
      "play on "
      "as they were.";
  struct Settings {
    NodeRef input;
    Expression duration = 0.2F, on_change;
  };
  struct State {
    float watched = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.expression({"duration", "Seconds that the difference takes to decay; 0 lets cuts through."},
                      settings.duration);
    fields.expression({"on_change",
                       "Also starts a blend whenever this changes, for a jump such as a weight that is "
                       "switched. It may be a trigger."},
                      settings.on_change);
  }

  static void prepare(Settings& /*settings*/, NodeBuilder& builder) {
    builder.allow_replay();
    builder.reserve_inertial_blend(true);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const float seconds = pass.get(settings.duration), watched = pass.get(settings.on_change);
    if (std::exchange(state.watched, watched) != watched) pass.start_inertial_blend(seconds);
    if (seconds > 0) pass.catch_cuts(seconds);
    pass.give(settings.input, 1);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    return pass.pose_of(settings.input);
  }

  static void inspect(const Settings& /*settings*/, const State& /*state*/, InspectPass& pass) {
    if (pass.inertial_progress() < 1) pass.out.number("progress", pass.inertial_progress());
  }
};

}  // namespace

extern const NodeType inertial_node = node_type<Inertial>();

}  // namespace lissom
