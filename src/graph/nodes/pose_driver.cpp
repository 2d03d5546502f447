#include "graph/controls/space.hpp"
#include "math/twist.hpp"

namespace lissom {
namespace {

/// A rotation has no one direction at half a turn, so the result fades to nothing from this angle on.
constexpr float furthest_pose = math::radians(165);
constexpr std::size_t max_driver_poses = 32;

struct PoseDriver {
  static constexpr std::string_view name = "pose_driver";
  static constexpr std::string_view doc =
      "Sets curves and moves bones by how near a bone's rotation is to each of several poses, for corrective "
      "shapes. The rest pose is one of them, and drives nothing.";
  enum class Measure : std::uint8_t { rotation, swing, twist };
  struct Curve {
    std::string_view name;
    float value = 0;
    CurveRef id;
  };
  struct DrivenBone {
    CompactIndex bone;
    Vec3 translation, rotation, scale{1, 1, 1};
  };
  struct Target {
    Vec3 rotation;
    ClipRef clip = nullptr;
    float time = 0;
    std::span<Curve> curves;
    std::span<DrivenBone> bones;
    Vec3 place;  ///< As `place_of` gives it.
  };
  struct Settings {
    NodeRef input;
    CompactIndex bone, relative_to;
    Measure measure = Measure::rotation;
    Vec3 axis;
    std::span<Target> poses;
    Expression weight = 1;
    BonePath path;
    Quat rest;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.input(settings.input);
    fields.bone(required("bone", "The bone whose rotation is read."), settings.bone);
    fields.bone({"relative_to", "A bone above it to measure from. By default its parent."},
                settings.relative_to);
    fields.choice({"by", "What counts: all of the rotation, where `axis` points, or the turn about it."},
                  settings.measure, {"rotation", "swing", "twist"});
    fields.vector({"axis", "Of the bone, for a swing or a twist. Zeros mean towards its furthest child."},
                  settings.axis);
    fields.list(required("poses", "Each has its full effect when the bone is in it."), settings.poses,
                [&](Target& target) { describe_pose(fields, target); });
    fields.expression(control_weight, settings.weight);
  }

  static void describe_pose(Fields& fields, Target& target) {
    const bool is_given = fields.vector(
        {"rotation", "Degrees from rest about the bone's own X, then Y, then Z."}, target.rotation);
    const Field clip{"clip", "Shows the pose, in place of `rotation`."};
    if (is_given == fields.is(clip, Shape::text))
      fields.error("", Error(ErrorCode::bad_input, R"(a pose needs either a "rotation" or a "clip")"));
    fields.clip(clip, target.clip);
    fields.number({"time", "Seconds into the clip."}, target.time, not_negative);
    fields.map({"curves", "Each curve's value in this pose. It is 0 in a pose that does not name it."},
               target.curves, [&](std::string_view key, Curve& curve) {
                 curve.name = key;
                 fields.number(this_item, curve.value);
               });
    fields.map({"bones", "What this pose adds to each bone, along the bone's own axes."}, target.bones,
               [&](std::string_view key, DrivenBone& driven) {
                 driven.bone = fields.bone_named(key);
                 fields.object(this_item, [&] {
                   fields.vector({"translation", "Metres."}, driven.translation);
                   fields.vector({"rotation", "Degrees about X, then Y, then Z."}, driven.rotation);
                   fields.vector({"scale", "Factors."}, driven.scale);
                 });
               });
  }

  static Quat from_degrees(Vec3 angles) {
    return Parameters(nullptr, nullptr).get(RotationExpression{angles.x, angles.y, angles.z, 1, true});
  }

  /// The turn from rest, in the bone's frame.
  static Quat turn_in(const Settings& settings, const ControlledPose& pose) {
    return conjugate(settings.rest) * settings.path.orientation(pose).rotation;
  }

