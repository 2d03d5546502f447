#include "matching/performer.hpp"

namespace lissom::test {

Result<Graph> MatchingGraph::load(std::string* warnings) const {
  static LoadCache cache;
  const auto report = [](void* text, Severity severity, std::string_view message) {
    if (text != nullptr && severity == Severity::warning &&
        message.find("is unused") == std::string_view::npos)
      static_cast<std::string*>(text)->append(message) += '\n';
  };
  return parse_graph(
      R"({"format": 1, "model": "hero.glb", "animations": ["takes.glb", "moves.glb"],
      "only_clips": ["Take_Stand", "Take_Walk", "Take_Walk_Turns", "Take_Run", "Take_Run_Turns", "Walk", "Walk_Forward",
                     "Run_Forward"],
      "parameters": {"velocity": [0, 0, 0], "facing": [0, 0, 0], "flag": false,
                     "path": {"vectors": [[0, 0, 0], [0, 0, 0], [0, 0, 0]]}}, )" +
          more + (more.empty() ? "" : ", ") + R"("nodes": {"match": {"type": "motion_matching", )" + match +
          (nodes.empty() ? R"(}}, "output": "match"})" : "}, " + nodes + R"(}, "output": "out"})"),
      "demo/matching.json", {.graph = {.reporter = {report, warnings}}, .cache = &cache});
}

Performer::Performer(const Graph& graph, CharacterOptions options) {
  options.trace = options.local_pose = true;
  Character::operator=(must(Character::create(graph, options)));
  must(tick(0));
}

Performer& Performer::wish(Vec3 velocity, Vec3 facing) {
  must(set("velocity", velocity));
  must(set("facing", facing));
  return *this;
}

Performer& Performer::run(float seconds, const std::function<void()>& after_frame) {
  for (long frame = 0; frame < std::lround(seconds * fps); ++frame) {
    must(tick(1 / fps));
    if (after_frame) after_frame();
  }
  return *this;
}

Vec3 Performer::velocity_over(float seconds) {
  const Vec3 before = in_world("hips");
  return (run(seconds).in_world("hips") - before) * Vec3{1 / seconds, 0, 1 / seconds};
}

Vec3 Performer::position() const {
  const WorldPoint at = transform().position;
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}

Vec3 Performer::in_model(std::string_view bone) const {
  return column(model_pose()[must(graph().skeleton().find(bone)).value], 3);
}

Trace Performer::trace(std::string_view node) const {
  struct Listener final : Inspector {
    void node(std::string_view name, std::string_view /*type*/, float /*weight*/) override {
      is_in = name == wanted;
    }
    void number(std::string_view key, double value) override {
      if (is_in) trace.numbers[std::string(key)] = value;
    }
    void text(std::string_view key, std::string_view value) override {
      if (is_in) trace.texts[std::string(key)] = value;
    }
    std::string_view wanted;
    bool is_in = false;
    Trace trace;
  } listener;
  listener.wanted = node;
  must(inspect(listener));
  return listener.trace;
}

std::vector<std::byte> Performer::snapshot() const {
  std::vector<std::byte> bytes(snapshot_size());
  must(save(bytes));
  return bytes;
}

}  // namespace lissom::test
