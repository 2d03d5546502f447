"""Idle, walk, run and jump. The gaits play in place, and their feet stay planted at the stated speeds."""
from dataclasses import dataclass, replace

from .clip import Clip, keyed
from .posing import Controls, ankle_over
from .spline import Keys, sample
from .vectors import Vec, Y, cos, sin

LEFT_FOOT, RIGHT_FOOT = Vec(0.115, 0, 0.04), Vec(0.125, 0, -0.06)
LEFT_TOES_OUT, RIGHT_TOES_OUT = 9, 20


def on_feet(controls: Controls, pitch: float = 0.0) -> Controls:
    """Puts the feet at their standing positions, with the heels raised by `pitch`."""
    return replace(controls, ankle_l=ankle_over(LEFT_FOOT, pitch, LEFT_TOES_OUT),
                   ankle_r=ankle_over(RIGHT_FOOT, pitch, RIGHT_TOES_OUT),
                   foot_l=Vec(pitch, LEFT_TOES_OUT, pitch), foot_r=Vec(pitch, RIGHT_TOES_OUT, pitch))


STAND = on_feet(Controls(shift=Vec(-0.015, -0.014, 0), hips=Vec(2, -7, -3), spine=Vec(-2, 2, 2), chest=Vec(-3, 2, 2),
                         head=Vec(0, 0, -2), arm_l=Vec(-10, 21, 8), hand_l=Vec(26, 10, 5), arm_r=Vec(-6, 16, 8),
                         hand_r=Vec(22, 10, 5)))


def _idle(time: float) -> Controls:
    angle = 360 * time / 4
    breath, late_breath, sway = sin(2 * angle), sin(2 * angle - 50), sin(angle)
    glance = sample([(0.9, Vec()), (1.35, Vec(-3, -22, 3)), (2.3, Vec(-2, -19, 4)), (2.8, Vec())], time)
    blink = sample([(2.3, Vec()), (2.4, Vec(1)), (2.55, Vec())], time)
    return replace(STAND, shift=STAND.shift + Vec(0.012 * sway, 0.003 * breath, 0), hips=STAND.hips + Vec(0, 0, sway),
                   chest=STAND.chest + Vec(-1.5 * breath, 0.15 * glance.y, -sway), eyes=blink,
                   head=STAND.head + glance + Vec(-late_breath),
                   arm_l=STAND.arm_l + Vec(0, 1.5 * late_breath), arm_r=STAND.arm_r + Vec(0, 1.5 * late_breath),
                   hand_l=STAND.hand_l + Vec(2 * late_breath), hand_r=STAND.hand_r + Vec(2 * late_breath))


@dataclass(frozen=True)
class Gait:
    """Phase 0 is the left foot's landing, and the right foot's is 0.5."""
    name: str
    speed: float
    period: float
    stance: float  # the phase at which a foot leaves the ground
    landing: Vec  # where a foot lands
    roll: Keys  # by phase: the foot's pitch
    swing: Keys  # by phase: the ankle, while it is in the air
    crouch: float
    bounce: float
    lowest: float  # the phase at which the hips are lowest
    lean: float
    twist: float
    arm: Vec
    arm_swing: float
    elbow: float
    elbow_swing: float

    def _planted(self, phase: float) -> Vec:
        return ankle_over(self.landing - Vec(0, 0, self.speed * self.period * phase), sample(self.roll, phase).x)

    def leg(self, phase: float) -> tuple[Vec, Vec]:
        """The controls of the ankle and of the foot."""
        pitch = sample(self.roll, phase).x
        if phase <= self.stance:
            return self._planted(phase), Vec(pitch, 0, max(pitch, 0))
        path = [*((at, self._planted(at)) for at in (self.stance - 0.02, self.stance)), *self.swing,
                *((1 + at, self._planted(at)) for at in (0, 0.02))]
        toes = sample([(self.stance, sample(self.roll, self.stance)), (self.stance + 0.12, Vec())], phase).x
        return sample(path, phase), Vec(pitch, 0, toes)

    def _arm(self, angle: float) -> tuple[Vec, Vec]:
        forward = -cos(angle + 10)
        return (self.arm + Vec(self.arm_swing * forward, 0, 0.2 * self.arm_swing * forward),
                Vec(self.elbow - self.elbow_swing * cos(angle - 20), 12, 8))

    def controls(self, time: float) -> Controls:
        phase = time / self.period % 1
        angle = 360 * phase
        dip, stride = 2 * (angle - 360 * self.lowest), cos(angle + 10)
        over_left = cos(angle - 180 * self.stance)
        (ankle_l, foot_l), (ankle_r, foot_r) = self.leg(phase), self.leg((phase + 0.5) % 1)
        (arm_l, hand_l), (arm_r, hand_r) = self._arm(angle), self._arm(angle + 180)
        return Controls(shift=Vec(0.014 * over_left, -self.crouch - self.bounce * cos(dip), 0.003 * self.lean),
                        hips=Vec(self.lean * 0.7, -self.twist * stride, 3.5 * over_left),
                        spine=Vec(self.lean * 0.3, self.twist * 0.9 * stride, -2.5 * over_left),
                        chest=Vec(-3 + 50 * self.bounce * cos(dip - 50), self.twist * 1.2 * stride, -2 * over_left),
                        head=Vec(self.lean * 0.2 + 45 * self.bounce * cos(dip - 90), 1.5 * stride, 0),
                        ankle_l=ankle_l, foot_l=foot_l, ankle_r=ankle_r, foot_r=foot_r,
                        arm_l=arm_l, hand_l=hand_l, arm_r=arm_r, hand_r=hand_r)


