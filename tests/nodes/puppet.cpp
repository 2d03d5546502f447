#include "nodes/puppet.hpp"

#include <algorithm>

namespace lissom::test {
namespace {

struct FactFinder final : Inspector {
  void node(std::string_view name, std::string_view type, float weight) override {
    current = &(all[std::string(name)] = {std::string(type), weight});
  }
  void link(std::string_view input, float weight) override { current->links.emplace_back(input, weight); }
  void number(std::string_view key, double value) override { current->numbers[std::string(key)] = value; }
  void text(std::string_view key, std::string_view value) override {
    current->texts[std::string(key)] = value;
  }
  void share(std::string_view name, float weight) override { current->shares[std::string(name)] += weight; }

  std::map<std::string, NodeFacts> all;
  NodeFacts* current = nullptr;
};

}  // namespace

Reporter warnings_into(std::string& text) {
  return {[](void* into, Severity severity, std::string_view message) {
            if (severity == Severity::warning) static_cast<std::string*>(into)->append(message);
          },
          &text};
}

std::vector<std::byte> snapshot_of(const Character& character) {
  std::vector<std::byte> snapshot(character.snapshot_size());
  must(character.save(snapshot));
  return snapshot;
}

Result<Graph> graph_of(const Model& model, const std::string& nodes, const std::string& more,
                       std::string* warnings) {
  GraphFileOptions options{.compress = {.tolerance = 1e-5F}};
  if (warnings != nullptr) options.graph.reporter = warnings_into(*warnings);
  return parse_graph(
      R"({"format": 1, "output": "out", "motion_bone": "root", "nodes": {)" + nodes + "}," + more + "}",
      model, options);
}

std::map<std::string, NodeFacts> facts_of(const Character& character) {
  FactFinder finder;
  must(character.inspect(finder));
  return finder.all;
}

Puppet::Puppet(const Graph& graph, CharacterOptions options) {
  options.trace = true;
  Character::operator=(must(create(graph, options)));
}

Puppet::Puppet(const Model& model, const std::string& nodes, const std::string& more)
    : Puppet(must(graph_of(model, nodes, more))) {
  step();
}

Puppet& Puppet::step(float dt) {
  must(tick(dt));
  travelled = moved(travelled, root_motion());
  for (const Event& event : events()) {
    if (!event.name.starts_with('@')) heard.emplace_back(event.name);
  }
  return *this;
}

Puppet& Puppet::run(float seconds, float fps) {
  for (long frame = std::lround(seconds * fps); frame > 0; --frame) step(1 / fps);
  return *this;
}

Matrix Puppet::matrix(std::string_view bone) const {
  return model_pose()[must(graph().skeleton().find(bone)).value];
}

Quat Puppet::turn_of(std::string_view bone) const {
  const Skeleton& skeleton = graph().skeleton();
  return to_transform(matrix(bone) * inverse(skeleton.rest_matrices()[must(skeleton.find(bone)).value]))
      .rotation;
}

bool Puppet::is_finite() const {
  return std::ranges::all_of(model_pose(), [](const Matrix& matrix) { return lissom::is_finite(matrix); }) &&
         std::ranges::all_of(curves(), [](float value) { return std::isfinite(value); });
}

Puppet controlled(Humanoid& body, const std::string& keys, const std::vector<Move>& moves) {
  body.clips.clear();
  body.add_clip("pose", 1, moves);
  return {body,
          R"("in": {"type": "clip", "clip": "pose"}, "out": {"input": "in", "weight": "w", )" + keys + "}",
          R"("parameters": {"target": [0, 0, 0], "pole": [-0.1, 1, 9], "w": 1},
             "lods": [["foot_r", "tail_4"], ["thigh_r", "tail_1"]])"};
}

float degrees_between(Vec3 a, Vec3 b) { return math::degrees(std::atan2(length(cross(a, b)), dot(a, b))); }

}  // namespace lissom::test
