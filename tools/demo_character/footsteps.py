"""Plans footsteps along a route: when each foot lifts and lands, and where."""
import math
from dataclasses import dataclass

from .locomotion import LEFT_FOOT, LEFT_TOES_OUT, RIGHT_FOOT, RIGHT_TOES_OUT, RUN, WALK
from .route import Route
from .vectors import Vec, X, Y, ease, mix, ramp, turn

LEFT, RIGHT = 1, -1  # the sign of a foot's X
TICK = 1 / 120
LONG_AGO = -10.0
STANDING = {LEFT: (LEFT_FOOT, LEFT_TOES_OUT), RIGHT: (RIGHT_FOOT.mirrored(), -RIGHT_TOES_OUT)}
NARROWEST = 0.11  # metres between the feet, across the body
PASSING = 0.16  # metres between the feet as one swings past the other


@dataclass(frozen=True)
class Footstep:
    side: int
    lift: float
    land: float
    place: Vec  # in the world, under the ankle of the flat foot
    yaw: float
    detour: Vec = Vec()  # how far the swing bows outwards, to pass the other leg


def effort(route: Route, time: float) -> float:
    """The speed whose gait suits the moment. Hard braking looks like a run, even as the speed passes through zero."""
    return math.hypot(route.speed(time), 0.3 * route.acceleration(time).length())


def _running(route: Route, time: float) -> float:
    return ramp(effort(route, time), WALK.speed, RUN.speed)


def _period(route: Route, time: float) -> float:
    """Seconds for a step of each foot. Steps are quicker in turns, and while the speed changes."""
    steady = mix(mix(0.9, WALK.period, ramp(route.speed(time), 0, WALK.speed)), RUN.period, _running(route, time))
    return steady / (1 + 0.0018 * abs(route.turn_rate(time)) + 0.02 * route.acceleration(time).length())


def _leaves(route: Route, point: Vec, distance: float, start: float, end: float) -> float:
    """When the root is first further than `distance` from `point`; at the latest, `end`."""
    while start < end and (route.position(start) - point).length() < distance + 1e-6:
        start += TICK
    return min(start, end)


def _spot(route: Route, side: int, land: float) -> tuple[Vec, float]:
    """A foot lands where the body will pass over it, or where it will stand if the body is about to stop."""
    lead = mix(WALK.landing.z, RUN.landing.z, _running(route, land))
    over = _leaves(route, route.position(land), lead, land, land + WALK.landing.z / WALK.speed)
    rest = next((over + ahead / 20 for ahead in range(8) if route.at_rest(over + ahead / 20)), None)
    if rest is not None and (route.position(rest) - route.position(over)).length() < 0.1 \
            and abs(route.yaw(rest) - route.yaw(over)) < 20:
        over = rest
    striding = ease(ramp(route.speed(over), 0, 1))
    offset, toes_out = STANDING[side]
    offset = offset.mix(X * (side * mix(WALK.landing.x, RUN.landing.x, _running(route, over))), striding)
    # A foot lands outside a bend and ahead of a stop, so that the leg pushes the right way.
    brace = Vec() if over == rest else route.acceleration(over) * -0.014
    return (route.position(over) + turn(Y, route.yaw(over)).rotate(offset) + brace,
            route.yaw(over) + toes_out * (1 - striding))


def _step(route: Route, last: Footstep, other: Footstep, land: float) -> Footstep:
    place, yaw = _spot(route, last.side, land)
    outwards = turn(Y, (yaw + other.yaw) / 2).rotate(X) * last.side
    if not route.at_rest(land + 0.6):
        place += outwards * max(NARROWEST - (place - other.place).dot(outwards), 0)
    running = _running(route, land - 0.2)
    swing = mix(1 - WALK.stance, 1 - RUN.stance, running) * _period(route, land - 0.2)
    walk_trail, run_trail = (gait.speed * gait.period * gait.stance - gait.landing.z for gait in (WALK, RUN))
    earliest = max(last.land + 0.15, land - 0.6)
    lift = _leaves(route, last.place, mix(walk_trail, run_trail, running), earliest, max(land - swing, earliest))
    outwards = turn(Y, (last.yaw + yaw) / 2).rotate(X) * last.side
    gap = (last.place.mix(place, 0.5) - other.place).dot(outwards)
    return Footstep(last.side, lift, land, place, yaw, outwards * min(max(PASSING - gap, 0), 0.12))


def plan(route: Route, first: int = LEFT) -> list[Footstep]:
    """The steps of both feet, in the order that they land. The first two are where the feet begin.

    On a route that begins in motion, the foot `first` lands at time 0. From rest it moves first, unless she turns the
    other way.
    """
    moving = route.speed(0) > 0
    half = _period(route, -1) / 2
    steps = [Footstep(side, LONG_AGO, land, *_spot(route, side, land)) if moving
             else Footstep(side, LONG_AGO, LONG_AGO, STANDING[side][0], STANDING[side][1])
             for side, land in ((first, -2 * half), (-first, -half))]
    land = 0.0
    while land < route.duration + 1:
        settled = all(route.at_rest(time) and (_spot(route, step.side, time)[0] - step.place).length() < 1e-4
                      for step in steps[-2:] for time in (land - 0.2, land))
        if settled or steps[-1].land == LONG_AGO:
            while land < route.duration and route.at_rest(land):
                land += TICK
            if land >= route.duration:
                break
            turning = route.yaw(land + 0.5) - route.yaw(land)
            side = first if abs(turning) < 5 else LEFT if turning > 0 else RIGHT
            land += 0.55 * _period(route, land + 0.3)
        else:
            side = -steps[-1].side
        last, other = (next(step for step in reversed(steps) if step.side == each) for each in (side, -side))
        steps.append(_step(route, last, other, land))
        land += _period(route, land + 0.2 if land > 0 else -1) / 2
    return steps
