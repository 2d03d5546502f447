// Starting, stopping and looking up montages. Their clocks move in advance.cpp.
#include "graph/montage/montages.hpp"

#include <algorithm>

#include "base/try.hpp"

namespace lissom {
namespace {

bool is_within(double value, double low, double high) { return value >= low && value <= high; }

}  // namespace

void MontageGroup::add_fade(const MontageFade& fade) noexcept {
  if (fade_count == max_fading) {
    MontageFade* lightest =
        std::min_element(fades, fades + fade_count,
                         [](const MontageFade& a, const MontageFade& b) { return a.weight < b.weight; });
    const float spare = lightest->weight;
    std::copy(lightest + 1, fades + fade_count--, lightest);
    float total = 0;
    for (const MontageFade& other : fading()) total += other.weight;
    for (MontageFade& other : fading())
      other.weight = math::saturate(other.weight + spare * other.weight / total);
  }
  fades[fade_count++] = fade;
}

Result<std::uint8_t> find_section(const Montage& montage, std::string_view name) noexcept {
  Suggestion suggestion(name);
  for (std::size_t i = 0; i < montage.sections.size(); ++i) {
    if (montage.sections[i].name.empty()) continue;
    if (montage.sections[i].name == name) return static_cast<std::uint8_t>(i);
    suggestion.consider(montage.sections[i].name);
  }
  return suggestion.not_found("section").in("montage ", Quoted{montage.name});
}

MontageGroup* Montages::group_playing(MontageId montage) const noexcept {
  for (MontageGroup& group : groups()) {
    if (group.is_playing() && group.clock.montage == montage.value) return &group;
  }
  return nullptr;
}

bool Montages::any_moves() const noexcept {
  return graph_.group_count > 0 && (state_->unreported_count > 0 ||
                                    std::any_of(groups().begin(), groups().end(),
                                                [](const MontageGroup& group) { return group.moves(); }));
}

Status Montages::check(MontageId montage) const noexcept {
  if (montage.value < graph_.montages.size()) return {};
  return Error(ErrorCode::bad_argument, "the graph has no montage ", montage.value);
}

MontageStatus Montages::status(MontageId montage) const noexcept {
  const auto status_of = [&](const MontageClock& clock, float weight, std::uint16_t play) {
    return MontageStatus{play != 0, static_cast<float>(clock.time), weight,
                         montage_of(clock).sections[clock.section].name, play};
  };
  if (const MontageGroup* group = group_playing(montage))
    return status_of(group->clock, group->weight, group->play);
  MontageStatus last{.section = ""};
  for (const MontageGroup& group : groups()) {
    for (const MontageFade& fade : group.fading())
      last = fade.clock.montage == montage.value ? status_of(fade.clock, fade.weight, 0) : last;
  }
  return last;
}

const Instance& Montages::instance_of(const MontageGroup& group) const noexcept {
  return group.is_playing() ? *graph_.montages.items()[group.clock.montage].instance : *graph_.main;
}

std::uint8_t Montages::slot_of(const MontageClock& clock, std::size_t track) const noexcept {
  const GraphMontage& entry = graph_.montages.items()[clock.montage];
  return entry.is_clip() ? clock.slot : entry.slots[track];
}

MontageGroup& Montages::group_of(const MontageClock& clock) const noexcept {
  return groups()[graph_.slots[slot_of(clock, 0)].group];
}

Result<MontageClock> Montages::first_clock(MontageId id, const PlayOptions& options) const noexcept {
  LISSOM_TRY(check(id));
  const GraphMontage& entry = graph_.montages.items()[id.value];
  const Montage& montage = *entry.montage;
  for (const float number : {options.rate, options.start, options.blend_in, options.blend_out}) {
    if (!is_within(number, -1e6, 1e6))
      return Error(ErrorCode::bad_argument, "montage ", Quoted{montage.name},
                   ": its rate, start and blend times must be finite, and within a million");
  }
  MontageClock clock{math::clamp(options.start, 0.0F, montage.duration), options.rate * montage.rate,
                     id.value, entry.slots[0]};
  const std::uint32_t slot = options.slot.empty() ? 0 : graph_.slot_names.find(options.slot);
  if (slot == NameTable::absent) return graph_.slot_names.not_found("slot", options.slot);
  if (entry.is_clip()) {
    if (options.slot.empty() && graph_.slots.size() > 1)
      return Error(ErrorCode::bad_argument, "clip ", Quoted{montage.name},
                   " needs a slot to play in, as the graph has several");
    clock.slot = static_cast<std::uint8_t>(slot);
  }
  if (clock.rate < 0 && options.start == 0) clock.time = montage.duration;
  clock.section = Route{montage}.section_at(clock.time);
  if (options.section.empty()) return clock;
  LISSOM_LET(section, find_section(montage, options.section));
  clock.section = section;
  clock.time = clock.rate < 0 ? montage.sections[section].end : montage.sections[section].at;
  return clock;
}

Status Montages::interrupt(MontageGroup& group, float seconds, bool cuts) noexcept {
  if (group.is_playing()) {
    if (state_->unreported_count == max_unreported_montages) {
      return Error(ErrorCode::over_limit, "more than ", max_unreported_montages,
                   " montages were interrupted since the last frame");
    }
    state_->unreported[state_->unreported_count++] = {group.clock.montage, group.play};
    if (group.shown_time != group.clock.time) place(group, group.shown_time);
    if (group.weight > 0) group.add_fade({group.clock, group.weight, seconds});
    group.stage = MontageGroup::none;
    group.was_interrupted = 1;
    group.has_cut = 0;
    group.cut = 0;
  }
  for (MontageFade& fade : group.fading()) fade.left = cuts ? -seconds : math::min(fade.left, seconds);
  return {};
}

Status Montages::start(const MontageClock& clock, const PlayOptions& options) noexcept {
  const Montage& montage = montage_of(clock);
  MontageGroup& group = group_of(clock);
  const float blend_in = options.blend_in < 0 ? montage.blend_in : options.blend_in;
  const bool cuts = montage.blend == BlendKind::inertial;
  LISSOM_TRY(interrupt(group, blend_in, cuts));
  if (cuts || blend_in == 0) group.add_cut(blend_in);
  group.stage = MontageGroup::playing;
  group.is_fresh = group.has_jumped = 1;
  state_->last_play = state_->last_play % UINT16_MAX + 1;
  group.play = static_cast<std::uint16_t>(state_->last_play);
  group.clock = clock;
  group.shown_time = clock.time;
  group.weight = group.skip = 0;
  group.blend_in = blend_in;
  group.blend_out = options.blend_out < 0 ? montage.blend_out : options.blend_out;
  for (std::size_t i = 0; i < max_sections; ++i)
    group.next[i] = i < montage.sections.size() ? montage.sections[i].next : Section::none;
  return {};
}

Status Montages::stop(MontageGroup& group, float blend_out) noexcept {
  return interrupt(group, blend_out < 0 ? group.blend_out : blend_out,
                   montage_of(group.clock).blend == BlendKind::inertial);
}

void Montages::place(MontageGroup& group, double time) const noexcept {
  const Route route = route_of(group);
  group.clock.time = math::clamp<double>(time, 0, route.montage.duration);
  group.clock.section = route.section_at(group.clock.time);
  group.is_fresh = 0;
  group.skip = 0;
  group.rouse();
}

void Montages::set_rate(MontageGroup& group, float rate) const noexcept {
  group.clock.rate = rate * montage_of(group.clock).rate;
  group.rouse();
}

void Montages::seek(MontageGroup& group, float time, Seek how) const noexcept {
  const float within = math::clamp(time, 0.0F, montage_of(group.clock).duration);
  // The old pose is kept only for a blend to start from. Otherwise `compute_pose` shows the new time at once.
  const bool keeps_old_pose = group.weight > 0 && (graph_.catches_cuts || group.cut > 0);
  if (group.weight > 0 && within != static_cast<float>(group.clock.time)) group.add_cut(0);
  group.rouse();
  if (how == Seek::playing) {
    group.skip = static_cast<float>(within - group.clock.time);
    return;
  }
  place(group, within);
  if (!keeps_old_pose) group.shown_time = group.clock.time;
}

void Montages::jump_to_time(MontageGroup& group, double time) const noexcept {
  place(group, time);
  if (group.weight > 0) group.add_cut(montage_of(group.clock).blend_between);
}

void Montages::jump(MontageGroup& group, std::uint8_t section) const noexcept {
  const Section& wanted = montage_of(group.clock).sections[section];
  jump_to_time(group, group.clock.rate < 0 ? wanted.end : wanted.at);
  group.clock.section = section;
  group.is_fresh = group.has_jumped = 1;
}

void Montages::report_interruptions(const Tick& tick, EventList& events) noexcept {
  EventWriter writer(tick, events);
  for (MontageGroup& group : groups()) {
    if (std::exchange(group.was_interrupted, 0) != 0) writer.end_all(origin_of(group), 0);
  }
  for (const Interruption& ended : unreported()) events.insist(interruption_event(graph_, ended));
  *state_ = {.last_play = state_->last_play};
}

Event interruption_event(const GraphData& graph, Interruption ended) noexcept {
  return {.name = event::montage_interrupted,
          .source = graph.montage_names[ended.montage],
          .detail = "",
          .play = ended.play};
}

bool Montages::is_valid() const noexcept {
  if (graph_.group_count == 0) return true;
  const auto is_sound = [&](const MontageClock& clock) {
    if (clock.montage >= graph_.montages.size() || clock.slot >= graph_.slots.size()) return false;
    const Montage& montage = montage_of(clock);
    return clock.section < montage.sections.size() && is_within(clock.time, 0, montage.duration) &&
           is_within(clock.rate, -endless, endless);
  };
  const auto is_known = [&](Interruption ended) { return ended.montage < graph_.montages.size(); };
  if (state_->unreported_count > max_unreported_montages ||
      !std::all_of(unreported().begin(), unreported().end(), is_known))
    return false;
  return std::all_of(groups().begin(), groups().end(), [&](const MontageGroup& group) {
    if (group.fade_count > MontageGroup::max_fading || !is_within(group.cut, 0, endless)) return false;
    for (const MontageFade& fade : group.fading()) {
      if (!is_sound(fade.clock) || &group_of(fade.clock) != &group ||
          !(fade.weight > 0 && fade.weight <= 1) || !is_within(fade.left, -endless, endless))
        return false;
    }
    if (!group.is_playing()) return true;
    if (!is_sound(group.clock) || &group_of(group.clock) != &group || !is_within(group.weight, 0, 1) ||
        !is_within(group.skip, -endless, endless) || group.stage > MontageGroup::resting ||
        !is_within(group.shown_time, 0, montage_of(group.clock).duration))
      return false;
    const auto leads_somewhere = [&](std::uint8_t next) {
      return next == Section::none || next < montage_of(group.clock).sections.size();
    };
    return is_within(group.blend_in, 0, endless) && is_within(group.blend_out, 0, endless) &&
           std::all_of(std::begin(group.next), std::end(group.next), leads_somewhere);
  });
}

}  // namespace lissom
