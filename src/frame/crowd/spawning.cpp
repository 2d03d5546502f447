// A character's memory, and its coming and going.
#include "frame/data/character_data.hpp"

#include <algorithm>
#include <cstring>

#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/data/replica.hpp"
#include "frame/steps/following.hpp"

namespace lissom {
namespace {

/// Lays memory out twice: once to learn its size, and once in the allocation.
class Carver {
 public:
  explicit Carver(std::byte* memory) : memory_(memory) {}

  template <class T>
  T* take(std::size_t count, std::size_t alignment = alignof(T)) {
    if (count == 0) return nullptr;
    const std::size_t at = round_up(size_, alignment);
    size_ = at + count * sizeof(T);
    return memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + at);
  }
  std::size_t size() const { return size_; }

 private:
  std::byte* memory_;
  std::size_t size_ = 0;
};

std::size_t lay_out(CharacterMemory& memory, const CharacterOptions& options, std::size_t pending_events) {
  const GraphData& graph = memory.graph.data();
  const std::size_t bones = graph.skeleton.bone_count();
  Carver carver(memory.buffer.at());
  const auto take_results = [&](bool local) {
    return PoseResults{carver.take<Matrix>(bones, cache_line), carver.take<float>(graph.curve_rests.size()),
                       carver.take<BoneGroup>(local ? group_count(bones) : 0)};
  };
  // What most frames leave untouched comes last.
  memory.state = carver.take<std::byte>(graph.layout.size);
  // A plan holds only what has weight, which in a large graph is a small part.
  const std::size_t plan_size = math::min<std::size_t>(round_up(96 * graph.demands.tasks, cache_line), 3072);
  memory.cached_plan = {carver.take<std::byte>(plan_size, 8), plan_size};
  memory.outputs.front = take_results(options.local_pose);
  memory.plays.items = carver.take<MontagePlay>(graph.most_plays);
  memory.previous_plays.items = carver.take<MontagePlay>(graph.blends.empty() ? 0 : graph.most_plays);
  const std::size_t most_events = max_events_of(graph, options);
  memory.outputs.events = {carver.take<Event>(pending_events + EventList::room_for(graph, most_events)),
                           most_events};
  if (options.trace)
    memory.trace = {carver.take<float>(graph.nodes.size()), carver.take<WeightEdge>(graph.demands.edges)};
  memory.outputs.back = take_results(options.local_pose);
  if (graph.barrier) memory.barrier = take_results(true);
  if (!graph.blends.empty()) {
    memory.previous_inputs = {.values = carver.take<float>(graph.value_count),
                              .poses = carver.take<BoneGroup>(graph.host_inputs.size() * group_count(bones)),
                              .transform = carver.take<WorldTransform>(1)};
  }
  memory.blend_poses = carver.take<std::byte>(graph.blends.size() * InertialBlend::size(graph), cache_line);
  if (graph.host_skeleton.data().from_own != nullptr) {
    memory.host_copies = carver.take<HostCopies>(1);
    const HostCopies copies{
        {}, carver.take<float>(graph.value_count), carver.take<Matrix>(options.trace ? bones : 0)};
    if (memory.host_copies != nullptr) new (memory.host_copies) HostCopies(copies);
  }
  return carver.size();
}

}  // namespace

Result<CharacterMemory> CharacterMemory::create(const Graph& graph, const CharacterOptions& options,
                                                std::size_t pending_events,
                                                const Allocator& allocator) noexcept {
  CharacterMemory memory{graph};
  memory.buffer = Buffer(allocator, lay_out(memory, options, pending_events));
  if (!memory.buffer) return out_of_memory();
  lay_out(memory, options, pending_events);

  const GraphData& data = graph.data();
  const std::span<const Matrix> rest = data.host_skeleton.rest_matrices();
  std::memcpy(memory.state, data.initial_state.data(), data.initial_state.size());
  std::copy(rest.begin(), rest.end(), memory.outputs.front.model);
  std::copy(data.curve_rests.begin(), data.curve_rests.end(), memory.outputs.front.curves);
  if (options.local_pose)
    std::copy_n(rest_pose(data.host_skeleton).groups(), group_count(rest.size()), memory.outputs.front.local);
  if (options.trace) std::fill_n(memory.trace.weights, data.nodes.size(), 0.0F);
  return memory;
}

