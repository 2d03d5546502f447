#include "graph/controls/chain.hpp"
#include "graph/controls/space.hpp"

namespace lissom {
namespace {

struct ChainIk {
  static constexpr std::string_view name = "chain_ik";
  static constexpr std::string_view doc =
      "Bends a line of bones so that its tip reaches a target, by FABRIK.";
  struct Limit {
    CompactIndex bone;
    float degrees = 180;
  };
  struct Settings {
    NodeRef input;
    CompactIndex root, tip;
    Space space;
    ControlPoint target;
    Expression weight = 1;
    float limit = 180;
    std::span<Limit> limits;
    BonePath above;
    Chain chain;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The tip."), settings.tip);
    fields.bone(required("root", "The first bone that turns; at most 63 above the tip."), settings.root);
    settings.target.describe(fields, required("target", "Where the tip should be."));
    settings.space.describe(fields, "Of the target.");
    fields.expression(control_weight, settings.weight);
    fields.number({"limit", "Degrees that each bone may swing from where it is animated on its parent."},
                  settings.limit, {0, 180});
    fields.map({"limits", "The same, bone by bone."}, settings.limits,
               [&](std::string_view bone, Limit& limit) {
                 limit.bone = fields.bone_named(bone);
                 fields.number(this_item, limit.degrees, {0, 180});
               });
    fields.integer({"iterations", "The most rounds that it takes."}, settings.chain.iterations, {1, 256});
    fields.number({"tolerance", "Metres from the target at which it stops."}, settings.chain.tolerance,
                  not_negative);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.change_only_rotations();
    const Skeleton& skeleton = builder.skeleton();
    if (!require_above(builder, "root", settings.root, settings.tip)) return;
    settings.target.prepare(settings.space, builder);
    Chain& chain = settings.chain;
    const CompactIndex parent = skeleton.parent(settings.root);
    settings.above = BonePath::to(parent, builder);
    chain.path = BonePath::to(settings.tip, builder, parent);
    if (const Status fitted = chain.fit(skeleton); !fitted) builder.error("root", fitted.error());
    chain.limits = builder.array<Cone>(chain.path.without_last().bones.size());
    for (Cone& cone : chain.limits) cone = Cone(settings.limit);
    for (const Limit& limit : settings.limits) {
      std::size_t at = 0;
      while (at < chain.limits.size() && chain.path.bones[at] != limit.bone) ++at;
      if (at < chain.limits.size()) {
        chain.limits[at] = Cone(limit.degrees);
      } else {
        builder.error("limits", Error(ErrorCode::bad_input, "bone ", name_of(skeleton, limit.bone),
                                      " is not one that this chain turns"));
      }
    }
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0 || !pass.pose.has(settings.root)) return;
    const ControlledPose pose(pass);
    settings.chain.reach(pose, settings.above.point_in(pose, settings.target.get(pass, pose)), weight);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.number("miss", length(settings.target.show(pass, "target") - shown_at(pass, settings.tip)));
    show_bones(pass, settings.chain.path.bones);
  }
};

}  // namespace

extern const NodeType chain_ik_node = node_type<ChainIk>();

}  // namespace lissom
