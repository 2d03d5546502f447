#include "coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "authoring/starter/text.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "graph/clips/root_motion.hpp"
#include "graph/matching/player.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom::cli {
namespace {

using matching::Stretch;
using starter::joined;

class Coverage {
 public:
  Coverage(const matching::MatchingNode& node, std::vector<std::string>& lines)
      : settings_(node.settings), database_(node.database), leg_(node.database.body.leg), lines_(lines) {}

  void run(std::string_view name) {
    lines_.push_back(
        fmt::format("node {}: {:.0f} s to choose from{}; glitches passed over: {}", starter::quoted(name),
                    static_cast<float>(database_.frames.size()) / matching::frames_a_second,
                    settings_.mirror ? ", mirror images included" : "", database_.header->glitches));
    std::vector<bool> chosen(settings_.clips.size());
    for (tags_ = 0; tags_ < database_.trees.size(); ++tags_) {
      if (database_.header->searched[tags_] == 0) continue;
      if (!settings_.tags.empty()) lines_.push_back("  with " + tag_names() + ":");
      report_speeds();
      report_turns();
      play_at_random(chosen);
    }
    std::vector<std::string> idle;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (!chosen[i]) idle.emplace_back(clip_of(settings_.clips[i]).name());
    }
    lines_.push_back(fmt::format("  never chosen in {} minutes of random input: {}", minutes,
                                 idle.empty() ? "none" : joined(idle, ", ")));
  }

 private:
  static constexpr int minutes = 20;