  /// The part of the turn that counts, as a rotation vector.
  static Vec3 place_of(const Settings& settings, Quat turn) {
    if (settings.measure == Measure::rotation) return to_rotation_vector(turn);
    const Quat twist = twist_about(turn, settings.axis);
    return to_rotation_vector(settings.measure == Measure::twist ? twist : turn * conjugate(twist));
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    const Skeleton& skeleton = builder.skeleton();
    const auto fail = [&](std::string_view key, const auto&... words) {
      builder.error(key, Error(ErrorCode::bad_input, words...));
    };
    if (settings.poses.size() > max_driver_poses) return fail("poses", "there may be 32 poses at most");
    if (settings.relative_to && !require_above(builder, "relative_to", settings.relative_to, settings.bone))
      return;
    settings.path = BonePath::to(
        settings.bone, builder, settings.relative_to ? settings.relative_to : skeleton.parent(settings.bone));
    settings.rest = settings.path.orientation(ControlledPose(skeleton)).rotation;
    const bool finds_axis = settings.axis == Vec3{};
    for (std::size_t i = 0; finds_axis && i < skeleton.bone_count(); ++i) {
      const Vec3 child = rest_pose(skeleton).translation(CompactIndex(i));
      if (skeleton.parent(CompactIndex(i)) == settings.bone && length(child) > length(settings.axis))
        settings.axis = child;
    }
    settings.axis = normalized(settings.axis, {});
    if (settings.axis == Vec3{} && settings.measure != Measure::rotation)
      return fail("by", "bone ", name_of(skeleton, settings.bone),
                  R"( has no child to point at; give an "axis")");

    const auto groups = builder.array<BoneGroup>(group_count(skeleton.bone_count()));
    if (groups.empty()) return;
    const PoseView sampled(groups.data(), skeleton.bone_count());
    for (std::size_t i = 0; i < settings.poses.size(); ++i) {
      Target& target = settings.poses[i];
      if (target.clip != nullptr) clip_of(target.clip).sample(target.time, sampled);
      target.place =
          place_of(settings, target.clip != nullptr ? turn_in(settings, {sampled, rest_pose(skeleton)})
                                                    : from_degrees(target.rotation));
      if (length(target.place) > furthest_pose + 1e-4F)
        fail("poses", "pose ", i + 1, " is over 165 degrees from rest");
      for (std::size_t k = 0; k <= i; ++k) {
        if (length(target.place - (k < i ? settings.poses[k].place : Vec3{})) < 0.01F)
          fail("poses", "pose ", i + 1, " measures the same as ", k < i ? "an earlier one" : "the rest pose");
      }
      for (Curve& curve : target.curves) curve.id = builder.curve(curve.name);
      for (DrivenBone& driven : target.bones) {
        driven.rotation = to_rotation_vector(from_degrees(driven.rotation));
        driven.translation =
            driven.translation * reciprocal(axis_lengths(rest_matrix(skeleton, driven.bone)));
      }
    }
  }

  /// Gradient band interpolation: a pose's share falls linearly towards each other pose, and the least
  /// counts. The rest pose's share comes last.
  static void find_shares(const Settings& settings, Vec3 place, float* shares) {
    const std::size_t count = settings.poses.size();
    const auto at = [&](std::size_t i) { return i < count ? settings.poses[i].place : Vec3{}; };
    float total = 0;
    for (std::size_t i = 0; i <= count; ++i) {
      float share = 1;
      for (std::size_t k = 0; k <= count; ++k) {
        const Vec3 between = at(k) - at(i);
        if (k != i) share = math::min(share, 1 - dot(place - at(i), between) / dot(between, between));
      }
      total += shares[i] = math::max(share, 0.0F);
    }
    constexpr auto half_turn = static_cast<float>(math::pi);
    const float scale = math::saturate((half_turn - length(place)) / (half_turn - furthest_pose)) / total;
    for (std::size_t i = 0; i <= count; ++i) shares[i] *= scale;
  }

  static void evaluate(const Settings& settings, State& /*state*/, PosePass& pass) {
    const float weight = pass.get_weight(settings.weight);
    if (weight == 0) return;
    const ControlledPose pose(pass);
    float shares[max_driver_poses + 1];
    find_shares(settings, place_of(settings, turn_in(settings, pose)), shares);
    for (std::size_t i = 0; i < settings.poses.size(); ++i) {
      for (const Curve& curve : settings.poses[i].curves)
        drive_curve(settings, curve.id, i, shares, weight, pass);
      const float share = shares[i] * weight;
      for (const DrivenBone& driven : settings.poses[i].bones) {
        if (share == 0) break;
        const Transform local = pose.get(driven.bone);
        pose.move_to(driven.bone, to_parent(local, driven.translation * share));
        pose.rotate_to(driven.bone, local.rotation * from_rotation_vector(driven.rotation * share));
        pose.scale_to(driven.bone, local.scale * driven.scale, share);
      }
    }
  }

  /// Only the first pose that names a curve writes it, with what all of them give.
  static void drive_curve(const Settings& settings, CurveRef id, std::size_t first, const float* shares,
                          float weight, PosePass& pass) {
    float value = 0;
    for (std::size_t i = 0; i < settings.poses.size(); ++i) {
      for (const Curve& curve : settings.poses[i].curves) {
        if (curve.id.key != id.key) continue;
        if (i < first) return;
        value += curve.value * shares[i];
      }
    }
    pass.set_output_curve(id, weight < 1 ? math::lerp(pass.output_curve(id), value, weight) : value);
  }

  static void inspect(const Settings& settings, const State& /*state*/, InspectPass& pass) {
    pass.out.number("weight", pass.get_weight(settings.weight));
    pass.out.shape({.kind = DebugShape::Kind::point, .role = "bone", .a = shown_at(pass, settings.bone)});
  }
};

}  // namespace

extern const NodeType pose_driver_node = node_type<PoseDriver>();

}  // namespace lissom
