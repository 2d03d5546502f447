// Starting, stopping and looking up montages. Their clocks move in advance.cpp.
#include "graph/montage/montages.hpp"

#include <algorithm>

#include "base/try.hpp"

namespace lissom {
namespace {

/// Frees a place by handing the lightest fade's weight to the others, which shows least.
void fold_lightest(MontageGroup& group) {
  const std::span<MontageFade> fades = group.fading();
  const auto lightest =
      std::min_element(fades.begin(), fades.end(),
                       [](const MontageFade& a, const MontageFade& b) { return a.weight < b.weight; });
  const float spare = lightest->weight;
  *std::copy(lightest + 1, fades.end(), lightest) = {};
  --group.fade_count;
  float total = 0;
  for (const MontageFade& fade : group.fading()) total += fade.weight;
  for (MontageFade& fade : group.fading())
    fade.weight = math::saturate(fade.weight + spare * fade.weight / total);
}

bool is_within(double value, double low, double high) { return value >= low && value <= high; }

}  // namespace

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
    if (group.is_playing != 0 && group.clock.montage == montage.value) return &group;
  }
  return nullptr;
}

bool Montages::any_shows() const noexcept {
  return std::any_of(groups().begin(), groups().end(),
                     [](const MontageGroup& group) { return !group.is_idle(); });
}

const Instance& Montages::instance_of(const MontageGroup& group) const noexcept {
  return group.is_playing != 0 ? *graph_.montages.items()[group.clock.montage].instance : *graph_.main;
}

std::uint8_t Montages::slot_of(const MontageClock& clock, std::size_t track) const noexcept {
  const GraphMontage& entry = graph_.montages.items()[clock.montage];
  return entry.is_clip() ? clock.slot : entry.slots[track];
}

MontageGroup& Montages::group_of(const MontageClock& clock) const noexcept {
  return groups()[graph_.slots[slot_of(clock, 0)].group];
}

bool Montages::can_cut(const MontageClock& clock) const noexcept {
  const Montage& montage = montage_of(clock);
  bool possible = montage.blend == BlendKind::inertial;
  for (std::size_t track = 0; track < montage.tracks.size(); ++track)
    possible = possible && graph_.slots[slot_of(clock, track)].inertial;
  return possible;
}

