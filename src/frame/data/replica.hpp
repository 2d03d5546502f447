#pragma once
#include "lissom/character.hpp"

namespace lissom {

class Worker;

/// What a character that sends or receives its state has beside that state. A frame reaches it only through
/// this, so a program that replicates nothing links none of it.
class Replica {
 public:
  /// Takes the place of `start_events`, on whichever thread begins the character's frame.
  virtual void begin(CharacterData& character, Worker& worker, float dt, bool replayed) noexcept = 0;
  virtual void destroy(const Allocator& allocator) noexcept = 0;

  std::size_t size_in_memory = 0;

 protected:
  ~Replica() = default;
};

}  // namespace lissom
