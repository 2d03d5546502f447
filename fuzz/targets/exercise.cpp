#include "targets/targets.hpp"

namespace lissom::fuzz {
namespace {

void set_parameters(Character& character, std::size_t frame) {
  constexpr float values[] = {1, 0.25F, 0, -3, 100};
  const std::span<const ParameterInfo> parameters = character.graph().parameters();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const float value = values[(frame + i) % std::size(values)];
    const float pattern[] = {value, 1, -value};
    std::vector<float> numbers(parameters[i].value_count());
    for (std::size_t at = 0; at < numbers.size(); ++at) numbers[at] = pattern[at % std::size(pattern)];
    expect(character.set_values(ParameterId(i), numbers));
  }
}

void read_outputs(const Character& character) {
  const Graph& graph = character.graph();
  // Under AddressSanitizer, copying a view checks that its memory is valid.
  std::string names;
  for (const Event& event : character.events())
    names.append(event.name).append(event.source).append(event.detail);
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    if (graph.nodes()[i].is_state_machine) names += expect(character.state(NodeId(i)));
  }
  for (std::size_t i = 0; i < graph.sockets().size(); ++i) character.socket(SocketId(i));
  for (std::size_t i = 0; i < graph.skeleton().skins().size(); ++i) {
    std::vector<Matrix> palette(graph.skeleton().skins()[i].joints.size());
    expect(character.write_skin_matrices(i, palette));
  }
  character.bounds();
  character.hash();
}

}  // namespace

void exercise(Character& character, bool is_forged) {
  constexpr float steps[] = {0, 1.0F / 60, 0.1F, 1.0F / 60, 1.3F, 1.0F / 60};
  for (std::size_t frame = 0; frame < std::size(steps); ++frame) {
    set_parameters(character, frame);
    // Playing may fail, because the graph may have no slot for the montage.
    if (const std::size_t montages = character.graph().montages().size(); montages > 0 && frame % 2 == 1)
      (void)character.play(MontageId(frame / 2 % montages));
    character.set_lod(frame == 3 ? 1 : 0);
    expect(character.tick(steps[frame]));
    read_outputs(character);
  }
  Bytes snapshot(character.snapshot_size());
  expect(character.save(snapshot));
  expect(character.restore(snapshot));
  // A node whose numbers are out of range restarts, which only a forged state may bring about.
  Bytes again(character.snapshot_size());
  expect(character.save(again));
  if (!is_forged && again != snapshot)
    broken(Error(ErrorCode::bad_input, "a snapshot has not been restored exactly"));
}

void exercise(const Graph& graph) {
  Character character = expect(Character::create(graph, {.local_pose = true, .apply_root_motion = true}));
  exercise(character);
}

}  // namespace lissom::fuzz
