#include "authoring/retarget/t_pose.hpp"

#include <algorithm>

namespace lissom::retargeting {
namespace {

constexpr Vec3 leftward{1, 0, 0}, up{0, 1, 0}, ahead{0, 0, 1};

bool is_segment(Part part, Limb upper) {
  return is_limb(part) && (limb_of(part) == upper || limb_of(part) == upper + 1U);
}

/// The joint at the far end of a leg's, an arm's or a finger's segment.
BoneIndex far_end(const Body& body, Part part) {
  const bool inner_finger = is_finger(part) && (limb_of(part) - thumb) % 3 < 2;
  return inner_finger || is_segment(part, upper_leg) || is_segment(part, upper_arm) ? body[part + 1]
                                                                                    : BoneIndex();
}

/// Turns `q` the least that takes `local` to `aim`.
Quat aimed(Quat q, Vec3 local, Vec3 aim) {
  return dot(local, local) > 1e-14F ? normalized(rotation_between(rotate(q, local), aim) * q) : q;
}

/// Turns `q` about `axis` to take `local` as near to `aim` as it can go.
Quat twisted(Quat q, Vec3 axis, Vec3 local, Vec3 aim) {
  const Vec3 now = rotate(q, local);
  return axis_angle(axis, static_cast<float>(math::atan2(dot(cross(now, aim), axis),
                                                         dot(now, aim) - dot(now, axis) * dot(aim, axis)))) *
         q;
}

Vec3 nearest_axis(Vec3 v) {
  const float largest = std::max({std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)});
  if (std::fabs(v.x) == largest) return {std::copysign(1.0F, v.x), 0, 0};
  return std::fabs(v.y) == largest ? Vec3{0, std::copysign(1.0F, v.y), 0}
                                   : Vec3{0, 0, std::copysign(1.0F, v.z)};
}

/// Riggers line a bone's axes up with the body, so a direction near an axis most likely is that axis.
Vec3 snapped(Vec3 local, float least_cosine) {
  const Vec3 axis = nearest_axis(local);
  return dot(axis, normalized(local, {})) > least_cosine ? axis : local;
}

class Inference {
 public:
  Inference(const Body& body, std::span<const ModelPose> poses, std::span<Quat> t_pose)
      : body_(body), poses_(poses), t_pose_(t_pose) {}

  void run(std::span<const BoneIndex> chain) {
    // The trunk is at its tallest when it is upright and straight.
    straightest_.assign(poses_.begin(), poses_.end());
    std::ranges::stable_sort(straightest_, {}, [&](const ModelPose& pose) {
      return -math::max(-1e30F, trunk_line(body_, pose).y);
    });
    straightest_.resize((straightest_.size() + 3) / 4);
    const Part top = body_.above(neck);
    const auto shoulders =
        std::ranges::find(chain, top == no_part ? BoneIndex() : body_[top]) - chain.begin();
    for (std::size_t i = 0; i < chain.size(); ++i) {
      bone_ = chain[i];
      t_pose_[bone_.value] =
          normalized(trunk(math::saturate(static_cast<float>(i) / static_cast<float>(shoulders))));
    }
    for (part_ = 0; part_ < part_count; ++part_) {
      bone_ = body_[part_];
      if (bone_ && std::ranges::count(chain, bone_) == 0)
        t_pose_[bone_.value] = normalized(is_limb(part_) ? limb() : trunk(1));
    }
  }

 private:
  static constexpr float close = 0.95F, loose = 0.8F;

  /// The mean of a model-space vector, as the bone sees it.
  Vec3 mean(std::span<const ModelPose> poses, const std::function<Vec3(const ModelPose&)>& vector) const {
    Vec3 sum;
    for (const ModelPose& pose : poses)
      sum = sum + rotate(conjugate(orientation(pose[bone_.value])), vector(pose));
    return sum * (1.0F / poses.size());
  }
  Vec3 mean(const std::function<Vec3(const ModelPose&)>& vector) const { return mean(poses_, vector); }
  static Vec3 direction(const ModelPose& pose, BoneIndex from, BoneIndex to) {
    return from && to ? normalized(position(pose, to) - position(pose, from), {}) : Vec3{};
  }
  Vec3 line(BoneIndex from, BoneIndex to) const {
    return mean([&](const ModelPose& pose) { return direction(pose, from, to); });
  }
  Vec3 across(Limb limb) const { return line(body_[part(right, limb)], body_[part(left, limb)]); }
  /// A direction of the T, as the part above carries it.
  Vec3 carried(Vec3 vector) const {
    if (body_.above(part_) == no_part) return mean([&](const ModelPose&) { return vector; });
    const BoneIndex above = body_[body_.above(part_)];
    const Vec3 local = rotate(conjugate(t_pose_[above.value]), vector);
    return mean([&](const ModelPose& pose) { return rotate(orientation(pose[above.value]), local); });
  }
  static Quat frame(Vec3 first, Vec3 first_aim, Vec3 second, Vec3 second_aim) {
    return twisted(aimed({}, first, first_aim), first_aim, second, second_aim);
  }

