"""Getting up after a fall, from face down and from face up. Both end standing at the origin."""
from dataclasses import replace

from .clip import Clip, keyed
from .locomotion import STAND
from .posing import Controls
from .skeleton import BONES
from .vectors import Vec

BOTH_HANDS = Vec(1, 1)


def _trunk(key: Controls, height: float, ahead: float, pitch: float, curl: float, gaze: float) -> Controls:
    """Places the hips. `curl` is shared between the two joints of the back."""
    return replace(key, shift=Vec(0, height, ahead) - BONES["hips"].rest.position, hips=Vec(pitch),
                   spine=Vec(0.55 * curl), chest=Vec(0.45 * curl), head=Vec(gaze))


def _legs(key: Controls, ankle: Vec, foot: Vec, knee: float) -> Controls:
    return replace(key, ankle_l=ankle, ankle_r=ankle, foot_l=foot, foot_r=foot, knees=Vec(knee, knee))


def _arms(key: Controls, arm: Vec, elbow: float) -> Controls:
    return replace(key, arm_l=arm, arm_r=arm, hand_l=Vec(elbow, 30), hand_r=Vec(elbow, 30))


def from_face_down() -> Clip:
    """She pushes up onto all fours, brings her right foot under her, and rises on it."""
    stand = replace(STAND, wrist_l=Vec(0.29, 0.04, 0.26))
    free = _arms(stand, Vec(62, 16, 0), 25)
    down = _legs(replace(free, support=BOTH_HANDS), Vec(0.12, 0.16, -0.78), Vec(112, 0, 20), 90)
    kneeling = _legs(down, Vec(0.12, 0.16, -0.74), Vec(88, 0, 60), 65)
    stepped = replace(kneeling, ankle_r=STAND.ankle_r, foot_r=STAND.foot_r, knees=Vec(65, 0), support=Vec())
    return keyed("Get_Up_Face_Down", {
        0: _trunk(down, 0.14, 0, 88, -6, 66),
        0.2: _trunk(down, 0.14, 0, 87, -8, 62),
        0.65: _trunk(down, 0.22, -0.04, 72, -16, 35),
        1.1: _trunk(kneeling, 0.46, -0.27, 90, 8, 55),
        1.35: _trunk(replace(kneeling, ankle_r=Vec(0.2, 0.21, -0.42), foot_r=Vec(62, 12, 20), knees=Vec(65, 25)),
                     0.52, -0.28, 90, 14, 55),
        1.7: _trunk(stepped, 0.48, -0.32, 50, 16, 25),
        2.1: _trunk(_arms(replace(stepped, foot_l=Vec(70, 0, 60), knees=Vec(40, 0)), Vec(20, 24, 0), 45),
                    0.69, -0.21, 32, 8, 12),
        2.4: _trunk(replace(stand, ankle_l=Vec(0.12, 0.2, -0.3), foot_l=Vec(42, 5)), 0.84, -0.07, 12, 2, 4),
        2.75: stand,
        3.0: stand})


def from_face_up() -> Clip:
    """She sits up, draws her feet in, and rocks forwards into a squat."""
    stand = replace(STAND, wrist_l=Vec(0.31, 0.04, -0.47))
    propped = replace(_arms(stand, Vec(5, 25, 0), 20), support=BOTH_HANDS)
    down = _legs(propped, Vec(0.14, 0.08, 0.33), Vec(-55, 12), -90)
    return keyed("Get_Up_Face_Up", {
        0: _trunk(down, 0.14, -0.45, -88, 6, -66),
        0.2: _trunk(down, 0.14, -0.45, -87, 10, -56),
        0.75: _trunk(_legs(propped, Vec(0.13, 0.09, 0.18), Vec(-22, 12), -65), 0.13, -0.45, -48, 34, -2),
        1.15: _trunk(replace(propped, knees=Vec(-45, -45)), 0.14, -0.43, -22, 44, 12),
        1.6: _trunk(_arms(replace(stand, knees=Vec(-15, -15)), Vec(70, 22, 0), 35), 0.36, -0.27, 24, 36, 20),
        2.1: _trunk(_arms(stand, Vec(35, 22, 0), 40), 0.7, -0.14, 28, 12, 10),
        2.55: stand,
        2.8: stand})


def get_up_clips() -> list[Clip]:
    return [from_face_down(), from_face_up()]
