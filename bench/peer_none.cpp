#include "peer.hpp"

namespace lissom::bench {

bool has_ozz() { return false; }
Player ozz_frame(const Rig& /*rig*/, const std::vector<Playback>& /*playbacks*/, bool /*two_jobs*/) {
  return {};
}
Player ozz_sample(const Rig& /*rig*/, const std::vector<Playback>& /*playbacks*/, Playing /*playing*/) {
  return {};
}

}  // namespace lissom::bench
