"""The head, and the features that are laid on it like decals."""
import math
from typing import Callable

from . import palette as p
from .mesh import Mesh, Ring, Vertex, rigid, ring
from .spline import sample
from .vectors import Vec, X, Z, cos

HEAD = rigid("head")
# By height: the half-width, and the z of the front and of the back.
PROFILE = [(1.372, Vec(0.0, 0.07, 0.07)), (1.378, Vec(0.032, 0.098, 0.03)), (1.398, Vec(0.072, 0.114, -0.02)),
           (1.43, Vec(0.106, 0.123, -0.07)), (1.47, Vec(0.124, 0.126, -0.105)), (1.53, Vec(0.129, 0.126, -0.12)),
           (1.59, Vec(0.12, 0.116, -0.115)), (1.635, Vec(0.08, 0.075, -0.08)), (1.655, Vec(0.0, 0.0, 0.0))]
SQUARENESS = 2.35  # 2 would be an ellipse; more flattens the face
SIDES = 24
EYE_X, EYE_Y, EYE_WIDTH = 0.056, 1.492, 0.029
Curve = Callable[[float], float]


def _outline(y: float) -> Ring:
    half_width, front, back = sample(PROFILE, y)

    def squared(value: float) -> float:
        return math.copysign(abs(round(value, 9)) ** (2 / SQUARENESS), value)

    return [Vec(half_width * squared(point.x), y, (front + back) / 2 + (front - back) / 2 * squared(point.z))
            for point in ring(Vec(), Z, X, SIDES)]


def _on_face(x: float, y: float, layer: float) -> Vec:
    half_width, front, back = sample(PROFILE, y)
    bulge = (1 - abs(x / half_width) ** SQUARENESS) ** (1 / SQUARENESS)
    return Vec(x, y, (front + back) / 2 + (front - back) / 2 * bulge + 0.0007 * (layer + 1))


def _patch(mesh: Mesh, x: float, half_width: float, lower: Curve, upper: Curve, colour: str, layer: int) -> None:
    """Fills between two curves, which give heights for -1 to 1 across the patch."""
    steps = [-cos(18 * step) for step in range(11)]
    rows = [[_on_face(x + half_width * step, lower(step) + (upper(step) - lower(step)) * up, layer) for step in steps]
            for up in (0, 0.5, 1)]
    mesh.loft([colour, *rows], HEAD, smooth=True, closed=False)


def _dome(across: float, power: float = 1.0) -> float:
    return math.pow(max(1 - across * across, 0), power / 2)


def _lower_lid(across: float) -> float:
    return EYE_Y - 0.006 + 0.004 * across - 0.017 * _dome(across, 1.2)


def _upper_lid(across: float) -> float:
    return _lower_lid(across) + 0.044 * _dome(across, 0.9)


def _disc(mesh: Mesh, x: float, y: float, half_width: float, half_height: float, colour: str, layer: int) -> None:
    """An ellipse, cut off by the lids."""
    def edge(sign: int) -> Curve:
        def height(across: float) -> float:
            in_eye = (x + half_width * across) / EYE_WIDTH
            return min(max(EYE_Y + y + sign * half_height * _dome(across), _lower_lid(in_eye)), _upper_lid(in_eye))
        return height

    _patch(mesh, EYE_X + x, half_width, edge(-1), edge(1), colour, layer)


def add_eyes(mesh: Mesh) -> None:
    with mesh.both_sides():
        _patch(mesh, EYE_X, EYE_WIDTH, _lower_lid, _upper_lid, p.WHITE, 0)
        _disc(mesh, -0.003, 0.001, 0.0185, 0.023, p.IRIS, 1)
        _disc(mesh, -0.003, -0.009, 0.0125, 0.010, p.IRIS_LIGHT, 2)
        _disc(mesh, -0.003, 0.003, 0.0095, 0.013, p.PUPIL, 3)
        _disc(mesh, 0.004, 0.010, 0.0052, 0.0056, p.WHITE, 4)
        _patch(mesh, EYE_X + 0.001, EYE_WIDTH + 0.003, lambda across: _upper_lid(across) - 0.002,
               lambda across: _upper_lid(across) + 0.004 + 0.0035 * across + 0.009 * max(across, 0) ** 8, p.LASH, 5)


def blink(vertex: Vertex) -> Vec:
    """How far a vertex of the eyes moves when they shut: the lashes come down, and the rest folds under them."""
    x, y, _ = vertex.position
    across = (abs(x) - EYE_X) / EYE_WIDTH
    shut = _lower_lid(across) + 0.008 * _dome(across)
    if vertex.colour == p.LASH:
        shut += y - _upper_lid((abs(x) - EYE_X - 0.001) / (EYE_WIDTH + 0.003))
    return _on_face(x, shut, 0) - _on_face(x, y, 0)


def _ear(mesh: Mesh) -> None:
    rim = [Vec(0.115, 1.455, 0.012), Vec(0.15, 1.468, -0.012), Vec(0.196, 1.535, -0.05), Vec(0.12, 1.512, 0.008)]
    hollow, back = Vec(0.138, 1.488, -0.008), Vec(0.12, 1.485, -0.035)
    for start, end in zip(rim, rim[1:] + rim[:1]):
        inner = [point.mix(hollow, 0.4) + Vec(0.003, 0, 0.005) for point in (start, end)]
        mesh.polygon([start, end, inner[1], inner[0]], p.SKIN, HEAD)
        mesh.polygon([*inner, hollow], p.BLUSH, HEAD)
        mesh.polygon([end, start, back], p.SKIN, HEAD)


def add_head(mesh: Mesh) -> None:
    heights = [1.372, 1.378, 1.387, 1.398, 1.413, 1.43, 1.45, 1.47, 1.50, 1.53, 1.59, 1.635, 1.655]
    mesh.loft([p.SKIN, *map(_outline, heights)], HEAD, smooth=True)

    def smile(across: float) -> float:
        return 1.4225 + 0.0055 * across * across + 0.0015 * across

    def brow(across: float) -> float:
        return 1.540 + 0.003 * across - 0.006 * (across - 0.15) ** 2

    _patch(mesh, 0.001, 0.021, lambda across: smile(across) - 0.001 - 0.004 * _dome(across, 2), smile, p.LIPS, 0)
    with mesh.both_sides():
        _ear(mesh)
        _patch(mesh, 0.059, 0.029, brow, lambda across: brow(across) + 0.0052 - 0.0035 * across, p.BROW, 0)
        _patch(mesh, 0.076, 0.017, lambda across: 1.454 - 0.008 * _dome(across),
               lambda across: 1.454 + 0.008 * _dome(across), p.BLUSH, 0)
        tip, wing = _on_face(0, 1.455, 0) + Z * 0.013, _on_face(0.011, 1.451, -2)
        mesh.polygon([_on_face(0, 1.485, -2), tip, wing], p.SKIN, HEAD)
        mesh.polygon([_on_face(0, 1.444, -2), wing, tip], p.BLUSH, HEAD)
