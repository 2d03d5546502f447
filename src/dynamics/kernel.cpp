// Takes strands from their characters into SIMD lanes and back.
#include <cstring>

#include "dynamics/data.hpp"
#include "pose/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/kernel.cpp"  // NOLINT(bugprone-suspicious-include)

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/places-inl.hpp"
#include "dynamics/strand-inl.hpp"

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
  Tick<float>* ticks;
  Places places;
  PlaceWork* placing;
  Local* locals;
  BodyWork* bodies;
  SlideWork* slides;
  ColliderWork* colliders;
  LinkRecord<V>* links;
  std::size_t size;

  Scratch(const DynamicsData& data, std::byte* memory) {
    Carver carver(memory);
    ticks = carver.floats<Tick<float>>(dynamics_batch);
    places = {carver.floats<Placement<float>>(dynamics_batch * data.placed.size()),
              carver.floats<ColliderPlace<float>>(dynamics_batch * data.colliders.size()), data.placed.size(),
              data.colliders.size()};
    // Placing is over before any strand is loaded, so the two share memory that is then warm.
    Carver early = carver;
    placing = early.vectors<PlaceWork>(data.placed.size());
    locals = carver.vectors<Local>(data.most.bodies);
    bodies = carver.vectors<BodyWork>(data.most.bodies);
    slides = carver.vectors<SlideWork>(data.most.slides);
    colliders = carver.vectors<ColliderWork>(data.most.colliders);
    links = carver.vectors<LinkRecord<V>>(data.most.links);
    size = math::max(early.used(), carver.used());
  }
};

HWY_INLINE V off_unit(const Q& q) { return hn::Abs(dot(q, q) - all(1)); }
HWY_INLINE V bulk(const ColliderPlace<V>& collider) {
  return taxicab(collider.a) + taxicab(collider.b) + hn::Abs(collider.radius);
}
/// NaN fails too.
HWY_INLINE Mask is_sane(V off_units, V bulk) { return hn::And(off_units < all(0.1F), bulk < all(1e7F)); }

/// Up to a vector of strands of one shape, of any characters.
class Lanes {
 public:
  Lanes(const DynamicsData& data, const Shape& shape, std::span<const DynamicsJob> jobs,
        const Scratch& scratch)
      : data_(data), shape_(shape), jobs_(jobs), scratch_(scratch) {}

  void add(const Strand& strand, std::size_t job) {
    float* state = reinterpret_cast<float*>(jobs_[job].state.data()) + strand.state;
    if (!jobs_[job].pose.has(strand.top)) {
      // The LOD drops it all, so it starts again from the animation when it is back.
      const Tick<float>& tick = scratch_.ticks[job];
      if (tick.seconds > 0 || tick.reset > 0) std::memset(state, 0, sizeof(StrandState<float>));
      return;
    }
    lanes_[count_++] = {&strand, job, state, jobs_[job].pose};
    if (count_ == lanes) run();
  }

  HWY_NOINLINE void run() {
    if (count_ == 0) return;
    for (std::size_t lane = count_; lane < lanes; ++lane) lanes_[lane] = lanes_[count_ - 1];
    Tick<V> tick;
    load(tick, [&](std::size_t lane) { return scratch_.ticks + lanes_[lane].job; });
    StrandState<V> strand;
    Pass pass{data_,
              shape_,
              tick,
              {scratch_.bodies, shape_.joints.size()},
              scratch_.slides,
              {scratch_.colliders, shape_.colliders.size()},
              {scratch_.links, shape_.links.size()},
              zero(),
              strand};
    load_poses(pass);
    load_settings(pass);
    const Mask usable = load_inputs(pass);
    run_tick(pass, load_state(pass));
    const Mask good = hn::And(usable, is_sound(pass));
    strand.started = only(good, all(1));
    store_state(pass);
    store_poses(pass, strand.started);
    count_ = 0;
  }

 private:
  struct Lane {
    const Strand* strand;
    std::size_t job;
    float* state;
    PoseView pose;
  };

