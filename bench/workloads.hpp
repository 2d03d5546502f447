#pragma once
#include "harness.hpp"

namespace lissom::bench {

void run_frame(const Bench& bench);
void run_library(const Bench& bench);
void run_hero(const Bench& bench);
void run_threads(const Bench& bench);
void run_horde(const Bench& bench);
void run_shared(const Bench& bench);
void run_states(const Bench& bench);
void run_snapshot(const Bench& bench);
void run_budget(const Bench& bench);
void run_floor(const Bench& bench);
void run_sample(const Bench& bench);
void run_seek(const Bench& bench);
void run_chains(const Bench& bench);
void run_skirt(const Bench& bench);
void run_avatars(const Bench& bench);
void run_demo(const Bench& bench);
void run_search(const Bench& bench);
void run_matched(const Bench& bench);
void run_spawn(const Bench& bench);
void run_walk(const Bench& bench);
void run_feet(const Bench& bench);
void run_body_ik(const Bench& bench);

struct Workload {
  const char *name, *doc;
  void (*run)(const Bench& bench);
};

inline constexpr Workload workloads[] = {
    {"frame", "three clips blended, a fourth layered on the upper body, model space", run_frame},
    {"library", "frame, with each character on its own choice of all the clips", run_library},
    {"sample", "one clip, playing forward", run_sample},
    {"seek", "one clip, at random times", run_seek},
    {"chains", "a dynamics node of six boxes, cones and two spheres", run_chains},
    {"skirt", "48 boxes in 12 linked strands, around two walking thighs", run_skirt},
    {"avatars", "whole frames with 100 simulated bones and 20 spheres each", run_avatars},
    {"hero", "bench/third_person.json with a five-bone chain, to skin matrices", run_hero},
    {"demo", "the demo character playing its script, with hair and a cape", run_demo},
    {"spawn", "creating a demo character and its first pose, against one of its frames", run_spawn},
    {"walk", "the demo character in a blend of its walk and its run, moved by the game", run_walk},
    {"feet", "walk with a foot lock and its contact curves, against walk", run_feet},
    {"body_ik", "frame, then full-body IK with four moving effectors, against ozz's frame", run_body_ik},
    {"search", "one motion matching search, against a plain scan of the same frames", run_search},
    {"matched", "motion matching with locked feet, against ozz's frame", run_matched},
    {"threads", "frame on two threads", run_threads},
    {"horde", "frame for 100,000 characters", run_horde},
    {"shared", "100,000 characters that blend two clips and share poses", run_shared},
    {"states", "frame under a state machine with 500 idle states", run_states},
    {"snapshot", "saving a character of frame with a slot", run_snapshot},
    {"budget", "frame, given half the time that it needs", run_budget},
    {"floor", "frame, against only clearing the memory of its matrices", run_floor},
};

}  // namespace lissom::bench
