#pragma once
// Times lissom and its peers side by side, and gathers the figures.
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lissom/convention.hpp"

namespace lissom::bench {

inline constexpr float frame_seconds = 1.0F / 60;

struct Options {
  bool quick = false;
  std::string data;            ///< The folder that holds characters/.
  std::string rig;             ///< Empty means all.
  std::size_t characters = 0;  ///< 0 means each workload's own sizes.
  int every = 1;               ///< `hero` and `demo` update once in this many frames, and interpolate.
  Convention convention = {};  ///< `frame`, `library` and `hero` run in it.
  /// Above 0, our side runs exactly this many steps and no peer runs: for counting instructions.
  std::size_t steps = 0;
};

/// One step of a workload for all its characters. Empty for a peer that is not installed.
using Step = std::function<void()>;

/// A result that is not a time, such as a size in bytes.
struct Note {
  std::string key;
  double value = 0;
};

struct Row {
  std::string workload, rig;
  std::size_t characters = 0;
  std::string peer;            ///< Empty if there is none.
  double ns = 0, peer_ns = 0;  ///< Nanoseconds for one character's step.
  std::vector<Note> notes;
};

class Bench {
 public:
  Bench(Options chosen, std::function<void(const Row&)> on_row)
      : options(std::move(chosen)), on_row_(std::move(on_row)) {}

  /// Returns the nanoseconds that each step takes in its median round, or 0 for an empty step. The steps
  /// are interleaved, so that machine load affects them alike, and each warms the caches before it is timed.
  std::vector<double> measure(const std::vector<Step>& steps) const;
  /// Fills in the times of `row`, and reports it.
  void measure(Row row, const Step& ours, const Step& peer = {}) const;
  void report(const Row& row) const { on_row_(row); }

  /// Returns the crowd sizes to run: `usual`, unless the command line asks for one size.
  std::vector<std::size_t> sizes(const std::vector<std::size_t>& usual) const;
  bool wants_peers() const { return options.steps == 0; }

  const Options options;

 private:
  std::function<void(const Row&)> on_row_;
};

/// A failure ends the benchmark, with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(std::string(result.error().message()));
  return *std::move(result);
}
inline void must(const Status& status) {
  if (!status) throw std::runtime_error(std::string(status.error().message()));
}

}  // namespace lissom::bench
