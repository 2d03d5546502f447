// Rotations and arrays as parameters, and the setters that cannot fail.
#include "lissom/node.hpp"
#include "lissom/script.hpp"
#include "support/rig.hpp"

namespace lissom::test {
namespace {

/// Gives the weighted sum of its points' heights as a curve.
struct SumOfPoints {
  static constexpr std::string_view name = "sum", doc = "For a test.";
  struct Settings {
    NodeRef input;
    ArrayParameter<Vec3> points;
    ArrayParameter<float> weights;
    CurveRef sum;
  };
  using State = NoState;
  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.parameter(required("points", ""), settings.points);
    fields.parameter(required("weights", ""), settings.weights);
  }
  static void prepare(Settings& settings, NodeBuilder& builder) { settings.sum = builder.curve("sum"); }
  static void change_curves(const Settings& settings, const State& /*state*/, CurvePass& pass) {
    float sum = 0;
    for (std::size_t i = 0; i < settings.points.size && i < settings.weights.size; ++i)
      sum += pass.get(settings.points, i).y * pass.get(settings.weights, i);
    pass.set_curve(settings.sum, sum);
  }
};

class LongParameters : public ::testing::Test {
 protected:
  LongParameters() { rig.options.graph.node_types = types; }

  static std::string keys(const std::string& formula, const std::string& shares = "[10, 100]") {
    return R"("parameters": {"n": 0, "on": false, "go": "trigger", "v": [0, 0, 0], "aim": {"rotation": [0, 0, 0, 2]},
        "path": {"vectors": [[1, 2, 3], [4, 5, 6]]}, "shares": {"numbers": )" +
           shares + R"(}}, "output": "out", "nodes": {
        "rest": {"type": "rest"}, "sum": {"type": "sum", "input": "rest", "points": "path", "weights": "shares"},
        "turned": {"type": "modify_bone", "input": "sum", "bone": "arm", "rotation": "aim", "translation": "path[1]"},
        "out": {"type": "set_curves", "input": "turned", "curves": {"read": ")" +
           formula + "\"}}}";
  }
  static ParameterId id(const Character& character, std::string_view name) {
    return must(character.graph().find_parameter(name));
  }
  static std::vector<float> numbers(const Character& character, std::string_view name) {
    const std::span<const float> values = character.values(id(character, name));
    return {values.begin(), values.end()};
  }

  const NodeType types[1] = {node_type<SumOfPoints>()};
  Rig rig = Rig().holds("A", "arm", 0);
};

TEST_F(LongParameters, ReachNodesAndExpressions) {
  Character character = rig.character(keys("path[1].z + shares[0] + aim.w"));
  run(character, 1);
  EXPECT_EQ(curve(character, "sum"), 2 * 10 + 5 * 100);
  EXPECT_EQ(curve(character, "read"), 6 + 10 + 1);
  EXPECT_TRUE(near(column(matrix(character, "arm"), 3), {4.2F, 6.3F, 6}));

  const Vec3 path[] = {{0, 1, 0}, {0, 2, 7}};
  const float shares[] = {3, 4};
  character.set_vectors(id(character, "path"), path);
  character.set_numbers(id(character, "shares"), shares);
  character.set_rotation(id(character, "aim"), turn(z_axis, 120) * 3);
  run(character, 1);
  EXPECT_EQ(curve(character, "sum"), 1 * 3 + 2 * 4);
  EXPECT_NEAR(curve(character, "read"), 7 + 3 + 0.5, 1e-5);
  EXPECT_NEAR(angle(character, "arm"), 120, 1e-3);
}

TEST_F(LongParameters, AreKeptBySnapshotsAndReloads) {
  Character character = rig.character(keys("0"));
  const float shares[] = {3, 4}, aim[] = {0, 1, 0, 0};
  must(character.set_values("shares", shares));
  must(character.set_values("aim", aim));
  Character twin = must(Character::create(character.graph()));
  must(twin.restore(snapshot(character)));
  must(twin.reload(rig.graph(keys("1", "[0, 0, 9]"))));
  EXPECT_EQ(numbers(twin, "shares"), (std::vector<float>{3, 4, 9}));
  EXPECT_EQ(numbers(twin, "aim"), (std::vector<float>{0, 1, 0, 0}));
}

TEST_F(LongParameters, AreSetByScripts) {
  Character character = rig.character(keys("0"));
  const auto parse = [&](const std::string& set) {
    return Script::parse(R"({"steps": [{"at": 0, "set": {)" + set + "}}]}", "s.json", character.graph());
  };
  must(must(parse(R"("aim": [1, 0, 0, 0], "path": [[6, 5, 4], [3, 2, 1]], "shares": [7, 8])"))
           .apply(character, -1, 0));
  EXPECT_EQ(numbers(character, "aim"), (std::vector<float>{1, 0, 0, 0}));
  EXPECT_EQ(numbers(character, "path"), (std::vector<float>{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(numbers(character, "shares"), (std::vector<float>{7, 8}));
  EXPECT_TRUE(fails_with(parse(R"("shares": [7])"), "takes 2 numbers, not 1"));
}

TEST_F(LongParameters, SettersThatCannotFailIgnoreWhatIsWrong) {
  Character character = rig.character(keys("n + 10 * on + 100 * go + v.y"));
  const std::vector<std::byte> before = snapshot(character);
  const float nan = std::numeric_limits<float>::quiet_NaN(), too_few[] = {1}, spoilt[] = {1, nan},
              zeros[4] = {};
  character.set_number(id(character, "n"), nan);
  character.set_number(id(character, "on"), 1);
  character.set_number(ParameterId(), 1);
  character.set_flag(id(character, "n"));
  character.set_vector(id(character, "v"), {1, nan, 1});
  character.set_vector(id(character, "aim"), {1, 1, 1});
  character.set_rotation(id(character, "aim"), {0, 0, 0, 0});
  character.set_rotation(id(character, "aim"), {nan, 0, 0, 1});
  character.set_numbers(id(character, "shares"), too_few);
  character.set_numbers(id(character, "shares"), spoilt);
  EXPECT_TRUE(fails_with(character.set_values("shares", spoilt), "not finite"));
  EXPECT_TRUE(fails_with(character.set_values("aim", zeros), "quaternion"));
  EXPECT_TRUE(fails_with(character.set("aim", {0, 1, 2}), "is a rotation"));
  EXPECT_EQ(snapshot(character), before);

  character.set_number(id(character, "n"), 2);
  character.set_flag(id(character, "on"));
  character.set_flag(id(character, "go"));
  character.set_vector(id(character, "v"), {0, 1000, 0});
  run(character, 1);
  EXPECT_EQ(curve(character, "read"), 1112);
}

TEST_F(LongParameters, MistakesAreNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"shares", "is an array"},    {"shares[2]", "items 0 to 1"}, {"path[0]", ".x, .y or .z"},
      {"aim", "is a rotation"},     {"n[0]", "not an array"},      {"v.w", "is a vector"},
      {"shares[n]", "whole number"}};
  for (const auto& [formula, cause] : cases)
    EXPECT_TRUE(fails_with(rig.parse(keys(formula)), cause)) << formula;
  EXPECT_TRUE(fails_with(rig.parse(keys("0", "[]")), "from 1 to 256"));
}

}  // namespace
}  // namespace lissom::test
