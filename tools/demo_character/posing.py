"""Turns an animator's controls into local transforms, with IK for the legs and for a hand on the hilt or a ledge."""
from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace

from .skeleton import ANKLE, BALL, BONES, HEEL, SCABBARD_MOUTH, SHEATHED, rest_local
from .vectors import Quat, Transform, Vec, X, Y, Z, align, arc, ease, euler, ramp, turn


@dataclass(frozen=True)
class Controls:
    """One moment of a clip. Angles are as in `euler`. The right side's values are given as if it were the left."""
    shift: Vec = Vec()  # of the hips, in metres
    hips: Vec = Vec()
    spine: Vec = Vec()
    chest: Vec = Vec()
    head: Vec = Vec()  # in model space, so that the gaze is steady
    ankle_l: Vec = ANKLE
    ankle_r: Vec = ANKLE
    foot_l: Vec = Vec()  # heel up, toes out, and the toes' bend
    foot_r: Vec = Vec()
    arm_l: Vec = Vec()  # from hanging: forwards, outwards, then round towards the other side
    arm_r: Vec = Vec()
    hand_l: Vec = Vec()  # the elbow's bend, the wrist's roll towards palm down, and its tilt away from the thumb
    hand_r: Vec = Vec()
    draw: Vec = Vec()  # how firmly the right hand is on the hilt, how far the blade is out, and how free of it
    blade: Vec = Vec()  # if given, the right wrist turns to point the blade this way
    eyes: Vec = Vec()  # x is how far they are shut
    wrist_l: Vec = Vec()  # where the left hand rests, palm down
    support: Vec = Vec()  # x is how firmly it rests there, and y how firmly the right hand rests on its mirror image
    knees: Vec = Vec()  # how far the left and the right knee point down from straight ahead
    root: Vec = Vec()  # in the world; every other control is in the root's space
    heading: Vec = Vec()  # the root's angles

    def mix(self, other: Controls, amount: float) -> Controls:
        return Controls(*(getattr(self, each.name).mix(getattr(other, each.name), amount) for each in fields(self)))


def ankle_over(ground: Vec, pitch: float, toes_out: float = 0.0) -> Vec:
    """Where the ankle is when a foot that would stand flat at `ground` rolls onto its ball or its heel."""
    flat = Vec(ANKLE.x, 0, ANKLE.z)
    pivot = BALL if pitch > 0 else HEEL
    return ground + turn(Y, toes_out).rotate(pivot - flat + turn(X, pitch).rotate(ANKLE - pivot))


def on_ground(controls: Controls, side: int, place: Vec, yaw: float, pitch: float, clearance: float) -> Controls:
    """Puts a foot at a place in the world. `side` is 1 for the left foot and -1 for the right.

    The toes lie flat until the foot has the `clearance`, in metres, for them to straighten.
    """
    ankle = euler(controls.heading).inverse().rotate(ankle_over(place, pitch, yaw) - controls.root)
    foot = Vec(pitch, side * (yaw - controls.heading.y), max(pitch, 0) * (1 - ease(ramp(clearance, 0, 0.09))))
    if side > 0:
        return replace(controls, ankle_l=ankle, foot_l=foot)
    return replace(controls, ankle_r=ankle.mirrored(), foot_r=foot)


