#pragma once
// Finds the events that a playhead passes, and sees to it that every span that begins also ends.
#include "graph/clips/travel.hpp"
#include "graph/state/tick.hpp"

namespace lissom {

/// A character's events of one frame, in time order.
class EventList {
 public:
  EventList() = default;
  /// `room` has `most` places, and spare ones for the events that are never dropped.
  EventList(Event* room, std::size_t most) noexcept : items_(room), most_(static_cast<std::uint32_t>(most)) {}

  void start(bool replayed) noexcept {
    size_ = 0;
    overflowed_ = false;
    replayed_ = replayed;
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

  bool overflowed() const noexcept { return overflowed_; }
  std::span<const Event> items() const noexcept { return {items_, size_}; }

 private:
  Event* items_ = nullptr;
  std::uint32_t size_ = 0, most_ = 0;
  bool overflowed_ = false, replayed_ = false;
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
  std::uint32_t key = 0;
  Origin owner;   ///< What keeps it open: a node, a sync group or a montage group.
  Origin source;  ///< What began it: a node or a montage.
};

struct OpenSpans {
  static constexpr std::size_t capacity = 16;
  std::uint32_t count = 0, reserved = 0;
  OpenSpan items[capacity];
};

/// Null if the graph has no such span.
const SpanName* find_span(const GraphData& graph, std::uint32_t key) noexcept;
std::string_view name_of(const GraphData& graph, Origin source) noexcept;

struct Emitter {
  Origin owner, source;
  std::string_view clip;
  float weight = 0;
  float loudness = 0;  ///< The weight that thresholds are held against.
  /// The keys of events to pass in silence once, because their twins have fired; 0 is free.
  std::span<std::uint32_t> muted;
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
      : tick_(tick),
        list_(list),
        spans_(tick.graph->has_spans ? tick.at<OpenSpans>(tick.graph->layout.spans) : nullptr) {}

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
  enum Mark : std::uint8_t { held = 1, begun = 2 };

  bool is_heard(const EventDefinition& event, const Emitter& emitter) const noexcept;
  std::size_t find(std::uint32_t key, Origin owner) const noexcept;
  void begin(const EventDefinition& event, const Emitter& emitter, float when) noexcept;
  void end(std::size_t span, std::string_view clip, float weight, float when, bool first = false) noexcept;

  const Tick& tick_;
  EventList& list_;
  OpenSpans* spans_;
  std::uint8_t marks_[OpenSpans::capacity] = {};
};

}  // namespace lissom
