#include "base/try.hpp"
#include "graph/clips/travel.hpp"
#include "graph/machine/blend_stack.hpp"

namespace lissom {
namespace {

constexpr int max_transitions_in_an_update = 3;
constexpr int max_conduit_depth = 8, max_conduit_visits = 256;

/// To ten microseconds, so that a threshold which falls on a frame does not depend on how the steps added up.
float as_read(double seconds) {
  const auto steps = std::floor(math::clamp<double>(seconds, 0, endless) * 1e5 + 0.5);
  return static_cast<float>(steps / 1e5);
}

/// Looks for the first open way out of a state, through any conduits.
struct Search {
  const Chart& chart;
  const NodePass& pass;
  StateClock clock;
  std::uint16_t current;
  int visits = 0;

  /// The way's last transition, which says how to blend.
  const Transition* through(const Transition& transition, bool may_return, int depth) {
    if ((!may_return && transition.to == current) || pass.get(transition.when, clock) == 0) return nullptr;
    const ChartState& to = chart.states[transition.to];
    if (to.pose) return &transition;
    if (depth == max_conduit_depth || ++visits > max_conduit_visits) return nullptr;
    for (const std::uint16_t exit : to.exits) {
      if (const Transition* last = through(chart.transitions[exit], may_return, depth + 1)) return last;
    }
    return nullptr;
  }

  const Transition* run() {
    std::span<const std::uint16_t> own = chart.states[current].exits, any = chart.wildcards;
    while (!own.empty() || !any.empty()) {
      auto& next = any.empty() || (!own.empty() && own[0] < any[0]) ? own : any;
      if (const Transition* last = through(chart.transitions[next[0]], &next == &own, 0)) return last;
      next = next.subspan(1);
    }
    return nullptr;
  }
};

struct StateMachine {
  static constexpr std::string_view name = "state_machine";
  static constexpr std::string_view doc =
      "Shows one state at a time, and blends to another when a condition holds. A state that is entered with "
      "no weight restarts; one that is still fading out carries on.";
  using Settings = Chart;
  struct State {
    static constexpr std::uint16_t none = UINT16_MAX;
    double time = 0;
    float remaining = endless, requested_duration = 0;
    std::uint16_t current = none, previous = none, fired = none, requested = none;
    BlendStack stack;
  };

  static void describe(Fields& fields, Chart& chart) { chart.describe(fields); }
  static void prepare(Chart& chart, NodeBuilder& builder) { chart.prepare(builder); }
  static std::uint16_t current_of(const Chart& chart, const State& state) {
    return state.current == State::none ? chart.initial : state.current;
  }

  static void enter(const Chart& chart, State& state, std::uint16_t to, WeightPass& pass) {
    if (state.current != State::none) {
      const ChartState& left = chart.states[state.current];
      if (!left.exit_event.empty()) pass.fire(left.exit_event, left.name);
      pass.fire(event::state_exited, left.name);
    }
    const ChartState& entered = chart.states[to];
    pass.fire(event::state_entered, entered.name);
    if (!entered.enter_event.empty()) pass.fire(entered.enter_event, entered.name);
    state.previous = std::exchange(state.current, to);
    state.time = 0;
    state.remaining = endless;
  }

  static void take(const Chart& chart, State& state, const BlendStack::Fade& fade, bool at_once,
                   WeightPass& pass) {
    const Transition* transition = fade.settings(chart);
    const NodeRef pose = chart.states[fade.to].pose;
    const Mixture before = state.stack.mixture(chart);
    const bool forced = transition != nullptr && transition->restart;
    const bool is_inertial = transition != nullptr && transition->blend == BlendKind::inertial;
    const bool has_weight = before.place_of(fade.to) != before.count;
    if (is_inertial && !at_once) pass.start_inertial_blend(fade.duration);
    if (!is_inertial && !at_once && (fade.duration == 0 || (forced && has_weight))) pass.report_cut();
    if (forced || !has_weight) pass.restart(pose, forced);
    pass.keep_updating();
    enter(chart, state, fade.to, pass);
    state.fired = fade.transition;
    is_inertial || at_once ? state.stack.settle(fade.to) : state.stack.push(chart, fade);
  }

  /// As it will be `ahead` seconds from now, if only the state's clock changes.
  static const Transition* open_way(const Chart& chart, const State& state, const NodePass& pass,
                                    float ahead) {
    const StateClock clock{as_read(state.time + ahead), as_read(state.remaining - ahead)};
    return Search{chart, pass, clock, state.current}.run();
  }

