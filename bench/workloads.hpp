#pragma once
#include "harness.hpp"

namespace lissom::bench {

void run_sample(const Bench& bench);
void run_seek(const Bench& bench);

struct Workload {
  const char *name, *doc;
  void (*run)(const Bench& bench);
};

inline constexpr Workload workloads[] = {
    {"sample", "one clip, playing forward", run_sample},
    {"seek", "one clip, at random times", run_seek},
};

}  // namespace lissom::bench
