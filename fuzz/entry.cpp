// Compiled once for each reader.
#include <cstdlib>

#include "targets/targets.hpp"

namespace {

const lissom::fuzz::Target& target = lissom::fuzz::find_target(LISSOM_FUZZ_READER);

}  // namespace

/// Binary seeds would go stale in the repository, so each fuzzer writes its own into LISSOM_FUZZ_SEEDS.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("LISSOM_FUZZ_SEEDS");
  if (folder == nullptr || target.seeds == nullptr) return 0;
  int count = 0;
  for (const lissom::Bytes& seed : target.seeds())
    lissom::fuzz::expect(lissom::write_file(std::string(folder) + "/made-" + std::to_string(count++), seed));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target.run(std::as_bytes(std::span(data, size)));
  return 0;
}
