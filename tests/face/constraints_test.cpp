#include "face/avatar.hpp"
#include "lissom/starter.hpp"

namespace lissom::test {
namespace {

/// A graph that turns one bone, and has no `constraints` node.
std::string with_turned(const std::string& bone, const std::string& degrees) {
  return R"("nodes": {"rest": {"type": "rest"}, "out": )" + turning("rest", bone, degrees) + "}";
}

std::string with_constraints(const std::string& bone, const std::string& degrees, const std::string& list) {
  return R"("nodes": {"rest": {"type": "rest"}, "bent": )" + turning("rest", bone, degrees) +
         R"(, "out": {"type": "constraints", "input": "bent", "constraints": [)" + list + "]}}";
}

constexpr const char* half_roll = R"("roll": {"source": 5, "rollAxis": "X", "weight": 0.5})";

TEST(Roll, TakesItsShareOfTheTwistAndNoneOfTheSwing) {
  Avatar avatar;
  avatar.constrain(6, half_roll);
  EXPECT_TRUE(
      near(local_rotation(avatar.posed(with_turned("hand", "80, 0, 50")), "twist"), turn(x_axis, 40)));
  EXPECT_EQ(avatar.messages, "");
}

/// The specification's weight is a slerp from rest, which takes the shorter way.
TEST(Roll, TakesATwistOfOver180DegreesAsOneTheOtherWay) {
  Avatar avatar;
  avatar.constrain(6, half_roll);
  EXPECT_TRUE(
      near(local_rotation(avatar.posed(with_turned("hand", "170, 0, 0")), "twist"), turn(x_axis, 85)));
  EXPECT_TRUE(
      near(local_rotation(avatar.posed(with_turned("hand", "190, 0, 0")), "twist"), turn(x_axis, -85)));
}

TEST(Roll, FindsItsAxesOnAnyRigAndCanUndoItsParents) {
  Avatar avatar;
  const Quat rest = turn(z_axis, 90);
  avatar.more[6] = R"(, "rotation": [0, 0, 0.70710678, 0.70710678])";
  const Character forearm = avatar.posed(with_constraints(
      "hand", "80, 0, 0", R"({"type": "roll", "bone": "twist", "source": "hand", "weight": 0.5})"));
  EXPECT_TRUE(near(local_rotation(forearm, "twist"), turn(x_axis, 40) * rest));
  const Character shoulder = avatar.posed(with_constraints(
      "arm", "80, 0, 0", R"({"type": "roll", "bone": "twist", "source": "arm", "weight": -0.75})"));
  EXPECT_TRUE(near(to_transform(matrix(shoulder, "twist")).rotation, turn(x_axis, 20) * rest));
}

TEST(Aim, PointsAtItsSourceWithoutRolling) {
  Avatar avatar;
  avatar.constrain(7, R"("aim": {"source": 5, "aimAxis": "PositiveX", "weight": 0.75})");
  EXPECT_TRUE(
      near(local_rotation(avatar.posed(with_turned("arm", "70, 0, -60")), "sleeve"), turn(z_axis, -45)));
  const Character own = avatar.posed(
      with_constraints("arm", "70, 30, 0", R"({"type": "aim", "bone": "sleeve", "source": "hand"})"));
  EXPECT_TRUE(near(local_rotation(own, "sleeve"), turn(y_axis, 30)));
}

TEST(Rotation, FollowsAConstrainedSourceWhateverTheFilesOrder) {
  Avatar avatar;
  avatar.constrain(2, R"("rotation": {"source": 6, "weight": 0.5})").constrain(6, half_roll);
  avatar.more[2] += R"(, "rotation": [0, 0.70710678, 0, 0.70710678])";
  EXPECT_TRUE(near(local_rotation(avatar.posed(with_turned("hand", "80, 0, 0")), "eye_l"),
                   turn(y_axis, 90) * turn(x_axis, 20)));
}

TEST(Constraints, OfTheModelGiveWayToTheGraphsOwnNode) {
  Avatar avatar;
  avatar.constrain(6, half_roll);
  EXPECT_TRUE(near(local_rotation(avatar.posed(with_constraints("hand", "80, 0, 0", "")), "twist"), Quat{}));
  const Model model = avatar.model();
  const Graph starter = must(parse_graph(starter_graph(model, ""), model));
  EXPECT_EQ(std::ranges::count(starter.nodes(), "constraints", &NodeInfo::type), 1);
}

TEST(Constraints, OfTheModelComeBeforeTheSimulationThatEndsTheGraph) {
  Avatar avatar;
  avatar.constrain(6, half_roll);
  const Graph graph = must(avatar.parse(R"("nodes": {"constraints": {"type": "rest"},
      "out": {"type": "dynamics", "input": "constraints", "chains": [{"bone": "head", "end": "eye_l"}]}})"));
  Names types;
  for (const NodeInfo& node : graph.nodes()) types.emplace_back(node.type);
  EXPECT_EQ(types, (Names{"rest", "constraints", "dynamics"}));
}

TEST(Constraints, SeeASourceThatTheLodDropsAtRest) {
  Avatar avatar;
  avatar.constrain(6, half_roll);
  Character character = avatar.character(R"("lods": [["hand"]], )" + with_turned("hand", "80, 0, 0"));
  character.set_lod(1);
  must(character.tick(frame));
  EXPECT_TRUE(near(local_rotation(character, "twist"), Quat{}));
}

TEST(Constraints, ThatAFileGetsWrongAreNoted) {
  Avatar avatar;
  avatar.constrain(2, R"("rotation": {"source": 3})").constrain(3, R"("rotation": {"source": 2})");
  avatar.constrain(6, R"("roll": {"source": 5, "rollAxis": "W"})")
      .constrain(7, R"("rotation": {"source": 70})");
  avatar.posed(with_turned("hand", "80, 0, 0"));
  EXPECT_TRUE(contains(avatar.messages, R"("eye_l" depends on itself)"));
  EXPECT_TRUE(contains(avatar.messages, R"(the constraint of "twist" is not read)"));
  EXPECT_TRUE(contains(avatar.messages, R"(the constraint of "sleeve" is not read)"));
}

TEST(Constraints, ThatAGraphGetsWrongAreErrors) {
  Avatar avatar;
  const auto parse = [&](const std::string& one) {
    return avatar.parse(with_constraints("hand", "0, 0, 0", one));
  };
  EXPECT_TRUE(fails_with(parse(R"({"type": "roll", "bone": "arm", "source": "arm"})"), "is its own source"));
  EXPECT_TRUE(
      fails_with(parse(R"({"type": "aim", "bone": "sleeve", "source": "arm"})"), R"(needs an "axis")"));
}

}  // namespace
}  // namespace lissom::test
