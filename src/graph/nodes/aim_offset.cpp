#include "graph/clips/held_frame.hpp"
#include "graph/nodes/views.hpp"
#include "graph/spaces/sample_space.hpp"
#include "lissom/blend.hpp"

namespace lissom {
namespace {

struct AimOffset {
  static constexpr std::string_view name = "aim_offset";
  static constexpr std::string_view doc =
      "Aims its input with a blend space of single frames, each added in model space as its difference from "
      "a base.";
  struct Sample {
    SampleSpace::Place place;
    HeldFrame frame;
    ConstPoseView difference;
  };
  struct Settings {
    NodeRef input;
    SampleSpace space;
    std::span<Sample> samples;
    Expression weight = 1;
    HeldFrame base;
    bool has_base = false;
  };
  struct State {
    SampleSpace::Cursor cursor;
    float weight = 0;
  };

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    settings.space.describe(fields);
    fields.list(required("samples", "Up to 128."), settings.samples, [&](Sample& sample) {
      settings.space.describe(fields, sample.place);
      sample.frame.clip = sample.place.clip;
      sample.frame.describe_time(fields);
    });
    settings.has_base = settings.base.describe_as_base(
        fields, "The pose that aims straight ahead; by default the sample with most weight at 0.");
    fields.expression({"weight", "Clamped to 0..1."}, settings.weight);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    if (!settings.space.prepare(settings.samples, builder)) return;
    if (!settings.has_base)
      settings.base = settings.samples[settings.space.shares_at(0, 0).heaviest().sample].frame;
    const PoseView base = settings.base.sample(builder);
    if (base.size() == 0) return;
    to_model_rotations(builder.skeleton(), base);
    for (Sample& sample : settings.samples) {
      const PoseView pose = sample.frame.sample(builder);
      if (pose.size() == 0) return;
      to_model_rotations(builder.skeleton(), pose);
      difference(pose, base, pose);
      sample.difference = pose;
    }
    builder.reserve_poses(5);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    state.weight = pass.get_weight(settings.weight);
    if (state.weight > 0) settings.space.move(state.cursor, pass);
    if (state.weight == 0) state.cursor.is_moving = 0;
    pass.give(settings.input, 1);
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId input = pass.pose_of(settings.input);
    const Shares& shares = state.cursor.shares;
    if (!(state.weight > 0) || shares.count == 0) return input;
    const std::span<WeightedPose> poses = pass.gather(shares.count);
    for (std::size_t i = 0; i < poses.size(); ++i)
      poses[i] = {pass.stored(settings.samples[shares.items[i].sample].difference), shares.items[i].weight};
    return pass.add(input, pass.blend(poses), state.weight, true);
  }

  static bool is_valid(const Settings& settings, const State& state, const NodePass& /*pass*/) {
    return state.weight <= 1 && settings.space.is_valid(state.cursor);
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.number("weight", state.weight);
    if (state.weight > 0) settings.space.inspect(state.cursor, pass);
  }
};

}  // namespace

extern const NodeType aim_offset_node = node_type<AimOffset>();

const SampleSpace& aim_offset_samples(const void* settings) noexcept {
  return static_cast<const AimOffset::Settings*>(settings)->space;
}

}  // namespace lissom
