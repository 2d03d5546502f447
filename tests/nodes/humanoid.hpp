#pragma once
// One body, built on rigs as different as those in real files. Its joints are in the same places on all of
// them, so a test states its answer once, in model space.
#include "lissom/model.hpp"
#include "support/support.hpp"

namespace lissom::test {

inline constexpr Vec3 left{1, 0, 0}, up{0, 1, 0}, ahead{0, 0, 1};

enum class Rigging : std::uint8_t {
  plain,      ///< Every bone has the model's axes.
  odd_axes,   ///< No two bones' axes agree.
  baked,      ///< The same, in centimetres under a scale of 0.01.
  reflected,  ///< The same, with the right limbs made by a negative scale.
};

/// What a clip does to one bone, in the model space of the rest pose. Keys are spread evenly.
struct Move {
  std::string bone;
  std::vector<Quat> turns;
  std::vector<Vec3> shifts;
};

/// It faces +Z in a T pose. Each leg has two straight bones of 0.5 m, and each arm two of 0.3 m.
struct Humanoid : Model {
  explicit Humanoid(Rigging rigging = Rigging::plain);

  RawClip& add_clip(const std::string& name, float duration, const std::vector<Move>& moves);
  /// A clip that holds the bone "prop" at `place`.
  void add_prop_clip(const std::string& name, Vec3 place, float duration = 1);
  /// A clip that carries "prop" from the origin to `place`, so that the pose tells the time.
  RawClip& add_clock_clip(const std::string& name, Vec3 place, float duration = 1);
  void add_curve(const std::string& name, float from, float to);  ///< To the last clip.

  Matrix rest(BoneIndex bone) const;
  BoneIndex find(std::string_view name) const;
};

class OnEveryRig : public ::testing::TestWithParam<Rigging> {
 protected:
  Humanoid body{GetParam()};
};

std::string rigging_name(const ::testing::TestParamInfo<Rigging>& info);

/// Runs the TEST_Ps of an OnEveryRig suite on each kind of rig.
#define ON_EVERY_RIG(suite)                                                                              \
  INSTANTIATE_TEST_SUITE_P(                                                                              \
      , suite, ::testing::Values(Rigging::plain, Rigging::odd_axes, Rigging::baked, Rigging::reflected), \
      rigging_name)

}  // namespace lissom::test
