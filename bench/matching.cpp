// Motion matching: the search alone, and whole characters that are steered at random.
#include <algorithm>
#include <filesystem>

#include "authoring/json/writer.hpp"
#include "graph/matching/player.hpp"
#include "graph/state/graph_data.hpp"
#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "peer.hpp"
#include "workloads.hpp"

namespace lissom::bench {
namespace {

std::string capture_folder(const Options& options) { return options.data + "/locomotion"; }
bool has_capture(const Options& options) { return std::filesystem::is_directory(capture_folder(options)); }

/// It plays the capture in the data folder, or else the demo character's takes.
Graph matching_graph(const Options& options, const std::string& model) {
  const std::string takes = has_capture(options) ? capture_folder(options) : LISSOM_ROOT "/demo/takes.glb";
  static LoadCache cache;
  return must(parse_graph(R"({"format": 1, "model": )" + JsonWriter().value(model).text() +
                              R"(, "animations": [{"prefix": "takes/", "file": )" +
                              JsonWriter().value(takes).text() + R"(}],
      "parameters": {"velocity": [0, 0, 0], "facing": [0, 0, 0]}, "output": "feet",
      "nodes": {"match": {"type": "motion_matching", "clips": ["takes/*"], "velocity": "velocity", "facing": "facing"},
                "feet": {"type": "foot_lock", "input": "match"}}})",
                          "matching.json", {.cache = &cache}));
}

const matching::MatchingNode& matcher_of(const Graph& graph) {
  return *static_cast<const matching::MatchingNode*>(
      graph.data().node(must(graph.find_node("match"))).settings);
}

/// Stands, walks, runs or sidesteps any way, and changes its mind every 0.4 to 2.5 seconds.
struct Stick {
  /// Returns whether it has moved.
  bool advance(Random& random, float leg) {
    seconds -= frame_seconds;
    if (seconds > 0) return false;
    constexpr float speeds[] = {0, 1.25F, 1.25F, 4.2F, 4.2F, 0.9F};  // Legs a second.
    seconds = 0.4F + 2.1F * random.next();
    const auto kind = static_cast<std::size_t>(6 * random.next());
    velocity = matching::Yaw(math::radians(360 * random.next())).turn({0, 0, speeds[kind] * leg});
    facing = {0, 0, kind == 5 ? 1.0F : 0.0F};
    return true;
  }

  Vec3 velocity, facing;
  float seconds = 0;
};

/// The searches that a steered character makes.
struct RecordedQueries {
  explicit RecordedQueries(const matching::MatchingNode& node) {
    const matching::Database& database = node.database;
    std::vector<std::int16_t> asked(database.features.size());
    matching::MatchState state;
    const matching::Matcher matcher(node.settings, database, state, asked);
    matcher.start({}, {}, nullptr, 0);
    Random random;
    Stick stick;
    while (queries.size() < 1024) {
      stick.advance(random, database.body.leg);
      const matching::Wish wish{stick.velocity, stick.facing};
      const std::uint32_t searches = state.searches, frame = matcher.decide(wish, frame_seconds);
      if (state.searches != searches) {
        values.push_back(asked);
        // No cost to beat is given, so each search finds a frame, as a scan does.
        matching::Matcher::ban_around(
            database, state.left, queries.emplace_back(matching::Query{values.back().data(), asked.size()}));
      }
      if (frame != matching::Match::none) matcher.jump(frame);
      const float yaw = matcher.advance(wish, frame_seconds, frame != matching::Match::none).yaw;
      state.playhead.time += double{state.rate} * frame_seconds;
      matcher.change_axes(yaw);
      for (Vec3* vector : {&stick.velocity, &stick.facing}) *vector = matching::Yaw(yaw).turn_back(*vector);
    }
  }

  std::vector<std::vector<std::int16_t>> values;
  std::vector<matching::Query> queries;
};

