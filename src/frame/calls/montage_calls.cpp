// The calls that start and steer montages.
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/steps/following.hpp"
#include "frame/steps/steps.hpp"
#include "frame/data/validity.hpp"

namespace lissom {
namespace {

/// What an update callback does to a montage first shows in the next frame, whichever instance calls.
void have_its_turn(CharacterData& character, MontageGroup& group) {
  if (character.crowd->beginner == &character && character.plan.advances_montages)
    advance_group_once(character, group);
}

float since_update(const CharacterData& character) { return static_cast<float>(character.state.carried); }

/// Null if it is not playing.
Result<MontageGroup*> find_group(CharacterData& character, std::string_view name) {
  LISSOM_LET(id, character.body.graph.find_montage(name));
  if (MontageGroup* group = character.montages().group_playing(id)) have_its_turn(character, *group);
  return character.montages().group_playing(id);
}

Result<MontageGroup*> playing_group(CharacterData& character, std::string_view name) {
  LISSOM_LET(group, find_group(character, name));
  if (group == nullptr) return Error(ErrorCode::bad_argument, "montage ", Quoted{name}, " is not playing");
  return group;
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
    LISSOM_TRY(montages.stop(*elsewhere, -1, since_update(*data_)));
  }
  have_its_turn(*data_, group);
  LISSOM_TRY(montages.start(clock, options, since_update(*data_)));
  if (data_->tie_count > 0) untie(*data_, montage);
  return {};
}

Status Character::play(std::string_view montage, const PlayOptions& options) noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  return play(id, options);
}

Status Character::stop(std::string_view montage, float blend_out) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a blend time", blend_out));
  LISSOM_LET(group, find_group(*data_, montage));
  return group != nullptr ? data_->montages().stop(*group, blend_out, since_update(*data_)) : Status();
}

Result<MontageStatus> Character::montage(std::string_view montage) const noexcept {
  LISSOM_LET(id, graph().find_montage(montage));
  const Montages montages = data_->montages();
  const auto status = [&](bool playing, const MontageClock& clock, float weight) {
    return MontageStatus{playing, static_cast<float>(clock.time), weight,
                         montages.montage_of(clock).sections[clock.section].name};
  };
  if (const MontageGroup* group = montages.group_playing(id))
    return status(true, group->clock, group->weight);
  MontageStatus last{.section = ""};
  for (const MontageGroup& group : montages.groups()) {
    for (const MontageFade& fade : group.fading())
      last = fade.clock.montage == id.value ? status(false, fade.clock, fade.weight) : last;
  }
  return last;
}

Status Character::set_montage_rate(std::string_view montage, float rate) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a rate", rate));
  LISSOM_LET(group, playing_group(*data_, montage));
  group->clock.rate = rate * data_->montages().montage_of(group->clock).rate;
  return {};
}

Status Character::seek_montage(std::string_view montage, float time, Seek how) noexcept {
  const StandardFloatMode mode;
  LISSOM_TRY(check_number("a time", time));
  LISSOM_LET(group, playing_group(*data_, montage));
  const float within = math::clamp(time, 0.0F, data_->montages().montage_of(group->clock).duration);
  if (how == Seek::silently) data_->montages().place(*group, within);
  if (how == Seek::playing) group->skip = static_cast<float>(within - group->clock.time);
  return {};
}

Status Character::jump_to_section(std::string_view montage, std::string_view section) noexcept {
  LISSOM_LET(group, playing_group(*data_, montage));
  const Montage& playing = data_->montages().montage_of(group->clock);
  LISSOM_LET(index, find_section(playing, section));
  group->clock.section = index;
  group->clock.time = group->clock.rate < 0 ? playing.sections[index].end : playing.sections[index].at;
  group->is_fresh = group->has_jumped = 1;
  group->skip = 0;
  return {};
}

Status Character::set_next_section(std::string_view montage, std::string_view section,
                                   std::string_view next) noexcept {
  LISSOM_LET(group, playing_group(*data_, montage));
  const Montage& playing = data_->montages().montage_of(group->clock);
  LISSOM_LET(from, find_section(playing, section));
  LISSOM_LET(to, next.empty() ? Result<std::uint8_t>(Section::none) : find_section(playing, next));
  group->next[from] = to;
  return {};
}

Status Character::follow_montage(std::string_view montage, Character& leader,
                                 std::string_view leader_montage) noexcept {
  if (!leader) return Error(ErrorCode::bad_argument, "the leader is an empty handle");
  LISSOM_TRY(data_->crowd->check_between_frames("follow_montage"));
  LISSOM_LET(own, playing_group(*data_, montage));
  LISSOM_LET(lead, playing_group(*leader.data_, leader_montage));
  return tie(*data_, MontageId(own->clock.montage), *leader.data_, MontageId(lead->clock.montage));
}

}  // namespace lissom
