#include "pose/dispatch.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "lissom/blend.hpp"
#include "pose/sources-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {
namespace {

constexpr std::size_t width = BoneGroup::width;

// These let one loop serve translations and scales, which blend alike but add differently.
struct Translations {
  static HWY_INLINE RowVector change(RowVector to, RowVector from) { return to - from; }
  static HWY_INLINE RowVector changed(RowVector value, RowVector by, RowVector t) { return value + by * t; }
  static std::size_t in(PoseParts parts) { return parts.translated; }
  static std::size_t first_row(PoseParts /*parts*/) { return 0; }
  static const Row* rows(const BoneGroup& group) { return group.translation; }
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
  static std::size_t first_row(PoseParts parts) { return first_scale_row(parts); }
  static const Row* rows(const BoneGroup& group) { return group.scale; }
  static const Row* read(const SparsePose& pose, std::size_t group) { return pose.scale(group); }
  static Row* write(BoneGroup& group) { return group.scale; }
};

template <class Part>
HWY_INLINE void copy_vectors(const Operand& from, PoseParts parts, BoneGroup* to) {
  for (std::size_t g = 0; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step)
      store(read_vectors<Part>(from, g, lane), Part::write(to[g]), lane);
  }
}

template <class Source>
HWY_INLINE void copy_rotations(const Source& from, std::size_t groups, BoneGroup* to) {
  for_each_vector(0, groups, [&](auto at) HWY_ATTR { store_rotations(from.rotations(at), to, at); });
}

void copy(const Operand& from, std::size_t groups, PoseParts parts, BoneGroup* to) noexcept {
  copy_vectors<Translations>(from, parts, to);
  copy_vectors<Scales>(from, parts, to);
  if (from.groups == nullptr) return copy_rotations(IntervalSource(from), groups, to);
  copy_rotations(StoredSource(from), groups, to);
}

HWY_NOINLINE void fill(SparsePose& pose, PoseParts parts) noexcept {
  // The fields are copied because the compiler must assume that a vector store changes any memory.
  const auto [to, from, own] = pose;
  pose.own = own | parts;
  // One loop serves the groups that lack both parts, which are nearly all of them.
  const std::size_t first = math::max(own.translated, own.scaled),
                    end = math::min(parts.translated, parts.scaled);
  for (std::size_t g = first; g < end; ++g) {
    copy_rows<3>(from[g].translation, to[g].translation);
    copy_rows<3>(from[g].scale, to[g].scale);
  }
  if (own.translated == own.scaled && parts.translated == parts.scaled) return;
  const PoseParts left = first < end && parts.translated == parts.scaled ? PoseParts::first(first) : parts;
  for (std::size_t g = own.translated; g < left.translated; ++g)
    copy_rows<3>(from[g].translation, to[g].translation);
  for (std::size_t g = own.scaled; g < left.scaled; ++g) copy_rows<3>(from[g].scale, to[g].scale);
}

/// Whether two groups have the same values in all the given parts.
template <class... Parts>
HWY_INLINE bool are_equal(const BoneGroup& a, const BoneGroup& b) {
  for (std::size_t lane = 0; lane < width; lane += row_step) {
    const auto equal = [lane](const Row* one, const Row* other) HWY_ATTR {
      const auto u = load_triples(one, lane), v = load_triples(other, lane);
      return hn::VecFromMask(RowTag(), hn::And(hn::And(u.x == v.x, u.y == v.y), u.z == v.z));
    };
    if (!hn::AllTrue(RowTag(), hn::MaskFromVec((equal(Parts::rows(a), Parts::rows(b)) & ...)))) return false;
  }
  return true;
}

void trim(SparsePose& pose) noexcept {
  const BoneGroup *a = pose.groups, *b = pose.background;
  std::size_t translated = pose.own.translated, scaled = pose.own.scaled;
  if (translated == scaled) {
    while (scaled > 0 && are_equal<Translations, Scales>(a[scaled - 1], b[scaled - 1])) --scaled;
    translated = scaled;
  }
  while (translated > 0 && are_equal<Translations>(a[translated - 1], b[translated - 1])) --translated;
  while (scaled > 0 && are_equal<Scales>(a[scaled - 1], b[scaled - 1])) --scaled;
  pose.own = {static_cast<std::uint32_t>(translated), static_cast<std::uint32_t>(scaled)};
}

