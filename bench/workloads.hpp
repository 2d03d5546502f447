#pragma once
#include "harness.hpp"

namespace lissom::bench {

void run_sample(const Bench& bench);
void run_seek(const Bench& bench);
void run_chains(const Bench& bench);
void run_avatars(const Bench& bench);

struct Workload {
  const char *name, *doc;
  void (*run)(const Bench& bench);
};

inline constexpr Workload workloads[] = {
    {"sample", "one clip, playing forward", run_sample},
    {"seek", "one clip, at random times", run_seek},
    {"chains", "a dynamics node of six boxes, cones and two spheres", run_chains},
    {"avatars", "whole frames with 100 simulated bones and 20 spheres each", run_avatars},
};

}  // namespace lissom::bench
