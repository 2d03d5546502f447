#include <bit>

#include "graph/nodes/dynamics_fields.hpp"

namespace lissom {
namespace {

struct DynamicsNode {
  static constexpr std::string_view name = "dynamics";
  static constexpr std::string_view doc = "Simulates chains of bones: hair, tails, capes and pendants.";
  struct Settings {
    NodeRef input;
    DynamicsFields fields;
    Dynamics dynamics;
    DynamicsTuning constant_tuning;
  };
  /// The solver's own state follows this. It holds no indices, and starts afresh if it makes no sense.
  struct State {
    Continuity continuity;
    std::uint32_t started = 0;  ///< An update has given it weight.
    std::uint32_t afresh = 0;   ///< The next pose starts from the animation.
    float fade = 0;             ///< Falls from 1 as the simulation comes back from a LOD.
    float leaving = 0;  ///< The seconds for which the host has wanted a LOD that drops some of its bodies.
    std::uint32_t bones_kept = 0;  ///< By that LOD.
  };
  static constexpr std::size_t gameplay_bytes = 0;
  static constexpr float fade_seconds = 0.25F;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    settings.fields.describe(fields);
  }

  static std::size_t parameter_bytes(const Settings& settings) {
    return settings.fields.parameter_count * sizeof(float) * dynamics_batch;
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    settings.dynamics = settings.fields.build(builder);
    if (!settings.dynamics) return;
    if (settings.fields.is_constant) settings.constant_tuning = settings.fields.tuning({nullptr, nullptr});
    if (!settings.dynamics.translates()) builder.change_only_rotations(settings.dynamics.last_bone_read());
    builder.simulate(settings.dynamics.last_bone_changed());
    builder.reserve_state(settings.dynamics.state_size());
    builder.reserve_scratch(parameter_bytes(settings) + settings.dynamics.scratch_size());
  }

  /// While a LOD waits, this is called in every update.
  static void fade_before_lod(const Settings& settings, State& state, WeightPass& pass) {
    if (pass.surroundings().lod == 0) {
      state.leaving = 0;
      return;
    }
    const auto kept = static_cast<std::uint32_t>(pass.bones_at_next_lod());
    if (std::exchange(state.bones_kept, kept) != kept) state.leaving = 0;
    if (kept > settings.dynamics.last_bone_changed().value || state.leaving > fade_seconds) return;
    state.leaving += math::max(pass.dt(), 1e-9F);
    if (state.leaving > fade_seconds) return;
    pass.hold_lod();
    pass.limit_replay(0);
  }

  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    pass.give(settings.input, 1);
    fade_before_lod(settings, state, pass);
    if (pass.is_beyond_lod()) {
      state.fade = 1;
      state.afresh |= state.started;
      return;
    }
    // What was shown meanwhile is the animation, so that is where the bodies come back from.
    if (std::exchange(state.started, 1) != 0 && !pass.was_visited()) state.afresh = 1;
    const bool resets = pass.get(settings.fields.reset) != 0;
    if (resets || pass.get_weight(settings.fields.weight) == 0) state.afresh = 1;
    if (resets) pass.limit_replay(0);
  }

  static PoseId emit(const Settings& settings, const State& state, TaskPass& pass) {
    const PoseId input = pass.pose_of(settings.input);
    // A measurement takes the bodies as they were last shown, and is not worth starting them for.
    if (pass.is_probing() && !state.continuity.is_current(pass)) return input;
    return pass.get_weight(settings.fields.weight) > 0 ? pass.modify(input) : input;
  }

  static DynamicsFrame frame_of(const Settings& settings, State& state, const PosePass& pass,
                                std::span<float> parameters) {
    const Surroundings& around = pass.surroundings();
    if (!parameters.empty()) settings.fields.read_parameters(pass, parameters);
    const Continuity::Kind kind = state.continuity.step(pass);
    const bool advances = kind != Continuity::repeat;
    const bool reset = advances && (std::exchange(state.afresh, 0) != 0 || around.reset != 0);
    if (advances && !reset && state.fade > 0)
      state.fade = math::max(state.fade - pass.dt() / fade_seconds, 0.0F);
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    const bool is_calm = (bits(around.wind.x) | bits(around.wind.y) | bits(around.wind.z)) == 0;
    return {advances ? pass.dt() : 0,
            around.transform,
            around.wind,
            is_calm ? 0 : pass.seed(),
            advances && around.teleported != 0,
            advances ? WorldPoint{around.shift[0], around.shift[1], around.shift[2]} : WorldPoint{},
            reset,
            kind == Continuity::gap,
            settings.fields.is_constant ? settings.constant_tuning : settings.fields.tuning(pass),
            parameters,
            pass.frames(),
            pass.world()};
  }

