"""Lines, spheres, boxes and the like, to draw with a character. Positions are in the world."""
import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from .geometry import Array, Surface, apply, basis, linear_colour

ORANGE, BLUE = "#ff8a3d", "#3d9bff"


class Shapes:
    """Colours are '#rrggbb'. A shape whose opacity is under 1 is transparent, and casts no shadow."""

    def __init__(self) -> None:
        self.surfaces: list[Surface] = []

    def line(self, start: ArrayLike, end: ArrayLike, colour: str = ORANGE, radius: float = 0.004) -> None:
        self._lathe(start, end, [(0, 0), (0, radius), (1, radius), (1, 0)], 6, colour, 1.0).lit = False

    def path(self, points: ArrayLike, colour: str = ORANGE, radius: float = 0.004) -> None:
        for start, end in itertools.pairwise(np.asarray(points)):
            self.line(start, end, colour, radius)

    def bone(self, start: ArrayLike, end: ArrayLike, colour: str = ORANGE, radius: float = 0.02) -> None:
        self._lathe(start, end, [(0, 0), (0.18, radius), (1, 0)], 4, colour, 1.0)

    def sphere(self, centre: ArrayLike, radius: float, colour: str = BLUE, opacity: float = 0.3) -> None:
        self.capsule(centre, centre, radius, colour, opacity)

    def capsule(self, start: ArrayLike, end: ArrayLike, radius: float, colour: str = BLUE,
                opacity: float = 0.3) -> None:
        a, b = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
        length = float(np.linalg.norm(b - a))
        axis = (b - a) / length if length > 1e-9 else np.array([0.0, 1.0, 0.0])
        angles = np.linspace(0, math.pi / 2, 9)
        profile = [(-math.cos(angle), math.sin(angle)) for angle in angles]
        profile += [(length / radius + math.sin(angle), math.cos(angle)) for angle in angles]
        surface = self._lathe(a, a + axis * radius, [(along, out * radius) for along, out in profile], 32, colour,
                              opacity)
        spine = a + np.clip((surface.positions - a) @ axis, 0, length)[:, None] * axis
        surface.normals = (surface.positions - spine) / radius

    def cone(self, apex: ArrayLike, end: ArrayLike, degrees: float, colour: str = BLUE, opacity: float = 0.3) -> None:
        """Opens `degrees` to each side of the line from `apex` to `end`; its sides are as long as that line."""
        length, angle = float(np.linalg.norm(np.subtract(end, apex))), math.radians(degrees)
        self._lathe(apex, end, [(0, 0), (math.cos(angle), length * math.sin(angle))], 32, colour, opacity)

    def box(self, matrix: Array, size: ArrayLike, colour: str = ORANGE, opacity: float = 1.0) -> None:
        """A box with full edge lengths `size`, centred on the 4x4 `matrix`."""
        corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * np.asarray(size)
        faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        self._add(apply(matrix, corners), np.array(faces), colour, opacity)

    def plane(self, point: ArrayLike, normal: ArrayLike, size: float = 1.0, colour: str = BLUE,
              opacity: float = 0.3) -> None:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ basis(normal)[:2] * size / 2 + np.asarray(point)
        self._add(corners, np.array([(0, 1, 2, 3)]), colour, opacity)
        self.path(corners[[0, 1, 2, 3, 0]], colour, size / 400)

    def _lathe(self, start: ArrayLike, end: ArrayLike, profile: list[tuple[float, float]], sides: int, colour: str,
               opacity: float) -> Surface:
        """`profile` holds a fraction of the way from `start` to `end`, and a radius, for each ring."""
        axis = np.subtract(end, start)
        angles = np.arange(sides) * math.tau / sides
        circle = np.column_stack([np.cos(angles), np.sin(angles)]) @ basis(axis)[:2]
        positions = np.vstack([np.asarray(start) + axis * along + circle * radius for along, radius in profile])
        rings = np.arange(len(positions)).reshape(-1, sides)
        turned = np.roll(rings, -1, axis=1)
        quads = np.stack([rings[:-1], turned[:-1], turned[1:], rings[1:]], axis=2).reshape(-1, 4)
        return self._add(positions, quads, colour, opacity)

    def _add(self, positions: Array, quads: Array, colour: str, opacity: float) -> Surface:
        triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
        surface = Surface(positions, triangles, np.tile(linear_colour(colour), (len(positions), 1)), opacity=opacity)
        self.surfaces.append(surface)
        return surface
