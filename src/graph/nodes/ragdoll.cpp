#include "graph/ragdoll/edits.hpp"
#include "graph/ragdoll/state.hpp"

namespace lissom {
namespace {

struct Ragdoll {
  static constexpr std::string_view name = "ragdoll";
  static constexpr std::string_view doc =
      "Hands its input to the game's physics engine as targets, and blends in the bodies that come back. The "
      "bodies are fitted to the skin, and a humanoid needs no settings. See ragdolls.md.";
  using Settings = ragdoll::Settings;
  using State = ragdoll::State;
  static constexpr std::size_t gameplay_bytes = 0;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.expression({"weight", "Times the weight of every body."}, settings.weight);
    // The authoring library has fitted the bodies by these already.
    ragdoll::Edits().describe(fields);
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    builder.make_barrier();
    if (!settings.rig.read(builder.find_baked(ragdoll::BlobHeader::version), builder))
      return builder.error("", Error(ErrorCode::bad_input, "it has no bodies"));
    builder.reserve_state(settings.rig.bones.size() * sizeof(ragdoll::BodyState));
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    pass.give(settings.input, 1);
    for (ragdoll::BodyState& body : pass.extra_state<ragdoll::BodyState>()) {
      if (body.advance(pass.is_catching_up() ? 0 : pass.dt())) pass.keep_updating();
    }
    if (!state.is_simulated(settings.rig)) state.has_simulated_pose = 0;
  }

  static void evaluate(const Settings& settings, State& state, PosePass& pass) {
    ragdoll::record(settings.rig, state, pass);
    if (state.has_simulated_pose != 0)
      ragdoll::apply(settings.rig, state, pass, pass.get_weight(settings.weight));
  }

  static bool is_valid(const Settings& /*settings*/, const State& /*state*/, const NodePass& pass) {
    bool is_sound = true;
    for (const ragdoll::BodyState& body : pass.extra_state<ragdoll::BodyState>()) {
      is_sound &= body.drive.mode <= RagdollMode::limp;
      // Each is from 0 to 1, but for rounding.
      for (const float share : {body.drive.weight, body.from, body.left})
        is_sound &= std::fabs(share - 0.5F) <= 0.501F;
    }
    return is_sound;
  }

  /// A character that lies on the ground stays there while its bodies are edited.
  static void carry_over(const Settings& settings, State& state, const Settings& old,
                         const State& old_state) {
    state = old_state;
    state.will_jump = 1;
    const std::span<const RagdollBody> bodies = settings.rig.description.bodies;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      std::size_t twin = 0;
      while (twin < old.rig.bones.size() && old.rig.description.bodies[twin].bone != bodies[i].bone) ++twin;
      ragdoll::BodyState& body = state.bodies()[i];
      if (twin < old.rig.bones.size()) {
        body = old_state.bodies()[twin];
        const RigidTransform change =
            ragdoll::compose(ragdoll::inverted(old.rig.description.bodies[twin].offset), bodies[i].offset);
        body.simulated = ragdoll::to_world({body.simulated.position, body.simulated.rotation}, change);
        body.animated.in_model = ragdoll::compose(body.animated.in_model, change);
      } else {
        // A new body has no transform to show until the host gives it one.
        body = i > 0 ? state.bodies()[bodies[i].parent] : body;
        state.has_simulated_pose = 0;
      }
    }
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    const std::span<const RagdollBody> bodies = settings.rig.description.bodies;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const ragdoll::BodyState& now = state.bodies()[i];
      const RigidTransform place = state.has_simulated_pose != 0
                                       ? ragdoll::to_model(state.transform, now.simulated)
                                       : now.animated.in_model;
      const Vec3 reach = rotate(place.rotation, {0, bodies[i].half_height, 0});
      pass.out.shape({DebugShape::Kind::capsule,
                      "body",
                      static_cast<int>(i),
                      place.position - reach,
                      place.position + reach,
                      {},
                      bodies[i].radius});
      if (now.is_simulated())
        pass.out.share(pass.skeleton().bones()[bodies[i].bone.value].name, now.weight());
    }
  }
};

}  // namespace

extern const NodeType ragdoll_node = node_type<Ragdoll>();

}  // namespace lissom
