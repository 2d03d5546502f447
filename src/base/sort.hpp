#pragma once
#include <algorithm>

namespace lissom {

/// A sort for short lists and rare work. It compiles to far less code than std::sort, which keeps the
/// WebAssembly small.
template <class Iterator, class Less>
void heap_sort(Iterator first, Iterator last, const Less& less) noexcept {
  std::make_heap(first, last, less);
  std::sort_heap(first, last, less);
}

}  // namespace lissom
