#include "game.hpp"

#include "lissom/graph_file.hpp"

namespace lissom::test {
namespace {

constexpr std::string_view game_graph = R"({
  "format": 1, "model": "hero.glb", "lods": [["toe_l"]],
  "parameters": { "speed": 0, "jump": "trigger", "gaze": [1, 2, 3], "given": 0 },
  "clips": { "Jump": { "root_motion": true }, "Walk": { "events": [{ "name": "step", "at": 0.25 }] } },
  "sockets": { "grip": { "bone": "hand_r" } },
  "montages": { "swing": { "slot": "arms", "clip": "Attack", "events": [{ "name": "hit", "at": 0.1, "until": 0.2 }],
                           "sections": [{ "name": "raise", "at": 0 }, { "name": "strike", "at": 0.3 }] } },
  "nodes": {
    "walk": { "type": "clip", "clip": "Walk", "rate": "speed" },
    "leap": { "type": "clip", "clip": "Jump" },
    "move": { "type": "state_machine", "initial": "ground", "states": { "ground": "walk", "air": "leap" },
              "transitions": [{ "from": "ground", "to": "air", "when": "jump" }] },
    "outside": { "type": "input", "name": "ragdoll" },
    "mix": { "type": "blend", "a": "move", "b": "outside", "weight": "given" },
    "arms": { "type": "slot", "slot": "arms", "input": "mix" },
    "hair": { "type": "dynamics", "input": "arms", "chains": [{ "bone": "hair_1", "end": "hair_4" }],
              "spheres": [{ "bone": "head", "radius": 0.125 }] }
  },
  "output": "hair"
})";

}  // namespace

const std::vector<std::byte>& game_pack() {
  static const std::vector<std::byte> pack = make_pack(must(parse_graph(game_graph, "demo/game.json")));
  return pack;
}

CApi::CApi() : cpp_graph(must(Graph::load_pack(game_pack()))) {
  EXPECT_EQ(lissom_context_create(nullptr, &context), LISSOM_OK);
  graph = get<lissom_graph>(lissom_graph_load_pack, game_pack().data(), game_pack().size(), nullptr);
  speed = get<std::uint32_t>(lissom_graph_find_parameter, graph, "speed");
}

::testing::AssertionResult CApi::refused(lissom_status status, std::string_view message_part) const {
  if (status == LISSOM_OK) return ::testing::AssertionFailure() << "it did not fail";
  return contains(lissom_error_message(context), message_part);
}

lissom_character CApi::make_character(const lissom_character_options& options) const {
  return get<lissom_character>(lissom_character_create, graph, &options);
}

std::uint64_t CApi::hash_of(lissom_character character) const {
  return get<std::uint64_t>(lissom_character_hash, character);
}

}  // namespace lissom::test
