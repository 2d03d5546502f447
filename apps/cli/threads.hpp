#pragma once
#include <memory>

#include "lissom/crowd.hpp"

namespace lissom::cli {

/// The program's threads; only one of these exists at a time.
class Threads {
 public:
  /// 0 is one for each processor.
  explicit Threads(std::size_t count = 0);
  ~Threads();

  /// Valid as long as this is.
  ParallelFor parallel_for() const;

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace lissom::cli
