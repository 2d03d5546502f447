#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "lissom/blend.hpp"
#include "pose/kernels.hpp"
#include "pose/vectors-inl.hpp"
#include "skeleton/skeleton_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = BoneGroup::width;

// These let one loop serve translations and scales, which blend alike but add differently.
struct Translations {
  static HWY_INLINE RowVector change(RowVector to, RowVector from) { return to - from; }
  static HWY_INLINE RowVector changed(RowVector value, RowVector by, RowVector t) { return value + by * t; }
  static std::size_t in(PoseParts parts) { return parts.translated; }
  static const Row* read(const SparsePose& pose, std::size_t group) { return pose.translation(group); }
  static Row* write(BoneGroup& group) { return group.translation; }
};
struct Scales {
  /// A base this small hides its bone, and has no ratio to anything.
  static constexpr float hidden = 1e-5F;
  static HWY_INLINE RowVector change(RowVector to, RowVector from) {
    const auto shows = hn::Abs(from) > splat(hidden);
    return hn::IfThenElse(shows, to, splat(1)) / hn::IfThenElse(shows, from, splat(1));
  }
  static HWY_INLINE RowVector changed(RowVector value, RowVector by, RowVector t) {
    return value * hn::IfThenElse(t == splat(1), by, splat(1) + (by - splat(1)) * t);
  }
  static std::size_t in(PoseParts parts) { return parts.scaled; }
  static const Row* read(const SparsePose& pose, std::size_t group) { return pose.scale(group); }
  static Row* write(BoneGroup& group) { return group.scale; }
};

void copy(const SparsePose& pose, std::size_t groups, BoneGroup* to) noexcept {
  const BoneGroup* from = pose.groups;
  const PoseParts parts = pose.own & PoseParts::first(groups);
  for (std::size_t g = 0; g < groups; ++g) copy_rows<4>(from[g].rotation, to[g].rotation);
  for (std::size_t g = 0; g < parts.translated; ++g) copy_rows<3>(from[g].translation, to[g].translation);
  for (std::size_t g = 0; g < parts.scaled; ++g) copy_rows<3>(from[g].scale, to[g].scale);
}

HWY_INLINE void fill(SparsePose& pose, PoseParts parts) noexcept {
  // Copies stay in registers: the compiler must assume that a vector store may change anything else.
  const auto [to, from, own] = pose;
  pose.own = own | parts;
  for (std::size_t g = own.translated; g < parts.translated; ++g)
    copy_rows<3>(from[g].translation, to[g].translation);
  for (std::size_t g = own.scaled; g < parts.scaled; ++g) copy_rows<3>(from[g].scale, to[g].scale);
}

// Three ways to list the poses of a blend.
struct TaskShares {
  std::span<const TaskInput> inputs;
  const TaskResult* poses;
  std::size_t size() const { return inputs.size(); }
  static bool counts(std::size_t /*input*/) { return true; }
  float weight(std::size_t input) const { return inputs[input].weight; }
  const SparsePose& pose(std::size_t input) const { return poses[inputs[input].task]; }
  const BoneGroup* groups(std::size_t input) const { return pose(input).groups; }
};

/// The usual few, which stay in registers.
template <std::size_t Count>
struct FewShares {
  HWY_INLINE explicit FewShares(const TaskShares& shares) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < Count; ++i) {
      poses[i] = &shares.pose(i);
      rotations[i] = shares.groups(i);
      weights[i] = shares.weight(i);
    }
  }
  static constexpr std::size_t size() { return Count; }
  static bool counts(std::size_t /*input*/) { return true; }
  float weight(std::size_t input) const { return weights[input]; }
  const SparsePose& pose(std::size_t input) const { return *poses[input]; }
  const BoneGroup* groups(std::size_t input) const { return rotations[input]; }

  const SparsePose* poses[Count];
  const BoneGroup* rotations[Count];
  float weights[Count];
};

struct PoseShares {
  std::span<const BlendInput> inputs;
  float total;
  std::size_t size() const { return inputs.size(); }
  bool counts(std::size_t input) const {
    return inputs[input].weight > 0 && std::isfinite(inputs[input].weight);
  }
  float weight(std::size_t input) const { return inputs[input].weight / total; }
  SparsePose pose(std::size_t input) const { return SparsePose::whole(groups(input)); }
  const BoneGroup* groups(std::size_t input) const { return inputs[input].pose.groups(); }
};

