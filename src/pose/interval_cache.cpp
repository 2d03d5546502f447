#include "pose/interval_cache.hpp"

#include <memory>

#include "pose/kernels.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom {

const IntervalCache::Entry IntervalCache::no_entry;

std::uint64_t IntervalCache::size_for(const ClipData& clip) noexcept {
  if (clip.interval_size == 0) return 0;
  const std::uint64_t each = math::max<std::size_t>(clip.interval_size, least_entry_size);
  return (each + each / 16) * (clip.header().frames - 1);
}

IntervalCache::IntervalCache(std::span<std::byte> memory) noexcept {
  const std::size_t places = std::bit_floor(2 * memory.size() / least_entry_size);
  if (places * sizeof(Entry) < cache_line) return;
  index_ = reinterpret_cast<Entry*>(memory.data());
  mask_ = places - 1;
  rows_ = memory.subspan(places * sizeof(Entry));
  clear();
}

const PoseRow* IntervalCache::search(const ClipData& clip, std::uint32_t frame) noexcept {
  if (rows_.empty() || clip.interval_size == 0) return nullptr;
  const std::uint64_t key = key_of(clip, frame);
  std::size_t place = key & mask_;
  for (; index_[place].size != unused; place = (place + 1) & mask_) {
    // Comparing sizes keeps reads in bounds even for a clip that was forged to have another's hash.
    if (index_[place].key == key && index_[place].size == clip.interval_size)
      return rows_at(index_[place].at);
  }
  if (clip.interval_size > rows_.size() - used_ || count_ > mask_ / 2) {
    ++refusals_;
    return nullptr;
  }
  const auto at = static_cast<std::uint32_t>(std::exchange(used_, used_ + clip.interval_size));
  const_cast<Entry&>(index_[place]) = {key, clip.interval_size, at};
  ++count_;
  decode_kernels().unpack_interval(clip, frame, clip.skeleton.data().rest.data(), rows_at(at));
  return rows_at(at);
}

void IntervalCache::clear() noexcept {
  std::uninitialized_fill_n(const_cast<Entry*>(index_), mask_ + 1, Entry());
  used_ = count_ = refusals_ = 0;
}

}  // namespace lissom
