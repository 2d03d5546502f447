"""Where the root goes: a path, from a speed and a heading over time."""
from .spline import sample
from .vectors import Vec, Y, Z, turn

Profile = dict[float, float]
RATE = 60  # samples a second
MARGIN = 2  # seconds that the path runs on before its start and after its end


class Route:
    """Speeds are m/s along the heading. Headings and facings are degrees to the left of +Z. Each eases between keys.

    Without `facing` she faces along the heading.
    """

    def __init__(self, speed: Profile, heading: Profile | None = None, facing: Profile | None = None) -> None:
        heading = heading or {0: 0}
        self.duration = max(*speed, *heading, *(facing or ()))
        self._speed, self._heading, self._facing = ([(time, Vec(value)) for time, value in profile.items()]
                                                    for profile in (speed, heading, facing or heading))
        places = [Vec()]
        for index in range(round((self.duration + 2 * MARGIN) * RATE)):
            places.append(places[-1] + self.velocity((index + 0.5) / RATE - MARGIN) * (1 / RATE))
        self._places = [place - places[MARGIN * RATE] for place in places]

    def position(self, time: float) -> Vec:
        at = (time + MARGIN) * RATE
        index = min(max(int(at), 0), len(self._places) - 2)
        return self._places[index].mix(self._places[index + 1], at - index)

    def speed(self, time: float) -> float:
        return abs(sample(self._speed, time).x)

    def velocity(self, time: float) -> Vec:
        return turn(Y, sample(self._heading, time).x).rotate(Z) * sample(self._speed, time).x

    def acceleration(self, time: float) -> Vec:
        """The mean over a fifth of a second, since a body cannot lean at once."""
        return (self.position(time + 0.1) + self.position(time - 0.1) - self.position(time) * 2) * 100

    def yaw(self, time: float) -> float:
        return sample(self._facing, time).x

    def turn_rate(self, time: float) -> float:
        return (self.yaw(time + 0.05) - self.yaw(time - 0.05)) * 10

    def at_rest(self, time: float) -> bool:
        return self.speed(time) < 1e-6 and abs(self.yaw(time + 1e-3) - self.yaw(time)) < 1e-6