class Pose:
    def __init__(self, controls: Controls) -> None:
        self.local = {name: rest_local(name) for name in BONES}
        self.local["hips"] = Transform(self.local["hips"].position + controls.shift, euler(controls.hips))
        self._turn("spine", euler(controls.spine))
        self._turn("chest", euler(controls.chest))
        gaze = euler(controls.head)
        self._face("neck", self.model("chest").rotation.mix(gaze, 0.45))
        self._face("head", gaze)
        self._leg("l", controls.ankle_l, controls.foot_l, controls.knees.x)
        self._leg("r", controls.ankle_r, controls.foot_r, controls.knees.y)
        self._arm("l", controls.arm_l, controls.hand_l)
        self._arm("r", controls.arm_r, controls.hand_r)
        if controls.blade != Vec():
            correction = arc(self.model("grip_r").rotation.rotate(Z), controls.blade)
            self._face("hand_r", correction * self.model("hand_r").rotation)
        self._weapon(*controls.draw)
        if controls.support.x > 0:
            self._place_hand("l", Transform(controls.wrist_l, turn(Y, -80)), Vec(0.6, 0, -1), controls.support.x)
        if controls.support.y > 0:
            self._place_hand("r", Transform(controls.wrist_l.mirrored(), turn(Y, 80)), Vec(-0.6, 0, -1),
                             controls.support.y)
        self.local["root"] = Transform(controls.root, euler(controls.heading))

    def model(self, bone: str | None) -> Transform:
        return Transform() if bone is None else self.model(BONES[bone].parent) * self.local[bone]

    def _turn(self, bone: str, rotation: Quat) -> None:
        self.local[bone] = replace(self.local[bone], rotation=rotation)

    def _face(self, bone: str, rotation: Quat) -> None:
        self._turn(bone, self.model(BONES[bone].parent).rotation.inverse() * rotation)

    def _reach(self, limb: tuple[str, str, str], target: Vec, pole: Vec, rest_pole: Vec) -> None:
        """Two-bone IK. The joint points towards `pole`, as it does towards `rest_pole` at rest."""
        upper, lower = (self.local[bone].position for bone in limb[1:])
        start = self.model(limb[0]).position
        direction = (target - start).unit()
        distance = min((target - start).length(), (upper.length() + lower.length()) * 0.999)
        ahead = (distance * distance + upper.dot(upper) - lower.dot(lower)) / (2 * distance)
        joint = direction * ahead + pole.across(direction) * math.sqrt(upper.dot(upper) - ahead * ahead)
        hinge = direction.cross(pole)
        self._face(limb[0], align(upper, upper.cross(rest_pole), joint, hinge))
        self._face(limb[1], align(lower, lower.cross(rest_pole), direction * distance - joint, hinge))

    def _leg(self, side: str, ankle: Vec, foot: Vec, knee_down: float) -> None:
        rotation, knee = euler(Vec(foot.x, foot.y, 0)), turn(Y, foot.y).rotate(turn(X, knee_down).rotate(Z))
        if side == "r":
            ankle, rotation, knee = ankle.mirrored(), rotation.mirrored(), knee.mirrored()
        self._reach((f"thigh_{side}", f"shin_{side}", f"foot_{side}"), ankle, knee, Z)
        self._face(f"foot_{side}", rotation)
        self._turn(f"toe_{side}", turn(X, -foot.z))

    def _arm(self, side: str, arm: Vec, hand: Vec) -> None:
        shrug = turn(Z, 0.12 * max(arm.x + arm.y - 60, 0)) * turn(Y, -0.1 * min(arm.x, 90))
        upper = turn(Y, -arm.z) * turn(X, -arm.x) * turn(Z, arm.y - 90)
        rotations = {"shoulder": shrug, "upper_arm": shrug.inverse() * upper,
                     "forearm": turn(Y, -hand.x) * turn(X, hand.y / 2), "hand": turn(X, hand.y / 2) * turn(Y, hand.z)}
        for bone, rotation in rotations.items():
            self._turn(f"{bone}_{side}", rotation if side == "l" else rotation.mirrored())

    def _weapon(self, hold: float, out: float, free: float) -> None:
        """The scabbard swings across the body as the blade comes out, or the arm would be too short to draw it."""
        swing = arc(SHEATHED.rotation.rotate(Z), Vec(0.69, -0.30, -0.66))
        self._turn("scabbard", Quat().mix(swing, min(out / 0.4, 1) * (1 - free)) * SHEATHED.rotation)
        sword = self.model("scabbard") * Transform(Z * -(SCABBARD_MOUTH + out))
        if hold > 0:
            self._place_hand("r", sword * self.local["grip_r"].inverse(), Vec(-1, -0.5, 0.35), hold)
        if out > 0:
            sword = self.model("grip_r")
        self.local["sword"] = self.model("chest").inverse() * sword

    def _place_hand(self, side: str, hand: Transform, elbow: Vec, amount: float) -> None:
        limb = (f"upper_arm_{side}", f"forearm_{side}", f"hand_{side}")
        before = {bone: self.local[bone].rotation for bone in limb}
        self._reach(limb, hand.position, elbow, Z * -1)
        self._face(limb[2], hand.rotation)
        for bone in limb:
            self._turn(bone, before[bone].mix(self.local[bone].rotation, amount))
