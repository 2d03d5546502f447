// Moves a character to another graph.
#include <algorithm>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/steps/following.hpp"
#include "frame/rollback/migration.hpp"

namespace lissom {
namespace {

void move_ties(CharacterData& character, const GraphData& to) {
  const auto move = [&](Tie& tie, MontageId& montage) {
    const std::uint32_t index = to.montage_names.find(character.graph().montage_names[montage.value]);
    montage = MontageId(index);
    if (index == NameTable::absent) untie(tie);
  };
  for (Tie& tie : character.ties) {
    if (tie.leader != nullptr) move(tie, tie.montage);
  }
  for (Tie *tie = character.followers, *next = nullptr; tie != nullptr; tie = next) {
    next = tie->next_of_leader;
    move(*tie, tie->leader_montage);
  }
}

/// So that nothing flickers before the next pose.
void move_results(CharacterData& character, CharacterBody& body, const Buffer& interpolation) {
  const GraphData &from = character.graph(), &to = body.graph.data();
  const auto move_curves = [&](const float* old, float* fresh) {
    for (std::size_t i = 0; i < to.curve_keys.size(); ++i) {
      const CurveId index = from.find_curve(to.curve_keys[i]);
      fresh[i] = index ? old[index.value] : to.curve_rests[i];
    }
  };
  move_curves(character.body.front.curves, body.front.curves);
  const bool same_skeleton = from.skeleton.fingerprint() == to.skeleton.fingerprint();
  if (!same_skeleton) character.state.has_shown = character.state.is_posed = 0;
  const std::size_t bones = same_skeleton ? to.skeleton.bone_count() : 0;
  std::copy_n(character.body.front.model, bones, body.front.model);
  if (body.front.local != nullptr)
    std::copy_n(character.body.front.local, group_count(bones), body.front.local);
  if (character.state.has_shown == 0) return;
  const InBetween old(from, character.interpolation), fresh(to, interpolation);
  std::copy_n(old.shown, 2 * group_count(bones), fresh.shown);
  *fresh.extents = *old.extents;
  move_curves(old.shown_curves, fresh.shown_curves);
  move_curves(old.target_curves, fresh.target_curves);
}

Status check_skin_targets(const CharacterData& character, const Graph& graph) {
  const std::span<const Skin> skins = graph.skeleton().skins();
  for (const SkinTarget& target : std::span(character.skin_targets, character.skin_target_count)) {
    if (target.skin < skins.size() && skins[target.skin].joints.size() <= target.out.size()) continue;
    return Error(ErrorCode::bad_argument, "the target of skin ", target.skin,
                 " does not fit the new graph's skeleton; set it empty first");
  }
  return {};
}

}  // namespace

Status Character::reload(const Graph& graph) noexcept {
  CharacterData& character = *data_;
  CrowdData& crowd = *character.crowd;
  LISSOM_TRY(crowd.check_between_frames("reload"));
  if (!graph) return Error(ErrorCode::bad_argument, "the graph is an empty handle");
  LISSOM_TRY(check_skin_targets(character, graph));
  LISSOM_TRY(crowd.make_room(graph.data()));

  const StandardFloatMode mode;
  const std::span<const Event> waiting =
      character.has_farewells ? character.farewells->events.items() : std::span<const Event>();
  const GraphData& old = character.graph();
  const std::size_t most_lost =
      (old.has_spans ? OpenSpans::capacity : 0) +
      (old.group_count > 0 ? old.group_count + character.montages().unreported().size() : 0);
  LISSOM_LET(body,
             CharacterBody::create(graph, character.options, waiting.size() + most_lost, crowd.allocator));
  Buffer interpolation =
      character.interpolation ? Buffer(crowd.allocator, InBetween::size(graph.data())) : Buffer();
  auto* farewells = create_object<Farewells>(crowd.allocator, crowd.allocator);
  if (farewells != nullptr) {
    Arena& arena = farewells->arena;
    for (const Event& event : waiting)
      farewells->events.push(arena,
                             {arena.copy(event.name), arena.copy(event.source), "", 0, 0, event.phase});
    const Tick before = character.tick();
    Tick after = before;
    after.graph = &graph.data();
    after.state = body.state;
    migrate(before, after, *farewells);
  }
  if (farewells == nullptr || farewells->arena.failed() || (character.interpolation && !interpolation)) {
    destroy_object(crowd.allocator, farewells);
    return out_of_memory();
  }

  move_results(character, body, interpolation);
  move_ties(character, graph.data());
  destroy_object(crowd.allocator, std::exchange(character.farewells, farewells));
  character.has_farewells = farewells->events.size() > 0;
  character.interpolation = std::move(interpolation);
  character.body = std::move(body);
  character.montages().freeze(character.body.plays);
  crowd.note_graph(character.body.graph);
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
