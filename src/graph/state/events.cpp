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
  const bool fits = size_ < most_;
  if (fits) insist(event);
  overflowed_ |= !fits;
  return fits;
}

void EventList::insist(const Event& event, bool first) noexcept {
  std::uint32_t at = size_++;
  for (; at > 0 && (first ? items_[at - 1].time >= event.time : items_[at - 1].time > event.time); --at)
    items_[at] = items_[at - 1];
  items_[at] = event;
  items_[at].replayed = replayed_;
  // A node under both a layer and its base gets the weight of each.
  items_[at].weight = math::min(event.weight, 1.0F);
}

const SpanName* find_span(const GraphData& graph, std::uint32_t key) noexcept {
  const auto found = std::partition_point(graph.span_names.begin(), graph.span_names.end(),
                                          [&](const SpanName& span) { return span.key < key; });
  return found != graph.span_names.end() && found->key == key ? &*found : nullptr;
}

std::string_view name_of(const GraphData& graph, Origin source) noexcept {
  return (source.kind() == Origin::montage ? graph.montage_names : graph.node_names)[source.index()];
}

bool EventWriter::is_heard(const EventDefinition& event, const Emitter& emitter) const noexcept {
  // A montage has no weight yet when it starts.
  const float threshold = emitter.source.kind() == Origin::montage ? 0 : tick_.graph->event_threshold;
  return emitter.loudness >= math::max(event.min_weight, threshold) - 1e-6F;
}

std::size_t EventWriter::find(std::uint32_t key, Origin owner) const noexcept {
  std::size_t at = 0;
  while (at < spans_->count && (spans_->items[at].key != key || spans_->items[at].owner != owner)) ++at;
  return at;
}

void EventWriter::begin(const EventDefinition& event, const Emitter& emitter, float when) noexcept {
  if (!is_heard(event, emitter)) return;
  Event made{event.name, name_of(*tick_.graph, emitter.source), emitter.clip, emitter.weight, when};
  if (!event.is_span()) return static_cast<void>(list_.add(made));
  const std::size_t at = find(event.key, emitter.owner);
  if (at < spans_->count) return;
  if (at == OpenSpans::capacity) return list_.lose();
  made.phase = EventPhase::begin;
  if (!list_.add(made)) return;
  spans_->items[spans_->count++] = {event.key, emitter.owner, emitter.source};
  marks_[at] = begun;
}

void EventWriter::end(std::size_t span, std::string_view clip, float weight, float when,
                      bool first) noexcept {
  if (span >= spans_->count) return;
  const OpenSpan& open = spans_->items[span];
  list_.insist({find_span(*tick_.graph, open.key)->name, name_of(*tick_.graph, open.source), clip, weight,
                when, EventPhase::end},
               first);
  for (--spans_->count; span < spans_->count; ++span) {
    spans_->items[span] = spans_->items[span + 1];
    marks_[span] = marks_[span + 1];
  }
  spans_->items[span] = {};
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
    if (const std::size_t at = find(event.key, emitter.owner); at < spans_->count) marks_[at] |= held;
  }
}

void EventWriter::sweep(const Origin* group) noexcept {
  for (std::size_t at = spans_ == nullptr ? 0 : spans_->count; at-- > 0;) {
    const Origin owner = spans_->items[at].owner;
    if ((group != nullptr ? owner != *group : owner.kind() == Origin::montage) || (marks_[at] & held) != 0)
      continue;
    const bool is_old = (marks_[at] & begun) == 0;
    end(at, "", 0, is_old ? 0 : tick_.dt, is_old);
  }
}

void EventWriter::end_all(Origin owner, float when) noexcept {
  for (std::size_t at = spans_ == nullptr ? 0 : spans_->count; at-- > 0;) {
    if (spans_->items[at].owner == owner) end(at, "", 0, when);
  }
}

}  // namespace lissom
