#pragma once
// Runs the lissom program as a user would.
#include <sys/wait.h>

#include <cstdlib>

#include "authoring/json/parse.hpp"
#include "support/doll.hpp"

namespace lissom::test {

struct Outcome {
  int status = -1;  ///< The exit status; 128 or more after a crash.
  std::string out, err;

  /// Standard output, as a JSON document a line.
  std::vector<Document> lines() const {
    std::vector<Document> documents;
    for (std::size_t at = 0; at < out.size(); at = out.find('\n', at) + 1)
      documents.push_back(must(Document::parse(out.substr(at, out.find('\n', at) - at), "output")));
    return documents;
  }
};

/// Each test works in a folder that has the doll.
class Program : public ::testing::Test {
 protected:
#ifdef LISSOM_PROGRAM_PATH
  static constexpr std::string_view path = LISSOM_PROGRAM_PATH;
#else
  static constexpr std::string_view path;
#endif

  void SetUp() override {
    if (path.empty()) GTEST_SKIP() << "the program is not built";
  }

  /// `arguments`, and the `environment` before the program, are as a shell takes them.
  Outcome lissom(const std::string& arguments, const std::string& environment = "") const {
    const std::string command = "cd '" + doll / "" + "' && " + environment + " '" + std::string(path) +
                                "' >'" + streams_ / "out" + "' 2>'" + streams_ / "err" + "' " + arguments;
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128, streams_.read("out"), streams_.read("err")};
  }

  Doll doll;

 private:
  ScratchFolder streams_;
};

/// Three numbers of a list, from `first` on; a matrix's translation starts at 12.
inline Vec3 vector_in(Json list, std::size_t first = 0) {
  const auto at = [&](std::size_t i) { return static_cast<float>(list.at(first + i).number(NAN)); };
  return {at(0), at(1), at(2)};
}

}  // namespace lissom::test
