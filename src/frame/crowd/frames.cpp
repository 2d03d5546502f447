// Runs frames: which steps go on the caller's thread, and how the rest is shared out.
#include "lissom/crowd.hpp"

#include <bit>
#include <chrono>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/crowd_data.hpp"
#include "frame/steps/following.hpp"
#include "frame/steps/steps.hpp"

namespace lissom {
namespace {

constexpr float longest_step = 3600;
/// With more matrices than this, they are not in cache by the next frame anyway.
constexpr std::size_t streaming_bytes = std::size_t{8} << 20;

/// The steps that workers take for each character. Update is always among them, unless it has been done.
struct Steps {
  bool begin = false, pose = false, finish = false;
};

/// Inlined by force, here and below: GCC drops a call that does nothing but prefetch.
LISSOM_INLINE void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__GNUC__)
  for (std::size_t at = 0; at < bytes; at += cache_line)
    __builtin_prefetch(static_cast<const char*>(start) + at);
#endif
}

/// Of a large state, an update mostly reads what the last one did.
LISSOM_INLINE void prefetch_visited(const CharacterData& character) {
  constexpr std::size_t most_of_a_node = 16 * cache_line;
  const GraphData& graph = character.graph();
  const Instance& main = *graph.main;
  const std::byte* state = character.body.state + main.state_offset;
  const auto* visited = reinterpret_cast<const std::uint64_t*>(state);
  for (std::size_t word = 0; word < main.program->word_count; ++word) {
    for (std::uint64_t bits = visited[word]; bits != 0; bits &= bits - 1) {
      const std::size_t index = word * 64 + std::countr_zero(bits);
      if (index >= main.program->nodes.size()) return;
      const CompiledNode& node = main.nodes[index];
      const std::size_t lead = (main.state_offset + node.state_offset) % cache_line;
      prefetch(state + node.state_offset - lead, math::min(lead + node.state_size(), most_of_a_node));
    }
  }
}

void work_through(const CrowdData& crowd, Worker& worker, std::span<CharacterData* const> characters,
                  Steps steps) {
  constexpr std::size_t ahead = 4, hot_header = 5 * cache_line, hot_state = 6 * cache_line;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    if (i + 2 * ahead < characters.size()) prefetch(characters[i + 2 * ahead], hot_header);
    if (i + ahead < characters.size()) {
      const CharacterData& soon = *characters[i + ahead];
      prefetch(soon.body.state, math::min<std::size_t>(soon.graph().layout.size, hot_state));
    }
    if (worker.streaming && i + 2 < characters.size() && characters[i + 2]->graph().layout.size > hot_state)
      prefetch_visited(*characters[i + 2]);
    CharacterData& character = *characters[i];
    if (steps.begin) begin_frame(character, crowd.dt, crowd.options);
    worker.update(character);
    if (steps.pose) worker.pose(character, !steps.finish);
    if (!steps.pose) character.motion = character.next_motion;
    if (steps.finish) finish_frame(character);
  }
  worker.flush();
}

void share_out(CrowdData& crowd, Steps steps) {
  if (crowd.size == 0) return;
  crowd.tidy_schedule();
  struct Work {
    const CrowdData& crowd;
    std::span<CharacterData* const> characters;
    Steps steps;
    std::size_t chunk;
    alignas(cache_line) std::atomic<std::size_t> next{0};
  };
  const std::span<CharacterData* const> all =
      crowd.soloist != nullptr ? std::span(&crowd.soloist, 1) : crowd.schedule();
  const std::size_t jobs = math::min(crowd.parallel_for.workers, (all.size() + batch_size - 1) / batch_size);
  for (Worker* worker : crowd.workers().first(jobs))
    worker->streaming = all.size() * crowd.needs.bones * sizeof(Matrix) > streaming_bytes;
  if (jobs == 1) {
    const StandardFloatMode mode;
    return work_through(crowd, *crowd.workers()[0], all, steps);
  }
  Work work{crowd, all, steps,
            math::clamp<std::size_t>(all.size() / (jobs * 8 * batch_size), 1, 16) * batch_size};
  const auto job = [](void* context, std::size_t index) {
    const StandardFloatMode mode;
    Work& shared = *static_cast<Work*>(context);
    for (std::size_t at = 0;
         (at = shared.next.fetch_add(shared.chunk, std::memory_order_relaxed)) < shared.characters.size();) {
      const std::size_t count = math::min(shared.chunk, shared.characters.size() - at);
      work_through(shared.crowd, *shared.crowd.workers()[index], shared.characters.subspan(at, count),
                   shared.steps);
    }
  };
  crowd.parallel_for.run(crowd.parallel_for.user, jobs, job, &work);
}

