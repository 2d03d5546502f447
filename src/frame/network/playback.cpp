// As each of the sender's frames falls due, a remote character takes the state that went into it, and updates
// from there as any character does. Its own events are dropped. It hands out the predictor's instead, and the
// predictor plays each step once.
#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/network/receiver.hpp"
#include "frame/rollback/restoring.hpp"
#include "graph/inertial/blending.hpp"
#include "graph/ragdoll/state.hpp"
#include "graph/state/simulation_state.hpp"

namespace lissom {
namespace network {
namespace {

/// Moments that are this many seconds apart count as one.
constexpr double clock_slack = 1e-5;

bool has_span(OpenSpans& spans, const OpenSpan& wanted) {
  for (const OpenSpan& span : spans.items()) {
    if (span.key == wanted.key && span.owner == wanted.owner && span.play == wanted.play) return true;
  }
  return false;
}

Interruption play_of(const MontageGroup& group) {
  return group.is_playing() ? Interruption{group.clock.montage, group.play} : Interruption{};
}

/// Whether the play is over, and no update is going to report that.
bool has_ended_unheard(const Montages& montages, std::size_t group, Interruption told) {
  if (told.play == 0 || play_of(montages.groups()[group]).play == told.play) return false;
  return std::ranges::count(montages.unreported(), told.play, &Interruption::play) == 0;
}

/// Whether its last update had no fade under way, and nothing to decide.
bool is_steady(const CharacterData& character) {
  return character.memory.cached_plan.stage != CachedPlan::Stage::changing;
}

/// Seconds since the newest of its inertial blends began, or a million if none is running.
double age_of_newest_blend(const CharacterData& character) {
  double age = 1e6;
  for (std::size_t i = 0; i < character.graph().blends.size(); ++i) {
    const InertialClock& clock = *InertialBlend::at(character.tick(), i).clock;
    if (clock.phase != InertialClock::idle) age = math::min(age, clock.elapsed);
  }
  return age;
}

/// Whether bodies of its own are simulated.
bool has_fallen(const CharacterData& character) {
  const GraphData& graph = character.graph();
  const ragdoll::Rig* rig = ragdoll::rig_of(graph);
  if (rig == nullptr) return false;
  const void* state = character.tick().state_of(graph.instance_of(graph.barrier), graph.node(graph.barrier));
  return static_cast<const ragdoll::State*>(state)->is_simulated(*rig);
}

}  // namespace

void Receiver::leave_graph(CharacterData& character, Worker& worker, const Graph& next,
                           PendingEvents& unplayed) noexcept {
  if (has_state_ && suits(next)) return;
  // The frames that are still queued cannot be played on the next graph, so their events come early.
  EventList& events = character.memory.outputs.events;
  const double lead = lead_;
  while (has_state_ && !has_jumped_ && !options_.predicted && played_frame_ != newest_frame_) {
    events.reopen();
    events.start(false);
    play_step(character, worker, 0);
    for (const Event& event : events.items()) unplayed.add(event);
  }
  lead_ = lead;
  hand_over_spans(character);
}

void Receiver::start(const CharacterData& character) noexcept {
  if (has_state_) return;
  newest_frame_ = 0;
  // After a reload, the host has heard of later plays than the character has come to.
  note_told(character, !std::exchange(has_started_, true));
}

void Receiver::note_told(const CharacterData& character, bool with_plays) noexcept {
  std::memcpy(spare(), character.memory.state + graph().layout.spans, OpenSpans::size(graph()));
  if (with_plays) std::ranges::transform(character.montages().groups(), told_plays(graph()).begin(), play_of);
}

void Receiver::detach(CharacterData& character) noexcept {
  if (options_.predicted) return;
  hand_over_spans(character);
  // Its next frame reports the montages that it has run past.
  for (std::size_t group = 0; const Interruption told : told_plays(graph())) {
    auto& montages = *character.tick().at<MontageState>(graph().layout.montages);
    if (has_ended_unheard(character.montages(), group++, told) &&
        montages.unreported_count < max_unreported_montages)
      montages.unreported[montages.unreported_count++] = told;
  }
}

void Receiver::hand_over_spans(CharacterData& character) noexcept {
  if (options_.predicted) return;
  // Its own updates will now end the spans that the host knows of. Those of a montage that it has run
  // past go to no node's care, which ends them at once.
  for (OpenSpan& span : graph().has_spans ? told_spans().items() : std::span<OpenSpan>()) {
    const std::span<MontageGroup> groups = character.montages().groups();
    const std::size_t group = span.owner.index();
    if (span.owner.kind() == Origin::montage &&
        !(group < groups.size() && groups[group].is_playing() && groups[group].play == span.play))
      span.owner = Origin::of(Origin::node, Origin::sync_group - 1);
  }
  std::memcpy(character.memory.state + graph().layout.spans, spare(), OpenSpans::size(graph()));
  character.memory.cached_plan.discard();
  character.memory.outputs.events.reopen();
}

void Receiver::begin(CharacterData& character, Worker& worker, float dt, bool replayed) noexcept {
  EventList& events = character.memory.outputs.events;
  events.reopen();
  start_events(character, replayed);
  if (options_.predicted) return;
  smoother_.begin(character);
  has_state_ ? play(character, worker, dt) : void(lead_ += dt);
  place(character, dt);
  events.close(dt);
  // As on the sender, a slow update rate only spaces out the poses.
  character.state.inputs.is_urgent = 1;
}

void Receiver::play(CharacterData& character, Worker& worker, float dt) noexcept {
  const std::uint64_t expected = expected_;
  const bool has_jumped = std::exchange(has_jumped_, false);
  if (has_jumped) {
    copy(played, before_frame);
    load(state(played));
    reconcile(character.memory.outputs.events);
    if (std::exchange(has_gap_, false) && graph().has_events) character.memory.outputs.events.lose();
    ended_at_ = head_in(graph(), state(played)).transform;
    smoother_.arrive({});
  }
  int steps = 0;
  double into_step = 0;
  bool is_calm = is_steady(character);
  for (; lead_ > -clock_slack && played_frame_ != newest_frame_; ++steps) {
    const double lead = lead_;
    if (!play_step(character, worker, dt)) break;
    into_step = lead;
    is_calm &= is_steady(predictor_);
  }
  const bool has_run_out = lead_ > -clock_slack;
  lead_ += dt;
  if (steps == 0 && !has_jumped) {
    is_adrift_ |= has_run_out;
    return;
  }

  // After a jump it plays on by itself until the first step falls due, and that takes it back again.
  const bool was_adrift = std::exchange(is_adrift_, has_run_out || steps == 0);
  const bool is_adrift = was_adrift || steps > 2;
  const bool is_between_frames = into_step > clock_slack;
  if (is_between_frames) {
    load(state(before_frame));
    predict(worker, static_cast<float>(math::min(into_step, 1.0)), state(before_frame));
  }
  const bool gets_up = std::exchange(gets_up_, false);
  // While nothing fades and no frame is missing, any difference is under a frame's worth of steady motion.
  if (!is_adrift && !gets_up &&
      (is_calm || (steps == 1 && !is_between_frames && hash_of(character) == expected)))
    return take(character);
  capture_correction(character, worker.probe(), options_.blend);
  const double blend_age = age_of_newest_blend(character);
  take(character);
  // The clocks differ where only one side has begun a blend, whose offsets the other lacks.
  const bool jumps = was_adrift || gets_up || std::fabs(age_of_newest_blend(character) - blend_age) > 1e-3;
  Tick tick = character.tick();
  tick.dt = 0;
  if (jumps && character.uses.correction) note_cut(tick, cut_by_correction);
  if (is_adrift) note_cut(tick);
  // Both poses are of one moment, so a state that was right adds no offset, however often this happens.
  // A state that has yet to be updated has no pose, so the frame measures that one after its update.
  // So it does for a get-up, whose cut comes in the update.
  if (character.uses.correction && !gets_up && character.state.update.count > 0)
    measure_offsets(worker.probe(), tick, {}, character.correction_blend());
}

bool Receiver::play_step(CharacterData& character, Worker& worker, float dt) noexcept {
  EventList& events = character.memory.outputs.events;
  Bits bits{log_.bytes, played_bit_, log_.at, log_.byte_mask};
  Word* words = state(working);
  copy(played, working);
  code_inputs(bits, words, nullptr);
  copy(working, second_kept);
  const Head head = head_in(graph(), words);
  load(words);
  const bool is_in_line = reconcile(events);
  predict(worker, head.dt, words);
  const WorldTransform end = head_in(graph(), words).transform;
  const Fired real = read_outcome(bits, words);
  const bool are_real = real == Fired::as_predicted;

  const std::span<const Event> fired = predictor_.memory.outputs.events.items();
  const bool is_first = events.items().empty();
  // A list as long as the predictor's has the same spare places.
  const bool fit = is_in_line && (events.has_room_for(fired.size()) ||
                                  (is_first && events.has_room_for(graph().most_events)));
  if (!fit && !is_first) return false;
  if (are_real && fit) {
    const auto past = static_cast<float>(lead_ > clock_slack ? lead_ + clock_slack : 0);
    for (Event event : fired) {
      event.time = math::clamp(event.time - past, 0.0F, dt);
      events.insist(event);
    }
    note_told(predictor_, true);
  }
  expected_ = hash_of(predictor_);
  if (!are_real || !fit) {
    if (real != Fired::nothing && graph().has_events) events.lose();
    load(words);
    reconcile(events);
  }
  const Movement movement = Movement::between(std::exchange(ended_at_, end), head);
  // With no ragdoll to hide a get-up's cut, the pose and the transform are blended as a correction is.
  const bool gets_up = head.gets_up != 0 && !has_fallen(character);
  gets_up_ |= gets_up;
  if (head.just_teleported != 0 && !gets_up) character.state.inputs.change_surroundings().teleported = 1;
  smoother_.arrive(gets_up ? Movement{} : movement);
  // The count of updates breaks its stride where the sender was rolled back.
  is_adrift_ |= head.updates != head_in(graph(), state(played)).updates;
  if (head_in(graph(), words).updates != head.updates + 1) expected_ = 0;
  copy(second_kept, before_frame);
  copy(working, played);
  played_bit_ = bits.at;
  ++played_frame_;
  lead_ -= head.dt;
  queued_ -= head.dt;
  return true;
}

bool Receiver::reconcile(EventList& events) noexcept {
  if (!reconcile_spans(events)) return false;
  const Montages montages = predictor_.montages();
  for (std::size_t group = 0; group < told_plays(graph()).size(); ++group) {
    Interruption& told = told_plays(graph())[group];
    if (has_ended_unheard(montages, group, told)) {
      if (!events.has_room_for(1)) return false;
      events.insist(interruption_event(graph(), std::exchange(told, {})));
    }
    if (told.play == 0) told = play_of(montages.groups()[group]);
  }
  return true;
}

bool Receiver::reconcile_spans(EventList& events) noexcept {
  if (!graph().has_spans) return true;
  OpenSpans &told = told_spans(), &open = OpenSpans::of(predictor_.tick());
  const std::span<const OpenSpan> old = told.items();
  told.count = 0;
  for (const OpenSpan& span : old) {
    if (has_span(open, span)) {
      told[told.count++] = span;
    } else {
      events.insist(end_of(graph(), span));
    }
  }
  for (const OpenSpan& span : open.items()) {
    if (has_span(told, span)) continue;
    Event event = end_of(graph(), span);
    event.phase = EventPhase::begin;
    event.weight = 1;
    if (told.count == graph().most_spans || !events.has_room_for(1)) return false;
    events.insist(event);
    told[told.count++] = span;
  }
  return true;
}

void Receiver::take(CharacterData& character) noexcept {
  Word* words = state(before_frame);
  const std::size_t count = graph().value_count;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_local()[i] == std::byte{0}) continue;
    std::memcpy(words + i, character.pending_values() + i, sizeof(Word));
    std::memcpy(words + count + head_words + i, character.values() + i, sizeof(Word));
  }
  scatter(words, character);
  character.montages().freeze(character.memory.plays);
  if (const Head head = head_in(graph(), words); head.has_transform != 0) smoother_.take(head.transform);
}

