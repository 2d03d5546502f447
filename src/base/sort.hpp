#pragma once
#include <algorithm>

namespace lissom {

/// For work that is done once, at load: it takes far less code than std::sort, and a web page downloads that
/// code.
template <class Iterator, class Less>
void heap_sort(Iterator first, Iterator last, const Less& less) noexcept {
  std::make_heap(first, last, less);
  std::sort_heap(first, last, less);
}

}  // namespace lissom
