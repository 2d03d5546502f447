#pragma once
// oneTBB as a crowd's threads. The libraries do not use it: link TBB::tbb yourself if you include this.
#include "lissom/detail/push_macros.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "lissom/crowd.hpp"

namespace lissom {

/// Runs jobs on the threads of `arena`, which must outlive all that is given the result. Any thread.
inline ParallelFor tbb_parallel_for(tbb::task_arena& arena) {
  const auto run = [](void* user, std::size_t count, void (*job)(void*, std::size_t), void* context) {
    static_cast<tbb::task_arena*>(user)->execute(
        [&] { tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) { job(context, index); }); });
  };
  constexpr int most_workers = 256;
  return {run, &arena, static_cast<std::size_t>(math::min(arena.max_concurrency(), most_workers))};
}

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
