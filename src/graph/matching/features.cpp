#include "graph/matching/features.hpp"

#include "graph/matching/tuning.hpp"

namespace lissom::matching {

Features::Features(const Settings& settings, const Body& body)
    : times_(settings.times), weights_(settings.weights), size_(trajectory_size()), per_leg_(1 / body.leg) {
  const auto add = [&](const BoneWeights& bone) {
    if (!bone.bone) return;
    bones_[bone_count_++] = bone;
    size_ += (bone.position > 0 ? 3 : 0) + (bone.velocity > 0 ? 3 : 0);
  };
  for (const CompactIndex foot : body.feet) add({foot, weights_.foot_position, weights_.foot_velocity});
  add({body.hips, 0, weights_.hips_velocity});
  for (const BoneWeights& bone : settings.bones) add(bone);
  size_ += size_ % 2;
}

/// Standing differs more from a stroll than one run does from another that is faster by as much.
Vec3 Features::compressed(Vec3 velocity) const {
  velocity = velocity * per_leg_;
  return velocity * (1 / std::sqrt(1 + length(velocity) / tuning::fine_speed));
}

float Features::place_weight(std::size_t index) const {
  return weights_.trajectory *
         math::lerp(tuning::path_weight_at_once, tuning::path_weight, math::min(times_[index], 1.0F));
}

Vec3 Features::read_place(std::size_t index, float x, float z) const {
  const float weight = place_weight(index);
  if (!(weight > 0)) return {};
  const Vec3 pace = Vec3{x, 0, z} * (1 / weight);
  const float half = length(pace) / (2 * tuning::fine_speed);
  return pace * ((half + std::sqrt(half * half + 1)) * times_[index] / per_leg_);
}

void Features::write(const Trajectory& trajectory, float* out) const {
  float* facings = out + 2 * times_.size();
  for (std::size_t i = 0; i < times_.size(); ++i) {
    const Vec3 pace = compressed(trajectory.places[i] * (1 / times_[i])) * place_weight(i);
    const Yaw yaw(trajectory.yaws[i]);
    out[2 * i] = pace.x;
    out[2 * i + 1] = pace.z;
    facings[2 * i] = yaw.sine * weights_.facing * tuning::facing_weight;
    facings[2 * i + 1] = yaw.cosine * weights_.facing * tuning::facing_weight;
  }
}

void Features::write(const BoneMotion& motion, float* out) const {
  out += trajectory_size();
  const auto add = [&](Vec3 vector, float weight) {
    if (!(weight > 0)) return;
    for (const float part : {vector.x, vector.y, vector.z}) *out++ = part * weight;
  };
  for (std::size_t i = 0; i < bone_count_; ++i) {
    add(motion.places[i] * (per_leg_ * tuning::bone_position_weight), bones_[i].position);
    add(compressed(motion.velocities[i]) * tuning::bone_velocity_weight, bones_[i].velocity);
  }
}

}  // namespace lissom::matching
