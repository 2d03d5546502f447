"""Draws one picture: backdrop, ground, opaque surfaces, transparent surfaces, then overlays."""
import math
from dataclasses import dataclass
from typing import Sequence

import numpy as np
from PIL import Image

from .camera import Camera
from .geometry import Array, Surface, linear_colour, unit
from .lighting import Lighting
from .pose import Pose
from .raster import barycentric_planes, rasterise
from .shapes import Shapes


@dataclass(frozen=True)
class Style:
    size: tuple[int, int] = (300, 400)
    samples: int = 2  # along each side of a pixel
    bones: bool = False
    ground: float | None = 0.0  # its height
    sky_colour: str = "#c9dcec"
    haze_colour: str = "#f1ece4"
    ground_colour: str = "#e2dacd"


class _Layer:
    """What the camera sees of some surfaces, with a value in each array for each covered sample."""

    def __init__(self, surfaces: Sequence[Surface], camera: Camera, size: tuple[int, int]) -> None:
        corners = _corners(surfaces)
        screen = camera.project(corners.reshape(-1, 3), size).reshape(-1, 3, 3)
        fragments = rasterise(screen, size)
        self.pixels, self.nearness, seen = fragments.pixels, fragments.nearness, fragments.triangles
        planes = (barycentric_planes(screen) * screen[:, :, 2:])[seen]
        y, x = np.divmod(self.pixels, size[0])
        weights = planes[:, :, 0] * (x + 0.5)[:, None] + planes[:, :, 1] * (y + 0.5)[:, None] + planes[:, :, 2]
        weights = (weights / self.nearness[:, None]).astype(np.float32)[:, None, :]

        eye = camera.eye()
        face_normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        face_normals *= np.sign(np.einsum("ti,ti->t", face_normals, eye - corners[:, 0]))[:, None]
        normals = np.vstack([np.zeros((len(s.triangles), 3, 3)) if s.normals is None else s.normals[s.triangles]
                             for s in surfaces])
        agreement = np.einsum("tci,ti->t", normals, face_normals)[:, None, None]
        normals = np.where(agreement == 0, face_normals[:, None], normals * np.sign(agreement))
        colours = np.vstack([s.colours[s.triangles] for s in surfaces])
        uvs = np.vstack([np.zeros((len(s.triangles), 3, 2)) if s.uvs is None else s.uvs[s.triangles] for s in surfaces])
        values = (weights @ np.concatenate([corners, normals, colours, uvs], axis=2).astype(np.float32)[seen])[:, 0]
        self.points, self.normals, self.colours = values[:, :3], unit(values[:, 3:6]), values[:, 6:9]
        self.to_eye = unit(eye.astype(np.float32) - self.points)

        owners = np.repeat(np.arange(len(surfaces)), [len(s.triangles) for s in surfaces])[seen]
        self.opacity = np.array([s.opacity for s in surfaces], dtype=np.float32)[owners]
        self.lit = np.array([s.lit for s in surfaces])[owners]
        for owner, surface in enumerate(surfaces):
            if surface.texture is not None:
                own = np.flatnonzero(owners == owner)
                shape = surface.texture.shape[1::-1]
                column, row = (np.floor(values[own, 9:] * shape).astype(int) % shape).T
                self.colours[own] *= surface.texture[row, column]

    def shaded(self, lighting: Lighting) -> Array:
        lit = lighting.shade(self.colours, self.points, self.normals, self.to_eye)
        return _encode(np.where(self.lit[:, None], lit, self.colours))


def _corners(surfaces: Sequence[Surface]) -> Array:
    return np.vstack([np.zeros((0, 3, 3))] + [surface.positions[surface.triangles] for surface in surfaces])


def _encode(linear: Array) -> Array:
    return np.asarray(np.clip(linear, 0, 1) ** np.float32(1 / 2.2) * 255 + 0.5, dtype=np.uint8)


