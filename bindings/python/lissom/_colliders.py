"""The ways to make a WorldCollider."""
from __future__ import annotations

import numpy as np

import lissom

from ._elements import Numbers
from .enums import WorldShape


class ColliderShapes:
    """All are in world space. `friction` is from 0 to 10, and the character that has `owner` passes through."""

    @staticmethod
    def plane(point: Numbers, normal: Numbers, *, friction: float = 0.5, owner: int = 0) -> lissom.WorldCollider:
        """Bodies stay on the side that the normal points to."""
        return lissom.WorldCollider(point, WorldShape.PLANE, owner, normal, friction=friction)

    @staticmethod
    def sphere(center: Numbers, radius: float, *, friction: float = 0.5, owner: int = 0) -> lissom.WorldCollider:
        return lissom.WorldCollider(center, WorldShape.SPHERE, owner, radius=radius, friction=friction)

    @staticmethod
    def capsule(a: Numbers, b: Numbers, radius: float, *, friction: float = 0.5,
                owner: int = 0) -> lissom.WorldCollider:
        start, end = np.asarray(a, np.float64), np.asarray(b, np.float64)
        return lissom.WorldCollider((start + end) / 2, WorldShape.CAPSULE, owner, (end - start) / 2, radius,
                                    friction=friction)

    @staticmethod
    def box(center: Numbers, size: Numbers, rotation: Numbers = (0, 0, 0, 1), *, friction: float = 0.5,
            owner: int = 0) -> lissom.WorldCollider:
        """`size` is the full edge lengths."""
        return lissom.WorldCollider(center, WorldShape.BOX, owner, np.asarray(size) / 2, 0, rotation, friction)
