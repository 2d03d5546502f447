// Who is in a crowd, and its working memory.
#include "frame/data/crowd_data.hpp"

#include <algorithm>
#include <bit>

#include "base/sort.hpp"
#include "base/try.hpp"
#include "frame/steps/worker.hpp"

namespace lissom {
namespace {

void destroy_workers(const Allocator& allocator, std::span<Worker*> workers) {
  for (Worker* worker : workers) destroy_object(allocator, worker);
}

/// Each worker's cache has room for four graphs of this size, since a crowd may mix them, but within an
/// allowance of 32 KB a character, from 512 KB up to 4 MB. Powers of two keep the workers from being rebuilt
/// often.
std::size_t interval_cache_size(const GraphData& graph, std::size_t characters) {
  const std::uint64_t allowance = std::bit_floor(math::clamp<std::size_t>(characters, 16, 128)) * (32 << 10);
  if (graph.interval_cache_size == 0) return 0;
  return static_cast<std::size_t>(math::min(std::bit_ceil(4 * graph.interval_cache_size), allowance));
}

}  // namespace

Result<CrowdData*> CrowdData::create(const CrowdOptions& options) noexcept {
  const ParallelFor& threads = options.parallel_for;
  if (threads.workers < 1 || threads.workers > max_workers)
    return Error(ErrorCode::bad_argument, "workers is ", threads.workers, " but must be from 1 to ",
                 max_workers);
  LISSOM_TRY(check_convention(options.convention));
  auto* crowd = create_object<CrowdData>(options.allocator);
  if (crowd == nullptr) return out_of_memory();
  crowd->allocator = options.allocator;
  if (threads.run != nullptr) crowd->parallel_for = threads;
  crowd->convention = options.convention;
  return crowd;
}

void CrowdData::release() noexcept {
  if (--references == 0) destroy_object(allocator, this);
}

CrowdData::~CrowdData() {
  destroy_workers(allocator, workers());
  destroy_object(allocator, shared_poses);
}

Status CrowdData::make_room(const GraphData& graph) noexcept {
  const Convention& wanted = graph.host_skeleton.convention();
  if (size == 0 && world.colliders.empty()) convention = wanted;
  if (wanted != convention) {
    return Error(ErrorCode::bad_argument,
                 "the graph's convention is not that of the character, or of the crowd and its world");
  }
  WorkerNeeds wider = needs.with(graph);
  // A character on its own shares no keyframes, and so has no cache.
  if (!is_private)
    wider.interval_cache = math::max(needs.interval_cache, interval_cache_size(graph, size + 1));
  if (wider == needs) return {};
  Buffer list(allocator, parallel_for.workers * sizeof(Worker*));
  if (!list) return out_of_memory();
  const std::span<Worker*> fresh(list.at<Worker*>(), parallel_for.workers);
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    fresh[i] = create_object<Worker>(allocator, allocator, wider, is_private ? 1 : batch_size);
    if (fresh[i] != nullptr) fresh[i]->index = i;
    if (fresh[i] != nullptr && !fresh[i]->failed()) continue;
    destroy_workers(allocator, fresh.first(i + 1));
    return out_of_memory();
  }
  destroy_workers(allocator, workers());
  worker_list = std::move(list);
  needs = wider;
  return {};
}

Status CrowdData::add(CharacterData& character, const Graph& graph) noexcept {
  if (size * sizeof(CharacterData*) == places.size()) {
    Buffer wider(allocator, math::max<std::size_t>(2 * size, 8) * sizeof(CharacterData*));
    if (!wider) return out_of_memory();
    std::copy_n(members().begin(), size, wider.at<CharacterData*>());
    places = std::move(wider);
  }
  character.member.crowd = this;
  character.member.place = size++;
  members().back() = &character;
  character.member.previous = std::exchange(last, &character);
  (character.member.previous != nullptr ? character.member.previous->member.next : first) = &character;
  ++references;
  if (!world.colliders.empty()) character.show_world();
  note_graph(graph);
  return {};
}

void CrowdData::remove(CharacterData& character) noexcept {
  (character.member.previous != nullptr ? character.member.previous->member.next : first) =
      character.member.next;
  (character.member.next != nullptr ? character.member.next->member.previous : last) =
      character.member.previous;
  members()[character.member.place] = members().back();
  members().back()->member.place = character.member.place;
  --size;
  ++changes_since_sort;
  update_callbacks -= character.callbacks.update != nullptr ? 1 : 0;
  event_callbacks -= character.callbacks.event != nullptr ? 1 : 0;
  release();
}

void CrowdData::note_graph(const Graph& graph) noexcept {
  ++graph_generation;
  if (size == 1) skeleton = graph.skeleton().fingerprint();
  mixes_skeletons = size > 1 && (mixes_skeletons || skeleton != graph.skeleton().fingerprint());
  ++changes_since_sort;
}

void CrowdData::sort_by_skeleton() noexcept {
  if (!mixes_skeletons || changes_since_sort <= size / 32) return;
  const std::span<CharacterData*> all = members();
  heap_sort(all.begin(), all.end(), [](const CharacterData* a, const CharacterData* b) {
    const std::uint64_t one = a->graph().skeleton.fingerprint(), other = b->graph().skeleton.fingerprint();
    return one != other ? one < other : a->member.place < b->member.place;
  });
  for (std::size_t i = 0; i < all.size(); ++i) all[i]->member.place = i;
  changes_since_sort = 0;
}

int CrowdData::next_turn(int every) noexcept {
  const int turn = std::exchange(turns[every], static_cast<std::uint8_t>((turns[every] + 1) % every));
  return (turn + every - static_cast<int>(frame % every)) % every;
}

Status CrowdData::check_between_frames(std::string_view call) const noexcept {
  if (phase.load(std::memory_order_relaxed) == FramePhase::closed) return {};
  return Error(ErrorCode::bad_argument, call, " must be called between frames, and one is under way");
}

Status CrowdData::check_workers_idle(std::string_view call) const noexcept {
  const FramePhase now = phase.load(std::memory_order_relaxed);
  return now == FramePhase::beginning || now == FramePhase::finishing ? Status() : check_between_frames(call);
}

}  // namespace lissom
