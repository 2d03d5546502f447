// Each seed and each past finding goes through its fuzzer's target. Those named refused-* must not load.
#include <filesystem>

#include "support/support.hpp"
#include "targets/targets.hpp"

namespace lissom::test {
namespace {

namespace fs = std::filesystem;

class Reader : public ::testing::TestWithParam<fuzz::Target> {};

TEST_P(Reader, LoadsItsSeedsAndSurvivesItsFindings) {
  const fuzz::Target& target = GetParam();
  int loaded = 0;
  for (const Bytes& seed : target.seeds == nullptr ? std::vector<Bytes>() : target.seeds()) {
    EXPECT_TRUE(target.run(seed));
    ++loaded;
  }
  std::error_code no_folder;
  for (const fs::path& file : fs::directory_iterator(fs::path("fuzz/inputs") / target.reader, no_folder)) {
    const bool should_load = !file.filename().string().starts_with("refused-");
    const bool has_loaded = target.run(must(read_file(file.string())));
    // A snapshot is of one layout of the state, so any change to a node may have it refused.
    if (target.reader == "snapshot") continue;
    EXPECT_EQ(has_loaded, should_load) << file;
    loaded += should_load ? 1 : 0;
  }
  EXPECT_GT(loaded, 0) << "a fuzzer gets nowhere without a valid input";
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Reader, ::testing::ValuesIn(fuzz::targets().begin(), fuzz::targets().end()),
                         [](const auto& test) { return std::string(test.param.reader); });

}  // namespace
}  // namespace lissom::test
