#include "threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include "lissom/tbb.hpp"

namespace lissom::cli {

struct Threads::Pool {
  explicit Pool(std::size_t count)
      : limit(tbb::global_control::max_allowed_parallelism, count), arena(static_cast<int>(count)) {}

  tbb::global_control limit;  ///< Without it, oneTBB starts no more threads than there are processors.
  tbb::task_arena arena;
};

Threads::Threads(std::size_t count) {
  if (count == 0) count = static_cast<std::size_t>(tbb::info::default_concurrency());
  if (count > 1) pool_ = std::make_unique<Pool>(count);
}

Threads::~Threads() = default;

ParallelFor Threads::parallel_for() const { return pool_ ? tbb_parallel_for(pool_->arena) : ParallelFor(); }

}  // namespace lissom::cli
