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
  float time = 0;  ///< Seconds into the update.
  EventPhase phase = EventPhase::instant;
  bool replayed = false;
};

namespace event {
inline constexpr std::string_view state_entered = "@state_entered";
inline constexpr std::string_view state_exited = "@state_exited";
inline constexpr std::string_view montage_completed = "@montage_completed";
inline constexpr std::string_view montage_interrupted = "@montage_interrupted";
inline constexpr std::string_view section_entered = "@section_entered";
/// Last in a frame that had more events than there was room for. No span's end is ever among those lost.
inline constexpr std::string_view overflow = "@overflow";
}  // namespace event

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
