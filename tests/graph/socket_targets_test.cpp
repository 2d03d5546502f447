// IK targets on sockets and bones.
#include "support/rig.hpp"

namespace lissom::test {
namespace {

std::string reaching(const std::string& control) {
  return R"("parameters": {"twist": {"rotation": [0, 0, 0, 1]}},
      "sockets": {"grip": {"bone": "head", "position": [0.3, 0, 0.1], "rotation": [0, 0, 0.6, 0.8]}},
      "output": "out", "nodes": {"nod": {"type": "clip", "clip": "Nod"}, "out": {"input": "nod", "bone": "hand", )" +
         control + "}}";
}

Rig nodding() { return Rig().turns("Nod", "head", 0, 20, 1, y_axis); }

TEST(SocketTargets, AHandTakesTheSocketsPlaceAndItsRotationWithAnOffset) {
  for (const std::string offset : {R"("twist")", "[90, 0, 0]", "[1, 0, 0, 1]"}) {
    Character character = nodding().character(reaching(
        R"("type": "two_bone_ik", "target": {"socket": "grip", "offset": [0, 0.05, 0]}, "rotation_offset": )" +
        offset));
    character.set_rotation(must(character.graph().find_parameter("twist")), turn(x_axis, 90));
    run(character, 1, 0.5F);
    const Matrix wanted = character.socket(SocketId(0)) * to_matrix({{0, 0.05F, 0}, turn(x_axis, 90)});
    for (int axis = 0; axis < 4; ++axis)
      EXPECT_TRUE(near(column(matrix(character, "hand"), axis), column(wanted, axis))) << offset;
  }
}

TEST(SocketTargets, AChainReachesASocketOrAPointInABonesSpace) {
  for (const std::string target : {R"({"socket": "grip"})", R"([0.3, 0, 0.1], "space": {"bone": "head"})"}) {
    Character character = nodding().character(reaching(
        R"("type": "chain_ik", "root": "arm", "iterations": 100, "tolerance": 0.0001, "target": )" + target));
    run(character, 1, 0.5F);
    EXPECT_TRUE(near(column(matrix(character, "hand"), 3), column(character.socket(SocketId(0)), 3)))
        << target;
  }
}

TEST(SocketTargets, MistakesAreNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"socket": "grpi"})", R"(did you mean "grip")"},
      {R"({"socket": "grip", "bone": "head"})", "either"},
      {R"([0, 0, 0], "rotation": "local", "rotation_offset": "twist")", "needs"}};
  for (const auto& [target, cause] : cases)
    EXPECT_TRUE(
        fails_with(nodding().parse(reaching(R"("type": "two_bone_ik", "target": )" + target)), cause));
}

}  // namespace
}  // namespace lissom::test
