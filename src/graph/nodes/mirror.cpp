#include "graph/controls/symmetry.hpp"
#include "graph/emit/mirrors.hpp"

namespace lissom {
namespace {

struct Mirror {
  static constexpr std::string_view name = "mirror";
  static constexpr std::string_view doc =
      "Swaps left and right: bones, curves, markers and root motion. Pairs are found from names such as "
      "`hand.L`, `LeftHand` and `l_hand`, or from the rig's shape where its names have no sides.";
  using Settings = MirrorSettings;
  using State = MirrorState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.expression({"when", "False passes the input through. It switches at once."}, settings.when);
    fields.choice({"axis", "The model axis that runs from side to side; `auto` finds it from the pairs."},
                  settings.axis, {"auto", "x", "z"});
    fields.map({"pairs", "Bones with their opposites, where names do not tell."}, settings.pairs,
               [&](std::string_view bone, Settings::BonePair& pair) {
                 pair.one = fields.bone_named(bone);
                 fields.bone(this_item, pair.other);
               });
  }

  static void pair_bones(const Settings& settings, std::span<CompactIndex> twins, NodeBuilder& builder) {
    for (const auto& [one, other] : settings.pairs) {
      if ((twins[one.value] || twins[other.value]) && twins[one.value] != other) {
        return builder.error("pairs",
                             Error(ErrorCode::bad_input, "bone ", name_of(builder.skeleton(), one), " or ",
                                   name_of(builder.skeleton(), other), " is in another pair"));
      }
      twins[one.value] = other;
      twins[other.value] = one;
    }
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    const Skeleton& skeleton = builder.skeleton();
    const auto twins = builder.array<CompactIndex>(skeleton.bone_count());
    if (twins.empty()) return;
    pair_bones(settings, twins, builder);
    constexpr int axes[] = {any_axis, 0, 2};
    const int axis = axes[static_cast<int>(settings.axis)];
    find_twins(skeleton, axis, twins);
    settings.table = MirrorTable::create(twins, axis, builder);
    settings.curves = MirroredCurves::create(builder);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    const std::uint32_t mirrored = pass.get(settings.when) != 0 ? 1 : 0;
    if (mirrored != state.mirrored) pass.report_cut();
    state.mirrored = mirrored;
    if (state.mirrored == 0) return pass.give(settings.input, 1);
    pass.give_mirrored(settings.input, 1, settings.table.axis());
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId input = pass.pose_of(settings.input);
    return state.mirrored != 0 ? pass.modify(input) : input;
  }

  static void evaluate(const Settings& settings, const State& /*state*/, PosePass& pass) {
    settings.table.apply(pass.pose, rest_pose(pass.skeleton()));
  }

  static void change_curves(const Settings& settings, const State& /*state*/, CurvePass& pass) {
    settings.curves.swap(pass);
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    pass.out.text("axis", state.mirrored == 0 ? "none" : settings.table.axis() == 0 ? "x" : "z");
  }
};

}  // namespace

extern const NodeType mirror_node = node_type<Mirror>();

}  // namespace lissom