/// Sums the differences from the first input, so that inputs which agree come out exactly.
template <class Part, class Shares>
HWY_INLINE void blend_vectors(const Shares& shares, PoseParts parts, BoneGroup* out) {
  const std::size_t count = shares.size();
  for (std::size_t g = 0; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto first = load_triples(Part::read(shares.pose(0), g), lane);
      auto total = first;
      HWY_UNROLL(2)
      for (std::size_t i = 1; i < count; ++i) {
        if (!shares.counts(i)) continue;
        const auto next = load_triples(Part::read(shares.pose(i), g), lane);
        total = sum(total, times(minus(next, first), splat(shares.weight(i))));
      }
      store(total, Part::write(out[g]), lane);
    }
  }
}

template <class Shares>
HWY_INLINE void blend_parts(const Shares& shares, PoseParts parts, std::size_t groups, BoneGroup* out) {
  const std::size_t count = shares.size();
  for (std::size_t g = 0; g < groups; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      auto total = times(load_quats(shares.groups(0)[g].rotation, lane), splat(shares.weight(0)));
      HWY_UNROLL(2)
      for (std::size_t i = 1; i < count; ++i) {
        if (!shares.counts(i)) continue;
        const auto next = load_quats(shares.groups(i)[g].rotation, lane);
        total = sum(total, times(next, flipped_by(splat(shares.weight(i)), inner(total, next))));
      }
      store(unit(total), out[g].rotation, lane);
    }
  }
  blend_vectors<Translations>(shares, parts, out);
  blend_vectors<Scales>(shares, parts, out);
}

template <class Shares>
HWY_INLINE void blend_results(const Shares& shares, std::size_t groups, SparsePose& out) {
  const std::size_t count = shares.size();
  const BoneGroup* background = shares.pose(0).background;
  PoseParts parts = shares.pose(0).own;
  HWY_UNROLL(2)
  for (std::size_t i = 1; i < count; ++i) {
    parts = parts | (shares.pose(i).background == background ? shares.pose(i).own : PoseParts::all());
  }
  parts = parts & PoseParts::first(groups);
  out.background = background;
  out.own = parts;
  blend_parts(shares, parts, groups, out.groups);
}

void blend_tasks(std::span<const TaskInput> inputs, const TaskResult* poses, std::size_t groups,
                 SparsePose& out) noexcept {
  const TaskShares shares{inputs, poses};
  if (inputs.size() == 2) return blend_results(FewShares<2>(shares), groups, out);
  if (inputs.size() == 3) return blend_results(FewShares<3>(shares), groups, out);
  blend_results(shares, groups, out);
}

void blend_poses(std::span<const BlendInput> inputs, float total, std::size_t groups,
                 BoneGroup* out) noexcept {
  PoseShares shares{inputs, total};
  while (!shares.counts(0)) shares.inputs = shares.inputs.subspan(1);
  blend_parts(shares, PoseParts::first(groups), groups, out);
}

HWY_INLINE RowVector weights(const Influence& influence, std::size_t group, std::size_t lane) {
  const RowVector weight = splat(influence.weight);
  return influence.mask != nullptr ? weight * hn::LoadU(RowTag(), influence.mask + group * width + lane)
                                   : weight;
}

template <class Part>
HWY_INLINE void layer_vectors(BoneGroup* base, const SparsePose& top, const Influence& influence,
                              PoseParts parts) {
  for (std::size_t g = influence.first_group; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_triples(Part::write(base[g]), lane), b = load_triples(Part::read(top, g), lane);
      const auto mixed = choose(t == splat(1), b, sum(a, times(minus(b, a), t)));
      store(choose(t == splat(0), a, mixed), Part::write(base[g]), lane);
    }
  }
}

void layer(SparsePose& pose, const SparsePose& top, const Influence& amount) noexcept {
  const Influence influence = amount;
  const PoseParts differing = pose.background == top.background ? pose.own | top.own : PoseParts::all();
  const PoseParts parts = differing & PoseParts::first(influence.end_group);
  BoneGroup* base = pose.groups;
  const BoneGroup* above = top.groups;
  for (std::size_t g = influence.first_group; g < influence.end_group; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane), one = splat(1);
      const auto a = load_quats(base[g].rotation, lane), b = load_quats(above[g].rotation, lane);
      const auto mixed = sum(times(a, one - t), times(b, flipped_by(t, inner(a, b))));
      const RowVector factor = hn::IfThenElse(t == one, one, inverse_length(mixed));
      store(choose(t == splat(0), a, times(mixed, factor)), base[g].rotation, lane);
    }
  }
  fill(pose, parts);
  layer_vectors<Translations>(base, top, influence, parts);
  layer_vectors<Scales>(base, top, influence, parts);
}