void Receiver::place(CharacterData& character, float dt) noexcept {
  Movement next;
  const bool knows_next = has_state_ && lead_ > clock_slack && played_frame_ != newest_frame_;
  if (knows_next) {
    Bits bits{log_.bytes, played_bit_, log_.at, log_.byte_mask};
    copy(played, working);
    code_inputs(bits, state(working), nullptr);
    next = Movement::between(ended_at_, head_in(graph(), state(working)));
  }
  smoother_.place(character, knows_next ? &next : nullptr, static_cast<float>(lead_), dt, options_.blend);
}

Status Receiver::restore(CharacterData& character, float blend) noexcept {
  if (!options_.predicted || !has_state_)
    return Error(ErrorCode::bad_argument,
                 "restore_received needs a predicted character that has read a packet");
  LISSOM_TRY(prepare_correction(character, blend));
  capture_correction(character, character.crowd().workers()[0]->probe(), blend);
  copy(newest, before_frame);
  take(character);
  if (const Head head = head_in(graph(), state(newest)); head.has_transform != 0)
    character.correction.corrected = head.transform;
  if (character.uses.correction) note_cut(character.tick(), cut_by_correction);
  character.uses.stale_results = true;
  return {};
}

}  // namespace network

Status start_receiving(Character& character, const ReceiveOptions& options) noexcept {
  CharacterData& data = CharacterData::of(character);
  LISSOM_TRY(data.crowd().check_between_frames("start_receiving"));
  if (!(options.delay >= 0 && options.delay <= 1))
    return Error(ErrorCode::bad_argument, "the delay must be from 0 to 1 second");
  LISSOM_TRY(prepare_correction(data, options.blend));
  auto* receiver = create_object<network::Receiver>(data.crowd().allocator, options);
  if (receiver == nullptr) return out_of_memory();
  return receiver->attach(data);
}

Status keep_local(Character& character, ParameterId parameter) noexcept {
  LISSOM_LET(stream, network::Stream::of(character, network::Stream::Role::receiver, "keep_local"));
  const GraphData& graph = character.graph().data();
  if (parameter.value >= graph.parameters.size())
    return Error(ErrorCode::bad_argument, "the graph has no parameter ", parameter.value);
  std::memset(
      static_cast<network::Receiver*>(stream)->is_local() + graph.parameter_slots.items()[parameter.value], 1,
      graph.parameters.items()[parameter.value].value_count());
  return {};
}

Status restore_received(Character& character, float blend) noexcept {
  const StandardFloatMode mode;
  LISSOM_LET(stream, network::Stream::of(character, network::Stream::Role::receiver, "restore_received"));
  return static_cast<network::Receiver*>(stream)->restore(CharacterData::of(character), blend);
}

}  // namespace lissom
