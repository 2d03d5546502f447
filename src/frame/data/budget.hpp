#pragma once
#include "lissom/crowd.hpp"

namespace lissom {

/// Sets update rates so that a crowd's frames take the time that they are given.
class BudgetKeeper {
 public:
  void set(const Budget& budget) noexcept { budget_ = budget; }
  bool is_on() const noexcept { return budget_.milliseconds > 0; }
  void add_time(double milliseconds) noexcept { frames_[frame_count_] += static_cast<float>(milliseconds); }
  /// Now and then sets the rates of `characters`.
  void end_frame(std::span<CharacterData* const> characters) noexcept;

 private:
  static constexpr std::size_t period = 6;
  int rate_at(float rank) const noexcept;
  void set_rates(std::span<CharacterData* const> characters) noexcept;

  Budget budget_;
  /// Ranks run from 0 for the least significant to 1; those below this are slowed, the more the further
  /// below.
  float pressure_ = 0;
  float load_ = 1;  ///< The part of the full cost that the present rates should take.
  float frames_[period] = {};
  std::size_t frame_count_ = 0;
};

}  // namespace lissom
