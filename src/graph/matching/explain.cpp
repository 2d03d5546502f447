// "Why this frame?": the last search, as the trace shows it.
#include "base/can_bake.hpp"
#include "graph/clips/root_motion.hpp"
#include "graph/matching/player.hpp"

namespace lissom::matching {
namespace {

class Explanation {
 public:
  Explanation(const MatchingNode& node, const MatchState& state, InspectPass& pass)
      : node_(node),
        database_(node.database),
        state_(state),
        pass_(pass),
        query_{query_of(node, pass).data(), state.query_size} {}

  void run() const {
    report("chosen", state_.chosen);
    report_features();
    if (state_.left != Match::none && state_.left != state_.chosen) report("previous", state_.left);
    report_runners_up();
  }

 private:
  /// An Error is a text that needs no allocation.
  template <class... Parts>
  static Error text(const Parts&... parts) {
    return Error(ErrorCode::none, parts...);
  }

  void report(std::string_view role, std::uint32_t frame) const {
    const Stretch& stretch = database_.stretches[database_.frames[frame].stretch];
    pass_.out.text(text(role, "/clip").message(), clip_of(node_.played[stretch.clip]).name());
    pass_.out.number(text(role, "/time").message(), stretch.time_of(frame));
    pass_.out.number(text(role, "/mirrored").message(), stretch.mirrored);
    const std::int32_t cost = squared_distance(query_.values, database_.table.of(frame), query_.size);
    pass_.out.number(text(role, "/cost").message(), database_.cost_of(cost + database_.table.biases[frame]));
  }

  void report_features() const {
    std::size_t first = 0;
    const auto add = [&](std::string_view name, std::string_view part, std::size_t count) {
      if (first + count > query_.size) return;
      const std::int32_t cost =
          squared_distance(query_.values + first, database_.table.of(state_.chosen) + first, count);
      pass_.out.number(text("cost/", name, part).message(), database_.cost_of(cost));
      first += count;
    };
    add("trajectory", "", database_.features.trajectory_size() / 2);
    add("facing", "", database_.features.trajectory_size() / 2);
    for (const BoneWeights& bone : database_.features.bones()) {
      if (bone.position > 0) add(name_of(pass_.skeleton(), bone.bone).text, "/position", 3);
      if (bone.velocity > 0) add(name_of(pass_.skeleton(), bone.bone).text, "/velocity", 3);
    }
    pass_.out.number("cost/bias", database_.cost_of(database_.table.biases[state_.chosen]));
  }

  /// The best frames of other stretches, as the chosen frame's neighbours would say nothing new.
  void report_runners_up() const {
    const auto frames_of = [&](std::uint32_t frame) {
      const Stretch& stretch = database_.stretches[database_.frames[frame].stretch];
      return FrameRange{stretch.first, stretch.count};
    };
    const SearchTree& tree =
        database_.trees[database_.stretches[database_.frames[state_.chosen].stretch].tags];
    Query query = query_;
    std::uint32_t last = state_.chosen;
    for (std::size_t place = 0; place < 2; ++place) {
      query.banned[place] = frames_of(last);
      last = tree.search(query).frame;
      if (last == Match::none) return;
      report(place == 0 ? "second" : "third", last);
    }
  }

  const MatchingNode& node_;
  const Database& database_;
  const MatchState& state_;
  InspectPass& pass_;
  Query query_;
};

/// The path that the last search asked for.
void show_wanted_path(const MatchingNode& node, const PlayerState& state, InspectPass& pass) {
  const std::span<const std::int16_t> query = query_of(node, pass);
  const float unit = 1 / node.database.header->scale;
  Vec3 last = state.offset.translation;
  for (std::size_t i = 0; i < node.settings.times.size(); ++i) {
    const Vec3 ahead = node.database.features.read_place(i, query[2 * i] * unit, query[2 * i + 1] * unit);
    const Vec3 place = level(then(state.offset, {ahead}).translation);
    pass.out.shape({.kind = DebugShape::Kind::line,
                    .role = "wanted",
                    .index = static_cast<int>(i),
                    .a = std::exchange(last, place),
                    .b = place});
  }
}

}  // namespace

void explain(const MatchingNode& node, const PlayerState& state, InspectPass& pass) {
  constexpr std::string_view causes[] = {"none", "start", "montage", "timer", "input", "tags", "end"};
  const MatchState& match = state.match;
  const Stretch& stretch = node.database.stretches[match.stretch];
  pass.out.text("clip", clip_of(node.played[stretch.clip]).name());
  pass.out.number("time", match.playhead.time);
  pass.out.number("mirrored", stretch.mirrored);
  pass.out.number("rate", match.rate);
  pass.out.number("searches", match.searches);
  pass.out.number("jumps", match.jumps);
  pass.out.text("cause", causes[static_cast<std::size_t>(match.cause)]);
  if (match.query_size > 0) Explanation(node, match, pass).run();

  // The chosen take's path ahead.
  const RootMotion now = node.database.sample(&Frame::root, stretch, match.playhead.time);
  Vec3 last = state.offset.translation;
  for (int index = 0; const float time : node.settings.times) {
    RootMotion ahead =
        remainder_of(node.database.sample(&Frame::root, stretch, match.playhead.time + time), now);
    if (stretch.mirrored != 0) ahead = reflected(ahead, node.database.body.side_axis);
    const Vec3 place = level(then(state.offset, ahead).translation);
    pass.out.shape({.kind = DebugShape::Kind::line,
                    .role = "target",
                    .index = index++,
                    .a = std::exchange(last, place),
                    .b = place});
  }
  // The web's runtime, which plays only packs, has no room for it.
  if (can_bake && match.query_size > 0) show_wanted_path(node, state, pass);
}

}  // namespace lissom::matching