template <class Part>
HWY_INLINE void add_vectors(BoneGroup* base, const SparsePose& change, const Influence& influence,
                            PoseParts parts) {
  for (std::size_t g = influence.first_group; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_triples(Part::write(base[g]), lane);
      const auto by = load_triples(Part::read(change, g), lane);
      const Triples<RowVector> added{Part::changed(a.x, by.x, t), Part::changed(a.y, by.y, t),
                                     Part::changed(a.z, by.z, t)};
      store(choose(t == splat(0), a, added), Part::write(base[g]), lane);
    }
  }
}

void add(SparsePose& pose, const SparsePose& change, const Influence& amount) noexcept {
  const Influence influence = amount;
  const PoseParts parts = change.own & PoseParts::first(influence.end_group);
  BoneGroup* base = pose.groups;
  const BoneGroup* turns = change.groups;
  for (std::size_t g = influence.first_group; g < influence.end_group; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights(influence, g, lane);
      const auto a = load_quats(base[g].rotation, lane), whole = load_quats(turns[g].rotation, lane);
      auto turn = times(whole, flipped_by(t, whole.w));
      turn.w = turn.w + (splat(1) - t);
      store(choose(t == splat(0), a, unit(product(turn, a))), base[g].rotation, lane);
    }
  }
  fill(pose, parts);
  add_vectors<Translations>(base, change, influence, parts);
  add_vectors<Scales>(base, change, influence, parts);
}

template <class Part>
HWY_INLINE void subtract_vectors(const SparsePose& pose, const SparsePose& base, const SparsePose& out) {
  for (std::size_t g = 0; g < Part::in(out.own); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto to = load_triples(Part::read(pose, g), lane), from = load_triples(Part::read(base, g), lane);
      const Triples<RowVector> by{Part::change(to.x, from.x), Part::change(to.y, from.y),
                                  Part::change(to.z, from.z)};
      store(by, Part::write(out.groups[g]), lane);
    }
  }
}

void subtract(const SparsePose& pose, const SparsePose& base, std::size_t groups,
              const SparsePose& out) noexcept {
  for (std::size_t g = 0; g < groups; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto undo = opposite(load_quats(base.groups[g].rotation, lane));
      store(product(load_quats(pose.groups[g].rotation, lane), undo), out.groups[g].rotation, lane);
    }
  }
  subtract_vectors<Translations>(pose, base, out);
  subtract_vectors<Scales>(pose, base, out);
}

void separate(const SkeletonData& skeleton, const BoneGroup* model, const float* mask, std::size_t groups,
              BoneGroup* out) noexcept {
  const RowTag d;
  const hn::RebindToSigned<RowTag> integers;
  const auto* parents = reinterpret_cast<const std::uint16_t*>(skeleton.parents.data());
  // Children first, so that their parents are still in model space.
  for (std::size_t first = groups * width; first > 0;) {
    first -= row_step;
    const std::size_t g = first / width, lane = first % width;
    const auto bones = hn::Iota(integers, static_cast<std::int32_t>(first));
    const auto above = hn::Min(
        hn::PromoteTo(integers, hn::LoadU(hn::Rebind<std::uint16_t, RowTag>(), parents + first)), bones);
    const auto places = above + hn::ShiftRight<3>(above) * hn::Set(integers, (group_rows - 1) * width);
    const Row* rows = model->rotation;
    const Quats<RowVector> parent{hn::GatherIndex(d, rows[0], places), hn::GatherIndex(d, rows[1], places),
                                  hn::GatherIndex(d, rows[2], places), hn::GatherIndex(d, rows[3], places)};
    const auto own = load_quats(model[g].rotation, lane);
    auto local = choose(hn::RebindMask(d, above == bones), own, unit(product(opposite(parent), own)));
    if (mask != nullptr) {
      const RowVector reach = hn::LoadU(d, mask + first) + hn::GatherIndex(d, mask, above);
      local = choose(reach == splat(0), load_quats(out[g].rotation, lane), local);
    }
    store(local, out[g].rotation, lane);
  }
}

constexpr BlendKernels table{copy, fill, blend_tasks, blend_poses, layer, add, subtract, separate};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::BlendKernels& lissom::blend_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif
