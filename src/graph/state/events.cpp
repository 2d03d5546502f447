#include "graph/state/events.hpp"

#include <algorithm>

namespace lissom {
namespace {

std::uint32_t* mute_of(const EventDefinition& event, const Emitter& emitter) {
  const auto found = std::find(emitter.muted.begin(), emitter.muted.end(), event.key);
  return found == emitter.muted.end() ? nullptr : &*found;
}

/// Below 0 outside a span.
double depth_in(const EventDefinition& event, double time) {
  return math::min(time - event.at, event.until - time);
}

bool passes(const Stretch& stretch, double moment, bool is_ending) {
  const double sign = stretch.forward ? 1 : -1;
  const double since_from = (moment - stretch.from) * sign, until_to = (stretch.to - moment) * sign;
  return since_from > (stretch.includes_from ? -time_slack : time_slack) &&
         until_to >= (stretch.excludes_to && !is_ending ? time_slack : -time_slack);
}

}  // namespace

float Stretch::when_at(double moment) const noexcept {
  return to == from ? start
                    : math::clamp(math::lerp(start, end, static_cast<float>((moment - from) / (to - from))),
                                  start, end);
}

bool EventList::add(const Event& event) noexcept {
  const bool fits = size_ - carried_ < most_;
  if (fits) insist(event);
  overflowed_ |= !fits;
  return fits;
}

void EventList::insist(const Event& event, bool first) noexcept {
  if (is_closed_) return;
  const float time = earlier_ + event.time;
  // Nothing goes before the events of an earlier update.
  std::uint32_t at = size_++;
  for (; at > settled_ && (first ? items_[at - 1].time >= time : items_[at - 1].time > time); --at)
    items_[at] = items_[at - 1];
  items_[at] = event;
  items_[at].time = time;
  items_[at].replayed = replayed_;
  // A node under both a layer and its base gets the weight of each.
  items_[at].weight = math::min(event.weight, 1.0F);
}

const EventDefinition* find_span(const GraphData& graph, const OpenSpan& span) noexcept {
  const EventDefinition* found = nullptr;
  auto at = std::partition_point(graph.spans.begin(), graph.spans.end(),
                                 [&](const EventDefinition* other) { return other->key < span.key; });
  for (; at != graph.spans.end() && (*at)->key == span.key; ++at) {
    found = *at;
    if (found->payload_key == span.payload_key) break;
  }
  return found;
}

Event end_of(const GraphData& graph, const OpenSpan& span) noexcept {
  const EventDefinition& event = *find_span(graph, span);
  return {event.name, name_of(graph, span.source), "", 0, 0, EventPhase::end, false, span.play, event.value,
          event.text};
}

std::string_view name_of(const GraphData& graph, Origin source) noexcept {
  return (source.kind() == Origin::montage ? graph.montage_names : graph.node_names)[source.index()];
}

bool EventWriter::has_enough_weight(const EventDefinition& event, const Emitter& emitter) const noexcept {
  // A montage has no weight yet when it starts.
  const float threshold = emitter.source.kind() == Origin::montage ? 0 : tick_.graph->event_threshold;
  return emitter.gate_weight >= math::max(event.min_weight, threshold) - 1e-6F;
}

std::size_t EventWriter::find(std::uint32_t key, Origin owner) const noexcept {
  std::size_t at = 0;
  while (at < spans_->count && ((*spans_)[at].key != key || (*spans_)[at].owner != owner)) ++at;
  return at;
}

void EventWriter::begin(const EventDefinition& event, const Emitter& emitter, float when) noexcept {
  if (!has_enough_weight(event, emitter)) return;
  Event made{event.name,   name_of(*tick_.graph, emitter.source),
             emitter.clip, emitter.weight,
             when,         EventPhase::instant,
             false,        emitter.play,
             event.value,  event.text};
  if (!event.is_span()) return static_cast<void>(list_.add(made));
  const std::size_t at = find(event.key, emitter.owner);
  if (at < spans_->count) return;
  if (at == tick_.graph->most_spans) return list_.lose();
  made.phase = EventPhase::begin;
  if (!list_.add(made)) return;
  (*spans_)[spans_->count++] = {event.key,      event.payload_key, emitter.owner,
                                emitter.source, emitter.play,      OpenSpan::begun};
}

void EventWriter::end(std::size_t span, std::string_view clip, float weight, float when,
                      bool first) noexcept {
  if (span >= spans_->count) return;
  Event made = end_of(*tick_.graph, (*spans_)[span]);
  made.detail = clip;
  made.weight = weight;
  made.time = when;
  list_.insist(made, first);
  for (--spans_->count; span < spans_->count; ++span) (*spans_)[span] = (*spans_)[span + 1];
  (*spans_)[span] = {};
}

void EventWriter::cross(std::span<const EventDefinition> events, const Stretch& stretch,
                        const Emitter& emitter) noexcept {
  for (std::size_t i = 0; i < events.size(); ++i) {
    const EventDefinition& event = events[stretch.forward ? i : events.size() - 1 - i];
    const float last = math::max(event.at, event.until);
    const float opening = stretch.forward ? event.at : last, closing = stretch.forward ? last : event.at;
    const bool starts_inside = stretch.includes_from && depth_in(event, stretch.from) > time_slack;
    const bool opens = starts_inside || passes(stretch, opening, false),
               closes = passes(stretch, closing, true);
    if (!opens && !closes) continue;
    std::uint32_t* mute = mute_of(event, emitter);
    if (opens && mute == nullptr) begin(event, emitter, stretch.when_at(opening));
    if (!closes) continue;
    if (mute != nullptr) *mute = 0;
    if (event.is_span())
      end(find(event.key, emitter.owner), emitter.clip, emitter.weight, stretch.when_at(closing));
  }
}

void EventWriter::leave(std::span<const EventDefinition> events, const Emitter& emitter,
                        float when) noexcept {
  for (const EventDefinition& event : events) {
    if (event.is_span()) end(find(event.key, emitter.owner), emitter.clip, emitter.weight, when);
  }
}

void EventWriter::fire(const EventDefinition& event, const Emitter& emitter, float when) noexcept {
  begin(event, emitter, when);
  leave({&event, 1}, emitter, when);
}

void EventWriter::hold(std::span<const EventDefinition> events, double time,
                       const Emitter& emitter) noexcept {
  for (const EventDefinition& event : events) {
    if (!event.is_span()) continue;
    const double depth = depth_in(event, time);
    const bool muted = mute_of(event, emitter) != nullptr;
    if (depth < -2 * time_slack && !muted) continue;
    if (depth > 2 * time_slack && !muted) begin(event, emitter, tick_.dt);
    if (const std::size_t at = find(event.key, emitter.owner); at < spans_->count)
      (*spans_)[at].marks |= OpenSpan::held;
  }
}

void EventWriter::sweep(const Origin* group) noexcept {
  for (std::size_t at = spans_ == nullptr ? 0 : spans_->count; at-- > 0;) {
    const Origin owner = (*spans_)[at].owner;
    if (group != nullptr ? owner != *group : owner.kind() == Origin::montage) continue;
    const std::uint16_t marks = std::exchange((*spans_)[at].marks, 0);
    const bool is_old = (marks & OpenSpan::begun) == 0;
    if ((marks & OpenSpan::held) == 0) end(at, "", 0, is_old ? 0 : tick_.dt, is_old);
  }
}

void EventWriter::end_all(Origin owner, float when) noexcept {
  for (std::size_t at = spans_ == nullptr ? 0 : spans_->count; at-- > 0;) {
    if ((*spans_)[at].owner == owner) end(at, "", 0, when);
  }
}

}  // namespace lissom