  static void weigh(const Chart& chart, State& state, WeightPass& pass) {
    const bool restarts = chart.restarts && state.current != State::none && !pass.was_visited(),
               starts = restarts || state.current == State::none;
    if (restarts) pass.restart(chart.states[chart.initial].pose);
    if (starts) {
      state.stack.settle(chart.initial);
      state.fired = State::none;
      enter(chart, state, chart.initial, pass);
    }
    const bool at_once = starts && chart.skips_first_blend;
    if (const std::uint16_t to =
            pass.is_catching_up() ? State::none : std::exchange(state.requested, State::none);
        to != State::none && to != state.current) {
      take(chart, state, {0, state.requested_duration, to}, at_once, pass);
    }
    for (int taken = 0; taken < max_transitions_in_an_update; ++taken) {
      const Transition* open = open_way(chart, state, pass, 0);
      if (open == nullptr) break;
      const bool returns = open->to == state.current;
      take(chart, state,
           {0, math::max(pass.get(open->duration), 0.0F), open->to,
            static_cast<std::uint16_t>(open - chart.transitions.data())},
           at_once, pass);
      // The same trigger would only take it round again.
      if (returns) break;
    }
    pass.run_clock(state.time);
    if (state.stack.is_settled()) return pass.give(chart.states[state.current].pose, 1);

    pass.keep_updating();
    const Mixture before = state.stack.mixture(chart);
    state.stack.advance(chart, pass.dt());
    give(chart, before, state.stack.mixture(chart), pass);
  }

  /// Root motion takes the mean of the weights before and after, so that it hardly depends on the step.
  static void give(const Chart& chart, const Mixture& before, const Mixture& after, WeightPass& pass) {
    const auto both = [&](const StateShare& share) {
      return share.weight + before.items[before.place_of(share.state)].weight;
    };
    float total = 0;
    for (const StateShare& share : after.shares()) total += both(share);
    for (const StateShare& share : after.shares()) {
      const NodeRef pose = chart.states[share.state].pose;
      share.weight > 0 ? pass.give(pose, share.weight, both(share) / total) : pass.keep_running(pose);
    }
  }

  static void advance(const Chart& chart, State& state, WeightPass& pass) {
    const std::uint8_t reads = chart.states[state.current].reads;
    if (reads == 0) return;
    if ((reads & Expression::state_remaining) != 0)
      state.remaining = pass.remaining(chart.states[state.current].pose);
    pass.limit_replay(0);
    if (pass.lookahead() == 0) return;
    // A transition that time alone can open is taken in its own frame, however slow the update rate.
    constexpr int samples = 4;
    bool may_open = (reads & Expression::playback) != 0;
    for (int i = 0; i <= samples && !may_open; ++i)
      may_open = open_way(chart, state, pass, pass.lookahead() * static_cast<float>(i) / samples) != nullptr;
    if (may_open) pass.keep_updating();
  }

  static PoseId emit(const Chart& chart, const State& state, TaskPass& pass) {
    if (state.stack.is_settled()) return pass.pose_of(chart.states[current_of(chart, state)].pose);
    BlendStack stack = state.stack;
    for (BlendStack::Fade& fade : stack.fades) fade.elapsed += pass.time_offset();
    return stack.emit(chart, pass);
  }

  static std::string_view current_state(const Chart& chart, const State& state) {
    return chart.states[current_of(chart, state)].name;
  }

  static Status request_state(const Chart& chart, State& state, std::string_view wanted, float duration) {
    LISSOM_LET(to, chart.find(wanted));
    if (!chart.states[to].pose)
      return Error(ErrorCode::bad_argument, "state ", Quoted{wanted}, " is a conduit");
    state.requested = to;
    state.requested_duration = duration;
    return {};
  }

  /// An edited machine stays in its state, if it still has it.
  static void carry_over(const Chart& chart, State& state, const Chart& old_chart, const State& old) {
    const Result<std::uint16_t> same = chart.find(current_state(old_chart, old));
    if (old.current == State::none || !same || !chart.states[*same].pose) return;
    state.stack.settle(state.current = *same);
    state.time = old.time;
  }

  static bool is_valid(const Chart& chart, const State& state, const NodePass& /*pass*/) {
    const auto is_state = [&](std::uint16_t index) {
      return index == State::none || (index < chart.states.size() && chart.states[index].pose);
    };
    return is_state(state.current) && is_state(state.previous) && is_state(state.requested) &&
           (state.fired == State::none || state.fired < chart.transitions.size()) &&
           state.requested_duration >= 0 && state.time >= 0 && state.remaining >= 0 &&
           state.remaining <= endless &&
           (state.current == State::none ? state.stack.is_settled() : state.stack.is_valid(chart));
  }

  static void inspect(const Chart& chart, const State& state, InspectPass& pass) {
    pass.out.text("state", chart.states[current_of(chart, state)].name);
    pass.out.number("time", state.time);
    if (state.previous != State::none) pass.out.text("from", chart.states[state.previous].name);
    if (state.fired != State::none) pass.out.text("fired", chart.transitions[state.fired].condition);
    const float progress =
        state.stack.is_settled() ? pass.inertial_progress() : state.stack.active().back().progress(chart);
    if (progress < 1) pass.out.number("progress", progress);
    if (state.current == State::none) return;
    const Mixture mixture = state.stack.mixture(chart);
    for (const auto& [index, weight] : mixture.shares()) pass.out.share(chart.states[index].name, weight);
  }
};

}  // namespace

extern const NodeType state_machine_node = node_type<StateMachine>();

}  // namespace lissom
