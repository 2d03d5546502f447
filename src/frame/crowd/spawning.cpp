// A character's memory, and its coming and going.
#include "frame/data/character_data.hpp"

#include <algorithm>
#include <cstring>

#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/steps/following.hpp"
#include "lissom/skinning.hpp"

namespace lissom {
namespace {

constexpr std::size_t most_events = 4096;

/// Lays a body out twice: once to learn its size, and once in its memory.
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

std::size_t lay_out(CharacterBody& body, const CharacterOptions& options, std::size_t carried_events) {
  const GraphData& graph = body.graph.data();
  const std::size_t bones = graph.skeleton.bone_count();
  Carver carver(body.memory.at());
  const auto take_results = [&] {
    return PoseResults{carver.take<Matrix>(bones, cache_line), carver.take<float>(graph.curve_rests.size()),
                       carver.take<BoneGroup>(options.local_pose ? group_count(bones) : 0)};
  };
  // Never dropped are interruptions, which come first, and then the ends of spans and montages and the
  // overflow notice.
  const std::size_t events =
      math::max(options.max_events, graph.group_count > 0 ? MontageState::max_unreported : 0) +
      (graph.has_spans ? OpenSpans::capacity : 0) + graph.group_count + 1;
  body.state = carver.take<std::byte>(graph.layout.size);
  body.plays.items = carver.take<SlotPlay>(graph.most_slot_plays);
  body.events = {carver.take<Event>(carried_events + (graph.has_events ? events : 0)), options.max_events};
  body.front = take_results();
  if (options.trace)
    body.trace = {carver.take<float>(graph.nodes.size()), carver.take<WeightEdge>(graph.demands.edges)};
  body.back = take_results();
  return carver.size();
}

}  // namespace

Result<CharacterBody> CharacterBody::create(const Graph& graph, const CharacterOptions& options,
                                            std::size_t carried_events, const Allocator& allocator) noexcept {
  CharacterBody body{graph};
  body.memory = Buffer(allocator, lay_out(body, options, carried_events));
  if (!body.memory) return out_of_memory();
  lay_out(body, options, carried_events);

  const GraphData& data = graph.data();
  const std::span<const Matrix> rest = data.skeleton.rest_matrices();
  std::memcpy(body.state, data.initial_state.data(), data.initial_state.size());
  std::copy(rest.begin(), rest.end(), body.front.model);
  std::copy(data.curve_rests.begin(), data.curve_rests.end(), body.front.curves);
  if (options.local_pose)
    std::copy_n(rest_pose(data.skeleton).groups(), group_count(rest.size()), body.front.local);
  if (options.trace) std::fill_n(body.trace.weights, data.nodes.size(), 0.0F);
  return body;
}

Result<Character> CharacterData::create(CrowdData& crowd, const Graph& graph,
                                        const CharacterOptions& options) noexcept {
  if (!graph) return Error(ErrorCode::bad_argument, "the graph is an empty handle");
  if (options.max_events < 1 || options.max_events > most_events)
    return Error(ErrorCode::bad_argument, "max_events is ", options.max_events, " but must be from 1 to ",
                 most_events);
  LISSOM_TRY(crowd.make_room(graph.data()));
  auto* data = create_object<CharacterData>(crowd.allocator);
  if (data == nullptr) return out_of_memory();
  if (const Status joined = crowd.add(*data, graph); !joined) {
    destroy_object(crowd.allocator, data);
    return joined.error();
  }
  Character character;
  character.data_ = data;
  data->handle = &character;
  data->options = options;
  data->applies_root_motion = options.apply_root_motion;
  data->state.seed = options.seed;
  LISSOM_LET(body, CharacterBody::create(graph, options, 0, crowd.allocator));
  data->body = std::move(body);
  if (crowd.budget.is_on()) LISSOM_TRY(data->allocate_interpolation());
  return character;
}

CharacterData::~CharacterData() {
  if (crowd == nullptr) return;
  untie_all(*this);
  destroy_object(crowd->allocator, farewells);
  crowd->remove(*this);
}

Status CharacterData::allocate_interpolation() noexcept {
  if (!interpolation) interpolation = Buffer(crowd->allocator, InBetween::size(graph()));
  return interpolation ? Status() : out_of_memory();
}

void CharacterData::set_rate(const UpdateRate& rate) noexcept {
  const bool interpolates = rate.interpolate && rate.every > 1;
  if (!interpolates) state.is_primed = state.has_shown = state.frames_to_pay = 0;
  state.interpolates = interpolates ? 1 : 0;
  if (rate.offset != UpdateRate::spread) {
    state.offset = static_cast<std::uint8_t>(rate.offset);
  } else if (rate.every != state.every) {
    state.offset =
        static_cast<std::uint8_t>((state.frames % rate.every + crowd->next_turn(rate.every)) % rate.every);
  }
  state.every = static_cast<std::uint8_t>(rate.every);
}

void CharacterData::write_skins(const Matrix* matrices) const noexcept {
  const Skeleton& skeleton = graph().skeleton;
  for (const SkinTarget& target : std::span(skin_targets, skin_target_count)) {
    // Its size was checked when it was set.
    static_cast<void>(skin_matrices(skeleton, target.skin, {matrices, skeleton.bone_count()}, target.out));
  }
}

Result<Character> Character::create(const Graph& graph, const CharacterOptions& options,
                                    const Allocator& allocator) noexcept {
  LISSOM_LET(crowd, CrowdData::create({.allocator = allocator}, 1));
  Result<Character> character = CharacterData::create(*crowd, graph, options);
  crowd->release();
  return character;
}

Character& Character::operator=(Character&& other) noexcept {
  std::swap(data_, other.data_);
  if (data_ != nullptr) data_->handle = this;
  if (other.data_ != nullptr) other.data_->handle = &other;
  return *this;
}

Character::~Character() {
  if (data_ != nullptr) destroy_object(data_->crowd->allocator, data_);
}

std::size_t Character::size_in_memory() const noexcept {
  const std::size_t farewells =
      data_->farewells != nullptr ? sizeof(Farewells) + data_->farewells->arena.size() : 0;
  return sizeof(CharacterData) + data_->body.memory.size() + data_->interpolation.size() + farewells;
}

}  // namespace lissom