/// The frames that are searched, and copies of them as other performers might have played them: each feature
/// of each stretch is scaled by up to 15%.
struct GrownIndex {
  GrownIndex(const matching::Database& database, std::size_t copies) {
    const std::size_t size = database.table.size, count = database.frames.size();
    Random random;
    std::vector<float> scales(size, 1);
    for (std::size_t copy = 0; copy < copies; ++copy) {
      for (std::size_t frame = 0; frame < count; ++frame) {
        const bool starts = database.stretches[database.frames[frame].stretch].first == frame;
        for (std::size_t i = 0; i < size; ++i) {
          if (copy > 0 && starts) scales[i] = 0.85F + 0.3F * random.next();
          values.push_back(static_cast<std::int16_t>(database.table.of(frame)[i] * scales[i]));
        }
        biases.push_back(database.table.biases[frame]);
      }
      for (const std::int32_t frame : database.trees[0].frames())
        frames.push_back(static_cast<std::int32_t>(copy * count) + frame);
    }
    std::ranges::sort(frames);
    table = {values.data(), biases.data(), size};
    memory.resize(matching::SearchTree(nullptr, frames.size(), size).bytes() / sizeof(matching::PairRow));
    tree = matching::SearchTree(reinterpret_cast<const std::byte*>(memory.data()), frames.size(), size);
    std::vector<std::uint32_t> members(frames.begin(), frames.end());
    tree.build(table, members);
  }

  std::vector<std::int16_t> values;
  std::vector<std::int32_t> biases, frames;
  std::vector<matching::PairRow> memory;
  matching::FeatureTable table;
  matching::SearchTree tree;
};

}  // namespace

void run_search(const Bench& bench) {
  const bool is_real = has_capture(bench.options);
  const Graph graph =
      matching_graph(bench.options, is_real ? capture_folder(bench.options) + "/Male1_A1_Stand.bvh"
                                            : LISSOM_ROOT "/demo/hero.glb");
  const RecordedQueries recorded(matcher_of(graph));
  const std::vector<matching::Query>& queries = recorded.queries;
  for (const std::size_t copies : {1, 10}) {
    const GrownIndex index(matcher_of(graph).database, copies);
    for (std::size_t i = 0; i < queries.size(); i += 16) {
      if (index.tree.search(queries[i]) != scan(index.table, index.frames, queries[i]))
        throw std::runtime_error("the search and the scan disagree");
    }
    volatile std::uint32_t found = 0;
    const Step ours = [&, next = std::size_t{0}]() mutable {
      found = index.tree.search(queries[next++ % queries.size()]).frame;
    };
    const Step plain = [&, next = std::size_t{0}]() mutable {
      found = scan(index.table, index.frames, queries[next++ % queries.size()]).frame;
    };
    bench.measure({.workload = "search",
                   .rig = std::string(is_real ? "capture" : "demo") + (copies > 1 ? ", ten times" : ""),
                   .characters = 1,
                   .peer = "plain scan",
                   .notes = {{"frames", static_cast<double>(index.frames.size())}}},
                  ours, bench.wants_peers() ? plain : Step());
  }
}

void run_matched(const Bench& bench) {
  for (const Rig& rig : rigs(bench.options)) {
    const Graph graph = matching_graph(bench.options, rig.path);
    const ParameterId velocity = must(graph.find_parameter("velocity")),
                      facing = must(graph.find_parameter("facing"));
    const float leg = matcher_of(graph).database.body.leg;
    for (const std::size_t count : bench.sizes({64})) {
      Crowd crowd = must(Crowd::create());
      std::vector<Character> characters;
      characters.reserve(count);
      for (std::uint32_t seed = 0; seed < count; ++seed)
        characters.push_back(must(crowd.spawn(graph, {.seed = seed, .apply_root_motion = true})));
      std::vector<Stick> sticks(count);
      Random random;
      const Step ours = [&] {
        for (std::size_t i = 0; i < count; ++i) {
          if (!sticks[i].advance(random, leg)) continue;
          characters[i].set_vector(velocity, sticks[i].velocity);
          characters[i].set_vector(facing, sticks[i].facing);
        }
        must(crowd.tick(frame_seconds));
      };
      for (int frame = 0; frame < 120; ++frame) ours();
      const std::vector<Playback> playbacks = make_playbacks(rig, count, ClipChoice::usual_clips);
      bench.measure({"matched", rig.name, count, "ozz frame"}, ours,
                    has_ozz() && bench.wants_peers() ? ozz_frame(rig, playbacks).step : Step());
    }
  }
}

}  // namespace lissom::bench
