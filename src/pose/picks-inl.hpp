// Moves numbers between the lanes of a group's rows. Included once for each instruction set.
#if defined(LISSOM_POSE_PICKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_POSE_PICKS_INL
#undef LISSOM_POSE_PICKS_INL
#else
#define LISSOM_POSE_PICKS_INL
#endif

#include "pose/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::HWY_NAMESPACE {

/// Fills one vector from any lanes of a row. `sources` has the lane to take for each lane of the vector, or a
/// negative number where the vector keeps another value.
class Picker {
 public:
#if HWY_TARGET == HWY_SCALAR
  explicit Picker(const std::int8_t* sources) : source_(sources) {}

  HWY_INLINE RowVector pick(const Row& row, RowVector otherwise) const {
    return *source_ < 0 ? otherwise : splat(row[*source_]);
  }
#else
  HWY_INLINE explicit Picker(const std::int8_t* sources)
      : sources_(hn::PromoteTo(Integers(), hn::LoadU(hn::Rebind<std::int8_t, RowTag>(), sources))) {}

  HWY_INLINE RowVector pick(const Row& row, RowVector otherwise) const {
    const RowTag d;
    const auto last = hn::Set(Integers(), row_step - 1);
    const auto indices = hn::IndicesFromVec(d, hn::And(sources_, last));
    RowVector picked = hn::TableLookupLanes(hn::LoadU(d, row), indices);
    if constexpr (row_step < BoneGroup::width) {
      picked = hn::IfThenElse(hn::RebindMask(d, sources_ > last),
                              hn::TableLookupLanes(hn::LoadU(d, row + row_step), indices), picked);
    }
    return hn::IfThenElse(hn::RebindMask(d, sources_ < hn::Zero(Integers())), otherwise, picked);
  }
#endif

  HWY_INLINE Quats<RowVector> pick(const Row* rows, const Quats<RowVector>& otherwise) const {
    return {pick(rows[0], otherwise.x), pick(rows[1], otherwise.y), pick(rows[2], otherwise.z),
            pick(rows[3], otherwise.w)};
  }

 private:
#if HWY_TARGET == HWY_SCALAR
  const std::int8_t* source_;
#else
  using Integers = hn::RebindToSigned<RowTag>;
  hn::Vec<Integers> sources_;
#endif
};

/// Picks `Count` whole rows. `out` may be `from`, because every lane is read before any is written.
template <std::size_t Count, std::size_t Lane = 0>
HWY_INLINE void pick_rows(const std::int8_t* sources, const Row* from, const Row* otherwise, Row* out) {
  const Picker picker(sources + Lane);
  RowVector picked[Count];
  HWY_UNROLL(4)
  for (std::size_t row = 0; row < Count; ++row)
    picked[row] = picker.pick(from[row], hn::Load(RowTag(), otherwise[row] + Lane));
  if constexpr (Lane + row_step < BoneGroup::width)
    pick_rows<Count, Lane + row_step>(sources, from, otherwise, out);
  HWY_UNROLL(4)
  for (std::size_t row = 0; row < Count; ++row) hn::Store(picked[row], RowTag(), out[row] + Lane);
}

}  // namespace lissom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