/// In the order of spawning, on the caller's thread.
template <class Visit>
void each_in_frame(const CrowdData& crowd, Visit visit) {
  if (crowd.soloist != nullptr) return visit(*crowd.soloist);
  for (CharacterData* character = crowd.first; character != nullptr; character = character->next)
    visit(*character);
}

void enter(CrowdData& crowd, FramePhase phase) { crowd.phase.store(phase, std::memory_order_relaxed); }

Status open_frame(CrowdData& crowd, CharacterData* soloist, float dt, const FrameOptions& options) {
  LISSOM_TRY(crowd.check_between_frames("tick or begin"));
  if (!(dt >= 0 && dt <= longest_step))
    return Error(ErrorCode::bad_argument, "the time step is ", dt, " but must be from 0 to ", longest_step,
                 " seconds");
  crowd.soloist = soloist;
  crowd.dt = dt;
  crowd.options = options;
  crowd.frame += soloist == nullptr ? 1 : 0;
  return {};
}

void begin_on_this_thread(CrowdData& crowd) {
  const StandardFloatMode mode;
  enter(crowd, FramePhase::beginning);
  each_in_frame(crowd, [&](CharacterData& character) {
    if (character.tie_count > 0) untie_ended(character);
    character.begun_in = crowd.frame;
    crowd.beginner = &character;
    begin_frame(character, crowd.dt, crowd.options);
    if (!character.options.immediate_update) return;
    crowd.workers()[0]->update(character);
    character.motion = character.next_motion;
  });
  crowd.beginner = nullptr;
}

void deliver_events(CrowdData& crowd) {
  enter(crowd, FramePhase::finishing);
  if (crowd.event_callbacks > 0) {
    each_in_frame(crowd, [](CharacterData& character) {
      const CharacterCallbacks& callbacks = character.callbacks;
      for (const Event& event : character.body.events.items()) {
        if (callbacks.event != nullptr) callbacks.event(callbacks.user, *character.handle, event);
      }
    });
  }
  enter(crowd, FramePhase::closed);
}

/// Nobody reads in between, so workers take every step that they can, and write poses in place.
Status whole_frame(CrowdData& crowd, CharacterData* soloist, float dt, const FrameOptions& options) {
  LISSOM_TRY(open_frame(crowd, soloist, dt, options));
  const bool begins_here = crowd.update_callbacks > 0 || crowd.tie_count > 0;
  if (begins_here) begin_on_this_thread(crowd);
  enter(crowd, FramePhase::evaluating);
  share_out(crowd, {.begin = !begins_here, .pose = true, .finish = true});
  deliver_events(crowd);
  return {};
}

/// Runs one of the crowd's calls, and counts its time against the budget.
template <class Call>
Status timed(CrowdData* crowd, bool ends_frame, Call call) {
  using Clock = std::chrono::steady_clock;
  if (crowd == nullptr) return Error(ErrorCode::bad_argument, "the crowd is an empty handle");
  if (!crowd->budget.is_on()) return call(*crowd);
  const Clock::time_point start = Clock::now();
  LISSOM_TRY(call(*crowd));
  crowd->budget.add_time(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  if (ends_frame) crowd->budget.end_frame(crowd->schedule());
  return {};
}

Status expect(const CrowdData& crowd, FramePhase phase, std::string_view call) {
  if (crowd.phase.load(std::memory_order_relaxed) == phase) return {};
  return Error(ErrorCode::bad_argument, call,
               " is out of order: a frame is begin, perhaps update, evaluate, then finish");
}

}  // namespace

