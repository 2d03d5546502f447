// Moves a character to another graph.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/replica.hpp"
#include "frame/rollback/migration.hpp"
#include "frame/steps/following.hpp"
#include "frame/steps/simulating.hpp"
#include "frame/steps/worker.hpp"
#include "graph/inertial/blending.hpp"

namespace lissom {
namespace {

void move_ties(CharacterData& character, const GraphData& to) {
  const auto move = [&](Tie& tie, MontageId& montage) {
    const std::uint32_t index = to.montage_names.find(character.graph().montage_names[montage.value]);
    montage = MontageId(index);
    if (index == NameTable::absent) untie(tie);
  };
  for (Tie& tie : character.ties.own) {
    if (tie.leader != nullptr) move(tie, tie.montage);
  }
  for (Tie *tie = character.ties.followers, *next = nullptr; tie != nullptr; tie = next) {
    next = tie->next_of_leader;
    move(*tie, tie->leader_montage);
  }
}

/// So that nothing flickers before the next pose.
void move_results(CharacterData& character, CharacterMemory& memory, const Buffer& kept_poses,
                  const Buffer& correction) {
  const GraphData &from = character.graph(), &to = memory.graph.data();
  const auto move_curves = [&](const float* old, float* fresh) {
    for (std::size_t i = 0; i < to.curve_keys.size(); ++i) {
      const CurveId index = from.find_curve(to.curve_keys[i]);
      fresh[i] = index ? old[index.value] : to.curve_rests[i];
    }
  };
  const PoseResults &shown = character.memory.outputs.front, &results = memory.outputs.front;
  move_curves(shown.curves, results.curves);
  if (from.skeleton.fingerprint() != to.skeleton.fingerprint()) {
    character.state.presentation.forget_poses();
    character.uses.correction = false;
    return;
  }
  const std::size_t bones = to.skeleton.bone_count();
  std::copy_n(shown.model, bones, results.model);
  if (results.local != nullptr) std::copy_n(shown.local, group_count(bones), results.local);
  if (character.uses.correction)
    copy_blend(from, character.correction_blend(), to, {&character.correction.clock, correction.at()});
  if (character.state.presentation.kept_poses() == 0) return;
  const KeptPoses old(from, character.kept_poses.at()), fresh(to, kept_poses.at());
  std::copy_n(old.shown, group_count(bones), fresh.shown);
  std::copy_n(old.newest, group_count(bones), fresh.newest);
  *fresh.extents = *old.extents;
  *fresh.foothold = *old.foothold;
  move_curves(old.shown_curves, fresh.shown_curves);
  move_curves(old.newest_curves, fresh.newest_curves);
}

/// Plays the frames that the character has skipped while it still has the graph that they belong to.
Status play_skipped_frames(CharacterData& character, PendingEvents& pending) {
  const GraphData& graph = character.graph();
  const std::size_t most = max_events_of(graph, character.options);
  Arena scratch(character.crowd().allocator);
  EventList events(scratch.array<Event>(EventList::room_for(graph, most)).data(), most);
  if (scratch.failed()) return out_of_memory();
  character.crowd().workers()[0]->catch_up(character, events);
  events.finish(0);
  for (const Event& event : events.items()) pending.add(event);
  return {};
}

Status check_targets(const CharacterData& character, const Graph& graph) {
  if (const std::size_t room = character.pose_target.out.size();
      room > 0 && room < graph.skeleton().bone_count())
    return Error(ErrorCode::bad_argument,
                 "the pose target does not fit the new graph's skeleton; set it empty first");
  const std::span<const Skin> skins = graph.skeleton().skins();
  for (const SkinTarget& target : std::span(character.skin_targets, character.uses.skin_targets)) {
    if (target.skin < skins.size() && skins[target.skin].joints.size() <= target.out.size()) continue;
    return Error(ErrorCode::bad_argument, "the target of skin ", target.skin,
                 " does not fit the new graph's skeleton; set it empty first");
  }
  return {};
}

}  // namespace

Status Character::reload(const Graph& graph) noexcept {
  CharacterData& character = *data_;
  CrowdData& crowd = character.crowd();
  LISSOM_TRY(crowd.check_between_frames("reload"));
  if (!graph) return Error(ErrorCode::bad_argument, "the graph is an empty handle");
  LISSOM_TRY(check_targets(character, graph));
  LISSOM_TRY(crowd.make_room(graph.data()));

  const StandardFloatMode mode;
  Replica* replica = character.replica;
  PendingEvents unplayed(crowd.allocator);
  if (replica != nullptr) replica->leave_graph(character, *crowd.workers()[0], graph, unplayed);
  const GraphData &from = character.graph(), &to = graph.data();
  const bool is_changed = !plays_on_unchanged(character.tick(), to);
  const bool catches_up = is_changed && character.state.schedule.skipped > 0;
  const std::span<const Event> waiting =
      character.uses.pending_events ? character.pending_events->events.items() : std::span<const Event>();
  const std::size_t most_added =
      unplayed.events.size() +
      EventList::room_for(from, catches_up ? max_events_of(from, character.options) + from.most_spans : 0);
  LISSOM_LET(memory,
             CharacterMemory::create(graph, character.options, waiting.size() + most_added, crowd.allocator));
  Buffer kept_poses = character.kept_poses ? Buffer::zeroed(crowd.allocator, KeptPoses::size(to)) : Buffer();
  Buffer correction =
      character.correction.poses ? Buffer(crowd.allocator, InertialBlend::size(to)) : Buffer();
  if ((character.kept_poses && !kept_poses) || (character.correction.poses && !correction))
    return out_of_memory();
  auto* pending = create_object<PendingEvents>(crowd.allocator, crowd.allocator);
  if (pending == nullptr) return out_of_memory();

  for (const Event& event : waiting) pending->add(event);
  for (const Event& event : unplayed.events.items()) pending->add(event);
  const bool has_caught_up = !catches_up || play_skipped_frames(character, *pending).ok();
  character.montages().freeze(character.memory.plays);
  Tick after = character.tick();
  after.graph = &to;
  after.state = memory.state;
  after.blend_poses = memory.blend_poses;
  migrate(character.tick(), after, crowd.workers()[0]->probe(), *pending);
  Status status = has_caught_up && !pending->arena.failed() ? Status() : out_of_memory();
  if (status && replica != nullptr) status = replica->move_to(character, graph);
  if (!status) {
    destroy_object(crowd.allocator, pending);
    return status;
  }

  if (from.simulates && to.simulates) {
    *SimulationInputs::in(to, memory.state) = *simulation_inputs(character);
    SimulationState::of(after) = SimulationState::of(character.tick());
  }
  character.take_own_pose();
  move_results(character, memory, kept_poses, correction);
  move_ties(character, to);
  destroy_object(crowd.allocator, std::exchange(character.pending_events, pending));
  character.uses.pending_events = pending->events.size() > 0;
  character.uses.special_start = character.uses.pending_events || replica != nullptr;
  character.state.inputs.parameters_changed = 1;
  if (is_changed) character.state.inputs.is_urgent = 1;
  character.kept_poses = std::move(kept_poses);
  character.correction.poses = std::move(correction);
  memory.outputs.motion = character.memory.outputs.motion;
  character.memory = std::move(memory);
  if (!character.pose_target.out.empty())
    character.pose_target.attach(character.memory.outputs, character.graph().skeleton.bone_count());
  character.montages().freeze(character.memory.plays);
  crowd.note_graph(character.memory.graph);
  if (replica != nullptr) replica->start(character);
  return {};
}

Status Character::link(std::string_view node, const Graph& linked) noexcept {
  LISSOM_LET(changed, graph().with_link(node, linked));
  return reload(changed);
}

Status Character::attach(const ClipSet& clips) noexcept {
  LISSOM_LET(changed, graph().with_clips(clips));
  return reload(changed);
}

Status Character::detach(const ClipSet& clips) noexcept {
  LISSOM_LET(changed, graph().without_clips(clips));
  return reload(changed);
}

}  // namespace lissom
