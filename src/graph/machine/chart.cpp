#include "graph/machine/chart.hpp"

#include <algorithm>
#include <numeric>

#include "base/sort.hpp"
#include "graph/machine/blend_stack.hpp"

namespace lissom {
namespace {

constexpr std::size_t max_states = 16000, max_transitions = 64000;

void describe_state(Fields& fields, ChartState& state) {
  if (fields.is(this_item, Shape::text)) fields.node(this_item, state.pose);
  fields.is(this_item, Shape::null);
  if (!fields.is(this_item, Shape::object)) return;
  fields.object(this_item, [&] {
    fields.node(required("pose", "A node."), state.pose);
    fields.text({"enter", "An event to fire on the way in."}, state.enter_event);
    fields.text({"exit", "An event to fire on the way out."}, state.exit_event);
    if (state.enter_event.starts_with('@') || state.exit_event.starts_with('@')) {
      fields.error("", Error(ErrorCode::bad_input, "event names that start with @ are the runtime's own"));
    }
  });
}

void divide_into_regions(Transition& transition, NodeBuilder& builder) {
  const Skeleton& skeleton = builder.skeleton();
  const auto times = builder.array<float>(skeleton.bone_count()),
             weights = builder.array<float>(times.size());
  const auto regions = builder.array<BlendRegion>(Transition::max_regions);
  if (weights.empty() || regions.empty()) return;
  std::fill(times.begin(), times.end(), -1.0F);
  std::size_t count = 0;
  for (const auto& [bone, duration] : transition.bones) {
    times[bone.value] = duration;
    transition.longest_region = math::max(transition.longest_region, duration);
    const auto known = regions.first(count);
    if (std::any_of(known.begin(), known.end(),
                    [time = duration](const BlendRegion& region) { return region.duration == time; }))
      continue;
    if (count + 1 == regions.size())
      return builder.error("transitions", Error(ErrorCode::over_limit, "a transition's bones have at most ",
                                                count, " different times"));
    regions[count++].duration = duration;
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (const CompactIndex parent = skeleton.parent(CompactIndex(i)); parent && times[i] < 0)
      times[i] = times[parent.value];
  }
  transition.regions = regions.first(count + 1);
  for (BlendRegion& region : transition.regions) {
    for (std::size_t i = 0; i < times.size(); ++i) weights[i] = times[i] == region.duration ? 1 : 0;
    region.mask = builder.mask(weights);
  }
}

}  // namespace

Result<std::uint16_t> Chart::find(std::string_view name) const noexcept {
  const auto found = std::partition_point(by_name_.begin(), by_name_.end(),
                                          [&](std::uint16_t state) { return states[state].name < name; });
  if (found != by_name_.end() && states[*found].name == name) return *found;
  Suggestion suggestion(name);
  for (const ChartState& state : states) suggestion.consider(state.name);
  return suggestion.not_found("state");
}

void Chart::describe_states(Fields& fields) noexcept {
  fields.map(
      required("states",
               "Each name's node; null makes a conduit, which is passed through if a way out is open."),
      states, [&](std::string_view name, ChartState& state) {
        state.name = name;
        describe_state(fields, state);
      });
  if (states.size() > max_states)
    return fields.error("states",
                        Error(ErrorCode::over_limit, states.size(), " states; the limit is ", max_states));
  by_name_ = fields.array<std::uint16_t>(states.size());
  std::iota(by_name_.begin(), by_name_.end(), 0);
  heap_sort(by_name_.begin(), by_name_.end(),
            [&](std::uint16_t a, std::uint16_t b) { return states[a].name < states[b].name; });
}

bool Chart::describe_state_name(Fields& fields, const Field& field, std::uint16_t& state,
                                bool* any) const noexcept {
  std::string_view name;
  if (!fields.text(field, name) || !fields.reading() || by_name_.empty()) return false;
  if (any != nullptr && name == "*") return *any = true;
  const Result<std::uint16_t> found = find(name);
  if (!found) fields.error(field.key, found.error());
  if (found) state = *found;
  return found.ok();
}

void Chart::describe_transition(Fields& fields, Transition& transition) const noexcept {
  const Field from = required("from", R"(A state, a list of them, or "*" for any other than `to`.)");
  if (fields.is(from, Shape::text)) {
    transition.from = fields.array<std::uint16_t>(1);
    for (std::uint16_t& state : transition.from)
      describe_state_name(fields, from, state, &transition.from_any);
  }
  if (fields.is(from, Shape::list)) {
    fields.list(from, transition.from, [&](std::uint16_t& state) {
      describe_state_name(fields, this_item, state, &transition.from_any);
    });
  }
  describe_state_name(fields, required("to", "A state."), transition.to);
  const Field when{"when", "The condition, which may read `state.time` and `state.remaining`."};
  fields.expression(when, transition.when, true);
  if (fields.reading() && fields.is(when, Shape::text)) fields.text(when, transition.condition);
  if (fields.expression({"duration", "Seconds."}, transition.duration) && transition.duration.is_constant() &&
      transition.duration.constant < 0) {
    fields.error("duration", Error(ErrorCode::bad_input, R"("duration" is )", transition.duration.constant,
                                   " but must be at least 0"));
  }
  fields.choice({"curve", "The course of a crossfade."}, transition.curve,
                {"linear", "smooth", "ease_in", "ease_out"});
  fields.choice({"blend", "An inertial one stops the old state at once, and lets the difference decay."},
                transition.blend, {"crossfade", "inertial"});
  fields.flag({"restart", "Starts the new state afresh even if it still has weight."}, transition.restart);
  fields.map({"bones", "Seconds for a bone and all below it, where they differ from `duration`."},
             transition.bones, [&](std::string_view bone, Transition::BoneTime& entry) {
               entry.bone = fields.bone_named(bone);
               fields.number(this_item, entry.duration, not_negative);
             });
  if (fields.reading() && !transition.bones.empty() && transition.blend == BlendKind::inertial) {
    fields.error("bones", Error(ErrorCode::bad_input, "only a crossfade has times for bones"));
  }
}

void Chart::describe(Fields& fields) noexcept {
  describe_states(fields);
  describe_state_name(fields, required("initial", "The state that it starts in."), initial);
  fields.flag({"skip_first_blend", "Transitions in its first update, also after a restart, take no time."},
              skips_first_blend);
  fields.flag({"restart", "Goes back to the initial state each time that it gains weight."}, restarts);
  fields.list(
      {"transitions",
       "Of those out of the current state, the first that is open is taken; up to three in an update."},
      transitions, [&](Transition& transition) { describe_transition(fields, transition); });
}

void Chart::list_exits(NodeBuilder& builder) noexcept {
  // The wildcards are the exits of one more state.
  const auto counts = builder.array<std::uint32_t>(states.size() + 1);
  const auto exits_of = [&](std::size_t state) -> auto& {
    return state < states.size() ? states[state].exits : wildcards;
  };
  const auto each_exit = [&](auto visit) {
    for (std::size_t i = 0; i < transitions.size(); ++i) {
      if (transitions[i].from_any) visit(states.size(), i);
      for (const std::uint16_t state :
           transitions[i].from.first(transitions[i].from_any ? 0 : transitions[i].from.size()))
        visit(state, i);
    }
  };
  if (counts.empty()) return;
  each_exit([&](std::size_t state, std::size_t) { ++counts[state]; });
  for (std::size_t state = 0; state < counts.size(); ++state)
    exits_of(state) = builder.array<std::uint16_t>(std::exchange(counts[state], 0));
  each_exit([&](std::size_t state, std::size_t transition) {
    if (!exits_of(state).empty()) exits_of(state)[counts[state]++] = static_cast<std::uint16_t>(transition);
  });
}

void Chart::note_what_is_read() noexcept {
  const auto read_by = [&](std::span<const std::uint16_t> exits) {
    std::uint8_t reads = 0;
    for (const std::uint16_t exit : exits) reads |= transitions[exit].when.reads;
    return reads;
  };
  // Any state may lead through any conduit.
  std::uint8_t shared = read_by(wildcards);
  for (const ChartState& state : states) shared |= state.pose ? 0 : read_by(state.exits);
  for (ChartState& state : states) state.reads = shared | read_by(state.exits);
}

void Chart::warn_of_unreachable(NodeBuilder& builder) const noexcept {
  const auto queue = builder.array<std::uint16_t>(states.size());
  const auto reached = builder.array<bool>(states.size());
  if (queue.empty() || reached.empty()) return;
  std::size_t count = 0;
  const auto reach = [&](std::uint16_t state) {
    if (!std::exchange(reached[state], true)) queue[count++] = state;
  };
  const auto follow = [&](std::span<const std::uint16_t> exits) {
    for (const std::uint16_t exit : exits) {
      const Expression& when = transitions[exit].when;
      if (!when.is_constant() || when.constant != 0) reach(transitions[exit].to);
    }
  };
  reach(initial);
  follow(wildcards);
  for (std::size_t i = 0; i < count; ++i) follow(states[queue[i]].exits);
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (!reached[i])
      builder.warn("states", Error(ErrorCode::bad_input, "state ", Quoted{states[i].name},
                                   " is unreachable: no transitions lead to it from the initial one"));
    if (!states[i].pose && states[i].exits.empty())
      builder.warn("states",
                   Error(ErrorCode::bad_input, "conduit ", Quoted{states[i].name}, " has no way out"));
  }
}

void Chart::prepare(NodeBuilder& builder) noexcept {
  if (states.empty())
    return builder.error("states", Error(ErrorCode::bad_input, "it needs at least one state"));
  if (!states[initial].pose)
    return builder.error(
        "initial", Error(ErrorCode::bad_input, "the initial state needs a pose, and cannot be a conduit"));
  if (transitions.size() > max_transitions)
    return builder.error("transitions", Error(ErrorCode::over_limit, transitions.size(),
                                              " transitions; the limit is ", max_transitions));
  list_exits(builder);
  note_what_is_read();
  warn_of_unreachable(builder);
  for (Transition& transition : transitions) {
    if (!transition.bones.empty()) divide_into_regions(transition, builder);
    if (transition.blend == BlendKind::inertial) builder.reserve_inertial_blend();
    if ((transition.when.reads & Expression::state_remaining) != 0) builder.track_remaining();
  }
  builder.allow_replay();
  builder.limit_active_inputs(Mixture::capacity);
  builder.reserve_poses(BlendStack::max_fades + 2);
  // The first entry or a restart, a request by the host and three transitions.
  builder.reserve_events((restarts ? 4 : 2) + 4 * 4);
}

}  // namespace lissom