  /// A bone of the back may point anywhere, even straight back from the hips, so it is the whole trunk's line
  /// that shows which way is up for each. `height` runs from 0 at the hips to 1 at the shoulders.
  Quat trunk(float height) const {
    const bool is_head = bone_ == body_[head];
    const Vec3 along = mean(straightest_, [&](const ModelPose& pose) {
      return normalized(trunk_line(body_, pose)) + (is_head ? up : Vec3{});
    });
    const Vec3 low = across(upper_leg), high = across(upper_arm);
    Vec3 side = low == Vec3{} || high == Vec3{} ? low + high : lerp(low, high, height);
    if (side == Vec3{}) side = mean([](const ModelPose&) { return leftward; });
    // A head looks about, so its mean says less.
    const float sure = is_head ? 0.92F : 0.995F;
    return bone_ == body_[hips] ? frame(side, leftward, snapped(along, sure), up)
                                : frame(snapped(along, sure), up, snapped(side, sure), leftward);
  }

  /// The ankle is lowest when the foot is flat.
  Quat planted_foot() const {
    std::vector<std::pair<float, const ModelPose*>> heights;
    for (const ModelPose& pose : poses_)
      heights.emplace_back(math::max(-1e30F, position(pose, bone_).y), &pose);
    std::ranges::sort(heights);
    Vec3 sole;
    for (std::size_t i = 0; i <= heights.size() / 8; ++i)
      sole = sole + rotate(conjugate(orientation((*heights[i].second)[bone_.value])), up);
    // A foot that never lands is taken to be square to its shin.
    if (dot(normalized(sole), normalized(carried(up))) < 0.7F) sole = carried(up);
    return frame(snapped(sole, 0.98F), up, snapped(carried(leftward), loose), leftward);
  }

  Quat limb() const {
    const std::size_t kind = limb_of(part_);
    const Side side = side_of(part_);
    const Vec3 aim = aim_of(part_);
    if (kind == foot) return planted_foot();
    if (kind == toes)
      return frame(snapped(carried(ahead), loose), ahead, snapped(carried(leftward), loose), leftward);
    if (kind == shoulder) return frame(carried(aim), aim, carried(up), up);

    const BoneIndex end = kind == hand ? body_[part(side, thumb + 6)] : far_end(body_, part_);
    Vec3 along = line(bone_, end);
    if (kind == hand) along = snapped(along, close);
    if (along == Vec3{}) along = snapped(carried(aim), 0);
    const bool is_leg = kind < foot;
    const Vec3 hinge_aim = is_leg                             ? leftward
                           : is_finger(part_) || kind == hand ? normalized(cross(aim, up))
                                                              : cross(aim, ahead);
    Vec3 hinge = carried(hinge_aim);
    if (kind == upper_leg || kind == upper_arm) {
      const Vec3 bend = mean([&](const ModelPose& pose) {
        return cross(direction(pose, bone_, end), direction(pose, end, body_[part_ + 2]));
      });
      if (length(bend) > 0.05F) hinge = bend;
    }
    if (kind == hand) {
      const Vec3 knuckles = line(body_[part(side, thumb + 12)], body_[part(side, thumb + 3)]);
      if (knuckles != Vec3{}) hinge = knuckles * dot(hinge_aim, ahead);
    }
    return frame(along, aim, snapped(hinge, close), hinge_aim);
  }

  const Body& body_;
  std::span<const ModelPose> poses_;
  std::vector<ModelPose> straightest_;
  std::span<Quat> t_pose_;
  Part part_ = 0;
  BoneIndex bone_;
};

}  // namespace

Vec3 aim_of(Part part) {
  if (!is_limb(part)) return up;
  if (limb_of(part) < shoulder) return -up;
  const Vec3 outward = side_of(part) == left ? leftward : -leftward;
  return is_finger(part) && limb_of(part) < thumb + 3 ? normalized(outward + ahead * 0.8F - up * 0.3F)
                                                      : outward;
}

void straighten(const Body& body, const ModelPose& pose, Quat heading, bool soles_follow_legs,
                std::span<Quat> t_pose) {
  const Quat back = conjugate(heading);
  std::array<Quat, part_count + 1> swings;
  for (Part part = 0; part < part_count; ++part) {
    if (!body[part]) continue;
    Quat& swing = swings[part] = swings[body.above(part)];
    if (const BoneIndex end = far_end(body, part)) {
      swing = aimed(swing, rotate(back, position(pose, end) - position(pose, body[part])), aim_of(part));
    } else if (is_limb(part) && limb_of(part) == foot) {
      swing = soles_follow_legs ? normalized(Quat{0, 0, swing.z, swing.w}) : Quat{};
    }
    t_pose[body[part].value] = normalized(swing * back * orientation(pose[body[part].value]));
  }
}

void infer_t_pose(const Body& body, std::span<const BoneIndex> trunk, std::span<const ModelPose> poses,
                  std::span<Quat> t_pose) {
  Inference(body, poses, t_pose).run(trunk);
}

}  // namespace lissom::retargeting
