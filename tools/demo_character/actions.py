"""A lunge and a vault: keyed moves that travel, with the hips and the feet keyed in the world."""
from dataclasses import replace

from .clip import Clip, keyed
from .footsteps import LEFT, RIGHT, STANDING
from .locomotion import STAND
from .posing import Controls, on_ground
from .skeleton import BONES
from .spline import Keys, sample
from .swordplay import GUARD
from .vectors import Vec, Y, Z

# By time: the place under the flat foot's ankle, then its pitch and yaw.
FootKeys = dict[float, tuple[Vec, float, float]]

LUNGE_LENGTH = 1.4
LEDGE = Vec(0, 0.9, 1.0)  # the middle of the edge that the vault climbs
VAULT_END = LEDGE + Z * 0.5
VAULT_WRIST = LEDGE + Vec(0.17, 0.04, 0.03)


def _in_world(shape: Clip, root: Keys, feet: dict[int, FootKeys], floors: tuple[float, ...] = (0,)) -> Clip:
    """`shape` gives the hips' shift and the wrist's place in the world. `floors` are the heights that she stands on."""
    def controls(time: float) -> Controls:
        key, origin = shape.controls(time), sample(root, time)
        key = replace(key, root=origin, shift=key.shift - origin, wrist_l=key.wrist_l - origin)
        for side, keys in feet.items():
            place = sample([(at, each[0]) for at, each in keys.items()], time)
            pitch, yaw, _ = sample([(at, Vec(*each[1:])) for at, each in keys.items()], time)
            key = on_ground(key, side, place, yaw, pitch, min(abs(place.y - floor) for floor in floors))
        return key

    return replace(shape, controls=controls)


def _standing(side: int, origin: Vec = Vec(), pitch: float = 0.0) -> tuple[Vec, float, float]:
    return origin + STANDING[side][0], pitch, STANDING[side][1]


def lunge() -> Clip:
    """A leaping thrust. Both feet are in the air from 0.34 to 0.5 s, and the point is furthest out at 0.56 s."""
    end = Z * LUNGE_LENGTH
    coil = replace(GUARD, shift=Vec(0.03, -0.11, 0.05), hips=Vec(14, -22, 0), spine=Vec(4, -8, 0), chest=Vec(0, -14, 0),
                   head=Vec(2, -3, 0), arm_r=Vec(-32, 30, -8), hand_r=Vec(108, 0, 20), arm_l=Vec(52, 22, 12),
                   hand_l=Vec(62, 30, 0))
    leap = replace(coil, shift=Vec(0, -0.06, 0.62), hips=Vec(18, 4, 0), spine=Vec(4, 0, 0), chest=Vec(0, -4, 0),
                   arm_r=Vec(18, 22, -6), hand_r=Vec(88, 0, 35), arm_l=Vec(15, 35, 0))
    thrust = replace(GUARD, shift=Vec(-0.02, -0.2, 1.2), hips=Vec(16, 30, 0), spine=Vec(4, 10, 0), chest=Vec(2, 14, 4),
                     head=Vec(2, 3, 0), arm_r=Vec(101, 0, -54), hand_r=Vec(6, 0, 58), arm_l=Vec(-55, 42, 0),
                     hand_l=Vec(30, 20, 0))
    shape = keyed("Lunge", {0: GUARD, 0.2: coil, 0.39: leap, 0.56: thrust,
                            0.74: replace(thrust, shift=Vec(-0.04, -0.22, 1.25), arm_r=Vec(99, 0, -54)),
                            1.02: replace(GUARD, shift=Vec(-0.05, -0.06, 1.35), hips=Vec(8, 6, 0),
                                          arm_r=Vec(30, 18, -22), hand_r=Vec(48, 0, 20)),
                            1.3: replace(GUARD, shift=GUARD.shift + end)})
    behind = Vec(0.13, 0, 0.72)
    return _in_world(shape, [(0.14, Vec()), (0.39, Z * 0.66), (0.56, end)], {
        LEFT: {0.2: _standing(LEFT), 0.33: _standing(LEFT, pitch=48), 0.43: (Vec(0.12, 0.13, 0.36), 62, 18),
               0.55: (behind, 38, 30), 0.8: (behind, 44, 30), 0.95: (Vec(0.14, 0.07, 1.08), 28, 18),
               1.14: _standing(LEFT, end)},
        RIGHT: {0.06: _standing(RIGHT), 0.16: _standing(RIGHT, pitch=24), 0.36: (Vec(-0.12, 0.2, 0.75), 8, -12),
                0.51: _standing(RIGHT, end, -14), 0.57: _standing(RIGHT, end)}})


