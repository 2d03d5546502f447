#include "graph/compile/compiler.hpp"
#include "graph/machine/inertia.hpp"
#include "graph/montage/montage_state.hpp"
#include "graph/update/updater.hpp"

namespace lissom {
namespace {

struct Slot {
  static constexpr std::string_view name = "slot",
                                    doc = "Blends the montages that play in a slot over its input.";
  struct Settings {
    NodeRef input;
    std::uint16_t index = 0;
    bool keep_running = false, inertial = false;
    std::string_view slot;
    Inertia inertia;
  };
  using State = Inertia::State;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    if (fields.text(required("slot", "The name that montages know it by."), settings.slot) &&
        settings.slot.empty() && fields.reading()) {
      fields.error("slot", Error(ErrorCode::bad_input, "a slot needs a name"));
    }
    fields.flag({"keep_running", "Lets the input's clocks run on while a montage hides it."},
                settings.keep_running);
    fields.flag(
        {"inertial", "Keeps the history for inertial montages that only a graph linked later declares."},
        settings.inertial);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    Compiler& compiler = Compiler::of(builder);
    settings.inertial |= compiler.has_inertial_montage(settings.slot);
    settings.index = compiler.add_slot({settings.slot, settings.inertial});
    if (settings.inertial) settings.inertia.prepare(builder);
    builder.reserve_poses(MontageGroup::max_fading + 3);
  }

  template <class Visit>
  static void each_play(const Settings& settings, const NodePass& pass, Visit visit) {
    for (const SlotPlay& play : tick_of(pass).plays) {
      if (play.clip != nullptr && play.slot == instance_of(pass).slots[settings.index]) visit(play);
    }
  }

  /// What the montages leave to the input, and what their own weights are multiplied by.
  struct Split {
    explicit Split(float total)
        : input(total > 1 - 1e-5F ? 0 : 1 - total), scale(input == 0 ? 1 / total : 1) {}
    float input, scale;
  };

  static Split split_of(const Settings& settings, const NodePass& pass) {
    float total = 0;
    each_play(settings, pass, [&](const SlotPlay& play) { total += play.weight; });
    return Split(total);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const Tick& tick = tick_of(pass);
    for (const SlotPlay& play : tick.plays) {
      if (play.clip == nullptr &&
          play.slot == tick.graph->slots[instance_of(pass).slots[settings.index]].group)
        Inertia::cut(state, pass, play.time);
    }
    if (settings.inertial) Inertia::advance(state, pass);
    if (tick.plays.empty()) return pass.give(settings.input, 1);

    float moving = 0;
    each_play(settings, pass, [&](const SlotPlay& play) { moving += play.mean_weight; });
    const Split motion(moving), pose = split_of(settings, pass);
    if (tick.root_motion == RootMotionMode::everything || tick.root_motion == RootMotionMode::montages) {
      each_play(settings, pass, [&](const SlotPlay& play) {
        updater_of(pass).add_motion(play.motion, updater_of(pass).weights().shared(0, motion.scale));
      });
    }
    pass.give(settings.input, pose.input, motion.input);
    // Some LOD may show the input alone, and clocks must not depend on which is in use.
    if (pose.input == 0 && (settings.keep_running || node_of(pass).max_lod < max_lods))
      pass.keep_running(settings.input, motion.input);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const Split split = split_of(settings, pass);
    PoseId pose = split.input > 0 ? pass.pose_of(settings.input) : PoseId();
    if (split.input < 1) {
      WeightedPose poses[MontageGroup::max_fading + 2] = {{pose, split.input}};
      std::size_t count = pose ? 1 : 0;
      each_play(settings, pass, [&](const SlotPlay& play) {
        if (play.weight > 0 && count < std::size(poses))
          poses[count++] = {pass.clip(play.clip, play.time), play.weight * split.scale};
      });
      pose = pass.blend({poses, count});
    }
    return settings.inertial ? pass.modify(pose) : pose;
  }

  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    settings.inertia.evaluate(state, pass);
  }
  static void change_curves(const Settings& settings, const State& /*state*/, CurvePass& pass) {
    settings.inertia.change_curves(state_of<State>(pass), pass);
  }
  static bool is_valid(const Settings& settings, const State& state, const NodePass& /*pass*/) {
    return settings.inertia.is_valid(state);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const Split split = split_of(settings, pass);
    pass.out.text("slot", settings.slot);
    each_play(settings, pass, [&](const SlotPlay& play) {
      if (play.weight > 0) pass.out.share(play.montage->name, play.weight * split.scale);
    });
  }
};

}  // namespace

extern const NodeType slot_node = node_type<Slot>();

}  // namespace lissom
