"""The bones, in a T-pose that faces +Z. Every bone but the weapon's has the model's axes at rest."""
from dataclasses import dataclass

from .vectors import Transform, Vec, Y, Z, X, align, turn

ANKLE = Vec(0.085, 0.09, -0.01)
BALL = Vec(0.085, 0.0, 0.10)
HEEL = Vec(0.085, 0.0, -0.06)
SHOULDER = Vec(0.15, 1.265, -0.005)
PONYTAIL = [Vec(0, 1.655, -0.135), Vec(0, 1.685, -0.235), Vec(0, 1.59, -0.305), Vec(0, 1.455, -0.315),
            Vec(0, 1.32, -0.30), Vec(0, 1.17, -0.32)]
CAPE_BONES = 4
CAPE_COLUMNS = {"r": -0.75, "m": 0.0, "l": 0.75}

# The sword's origin is the middle of its grip. Its blade runs along +Z, with the edges towards X.
SHEATHED = Transform(Vec(0.105, 1.015, 0.15), align(Z, X, Vec(0.42, -0.56, -0.72), Vec(0.1, 1, 0)))
SCABBARD_MOUTH = 0.085
GRIP = Transform(Vec(-0.695, SHOULDER.y - 0.008, 0.0), turn(Y, -25))


@dataclass(frozen=True)
class Bone:
    parent: str | None
    rest: Transform  # in model space


def cape_point(across: float, down: float) -> Vec:
    """`across` runs from -1 at the right edge to 1 at the left; `down` from 0 at the collar to 1 at the hem."""
    half_width = 0.125 + 0.125 * down ** 0.7
    depth = 0.10 + 0.135 * down ** 0.6
    return Vec(across * half_width, 1.30 - 0.68 * down, -depth + (0.035 + 0.045 * down) * across * across)


def other_side(bone: str) -> str:
    return bone[:-2] + "_r" if bone.endswith("_l") else bone


def _bones() -> dict[str, Bone]:
    bones: dict[str, Bone] = {}

    def chain(parent: str | None, joints: dict[str, Vec]) -> None:
        for name, position in joints.items():
            bones[name] = Bone(parent, Transform(position))
            parent = name

    def pair(parent: str, joints: dict[str, Vec]) -> None:
        chain(parent, joints)
        chain(parent, {other_side(name): position.mirrored() for name, position in joints.items()})

    chain(None, {"root": Vec(), "hips": Vec(0, 0.90, 0), "spine": Vec(0, 0.99, 0), "chest": Vec(0, 1.12, 0),
                 "neck": Vec(0, 1.32, -0.01), "head": Vec(0, 1.41, -0.005)})
    pair("chest", {"shoulder_l": Vec(0.04, SHOULDER.y, SHOULDER.z), "upper_arm_l": SHOULDER,
                   "forearm_l": SHOULDER + X * 0.25, "hand_l": SHOULDER + X * 0.48})
    pair("hips", {"thigh_l": Vec(ANKLE.x, 0.86, 0), "shin_l": Vec(ANKLE.x, 0.48, 0.005), "foot_l": ANKLE,
                  "toe_l": BALL})
    chain("head", {f"hair_{index}": position for index, position in enumerate(PONYTAIL[:-1], 1)})
    for column, across in CAPE_COLUMNS.items():
        chain("chest", {f"cape_{column}_{row + 1}": cape_point(across, row / CAPE_BONES) for row in range(CAPE_BONES)})
    bones["grip_r"] = Bone("hand_r", GRIP)
    bones["scabbard"] = Bone("spine", SHEATHED * Transform(Z * SCABBARD_MOUTH))
    # Under the chest, so that a layer which has the right arm and the sword keeps them together.
    bones["sword"] = Bone("chest", SHEATHED)
    return bones


BONES = _bones()


def rest_local(name: str, bones: dict[str, Bone] = BONES) -> Transform:
    bone = bones[name]
    return bone.rest if bone.parent is None else bones[bone.parent].rest.inverse() * bone.rest
