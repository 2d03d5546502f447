#include "peer.hpp"

namespace lissom::bench {

bool has_ozz() { return false; }
Player ozz_frame(const Rig& /*rig*/, const std::vector<Part>& /*parts*/, bool /*two_jobs*/) { return {}; }
Player ozz_sample(const Rig& /*rig*/, const std::vector<Part>& /*parts*/, Playing /*playing*/) { return {}; }

}  // namespace lissom::bench
