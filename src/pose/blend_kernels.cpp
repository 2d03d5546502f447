#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "lissom/blend.hpp"
#include "pose/kernels.hpp"
#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = BoneGroup::width;

// Translations and scales blend alike; these let one loop serve both.
struct Translations {
  static constexpr float no_change = 0;
  static GroupSet in(const PoseParts& parts) { return parts.translated; }
  static const Row* read(const SparsePose& pose, std::size_t group) { return pose.translation(group); }
  static Row* write(BoneGroup& group) { return group.translation; }
};
struct Scales {
  static constexpr float no_change = 1;
  static GroupSet in(const PoseParts& parts) { return parts.scaled; }
  static const Row* read(const SparsePose& pose, std::size_t group) { return pose.scale(group); }
  static Row* write(BoneGroup& group) { return group.scale; }
};

template <class Part>
HWY_INLINE Triples<RowVector> no_change() {
  return {splat(Part::no_change), splat(Part::no_change), splat(Part::no_change)};
}

void copy(const BoneGroup* from, const PoseParts& parts, std::size_t groups, BoneGroup* to) noexcept {
  for (const std::size_t g : parts.rotated.until(groups)) copy_rows<4>(from[g].rotation, to[g].rotation);
  for (const std::size_t g : parts.translated.until(groups))
    copy_rows<3>(from[g].translation, to[g].translation);
  for (const std::size_t g : parts.scaled.until(groups)) copy_rows<3>(from[g].scale, to[g].scale);
}

struct TaskInputs {
  std::span<const TaskInput> items;
  const SparsePose* poses;
  static bool counts(const TaskInput& /*item*/) { return true; }
  static float weight(const TaskInput& item) { return item.weight; }
  const SparsePose& pose(const TaskInput& item) const { return poses[item.task]; }
};

struct PoseInputs {
  std::span<const BlendInput> items;
  float total;
  static bool counts(const BlendInput& item) { return item.weight > 0 && std::isfinite(item.weight); }
  float weight(const BlendInput& item) const { return item.weight / total; }
  static SparsePose pose(const BlendInput& item) { return SparsePose::whole(item.pose.groups()); }
};

/// Sums the differences from the first input, so that inputs which agree come out exactly.
template <class Part, class Inputs>
HWY_INLINE void blend_vectors(const Inputs& inputs, const PoseParts& parts, std::size_t groups,
                              BoneGroup* out) {
  for (const std::size_t g : Part::in(parts).until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto first = load_triples(Part::read(inputs.pose(inputs.items[0]), g), lane);
      auto total = first;
      for (const auto& item : inputs.items.subspan(1)) {
        if (!Inputs::counts(item)) continue;
        const auto next = load_triples(Part::read(inputs.pose(item), g), lane);
        total = sum(total, times(minus(next, first), splat(inputs.weight(item))));
      }
      store(total, Part::write(out[g]), lane);
    }
  }
}

template <class Inputs>
HWY_INLINE void blend_parts(const Inputs& inputs, const PoseParts& parts, std::size_t groups,
                            BoneGroup* out) {
  for (const std::size_t g : parts.rotated.until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      auto total = times(load_quats(inputs.pose(inputs.items[0]).rotation(g), lane),
                         splat(inputs.weight(inputs.items[0])));
      for (const auto& item : inputs.items.subspan(1)) {
        if (!Inputs::counts(item)) continue;
        const auto next = load_quats(inputs.pose(item).rotation(g), lane);
        total = sum(total, times(next, flipped_by(splat(inputs.weight(item)), inner(total, next))));
      }
      store(unit(total), out[g].rotation, lane);
    }
  }
  blend_vectors<Translations>(inputs, parts, groups, out);
  blend_vectors<Scales>(inputs, parts, groups, out);
}

void blend_tasks(std::span<const TaskInput> inputs, const SparsePose* poses, std::size_t groups,
                 SparsePose& out) noexcept {
  const BoneGroup* background = poses[inputs[0].task].background;
  PoseParts parts;
  for (const TaskInput& input : inputs) {
    const SparsePose& pose = poses[input.task];
    parts = parts | (pose.background == background ? pose.own : PoseParts::all());
  }
  out.background = background;
  out.own = parts;
  blend_parts(TaskInputs{inputs, poses}, parts, groups, out.groups);
}

