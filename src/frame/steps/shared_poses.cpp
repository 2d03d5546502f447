#include "frame/data/shared_poses.hpp"

#include <algorithm>
#include <bit>

#include "clip/clip_data.hpp"
#include "pose/executor.hpp"

namespace lissom {
namespace {

/// How many places a pose may have in a table.
constexpr std::size_t ways = 16;

/// The number is not negative.
std::uint32_t steps_in(float number, float step) {
  return static_cast<std::uint32_t>(math::min(number / step + 0.5F, 2e9F));
}

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool is_within(const void* pointer, std::span<const std::byte> memory) {
  return address_of(pointer) - address_of(memory.data()) < memory.size();
}

}  // namespace

bool RoundedTasks::describe(std::span<const Task> list, const PoseSharing& sharing, std::uint64_t context,
                            std::span<const std::byte> own_memory) noexcept {
  if (list.size() > most_tasks) return false;
  std::uint64_t* next = key;
  std::uint64_t sum = *next++ = context;
  sum += * next++ = std::bit_cast<std::uint64_t>(sharing);
  const auto add = [&](std::uint64_t numbers, const void* source) {
    *next++ = numbers;
    *next++ = address_of(source);
    sum = ((sum ^ numbers) + address_of(source)) * 0x9E3779B97F4A7C15;
    sum ^= sum >> 29;
  };
  std::size_t input_count = 0;
  for (const Task& task : list) {
    const std::uint64_t form = static_cast<std::uint64_t>(task.kind) | (task.model_rotation ? 0x10U : 0) |
                               (task.model_scale ? 0x20U : 0) | std::uint64_t{task.input_count} << 8;
    if (task.kind == TaskKind::clip) {
      add(form | std::uint64_t{steps_in(task.time, sharing.time_step)} << 32, task.clip);
      continue;
    }
    if (task.kind == TaskKind::pose ? is_within(task.groups, own_memory)
                                    : task.kind == TaskKind::custom && task.custom->run != nullptr)
      return false;
    input_count += task.input_count;
    if (input_count > most_inputs) return false;
    add(form, task.kind == TaskKind::pose ? task.groups : nullptr);
    for (const TaskInput& input : std::span(task.inputs, task.input_count)) {
      if (!(input.weight >= 0)) return false;
      add(input.task | std::uint64_t{steps_in(input.weight, sharing.weight_step)} << 32, input.mask);
    }
  }
  key_size = next - key;
  hash = sum | 1;
  return true;
}

std::span<const Task> RoundedTasks::build(std::span<const Task> list, const PoseSharing& sharing) noexcept {
  // The weights of a blend have to be above 0.
  constexpr float least_weight = 1e-5F;
  TaskInput* next = inputs;
  for (std::size_t i = 0; i < list.size(); ++i) {
    Task& task = tasks[i] = list[i];
    if (task.kind == TaskKind::clip) {
      task.time = math::min(static_cast<float>(steps_in(task.time, sharing.time_step)) * sharing.time_step,
                            task.clip->duration());
    }
    const std::span<TaskInput> own(next, task.input_count);
    next = std::copy_n(std::exchange(task.inputs, next), own.size(), next);
    float total = 0;
    for (TaskInput& input : own) {
      input.weight = math::min(
          static_cast<float>(steps_in(input.weight, sharing.weight_step)) * sharing.weight_step, 1.0F);
      if (task.kind == TaskKind::blend) total += input.weight = math::max(input.weight, least_weight);
    }
    for (TaskInput& input : own.first(task.kind == TaskKind::blend ? own.size() : 0)) input.weight /= total;
  }
  return {tasks, list.size()};
}

void SharedPoseTable::allocate(Arena& arena, std::size_t count, std::size_t bones) noexcept {
  const std::size_t stride = round_up(bones, cache_line / 16);  // Each starts on a cache line.
  lists = arena.array<RoundedTasks>(batch_size);
  hashes_ = arena.array<std::uint64_t>(count, cache_line);
  poses_ = arena.array<SharedPose>(count, cache_line);
  auto* matrices = static_cast<Matrix*>(arena.bytes(count * stride * sizeof(Matrix), cache_line));
  for (std::size_t i = 0; matrices != nullptr && i < poses_.size(); ++i)
    poses_[i].model = matrices + i * stride;
}

SharedPoseTable::Found SharedPoseTable::find(const RoundedTasks& wanted) noexcept {
  const auto place = [&](std::size_t way) {
    return static_cast<std::size_t>((wanted.hash >> 32) + way) & (poses_.size() - 1);
  };
  for (std::size_t way = 0; way < ways; ++way) {
    SharedPose& pose = poses_[place(way)];
    if (hashes_[place(way)] == wanted.hash &&
        std::equal(pose.key, pose.key + pose.key_size, wanted.key, wanted.key + wanted.key_size))
      return {&pose};
  }
  // An empty place is better than one whose pose may be wanted again.
  for (const bool must_be_empty : {true, false}) {
    for (std::size_t way = 0; way < ways; ++way) {
      SharedPose& pose = poses_[place(way)];
      if (must_be_empty ? hashes_[place(way)] != 0 : pose.references.load(std::memory_order_acquire) != 0)
        continue;
      hashes_[place(way)] = wanted.hash;
      pose.key_size = static_cast<std::uint32_t>(wanted.key_size);
      std::copy_n(wanted.key, wanted.key_size, pose.key);
      return {&pose, true};
    }
  }
  return {};
}

}  // namespace lissom
