#pragma once
#include "lissom/character.hpp"

namespace lissom {

class Worker;
struct MontageGroup;
struct PendingEvents;

/// What a character that sends or receives its state has beside that state. A frame reaches it only through
/// this, so a program that replicates nothing links none of it.
class Replica {
 public:
  /// Takes the place of `start_events`, on whichever thread begins the character's frame.
  virtual void begin(CharacterData& character, Worker& worker, float dt, bool replayed) noexcept = 0;
  /// A tie has set that group's clock, which is about to advance.
  virtual void note_tie(const CharacterData& /*character*/, const MontageGroup& /*group*/) noexcept {}
  virtual void destroy(const Allocator& allocator) noexcept = 0;

  // A reload calls these in turn. The first two come while the character still has its old graph.
  virtual void leave_graph(CharacterData& character, Worker& worker, const Graph& next,
                           PendingEvents& unplayed) noexcept = 0;
  virtual Status move_to(CharacterData& character, const Graph& next) noexcept = 0;
  /// Also comes when replication starts.
  virtual void start(const CharacterData& character) noexcept = 0;

  std::size_t size_in_memory = 0;
  /// The sender's, before it is smoothed. An update must read that one to decide as the sender did.
  WorldTransform sent_transform;
  bool has_got_up = false;  ///< `get_up` has been called since the last frame began.

 protected:
  ~Replica() = default;
};

}  // namespace lissom
