#include "frame/steps/following.hpp"

#include <algorithm>

#include "frame/data/crowd_data.hpp"

namespace lissom {
namespace {

Tie* tie_of(CharacterData& follower, MontageId montage) {
  for (Tie& tie : follower.ties.own) {
    if (tie.leader != nullptr && tie.montage == montage) return &tie;
  }
  return nullptr;
}

/// The seconds by which the leader's group is behind the end of this frame.
double lag_of(const CharacterData& leader, const MontageGroup& group, const CharacterData& follower) {
  const CrowdData& crowd = follower.crowd();
  if (&leader == &follower) return group.frame != leader.state.schedule.frames ? crowd.dt : 0;
  const bool shares_frame = &leader.crowd() == &crowd && crowd.alone == nullptr;
  return shares_frame && leader.ties.begun_in != crowd.frame ? crowd.dt : 0;
}

}  // namespace

Status tie(CharacterData& follower, MontageId montage, CharacterData& leader,
           MontageId leader_montage) noexcept {
  Tie self{.leader = &leader, .leader_montage = leader_montage};
  for (const Tie* link = &self; link != nullptr; link = tie_of(*link->leader, link->leader_montage)) {
    if (link->leader == &follower && link->leader_montage == montage)
      return Error(ErrorCode::bad_argument, "a montage cannot follow itself, or one of its own followers");
  }
  untie(follower, montage);
  for (Tie& free : follower.ties.own) {
    if (free.leader != nullptr) continue;
    free = {&follower, &leader, std::exchange(leader.ties.followers, &free), montage, leader_montage};
    ++follower.uses.ties;
    ++follower.crowd().tie_count;
    return {};
  }
  return Error(ErrorCode::over_limit, "at most ", std::size(follower.ties.own),
               " of a character's montages can follow others");
}

void untie(Tie& tie) noexcept {
  if (tie.leader == nullptr) return;
  Tie** link = &tie.leader->ties.followers;
  while (*link != &tie) link = &(*link)->next_of_leader;
  *link = tie.next_of_leader;
  --tie.follower->uses.ties;
  --tie.follower->crowd().tie_count;
  tie = {};
}

void untie(CharacterData& follower, MontageId montage) noexcept {
  if (Tie* found = tie_of(follower, montage)) untie(*found);
}

void untie_all(CharacterData& character) noexcept {
  for (Tie& tie : character.ties.own) untie(tie);
  while (character.ties.followers != nullptr) untie(*character.ties.followers);
}

void untie_ended(CharacterData& follower) noexcept {
  for (Tie& tie : follower.ties.own) {
    if (tie.leader == nullptr) continue;
    if (follower.montages().group_playing(tie.montage) == nullptr ||
        tie.leader->montages().group_playing(tie.leader_montage) == nullptr)
      untie(tie);
  }
}

void keep_in_step(CharacterData& follower, MontageGroup& group) noexcept {
  const Tie* tie = group.is_playing() ? tie_of(follower, MontageId(group.clock.montage)) : nullptr;
  const MontageGroup* lead =
      tie != nullptr ? tie->leader->montages().group_playing(tie->leader_montage) : nullptr;
  if (lead == nullptr) return;
  const Route theirs = tie->leader->montages().route_of(*lead), ours = follower.montages().route_of(group);
  const auto ignore_events = [](const Stretch&, bool) {};
  MontageClock wanted = lead->clock;
  theirs.run(wanted, wanted.rate * lag_of(*tie->leader, *lead, follower) + lead->skip, 0, ignore_events);

  group.clock.rate = wanted.rate;
  group.rouse();
  if (ours.montage.sections.size() == theirs.montage.sections.size())
    std::copy_n(lead->next, max_sections, group.next);
  const double step = double{wanted.rate} * follower.state.update.dt;
  MontageClock expected = group.clock;
  ours.run(expected, step, 0, ignore_events);
  group.skip = 0;
  if (std::fabs(expected.time - wanted.time) < time_slack || wanted.time > ours.montage.duration) return;
  // Near the leader it plays its way there, losing no event; after a jump it jumps too.
  const double gap = wanted.time - group.clock.time;
  if (gap * wanted.rate < 0 || std::fabs(gap - step) > 0.1) {
    const double before = wanted.time - step;
    const Section& section = ours.montage.sections[ours.section_at(wanted.time)];
    follower.montages().jump_to_time(group,
                                     math::clamp<double>(before, section.at, section.end - 2 * time_slack));
    group.is_fresh = before <= section.at ? 1 : 0;
  }
  group.skip = static_cast<float>(wanted.time - group.clock.time - step);
}

}  // namespace lissom
