#pragma once
#include <exception>
#include <new>

#include "lissom/result.hpp"

namespace lissom {

/// What `work` returns, or an error at `place` for what it throws: the standard library does when memory runs
/// out, and the host's callbacks may.
template <class Work>
auto guarded(std::string_view place, const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, place, ": out of memory");
  } catch (const std::exception& failure) {
    return Error(ErrorCode::bad_input, place, ": ", failure.what());
  } catch (...) {
    return Error(ErrorCode::bad_input, place, ": a callback threw an exception");
  }
}

}  // namespace lissom
