#pragma once
// Finds the events that a playhead passes, and sees to it that every span that begins also ends.
#include "graph/clips/travel.hpp"
#include "graph/state/tick.hpp"

namespace lissom {

/// How many montages can be interrupted between two frames.
inline constexpr std::size_t max_unreported_montages = 32;

/// A character's events of one frame, in time order. A default-constructed list drops them all.
class EventList {
 public:
  EventList() = default;
  /// The places that a list of `most` events needs, with spare ones for those that are never dropped: the
  /// ends of spans and of montages, and the overflow notice.
  static std::size_t room_for(const GraphData& graph, std::size_t most) noexcept {
    const std::size_t montage_ends = graph.group_count > 0 ? graph.group_count + max_unreported_montages : 0;
    return graph.has_events ? most + graph.most_spans + montage_ends + 1 : 0;
  }
  EventList(Event* room, std::size_t most) noexcept
      : items_(room), most_(static_cast<std::uint32_t>(most)), is_closed_(room == nullptr) {}

  void start(bool replayed) noexcept {
    size_ = settled_ = carried_ = 0;
    earlier_ = 0;
    overflowed_ = false;
    replayed_ = replayed;
  }
  /// Comes first, with events from before the frame. They have places of their own.
  void carry(std::span<const Event> events) noexcept {
    for (const Event& event : events) insist(event);
    settled_ = carried_ = size_;
  }
  /// The events that are added from now on come after an update of that many seconds.
  void pass_time(float seconds) noexcept {
    earlier_ += seconds;
    settled_ = size_;
  }
  /// False, and the event is lost, if the list is full.
  bool add(const Event& event) noexcept;
  /// Takes a spare place if need be. `first` puts it before the others of its time.
  void insist(const Event& event, bool first = false) noexcept;
  /// Notes a loss for which the list is not to blame.
  void lose() noexcept { overflowed_ = true; }
  void finish(float dt) noexcept {
    if (overflowed_) insist({event::overflow, "", "", 0, dt});
  }

  /// Finishes the frame's list early, and drops all that is added until `reopen`.
  void close(float dt) noexcept {
    finish(dt);
    carried_ = size_;
    is_closed_ = true;
  }
  void reopen() noexcept { is_closed_ = items_ == nullptr; }

  bool has_room_for(std::size_t count) const noexcept { return size_ - carried_ + count <= most_; }
  bool overflowed() const noexcept { return overflowed_; }
  std::span<const Event> items() const noexcept { return {items_, size_}; }

 private:
  Event* items_ = nullptr;
  std::uint32_t size_ = 0, most_ = 0;
  std::uint32_t settled_ = 0;  ///< How many are from an earlier update.
  std::uint32_t carried_ = 0;
  float earlier_ = 0;
  bool overflowed_ = false, replayed_ = false, is_closed_ = true;
};

/// A node, a sync group, a montage or a montage group, in the two bytes that an open span has for it.
struct Origin {
  enum Kind : std::uint16_t { node = 0, sync_group = 0x4000, montage = 0x8000 };
  static Origin of(Kind kind, std::size_t index) noexcept {
    return {static_cast<std::uint16_t>(kind | index)};
  }
  Kind kind() const noexcept { return code >= montage ? montage : code >= sync_group ? sync_group : node; }
  std::size_t index() const noexcept { return code - kind(); }
  bool operator==(const Origin&) const = default;

  std::uint16_t code = 0;
};

struct OpenSpan {
  /// What has happened to it in this update; the update's sweep clears them.
  enum Mark : std::uint16_t { held = 1, begun = 2 };

  std::uint32_t key = 0, payload_key = 0;
  Origin owner;   ///< What keeps it open: a node, a sync group or a montage group.
  Origin source;  ///< What began it: a node or a montage.
  std::uint16_t play = 0, marks = 0;
};

/// In a character's state, it is followed by room for the graph's `most_spans`.
struct OpenSpans {
  static std::size_t size(const GraphData& graph) noexcept {
    return graph.has_spans ? sizeof(OpenSpans) + graph.most_spans * sizeof(OpenSpan) : 0;
  }
  static OpenSpans& of(const Tick& tick) noexcept { return *tick.at<OpenSpans>(tick.graph->layout.spans); }
  OpenSpan& operator[](std::size_t index) noexcept { return reinterpret_cast<OpenSpan*>(this + 1)[index]; }
  std::span<OpenSpan> items() noexcept { return {&(*this)[0], count}; }

  std::uint32_t count, reserved;
};

/// Null if the graph has no such span.
const EventDefinition* find_span(const GraphData& graph, const OpenSpan& span) noexcept;
/// The event that ends the span, with no clip, weight or time.
Event end_of(const GraphData& graph, const OpenSpan& span) noexcept;
std::string_view name_of(const GraphData& graph, Origin source) noexcept;

struct Emitter {
  Origin owner, source;
  std::string_view clip;
  float weight = 0;
  float gate_weight = 0;  ///< The weight that thresholds are held against.
  /// The keys of events to pass in silence once, because their twins have fired; 0 is free.
  std::span<std::uint32_t> muted;
  std::uint16_t play = 0;
};

/// A stretch of a timeline, played in one direction during part of an update.
struct Stretch {
  double from = 0, to = 0;
  float start = 0, end = 0;  ///< Seconds into the update.
  bool forward = true;
  bool includes_from = false;
  bool excludes_to = false;  ///< What would start there belongs to the next stretch.

  /// A lead-in that a loop passes over in no time. Its later end belongs to the loop's own stretch.
  static Stretch skipped(double first, double last, float when) noexcept {
    const bool onward = first < last;
    return {first, last, when, when, onward, onward, onward};
  }
  float when_at(double moment) const noexcept;
};

/// Serves one montage group for one update, or all the nodes.
class EventWriter {
 public:
  EventWriter(const Tick& tick, EventList& list) noexcept
      : tick_(tick), list_(list), spans_(tick.graph->has_spans ? &OpenSpans::of(tick) : nullptr) {}

  void cross(std::span<const EventDefinition> events, const Stretch& stretch,
             const Emitter& emitter) noexcept;
  /// Ends those that are open.
  void leave(std::span<const EventDefinition> events, const Emitter& emitter, float when) noexcept;
  /// The whole of an event, or of a span.
  void fire(const EventDefinition& event, const Emitter& emitter, float when) noexcept;
  /// Keeps open the spans that a playhead has come to rest in, and begins those that it got into sideways.
  void hold(std::span<const EventDefinition> events, double time, const Emitter& emitter) noexcept;
  /// Ends the spans that nothing held: those of one montage group, or by default those of all nodes.
  void sweep(const Origin* group = nullptr) noexcept;
  void end_all(Origin owner, float when) noexcept;

  EventList& list() const noexcept { return list_; }

 private:
  bool has_enough_weight(const EventDefinition& event, const Emitter& emitter) const noexcept;
  std::size_t find(std::uint32_t key, Origin owner) const noexcept;
  void begin(const EventDefinition& event, const Emitter& emitter, float when) noexcept;
  void end(std::size_t span, std::string_view clip, float weight, float when, bool first = false) noexcept;

  const Tick& tick_;
  EventList& list_;
  OpenSpans* spans_;
};

}  // namespace lissom
