#include "player.hpp"

namespace lissom::test {

Result<Graph> Player::load(const std::string& fields, const std::string& more, const Skeleton& skeleton,
                           std::vector<std::string>* warnings) {
  GraphFileOptions options;
  const auto report = [](void* user, Severity severity, std::string_view message) {
    if (severity != Severity::warning) return;
    if (user == nullptr) FAIL() << message;
    static_cast<std::vector<std::string>*>(user)->emplace_back(message);
  };
  options.graph.reporter = {report, warnings};
  return parse_graph(R"({"format": 1, "output": "hair", )" + more + R"("nodes": {"pose": {"type": "rest"},
                         "hair": {"type": "dynamics", "input": "pose", )" +
                         fields + "}}}",
                     skeleton, {}, options);
}

std::string Player::strand(const std::string& body) {
  return R"("chains": [{"bone": "bone1", "end": "bone5")" + body + "}]";
}

Player::Player(const Graph& graph) : character(must(Character::create(graph, {.trace = true}))) {}

void Player::tick(double dt) {
  const double before = time;
  if (before < 0) dt = 0;
  time = std::max(before, 0.0) + dt;
  must(script.apply(character, before, time));
  if (path) must(character.set_transform({path(time)}));
  must(character.tick(static_cast<float>(dt)));
}

void Player::run(double seconds, const std::function<void()>& after, double fps) {
  if (time < 0) tick();
  for (long i = std::lround(seconds * fps); i > 0; --i) {
    tick(1 / fps);
    if (after) after();
  }
}

Vec3 Player::at(std::string_view bone) const {
  return column(character.model_pose()[must(character.graph().skeleton().find(bone)).value], 3);
}

std::vector<DebugShape> Player::shapes() const {
  struct Collector final : Inspector {
    void shape(const DebugShape& shape) override { shapes.push_back(shape); }
    std::vector<DebugShape> shapes;
  } collector;
  must(character.inspect(collector));
  return collector.shapes;
}

}  // namespace lissom::test
