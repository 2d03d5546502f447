#include "graph/clips/root_motion.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct Slot {
  static constexpr std::string_view name = "slot",
                                    doc = "Blends the montages that play in a slot over its input.";
  /// One that is playing, and seven that are fading.
  static constexpr std::size_t most_plays = 8;
  struct Settings {
    NodeRef input;
    SlotRef id;
    bool keep_running = false;
    std::string_view slot;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    if (fields.text(required("slot", "The name that montages know it by."), settings.slot) &&
        settings.slot.empty() && fields.reading()) {
      fields.error("slot", Error(ErrorCode::bad_input, "a slot needs a name"));
    }
    fields.flag({"keep_running", "Lets the input's clocks run on while a montage hides it."},
                settings.keep_running);
    // Packs of format 1 may hold this key. It decides nothing, so the schema and the reference leave it out.
    if (bool ignored = false; fields.reading()) fields.flag({"inertial", ""}, ignored);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    settings.id = builder.slot(settings.slot);
    builder.reserve_poses(most_plays + 2);
  }

  /// What the montages leave to the input, and what their own weights are multiplied by.
  struct Split {
    Split(const Settings& settings, const NodePass& pass, float MontagePlay::* weight) {
      float total = 0;
      pass.each_play(settings.id,
                     [&](const MontagePlay& play) { total += play.is_additive ? 0 : play.*weight; });
      input = total > 1 - 1e-5F ? 0 : 1 - total;
      scale = input == 0 ? 1 / total : 1;
    }
    float input, scale;
  };

  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    float cut = -1;
    bool is_empty = true;
    pass.each_play(settings.id, [&](const MontagePlay& play) {
      cut = math::max(cut, play.cut);
      is_empty = false;
    });
    if (is_empty) return pass.give(settings.input, 1);
    if (cut >= 0) pass.start_inertial_blend(cut);

    const Split pose(settings, pass, &MontagePlay::weight), motion(settings, pass, &MontagePlay::mean_weight);
    pass.give(settings.input, pose.input, motion.input);
    // Some LOD may show the input alone, and clocks must not depend on which is in use.
    if (pose.input == 0 && (settings.keep_running || pass.has_lod_limit()))
      pass.keep_running(settings.input, motion.input);
  }

  static void change_motion(const Settings& settings, State& /*state*/, MotionPass& pass) {
    const float scale = Split(settings, pass, &MontagePlay::mean_weight).scale;
    pass.each_play(settings.id,
                   [&](const MontagePlay& play) { pass.motion = pass.motion + play.motion * scale; });
  }

  static PoseId add(PoseId pose, const MontagePlay& play, TaskPass& pass) {
    const PoseId own = pass.clip(play);
    const PoseId base = play.base != nullptr ? pass.clip(play.base, play.base_time) : pass.rest();
    return pass.add(pose, pass.difference(own, base, play.model_rotation), play.weight, play.model_rotation);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    bool shows = false;
    pass.each_play(settings.id, [&](const MontagePlay& play) { shows |= play.weight > 0; });
    if (!shows) return pass.pose_of(settings.input);

    const Split split(settings, pass, &MontagePlay::weight);
    WeightedPose poses[most_plays + 1];
    std::size_t count = 0;
    if (split.input > 0) poses[count++] = {pass.pose_of(settings.input), split.input};
    pass.each_play(settings.id, [&](const MontagePlay& play) {
      if (play.weight > 0 && !play.is_additive && count < std::size(poses))
        poses[count++] = {pass.clip(play), play.weight * split.scale};
    });
    PoseId pose = pass.blend({poses, count});
    pass.each_play(settings.id, [&](const MontagePlay& play) {
      if (play.weight > 0 && play.is_additive) pose = add(pose, play, pass);
    });
    return pose;
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    const Split split(settings, pass, &MontagePlay::weight);
    pass.out.text("slot", settings.slot);
    pass.each_play(settings.id, [&](const MontagePlay& play) {
      if (play.weight > 0) pass.out.share(play.name, play.weight * (play.is_additive ? 1 : split.scale));
    });
  }
};

}  // namespace

extern const NodeType slot_node = node_type<Slot>();

}  // namespace lissom