def _pitches(keys: dict[float, float]) -> Keys:
    return [(phase, Vec(pitch)) for phase, pitch in keys.items()]


WALK = Gait("Walk", speed=1.4, period=1.0, stance=0.6, landing=Vec(0.07, 0, 0.34),
            roll=_pitches({0: -20, 0.11: 0, 0.3: 0, 0.48: 25, 0.6: 58, 0.66: 60, 0.8: 12, 0.95: -17, 1: -20}),
            swing=[(0.68, Vec(0.075, 0.24, -0.31)), (0.8, Vec(0.085, 0.16, -0.02)), (0.93, Vec(0.075, 0.12, 0.29))],
            crouch=0.029, bounce=0.017, lowest=0.03, lean=3, twist=6,
            arm=Vec(-3, 18, 4), arm_swing=23, elbow=27, elbow_swing=14)
RUN = Gait("Run", speed=4.0, period=2 / 3, stance=0.275, landing=Vec(0.06, 0, 0.29),
           roll=_pitches({0: -6, 0.05: 0, 0.12: 0, 0.275: 56, 0.42: 108, 0.58: 92, 0.76: 30, 0.92: -10, 1: -6}),
           swing=[(0.39, Vec(0.07, 0.39, -0.52)), (0.55, Vec(0.08, 0.50, -0.30)), (0.71, Vec(0.085, 0.39, 0.10)),
                  (0.87, Vec(0.07, 0.22, 0.40))],
           crouch=0.056, bounce=0.036, lowest=0.12, lean=15, twist=10,
           arm=Vec(-6, 20, 8), arm_swing=47, elbow=84, elbow_swing=18)
GAITS = (WALK, RUN)

TAKE_OFF, TOUCH_DOWN, JUMP_HEIGHT = 0.2, 0.8, 0.44


def _jump() -> Clip:
    """The clip holds the whole arc. Its keys give the body's shape, and a parabola lifts it."""
    def body(drop: float, lean: float, arm: Vec, elbow: float) -> Controls:
        return replace(STAND, shift=Vec(0, -drop, -0.25 * drop), hips=Vec(lean * 0.7, -4, 0), spine=Vec(lean * 0.3),
                       chest=Vec(lean * 0.3 - 4), head=Vec(lean * 0.4 - 3), arm_l=arm, arm_r=arm,
                       hand_l=Vec(elbow, 20, 5), hand_r=Vec(elbow, 20, 5))

    tuck = replace(body(0, 6, Vec(-38, 52, 0), 40), arm_r=Vec(45, 38, -25), hand_r=Vec(70, 30, 5),
                   chest=Vec(-8, 14, 0), ankle_l=Vec(0.09, 0.46, 0.13), foot_l=Vec(35, 5, 0),
                   ankle_r=Vec(0.10, 0.40, -0.36), foot_r=Vec(100, 5, 0))
    shape = keyed("Jump", {0: STAND, 0.1: body(0.15, 26, Vec(-45, 22, 0), 30),
                           TAKE_OFF: on_feet(body(-0.035, 4, Vec(30, 28, 0), 60), 38), 0.42: tuck,
                           0.56: replace(tuck, arm_l=Vec(-25, 66, 0), arm_r=Vec(40, 55, -25), head=Vec(6)),
                           TOUCH_DOWN: on_feet(body(-0.01, 8, Vec(12, 62, 0), 30), 22),
                           0.87: body(0.16, 22, Vec(18, 40, 0), 40), 0.94: body(0.19, 28, Vec(20, 28, 0), 50),
                           1.3: STAND})

    def controls(time: float) -> Controls:
        key = shape.controls(time)
        flight = (time - TAKE_OFF) / (TOUCH_DOWN - TAKE_OFF)
        if not 0 < flight < 1:
            return on_feet(key, key.foot_l.x)
        lift = Y * (4 * JUMP_HEIGHT * flight * (1 - flight))
        return replace(key, shift=key.shift + lift, ankle_l=key.ankle_l + lift, ankle_r=key.ankle_r + lift)

    return replace(shape, controls=controls)


def locomotion_clips() -> list[Clip]:
    return [Clip("Idle", 4.0, _idle, fps=20), *(Clip(gait.name, gait.period, gait.controls) for gait in GAITS), _jump()]
