// Plays a script on every instruction set that runs here, alone and in a crowd, with and without
// flush-to-zero, and prints the one hash that they must all give. See docs/determinism.md.
//
//   replay GRAPH SCRIPT [--expect HASH] [--save SNAPSHOT] [--resume SNAPSHOT]
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <iostream>
#include <map>

#include "authoring/io/files.hpp"
#include "base/try.hpp"
#include "lissom/crowd.hpp"
#include "lissom/script.hpp"
#include "lissom/simd.hpp"

#if !defined(__aarch64__) && !defined(__arm__)
#include <xmmintrin.h>
#endif

namespace lissom {
namespace {

constexpr int fps = 60, last_frame = 240, snapshot_frame = 130;
/// Fills the widest vector, and leaves one over.
constexpr std::size_t crowd_size = 17;

/// Has this thread flush denormals to zero, as many engines do.
void set_flush_to_zero(bool on) {
#if defined(__aarch64__)
  __asm__ volatile("msr fpcr, %0" : : "r"(on ? std::uint64_t{1} << 24U : 0));
#elif defined(__arm__)
  __asm__ volatile("vmsr fpscr, %0" : : "r"(on ? 1U << 24U : 0));
#else
  constexpr unsigned results_and_inputs = 0x8040;
  _mm_setcsr(on ? _mm_getcsr() | results_and_inputs : _mm_getcsr() & ~results_and_inputs);
#endif
}

bool flushes_to_zero() {
  const volatile float smallest_normal = 0x1p-126F;
  const volatile float half = smallest_normal / 2;
  return half == 0;
}

struct Run {
  std::vector<std::uint64_t> hashes;  ///< One for each frame.
  std::vector<std::byte> snapshot;

  bool operator==(const Run&) const = default;
};

struct Scene {
  Graph graph;
  Script script;

  /// From the start, or from the frame after `resume` was taken.
  Result<Run> play(std::size_t count, std::span<const std::byte> resume = {}) const {
    LISSOM_LET(crowd, Crowd::create());
    std::vector<Character> characters;
    while (characters.size() < count) {
      LISSOM_LET(character, crowd.spawn(graph, {.apply_root_motion = !script.has_path()}));
      if (!resume.empty()) LISSOM_TRY(character.restore(resume));
      characters.push_back(std::move(character));
    }

    Run run;
    const Character& first = characters.front();
    for (int frame = resume.empty() ? 0 : snapshot_frame + 1; frame <= last_frame; ++frame) {
      for (Character& each : characters)
        LISSOM_TRY(script.apply(each, (frame - 1.0) / fps, 1.0 * frame / fps));
      LISSOM_TRY(crowd.tick(frame == 0 ? 0 : 1.0F / fps));
      run.hashes.push_back(first.hash());
      if (!std::ranges::all_of(characters,
                               [&](const Character& each) { return each.hash() == run.hashes.back(); }))
        return Error(ErrorCode::bad_input, "the characters of one crowd differ in frame ", frame);
      if (frame == snapshot_frame) {
        run.snapshot.resize(first.snapshot_size());
        LISSOM_TRY(first.save(run.snapshot));
      }
    }
    return run;
  }
};

std::string folded(const Run& run) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::uint64_t frame : run.hashes) hash = (hash ^ frame) * 0x100000001b3;
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  return digits;
}

Status check_variants(const Scene& scene, const Run& expected) {
  for (const Simd simd : all_simd) {
    if (!use_simd(simd)) continue;
    for (const auto& [count, flush] :
         {std::pair<std::size_t, bool>(1, false), {1, true}, {crowd_size, false}, {crowd_size, true}}) {
      set_flush_to_zero(flush);
      LISSOM_LET(run, scene.play(count));
      if (flushes_to_zero() != flush)
        return Error(ErrorCode::bad_input, "the host's flush-to-zero setting was lost");
      set_flush_to_zero(false);
      if (run == expected) continue;
      const auto frame = std::ranges::mismatch(run.hashes, expected.hashes).in1 - run.hashes.begin();
      Error error(ErrorCode::bad_input, simd_name(simd), " with ", count, " characters",
                  flush ? " and flush-to-zero" : "");
      return frame > last_frame ? error.add(" gives another snapshot")
                                : error.add(" differs from frame ", frame, " on");
    }
    std::cerr << simd_name(simd) << " agrees\n";
  }
  return {};
}

Status check_resuming(const Scene& scene, const Run& expected, std::span<const std::byte> snapshot) {
  LISSOM_LET(resumed, scene.play(1, snapshot));
  if (std::ranges::equal(resumed.hashes, std::span(expected.hashes).subspan(snapshot_frame + 1))) return {};
  return Error(ErrorCode::bad_input,
               "the frames after the snapshot differ from those of a run from the start");
}

Status replay(const std::string& graph_path, const std::string& script_path,
              std::map<std::string, std::string> options) {
  LISSOM_LET(graph, load_graph(graph_path));
  LISSOM_LET(script, Script::load(script_path, graph));
  const Scene scene{graph, script};
  LISSOM_LET(run, scene.play(1));
  std::puts(folded(run).c_str());

  if (options.contains("--expect") && options["--expect"] != folded(run))
    return Error(ErrorCode::bad_input, "the pinned hash is ", options["--expect"],
                 "; if poses were meant to change, run ./dev pin");
  LISSOM_TRY(check_variants(scene, run));
  LISSOM_LET(snapshot, options.contains("--resume") ? read_file(options["--resume"]) : run.snapshot);
  LISSOM_TRY(check_resuming(scene, run, snapshot));
  return options.contains("--save") ? write_file(options["--save"], run.snapshot) : Status();
}

}  // namespace
}  // namespace lissom

int main(int argc, char** argv) {
  std::map<std::string, std::string> options;
  for (int i = 3; i + 1 < argc; i += 2) options[argv[i]] = argv[i + 1];
  const std::size_t known = options.count("--expect") + options.count("--save") + options.count("--resume");
  if (static_cast<std::size_t>(argc) != 3 + 2 * known) {
    std::fputs("usage: replay GRAPH SCRIPT [--expect HASH] [--save SNAPSHOT] [--resume SNAPSHOT]\n", stderr);
    return 2;
  }
  const lissom::Status status = lissom::replay(argv[1], argv[2], options);
  if (!status) std::cerr << "replay: " << status.error().message() << '\n';
  return status ? 0 : 1;
}
