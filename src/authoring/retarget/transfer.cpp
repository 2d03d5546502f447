#include "authoring/retarget/transfer.hpp"

#include <algorithm>

#include "base/try.hpp"

namespace lissom::retargeting {
namespace {

/// The clip's keys, and enough between sparse ones, as a product of turns does not blend as its factors do.
Result<std::vector<Moment>> choose_moments(const RawClip& clip, std::size_t tracks, ImportBudget& budget) {
  constexpr float rate = 30;
  Timeline timeline(clip.duration);
  for (const BoneTrack& track : clip.tracks) timeline.add(track);
  const std::span<const Moment> keys = timeline.moments();
  LISSOM_TRY(budget.take_keys((keys.size() + static_cast<std::uint64_t>(clip.duration * rate)) * tracks));
  std::vector<Moment> moments;
  for (const Moment& key : keys) {
    const float from = moments.empty() ? 0 : moments.back().time;
    const auto steps = static_cast<int>(std::lround((key.time - from) * rate));
    for (int i = 1; i < steps; ++i) moments.push_back({from + (key.time - from) * i / steps});
    moments.push_back(key);
  }
  return moments;
}

Vec3 on_ground(Vec3 point) { return {point.x, 0, point.z}; }

/// Rounding leaves a bone that is still in the source trembling in the last bits, which would cost keys.
void calm(Keys& keys, std::size_t width, float tolerance) {
  for (std::size_t i = width; i < keys.values.size(); ++i) {
    if (std::fabs(keys.values[i] - keys.values[i % width]) > tolerance) return;
  }
  keys.times.resize(std::min<std::size_t>(keys.times.size(), 1));
  keys.values.resize(keys.times.size() * width);
}

}  // namespace

Transfer::Transfer(const Stance& source, const Stance& target, const Partners& partners)
    : source_(source),
      target_(target),
      partners_(partners),
      about_face_(target.facing * conjugate(source.facing)),
      walks_(source.leg_length > 0 && target.leg_length > 0 && source.body[hips] && target.body[hips] &&
             partners[target.body[hips].value]) {
  add_steps(partners);
  scale_ = measure_scale();
  match_directions();
}

void Transfer::add_steps(const Partners& partners) {
  const Bones bones = target_.bones;
  std::vector<bool> added(bones.size());
  std::vector<BoneIndex> path;
  const auto add = [&](BoneIndex last) {
    for (BoneIndex bone = last; bone && !added[bone.value]; bone = bones[bone.value].parent)
      path.push_back(bone);
    for (; !path.empty(); path.pop_back()) {
      Step step{path.back(), partners[path.back().value], bones[path.back().value].parent};
      while (step.anchor && !partners[step.anchor.value]) step.anchor = bones[step.anchor.value].parent;
      const Part own = target_.body.part_of(step.bone);
      const Part above = own == no_part ? no_part : target_.body.above(own);
      if (own == hips && step.partner) {
        step.placing = walks_ ? Placing::seated : Placing::free;
      } else if (above != no_part) {
        step.anchor = target_.body[above];
        if (added[step.anchor.value] && !descends_from(bones, step.bone, step.anchor))
          step.placing = Placing::by_anchor;
      } else if (step.partner) {
        step.placing = step.anchor ? Placing::sliding : Placing::free;
      }
      step.turns = step.partner || step.placing == Placing::by_anchor ||
                   std::ranges::count(target_.soles, step.bone, &SolePoint::bone) > 0;
      added[step.bone.value] = true;
      steps_.push_back(step);
    }
  };
  for (const BoneIndex bone : target_.body) add(bone);
  for (std::size_t i = 0; i < bones.size(); ++i) add(BoneIndex(i));
}

float Transfer::measure_scale() const {
  if (walks_) return target_.leg_length / source_.leg_length;
  if (source_.body[hips] && target_.body[hips]) {
    const float from = source_.seat(source_.rest).y, to = target_.seat(target_.rest).y;
    if (from > 1e-4F && to > 1e-4F) return to / from;
  }
  float from = 0, to = 0;
  for (const Step& step : steps_) {
    if (!step.partner || !step.anchor || !partners_[step.anchor.value]) continue;
    from += length(source_.offset(partners_[step.anchor.value], step.partner));
    to += length(target_.offset(step.anchor, step.bone));
  }
  return from > 1e-6F && to > 1e-6F ? to / from : 1;
}

/// Nothing is known of how the limbs of a rig without a body should lie in a T, but they can lie as their
/// partners do.
void Transfer::match_directions() {
  if (target_.body.has_limb()) return;
  std::vector<int> branches(partners_.size());
  std::vector<const Step*> next(partners_.size());
  for (const Step& step : steps_) {
    if (step.placing != Placing::sliding) continue;
    ++branches[step.anchor.value];
    next[step.anchor.value] = &step;
  }
  std::vector<Quat> swings(partners_.size());
  for (const Step& step : steps_) {
    const BoneIndex parent = target_.bones[step.bone.value].parent;
    Quat& swing = swings[step.bone.value] = parent ? swings[parent.value] : Quat{};
    // The topmost bone only carries the others, wherever they are.
    if (branches[step.bone.value] == 1 && step.placing == Placing::sliding) {
      const Step& child = *next[step.bone.value];
      const Vec3 has = rotate(swing, target_.offset(step.bone, child.bone)),
                 wants = source_.offset(step.partner, child.partner);
      if (length(has) > 1e-5F && length(wants) > 1e-5F) swing = rotation_between(has, wants) * swing;
    }
    target_.t_pose[step.bone.value] = swing * target_.t_pose[step.bone.value];
  }
}

Vec3 Transfer::place(const Step& step, const ModelPose& from, const ModelPose& to, Vec3 hips_at) const {
  if (step.placing == Placing::seated) return hips_at;
  if (step.placing == Placing::free) {
    // A capture's root rests at the origin, wherever the body is.
    const Vec3 rests = position(source_.rest, step.partner);
    const Vec3 start =
        rests == Vec3{} ? on_ground(position(target_.rest, step.bone)) : position(target_.rest, step.bone);
    return start + rotate(about_face_, position(from, step.partner) - rests) * scale_;
  }
  Vec3 offset = target_.offset(step.anchor, step.bone);
  if (step.placing == Placing::sliding) {
    const BoneIndex base = partners_[step.anchor.value], parent = source_.bones[step.partner.value].parent;
    // Only its own translation counts: bones between the two that turn are no reason to stretch the target.
    const Vec3 rests = source_.bones[step.partner.value].rest.translation;
    const Vec3 slide =
        position(from, step.partner) - (parent ? transform_point(from[parent.value], rests) : rests);
    const Vec3 moved = rotate(conjugate(source_.turn(from, base)), slide) * scale_;
    const BoneIndex own_parent = target_.bones[step.bone.value].parent;
    return transform_point(to[own_parent.value], target_.bones[step.bone.value].rest.translation) +
           rotate(target_.turn(to, step.anchor), moved);
  }
  return position(to, step.anchor) + rotate(target_.turn(to, step.anchor), offset);
}

/// The turn that tips a bone's heel or toes up out of the ground, where its foot is longer than the source's.
Quat Transfer::lifted(BoneIndex bone, const Matrix& placed, float ground) const {
  Quat lift;
  for (const SolePoint& sole : target_.soles) {
    if (sole.bone != bone) continue;
    const Vec3 arm = transform_vector(placed, sole.at);
    const float lowest = ground - column(placed, 3).y, reach = length(arm);
    if (!(arm.y < lowest && reach > 0)) continue;
    const Vec3 hinge = rotate(orientation(placed) * conjugate(target_.t_pose[bone.value]), {-sole.end, 0, 0});
    // A foot that has swung well past the vertical, as in kneeling, goes on the other way instead.
    const float way = math::clamp(1 + 2 * dot(arm, cross({0, 1, 0}, hinge)) / reach, -1.0F, 1.0F);
    const double angle = math::asin(std::min(lowest, 0.0F) / reach) - math::asin(arm.y / reach);
    lift = axis_angle(hinge, way * static_cast<float>(std::max(angle, 0.0))) * lift;
  }
  return lift;
}

void Transfer::pose(const ModelPose& from, Vec3 hips_at, float ground, ModelPose& to,
                    std::span<Transform> locals) const {
  for (const Step& step : steps_) {
    const ModelBone& bone = target_.bones[step.bone.value];
    const Matrix parent = bone.parent ? to[bone.parent.value] : Matrix{};
    Transform& local = locals[step.bone.value] = bone.rest;
    if (step.placing != Placing::by_parent)
      local.translation = transform_point(inverse(parent), place(step, from, to, hips_at));
    if (step.turns) {
      const Quat above = orientation(parent);
      if (step.partner || step.placing == Placing::by_anchor) {
        const Quat turn =
            step.partner ? about_face_ * source_.turn(from, step.partner) : target_.turn(to, step.anchor);
        const Quat mirror = orientation(to_matrix({.scale = local.scale}));
        local.rotation = conjugate(above) * turn * target_.t_pose[step.bone.value] * conjugate(mirror);
      }
      const Quat lift = lifted(step.bone, parent * to_matrix(local), ground);
      local.rotation = normalized(conjugate(above) * lift * above * local.rotation);
    }
    to[step.bone.value] = parent * to_matrix(local);
  }
}

/// The legs keep the source's angles whatever their proportions, so it is the hips that give way.
void Transfer::pose_on_ground(const ModelPose& from, ModelPose& to, std::span<Transform> locals) const {
  pose(from, {}, -INFINITY, to, locals);
  if (!walks_) return;
  const auto home = [](const Stance& stance) {
    return stance.rests_upright ? on_ground(stance.seat(stance.rest)) : Vec3{};
  };
  Vec3 hips_at =
      home(target_) + rotate(about_face_, source_.seat(from) - home(source_)) * scale_ - target_.seat(to);
  const bool with_toes = target_.body[part(left, toes)] || target_.body[part(right, toes)];
  const float clearance = source_.clearance(from, with_toes) * scale_;
  hips_at.y = clearance - target_.clearance(to, with_toes);
  const float ground = std::min(clearance, 0.0F);
  pose(from, hips_at, ground, to, locals);

  // What tipping the feet did not clear raises the body, and the feet keep their angles.
  float sunk = 0;
  for (const SolePoint& sole : target_.soles)
    sunk = std::max(sunk, ground - transform_point(to[sole.bone.value], sole.at).y);
  if (sunk > 0) pose(from, hips_at + Vec3{0, sunk, 0}, ground + sunk, to, locals);
}

Result<RawClip> Transfer::apply(const RawClip& clip, ImportBudget& budget) const {
  RawClip out{.name = clip.name, .duration = clip.duration, .start = clip.start, .curves = clip.curves};
  out.loop_start = loop_start_of(clip);
  if (clip.tracks.empty()) return out;
  LISSOM_LET(moments, choose_moments(clip, steps_.size() + source_.bones.size(), budget));
  const BoundClip bound(clip, source_.bones, index_names(source_.bones));
  ModelPose to(steps_.size());
  std::vector<Transform> locals(steps_.size());
  out.tracks.resize(steps_.size());
  for (const Moment& moment : moments) {
    pose_on_ground(model_pose(source_.bones, bound, moment.instant()), to, locals);
    for (const Step& step : steps_) {
      BoneTrack& track = out.tracks[step.bone.value];
      if (step.turns) append(track.rotation, moment.time, locals[step.bone.value].rotation);
      if (step.placing != Placing::by_parent)
        append(track.translation, moment.time, locals[step.bone.value].translation);
    }
  }
  for (std::size_t i = 0; i < out.tracks.size(); ++i) {
    const ModelBone& bone = target_.bones[i];
    out.tracks[i].bone = bone.name;
    calm(out.tracks[i].rotation, 4, 2e-6F);
    calm(out.tracks[i].translation, 3,
         1e-5F / (bone.parent ? largest_scale(target_.rest[bone.parent.value]) : 1));
  }
  std::erase_if(out.tracks, is_empty);
  LISSOM_TRY(validate(out));
  return out;
}

}  // namespace lissom::retargeting
