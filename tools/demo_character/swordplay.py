"""Drawing, holding, swinging and aiming the sword."""
from dataclasses import replace

from .clip import Clip, keyed
from .locomotion import RIGHT_FOOT, RIGHT_TOES_OUT, STAND
from .posing import ankle_over
from .vectors import Vec, Y, Z, euler

DRAWN = Vec(0, 0.52, 1)
GUARD = replace(STAND, arm_r=Vec(2, 24, -22), hand_r=Vec(58, 0, 5), draw=DRAWN)


def _switch() -> Clip:
    """The hand closes on the hilt at 0.3 s, and the point clears the scabbard at 0.55 s."""
    reach = replace(STAND, chest=Vec(8, 30, 0), head=Vec(12, 16, 0), arm_r=Vec(45, 8, 55), hand_r=Vec(55, 60, 0),
                    arm_l=Vec(-35, 28, 10), hand_l=Vec(70, 10, 0), draw=Vec(1, 0, 0))
    clear = replace(reach, chest=Vec(0, 6, 0), head=Vec(2, 4, 0), arm_r=Vec(70, 35, 15), hand_r=Vec(55, 75, 0),
                    draw=Vec(1, 0.52, 0))
    flourish = replace(GUARD, chest=Vec(-7, -16, -3), head=Vec(-6, -12, 0), arm_r=Vec(76, 22, -36),
                       hand_r=Vec(32, 12, 22), arm_l=Vec(-25, 32, 5), hand_l=Vec(50, 10, 0))
    return keyed("Switch", {0: STAND, 0.28: reach, 0.33: reach, 0.55: clear, 0.76: flourish,
                            0.9: replace(flourish, arm_r=Vec(70, 24, -40), hand_r=Vec(38, 8, 18)), 1.3: GUARD})


def _attack() -> Clip:
    """A lunging cut from over the right shoulder. The hit window is from 0.33 s to 0.46 s."""
    def step(ahead: float, lift: float) -> Vec:
        return ankle_over(RIGHT_FOOT + Vec(0, 0, ahead), 0, RIGHT_TOES_OUT) + Y * lift

    raised = replace(GUARD, shift=Vec(0.03, -0.03, -0.02), hips=Vec(-2, -18, 0), spine=Vec(-5, -10, 0),
                     chest=Vec(-9, -22, -6), head=Vec(0, -8, 0), arm_r=Vec(112, 34, -32), hand_r=Vec(62, -25, 5),
                     arm_l=Vec(55, 25, 15), hand_l=Vec(55, 40, 0), ankle_r=step(0.06, 0.07))
    cut = replace(GUARD, shift=Vec(0, -0.11, 0.17), hips=Vec(10, 12, 0), spine=Vec(5, 6, 0), chest=Vec(5, 10, 6),
                  head=Vec(6, 2, 0), arm_r=Vec(98, 8, -12), hand_r=Vec(14, 30, 28), arm_l=Vec(-20, 35, 0),
                  hand_l=Vec(60, 20, 0), ankle_r=step(0.5, 0))
    through = replace(cut, shift=Vec(0, -0.15, 0.21), hips=Vec(15, 20, 0), spine=Vec(7, 9, 0), chest=Vec(8, 18, 8),
                      head=Vec(10, 8, 0), arm_r=Vec(62, 0, 12), hand_r=Vec(8, 40, 42), arm_l=Vec(-50, 38, 0),
                      hand_l=Vec(35, 20, 0))
    back = replace(GUARD, shift=Vec(0.02, -0.05, 0.08), hips=Vec(7, 4, 0), arm_r=Vec(28, 16, -8),
                   hand_r=Vec(38, 15, 20), ankle_r=step(0.24, 0.06))
    return keyed("Attack", {0: GUARD, 0.22: raised,
                            0.29: replace(raised, arm_r=Vec(126, 32, -30), ankle_r=step(0.22, 0.09)),
                            0.39: cut, 0.47: through, 0.62: replace(through, arm_r=Vec(58, 0, 14)), 0.82: back,
                            1.0: GUARD})


def _aim(name: str, down: float, left: float) -> Clip:
    """The sword points where she looks. The spine does most of the turning, so that the poses blend well."""
    return keyed(name, dict.fromkeys((0.0, 1.0), replace(
        GUARD, spine=Vec(0.2 * down, 13 + 0.35 * left, 0), chest=Vec(0.3 * down - 2, 16 + 0.45 * left, 0),
        head=Vec(0.85 * down, left, 0), arm_r=Vec(74 - 0.55 * down, 0, -24 + 0.2 * left), hand_r=Vec(12, 0, 53),
        arm_l=Vec(-28, 28, 5), hand_l=Vec(75, 10, 0), blade=euler(Vec(down, left, 0)).rotate(Z))))


def swordplay_clips() -> list[Clip]:
    switch = _switch()
    sheathe = Clip("Sheathe", switch.duration, lambda time: switch.controls(switch.duration - time))
    return [switch, sheathe, keyed("Guard", dict.fromkeys((0.0, 1.0), GUARD)), _attack(), _aim("Aim_Center", 0, 0),
            _aim("Aim_Up", -45, 0), _aim("Aim_Down", 45, 0), _aim("Aim_Left", 0, 60), _aim("Aim_Right", 0, -60)]