def _backdrop(camera: Camera, style: Style, lighting: Lighting) -> Array:
    rays, eye = camera.rays(style.size), camera.eye().astype(np.float32)
    haze = linear_colour(style.haze_colour)
    sky = haze + (linear_colour(style.sky_colour) - haze) * np.clip(rays[..., 1:2] * 5 + 0.6, 0, 1)
    if style.ground is None or eye[1] <= style.ground:
        return np.asarray(sky)
    points = eye + rays * ((style.ground - eye[1]) / np.minimum(rays[..., 1:2], -1e-4))
    cell = 2.0 ** round(math.log2(camera.height / 4.5))
    lines = np.zeros(rays.shape[:2], dtype=np.float32)
    for axis in (0, 2):
        cells = points[..., axis] / cell
        per_pixel = np.hypot(*np.gradient(cells)) + 1e-6
        coverage = np.clip(1.1 - np.abs(cells - np.round(cells)) / per_pixel, 0, 1)
        lines = np.maximum(lines, coverage * np.clip(1 - 3 * per_pixel, 0, 1))
    ground = linear_colour(style.ground_colour) * (1 - 0.2 * lines[..., None])
    ground *= 1 - lighting.ground_shadow(points)[..., None] * np.array([0.46, 0.42, 0.30], dtype=np.float32)
    away = (points - np.asarray(camera.target, dtype=np.float32))[..., ::2] / (1.7 * camera.height)
    return np.asarray(sky + (ground - sky) / (1 + np.einsum("...i,...i", away, away)[..., None] ** 2))


def _skeleton(pose: Pose, camera: Camera) -> Shapes:
    shapes = Shapes()
    for start, end in pose.bone_ends():
        if (length := float(np.linalg.norm(end - start))) > 1e-6:
            shapes.bone(start, end, radius=min(0.12 * length, 0.011 * camera.height))
    return shapes


def render(poses: Pose | Sequence[Pose], camera: Camera, style: Style = Style(), shapes: Shapes | None = None,
           on_top: Shapes | None = None) -> Image.Image:
    """Draws any number of poses. `shapes` share their space; `on_top` shows through everything."""
    surfaces = list(shapes.surfaces) if shapes else []
    front = list(on_top.surfaces) if on_top else []
    for pose in [poses] if isinstance(poses, Pose) else poses:
        surfaces += pose.surfaces() or _skeleton(pose, camera).surfaces
        if style.bones and pose.model.parts:
            front += _skeleton(pose, camera).surfaces
    solid = [surface for surface in surfaces if surface.opacity >= 1]
    size = (style.size[0] * style.samples, style.size[1] * style.samples)
    lighting = Lighting(camera, _corners(solid), min(max(size), 1024))
    backdrop = Image.fromarray(_encode(_backdrop(camera, style, lighting))).resize(size, Image.NEAREST)
    picture = np.array(backdrop).reshape(-1, 3)
    nearest = np.zeros(len(picture))
    if solid:
        layer = _Layer(solid, camera, size)
        picture[layer.pixels], nearest[layer.pixels] = layer.shaded(lighting), layer.nearness
    for glass in (surface for surface in surfaces if surface.opacity < 1):
        _blend(picture, _Layer([glass], camera, size), lighting, nearest)
    if front:
        _blend(picture, _Layer(front, camera, size), Lighting(camera, _corners([]), 2), np.zeros(len(picture)))
    return Image.fromarray(picture.reshape(size[1], size[0], 3)).reduce(style.samples)


def _blend(picture: Array, layer: _Layer, lighting: Lighting, nearest: Array) -> None:
    """Transparent surfaces are more opaque at grazing angles, which outlines them."""
    grazing = 1 - np.abs(np.einsum("ij,ij->i", layer.normals, layer.to_eye))
    alpha = (np.minimum(layer.opacity * (0.7 + 2 * grazing ** 3) + layer.opacity ** 4, 1)
             * (layer.nearness > nearest[layer.pixels]))[:, None]
    picture[layer.pixels] = picture[layer.pixels] * (1 - alpha) + layer.shaded(lighting) * alpha