  std::string tag_names() const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < settings_.tags.size(); ++i) {
      if ((tags_ >> i & 1) != 0) names.push_back(starter::quoted(settings_.tags[i].name));
    }
    return names.empty() ? "no tag" : joined(names, " and ");
  }
  void add(std::string_view topic, std::string_view text) {
    lines_.push_back(fmt::format("{}{}: {}", settings_.tags.empty() ? "  " : "    ", topic, text));
  }

  RootMotion motion(const Stretch& stretch, std::uint32_t from, std::uint32_t frames) const {
    const RootMotion step = remainder_of(database_.frames[from + frames].root, database_.frames[from].root);
    return stretch.mirrored != 0 ? reflected(step, database_.body.side_axis) : step;
  }
  void each_frame(std::uint32_t ahead, const auto& visit) const {
    for (const Stretch& stretch : database_.stretches) {
      for (std::uint32_t frame = stretch.first; stretch.tags == tags_ && frame + ahead < stretch.end();
           ++frame)
        visit(stretch, frame);
    }
  }

  /// The speeds that some take keeps for two thirds of a second, going straight that way.
  std::set<float> steady_speeds(Vec3 way) const {
    constexpr std::uint32_t half = 10;
    std::set<float> speeds;
    each_frame(2 * half, [&](const Stretch& stretch, std::uint32_t frame) {
      const Vec3 one = matching::level(motion(stretch, frame, half).translation),
                 next = matching::level(motion(stretch, frame + half, half).translation);
      const float speed = length(one + next) * matching::frames_a_second / (2 * half);
      if (speed > 0.3F * leg_ && length(next - one) < 0.15F * length(one) &&
          dot(normalized(one + next), way) > 0.8F)
        speeds.insert(speed);
    });
    return speeds;
  }

  void report_speeds() {
    const Vec3 forward = database_.body.forward, left = cross({0, 1, 0}, forward);
    const std::pair<std::string_view, Vec3> ways[] = {
        {"forward", forward}, {"backward", -forward}, {"left", left}, {"right", -left}};
    for (const auto& [name, way] : ways) {
      std::vector<std::string> lacks;
      float last = 0;
      for (const float speed : steady_speeds(way)) {
        // A change of rate bridges a smaller gap.
        if (speed * settings_.rates[0] > last * settings_.rates[1] && speed - last > 0.5F * leg_)
          lacks.push_back(last == 0 ? fmt::format("under {:.1f}", speed)
                                    : fmt::format("{:.1f} to {:.1f}", last, speed));
        last = speed;
      }
      lacks.push_back(fmt::format("over {:.1f} m/s", last));
      add(name, last == 0 ? "lacks all steady speeds" : "lacks steady speeds " + joined(lacks, ", "));
    }
  }

  void report_turns() {
    constexpr std::uint32_t longest = 75;  // Frames.
    constexpr std::string_view paces[] = {"turns on the spot", "turns at a walk", "turns at a run"};
    float widest[3][2] = {};
    each_frame(1, [&](const Stretch& stretch, std::uint32_t frame) {
      const std::uint32_t count = std::min(longest, stretch.end() - 1 - frame);
      float top = 0;
      for (std::uint32_t i = 0; i < count; ++i) top = std::max(top, database_.frames[frame + i].pace / leg_);
      const float yaw = math::degrees(motion(stretch, frame, count).yaw);
      float& most = widest[top < 0.3F ? 0 : top < 2.4F ? 1 : 2][yaw > 0 ? 0 : 1];
      most = std::max(most, std::fabs(yaw));
    });
    for (std::size_t pace = 0; pace < 3; ++pace) {
      const auto [left, right] = widest[pace];
      add(paces[pace],
          std::max(left, right) < 30 ? "lacks them"
          : std::min(left, right) > 165
              ? "has up to a half turn"
              : fmt::format("lacks those over {:.0f} degrees to the left and {:.0f} to the right", left,
                            right));
    }
  }

  /// A stick that goes any way at any of the takes' speeds, and strafes in a third of its moves.
  void play_at_random(std::vector<bool>& chosen) const {
    constexpr float dt = 1 / matching::frames_a_second;
    std::uint64_t stream = 1;
    const auto draw = [&] { return static_cast<float>((stream = hash_mix(stream, 0)) >> 40) * 0x1p-24F; };
    std::int16_t query[matching::max_features] = {};
    matching::MatchState state;
    const matching::Matcher matcher(settings_, database_, state, {query, database_.features.size()});
    matching::Wish wish{.tags = tags_};
    matcher.start(wish, {}, nullptr, 0);
    float left = 0;
    for (int frame = 0; frame < minutes * 60 * 30; ++frame) {
      left -= dt;
      if (left < 0) {
        left = 0.5F + 4 * draw();
        const float speed = draw() < 0.2F
                                ? 0
                                : database_
                                      .frames[static_cast<std::size_t>(
                                          draw() * 0.999F * static_cast<float>(database_.frames.size()))]
                                      .pace;
        wish.velocity = matching::Yaw(math::radians(360 * draw())).turn({0, 0, speed});
        wish.facing = draw() < 0.33F ? database_.body.forward : Vec3{};
      }
      const std::uint32_t next = matcher.decide(wish, dt);
      if (next != matching::Match::none) matcher.jump(next);
      chosen[matcher.stretch().clip] = true;
      const float yaw = matcher.advance(wish, dt, next != matching::Match::none).yaw;
      state.playhead.time += double{state.rate} * dt;
      matcher.change_axes(yaw);
      for (Vec3* vector : {&wish.velocity, &wish.facing}) *vector = matching::Yaw(yaw).turn_back(*vector);
    }
  }

  const matching::Settings& settings_;
  const matching::Database& database_;
  float leg_;
  std::vector<std::string>& lines_;
  std::uint32_t tags_ = 0;  ///< The set that is being reported.
};

}  // namespace

std::vector<std::string> coverage_report(const Graph& graph) {
  const StandardFloatMode mode;
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    if (graph.nodes()[i].type != "motion_matching") continue;
    Coverage(*static_cast<const matching::MatchingNode*>(graph.data().node(NodeId(i)).settings), lines)
        .run(graph.nodes()[i].name);
  }
  return lines;
}

}  // namespace lissom::cli
