#pragma once
// The first and the last step of one character's frame. Those in between are a Worker's.
#include "frame/steps/worker.hpp"

namespace lissom {

/// Plans the frame, advances montages, calls the update callback and freezes the inputs. `worker` first plays
/// any skipped frames that must not be merged with this one.
void begin_frame(CharacterData& character, Worker& worker, float dt, const FrameOptions& options) noexcept;
/// Empties the list of events, and puts in any that a reload has left.
void start_events(CharacterData& character, bool replayed) noexcept;
/// In an update callback, before a command changes a group that has yet to have its turn.
void advance_group_once(CharacterData& character, MontageGroup& group) noexcept;
/// Makes what the host has set count, as far as a pose goes.
void freeze_surroundings(CharacterData& character) noexcept;
void finish_frame(CharacterData& character) noexcept;

/// The steps that a worker takes for each character. Update is always among them, unless it has been done.
struct Steps {
  bool begin = false, barrier = false, pose = false, finish = false;
};

void work_through(Worker& worker, std::span<CharacterData* const> characters, Steps steps, float dt,
                  const FrameOptions& options) noexcept;

}  // namespace lissom