Result<MontageClock> Montages::first_clock(MontageId id, const PlayOptions& options) const noexcept {
  if (id.value >= graph_.montages.size())
    return Error(ErrorCode::bad_argument, "the graph has no montage ", id.value);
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

Status Montages::interrupt(MontageGroup& group, float seconds, bool cuts, float late) noexcept {
  if (group.is_playing != 0) {
    if (state_->unreported_count == MontageState::max_unreported) {
      return Error(ErrorCode::over_limit, "more than ", MontageState::max_unreported,
                   " montages were interrupted since the last frame");
    }
    state_->unreported[state_->unreported_count++] = group.clock.montage;
    group.is_playing = 0;
    group.was_interrupted = 1;
    if (const float played = late - group.wait; played > 0) {
      const float risen = group.blend_in > 0 && group.is_inertial == 0 ? played / group.blend_in : 1;
      group.last = {group.clock, played, math::min(group.weight + risen, 1.0F)};
      group.was_fresh = group.is_fresh;
    }
    if (group.weight > 0) {
      if (group.fade_count == MontageGroup::max_fading) fold_lightest(group);
      group.fades[group.fade_count++] = {group.clock, group.weight, late + seconds};
      group.hold = late;
    }
  }
  for (MontageFade& fade : group.fading()) fade.left = math::min(fade.left, late + (cuts ? 0 : seconds));
  if (cuts) group.cut = seconds;
  return {};
}

Status Montages::start(const MontageClock& clock, const PlayOptions& options, float late) noexcept {
  const Montage& montage = montage_of(clock);
  MontageGroup& group = group_of(clock);
  const float blend_in = options.blend_in < 0 ? montage.blend_in : options.blend_in;
  const bool cuts = can_cut(clock);
  LISSOM_TRY(interrupt(group, blend_in, cuts, late));
  group.is_playing = group.is_fresh = group.has_jumped = 1;
  group.is_inertial = cuts ? 1 : 0;
  group.clock = clock;
  group.weight = group.skip = 0;
  group.wait = late;
  group.blend_in = blend_in;
  group.blend_out = options.blend_out < 0 ? montage.blend_out : options.blend_out;
  for (std::size_t i = 0; i < max_sections; ++i)
    group.next[i] = i < montage.sections.size() ? montage.sections[i].next : Section::none;
  return {};
}

Status Montages::stop(MontageGroup& group, float blend_out, float late) noexcept {
  return interrupt(group, blend_out < 0 ? group.blend_out : blend_out, group.is_inertial != 0, late);
}

void Montages::place(MontageGroup& group, double time) const noexcept {
  const Route route = route_of(group);
  group.clock.time = math::clamp<double>(time, 0, route.montage.duration);
  group.clock.section = route.section_at(group.clock.time);
  group.is_fresh = 0;
  group.skip = 0;
}

void Montages::fire_last_stretch(MontageGroup& group, EventWriter& events) const noexcept {
  LastStretch last = std::exchange(group.last, {});
  const Montage& montage = montage_of(last.clock);
  const Emitter emitter{origin_of(group), Origin::of(Origin::montage, last.clock.montage), "", last.weight,
                        last.weight};
  Route{montage}.run(last.clock, double{last.clock.rate} * last.seconds, 0, [&](Stretch stretch, bool) {
    stretch.includes_from |= std::exchange(group.was_fresh, 0) != 0;
    fire_events(montage, stretch, emitter, events);
  });
}

void Montages::report_interruptions(const Tick& tick, EventList& events) noexcept {
  if (state_->unreported_count == 0) return;
  EventWriter writer(tick, events);
  for (MontageGroup& group : groups()) {
    if (group.last.seconds > 0) fire_last_stretch(group, writer);
    if (std::exchange(group.was_interrupted, 0) != 0) writer.end_all(origin_of(group), 0);
  }
  for (const std::uint16_t montage : unreported())
    events.insist({event::montage_interrupted, graph_.montage_names[montage], ""});
  *state_ = {};
}

bool Montages::is_valid() const noexcept {
  if (graph_.group_count == 0) return true;
  const auto is_sound = [&](const MontageClock& clock) {
    if (clock.montage >= graph_.montages.size() || clock.slot >= graph_.slots.size()) return false;
    const Montage& montage = montage_of(clock);
    return clock.section < montage.sections.size() && is_within(clock.time, 0, montage.duration) &&
           is_within(clock.rate, -endless, endless);
  };
  const auto is_known = [&](std::uint16_t montage) { return montage < graph_.montages.size(); };
  if (state_->unreported_count > MontageState::max_unreported ||
      !std::all_of(unreported().begin(), unreported().end(), is_known))
    return false;
  return std::all_of(groups().begin(), groups().end(), [&](const MontageGroup& group) {
    if (group.fade_count > MontageGroup::max_fading || !is_within(group.cut, 0, endless)) return false;
    if (!is_within(group.wait, 0, endless) || !is_within(group.hold, 0, endless)) return false;
    if (group.last.seconds != 0 && !(is_within(group.last.seconds, 0, 1e6) &&
                                     is_within(group.last.weight, 0, 1) && is_sound(group.last.clock)))
      return false;
    for (const MontageFade& fade : group.fading()) {
      if (!is_sound(fade.clock) || &group_of(fade.clock) != &group ||
          !(fade.weight > 0 && fade.weight <= 1) || !is_within(fade.left, 0, endless))
        return false;
    }
    if (group.is_playing == 0) return true;
    if (!is_sound(group.clock) || &group_of(group.clock) != &group || !is_within(group.weight, 0, 1) ||
        !is_within(group.skip, -endless, endless))
      return false;
    const auto leads_somewhere = [&](std::uint8_t next) {
      return next == Section::none || next < montage_of(group.clock).sections.size();
    };
    return is_within(group.blend_in, 0, endless) && is_within(group.blend_out, 0, endless) &&
           std::all_of(std::begin(group.next), std::end(group.next), leads_somewhere);
  });
}

}  // namespace lissom
