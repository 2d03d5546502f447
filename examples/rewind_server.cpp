// Lag compensation: a server that tests a shot against the pose that the shooter saw. It computes no poses as
// it ticks, keeps a snapshot of each recent frame, and poses one only when a shot arrives.
#include <array>
#include <vector>

#include "lissom/character.hpp"
#include "lissom/graph_file.hpp"
#include "must.hpp"

namespace {

constexpr float dt = 1.0F / 60;
constexpr int kept_frames = 32;

class Server {
 public:
  explicit Server(const lissom::Graph& graph)
      : player(must(lissom::Character::create(graph))), ghost_(must(lissom::Character::create(graph))) {}

  void tick() {
    must(player.tick(dt, {.poses = false}));
    std::vector<std::byte>& snapshot = history_[frame_++ % kept_frames];
    snapshot.resize(player.snapshot_size());
    must(player.save(snapshot));
  }

  /// Whether a point in model space was within 15 cm of a bone, in one of the frames that are kept.
  bool hits(int frame, lissom::BoneIndex bone, lissom::Vec3 point) {
    must(ghost_.restore(history_[frame % kept_frames]));
    must(ghost_.compute_pose());
    return length(column(ghost_.model_pose()[bone.value], 3) - point) < 0.15F;
  }

  lissom::Character player;

 private:
  lissom::Character ghost_;
  std::array<std::vector<std::byte>, kept_frames> history_;
  int frame_ = 0;
};

}  // namespace

int main() {
  const lissom::Graph graph = must(lissom::load_graph("demo/hero.json"));
  const lissom::BoneIndex foot = must(graph.skeleton().find("foot_l"));
  Server server(graph);
  lissom::Character on_client = must(lissom::Character::create(graph));
  must(server.player.set("speed", 4));
  must(on_client.set("speed", 4));

  // The client shoots at the runner's foot in one frame, and the server receives the shot in a later one.
  constexpr int fired = 45, heard = 59;
  for (int frame = 0; frame <= fired; ++frame) must(on_client.tick(dt));
  const lissom::Vec3 shot = column(on_client.model_pose()[foot.value], 3);
  for (int frame = 0; frame <= heard; ++frame) server.tick();

  std::printf("against the present: %s\n", server.hits(heard, foot, shot) ? "hit" : "miss");
  std::printf("rewound %d frames: %s\n", heard - fired, server.hits(fired, foot, shot) ? "hit" : "miss");
}
