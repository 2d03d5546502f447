#pragma once
#include "lissom/detail/push_macros.hpp"

#include <cstdint>
#include <string_view>

namespace lissom {

enum class EventPhase : std::uint8_t { instant, begin, end };

/// The texts belong to the character's graph, and are followed by a zero byte.
struct Event {
  /// As written in the graph, or one of the runtime's own below.
  std::string_view name;
  std::string_view source;  ///< The node or montage that it came from.
  std::string_view detail;  ///< The clip; for the runtime's own, the state or section.
  float weight = 0;
  float time = 0;  ///< Seconds since the update before this frame's.
  EventPhase phase = EventPhase::instant;
  bool replayed = false;
  /// Which play of a montage it came from, as MontageStatus::play has it; 0 for a node's.
  std::uint16_t play = 0;
  float value = 0;             ///< The number that the graph gives the event.
  std::string_view text = "";  ///< The text that the graph gives it.
};

namespace event {
inline constexpr std::string_view state_entered = "@state_entered";
inline constexpr std::string_view state_exited = "@state_exited";
inline constexpr std::string_view montage_completed = "@montage_completed";
/// A montage with `hold` has reached its end.
inline constexpr std::string_view montage_held = "@montage_held";
inline constexpr std::string_view montage_interrupted = "@montage_interrupted";
inline constexpr std::string_view section_entered = "@section_entered";
/// Last in a frame that lost events, for lack of room or of packets. Spans and montages still get their ends.
inline constexpr std::string_view overflow = "@overflow";
}  // namespace event

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
