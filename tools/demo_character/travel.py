"""Makes a clip from a route: the feet follow planned footsteps, and the body blends standing, walking and running."""
import bisect
import math
from dataclasses import replace

from .clip import Clip
from .footsteps import LEFT, RIGHT, Footstep, effort, plan
from .locomotion import RUN, STAND, WALK, Gait
from .posing import Controls, ankle_over, on_ground
from .route import Route
from .skeleton import BONES
from .spline import sample
from .vectors import Vec, X, Y, Z, ease, euler, mix, ramp, sin, turn

LONGEST_LEG = 0.765  # metres from hip to ankle, with the knee all but straight
# The foot's pitch in a step on the spot. Here and below, a step's stance is from 0 to 1, and its swing from 1 to 2.
SHUFFLE_ROLL = [(0.7, Vec()), (1.0, Vec(14)), (1.25, Vec(20)), (1.8, Vec(2)), (2.0, Vec())]


def _gait_step(gait: Gait, part: float) -> Vec:
    """The foot's pitch, its height, and the share of the stride that it has covered."""
    phase = part * gait.stance if part <= 1 else mix(gait.stance, 1, part - 1)
    ankle, foot = gait.leg(phase)
    ground = ankle - ankle_over(gait.landing, foot.x)
    return Vec(foot.x, max(ground.y, 0), ground.z / (gait.speed * gait.period) + phase)


def _shuffle_step(part: float) -> Vec:
    swing = max(part - 1, 0)
    return Vec(sample(SHUFFLE_ROLL, part).x, 0.045 * sin(180 * swing), ease(swing))


class _Traveller:
    def __init__(self, route: Route, first: int) -> None:
        self.route = route
        steps = plan(route, first)
        self.steps = {side: [step for step in steps if step.side == side] for side in (LEFT, RIGHT)}
        self.phases = self._phases(steps)

    @staticmethod
    def _phases(steps: list[Footstep]) -> list[tuple[float, Vec]]:
        """The gait's phase by time: whole as the left foot lands, and half way as the right does."""
        keys: list[tuple[float, Vec]] = []
        phase = 0.0
        for before, step in zip(steps, steps[1:]):
            phase = math.floor(phase) + (1 if step.side == LEFT else 0.5 if phase % 1 == 0 else 1.5)
            if step.land - before.land > 0.7:
                phase += 1
                keys.append((step.land - 0.6, Vec(phase - 0.6)))
            keys.append((step.land, Vec(phase)))
        return keys[1:] if keys[0][0] == keys[1][0] else keys

    def _weights(self, time: float) -> tuple[float, float]:
        """How much of the walk replaces standing, and how much of the run replaces that."""
        speed = effort(self.route, time)
        return ease(ramp(speed, 0, WALK.speed)), ease(ramp(speed, WALK.speed, RUN.speed))

    def _shape(self, part: float, time: float) -> Vec:
        walking, running = self._weights(time)
        return _shuffle_step(part).mix(_gait_step(WALK, part), walking).mix(_gait_step(RUN, part), running)

    def _foot(self, side: int, time: float) -> tuple[Vec, float, float, float]:
        """In the world: the foot's place, its yaw and its pitch. Last comes how far it is through its swing."""
        steps = self.steps[side]
        index = bisect.bisect_right([step.land for step in steps], time)
        last = steps[index - 1]
        lift = steps[index].lift if index < len(steps) else math.inf
        if time <= lift:
            rolling = min(lift - last.land, WALK.stance * WALK.period)
            part = min((time - last.land) / rolling, 0.5) + max(0.5 - (lift - time) / rolling, 0)
            return last.place, last.yaw, self._shape(part, time).x, 0.0
        coming = steps[index]
        swing = ramp(time, lift, coming.land)
        _, height, covered = self._shape(1 + swing, mix(lift, coming.land, 0.5))
        stride = (coming.place - last.place).length()
        height = max(height, 0.03 * sin(180 * swing))
        covered *= ease(ramp(swing, 0, 0.04))  # The foot rises before it travels.
        wide = coming.detour * sin(180 * swing) ** 2
        return (last.place.mix(coming.place, covered) + Y * (height * mix(0.5, 1, ramp(stride, 0, 0.3))) + wide,
                mix(last.yaw, coming.yaw, ease(swing)), self._shape(1 + swing, time).x, swing)

    def controls(self, time: float) -> Controls:
        route = self.route
        walking, running = self._weights(time)
        phase, yaw = sample(self.phases, time).x % 1, route.yaw(time)
        body = STAND.mix(WALK.controls(phase * WALK.period), walking).mix(RUN.controls(phase * RUN.period), running)
        body = replace(body, root=route.position(time), heading=Vec(0, yaw))
        sway = twist = 0.0
        for side, stand in ((LEFT, STAND.foot_l), (RIGHT, STAND.foot_r)):
            place, foot_yaw, pitch, swing = self._foot(side, time)
            body = on_ground(body, side, place, foot_yaw, pitch, place.y)
            sway -= side * 0.035 * sin(180 * swing) ** 2 * (1 - walking)
            twist += 0.3 * (foot_yaw - yaw - side * stand.y * (1 - walking))
        # She leans into her acceleration, and looks into a turn before her body follows.
        push = turn(Y, -yaw).rotate(route.acceleration(time))
        lean = Vec(2.2 * push.z if push.z > 0 else 1.6 * push.z, 0, -2.2 * push.x)
        look = 55 * math.tanh((route.yaw(time + 0.3) - yaw) / 55) * ease(ramp(time, 0, 0.2))
        arms = Y * (1.2 * push.length() + 0.04 * abs(route.turn_rate(time)))
        return replace(body, shift=body.shift + X * sway - Y * (0.008 * push.length() + 0.2 * abs(sway)),
                       hips=body.hips + lean * 0.7 + Y * twist,
                       spine=body.spine + lean * 0.3 + Y * (0.2 * look - twist / 2),
                       chest=body.chest + Y * (0.25 * look - twist / 2), head=body.head + lean * 0.25 + Y * look,
                       arm_l=body.arm_l + arms, arm_r=body.arm_r + arms)


