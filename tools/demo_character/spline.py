"""Smooth curves through keys, for strands of hair and for motion alike."""
import bisect
from typing import Sequence

from .vectors import Vec

Keys = Sequence[tuple[float, Vec]]


def _slope(keys: Keys, index: int) -> Vec:
    """The tangent is zero at the ends and at each local extremum, so that the curve never overshoots a key."""
    if index in (0, len(keys) - 1):
        return Vec()
    before, after = ((keys[at + 1][1] - keys[at][1]) * (1 / (keys[at + 1][0] - keys[at][0]))
                     for at in (index - 1, index))
    return Vec(*(2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in zip(before, after)))


def sample(keys: Keys, time: float) -> Vec:
    index = bisect.bisect_right([key[0] for key in keys], time) - 1
    if index < 0 or index == len(keys) - 1:
        return keys[max(index, 0)][1]
    (start, a), (end, b) = keys[index], keys[index + 1]
    t = (time - start) / (end - start)
    bend = (_slope(keys, index) * (1 - t) - _slope(keys, index + 1) * t) * (t * (1 - t) * (end - start))
    return a.mix(b, t * t * (3 - 2 * t)) + bend


def through(points: Sequence[Vec], fraction: float) -> Vec:
    """A point on a curve through `points`, from the first at 0 to the last at 1."""
    padded = [points[0].mix(points[1], -1), *points, points[-1].mix(points[-2], -1)]
    return sample(list(enumerate(padded)), 1 + fraction * (len(points) - 1))
