// Takes strands from their characters into SIMD lanes, and back after their tick.
#if defined(LISSOM_DYNAMICS_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LISSOM_DYNAMICS_VECTOR_INL
#undef LISSOM_DYNAMICS_VECTOR_INL
#else
#define LISSOM_DYNAMICS_VECTOR_INL
#endif

#include <cstddef>
#include <cstring>

#include "dynamics/lanes/places-inl.hpp"
#include "dynamics/lanes/state-inl.hpp"
#include "dynamics/solver/constants-inl.hpp"
#include "dynamics/tick/strand-inl.hpp"
#include "dynamics/tick/world-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lissom::dynamics::HWY_NAMESPACE {

/// What is known of the characters that are being stepped, with one in each lane.
struct Characters {
  std::span<const DynamicsJob> jobs;
  LanePoses poses;
  Tick tick;
  PlaceWork* bones;
  ColliderPlace<V>* colliders;
  const NearWorld* near;  ///< For each job; null if none has a collider of the world within reach.
};

/// Room for the largest strand.
struct StrandScratch {
  Quad* quads;
  BodyWork* bodies;
  SlideWork* slides;
  ColliderWork* colliders;
  LinkRecord<V>* links;
  ClothBody* cloth;
  WorldWork* world;
};

/// Up to a vector of strands of one shape, of any of the characters.
class StrandVector {
 public:
  StrandVector(const DynamicsData& data, const Shape& shape, const Characters& characters,
               const StrandScratch& scratch)
      : data_(data), shape_(shape), characters_(characters), scratch_(scratch) {}