Result<Character> CharacterData::create(CrowdData& crowd, const Graph& graph,
                                        const CharacterOptions& options) noexcept {
  if (!graph) return Error(ErrorCode::bad_argument, "the graph is an empty handle");
  if (options.max_events > max_frame_events)
    return Error(ErrorCode::bad_argument, "max_events is ", options.max_events, " but must be at most ",
                 max_frame_events);
  LISSOM_TRY(crowd.make_room(graph.data()));
  auto* data = create_object<CharacterData>(crowd.allocator);
  if (data == nullptr) return out_of_memory();
  if (const Status joined = crowd.add(*data, graph); !joined) {
    destroy_object(crowd.allocator, data);
    return joined.error();
  }
  Character character;
  character.data_ = data;
  data->member.handle = &character;
  data->options = options;
  data->uses.root_motion = options.apply_root_motion;
  data->state.update.seed = options.seed;
  LISSOM_LET(memory, CharacterMemory::create(graph, options, 0, crowd.allocator));
  data->memory = std::move(memory);
  data->uses.convention = data->memory.host_copies != nullptr;
  if (crowd.budget.is_on()) LISSOM_TRY(data->allocate_kept_poses());
  return character;
}

CharacterData::~CharacterData() {
  if (member.crowd == nullptr) return;
  untie_all(*this);
  memory.outputs.front.share(nullptr);
  memory.outputs.back.share(nullptr);
  destroy_object(crowd().allocator, pending_events);
  set_replica(nullptr);
  crowd().remove(*this);
}

Status CharacterData::allocate_kept_poses() noexcept {
  if (!kept_poses) kept_poses = Buffer::zeroed(crowd().allocator, KeptPoses::size(graph()));
  return kept_poses ? Status() : out_of_memory();
}

void CharacterData::set_replica(Replica* next) noexcept {
  if (Replica* old = std::exchange(replica, next)) old->destroy(crowd().allocator);
  uses.special_start = uses.pending_events || replica != nullptr;
  uses.sent_transform = false;
}

void CharacterData::set_rate(const UpdateRate& rate) noexcept {
  Schedule& schedule = state.schedule;
  int offset = rate.offset != UpdateRate::spread ? rate.offset : schedule.offset;
  if (rate.offset == UpdateRate::spread && rate.every != schedule.every) {
    // A crowd's turns are in no snapshot, and a character on its own has no need of them.
    offset =
        crowd().is_private
            ? 0
            : static_cast<int>((schedule.frames % rate.every + crowd().next_turn(rate.every)) % rate.every);
  }
  schedule.set_rate(rate.every, offset, rate.interpolate);
}

Result<Character> Character::create(const Graph& graph, const CharacterOptions& options,
                                    const Allocator& allocator) noexcept {
  LISSOM_LET(crowd, CrowdData::create({.allocator = allocator}));
  crowd->is_private = true;
  Result<Character> character = CharacterData::create(*crowd, graph, options);
  crowd->release();
  return character;
}

Character& Character::operator=(Character&& other) noexcept {
  std::swap(data_, other.data_);
  if (data_ != nullptr) data_->member.handle = this;
  if (other.data_ != nullptr) other.data_->member.handle = &other;
  return *this;
}

Character::~Character() {
  if (data_ != nullptr) destroy_object(data_->crowd().allocator, data_);
}

std::size_t Character::size_in_memory() const noexcept {
  const PendingEvents* pending = data_->pending_events;
  return sizeof(CharacterData) + data_->memory.buffer.size() + data_->kept_poses.size() +
         data_->correction.poses.size() + (pending != nullptr ? sizeof *pending + pending->arena.size() : 0) +
         (data_->replica != nullptr ? data_->replica->size_in_memory : 0);
}

}  // namespace lissom
