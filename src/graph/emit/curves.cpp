#include "graph/emit/curves.hpp"

#include <algorithm>
#include <limits>

#include "clip/clip_data.hpp"

namespace lissom {
namespace {

constexpr float absent = std::numeric_limits<float>::quiet_NaN();

bool has(float value) { return !std::isnan(value); }
float bounded(float value) { return math::clamp(value, -1e18F, 1e18F); }

/// One curve across the inputs of a task.
struct Column {
  std::span<const TaskInput> inputs;
  float* const* results;
  std::size_t curve;
  float rest;

  float raw(std::size_t input) const { return results[inputs[input].task][curve]; }
  float value(std::size_t input) const { return has(raw(input)) ? raw(input) : rest; }
  bool any() const {
    return std::any_of(inputs.begin(), inputs.end(),
                       [&](const TaskInput& input) { return has(results[input.task][curve]); });
  }
};

float weighted_sum(const Column& column, bool normalized) {
  float sum = 0, total = 0;
  for (std::size_t i = 0; i < column.inputs.size(); ++i) {
    // A pose that lacks the curve adds nothing to a plain sum, and its rest value to a mean.
    if (normalized || has(column.raw(i))) sum += column.inputs[i].weight * column.value(i);
    total += column.inputs[i].weight;
  }
  return bounded(normalized ? sum / total : sum);
}

float layered(const Column& column, CurveMode mode) {
  const std::size_t last = column.inputs.size() - 1;
  if (mode == CurveMode::weighted || mode == CurveMode::normalized)
    return weighted_sum(column, mode == CurveMode::normalized);
  if (mode == CurveMode::fade)
    return math::lerp(column.value(0), column.value(last), column.inputs[last].weight);
  float result = column.raw(0);
  for (std::size_t i = 1; i <= last && mode != CurveMode::base_only; ++i) {
    const float value = column.raw(i);
    const bool wins = !has(result) || mode == CurveMode::override ||
                      (mode == CurveMode::max && value > result) ||
                      (mode == CurveMode::min && value < result);
    if (has(value) && wins) result = value;
  }
  return result;
}

/// A foot's contact goes with the foot: a layer changes it as far as it moves that ankle, and an additive
/// pose leaves it alone.
float contact_of(const Column& column, TaskKind kind, CompactIndex ankle) {
  float result = column.value(0);
  for (std::size_t i = 1; i < column.inputs.size() && kind == TaskKind::layer; ++i) {
    const TaskInput& layer = column.inputs[i];
    const float weight = layer.weight * (layer.mask != nullptr ? layer.mask->weights[ankle.value] : 1);
    result += (column.value(i) - column.value(0)) * weight;
  }
  return bounded(result);
}

float combined(const Column& column, const Task& task, std::span<const CompactIndex> ankles) {
  if (!column.any()) return absent;
  if ((task.kind == TaskKind::layer || task.kind == TaskKind::add) && !ankles.empty() && ankles[column.curve])
    return contact_of(column, task.kind, ankles[column.curve]);
  switch (task.kind) {
    case TaskKind::layer: return layered(column, static_cast<CurveMode>(task.curve_mode));
    case TaskKind::difference: return bounded(column.value(0) - column.value(1));
    case TaskKind::add:
      return bounded(column.value(0) + (has(column.raw(1)) ? column.raw(1) * column.inputs[1].weight : 0));
    default: return column.raw(0);
  }
}

/// A pose that lacks a curve counts with its rest value, unless all of them lack it.
void blend_rows(std::span<const TaskInput> inputs, float* const* results, std::span<const float> rests,
                float* out) {
  float total = 0;
  for (const TaskInput& input : inputs) total += input.weight;
  for (std::size_t curve = 0; curve < rests.size(); ++curve) {
    float sum = 0;
    bool any = false;
    for (const TaskInput& input : inputs) {
      const float value = results[input.task][curve];
      if (has(value)) {
        any = true;
        sum += input.weight * value;
      } else {
        sum += input.weight * rests[curve];
      }
    }
    out[curve] = any ? bounded(sum / total) : absent;
  }
}

LISSOM_INLINE void sample_row(const GraphData& graph, const ClipData& clip, float time, float* out) {
  std::fill_n(out, graph.curve_rests.size(), absent);
  for (std::size_t i = 0, count = clip.curve_count(); i < count; ++i) {
    if (const CurveId curve = graph.find_curve(clip.curve_hash(i)))
      out[curve.value] = bounded(clip.sample_curve(i, time));
  }
}

}  // namespace

CurveMixer::CurveMixer(Arena& arena, const Demands& demands, std::size_t curves) noexcept
    : stride_(curves),
      rows_(arena.array<float>((demands.poses + 1) * curves)),
      free_(arena.array<float*>(demands.poses + 1)),
      results_(arena.array<float*>(demands.tasks)),
      readers_(arena.array<std::uint16_t>(demands.tasks)),
      none_(arena.array<float>(curves)) {
  std::fill(none_.begin(), none_.end(), absent);
}

void CurveMixer::run(const GraphData& graph, const Task& task, float* out) const noexcept {
  const std::size_t count = graph.curve_rests.size();
  if (task.input_count == 0) std::fill_n(out, count, absent);
  for (std::size_t i = 0; task.input_count > 0 && i < count; ++i) {
    out[i] = combined({{task.inputs, task.input_count}, results_.data(), i, graph.curve_rests[i]}, task,
                      graph.contact_ankles);
  }
  if (task.kind == TaskKind::custom && task.custom->change_curves != nullptr) {
    CurveValues values{graph, out};
    task.custom->change_curves(*task.custom, values);
  }
}

std::span<const float> CurveMixer::mix(const GraphData& graph, std::span<const Task> tasks) noexcept {
  float* fresh = rows_.data();
  std::size_t free = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const Task& task = tasks[i];
    const std::span<const TaskInput> inputs(task.inputs, task.input_count);
    if (task.kind == TaskKind::clip) {
      results_[i] = none_.data();
      if (task.clip->curve_count() == 0) continue;
      results_[i] = free > 0 ? free_[--free] : std::exchange(fresh, fresh + stride_);
      readers_[i] = task.readers;
      sample_row(graph, *task.clip, task.time, results_[i]);
      continue;
    }
    bool has_curves = task.kind == TaskKind::custom && task.custom->change_curves != nullptr;
    // A bone control takes over the row of an input that nothing else reads.
    if (task.kind == TaskKind::custom && !has_curves && inputs.size() == 1 && readers_[inputs[0].task] == 1) {
      results_[i] = results_[inputs[0].task];
      readers_[i] = task.readers;
      continue;
    }
    for (const TaskInput& input : inputs) has_curves |= results_[input.task] != none_.data();
    results_[i] = none_.data();
    if (!has_curves) continue;
    results_[i] = free > 0 ? free_[--free] : std::exchange(fresh, fresh + stride_);
    readers_[i] = task.readers;
    if (task.kind == TaskKind::blend) {
      blend_rows(inputs, results_.data(), graph.curve_rests, results_[i]);
    } else {
      run(graph, task, results_[i]);
    }
    for (const TaskInput& input : inputs) {
      if (results_[input.task] != none_.data() && --readers_[input.task] == 0)
        free_[free++] = results_[input.task];
    }
  }
  if (results_[tasks.size() - 1] == none_.data()) return graph.curve_rests;
  const std::span<float> curves(results_[tasks.size() - 1], graph.curve_rests.size());
  for (std::size_t i = 0; i < curves.size(); ++i)
    curves[i] = has(curves[i]) ? curves[i] : graph.curve_rests[i];
  return curves;
}

float CurvePass::curve(CurveRef id) const noexcept {
  const CurveId index = curves_->graph.find_curve(id.key);
  if (!index) return 0;
  return has(curves_->values[index.value]) ? curves_->values[index.value]
                                           : curves_->graph.curve_rests[index.value];
}

void CurvePass::set_curve(CurveRef id, float value) noexcept {
  if (const CurveId index = curves_->graph.find_curve(id.key))
    curves_->values[index.value] = has(value) ? bounded(value) : absent;
}

void CurvePass::swap_curves(CurveRef a, CurveRef b) noexcept {
  const CurveId one = curves_->graph.find_curve(a.key), other = curves_->graph.find_curve(b.key);
  if (one && other) std::swap(curves_->values[one.value], curves_->values[other.value]);
}

}  // namespace lissom
