"""The lights, which turn with the camera so that every view is lit alike, and the key light's shadow."""
import math

import numpy as np
from PIL import Image, ImageFilter

from .camera import Camera
from .geometry import Array, basis, unit
from .raster import rasterise

KEY = np.array([0.72, 0.67, 0.58], dtype=np.float32)
SKY = np.array([0.56, 0.58, 0.68], dtype=np.float32)
BOUNCE = np.array([0.54, 0.43, 0.40], dtype=np.float32)
RIM = np.array([0.50, 0.52, 0.56], dtype=np.float32)
TAPS = ((-1.2, 0.4), (0.4, 1.2), (1.2, -0.4), (-0.4, -1.2))


def _direction(yaw: float, pitch: float) -> Array:
    return np.asarray(Camera(yaw=yaw, pitch=pitch).axes()[2], dtype=np.float32)


class Lighting:
    def __init__(self, camera: Camera, casters: Array, resolution: int) -> None:
        """`casters` holds the corners of every triangle that casts a shadow."""
        self._key = _direction(camera.yaw - 32, 48)
        self._rim = _direction(camera.yaw + 125, 20)
        self._axes = basis(self._key).astype(np.float32)
        self._resolution = resolution
        seen = casters.reshape(-1, 3) @ self._axes.T if len(casters) else np.zeros((1, 3))
        low, high = np.nanmin(seen, axis=0), np.nanmax(seen, axis=0)
        self._texel = max(float((high - low)[:2].max()), 1e-6) * 1.15 / resolution
        self._origin = (low - 0.06 * resolution * self._texel).astype(np.float32)
        fragments = rasterise(self._to_map(casters), (resolution, resolution))
        depth = np.full(resolution * resolution, -math.inf, dtype=np.float32)
        depth[fragments.pixels] = fragments.nearness
        self._depth = depth.reshape(resolution, resolution)
        cover = Image.fromarray(np.where(self._depth > 0, 255, 0).astype(np.uint8))
        self._soft_cover = np.asarray(cover.filter(ImageFilter.GaussianBlur(resolution / 140)))

    def _to_map(self, points: Array) -> Array:
        return np.asarray((points @ self._axes.T - self._origin) / self._texel)

    def _look_up(self, table: Array, x: Array, y: Array) -> Array:
        column, row = (np.clip(values, 0, self._resolution - 1).astype(np.intp) for values in (x, y))
        return np.asarray(table.take(row * self._resolution + column))

    def ground_shadow(self, points: Array) -> Array:
        """From 0 in the light to 1 in full shadow."""
        place = self._to_map(points)
        return self._look_up(self._soft_cover, place[..., 0], place[..., 1]) / np.float32(255)

    def shade(self, colours: Array, points: Array, normals: Array, to_eye: Array) -> Array:
        x, y, depth = self._to_map(points + normals * (2.5 * self._texel)).T
        unshadowed = np.mean([self._look_up(self._depth, x + dx, y + dy) < depth + 2.5 for dx, dy in TAPS], axis=0,
                             dtype=np.float32)
        key = np.clip(normals @ self._key * 0.9 + 0.1, 0, 1) * (0.25 + 0.75 * unshadowed)
        ambient = BOUNCE + (SKY - BOUNCE) * (normals[:, 1:2] * 0.5 + 0.5)
        grazing = 1 - np.clip(np.einsum("ij,ij->i", normals, to_eye), 0, 1)
        rim = np.clip(normals @ self._rim, 0, 1) * grazing
        gloss = np.clip(np.einsum("ij,ij->i", normals, unit(to_eye + self._key)), 0, 1) ** 24 * unshadowed
        return np.asarray(colours * (ambient + key[:, None] * KEY) + (colours + 0.12) * (rim[:, None] * RIM)
                          + 0.035 * gloss[:, None])