  /// Adds one strand of every character, and runs each vector that this fills.
  HWY_INLINE void add(const Strand& strand) {
    const Tick& tick = characters_.tick;
    const std::span<const DynamicsJob> jobs = characters_.jobs;
    if (count_ == 0 && jobs.size() == lanes && strand.top.value < characters_.poses.shortest) {
      HWY_UNROLL(16)
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        strands_[lane] = &strand;
        jobs_[lane] = static_cast<std::int32_t>(lane);
        states_[lane] = reinterpret_cast<float*>(jobs[lane].state.data()) + strand.state;
      }
      count_ = lanes;
      return run();
    }
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const DynamicsJob& own = jobs[job];
      float* state = reinterpret_cast<float*>(own.state.data()) + strand.state;
      if (!own.pose.has(strand.top)) {
        // The LOD drops it all, so it starts again from the animation when it is back.
        if (lanes_of(tick.seconds)[job] > 0 || lanes_of(tick.reset)[job] > 0)
          std::memset(state, 0, sizeof(StrandState<float>));
        continue;
      }
      strands_[count_] = &strand;
      jobs_[count_] = static_cast<std::int32_t>(job);
      states_[count_] = state;
      if (++count_ == lanes) run();
    }
  }

  HWY_NOINLINE void run() {
    if (count_ == 0) return;
    fill_lanes();
    Tick shuffled;
    if (!in_order_) shuffle(shuffled, characters_.tick, numbers_in<Tick, V>, 0);
    StrandState<V> strand;
    Pass pass{data_,
              shape_,
              in_order_ ? characters_.tick : shuffled,
              {scratch_.bodies, shape_.joints.size()},
              {scratch_.slides, shape_.slides},
              {scratch_.colliders, shape_.colliders.size()},
              {scratch_.links, shape_.links.size()},
              all(strands_[0]->gust_phase),
              strand};
    for (std::size_t lane = 1; !one_strand_ && lane < lanes; ++lane)
      lanes_of(pass.gust_phase)[lane] = strands_[lane]->gust_phase;
    load_poses(pass);
    const Mask usable = load_inputs(pass);
    load_constants(pass);
    Cloth cloth;
    if (shape_.is_cloth || characters_.near != nullptr) load_cloth(pass, cloth);
    const Mask fresh = hn::Or(hn::Not(load_state(pass, states_, count_ == 1)), is_set(pass.tick.reset));
    if (any(fresh)) reset_joints(pass, fresh);
    if (!shape_.solid_links.empty() && any(hn::Or(fresh, is_set(pass.tick.resume)))) load_rest_places(pass);
    if (any(pass.tick.fade_from < all(none))) mark_fading(pass);
    run_tick(pass, fresh);
    strand.started = only(hn::And(usable, stayed_finite(pass)), all(1));
    store_state(pass, states_, count_ == 1);
    show_tick(pass);
    store_poses(pass, strand.started);
    count_ = 0;
  }

 private:
  /// Spare lanes repeat the last one in use.
  HWY_INLINE void fill_lanes() {
    for (std::size_t lane = count_; lane < lanes; ++lane) {
      strands_[lane] = strands_[count_ - 1];
      jobs_[lane] = jobs_[count_ - 1];
      states_[lane] = states_[count_ - 1];
    }
    one_strand_ = strands_[0] == strands_[lanes - 1];
    in_order_ = one_strand_ && count_ == characters_.jobs.size();
    shuffled_poses_.is_one = count_ == 1;
    poses_ = in_order_ ? &characters_.poses : &shuffled_poses_;
    for (std::size_t lane = 0; !in_order_ && lane < lanes; ++lane)
      shuffled_poses_.set(lane, characters_.jobs[jobs_[lane]].pose);
  }

  const Body& body_of(std::size_t lane, std::size_t index) const {
    return data_.bodies[strands_[lane]->bodies[index]];
  }

  /// From a character in each lane to a strand in each, for the lanes from `first` on.
  template <class Record>
  HWY_INLINE void shuffle(Record& record, const Record& source, std::size_t count, std::size_t first) const {
    const auto indices = hn::SetTableIndices(Tag(), jobs_);
    const Mask kept = hn::FirstN(Tag(), first);
    HWY_UNROLL(4)
    for (std::size_t row = 0; row < count; ++row) {
      const V values = hn::TableLookupLanes(rows_of(source)[row], indices);
      rows_of(record)[row] = first == 0 ? values : pick(kept, rows_of(record)[row], values);
    }
  }

  /// `source(lane)` is the characters' record that the lane's strand wants, which `is_shared` says is the
  /// same for all.
  template <class Record, class Source>
  HWY_INLINE void fetch(Record& record, const Source& source, bool is_shared,
                        std::size_t count = numbers_in<Record, V>) const {
    const Record* last = &source(0);
    shuffle(record, *last, count, 0);
    for (std::size_t lane = 1; !is_shared && lane < count_; ++lane) {
      if (const Record* own = &source(lane); own != last) shuffle(record, *(last = own), count, lane);
    }
  }

  HWY_INLINE void load_poses(const Pass& pass) const {
    QuadReader reader(*poses_, data_.skeleton, scratch_.quads);
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      const JointShape joint = shape_.joints[i];
      body.parent = joint.parent != none ? &pass.bodies[joint.parent] : nullptr;
      body.carrier = joint.parent_dominates ? nullptr : body.parent;
      body.slide = joint.slide != none ? scratch_.slides + joint.slide : nullptr;
      body.held_by = shape_.holds.data() + i * shape_.colliders.size();
      body.is_rod = joint.is_rod;
      body.has_gathered = false;
      body.keeps_inputs = body.parent != nullptr;
      body.needs = one_strand_ ? body_of(0, i).needs : shape_.needs[i];
      if (one_strand_) {
        body.local = &reader.read(body_of(0, i).bone);
        body.present = only(all(body_of(0, i).bone.value) < poses_->sizes, all(1));
      } else {
        gather_body(body, i);
      }
    }
  }

  HWY_NOINLINE void gather_body(BodyWork& body, std::size_t index) const {
    body.local = &scratch_.quads[index / 4].bones[index % 4];
    V bones;
    gather(*body.local, [&](std::size_t lane) HWY_ATTR {
      const CompactIndex bone = body_of(lane, index).bone;
      lanes_of(bones)[lane] = bone.value;
      return bone.value < poses_->shortest ? poses_->floats[lane] + bone_offset(bone)
                                           : find_bone(poses_->view(lane), rest_pose(data_.skeleton), bone);
    });
    body.present = only(bones < poses_->sizes, all(1));
  }

  /// For a root, and for a body with bones between it and its parent.
  HWY_NOINLINE void load_place(BodyWork& body, std::size_t index, const Q& heading) const {
    const auto place = [&](std::uint16_t Body::* which) {
      return [this, index, which](std::size_t lane) -> const Placement<V>& {
        return characters_.bones[body_of(lane, index).*which].place;
      };
    };
    Placement<V>& input = body.input;
    fetch(input, place(&Body::place), one_strand_);
    Placement<V> above{conjugate(heading), zero3(), zero()};
    if (body.parent != nullptr) fetch(above, place(&Body::parent_place), one_strand_);
    const Q inverse = conjugate(normalized(above.rotation));
    input.rotation = inverse * normalized(input.rotation);
    input.position = rotate(inverse, input.position - above.position);
  }

  HWY_NOINLINE void load_tilt(BodyWork& body, std::size_t index) const {
    load(body.tilt, [&](std::size_t lane) { return &body_of(lane, index).tilt; });
    body.input.rotation = body.input.rotation * body.tilt;
  }

  /// Returns the lanes whose pose is usable.
  HWY_NOINLINE Mask load_inputs(const Pass& pass) const {
    V off_units = zero(), sum = zero();
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      Local unmirrored;
      body.is_mirrored = has_mirror(*body.local);
      if (body.is_mirrored) unmirror(*body.local, unmirrored, body.flip);
      const Local& local = body.is_mirrored ? unmirrored : *body.local;
      const V own = mean(local.scale);
      if (body.parent == nullptr || shape_.joints[i].placed) {
        load_place(body, i, pass.tick.heading);
      } else {
        body.input = {copy(local.rotation), local.translation * body.parent->child_scale,
                      body.parent->input.scale * own};
      }
      const bool is_tilted = shape_.joints[i].is_tilted;
      if (is_tilted) load_tilt(body, i);
      const V inherited = only(hn::Abs(own) > all(1e-12F), body.input.scale / own);
      body.child_scale = local.scale * inherited;
      if (body.slide != nullptr) {
        const V per_metre = only(hn::Abs(inherited) > all(1e-12F), sign(body.input.scale) / inherited);
        body.slide->to_local = matrix_of(is_tilted ? local.rotation * body.tilt : copy(local.rotation),
                                         {per_metre, per_metre, per_metre});
      }
      Q& rotation = body.input.rotation;
      const V square = dot(rotation, rotation);
      off_units = off_units + hn::Abs(square - all(1));
      rotation = rotation * (all(1.5F) - square * all(0.5F));
      body.is_aligned = every(rotation.w == all(1)) && every(taxicab(vec(rotation)) == zero());
      sum = sum + taxicab(body.input.position) + hn::Abs(body.input.scale) * all(1e-9F);
    }
    const bool same_colliders = strands_[0]->colliders.data() == strands_[lanes - 1]->colliders.data();
    for (std::size_t i = 0; i < pass.colliders.size(); ++i) {
      ColliderWork& collider = pass.colliders[i];
      collider.kind = shape_.colliders[i];
      fetch(
          collider.now,
          [&](std::size_t lane) -> const ColliderPlace<V>& {
            return characters_.colliders[strands_[lane]->colliders[i]];
          },
          same_colliders, collider.kind.state_floats());
      sum = sum + bulk_of(collider.now, collider.kind);
    }
    return is_sane(off_units, sum);
  }

  HWY_INLINE void load_usual(BodyWork& body, std::size_t index, bool is_long) const {
    constexpr std::size_t common = offsetof(BodyConstants<float>, spring) / sizeof(float),
                          sprung = offsetof(BodyConstants<float>, offset) / sizeof(float),
                          whole = numbers_in<BodyConstants<float>>;
    const std::size_t count = !body.is_rod || body.needs.target
                                  ? whole
                                  : (body.needs.spring || body.slide != nullptr ? sprung : common);
    if (!one_strand_)
      return load(
          body.constants, [&](std::size_t lane) { return &body_of(lane, index).usual[is_long ? 1 : 0]; },
          count);
    const BodyConstants<float>& usual = body_of(0, index).usual[is_long ? 1 : 0];
    broadcast_part<0, common>(body.constants, usual);
    if (count > common) broadcast_part<common, sprung>(body.constants, usual);
    if (count > sprung) broadcast_part<sprung, whole>(body.constants, usual);
  }

  /// For a body that is scaled, takes steps of another length, is heavier than usual or has settings that are
  /// parameters.
  HWY_NOINLINE void prepare_unusual(BodyWork& body, std::size_t index, V size, const Tick& tick) const {
    BodyRecord<V> record;
    if (one_strand_) {
      broadcast(record, body_of(0, index).record);
    } else {
      load(record, [&](std::size_t lane) { return &body_of(lane, index).record; });
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (strands_[lane]->is_live) set_live(body_of(lane, index), lane, record, body.slide);
    }
    if (data_.scale_gravity) record.gravity_scale = record.gravity_scale * hn::Abs(size);
    prepare(record, size, tick.stride, tick.pull, body.constants);
  }

  void set_live(const Body& body, std::size_t lane, BodyRecord<V>& record, SlideWork* slide) const {
    const std::span<const float> parameters = characters_.jobs[jobs_[lane]].frame->dials;
    const auto frequency = [&](LiveField field, V& values) {
      if (const Blended& value = body.setting(field); value.live())
        lanes_of(values)[lane] = per_step(value.at(parameters), data_.step);
    };
    const auto angle = [&](LiveField field, Half& values) {
      if (!body.setting(field).live()) return;
      const HalfAngle<float> half = half_angle(body.setting(field).at(parameters));
      lanes_of(values.cos)[lane] = half.cos;
      lanes_of(values.sin)[lane] = half.sin;
    };
    angle(LiveField::cone, record.cone);
    angle(LiveField::twist, record.twist);
    frequency(LiveField::stiffness, record.stiffness);
    frequency(LiveField::angular_spring, record.angular_spring);
    if (slide != nullptr) frequency(LiveField::linear_spring, slide->record.spring);
  }

  HWY_NOINLINE void load_constants(const Pass& pass) const {
    const Tick& tick = pass.tick;
    const bool is_long = any(tick.stride > all(1));
    const float stride = is_long ? data_.most_stride : 1;
    bool is_usual =
        every(hn::And(tick.stride == all(stride), tick.pull == all(usual_pull(data_) * (stride * stride))));
    for (std::size_t lane = 0; lane < (one_strand_ ? 1 : count_); ++lane)
      is_usual = is_usual && !strands_[lane]->is_live;
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      load_usual(body, i, is_long);
      if (body.needs.euler) load(body.euler, [&](std::size_t lane) { return &body_of(lane, i).euler; });
      if (body.slide != nullptr)
        load(body.slide->record, [&](std::size_t lane) { return &body_of(lane, i).slide; });
      const V scale = body.input.scale * body.constants.per_rest_scale;
      if (!is_usual || !every(is_about_one(scale))) prepare_unusual(body, i, size_of(scale), tick);
      apply_tuning(body, tick);
    }
  }

  /// Gives the pass its Cloth, unless the world is all that it could have and none of that is near.
  HWY_NOINLINE void load_cloth(Pass& pass, Cloth& cloth) const {
    const NearWorld* near = characters_.near;
    cloth = {{scratch_.cloth, pass.bodies.size()},
             {scratch_.world, near != nullptr ? load_world(near, jobs_, scratch_.world) : 0}};
    if (!shape_.is_cloth && cloth.world.empty()) return;
    pass.cloth = &cloth;
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      ClothBody& own = cloth.bodies[i];
      const auto source = [&](std::size_t lane) { return &body_of(lane, i).cloth; };
      one_strand_ ? broadcast(own.record, *source(0)) : load(own.record, source);
      own.record.tip = own.record.tip * pass.bodies[i].constants.size;
      own.is_pulled = false;
    }
    for (std::size_t i = 0; i < pass.links.size(); ++i) {
      LinkRecord<V>& link = pass.links[i];
      const auto source = [&](std::size_t lane) { return &data_.links[strands_[lane]->links[i]].record; };
      one_strand_ ? broadcast(link, *source(0)) : load(link, source);
      const V size = hn::Abs(pass.bodies[shape_.links[i].a].constants.size);
      link.shortest = link.shortest * size;
      link.longest = link.longest * size;
    }
  }

  /// Bodies start on the animation, or for a warm-up where they came to rest on the rest pose.
  HWY_NOINLINE void reset_joints(const Pass& pass, Mask fresh) const {
    const Mask warming = is_set(pass.tick.warm_up);
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      BodyWork& body = pass.bodies[i];
      SettledRecord<V> settled;
      load(settled, [&](std::size_t lane) { return &body_of(lane, i).settled; });
      reset_joint(body, fresh,
                  pick(warming, settled.bend, shape_.joints[i].is_tilted ? conjugate(body.tilt) : no_turn()),
                  only(warming, settled.slide * hn::Abs(body.constants.size)));
      body.state.hidden = pick(fresh, all(1) - body.present, body.state.hidden);
    }
  }

  static HWY_INLINE void set_lane(V3& points, std::size_t lane, Vec3 point) {
    lanes_of(points.x)[lane] = point.x;
    lanes_of(points.y)[lane] = point.y;
    lanes_of(points.z)[lane] = point.z;
  }

  /// Where the rest pose has the first body, and the colliders on the bone that it hangs from.
  HWY_NOINLINE void load_rest_places(const Pass& pass) const {
    const auto above = [this](std::size_t lane) { return data_.placed[body_of(lane, 0).place].parent; };
    Placement<V> bone;
    fetch(
        bone, [&](std::size_t lane) -> const Placement<V>& { return characters_.bones[above(lane)].place; },
        one_strand_);
    V3 origin;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const float scale = lanes_of(characters_.bones[0].place.scale)[jobs_[lane]];
      set_lane(origin, lane, rest_point(data_.skeleton, body_of(lane, 0), {}) * std::fabs(scale));
    }
    pass.bodies[0].rest_origin = rotate(pass.tick.heading, origin);
    for (std::size_t i = 0; i < pass.colliders.size() * 2; ++i) {
      V3 point;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Collider& collider = data_.colliders[strands_[lane]->colliders[i / 2]];
        set_lane(point, lane,
                 rest_point_on(data_, above(lane), collider, i % 2 == 0 ? collider.a : collider.b));
      }
      pass.colliders[i / 2].rest[i % 2] =
          rotate(pass.tick.heading, bone.position + rotate(bone.rotation, point * bone.scale));
    }
  }

  HWY_NOINLINE void mark_fading(const Pass& pass) const {
    for (std::size_t i = 0; i < pass.bodies.size(); ++i) {
      V bones;
      for (std::size_t lane = 0; lane < lanes; ++lane) lanes_of(bones)[lane] = body_of(lane, i).bone.value;
      V& present = pass.bodies[i].present;
      present = pick(bones < pass.tick.fade_from, present, present * all(0.5F));
    }
  }

  /// Changes the body's Local. A strand whose inputs were not `good` keeps the animation.
  static HWY_INLINE void blend_into_local(const BodyWork& body, V weight, V good) {
    Local& local = *body.local;
    weight = weight * (all(1) - body.state.hidden);
    Q bend = body.shown_bend * (weight * sign(body.shown_bend.w));
    bend.w = bend.w + (all(1) - weight);
    if (body.is_mirrored) bend = quat(vec(bend) * body.flip, bend.w);
    const Q blended = local.rotation * bend;
    const V square = dot(blended, blended);
    const Mask written =
        hn::And(hn::And(square > all(1e-6F), square < all(1e6F)), is_set(good * body.present * weight));
    const Q rotation = blended * inverse_root(square);
    local.rotation = pick(written, quat(vec(rotation) + zero3(), rotation.w + zero()), local.rotation);
    if (const SlideWork* slide = body.slide) {
      const V3 moved = slide->to_local * V3{slide->shown[0], slide->shown[1], slide->shown[2]};
      local.translation = pick(written, local.translation + moved * weight + zero3(), local.translation);
    }
  }

  HWY_NOINLINE void store_poses(const Pass& pass, V good) const {
    const JointShape* joint = shape_.joints.data();
    for (BodyWork& body : pass.bodies) {
      if ((joint++)->is_tilted) body.shown_bend = body.tilt * body.shown_bend;
      blend_into_local(body, pass.tick.weight, good);
    }
    const std::size_t rows = shape_.slides > 0 ? 7 : 4, count = pass.bodies.size();
    if (one_strand_ && !poses_->is_one && body_of(0, count - 1).bone.value < poses_->shortest) {
      const Quad* quad = scratch_.quads;
      for (std::size_t i = 0, last = SIZE_MAX; i < count; ++i) {
        const CompactIndex bone = body_of(0, i).bone;
        if (std::exchange(last, bone.value / 4U) != bone.value / 4U) store_quad(*quad++, rows, *poses_, bone);
      }
      return;
    }
    for (std::size_t lane = 0; lane < count_; ++lane) {
      const PoseView pose = characters_.jobs[jobs_[lane]].pose;
      for (std::size_t i = 0; i < count; ++i) {
        const CompactIndex bone = body_of(lane, i).bone;
        if (!pose.has(bone)) break;
        const float* own = reinterpret_cast<const float*>(pass.bodies[i].local) + lane;
        pose.set_rotation(bone, {own[0], own[lanes], own[2 * lanes], own[3 * lanes]});
        if (rows > 4) pose.set_translation(bone, {own[4 * lanes], own[5 * lanes], own[6 * lanes]});
      }
    }
  }

  const DynamicsData& data_;
  const Shape& shape_;
  const Characters& characters_;
  const StrandScratch& scratch_;
  // Only the first `count_` lanes are set, until `fill_lanes`.
  const Strand* strands_[lanes];
  std::int32_t jobs_[lanes];
  float* states_[lanes];
  std::size_t count_ = 0;
  bool one_strand_ = false;  ///< As in a crowd, where a vector has the same strand of several characters.
  bool in_order_ = false;    ///< Each lane also has the character that it has in `characters_`.
  const LanePoses* poses_ = nullptr;
  LanePoses shuffled_poses_;
};

}  // namespace lissom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
