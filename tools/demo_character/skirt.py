"""A long skirt, on bones of its own, and the clips that try it."""
import itertools
from dataclasses import replace

from . import palette as p
from .clip import Clip, keyed
from .locomotion import STAND
from .mesh import Mesh, Vertex, Weights
from .skeleton import Bone
from .vectors import Transform, Vec, cos, sin

STRANDS, ROWS = 12, 5
BANDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0]
TRIM_BAND = 9


def _point(strand: int, down: float) -> Vec:
    """`down` runs from 0 at the belt to 1 at the hem, below the knee."""
    angle, flare = 360 * (strand + 0.5) / STRANDS, down ** 0.55
    return Vec((0.118 + 0.2 * flare) * sin(angle), 0.965 - 0.56 * down, (0.092 + 0.2 * flare) * cos(angle))


def _name(strand: int, row: int) -> str:
    return f"skirt_{strand % STRANDS + 1}_{row}" if row else "hips"


# A last bone marks each strand's end.
SKIRT_BONES = {_name(strand, row + 1): Bone(_name(strand, row), Transform(_point(strand, row / ROWS)))
               for strand in range(STRANDS) for row in range(ROWS + 1)}


def _vertex(strand: int, band: int, colour: str) -> Vertex:
    """It stays on the line of its strand's bones, so that what is drawn is what is simulated."""
    place = BANDS[band] * ROWS
    row = min(int(place + 1e-6), ROWS - 1)
    weights: Weights = {_name(strand, row + 1): 1.0}
    position = _point(strand, row / ROWS).mix(_point(strand, (row + 1) / ROWS), place - row)
    return Vertex(position, colour, tuple(weights.items()))


def add_skirt(mesh: Mesh) -> None:
    for strand, band in itertools.product(range(STRANDS), range(len(BANDS) - 1)):
        colour = p.GOLD if band == TRIM_BAND else (p.CAPE if strand % 2 else p.CAPE_DARK)
        corners = [(strand, band), (strand, band + 1), (strand + 1, band + 1), (strand + 1, band)]
        mesh.fan([_vertex(*corner, colour) for corner in corners])


def _kick() -> Clip:
    """A front kick with the right leg, to the height of the hips."""
    ready = replace(STAND, shift=Vec(0.06, -0.04, 0.02), arm_l=Vec(30, 35, 0), arm_r=Vec(-20, 40, 0),
                    hand_l=Vec(80, 10, 0), hand_r=Vec(70, 10, 0))
    chamber = replace(ready, hips=Vec(-8, 0, 0), ankle_r=Vec(0.08, 0.52, 0.25), foot_r=Vec(20, 0, 0))
    out = replace(ready, hips=Vec(-18, 0, 0), spine=Vec(6), ankle_r=Vec(0.06, 0.88, 0.78), foot_r=Vec(-60, 0, 0))
    return keyed("Kick", {0: STAND, 0.25: ready, 0.45: chamber, 0.6: out, 0.72: out, 0.95: chamber, 1.2: ready,
                          1.5: STAND})


def _sit() -> Clip:
    """Onto a seat 0.4 m high, whose front edge is 0.2 m behind her."""
    arms = replace(STAND, arm_l=Vec(25, 40, 0), arm_r=Vec(25, 40, 0), hand_l=Vec(50, 30, 0), hand_r=Vec(50, 30, 0))
    return keyed("Sit", {0: STAND, 0.6: replace(arms, shift=Vec(0, -0.2, -0.2), hips=Vec(24), spine=Vec(6)),
                         1.3: replace(arms, shift=Vec(0, -0.34, -0.34), hips=Vec(2), spine=Vec(3))})


def _lie() -> Clip:
    """Down onto her back on the floor, with one knee up."""
    arms = replace(STAND, arm_l=Vec(45, 40, 0), arm_r=Vec(45, 40, 0), foot_l=Vec(), foot_r=Vec())
    seated = replace(arms, shift=Vec(0, -0.75, -0.52), hips=Vec(-22), spine=Vec(18), chest=Vec(10))
    flat = replace(arms, shift=Vec(0, -0.78, -0.56), hips=Vec(-88), spine=Vec(2), chest=Vec(6), head=Vec(-70),
                   arm_l=Vec(-8, 45, 0), arm_r=Vec(-8, 45, 0), ankle_l=Vec(0.12, 0.09, 0.24), foot_l=Vec(-55))
    return keyed("Lie", {0: STAND, 0.7: replace(arms, shift=Vec(0, -0.38, -0.24), hips=Vec(26), spine=Vec(10)),
                         1.5: seated, 2.6: flat})


def skirt_clips() -> list[Clip]:
    return [_kick(), _sit(), _lie()]
