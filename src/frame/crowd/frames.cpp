// Runs frames: which steps go on the caller's thread, and how the rest is shared out.
#include "lissom/crowd.hpp"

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

void share_out(CrowdData& crowd, Steps steps) {
  if (crowd.size == 0) return;
  crowd.sort_by_skeleton();
  struct Work {
    const CrowdData& crowd;
    std::span<CharacterData* const> characters;
    Steps steps;
    std::size_t chunk;
    alignas(cache_line) std::atomic<std::size_t> next{0};
  };
  const std::span<CharacterData* const> all =
      crowd.alone != nullptr ? std::span(&crowd.alone, 1) : crowd.members();
  const std::size_t jobs = math::min(crowd.parallel_for.workers, (all.size() + batch_size - 1) / batch_size);
  for (Worker* worker : crowd.workers().first(jobs))
    worker->streaming = all.size() * crowd.needs.bones * sizeof(Matrix) > streaming_bytes;
  if (jobs == 1) {
    const StandardFloatMode mode;
    return work_through(*crowd.workers()[0], all, steps, crowd.dt, crowd.options);
  }
  Work work{crowd, all, steps,
            math::clamp<std::size_t>(all.size() / (jobs * 8 * batch_size), 1, 16) * batch_size};
  const auto job = [](void* context, std::size_t index) {
    const StandardFloatMode mode;
    Work& shared = *static_cast<Work*>(context);
    for (std::size_t at = 0;
         (at = shared.next.fetch_add(shared.chunk, std::memory_order_relaxed)) < shared.characters.size();) {
      const std::size_t count = math::min(shared.chunk, shared.characters.size() - at);
      work_through(*shared.crowd.workers()[index], shared.characters.subspan(at, count), shared.steps,
                   shared.crowd.dt, shared.crowd.options);
    }
  };
  crowd.parallel_for.run(crowd.parallel_for.user, jobs, job, &work);
}

/// In the order of spawning, on the caller's thread.
template <class Visit>
void each_in_frame(const CrowdData& crowd, Visit visit) {
  if (crowd.alone != nullptr) return visit(*crowd.alone);
  for (CharacterData* character = crowd.first; character != nullptr; character = character->member.next)
    visit(*character);
}

void enter(CrowdData& crowd, FramePhase phase) { crowd.phase.store(phase, std::memory_order_relaxed); }

Status open_frame(CrowdData& crowd, CharacterData* alone, float dt, const FrameOptions& options) {
  LISSOM_TRY(crowd.check_between_frames("tick or begin"));
  if (!(dt >= 0 && dt <= longest_step))
    return Error(ErrorCode::bad_argument, "the time step is ", dt, " but must be from 0 to ", longest_step,
                 " seconds");
  crowd.alone = alone;
  crowd.dt = dt;
  crowd.options = options;
  crowd.frame += alone == nullptr ? 1 : 0;
  return {};
}

void begin_on_this_thread(CrowdData& crowd) {
  const StandardFloatMode mode;
  enter(crowd, FramePhase::beginning);
  each_in_frame(crowd, [&](CharacterData& character) {
    if (character.uses.ties > 0) untie_ended(character);
    character.ties.begun_in = crowd.frame;
    crowd.in_callback = &character;
    begin_frame(character, *crowd.workers()[0], crowd.dt, crowd.options);
    if (!character.options.immediate_update) return;
    crowd.workers()[0]->update(character);
    character.memory.outputs.motion = character.memory.outputs.next_motion;
  });
  crowd.in_callback = nullptr;
}

void deliver_events(CrowdData& crowd) {
  enter(crowd, FramePhase::finishing);
  if (crowd.event_callbacks > 0) {
    each_in_frame(crowd, [](CharacterData& character) {
      const CharacterCallbacks& callbacks = character.callbacks;
      for (const Event& event : character.memory.outputs.events.items()) {
        if (callbacks.event != nullptr) callbacks.event(callbacks.user, *character.member.handle, event);
      }
    });
  }
  enter(crowd, FramePhase::closed);
}

/// Nobody reads in between, so workers take every step that they can, and write poses in place.
Status whole_frame(CrowdData& crowd, CharacterData* alone, float dt, const FrameOptions& options) {
  LISSOM_TRY(open_frame(crowd, alone, dt, options));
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
  if (ends_frame) crowd->budget.end_frame(crowd->members());
  return {};
}

Status expect(const CrowdData& crowd, FramePhase phase, std::string_view call) {
  if (crowd.phase.load(std::memory_order_relaxed) == phase) return {};
  return Error(ErrorCode::bad_argument, call,
               " is out of order: a frame is begin, perhaps update, evaluate, then finish");
}

}  // namespace

Result<Crowd> Crowd::create(const CrowdOptions& options) noexcept {
  LISSOM_LET(data, CrowdData::create(options));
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

Status Crowd::evaluate_to_barrier() noexcept {
  return timed(data_, false, [](CrowdData& crowd) -> Status {
    LISSOM_TRY(expect(crowd, FramePhase::open, "evaluate_to_barrier"));
    share_out(crowd, {.barrier = true});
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
    for (CharacterData* character : crowd.members()) {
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
  for (CharacterData* character : data_->members().first(is_on == was_on ? 0 : data_->size)) {
    if (is_on) LISSOM_TRY(character->allocate_kept_poses());
    if (!is_on && std::exchange(character->member.has_budget_rate, false)) character->set_rate({});
  }
  if (!is_on) data_->budget = {};
  data_->budget.set(budget);
  return {};
}

Status Character::tick(float dt, const FrameOptions& options) noexcept {
  return whole_frame(data_->crowd(), data_, dt, options);
}

Status Character::compute_pose() noexcept {
  LISSOM_TRY(data_->crowd().check_between_frames("compute_pose"));
  const StandardFloatMode mode;
  data_->montages().freeze(data_->memory.plays);
  data_->plan = {.poses = true};
  data_->progress = {};
  data_->uses.stale_results = true;
  Worker& worker = *data_->crowd().workers()[0];
  worker.streaming = false;
  worker.pose(*data_, false);
  worker.flush();
  return {};
}

}  // namespace lissom
