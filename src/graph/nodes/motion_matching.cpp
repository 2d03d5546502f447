#include "graph/matching/player.hpp"

namespace lissom {
namespace {

struct MotionMatching {
  static constexpr std::string_view name = "motion_matching";
  static constexpr std::string_view doc =
      "Plays whichever frames of raw takes best fit the pose so far and the wanted movement, and hands out "
      "root "
      "motion. See motion-matching.md.";
  using Settings = matching::MatchingNode;
  using State = matching::PlayerState;

  static const matching::Stretch& stretch_of(const Settings& node, const State& state) {
    return node.database.stretches[state.match.stretch];
  }

  static void describe(Fields& fields, Settings& node) { node.settings.describe(fields); }
  static void prepare(Settings& node, NodeBuilder& builder) { node.prepare(builder); }
  static void weigh(const Settings& node, State& state, WeightPass& pass) {
    matching::update(node, state, pass);
  }

  static void change_motion(const Settings& /*node*/, State& state, MotionPass& pass) {
    pass.motion = state.follows_capsule != 0 ? RootMotion{} : state.step;
  }

  static PoseId emit(const Settings& node, const State& state, TaskPass& pass) {
    if (state.match.cause == matching::SearchCause::none) return pass.rest();
    return pass.modify(pass.clip(node.played[stretch_of(node, state).clip], state.match.playhead));
  }

  static bool reads_transform(const Settings& /*node*/) { return true; }

  static void evaluate(const Settings& node, const State& state, PosePass& pass) {
    matching::place(node, state, pass);
  }

  static void change_curves(const Settings& node, const State& state, CurvePass& pass) {
    if (stretch_of(node, state).mirrored != 0) node.curves.swap(pass);
  }

  static void inspect(const Settings& node, const State& state, InspectPass& pass) {
    matching::explain(node, state, pass);
  }

  static bool is_valid(const Settings& node, const State& state, const NodePass& /*pass*/) {
    return matching::is_sound(node, state);
  }

  static void carry_over(const Settings& node, State& state, const Settings& old, const State& old_state) {
    matching::carry_over(node, state, old, old_state);
  }
};

}  // namespace

extern const NodeType motion_matching_node = node_type<MotionMatching>();

}  // namespace lissom
