"""A clip: controls as a function of time."""
from dataclasses import dataclass, fields
from typing import Callable

from .posing import Controls
from .spline import sample


@dataclass(frozen=True)
class Clip:
    name: str
    duration: float
    controls: Callable[[float], Controls]
    fps: int = 60

    def times(self) -> list[float]:
        steps = max(round(self.duration * self.fps), 1)
        return [self.duration * step / steps for step in range(steps + 1)]


def keyed(name: str, keys: dict[float, Controls]) -> Clip:
    """A clip that eases through key poses, given by time."""
    tracks = [[(time, getattr(key, each.name)) for time, key in keys.items()] for each in fields(Controls)]
    return Clip(name, max(keys), lambda time: Controls(*(sample(track, time) for track in tracks)))