void blend_poses(std::span<const BlendInput> inputs, float total, std::size_t groups,
                 BoneGroup* out) noexcept {
  while (!PoseInputs::counts(inputs[0])) inputs = inputs.subspan(1);
  blend_parts(PoseInputs{inputs, total}, PoseParts::all(), groups, out);
}

HWY_INLINE RowVector weights(const Influence& influence, std::size_t group, std::size_t lane) {
  const RowVector weight = splat(influence.weight);
  return influence.mask != nullptr ? weight * hn::LoadU(RowTag(), influence.mask + group * width + lane)
                                   : weight;
}

template <class Part>
HWY_INLINE void layer_vectors(const SparsePose& base, const SparsePose& top, const Influence& influence,
                              const PoseParts& parts, std::size_t groups) {
  for (const std::size_t g : Part::in(parts).until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_triples(Part::read(base, g), lane), b = load_triples(Part::read(top, g), lane);
      const auto mixed = choose(t == splat(1), b, sum(a, times(minus(b, a), t)));
      store(choose(t == splat(0), a, mixed), Part::write(base.groups[g]), lane);
    }
  }
}

void layer(SparsePose& pose, const SparsePose& layered, const Influence& amount,
           std::size_t groups) noexcept {
  // Copies stay in registers: the compiler must assume that a vector store may change anything else.
  const SparsePose base = pose, top = layered;
  const Influence influence = amount;
  const PoseParts differing = base.background == top.background ? base.own | top.own : PoseParts::all();
  const PoseParts parts = differing & PoseParts::in(influence.where);
  pose.own = base.own | parts;
  for (const std::size_t g : parts.rotated.until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane), one = splat(1);
      const auto a = load_quats(base.rotation(g), lane), b = load_quats(top.rotation(g), lane);
      const auto mixed = sum(times(a, one - t), times(b, flipped_by(t, inner(a, b))));
      const RowVector factor = hn::IfThenElse(t == one, one, inverse_length(mixed));
      store(choose(t == splat(0), a, times(mixed, factor)), base.groups[g].rotation, lane);
    }
  }
  layer_vectors<Translations>(base, top, influence, parts, groups);
  layer_vectors<Scales>(base, top, influence, parts, groups);
}

template <class Part>
HWY_INLINE void add_vectors(const SparsePose& base, const SparsePose& change, const Influence& influence,
                            const PoseParts& parts, std::size_t groups) {
  for (const std::size_t g : Part::in(parts).until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_triples(Part::read(base, g), lane);
      const auto step = minus(load_triples(Part::read(change, g), lane), no_change<Part>());
      store(choose(t == splat(0), a, sum(a, times(step, t))), Part::write(base.groups[g]), lane);
    }
  }
}

void add(SparsePose& pose, const SparsePose& difference, const Influence& amount,
         std::size_t groups) noexcept {
  const SparsePose base = pose, change = difference;
  const Influence influence = amount;
  const PoseParts parts = change.own & PoseParts::in(influence.where);
  pose.own = base.own | parts;
  for (const std::size_t g : parts.rotated.until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_quats(base.rotation(g), lane), whole = load_quats(change.rotation(g), lane);
      auto turn = times(whole, flipped_by(t, whole.w));
      turn.w = turn.w + (splat(1) - t);
      store(choose(t == splat(0), a, unit(product(turn, a))), base.groups[g].rotation, lane);
    }
  }
  add_vectors<Translations>(base, change, influence, parts, groups);
  add_vectors<Scales>(base, change, influence, parts, groups);
}

template <class Part>
HWY_INLINE void subtract_vectors(const SparsePose& pose, const SparsePose& base, std::size_t groups,
                                 const SparsePose& out) {
  for (const std::size_t g : Part::in(out.own).until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto step =
          minus(load_triples(Part::read(pose, g), lane), load_triples(Part::read(base, g), lane));
      store(sum(step, no_change<Part>()), Part::write(out.groups[g]), lane);
    }
  }
}

void subtract(const SparsePose& pose, const SparsePose& base, std::size_t groups,
              const SparsePose& out) noexcept {
  for (const std::size_t g : out.own.rotated.until(groups)) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto undo = opposite(load_quats(base.rotation(g), lane));
      store(product(load_quats(pose.rotation(g), lane), undo), out.groups[g].rotation, lane);
    }
  }
  subtract_vectors<Translations>(pose, base, groups, out);
  subtract_vectors<Scales>(pose, base, groups, out);
}

constexpr BlendKernels table{copy, blend_tasks, blend_poses, layer, add, subtract};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::BlendKernels& lissom::blend_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif
