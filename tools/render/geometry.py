"""Array types, and the little linear algebra that the renderer needs."""
from dataclasses import dataclass
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass
class Surface:
    """Triangles with one material. Colours are linear RGB, one for each vertex."""
    positions: Array
    triangles: Array
    colours: Array
    normals: Array | None = None
    uvs: Array | None = None
    texture: Array | None = None
    opacity: float = 1.0
    lit: bool = True


def unit(vectors: ArrayLike) -> Array:
    values = np.asarray(vectors)
    lengths = np.sqrt(np.einsum("...i,...i", values, values))[..., None]
    return np.asarray(values / np.maximum(lengths, 1e-20))


def apply(matrix: Array, points: ArrayLike) -> Array:
    return np.asarray(np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3])


def from_columns(numbers: Sequence[float]) -> Array:
    return np.array(numbers, dtype=float).reshape(4, 4).T


def compose(translation: Array, rotation: Array, scale: Array) -> Array:
    x, y, z, w = unit(rotation)
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                               [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                               [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]) * scale
    matrix[:3, 3] = translation
    return matrix


def basis(direction: ArrayLike) -> Array:
    """Rows: right, up and `direction`, with up as near to +Y as it can be."""
    forward = unit(np.asarray(direction, dtype=float))
    right = unit(np.cross([0, 1, 0] if abs(forward[1]) < 0.9999 else [0, 0, -1], forward))
    return np.array([right, np.cross(forward, right), forward])


def linear_colour(text: str) -> Array:
    """Turns '#rrggbb' into linear RGB."""
    return np.array([(int(text[at:at + 2], 16) / 255) ** 2.2 for at in (1, 3, 5)], dtype=np.float32)
