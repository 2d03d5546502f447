// Plays a graph: the character runs, draws its sword, and the game handles its events.
#include <vector>

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "must.hpp"

int main(int argc, char** argv) {
  const lissom::Graph graph = must(lissom::load_graph(argc > 1 ? argv[1] : "demo/hero.json"));
  const lissom::ParameterId speed = must(graph.find_parameter("speed"));
  lissom::Character hero = must(lissom::Character::create(graph));
  std::vector<lissom::Matrix> skin(graph.skeleton().skins()[0].joints.size());

  for (int frame = 0; frame < 60; ++frame) {
    must(hero.set(speed, 4));
    if (frame == 20) must(hero.play("switch_weapon"));
    must(hero.tick(1.0F / 60));

    for (const lissom::Event& event : hero.events()) {
      std::printf("frame %d: %s\n", frame, event.name.data());
      if (event.name == "grab") must(hero.set("armed", 1));
    }
    must(hero.write_skin_matrices(0, skin));  // A renderer uploads these matrices.
  }

  const lissom::Matrix& hand = hero.model_pose()[must(graph.skeleton().find("hand_r")).value];
  std::printf("the hand is at %.3f %.3f %.3f\n", hand.rows[0][3], hand.rows[1][3], hand.rows[2][3]);
  std::printf("hash %016llx\n", static_cast<unsigned long long>(hero.hash()));
}