def vault() -> Clip:
    """Onto a ledge. She takes off at 0.52 s, has her left hand on the edge from 0.7 to 0.9 s, and stands up on top."""
    def body(hips: Vec, lean: float, roll: float, arm_l: Vec, arm_r: Vec, hold: float = 0.0) -> Controls:
        return replace(STAND, shift=hips - BONES["hips"].rest.position, hips=Vec(lean * 0.65, -0.4 * roll, -roll * 0.5),
                       spine=Vec(lean * 0.2, 0, -roll * 0.25), chest=Vec(lean * 0.15, 0, -roll * 0.25),
                       head=Vec(lean * 0.3), arm_l=arm_l, arm_r=arm_r, hand_l=Vec(35, 30, 0), hand_r=Vec(45, 15, 5),
                       wrist_l=VAULT_WRIST, support=Vec(hold))

    stand = replace(STAND, wrist_l=VAULT_WRIST)
    # The hand comes down from above, so that it also clears a ledge that is higher than this one.
    take_off = replace(body(Vec(0.02, 0.91, 0.5), 24, 2, Vec(70, 30, -25), Vec(25, 45, -10)), hand_l=Vec(85, 30, 0),
                       wrist_l=VAULT_WRIST + Vec(0, 0.5, -0.15))
    shape = keyed("Vault", {
        0: stand,
        0.36: body(Vec(0.02, 0.76, 0.28), 26, 0, Vec(-35, 22, 0), Vec(-30, 30, 0)),
        0.52: take_off,
        0.7: body(Vec(-0.02, 1.13, 0.69), 52, 16, Vec(95, 12, 0), Vec(55, 60, -20), 1),
        0.9: body(Vec(-0.07, 1.28, 0.83), 70, 28, Vec(55, 12, 0), Vec(35, 72, -20), 1),
        1.04: body(Vec(-0.12, 1.4, 1.02), 64, 20, Vec(40, 22, 0), Vec(30, 66, -15)),
        1.2: body(Vec(-0.1, 1.52, 1.26), 42, 8, Vec(5, 28, 0), Vec(22, 42, -5)),
        1.45: body(Vec(0.02, 1.73, 1.46), 12, 0, Vec(-12, 24, 5), Vec(2, 22, 5)),
        1.8: replace(stand, shift=STAND.shift + VAULT_END)})
    spring, step = Vec(0.08, 0, 0.42), LEDGE + Vec(-0.33, 0, 0.14)
    # A warp keeps pace with the root's rise. That pauses as the hand lands, so a warp to another height eases out.
    root = [(0.04, Vec()), (0.32, Z * 0.3), (0.48, Z * 0.46), (0.7, Vec(0, 0.42, 0.72)), (0.71, Vec(0, 0.42, 0.735)),
            (0.92, LEDGE + Z * 0.04), (1.45, VAULT_END)]
    return _in_world(shape, root, {
        LEFT: {0.02: _standing(LEFT), 0.08: _standing(LEFT, pitch=14), 0.19: (Vec(0.1, 0.06, 0.24), 8, 6),
               0.31: (spring, -10, 4), 0.36: (spring, 0, 4), 0.41: (spring, 0, 4), 0.52: (spring, 46, 4),
               0.7: (Vec(0.04, 0.36, 0.3), 75, 0), 0.88: (Vec(0, 0.6, 0.31), 85, 0),
               1.04: (Vec(0.04, 0.92, 0.61), 85, 0), 1.16: (Vec(0.08, 1.02, 1.1), 40, 4),
               1.33: _standing(LEFT, VAULT_END)},
        RIGHT: {0.2: _standing(RIGHT), 0.38: _standing(RIGHT, pitch=42), 0.54: (Vec(-0.2, 0.25, 0.3), 55, -25),
                0.7: (Vec(-0.42, 0.72, 0.58), 40, -48), 0.81: (Vec(-0.44, 0.97, 0.9), 14, -44), 0.92: (step, 0, -35),
                1.2: (step, 0, -35), 1.38: (step, 32, -35), 1.52: (step + Vec(0.1, 0.05, 0.16), 20, -27),
                1.68: _standing(RIGHT, VAULT_END)}}, (0, LEDGE.dot(Y)))
