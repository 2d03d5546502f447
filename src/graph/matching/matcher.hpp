#pragma once
// One character's choices and its root's movement. It knows nothing of graphs, so tools can run it alone.
// Vectors are in the frame of the animated root, and in model units.
#include "graph/matching/database.hpp"
#include "math/vectors.hpp"

namespace lissom::matching {

/// What the game asks for in one update.
struct Wish {
  Vec3 velocity;
  Vec3 facing;  ///< Zeros follow the travel.
  std::uint32_t tags = 0;
  /// The game's own trajectory, with an item for each of Settings::times. Either may be null.
  const Vec3 *path = nullptr, *facings = nullptr;
};

/// A velocity and a rate of turn.
struct Pace {
  Vec3 velocity;
  float turn = 0;  ///< Radians a second.
};

enum class SearchCause : std::uint32_t { none, start, montage, timer, input, tags, end };

struct MatchState {
  Playhead playhead;
  std::uint32_t stretch = 0;
  float rate = 1;
  Pace predicted;  ///< The springs' values.
  Vec3 acceleration;
  Pace last;                                ///< Of the root in the last update.
  Pace carry;                               ///< What is left of the step in the root's pace at the last jump.
  Vec3 searched_velocity, searched_facing;  ///< The wish at the last search.
  float timer = 0;                          ///< Seconds until the next search.

  // The last search, for the trace.
  SearchCause cause = SearchCause::none;
  std::uint32_t left = Match::none;  ///< The frame that was playing.
  std::uint32_t chosen = 0;          ///< The same, if there was no jump.
  std::uint32_t searches = 0, jumps = 0;
  std::uint32_t query_size = 0;
};

class Matcher {
 public:
  /// `query` has room for the database's features, and keeps those of the last search.
  Matcher(const Settings& settings, const Database& database, MatchState& state,
          std::span<std::int16_t> query)
      : settings_(settings), database_(database), state_(state), query_(query) {}

  /// Says that the root has turned since the last update, and was then reflected along the axes on which
  /// `flip` is -1.
  void change_axes(float yaw, Vec3 flip = {1, 1, 1}) const;
  /// Chooses a frame whatever was playing. `pose` is what to go on from; without one only the trajectory
  /// counts. `phase`, from 0 to 1, sets when its timer falls due.
  void start(const Wish& wish, const Pace& pace, const BoneMotion* pose, float phase) const;
  /// Searches if a search is due. Returns the frame to jump to, or Match::none.
  std::uint32_t decide(const Wish& wish, float dt) const;
  void jump(std::uint32_t frame) const;
  /// Sets the rate of play, and returns the root's steered motion in this update. It leaves the playhead
  /// alone. `goal` is the pace to steer towards; by default that of the springs.
  RootMotion advance(const Wish& wish, float dt, bool has_jumped, const Pace* goal = nullptr) const;

  const Stretch& stretch() const { return database_.stretches[state_.stretch]; }
  /// The frames that a jump from `frame` may not land on.
  static void ban_around(const Database& database, std::uint32_t frame, Query& query);

 private:
  Vec3 goal_velocity(const Wish& wish) const;
  Vec3 goal_facing(const Wish& wish) const;
  float goal_turn(const Wish& wish) const;
  Query ask(const Wish& wish, SearchCause cause) const;
  SearchCause cause_to_search(const Wish& wish, float dt) const;
  std::uint32_t playing_frame() const;
  double seconds_left() const { return stretch().time_of(stretch().end() - 1) - state_.playhead.time; }
  void choose_rate(const Wish& wish, float dt) const;
  Pace steer(const Pace& own, const Pace& goal, const Wish& wish) const;

  const Settings& settings_;
  const Database& database_;
  MatchState& state_;
  std::span<std::int16_t> query_;
};

}  // namespace lissom::matching
