#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "frame/rollback/summing_copy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>

#include "frame/rollback/snapshot_format.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

/// Each word is folded first, which keeps damage to its top bits from cancelling out.
void copy_and_sum(const std::uint8_t* from, std::uint8_t* to, std::size_t size, std::uint64_t* sums,
                  std::uint64_t* running) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint64_t, SummingCopier::lanes> words;
  const hn::Repartition<std::uint8_t, decltype(words)> bytes;
  constexpr std::size_t stride = 8 * SummingCopier::lanes;
  done = size / stride * stride;
  for (std::size_t lane = 0; lane < SummingCopier::lanes; lane += hn::Lanes(words)) {
    auto sum = hn::LoadU(words, sums + lane), total = hn::LoadU(words, running + lane);
    for (std::size_t at = 8 * lane; at < done; at += stride) {
      const auto some = hn::LoadU(bytes, from + at);
      hn::StoreU(some, bytes, to + at);
      const auto word = hn::BitCast(words, some);
      sum = sum + hn::Xor(word, hn::ShiftRight<32>(word));
      total = total + sum;
    }
    hn::StoreU(sum, words, sums + lane);
    hn::StoreU(total, words, running + lane);
  }
#endif
  for (std::size_t at = done; at < size; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, from + at, sizeof word);
    std::memcpy(to + at, &word, sizeof word);
    const std::size_t lane = at / 8 % SummingCopier::lanes;
    running[lane] += sums[lane] += word ^ word >> 32;
  }
}

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void lissom::SummingCopier::copy(const void* from, void* to, std::size_t size) noexcept {
  LISSOM_DISPATCH(copy_and_sum)(static_cast<const std::uint8_t*>(from), static_cast<std::uint8_t*>(to), size,
                                sums_, running_);
}
#endif
