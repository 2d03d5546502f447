#include "frame/data/budget.hpp"

#include <algorithm>
#include <functional>

#include "base/sort.hpp"
#include "frame/data/character_data.hpp"

namespace lissom {
namespace {

constexpr float dead_band = 0.05F;   // Of the budget.
constexpr float hysteresis = 0.01F;  // Of the ranks.
constexpr std::size_t levels = 256;

std::size_t level_of(const CharacterData& character) {
  return static_cast<std::size_t>(character.member.significance * (levels - 1));
}

}  // namespace

int BudgetKeeper::rate_at(float rank) const noexcept {
  return rank >= pressure_
             ? 1
             : math::min(2 + static_cast<int>((pressure_ - rank) * static_cast<float>(budget_.slowest)),
                         budget_.slowest);
}

void BudgetKeeper::end_frame(std::span<CharacterData* const> characters) noexcept {
  if (++frame_count_ < period) return;
  // A frame that the system interrupted says nothing about the crowd.
  heap_sort(std::begin(frames_), std::end(frames_), std::less<>());
  const float typical = math::max((frames_[period / 2 - 1] + frames_[period / 2]) / 2, 1e-6F);
  std::fill_n(frames_, period, 0.0F);
  frame_count_ = 0;
  if (const float excess = typical - budget_.milliseconds;
      std::fabs(excess) > dead_band * budget_.milliseconds) {
    const float step = math::clamp(0.7F * excess / typical * math::max(load_, 0.25F), -0.25F, 0.5F);
    pressure_ = math::clamp(pressure_ + step, 0.0F, 2.0F);
  }
  set_rates(characters);
}

void BudgetKeeper::set_rates(std::span<CharacterData* const> characters) noexcept {
  std::uint32_t ranks[levels] = {};
  for (const CharacterData* character : characters)
    ranks[level_of(*character)] += character->member.is_exempt ? 0 : 1;
  std::uint32_t count = 0;
  for (std::uint32_t& rank : ranks) count += std::exchange(rank, count);

  float load = 0;
  for (CharacterData* character : characters) {
    if (!character->member.is_exempt) {
      const float rank =
          (static_cast<float>(ranks[level_of(*character)]++) + 0.5F) / static_cast<float>(count);
      const int now = character->state.schedule.every;
      const bool stays =
          pressure_ > 0 && now >= rate_at(rank + hysteresis) && now <= rate_at(rank - hysteresis);
      const int every = stays ? now : rate_at(rank);
      character->set_rate({every, UpdateRate::spread, every <= budget_.interpolate_up_to});
    } else if (character->member.has_budget_rate) {
      character->set_rate({});
    }
    character->member.has_budget_rate = !character->member.is_exempt;
    load += 1 / static_cast<float>(character->state.schedule.every);
  }
  load_ = characters.empty() ? 1 : load / static_cast<float>(characters.size());
}

}  // namespace lissom
