// A crowd on the host's own threads. An engine would hand the jobs to its job system instead of this pool.
#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

#include "lissom/crowd.hpp"
#include "lissom/graph_file.hpp"
#include "must.hpp"

namespace {

class Pool {
 public:
  explicit Pool(std::size_t workers) : workers_(workers), meeting_(static_cast<std::ptrdiff_t>(workers)) {
    for (std::size_t i = 1; i < workers; ++i)
      threads_.emplace_back([this] {
        while (share_work()) {
        }
      });
  }
  ~Pool() {
    job_ = nullptr;
    share_work();
    for (std::thread& thread : threads_) thread.join();
  }

  lissom::ParallelFor parallel_for() {
    const auto run = [](void* user, std::size_t count, Job job, void* context) {
      Pool& pool = *static_cast<Pool*>(user);
      pool.job_ = job;
      pool.context_ = context;
      pool.count_ = count;
      pool.next_ = 0;
      pool.share_work();
    };
    return {run, this, workers_};
  }

 private:
  using Job = void (*)(void* context, std::size_t index);

  /// Every thread calls this, including the game's. Returns false when the pool is closing.
  bool share_work() {
    meeting_.arrive_and_wait();
    if (job_ == nullptr) return false;
    for (std::size_t index = next_++; index < count_; index = next_++) job_(context_, index);
    meeting_.arrive_and_wait();
    return true;
  }

  std::size_t workers_;
  std::barrier<> meeting_;
  std::vector<std::thread> threads_;
  Job job_ = nullptr;
  void* context_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
};

/// Plays 500 characters for one second, and returns a hash of them all.
std::uint64_t play(const lissom::Graph& graph, std::size_t workers) {
  Pool pool(workers);
  lissom::Crowd crowd = must(lissom::Crowd::create({.parallel_for = pool.parallel_for()}));
  std::vector<lissom::Character> characters(500);
  float speed = 0;
  for (lissom::Character& character : characters) {
    character = must(crowd.spawn(graph));
    must(character.set("speed", speed += 0.01F));
  }

  for (int frame = 0; frame < 60; ++frame) must(crowd.tick(1.0F / 60));

  std::uint64_t hash = 0;
  for (const lissom::Character& character : characters) hash = hash * 31 + character.hash();
  return hash;
}

}  // namespace

int main() {
  const lissom::Graph graph = must(lissom::load_graph("demo/hero.json"));
  const bool same = play(graph, 4) == play(graph, 1);
  std::printf("four threads and one give %s poses\n", same ? "the same" : "different");
  return same ? 0 : 1;
}
