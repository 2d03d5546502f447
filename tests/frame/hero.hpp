#pragma once
// A graph with a little of everything, and seeded inputs for it.
#include <random>

#include "lissom/crowd.hpp"
#include "support/rig.hpp"

namespace lissom::test {

Rig hero_rig();
std::string hero_keys();
/// Changes parameters, plays montages and moves the character, as `random` says.
void stir(Character& character, std::mt19937& random);
/// All that a server needs to agree on with a client, for the last frame.
std::string gameplay_of(const Character& character);
/// A parallel-for that starts a thread for each job.
ParallelFor on_threads(std::size_t count);

}  // namespace lissom::test
