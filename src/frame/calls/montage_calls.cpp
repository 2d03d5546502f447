// The calls that start and steer montages.
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/validity.hpp"
#include "frame/steps/following.hpp"
#include "frame/steps/steps.hpp"
#include "frame/steps/warping.hpp"
#include "graph/clips/root_motion.hpp"

namespace lissom {
namespace {

/// What an update callback does to a montage first shows in the next frame, whichever instance calls.
void have_its_turn(CharacterData& character, MontageGroup& group) {
  if (character.crowd().in_callback == &character && character.plan.updates)
    advance_group_once(character, group);
}

/// Null if it is not playing.
Result<MontageGroup*> find_group(CharacterData& character, MontageId id) {
  LISSOM_TRY(character.montages().check(id));
  if (MontageGroup* group = character.montages().group_playing(id)) have_its_turn(character, *group);
  return character.montages().group_playing(id);
}

Result<MontageGroup*> playing_group(CharacterData& character, MontageId id) {
  LISSOM_LET(group, find_group(character, id));
  if (group != nullptr) return group;
  return Error(ErrorCode::bad_argument, "montage ", Quoted{character.graph().montage_names[id.value]},
               " is not playing");
}

Status check_number(std::string_view what, float number) {
  return is_bounded(number, 1e6F)
             ? Status()
             : Error(ErrorCode::bad_argument, what, " must be finite, and within a million");
}

}  // namespace

Status Character::play(MontageId montage, const PlayOptions& options) noexcept {
  const StandardFloatMode mode;
  Montages montages = data_->montages();
  LISSOM_LET(clock, montages.first_clock(montage, options));
  MontageGroup& group = montages.group_of(clock);
  // A clip can be in one slot at a time, since calls name it.
  MontageGroup* elsewhere = montages.group_playing(montage);
  if (elsewhere != nullptr && elsewhere != &group) {
    have_its_turn(*data_, *elsewhere);
    LISSOM_TRY(montages.stop(*elsewhere, -1));
  }
  have_its_turn(*data_, group);
  LISSOM_TRY(montages.start(clock, options));
  if (data_->uses.ties > 0) untie(*data_, montage);
  return {};
}

Status Character::stop(MontageId montage, float blend_out) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a blend time", blend_out));
  LISSOM_LET(group, find_group(*data_, montage));
  return group != nullptr ? data_->montages().stop(*group, blend_out) : Status();
}

Result<MontageStatus> Character::montage(MontageId montage) const noexcept {
  LISSOM_TRY(data_->montages().check(montage));
  return data_->montages().status(montage);
}

Result<RootMotion> Character::remaining_motion(MontageId montage, const MotionQuery& query) const noexcept {
  const StandardFloatMode mode;
  const Montages montages = data_->montages();
  LISSOM_TRY(montages.check(montage));
  LISSOM_TRY(check_number("a time", query.until));
  LISSOM_TRY(data_->crowd().check_workers_idle("remaining_motion"));
  const Montage& measured = *data_->graph().montages.items()[montage.value].montage;
  const MontageGroup* group = montages.group_playing(montage);
  MontageClock clock{measured.rate < 0 ? measured.duration : 0, measured.rate, montage.value};
  clock.section = Route{measured}.section_at(clock.time);
  if (group != nullptr) clock = group->clock;
  const RootMotion rest =
      measured.is_additive ? RootMotion{}
                           : motion_ahead(data_->tick(), {measured, group != nullptr ? group->next : nullptr},
                                          clock, group != nullptr ? group->play : 0,
                                          pending_warp_scene(*data_, clock), query.until, query.warped);
  // At a slow update rate, the transform trails the montage's clock.
  const bool starts_at_transform = group != nullptr || (query.warped && !measured.warps.empty());
  const RootMotion motion = starts_at_transform ? then(data_->state.presentation.held_back(), rest) : rest;
  return data_->uses.convention ? data_->to_host().root_motion(motion) : motion;
}

Status Character::set_montage_rate(MontageId montage, float rate) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a rate", rate));
  LISSOM_LET(group, playing_group(*data_, montage));
  data_->montages().set_rate(*group, rate);
  return {};
}

Status Character::seek_montage(MontageId montage, float time, Seek how) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a time", time));
  LISSOM_LET(group, playing_group(*data_, montage));
  data_->montages().seek(*group, time, how);
  return {};
}

Status Character::jump_to_section(MontageId montage, std::string_view section) noexcept {
  LISSOM_LET(group, playing_group(*data_, montage));
  LISSOM_LET(index, find_section(data_->montages().montage_of(group->clock), section));
  data_->montages().jump(*group, index);
  return {};
}

Status Character::set_next_section(MontageId montage, std::string_view section,
                                   std::string_view next) noexcept {
  LISSOM_LET(group, playing_group(*data_, montage));
  const Montage& playing = data_->montages().montage_of(group->clock);
  LISSOM_LET(from, find_section(playing, section));
  LISSOM_LET(to, next.empty() ? Result<std::uint8_t>(Section::none) : find_section(playing, next));
  group->next[from] = to;
  group->rouse();
  return {};
}

Status Character::follow_montage(MontageId montage, Character& leader, MontageId leader_montage) noexcept {
  if (!leader) return Error(ErrorCode::bad_argument, "the leader is an empty handle");
  LISSOM_TRY(data_->crowd().check_between_frames("follow_montage"));
  LISSOM_TRY(playing_group(*data_, montage));
  LISSOM_TRY(playing_group(*leader.data_, leader_montage));
  return tie(*data_, montage, *leader.data_, leader_montage);
}

// The same calls by name.

Status Character::play(std::string_view montage, const PlayOptions& options) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return play(id, options);
}

Status Character::stop(std::string_view montage, float blend_out) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return stop(id, blend_out);
}

Result<MontageStatus> Character::montage(std::string_view montage) const noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return this->montage(id);
}

Result<RootMotion> Character::remaining_motion(std::string_view montage,
                                               const MotionQuery& query) const noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return remaining_motion(id, query);
}

Status Character::set_montage_rate(std::string_view montage, float rate) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return set_montage_rate(id, rate);
}

Status Character::seek_montage(std::string_view montage, float time, Seek how) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return seek_montage(id, time, how);
}

Status Character::jump_to_section(std::string_view montage, std::string_view section) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return jump_to_section(id, section);
}

Status Character::set_next_section(std::string_view montage, std::string_view section,
                                   std::string_view next) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return set_next_section(id, section, next);
}

Status Character::follow_montage(std::string_view montage, Character& leader,
                                 std::string_view leader_montage) noexcept {
  if (!leader) return Error(ErrorCode::bad_argument, "the leader is an empty handle");
  LISSOM_LET(own, graph().find_montage(montage));
  LISSOM_LET(lead, leader.graph().find_montage(leader_montage));
  return follow_montage(own, leader, lead);
}

}  // namespace lissom
