"""The hair: a cap, a fringe of separate locks, and the ponytail."""
from typing import Sequence

from . import palette as p
from .face import HEAD
from .mesh import Mesh, Ring, Skin, ring, shares
from .skeleton import PONYTAIL
from .spline import sample, through
from .vectors import Vec, X, cos, sin

SKULL = Vec(0, 1.535, -0.004)
# By azimuth from the front: the elevation at which the cap ends.
HAIRLINE = [(0, Vec(38)), (45, Vec(30)), (75, Vec(-5)), (100, Vec(-12)), (130, Vec(-42)), (180, Vec(-52))]
# Each lock: its half-width, its colour, and its path as azimuth, elevation and lift off the cap.
FRINGE = [
    (0.040, p.HAIR_LIGHT, [(25, 68, -0.008), (8, 47, 0.02), (-16, 25, 0.02), (-38, 8, 0.014)]),
    (0.036, p.HAIR, [(10, 74, -0.008), (-28, 52, 0.018), (-50, 24, 0.022), (-62, -6, 0.014)]),
    (0.026, p.HAIR, [(28, 62, -0.008), (20, 42, 0.014), (9, 22, 0.012), (-4, 4, 0.002)]),
    (0.032, p.HAIR_LIGHT, [(24, 66, -0.008), (42, 47, 0.018), (52, 24, 0.021), (55, 2, 0.014)]),
    (0.028, p.HAIR, [(50, 62, -0.008), (70, 28, 0.016), (72, -14, 0.014), (64, -50, 0.045)]),
    (0.028, p.HAIR, [(-45, 66, -0.008), (-72, 30, 0.014), (-73, -14, 0.014), (-64, -50, 0.045)]),
    (0.011, p.HAIR_LIGHT, [(20, 70, -0.005), (25, 72, 0.03), (-10, 66, 0.052), (-30, 54, 0.05)]),
]


def _on_skull(azimuth: float, elevation: float, lift: float = 0.0) -> Vec:
    return SKULL + Vec((0.143 + lift) * sin(azimuth) * cos(elevation), (0.142 + lift) * sin(elevation),
                       (0.143 + lift) * cos(azimuth) * cos(elevation))


def _cap(mesh: Mesh) -> None:
    """Its ridges run from the hairline to the ponytail, as combed hair does."""
    def row(up: float, sunk: float = 0.0) -> Ring:
        points = []
        for step in range(24):
            azimuth = step * 15 - 180
            edge = _on_skull(azimuth, sample(HAIRLINE, abs(azimuth)).x) - SKULL
            direction = edge.mix(PONYTAIL[0] - SKULL, up).unit()
            points.append(SKULL + direction * (0.141 + 0.007 * (step % 2) * (up > 0) - sunk))
        return points

    mesh.loft([p.HAIR_DARK, row(0, 0.04), row(0), p.HAIR, *map(row, (0.18, 0.34, 0.48, 0.62, 0.8, 1.0))], HEAD)


def _swell(fraction: float) -> float:
    return sample([(0, Vec(0.5)), (0.38, Vec(1)), (0.75, Vec(0.68)), (1.0, Vec(0)), (1.1, Vec(-0.4))], fraction).x


def _lock(mesh: Mesh, half_width: float, colour: str, path: Sequence[Vec]) -> None:
    def at(fraction: float) -> Vec:
        return _on_skull(*through(path, fraction))

    rings = []
    for step in range(8):
        fraction = step / 7
        forward = (at(fraction + 0.02) - at(fraction - 0.02)).unit()
        out, size = (at(fraction) - SKULL).across(forward), half_width * _swell(fraction)
        rings.append(ring(at(fraction), out * (size * 0.42), forward.cross(out) * size, 4))
    mesh.loft([colour, *rings], HEAD)


def _tail_frame(fraction: float) -> tuple[Vec, Vec]:
    """The ponytail's centre, and the direction away from the body there."""
    forward = (through(PONYTAIL, fraction + 0.03) - through(PONYTAIL, fraction - 0.03)).unit()
    return through(PONYTAIL, fraction), X.cross(forward)


def _tail_skin() -> Skin:
    count = len(PONYTAIL) - 1
    stops = [(-0.02, "head")] + [((index + 0.45) / count, f"hair_{index + 1}") for index in range(count)]
    spine = [(step / 100, through(PONYTAIL, step / 100)) for step in range(101)]
    return lambda point: shares(min(spine, key=lambda each: round((each[1] - point).length(), 9))[0], stops)


def _ponytail(mesh: Mesh) -> None:
    skin = _tail_skin()
    # Each strand: its colour, its radius, how far along it ends, and where it lies round the middle one.
    strands = [(p.HAIR, 0.058, 1.0, 0, 0.0), (p.HAIR_LIGHT, 0.036, 0.80, 0, 0.040), (p.HAIR, 0.036, 0.66, 85, 0.046),
               (p.HAIR_LIGHT, 0.034, 0.88, -80, 0.042), (p.HAIR_DARK, 0.034, 0.74, 170, 0.034)]
    for colour, radius, end, angle, spread in strands:
        rings = []
        for step in range(12):
            fraction = step / 11
            centre, out = _tail_frame(fraction * end)
            apart = spread * (min(0.2 + fraction * 2.6, 1) + 0.45 * fraction ** 4)
            size = radius * _swell(fraction) * min(0.75 + fraction * 2, 1)
            rings.append(ring(centre + (out * cos(angle) + X * sin(angle)) * apart, out * (size * 0.85), X * size, 6))
        mesh.loft([colour, *rings], skin)
    forward = (PONYTAIL[0] - SKULL).unit()
    out = X.cross(forward)
    band = [(-0.035, 0.04), (-0.02, 0.04), (0.008, 0.036), (0.008, 0.0)]
    mesh.loft([p.GOLD, *(ring(PONYTAIL[0] + forward * ahead, out * radius, X * radius, 8) for ahead, radius in band)],
              HEAD)


def add_hair(mesh: Mesh) -> None:
    _cap(mesh)
    for half_width, colour, path in FRINGE:
        _lock(mesh, half_width, colour, [Vec(*point) for point in path])
    _ponytail(mesh)
