#pragma once
#include "lissom/node.hpp"

/// A node that keeps a bone turning, as a wheel or a propeller does.
struct Spin {
  static constexpr std::string_view name = "spin", doc = "Keeps a bone turning about one of its own axes.";

  /// All characters share the settings.
  struct Settings {
    lissom::NodeRef input;
    lissom::CompactIndex bone;
    lissom::Vec3 axis{0, 1, 0};
    lissom::Expression speed = 1;
  };
  /// Each character has its own state. It is plain data, so snapshots and reloading need no code.
  struct State {
    float turns = 0;
  };

  static void describe(lissom::Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(lissom::required("bone", "What turns."), settings.bone);
    fields.vector({"axis", "In the bone's own space."}, settings.axis);
    fields.expression({"speed", "Turns a second."}, settings.speed);
  }

  static void prepare(Settings& settings, lissom::NodeBuilder& builder) {
    builder.reserve_events();
    settings.axis = normalized(settings.axis);
  }

  /// The update advances the angle, whether or not a pose is computed.
  static void weigh(const Settings& settings, State& state, lissom::WeightPass& pass) {
    const float turns = state.turns + pass.get(settings.speed) * pass.dt();
    state.turns = turns - std::floor(turns);
    if (turns != state.turns) pass.fire("turned");
    pass.give(settings.input, 1);
  }

  static void evaluate(const Settings& settings, const State& state, lissom::PosePass& pass) {
    if (!pass.pose.has(settings.bone)) return;  // The current LOD leaves this bone out.
    const lissom::Quat turn = axis_angle(settings.axis, lissom::math::radians(360 * state.turns));
    pass.pose.set_rotation(settings.bone, normalized(pass.pose.rotation(settings.bone) * turn));
  }
};