  const Body& body_of(std::size_t lane, std::size_t index) const {
    return data_.bodies[lanes_[lane].strand->bodies[index]];
  }
  auto state_at(std::size_t offset) const {
    return [this, offset](std::size_t lane) { return lanes_[lane].state + offset; };
  }

  /// As in a crowd, where a vector has the same strand of several characters.
  bool is_one_strand() const { return lanes_[0].strand == lanes_[lanes - 1].strand; }

  void load_poses(const Pass& pass) const {
    const ConstPoseView rest = rest_pose(data_.skeleton);
    if (is_one_strand()) {
      ConstPoseView poses[lanes];
      V sizes;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        poses[lane] = lanes_[lane].pose;
        lanes_of(sizes)[lane] = static_cast<float>(static_cast<std::int64_t>(poses[lane].size()));
      }
      const auto bone_at = [&](std::size_t i) { return body_of(0, i).bone; };
      gather_same(poses, rest, pass.bodies.size(), bone_at,
                  [&](std::size_t i) -> Local& { return scratch_.locals[i]; });
      for (std::size_t i = 0; i < pass.bodies.size(); ++i)
        pass.bodies[i].present = only(all(bone_at(i).value) < sizes, all(1));
      return;
    }
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      gather(scratch_.locals[i], [&](std::size_t lane) {
        const CompactIndex bone = body_of(lane, i).bone;
        lanes_of(pass.bodies[i].present)[lane] = lanes_[lane].pose.has(bone) ? 1 : 0;
        return find_bone(lanes_[lane].pose, rest, bone);
      });
    }
  }

  void load_settings(Pass& pass) const {
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      body.has_euler = body_of(0, i).euler.in_use > 0;
      body.held_by = shape_.holds.data() + i * shape_.colliders.size();
      if (is_one_strand()) {
        broadcast(body.record, body_of(0, i).record);
      } else {
        load(body.record, [&](std::size_t lane) {
          body.has_euler |= body_of(lane, i).euler.in_use > 0;
          return &body_of(lane, i).record;
        });
      }
      if (body.has_euler) load(body.euler, [&](std::size_t lane) { return &body_of(lane, i).euler; });
      if (SlideWork* slide = pass.slide(i)) {
        load(slide->record, [&](std::size_t lane) { return &body_of(lane, i).slide; });
      }
    }
    for (std::size_t i = 0; i < pass.links.size(); ++i) {
      load(pass.links[i],
           [&](std::size_t lane) { return &data_.links[lanes_[lane].strand->links[i]].record; });
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      lanes_of(pass.gust_phase)[lane] = lanes_[lane].strand->gust_phase;
      for (const LiveSetting& live : lanes_[lane].strand->live) set_live(pass, lane, live);
    }
  }

  void set_live(const Pass& pass, std::size_t lane, const LiveSetting& live) const {
    const float value = live.value.at(jobs_[lanes_[lane].job].frame->dials);
    BodyRecord<V>& record = pass.bodies[live.body].record;
    if (live.field == LiveField::cone || live.field == LiveField::twist) {
      Half& angle = live.field == LiveField::cone ? record.cone : record.twist;
      const HalfAngle<float> half = half_angle(value);
      lanes_of(angle.cos)[lane] = half.cos;
      lanes_of(angle.sin)[lane] = half.sin;
    } else if (live.field != LiveField::linear_spring) {
      V& frequency = live.field == LiveField::stiffness ? record.stiffness : record.angular_spring;
      lanes_of(frequency)[lane] = per_step(value, data_.step);
    } else if (SlideWork* slide = pass.slide(live.body)) {
      lanes_of(slide->record.spring)[lane] = per_step(value, data_.step);
    }
  }

  /// For a root, and for a body with bones between it and its parent.
  void load_place(BodyWork& body, std::size_t index, bool has_parent) const {
    const auto place = [&](std::uint16_t Body::* which) {
      return [this, index, which](std::size_t lane) {
        return scratch_.places.bone(lanes_[lane].job, body_of(lane, index).*which);
      };
    };
    load(body.input, place(&Body::place));
    if (!has_parent) return;
    Placement<V> above;
    load(above, place(&Body::parent_place));
    body.input.rotation = between(above.rotation, body.input.rotation);
    body.input.position = rotate(conjugate(above.rotation), body.input.position - above.position);
  }

  /// Returns the lanes whose pose is usable.
  Mask load_inputs(const Pass& pass) const {
    V off_units = zero(), sum = zero();
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      const BodyWork* parent = pass.parent(i);
      Local local = scratch_.locals[i];
      body.flip = unmirror(local);
      const V own = mean(local.scale);
      if (parent == nullptr || shape_.joints[i].placed) {
        load_place(body, i, parent != nullptr);
      } else {
        body.input = {local.rotation, local.translation * parent->child_scale, parent->input.scale * own};
      }
      const V inherited = only(hn::Abs(own) > all(1e-12F), body.input.scale / own);
      body.child_scale = local.scale * inherited;
      if (SlideWork* slide = pass.slide(i)) {
        const V per_metre = only(hn::Abs(inherited) > all(1e-12F), sign(body.input.scale) / inherited);
        const Axes axes = axes_of(local.rotation);
        slide->to_local = {axes.x * per_metre, axes.y * per_metre, axes.z * per_metre};
      }
      off_units = off_units + off_unit(body.input.rotation);
      body.input.rotation =
          body.input.rotation * (all(1.5F) - dot(body.input.rotation, body.input.rotation) * all(0.5F));
      sum = sum + taxicab(body.input.position) + hn::Abs(body.input.scale * body.record.per_rest_scale);
    }
    for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
      load(pass.colliders[i].now, [&](std::size_t lane) {
        return scratch_.places.collider(lanes_[lane].job, lanes_[lane].strand->colliders[i]);
      });
      sum = sum + bulk(pass.colliders[i].now);
    }
    return is_sane(off_units, sum);
  }

  static HWY_NOINLINE Mask is_sound(const Pass& pass) {
    V off_units = zero(), sum = zero();
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      const BodyState<V>& state = pass.bodies[i].state;
      off_units = off_units + off_unit(state.rotation) + off_unit(state.bend) + off_unit(state.earlier_bend) +
                  off_unit(state.frame) + hn::Abs(state.hidden - saturate(state.hidden));
      sum = sum + dot(state.spin, state.spin) + dot(state.velocity, state.velocity) + taxicab(state.joint);
      for (int axis = 0; pass.slide(i) != nullptr && axis < 3; ++axis) {
        sum = sum + hn::Abs(pass.slide(i)->state.along[axis]) + hn::Abs(pass.slide(i)->state.earlier[axis]);
      }
    }
    for (const ColliderWork& collider : pass.colliders) sum = sum + bulk(collider.last);
    return is_sane(off_units, sum);
  }

  /// Returns the lanes that have started and whose state makes sense.
  Mask load_state(const Pass& pass) const {
    StrandState<V>& strand = pass.strand;
    load(strand, state_at(0));
    strand.calm = only(hn::Abs(strand.calm) < all(2), strand.calm);
    strand.quiet = only(hn::Abs(strand.quiet) < all(2 * longest_quiet), strand.quiet);
    strand.brake = only(hn::Abs(strand.brake - all(0.5F)) < all(0.501F), strand.brake);
    for (std::size_t i = 0; i < pass.bodies.size(); ++i)
      load(pass.bodies[i].state, state_at(Shape::body_state(i)));
    for (std::size_t i = 0; i < shape_.slides; ++i)
      load(pass.slides[i].state, state_at(shape_.slide_state(i)));
    for (std::size_t i = 0; i < pass.colliders.size(); ++i)
      load(pass.colliders[i].last, state_at(shape_.collider_state(i)));
    return hn::And(is_set(strand.started), is_sound(pass));
  }

  void store_state(const Pass& pass) const {
    StrandState<V>& strand = pass.strand;
    store(strand, state_at(0));
    for (std::size_t i = 0; i < pass.bodies.size(); ++i)
      store(pass.bodies[i].state, state_at(Shape::body_state(i)));
    for (std::size_t i = 0; i < shape_.slides; ++i)
      store(pass.slides[i].state, state_at(shape_.slide_state(i)));
    for (std::size_t i = 0; i < pass.colliders.size(); ++i)
      store(pass.colliders[i].last, state_at(shape_.collider_state(i)));
    if (!any(strand.started < all(1))) return;
    // NaN has other bits on other processors, so none is kept.
    for (std::size_t lane = 0; lane < count_; ++lane) {
      if (lanes_of(strand.started)[lane] > 0) continue;
      std::memset(lanes_[lane].state, 0, shape_.state_floats() * sizeof(float));
    }
  }

  /// A strand whose inputs were not usable keeps the animation.
  void store_poses(const Pass& pass, V good) const {
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      const BodyWork& body = pass.bodies[i];
      Local& local = scratch_.locals[i];
      const V weight = pass.tick.weight * (all(1) - body.state.hidden);
      const Q bend = shorter_way(body.shown_bend);
      const Q blended = quat(vec(bend) * body.flip * weight, bend.w * weight + (all(1) - weight));
      const Q rotation = normalized(local.rotation * blended);
      local.rotation = quat(vec(rotation) + zero3(), rotation.w + zero());
      const SlideWork* slide = pass.slide(i);
      if (slide != nullptr) {
        const V3 moved = slide->to_local * V3{slide->shown[0], slide->shown[1], slide->shown[2]};
        local.translation = local.translation + moved * weight + zero3();
      }
      V written = only(off_unit(rotation) < all(0.1F), good * body.present * weight);
      const auto* rows = reinterpret_cast<const float*>(&local);
      const CompactIndex shared = is_one_strand() ? body_of(0, i).bone : CompactIndex();
      for (std::size_t lane = 0; lane < count_; ++lane) {
        if (!(lanes_of(written)[lane] > 0)) continue;
        const PoseView pose = lanes_[lane].pose;
        const CompactIndex bone = shared ? shared : body_of(lane, i).bone;
        const float* own = rows + lane;
        pose.set_rotation(bone, {own[0], own[lanes], own[2 * lanes], own[3 * lanes]});
        if (slide != nullptr) pose.set_translation(bone, {own[4 * lanes], own[5 * lanes], own[6 * lanes]});
      }
    }
  }

  const DynamicsData& data_;
  const Shape& shape_;
  std::span<const DynamicsJob> jobs_;
  const Scratch& scratch_;
  Lane lanes_[lanes]{};
  std::size_t count_ = 0;
};

}  // namespace

std::size_t measure_scratch(const DynamicsData& data) { return Scratch(data, nullptr).size; }

void run_jobs(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* memory) {
  const Scratch scratch(data, memory);
  for (std::size_t first = 0; first < jobs.size(); first += lanes) {
    place(data, jobs, first, scratch.placing, scratch.places);
  }
  TickMaker ticks(data);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    ticks.make(jobs[job], scratch.places.bone(job, 0), scratch.ticks[job]);
  }
  for (const Shape& shape : data.shapes.items()) {
    Lanes strands(data, shape, jobs, scratch);
    for (const Strand& strand : shape.strands.items()) {
      for (std::size_t job = 0; job < jobs.size(); ++job) strands.add(strand, job);
    }
    strands.run();
  }
}

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lissom::dynamics {

std::size_t kernel_scratch_size(const DynamicsData& data) noexcept {
  return HWY_STATIC_DISPATCH(measure_scratch)(data);
}

void run_kernel(const DynamicsData& data, std::span<const DynamicsJob> jobs, std::byte* scratch) noexcept {
  LISSOM_DISPATCH(run_jobs)(data, jobs, scratch);
}

}  // namespace lissom::dynamics
#endif
