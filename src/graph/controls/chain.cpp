#include "graph/controls/chain.hpp"

namespace lissom {
namespace {

class Solver {
 public:
  Solver(const Chain& chain, const ControlledPose& pose, Vec3 target)
      : chain_(chain), target_(target), last_(chain.path.bones.size() - 1) {
    Matrix frame;
    for (std::size_t i = 0; i <= last_; ++i) {
      Link& link = links_[i];
      link.local = pose.get(chain.path.bones[i]);
      link.animated = link.local.rotation;
      link.fixed = !pose.has(chain.path.bones[i]);
      link.position = transform_point(frame, link.local.translation);
      frame = frame * to_matrix(link.local);
      if (i == 0) continue;
      const Vec3 bone = link.position - links_[i - 1].position;
      links_[i - 1].length = length(bone);
      links_[i - 1].direction = normalized(bone, {});
    }
  }

  /// FABRIK: drags the joints to the target, then back to the root within their limits.
  void place_joints() {
    for (int round = 0; round < chain_.iterations && !is_near(links_[last_].position); ++round) {
      if (round > 0) fit_bow();
      unbend_if_in_line();
      const float before = length(links_[last_].position - target_);
      Vec3 next = target_;
      for (std::size_t i = last_; i > 0; --i) {
        links_[i].position = next;
        next =
            next + normalized(links_[i - 1].position - next, -links_[i - 1].direction) * links_[i - 1].length;
      }
      Quat carried;
      for (std::size_t i = 0; i < last_; ++i) {
        const Link& link = links_[i];
        const Vec3 animated = rotate(carried, link.direction);
        const Vec3 wanted = normalized(links_[i + 1].position - link.position, animated);
        const Vec3 direction = link.fixed ? animated : chain_.limits[i].clamp(wanted, animated);
        carried = rotation_between(animated, direction) * carried;
        links_[i + 1].position = link.position + direction * link.length;
      }
      if (round > 0 && !gains(before, length(links_[last_].position - target_))) return;
    }
  }

  void aim_at_joints() {
    Matrix frame;
    for (std::size_t i = 0; i < last_; ++i) {
      const Vec3 wanted = transform_point(inverse(frame), links_[i + 1].position);
      swing(i, to_parent(links_[i].local, links_[i + 1].local.translation), wanted);
      frame = frame * to_matrix(links_[i].local);
    }
  }

  /// Limits slow FABRIK down, and uneven scale changes the lengths that it took as fixed. Swinging each bone
  /// in turn, in its own parent's frame, closes what is left.
  void close_gap() {
    for (int round = 0; round < chain_.iterations; ++round) {
      Vec3 tip, target = target_;
      for (std::size_t i = last_ + 1; i-- > 0;) tip = to_parent(links_[i].local, tip);
      const float miss = length(tip - target_);
      if (!(miss > chain_.tolerance && gains(last_miss_, miss))) return;
      last_miss_ = miss;
      for (std::size_t i = 0; i < last_; ++i) {
        links_[i].position = target;
        target = from_parent(links_[i].local, target);
      }
      tip = links_[last_].local.translation;
      for (std::size_t i = last_; i-- > 0;) {
        swing(i, to_parent(links_[i].local, tip), links_[i].position);
        tip = to_parent(links_[i].local, tip);
      }
    }
  }

  Quat rotation(std::size_t index) const { return links_[index].local.rotation; }

 private:
  struct Link {
    Transform local;
    Quat animated;
    Vec3 position, direction;
    float length = 0;
    bool fixed = false;
  };

  /// Whether a round that took the miss from `before` to `now` makes another worth its while.
  bool gains(float before, float now) const {
    return before - now > math::min(now / 100, chain_.tolerance / 2);
  }

  bool is_near(Vec3 tip) const { return length(tip - target_) <= chain_.tolerance; }

  /// FABRIK only creeps towards a target near full reach. A bowed chain's slack goes with the square of its
  /// bow, which tells at once how much bow it needs.
  void fit_bow() {
    float reach = 0;
    for (std::size_t i = 0; i < last_; ++i) reach += links_[i].length;
    const Vec3 root = links_[0].position, axis = normalized(target_ - root);
    const float slack = reach - length(links_[last_].position - root);
    const float wanted = math::max(reach - length(target_ - root), 0.0F);
    if (!(slack > 0) || (wanted > slack && wanted > reach / 4)) return;
    const float taken = 1 - std::sqrt(math::min(wanted / slack, 9.0F));
    for (std::size_t i = 1; i < last_; ++i)
      links_[i].position = links_[i].position - across(links_[i].position - root, axis) * taken;
  }

  /// FABRIK never leaves the line of a straight chain, so one that must shorten is given a bow.
  void unbend_if_in_line() {
    const Vec3 root = links_[0].position, axis = normalized(links_[last_].position - root);
    const float reach = length(links_[last_].position - root), distance = length(target_ - root);
    float bow = length(across(target_ - root, axis));
    for (std::size_t i = 1; i < last_; ++i) bow += length(across(links_[i].position - root, axis));
    if (bow > 1e-3F * reach || distance >= reach) return;
    const Vec3 aside = perpendicular(axis) * (std::sqrt(reach * (reach - distance)) / 4);
    for (std::size_t i = 1; i < last_; ++i) links_[i].position = links_[i].position + aside;
  }

  /// Turns a bone to take one point of its parent's frame towards another.
  void swing(std::size_t index, Vec3 from, Vec3 to) {
    Link& link = links_[index];
    if (link.fixed || link.length == 0) return;
    const Vec3 origin = link.local.translation;
    const Vec3 bone = normalized(link.local.scale * links_[index + 1].local.translation);
    const Quat free = rotation_between(from - origin, to - origin) * link.local.rotation;
    const Vec3 wanted = rotate(free, bone);
    const Vec3 allowed = chain_.limits[index].clamp(wanted, rotate(link.animated, bone));
    link.local.rotation = normalized(allowed == wanted ? free : rotation_between(wanted, allowed) * free);
  }

  const Chain& chain_;
  Vec3 target_;
  std::size_t last_;
  float last_miss_ = 1e30F;
  Link links_[Chain::max_bones];
};

}  // namespace

Status Chain::fit(const Skeleton& skeleton) {
  if (path.bones.size() > max_bones)
    return Error(ErrorCode::over_limit, "the chain has ", path.bones.size(), " bones; the most is ",
                 max_bones);
  if (const CompactIndex parent = path.bones.empty() ? CompactIndex() : skeleton.parent(path.bones[0]))
    tolerance *= reciprocal(axis_lengths(rest_matrix(skeleton, parent))).y;
  return {};
}

void Chain::reach(const ControlledPose& pose, Vec3 target, float weight) const {
  if (!(length(target) < 1e15F)) return;
  Solver solver(*this, pose, target);
  solver.place_joints();
  solver.aim_at_joints();
  solver.close_gap();
  for (std::size_t i = 0; i + 1 < path.bones.size(); ++i)
    pose.rotate_to(path.bones[i], solver.rotation(i), weight);
}

}  // namespace lissom
