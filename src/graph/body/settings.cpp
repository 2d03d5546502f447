#include "graph/body/settings.hpp"

namespace lissom::body_ik {
namespace {

void describe_effector(Fields& fields, Effector& effector) {
  fields.bone(required("bone", "A hand, a foot, the head, the hips or any other bone of the body."),
              effector.bone);
  effector.target.describe(fields, required("target", "Where the bone should be."));
  effector.space.describe(fields, "Of this target, in place of the node's.");
  fields.vector({"offset", "The point of the bone that goes to the target, in metres along its axes."},
                effector.offset);
  const bool chosen = fields.choice(
      {"rotation",
       "The bone keeps its rotation on its parent, or in model space, or takes that of the target's bone, "
       "socket or space. A foot on the ground keeps its rotation in model space."},
      effector.rotation, {"local", "model", "target"});
  if (fields.expression(
          {"rotation_offset", R"(Turns the bone from the target's axes. It implies "rotation": "target".)"},
          effector.rotation_offset)) {
    if (chosen && effector.rotation != EndRotation::target)
      fields.error("rotation_offset",
                   Error(ErrorCode::bad_input, R"("rotation_offset" needs "rotation": "target")"));
    effector.rotation = EndRotation::target;
  }
  fields.expression({"strength", "How far the bone goes from the input pose to the target, 0..1."},
                    effector.strength);
  fields.expression({"pull", "How hard it pulls on the trunk, 0..1. At 0 only its own limb moves."},
                    effector.pull);
}

void describe_limit(Fields& fields, Limit& limit) {
  const Field ranges[] = {{"pitch", "The least and most degrees from rest, about the character's left axis."},
                          {"yaw", "The same about its up axis."},
                          {"roll", "The same about its forward axis."},
                          {"bend", "For a knee or an elbow: the least and most degrees from straight."}};
  for (int i = 0; i < 4; ++i) {
    limit.has_range[i] = fields.numbers(ranges[i], limit.ranges[i], {i < 3 ? -175.0F : 0, 175});
    if (limit.ranges[i][0] > limit.ranges[i][1])
      fields.error(ranges[i].key, Error(ErrorCode::bad_input, "the least angle must come first"));
  }
  fields.number({"cone", "For a hip or a shoulder: the most degrees that the limb swings from rest."},
                limit.cone, {0, 170});
  fields.number({"stiffness", "From 0, as usual, to 1, which keeps the bone's animation."}, limit.stiffness,
                zero_to_one);
}

}  // namespace

void Settings::describe(Fields& fields) {
  fields.input(input);
  space.describe(fields, "Of the targets.");
  fields.list(required("effectors", "The bones to place."), effectors, [&](Effector& effector) {
    effector.space = space;
    describe_effector(fields, effector);
  });
  fields.expression(control_weight, weight);
  fields.expression({"balance", "How firmly the weight is kept over the feet, 0..1."}, balance);
  fields.bone({"root", "The topmost bone that moves. By default the one that carries the legs and the back."},
              root);
  has_limbs = fields.list(
      {"limbs", "The arms and legs, in place of those that are found."}, limbs, [&](NamedLimb& limb) {
        limb.bones.describe(fields, "The hand or foot.");
        fields.flag({"planted", "It is a leg: its foot stays, and carries weight."}, limb.planted);
      });
  fields.map({"limits", "By bone, in place of the defaults."}, limits,
             [&](std::string_view bone, Limit& limit) {
               limit.bone = fields.bone_named(bone);
               describe_limit(fields, limit);
             });
}

}  // namespace lissom::body_ik
