"""A skinned mesh, built by joining rings of points."""
import itertools
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Sequence

from .skeleton import other_side
from .vectors import Transform, Vec, X, Y, Z, cos, ramp, sin

Weights = dict[str, float]
Skin = Callable[[Vec], Weights]
Ring = Sequence[Vec]


@dataclass(frozen=True)
class Vertex:
    position: Vec
    colour: str
    weights: tuple[tuple[str, float], ...]

    def mirrored(self) -> "Vertex":
        return replace(self, position=self.position.mirrored(),
                       weights=tuple((other_side(bone), weight) for bone, weight in self.weights))


def rigid(bone: str) -> Skin:
    return lambda _: {bone: 1.0}


def shares(value: float, stops: Sequence[tuple[float, str]]) -> Weights:
    """Skin weights: each bone has full weight at its own position, and blends into the next bone."""
    weights = {stops[0][1]: 1.0}
    for (start, _), (end, bone) in itertools.pairwise(stops):
        amount = ramp(value, start, end)
        weights = {name: weight * (1 - amount) for name, weight in weights.items()}
        weights[bone] = weights.get(bone, 0.0) + amount
    return weights


def along(axis: Vec, *stops: tuple[float, str]) -> Skin:
    return lambda point: shares(point.dot(axis), stops)


def ring(centre: Vec, u: Vec, v: Vec, sides: int, phase: float = 0.0) -> Ring:
    """An ellipse with half-axes `u` and `v`. Lofts face outwards when they advance along u x v."""
    angles = [(side + phase) * 360 / sides for side in range(sides)]
    return [centre + u * cos(angle) + v * sin(angle) for angle in angles]


def level(y: float, half_width: float, half_depth: float, x: float = 0.0, z: float = 0.0, sides: int = 12) -> Ring:
    """A horizontal ring, for lofts that go up."""
    return ring(Vec(x, y, z), Z * half_depth, X * half_width, sides)


@dataclass
class Mesh:
    """Faceted triangles, and smooth ones."""
    faceted: list[tuple[Vertex, ...]] = field(default_factory=list)
    smooth: list[tuple[Vertex, ...]] = field(default_factory=list)

    def polygon(self, points: Ring, colour: str, skin: Skin, smooth: bool = False) -> None:
        self.fan([Vertex(point, colour, tuple(skin(point).items())) for point in points], smooth)

    def fan(self, vertices: Sequence[Vertex], smooth: bool = False) -> None:
        for b, c in itertools.pairwise(vertices[1:]):
            if (b.position - vertices[0].position).cross(c.position - vertices[0].position).length() > 1e-10:
                (self.smooth if smooth else self.faceted).append((vertices[0], b, c))

    def loft(self, parts: Sequence[Ring | str], skin: Skin, smooth: bool = False, closed: bool = True) -> None:
        """`parts` are rings, and colours: each colour holds from the ring before it to the next colour."""
        colour = ""
        last: Ring = []
        for part in parts:
            if isinstance(part, str):
                colour = part
                continue
            for side in range(len(last) - (not closed)):
                after = (side + 1) % len(part)
                quad = [last[side], last[after], part[after], part[side]]
                # The diagonals mirror each other across the body.
                self.polygon(quad if quad[0].x + quad[1].x > 0 else quad[1:] + quad[:1], colour, skin, smooth)
            last = part

    def ball(self, centre: Vec, radii: Vec, colour: str, skin: Skin, sides: int = 8) -> None:
        latitudes = [-90 + 180 * row / (sides // 2 + 1) for row in range(sides // 2 + 2)]
        self.loft([colour, *(level(centre.y + radii.y * sin(angle), radii.x * cos(angle), radii.z * cos(angle),
                                   centre.x, centre.z, sides) for angle in latitudes)], skin)

    def block(self, place: Transform, half: Vec, colour: str, skin: Skin) -> None:
        """A box with bevelled edges."""
        bevel = 0.45 * min(half)

        def outline(y: float, inset: float) -> Ring:
            x, z = half.x - inset, half.z - inset
            cut = bevel - inset / 2
            corner = [Vec(x - cut, 0, z), Vec(x, 0, z - cut), Vec(x, 0, cut - z), Vec(x - cut, 0, -z)]
            return [place.apply(point * sign + Y * y) for sign in (1, -1) for point in corner]

        bottom, top = outline(-half.y, bevel), outline(half.y, bevel)
        self.loft([colour, bottom, outline(bevel - half.y, 0), outline(half.y - bevel, 0), top], skin)
        self.polygon(top, colour, skin)
        self.polygon(bottom[::-1], colour, skin)

    @contextmanager
    def both_sides(self) -> Iterator[None]:
        """What is built for the left side inside this block is repeated on the right."""
        starts = [(triangles, len(triangles)) for triangles in (self.faceted, self.smooth)]
        yield
        for triangles, start in starts:
            triangles += [tuple(vertex.mirrored() for vertex in reversed(each)) for each in triangles[start:]]
