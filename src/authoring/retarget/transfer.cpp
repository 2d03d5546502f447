#include "authoring/retarget/transfer.hpp"

#include <algorithm>

#include "authoring/retarget/helpers.hpp"
#include "authoring/retarget/limb_ik.hpp"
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

/// Rounding leaves a bone that is still in the source trembling in the last bits, which would cost keys.
void calm(Keys& keys, std::size_t width, float tolerance) {
  for (std::size_t i = width; i < keys.values.size(); ++i) {
    if (std::fabs(keys.values[i] - keys.values[i % width]) > tolerance) return;
  }
  keys.times.resize(std::min<std::size_t>(keys.times.size(), 1));
  keys.values.resize(keys.times.size() * width);
}

}  // namespace

Transfer::Transfer(const Pairing& pairing)
    : source_(pairing.source),
      target_(pairing.target),
      pairing_{source_, target_, pairing.partners, pairing.chosen, pairing.offsets},
      twists_(target_, pairing.chosen),
      poser_(target_, pairing_.partners, attach_extra_bones()),
      trunk_(pairing_),
      arms_(pairing_),
      feet_(contacts::find_feet(source_.bones, source_.body.listed())) {
  if (source_.leg_length > 0 && target_.leg_length > 0 && source_.body[hips] && target_.body[hips] &&
      pairing_.partners[target_.body[hips].value]) {
    grounding_.emplace(pairing_, poser_);
  }
  scale_ = measure_scale();
  match_directions();
}

/// Twist and helper bones follow the target's own body. Their namesakes in the source fit other proportions.
std::vector<Attachment> Transfer::attach_extra_bones() {
  std::vector<Attachment> attachments = find_helpers(target_, pairing_.chosen);
  for (const Attachment& helper : attachments) {
    pairing_.partners[helper.bone.value] = {};
    target_.t_pose[helper.bone.value] =
        conjugate(target_.turn(target_.rest, helper.anchor)) * orientation(target_.rest[helper.bone.value]);
  }
  for (std::size_t i = 0; i < target_.bones.size(); ++i) {
    if (twists_.has(BoneIndex(i))) pairing_.partners[i] = {};
  }
  attachments.insert(attachments.end(), twists_.attachments().begin(), twists_.attachments().end());
  return attachments;
}

float Transfer::measure_scale() const {
  if (grounding_) return target_.leg_length / source_.leg_length;
  if (source_.body[hips] && target_.body[hips]) {
    const float from = source_.seat(source_.rest).y, to = target_.seat(target_.rest).y;
    if (from > 1e-4F && to > 1e-4F) return to / from;
  }
  float from = 0, to = 0;
  for (const Step& step : poser_.steps()) {
    if (!step.partner || !step.anchor || !pairing_.partners[step.anchor.value]) continue;
    from += length(source_.offset(pairing_.partners[step.anchor.value], step.partner));
    to += length(target_.offset(step.anchor, step.bone));
  }
  return from > 1e-6F && to > 1e-6F ? to / from : 1;
}