  static void evaluate_batch(const Settings& settings, std::span<PosePass> passes,
                             std::span<std::byte> scratch) {
    const std::size_t parameter_count = settings.fields.parameter_count;
    auto* parameters = reinterpret_cast<float*>(scratch.data());
    // Frames and jobs are made in place: clearing and copying them would cost as much as a step.
    alignas(DynamicsFrame) std::byte frames[dynamics_batch][sizeof(DynamicsFrame)];
    alignas(DynamicsJob) std::byte jobs[dynamics_batch][sizeof(DynamicsJob)];
    // The solver's state is as far after the node's in every character.
    const std::span<std::byte> extra = passes[0].extra_state();
    const std::ptrdiff_t to_extra = extra.data() - reinterpret_cast<std::byte*>(&state_of<State>(passes[0]));
    for (std::size_t i = 0; i < passes.size(); ++i) {
      auto& state = state_of<State>(passes[i]);
      const std::uint32_t last_pose = state.continuity.tick;
      auto* frame = new (frames[i]) DynamicsFrame(
          frame_of(settings, state, passes[i], {parameters + i * parameter_count, parameter_count}));
      if (state.fade > 0) frame->tuning.weight *= 1 - state.fade;
      if (state.leaving != 0 && state.bones_kept < passes[i].pose.size())
        frame->fade_from = CompactIndex(state.bones_kept);
      if (const Disturbances* sudden = passes[i].disturbances();
          sudden != nullptr && state.continuity.tick != last_pose) {
        frame->cut = sudden->cut != 0;
        frame->impulses = {sudden->impulses, math::min<std::size_t>(sudden->impulse_count, max_impulses)};
      }
      new (jobs[i])
          DynamicsJob{passes[i].pose, {reinterpret_cast<std::byte*>(&state) + to_extra, extra.size()}, frame};
    }
    settings.dynamics.step({reinterpret_cast<DynamicsJob*>(jobs), passes.size()},
                           scratch.subspan(parameter_bytes(settings)));
  }

  static void show_bodies(const Dynamics& dynamics, std::span<const float> parameters, InspectPass& pass) {
    using Kind = DebugShape::Kind;
    for (std::size_t i = 0; i < dynamics.body_count(); ++i) {
      const DebugBody body = dynamics.body(i, pass.model, pass.extra_state(), parameters);
      const int index = static_cast<int>(i);
      pass.out.shape({Kind::box, "body", index, body.center, body.box, body.rotation});
      if (body.radius >= 0)
        pass.out.shape({body.a == body.b ? Kind::sphere : Kind::capsule,
                        "collision",
                        index,
                        body.a,
                        body.b,
                        {},
                        body.radius});
      if (body.cone > 3.14F) continue;
      pass.out.shape({Kind::cone,
                      "cone",
                      index,
                      body.origin,
                      body.cone_axis * length(body.center - body.origin),
                      {},
                      body.cone});
    }
    for (std::size_t i = 0; i < dynamics.link_count(); ++i) {
      const auto [a, b] = dynamics.link(i, pass.model);
      pass.out.shape({Kind::line, "link", static_cast<int>(i), a, b});
    }
  }

  /// Each has its place in the node's list of that shape; fitted capsules come after those that are listed.
  static void show_colliders(const Dynamics& dynamics, std::span<const float> parameters, InspectPass& pass) {
    constexpr DebugShape::Kind kinds[] = {DebugShape::Kind::plane, DebugShape::Kind::sphere,
                                          DebugShape::Kind::capsule};
    int counts[std::size(kinds)] = {};
    for (std::size_t i = 0; i < dynamics.limit_count(); ++i) {
      const LimitSettings collider = dynamics.limit(i, pass.model, parameters);
      const auto shape = static_cast<std::size_t>(collider.shape);
      pass.out.shape({kinds[shape],
                      collider.inside ? "inside" : "outside",
                      counts[shape]++,
                      collider.a,
                      collider.b,
                      {},
                      collider.radius.value});
    }
  }

  static void inspect(const Settings& settings, const State& state, InspectPass& pass) {
    float values[DynamicsFields::most_parameters];
    const std::span parameters(values, settings.fields.parameter_count);
    settings.fields.read_parameters(pass, parameters);
    pass.out.number("weight", pass.get_weight(settings.fields.weight) * (1 - state.fade));
    pass.out.number("bodies", static_cast<double>(settings.dynamics.body_count()));
    pass.out.number("asleep", settings.dynamics.asleep(pass.extra_state()) ? 1 : 0);
    show_bodies(settings.dynamics, parameters, pass);
    show_colliders(settings.dynamics, parameters, pass);
  }
};

}  // namespace

extern const NodeType dynamics_node = node_type<DynamicsNode>();

}  // namespace lissom