Result<Crowd> Crowd::create(const CrowdOptions& options) noexcept {
  LISSOM_LET(data, CrowdData::create(options, batch_size));
  Crowd crowd;
  crowd.data_ = data;
  return crowd;
}

Crowd::~Crowd() {
  if (data_ == nullptr) return;
  // Characters that outlive it must not be left in an open frame.
  enter(*data_, FramePhase::closed);
  data_->budget = {};
  data_->release();
}

Result<Character> Crowd::spawn(const Graph& graph, const CharacterOptions& options) noexcept {
  if (data_ == nullptr) return Error(ErrorCode::bad_argument, "the crowd is an empty handle");
  LISSOM_TRY(data_->check_between_frames("spawn"));
  return CharacterData::create(*data_, graph, options);
}

std::size_t Crowd::size() const noexcept { return data_ != nullptr ? data_->size : 0; }

Status Crowd::tick(float dt, const FrameOptions& options) noexcept {
  return timed(data_, true, [&](CrowdData& crowd) { return whole_frame(crowd, nullptr, dt, options); });
}

Status Crowd::begin(float dt, const FrameOptions& options) noexcept {
  return timed(data_, false, [&](CrowdData& crowd) -> Status {
    LISSOM_TRY(open_frame(crowd, nullptr, dt, options));
    begin_on_this_thread(crowd);
    enter(crowd, FramePhase::open);
    return {};
  });
}

Status Crowd::update() noexcept {
  return timed(data_, false, [](CrowdData& crowd) -> Status {
    LISSOM_TRY(expect(crowd, FramePhase::open, "update"));
    share_out(crowd, {});
    return {};
  });
}

Status Crowd::evaluate() noexcept {
  return timed(data_, false, [](CrowdData& crowd) -> Status {
    LISSOM_TRY(expect(crowd, FramePhase::open, "evaluate"));
    enter(crowd, FramePhase::evaluating);
    share_out(crowd, {.pose = true});
    enter(crowd, FramePhase::evaluated);
    return {};
  });
}

Status Crowd::finish() noexcept {
  return timed(data_, true, [](CrowdData& crowd) -> Status {
    LISSOM_TRY(expect(crowd, FramePhase::evaluated, "finish"));
    for (CharacterData* character : crowd.schedule()) {
      const StandardFloatMode mode;
      finish_frame(*character);
    }
    deliver_events(crowd);
    return {};
  });
}

Status Crowd::set_budget(const Budget& budget) noexcept {
  if (data_ == nullptr) return Error(ErrorCode::bad_argument, "the crowd is an empty handle");
  LISSOM_TRY(data_->check_between_frames("set_budget"));
  if (!(budget.milliseconds >= 0 && budget.milliseconds <= 1e6F) || budget.slowest < 1 ||
      budget.slowest > UINT8_MAX) {
    return Error(ErrorCode::bad_argument,
                 "a budget is from 0 to a million milliseconds, and its slowest rate from 1 to 255");
  }
  const bool is_on = budget.milliseconds > 0, was_on = data_->budget.is_on();
  for (CharacterData* character : data_->schedule().first(is_on == was_on ? 0 : data_->size)) {
    if (is_on) LISSOM_TRY(character->allocate_interpolation());
    if (!is_on && std::exchange(character->has_budget_rate, false)) character->set_rate({});
  }
  if (!is_on) data_->budget = {};
  data_->budget.set(budget);
  return {};
}

Status Character::tick(float dt, const FrameOptions& options) noexcept {
  return whole_frame(*data_->crowd, data_, dt, options);
}

Status Character::compute_pose() noexcept {
  LISSOM_TRY(data_->crowd->check_between_frames("compute_pose"));
  const StandardFloatMode mode;
  data_->montages().freeze(data_->body.plays);
  data_->plan = {.poses = true};
  data_->has_stale_results = true;
  Worker& worker = *data_->crowd->workers()[0];
  worker.streaming = false;
  worker.pose(*data_, false);
  worker.flush();
  return {};
}

}  // namespace lissom