// A blend keeps its first rotation at a weight of 1 and scales the others to match, since the sum is
// normalised anyway. A first weight below this floor would make the sum overflow, and is too small to show.
constexpr float least_first_weight = 1e-12F;

/// Adds `next` to a sum of rotations, in the sum's hemisphere.
template <class V, class Ratio>
HWY_INLINE Quats<V> accumulated(const Quats<V>& total, const Quats<V>& next, Ratio ratio) {
  return sum(total, times(next, flipped_by(narrowed<hn::DFromV<V>>(ratio), inner(total, next))));
}

/// Each step of a blend is a short loop over the groups, whose iterations the processor can overlap.
template <class Total, class Next, bool IsLast>
void accumulate(const Operand& so_far, const Operand& added, float ratio, std::size_t groups,
                BoneGroup* out) {
  const Total total(so_far);
  const Next next(added);
  for_each_vector(0, groups, [&](auto at) HWY_ATTR {
    const auto b = next.rotations(at), mixed = accumulated(total.rotations(at), b, hn::Set(PairTag(), ratio));
    store_rotations(IsLast ? unit(mixed) : mixed, out, at);
  });
}

template <bool IsLast>
HWY_INLINE void accumulate(const Operand& total, const Operand& next, float ratio, std::size_t groups,
                           BoneGroup* out) {
  using Stored = StoredSource;
  using Sampled = IntervalSource;
  static constexpr decltype(&accumulate<Stored, Stored, IsLast>) steps[2][2] = {
      {accumulate<Stored, Stored, IsLast>, accumulate<Stored, Sampled, IsLast>},
      {accumulate<Sampled, Stored, IsLast>, accumulate<Sampled, Sampled, IsLast>}};
  steps[total.groups == nullptr][next.groups == nullptr](total, next, ratio, groups, out);
}

/// Sums the differences from the first input, so that inputs which agree come out exactly.
template <class Part, std::size_t Extent>
HWY_INLINE void blend_vectors(std::span<const TaskInput, Extent> inputs, const TaskResult* poses,
                              PoseParts parts, BoneGroup* out) {
  const std::size_t count = inputs.size();
  for (std::size_t g = 0; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const auto first = read_vectors<Part>(poses[inputs[0].task], g, lane);
      auto total = first;
      HWY_UNROLL(2)
      for (std::size_t i = 1; i < count; ++i) {
        const auto next = read_vectors<Part>(poses[inputs[i].task], g, lane);
        total = sum(total, times(minus(next, first), splat(inputs[i].weight)));
      }
      store(total, Part::write(out[g]), lane);
    }
  }
}

HWY_NOINLINE void blend_scales(std::span<const TaskInput> inputs, const TaskResult* poses, PoseParts parts,
                               BoneGroup* out) {
  blend_vectors<Scales>(inputs, poses, parts, out);
}

/// Crossfades and blend spaces mix two or three cached clips, whose sum can stay in registers. `Later` counts
/// from 1 up to the last input.
template <std::size_t... Later>
HWY_NOINLINE void blend_samples(const TaskInput* first, const TaskResult* poses, std::size_t groups,
                                Operand& result) {
  const std::span<const TaskInput, 1 + sizeof...(Later)> inputs(first, 1 + sizeof...(Later));
  const PoseParts parts =
      (poses[first->task].own | ... | poses[inputs[Later].task].own) & PoseParts::first(groups);
  BoneGroup* const out = result.groups;
  result.background = poses[first->task].background;
  result.own = parts;
  blend_vectors<Translations>(inputs, poses, parts, out);
  const float first_weight = math::max(first->weight, least_first_weight);
  const PairVector ratios[] = {hn::Set(PairTag(), inputs[Later].weight / first_weight)...};
  const IntervalSource samples[] = {IntervalSource(poses[first->task]),
                                    IntervalSource(poses[inputs[Later].task])...};
  for_each_vector(0, groups, [&](auto at) HWY_ATTR {
    auto total = samples[0].rotations(at);
    ((total = accumulated(total, samples[Later].rotations(at), ratios[Later - 1])), ...);
    store_rotations(unit(total), out, at);
  });
  if (result.own.scaled > 0) blend_scales(inputs, poses, result.own, out);
}

HWY_NOINLINE void blend_any(std::span<const TaskInput> inputs, const TaskResult* poses, std::size_t groups,
                            Operand& out) {
  const Operand* total = &poses[inputs[0].task];
  PoseParts parts = total->own;
  for (const TaskInput& input : inputs.subspan(1))
    parts = parts |
            (poses[input.task].background == total->background ? poses[input.task].own : PoseParts::all());
  parts = parts & PoseParts::first(groups);
  blend_vectors<Translations>(inputs, poses, parts, out.groups);
  if (parts.scaled > 0) blend_scales(inputs, poses, parts, out.groups);
  out.background = total->background;
  out.own = parts;
  const float first = math::max(inputs[0].weight, least_first_weight);
  const TaskInput* last = &inputs.back();
  for (const TaskInput* input = &inputs[1]; input != last; ++input, total = &out)
    accumulate<false>(*total, poses[input->task], input->weight / first, groups, out.groups);
  accumulate<true>(*total, poses[last->task], last->weight / first, groups, out.groups);
}

void blend_tasks(std::span<const TaskInput> inputs, const TaskResult* poses, std::size_t groups,
                 Operand& out) noexcept {
  const auto is_sample = [&](std::size_t i) { return poses[inputs[i].task].groups == nullptr; };
  if (is_sample(0) && is_sample(1)) {
    if (inputs.size() == 2) return blend_samples<1>(inputs.data(), poses, groups, out);
    if (inputs.size() == 3 && is_sample(2)) return blend_samples<1, 2>(inputs.data(), poses, groups, out);
  }
  blend_any(inputs, poses, groups, out);
}

/// The arithmetic of blend_tasks, a whole group at a time.
void blend_poses(std::span<const BlendInput> inputs, float total, std::size_t groups,
                 BoneGroup* out) noexcept {
  const auto counts = [](const BlendInput& input) { return input.weight > 0 && std::isfinite(input.weight); };
  while (!counts(inputs[0])) inputs = inputs.subspan(1);
  const float first_weight = math::max(inputs[0].weight / total, least_first_weight);
  for (std::size_t g = 0; g < groups; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const BoneGroup& first = inputs[0].pose.groups()[g];
      auto rotation = load_quats(first.rotation, lane);
      auto translation = load_triples(first.translation, lane), scale = load_triples(first.scale, lane);
      for (const BlendInput& input : inputs.subspan(1)) {
        if (!counts(input)) continue;
        const BoneGroup& next = input.pose.groups()[g];
        const RowVector weight = splat(input.weight / total);
        rotation = accumulated(rotation, load_quats(next.rotation, lane), weight / splat(first_weight));
        translation =
            sum(translation,
                times(minus(load_triples(next.translation, lane), load_triples(first.translation, lane)),
                      weight));
        scale =
            sum(scale, times(minus(load_triples(next.scale, lane), load_triples(first.scale, lane)), weight));
      }
      store(unit(rotation), out[g].rotation, lane);
      store(translation, out[g].translation, lane);
      store(scale, out[g].scale, lane);
    }
  }
}

/// The weight of each bone in an Influence. No mask is read as rows of ones, which spares the loops a
/// branch.
class Weights {
 public:
  HWY_INLINE explicit Weights(const Influence& influence)
      : weight_(hn::Set(PairTag(), influence.weight)),
        mask_(influence.mask != nullptr ? influence.mask : ones),
        stride_(influence.mask != nullptr ? width : 0) {}
  template <class D>
  HWY_INLINE hn::Vec<D> of(BoneLanes<D> at) const {
    return narrowed<D>(weight_) * hn::LoadU(D(), mask_ + at.group * stride_ + at.lane);
  }

 private:
  static constexpr float ones[2 * width] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  PairVector weight_;
  const float* mask_;
  std::size_t stride_;
};

template <class Part>
HWY_INLINE void layer_vectors(const SparsePose& base, const Operand& top, const Influence& influence,
                              std::size_t end) {
  const Weights weights(influence);
  for (std::size_t g = influence.first_group; g < end; ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights.of(BoneLanes<RowTag>{g, lane});
      const auto a = load_triples(Part::write(base.groups[g]), lane), b = read_vectors<Part>(top, g, lane);
      const auto mixed = choose(t == splat(1), b, sum(a, times(minus(b, a), t)));
      store(choose(t == splat(0), a, mixed), Part::write(base.groups[g]), lane);
    }
  }
}

