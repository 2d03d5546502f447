#include "targets/targets.hpp"

#include <cstdlib>

namespace lissom::fuzz {

std::span<const Target> targets() {
  static constexpr Target all[] = {
      {"gltf", run_gltf},
      {"fbx", run_fbx},
      {"bvh", run_bvh},
      {"graph", run_graph, graph_seeds},
      {"script", run_script},
      {"pack", run_pack, pack_seeds},
      {"snapshot", run_snapshot, snapshot_seeds},
      {"packet", run_packet, packet_seeds},
  };
  return all;
}

const Target& find_target(std::string_view reader) {
  for (const Target& target : targets()) {
    if (target.reader == reader) return target;
  }
  broken(Error(ErrorCode::not_found, "no reader ", Quoted{reader}));
}

void broken(const Error& error) {
  std::fprintf(stderr, "%s\n", std::string(error.message()).c_str());
  std::abort();
}

}  // namespace lissom::fuzz
