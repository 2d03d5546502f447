// Steps a vector of characters at a time: their bones, their movement, their colliders and then their
// strands.
#include "dynamics/definition/data.hpp"
#include "pose/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/kernel.cpp"  // NOLINT(bugprone-suspicious-include)

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/tick/ticks-inl.hpp"
#include "dynamics/tick/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {
namespace {

/// Hands out scratch memory, or with none only counts it. Sizes are those of the widest instruction set.
class Carver {
 public:
  explicit Carver(std::byte* memory) : memory_(memory) {}
  template <class T>
  T* floats(std::size_t count) {
    const std::size_t at = used_;
    used_ += round_up(count * sizeof(T), cache_line);
    return memory_ != nullptr ? reinterpret_cast<T*>(memory_ + at) : nullptr;
  }
  template <class T>
  T* vectors(std::size_t count) {
    return floats<T>(count * (max_lanes / lanes));
  }
  std::size_t used() const { return used_; }

 private:
  std::byte* memory_;
  std::size_t used_ = 0;
};

struct Scratch {
  Tuning* tunings;
  PlaceWork* bones;
  ColliderPlace<V>* colliders;
  StrandScratch strand;
  Reach* reaches;
  NearWorld* near;
  std::size_t size;

  Scratch(const DynamicsData& data, std::byte* memory) {
    Carver carver(memory);
    tunings = carver.floats<Tuning>(max_lanes);
    bones = carver.vectors<PlaceWork>(data.placed.size());
    colliders = carver.vectors<ColliderPlace<V>>(data.colliders.size());
    strand.quads = carver.vectors<Quad>(data.most.quads);
    strand.colliders = carver.vectors<ColliderWork>(data.most.colliders);
    strand.links = carver.vectors<LinkRecord<V>>(data.most.links);
    strand.slides = carver.vectors<SlideWork>(data.most.slides);
    strand.bodies = carver.vectors<BodyWork>(data.most.bodies);
    strand.cloth = carver.vectors<ClothBody>(data.most.bodies);
    strand.world = carver.vectors<WorldWork>(data.roots.empty() ? 0 : near_kinds * max_near_colliders);
    reaches = carver.floats<Reach>(data.roots.size());
    near = carver.floats<NearWorld>(data.roots.empty() ? 0 : max_lanes);
    size = carver.used();
  }
};

/// At most a vector of jobs.
HWY_INLINE void run_characters(const DynamicsData& data, std::span<const DynamicsJob> jobs,
                               const Scratch& scratch) {
  Characters characters;
  characters.jobs = jobs;
  characters.poses.is_one = jobs.size() == 1;
  characters.bones = scratch.bones;
  characters.colliders = scratch.colliders;
  V3 scale;
  const DynamicsJob* next = jobs.data();
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const DynamicsJob& job = lane + 1 < jobs.size() ? *next++ : *next;
    characters.poses.set(lane, job.pose);
    lanes_of(scale.x)[lane] = job.frame->transform.scale.x;
    lanes_of(scale.y)[lane] = job.frame->transform.scale.y;
    lanes_of(scale.z)[lane] = job.frame->transform.scale.z;
  }
  place_bones(data, characters.poses, scale, scratch.strand.quads, scratch.bones);
  make_ticks(data, jobs, scratch.bones, scratch.tunings, characters.tick);
  place_colliders(data, jobs, scratch.bones, characters.tick.heading, scratch.colliders);
  const bool is_near = !data.roots.empty() && has_world(data, jobs) &&
                       meet_world(data, jobs, scratch.bones, characters.tick, scratch.reaches, scratch.near);
  characters.near = is_near ? scratch.near : nullptr;
  for (const Shape& shape : data.shapes.items()) {
    StrandVector strands(data, shape, characters, scratch.strand);
    for (const Strand& strand : shape.strands.items()) strands.add(strand);
    strands.run();
  }
}

}  // namespace

std::size_t measure_scratch(const DynamicsData& data) { return Scratch(data, nullptr).size; }

void prepare_usual(DynamicsData& data) {
  for (Body& body : data.bodies) {
    BodyRecord<V> record;
    BodyConstants<V> constants;
    broadcast(record, body.record);
    for (const bool is_long : {false, true}) {
      const float stride = is_long ? data.most_stride : 1;
      prepare(record, all(1), all(stride), all(usual_pull(data) * (stride * stride)), constants);
      body.usual[is_long ? 1 : 0] = lane_of<BodyConstants<float>>(constants, 0);
    }
  }
}

void run_jobs(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* memory) {
  const Scratch scratch(data, memory);
  for (std::size_t first = 0; first < jobs.size(); first += lanes)
    run_characters(data, jobs.subspan(first, math::min(lanes, jobs.size() - first)), scratch);
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom::dynamics {

std::size_t kernel_scratch_size(const DynamicsData& data) noexcept {
  return HWY_STATIC_DISPATCH(measure_scratch)(data);
}

void prepare_usual_constants(DynamicsData& data) noexcept { HWY_STATIC_DISPATCH(prepare_usual)(data); }

void run_kernel(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* scratch) noexcept {
  auto* run = LISSOM_DISPATCH(run_jobs);
  decltype(run) half_width = HWY_CHOOSE_AVX2(run_jobs), one_lane = HWY_CHOOSE_FALLBACK(run_jobs);
  const std::size_t strands = jobs.size() * data.most_strands;
  // Strands that fill no more than half of the widest vector are quicker in a narrower one, and the empty
  // lanes of one very long strand would overflow the cache.
  constexpr std::size_t very_long = 256;
  if (active_simd() == Simd::avx512 && strands <= max_lanes / 2) run = half_width;
  if (strands == 1 && data.most.bodies >= very_long && one_lane != nullptr) run = one_lane;
  const auto address = reinterpret_cast<std::uintptr_t>(scratch);
  run(data, jobs, scratch + (round_up(address, cache_line) - address));
}

}  // namespace lissom::dynamics
#endif