/// Nlerp of unit quaternions, whose sum has a length that follows from their inner product. Where `t` is 0
/// the length is exactly 1 and the term that is subtracted is +0, so `a` keeps its bits.
template <class V>
HWY_INLINE Quats<V> nlerp(const Quats<V>& a, const Quats<V>& b, V t) {
  const hn::DFromV<V> d;
  const V one = hn::Set(d, 1.0F), s = one - t, cosine = inner(a, b);
  const V factor = one / hn::Sqrt(one - (t + t) * s * (one - hn::Abs(cosine)));
  const auto is_zero = t == hn::Zero(d);
  // The weight of `b` is negated where the cosine is positive, because its term is subtracted.
  const auto from = times(a, s * factor),
             to = times(b, hn::Xor(t * factor, hn::AndNot(cosine, hn::SignBit(d))));
  return {from.x - hn::IfThenZeroElse(is_zero, to.x), from.y - hn::IfThenZeroElse(is_zero, to.y),
          from.z - hn::IfThenZeroElse(is_zero, to.z), from.w - hn::IfThenZeroElse(is_zero, to.w)};
}

template <class Top>
HWY_NOINLINE void layer_rotations(BoneGroup* base, const Operand& above, const Influence& influence) {
  const Weights weights(influence);
  const Top top(above);
  for_each_vector(influence.first_group, influence.end_group, [&](auto at) HWY_ATTR {
    const auto b = top.rotations(at);
    store_rotations(nlerp(load_rotations(base, at), b, weights.of(at)), base, at);
  });
}

void layer(SparsePose& base, const Operand& top, const Influence& influence) noexcept {
  const PoseParts differing = base.background == top.background ? base.own | top.own : PoseParts::all();
  const PoseParts parts = differing & PoseParts::first(influence.end_group);
  if (parts.translated > base.own.translated || parts.scaled > base.own.scaled) [[unlikely]]
    fill(base, parts);
  if (parts.translated > influence.first_group)
    layer_vectors<Translations>(base, top, influence, parts.translated);
  if (parts.scaled > influence.first_group) [[unlikely]]
    layer_vectors<Scales>(base, top, influence, parts.scaled);
  if (top.groups == nullptr) return layer_rotations<IntervalSource>(base.groups, top, influence);
  layer_rotations<StoredSource>(base.groups, top, influence);
}

template <class Part>
HWY_INLINE void add_part(BoneGroup* base, const SparsePose& change, const Influence& influence,
                         PoseParts parts) {
  const Weights weights(influence);
  for (std::size_t g = influence.first_group; g < Part::in(parts); ++g) {
    for (std::size_t lane = 0; lane < width; lane += row_step) {
      const RowVector t = weights.of(BoneLanes<RowTag>{g, lane});
      const auto a = load_triples(Part::write(base[g]), lane);
      const auto by = load_triples(Part::read(change, g), lane);
      const Triples<RowVector> added{Part::changed(a.x, by.x, t), Part::changed(a.y, by.y, t),
                                     Part::changed(a.z, by.z, t)};
      store(choose(t == splat(0), a, added), Part::write(base[g]), lane);
    }
  }
}

void add_rotations(BoneGroup* base, const BoneGroup* turns, const Influence& influence) noexcept {
  const Weights weights(influence);
  for_each_vector(influence.first_group, influence.end_group, [&]<class D>(BoneLanes<D> at) HWY_ATTR {
    const D d;
    const auto t = weights.of(at);
    const auto a = load_rotations(base, at), whole = load_rotations(turns, at);
    auto turn = times(whole, flipped_by(t, whole.w));
    turn.w = turn.w + (hn::Set(d, 1.0F) - t);
    store_rotations(choose(t == hn::Zero(d), a, unit(product(turn, a))), base, at);
  });
}

void add_vectors(SparsePose& pose, const SparsePose& change, const Influence& amount) noexcept {
  const Influence influence = amount;
  const PoseParts parts = change.own & PoseParts::first(influence.end_group);
  fill(pose, parts);
  add_part<Translations>(pose.groups, change, influence, parts);
  add_part<Scales>(pose.groups, change, influence, parts);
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

constexpr BlendKernels table{copy,  fill,          trim,        blend_tasks, blend_poses,
                             layer, add_rotations, add_vectors, subtract};

}  // namespace
}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const lissom::BlendKernels& lissom::blend_kernels() noexcept { return *LISSOM_DISPATCH(table); }
#endif
