#pragma once
// Runs a Matcher in a graph: it reads the wish from parameters, follows the transform and plays the chosen
// clip.
#include "graph/matching/matcher.hpp"

namespace lissom::matching {

/// A `motion_matching` node's Settings.
struct MatchingNode {
  void prepare(NodeBuilder& builder);

  Settings settings;
  Database database;
  std::span<ClipRef> played;  ///< For each of Settings::clips, the entry that is played.
  MirroredCurves curves;
  SyncGroupId group;
};

/// Its State. The last search's query follows it, as extra state.
struct PlayerState {
  MatchState match;
  WorldTransform transform;  ///< As the last update saw it.
  RootMotion step;           ///< What the animated root did in the last update.
  RootMotion offset;         ///< The animated root in model space, while a capsule leads.
  std::uint32_t is_shown = 0, follows_capsule = 0;
};

inline std::span<std::int16_t> query_of(const MatchingNode& node, const NodePass& pass) {
  return pass.extra_state<std::int16_t>().first(node.database.features.size());
}

void update(const MatchingNode& node, PlayerState& state, WeightPass& pass);
/// Brings the clip's pose to the animated root.
void place(const MatchingNode& node, const PlayerState& state, PosePass& pass);
bool is_sound(const MatchingNode& node, const PlayerState& state);
/// Goes on from the same moment of the same clip after an edit, if that is still there.
void carry_over(const MatchingNode& node, PlayerState& state, const MatchingNode& old,
                const PlayerState& old_state);
/// Says why the frame was chosen.
void explain(const MatchingNode& node, const PlayerState& state, InspectPass& pass);

}  // namespace lissom::matching