def _overreach(controls: Controls) -> float:
    """How far the hips must sink for both feet to reach their places."""
    hips, sink = BONES["hips"].rest.position, 0.0
    for thigh, ankle in (("thigh_l", controls.ankle_l), ("thigh_r", controls.ankle_r.mirrored())):
        leg = hips + controls.shift + euler(controls.hips).rotate(BONES[thigh].rest.position - hips) - ankle
        sink = max(sink, leg.y - math.sqrt(max(LONGEST_LEG ** 2 - leg.x ** 2 - leg.z ** 2, 0.25)))
    return sink


def travel(name: str, route: Route, first: int = LEFT, fps: int = 60) -> Clip:
    """A clip that follows `route` on planted feet. `first` is as for `plan`."""
    traveller = _Traveller(route, first)
    frames = [traveller.controls(frame / fps) for frame in range(round(route.duration * fps) + 1)]
    sinks = [_overreach(frame) for frame in frames]
    reach = round(0.2 * fps)

    def controls(time: float) -> Controls:
        frame = round(time * fps)
        # The hips ease into each dip and out of it.
        sink = max(sinks[near] * ease(1 - abs(near - frame) / reach)
                   for near in range(max(frame - reach, 0), min(frame + reach + 1, len(frames))))
        return replace(frames[frame], shift=frames[frame].shift - Y * sink)

    return Clip(name, (len(frames) - 1) / fps, controls, fps)


def travelling(name: str, gait: Gait) -> Clip:
    """One lap of a gait, with root motion."""
    return Clip(name, gait.period, lambda time: replace(gait.controls(time), root=Z * (gait.speed * time)))