/// Nothing is known of how the limbs of a rig without a body should lie in a T, but they can lie as their
/// partners do.
void Transfer::match_directions() {
  if (target_.body.has_limb()) return;
  std::vector<int> branches(pairing_.partners.size());
  std::vector<const Step*> next(pairing_.partners.size());
  for (const Step& step : poser_.steps()) {
    if (step.placing != Placing::sliding) continue;
    ++branches[step.anchor.value];
    next[step.anchor.value] = &step;
  }
  std::vector<Quat> swings(pairing_.partners.size());
  for (const Step& step : poser_.steps()) {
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

Vec3 Transfer::shift_of(const Step& step, const ModelPose& from) const {
  if (step.placing == Placing::free) {
    if (grounding_ && step.bone == target_.body[hips]) return {};
    // A capture's root rests at the origin, wherever the body is.
    const Vec3 rests = position(source_.rest, step.partner);
    const Vec3 start =
        rests == Vec3{} ? on_ground(position(target_.rest, step.bone)) : position(target_.rest, step.bone);
    return start + rotate(pairing_.about_face(), position(from, step.partner) - rests) * scale_;
  }
  if (step.placing != Placing::sliding) return {};
  const BoneIndex base = pairing_.partners[step.anchor.value],
                  parent = source_.bones[step.partner.value].parent;
  // Only its own translation counts: bones between the two that turn are no reason to stretch the target.
  const Vec3 rests = source_.bones[step.partner.value].rest.translation;
  const Vec3 slide =
      position(from, step.partner) - (parent ? transform_point(from[parent.value], rests) : rests);
  return rotate(conjugate(source_.turn(from, base)), slide) * scale_;
}

/// A segment of the source may be several bones. Together they point from joint to joint, and the last one
/// has the roll that the knee or the elbow hinges on.
void Transfer::aim_limbs(const ModelPose& from, Posture& posture) const {
  if (target_.stands_at_rest) return;
  for (const Side side : sides) {
    for (const Limb limb : {upper_leg, lower_leg, upper_arm, lower_arm}) {
      const Part own = part(side, limb);
      if (!pairing_.follows(own) || !source_.body[own + 1]) continue;
      const BoneIndex top = source_.body[own], end = source_.body[own + 1];
      const bool hinges = (limb == upper_leg || limb == upper_arm) && descends_from(source_.bones, end, top);
      const Quat turn = source_.turn(from, hinges ? source_.bones[end.value].parent : top);
      const Quat swing =
          rotation_between(rotate(turn, aim_of(own)), position(from, end) - position(from, top));
      posture.turns[target_.body[own].value] = pairing_.about_face() * swing * turn;
    }
  }
}

/// The target with the source's angles. `to` becomes its pose, as far as the body goes.
Posture Transfer::follow(const ModelPose& from, ModelPose& to) const {
  Posture posture{std::vector<std::optional<Quat>>(to.size()), std::vector<Vec3>(to.size())};
  for (const Step& step : poser_.steps()) {
    if (!step.partner) continue;
    posture.turns[step.bone.value] = pairing_.about_face() * source_.turn(from, step.partner);
    posture.shifts[step.bone.value] = shift_of(step, from);
  }
  aim_limbs(from, posture);
  trunk_.bend(from, posture);
  poser_.place_body(posture, to);
  if (trunk_.lean(from, to, posture)) poser_.place_body(posture, to);
  for (const auto& [bone, offset] : pairing_.offsets) {
    const Quat axes = orientation(to[bone.value]), turn = axes * offset * conjugate(axes);
    posture.turns[bone.value] = target_.turn(to, bone);
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (std::optional<Quat>& own = posture.turns[i];
          own && descends_from(target_.bones, BoneIndex(i), bone))
        own = turn * *own;
    }
    poser_.place_body(posture, to);
  }
  if (arms_.swing_out(from, to, posture)) poser_.place_body(posture, to);
  join_hands(pairing_, from, to, posture);
  return posture;
}

void Transfer::plant(const Planting& planting, std::size_t frame, Posture& posture, ModelPose& to) const {
  if (!grounding_ || planting.ankles.empty()) return;
  Vec3& hips_at = posture.shifts[target_.body[hips].value];
  hips_at = hips_at + planting.hips[frame];
  poser_.place_body(posture, to);
  for (std::size_t leg = 0; leg < planting.ankles.size(); ++leg)
    reach_for(target_, grounding_->legs()[leg], to, planting.ankles[leg][frame], posture);
}

/// `to` is the posture's pose, as far as the body goes.
void Transfer::add_keys(float time, Posture posture, ModelPose& to, RawClip& clip) const {
  twists_.spread(to, posture);
  std::vector<Transform> locals(to.size());
  poser_.place_all(posture, to, locals);
  for (const Step& step : poser_.steps()) {
    BoneTrack& track = clip.tracks[step.bone.value];
    if (posture.turns[step.bone.value] || step.placing == Placing::by_anchor)
      append(track.rotation, time, locals[step.bone.value].rotation);
    if (step.placing != Placing::by_parent)
      append(track.translation, time, locals[step.bone.value].translation);
  }
}

Result<RawClip> Transfer::apply(const RawClip& clip, bool with_contacts, ImportBudget& budget) const {
  RawClip out{.name = clip.name, .duration = clip.duration, .start = clip.start, .curves = clip.curves};
  out.loop_start = loop_start_of(clip);
  if (clip.tracks.empty()) return out;
  LISSOM_LET(moments, choose_moments(clip, target_.bones.size() + source_.bones.size(), budget));
  const BoundClip bound(clip, source_.bones, index_names(source_.bones));
  const std::vector<contacts::FootContact> found = contacts::find_contacts(clip, source_.bones, feet_);
  if (with_contacts) contacts::add_curves(out, feet_, found);

  ModelPose to(target_.bones.size());
  std::vector<Posture> postures;
  std::vector<float> times;
  std::vector<WristFloors> floors;
  std::vector<ScaledSource> scaled;
  std::vector<std::vector<Footing>> legs(grounding_ ? grounding_->legs().size() : 0);
  for (const Moment& moment : moments) {
    const ModelPose from = model_pose(source_.bones, bound, moment.instant());
    times.push_back(moment.time);
    postures.push_back(follow(from, to));
    if (!grounding_) continue;
    floors.push_back(grounding_->wrist_floors(from));
    const std::vector<Footing> footings = grounding_->stand(from, postures.back(), to);
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
      Footing& footing = legs[leg].emplace_back(footings[leg]);
      for (std::size_t i = 0; i < feet_.size(); ++i) {
        if (feet_[i].top != source_.body[grounding_->legs()[leg]]) continue;
        footing.down = sample_number(found[i].foot, moment.time) > 0;
        footing.on_toe = sample_number(found[i].toe, moment.time) > 0;
      }
    }
    if (!grounding_->can_hold()) continue;
    scaled.push_back(grounding_->scaled_source(from));
    scaled.back().stands = legs[0].back().down || legs[1].back().down;
  }

  const Planting planting = plant_feet(times, legs, target_.leg_length);
  const auto planted_pose = [&](std::size_t frame) -> const ModelPose& {
    Posture posture = postures[frame];
    plant(planting, frame, posture, to);
    poser_.place_body(posture, to);
    return to;
  };
  std::vector<HoldShifts> hold_shifts(times.size());
  for (const Handhold& hold : find_handholds(times, scaled, target_.leg_length))
    add_hold_shifts(hold, times, scaled, target_.body, planted_pose, hold_shifts);

  out.tracks.resize(to.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    plant(planting, i, postures[i], to);
    poser_.place_body(postures[i], to);
    apply_hold_shifts(target_, poser_, hold_shifts[i], postures[i], to);
    if (grounding_) grounding_->lift_hands(floors[i], postures[i], to);
    add_keys(times[i], std::move(postures[i]), to, out);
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
