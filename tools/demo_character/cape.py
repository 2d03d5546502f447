"""The cape, and the mantle that it hangs from."""
import itertools

from . import palette as p
from .mesh import Mesh, Ring, Vertex, Weights, level, rigid
from .skeleton import CAPE_BONES, CAPE_COLUMNS, cape_point
from .vectors import Vec, Y, Z, ramp

COLUMNS = 12
ROWS = [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.89, 0.94, 1.0]
TRIM_ROW = 7
THICKNESS = 0.008


def _weights(across: float, down: float) -> Weights:
    side = ramp(abs(across), 0, CAPE_COLUMNS["l"])
    place = min(down * CAPE_BONES + 0.5, CAPE_BONES)
    weights: Weights = {}
    for column, share in (("m", 1 - side), ("l" if across > 0 else "r", side)):
        for row in range(CAPE_BONES + 1):
            bone = f"cape_{column}_{row}" if row else "chest"
            weights[bone] = weights.get(bone, 0.0) + share * max(1 - abs(place - row), 0)
    return weights


def _vertex(column: int, row: int, colour: str, inside: bool) -> Vertex:
    across, down = 2 * column / COLUMNS - 1, ROWS[row]
    pleat = 0.018 * down ** 0.7 * (1 if column % 2 else -0.5)
    on_edge = column in (0, COLUMNS) or row == len(ROWS) - 1
    position = (cape_point(across, down) + Z * (pleat + THICKNESS * (inside and not on_edge))
                + Y * (0.09 * down * down * (abs(across) ** 1.5 - 0.4)))
    return Vertex(position, colour, tuple(_weights(across, down).items()))


def _mantle(mesh: Mesh) -> None:
    def draped(y: float, half_width: float, half_depth: float, dip: float) -> Ring:
        """Lower in front and behind than over the shoulders, and deeper behind, where it covers the cape."""
        return [point - Y * (dip * (1 - abs(point.x / half_width))) - Z * (0.045 * ramp(point.z, -0.04, -0.15))
                for point in level(y, half_width, half_depth, z=0.003, sides=16)]

    def skin(point: Vec) -> Weights:
        arm = 0.3 * ramp(abs(point.x), 0.12, 0.22)
        return {"chest": 1 - arm, "shoulder_l" if point.x > 0 else "shoulder_r": arm}

    mesh.loft([p.GOLD, draped(1.262, 0.218, 0.134, 0.065), draped(1.278, 0.212, 0.131, 0.065),
               p.CAPE, draped(1.322, 0.178, 0.113, 0.055), draped(1.345, 0.08, 0.075, 0.03)], skin)
    mesh.loft([p.CAPE_DARK, draped(1.33, 0.08, 0.078, 0.03), draped(1.355, 0.102, 0.098, 0.035),
               p.CAPE, draped(1.385, 0.092, 0.09, 0.035), p.CAPE_DARK, draped(1.38, 0.065, 0.062, 0.025),
               draped(1.33, 0.03, 0.03, 0)], rigid("chest"))
    mesh.ball(Vec(0, 1.27, 0.116), Vec(0.027, 0.027, 0.013), p.GOLD, rigid("chest"))
    mesh.ball(Vec(0, 1.271, 0.126), Vec(0.014, 0.015, 0.009), p.HAIR, rigid("chest"), sides=6)


def add_cape(mesh: Mesh) -> None:
    for column, row in itertools.product(range(COLUMNS), range(len(ROWS) - 1)):
        corners = [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]
        if column < COLUMNS // 2:
            corners = corners[1:] + corners[:1]
        mesh.fan([_vertex(*corner, p.GOLD if row == TRIM_ROW else p.CAPE, False) for corner in corners])
        mesh.fan([_vertex(*corner, p.LINING, True) for corner in corners[:1] + corners[:0:-1]])
    _mantle(mesh)
