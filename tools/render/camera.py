"""A perspective camera, and framing for a series of poses."""
import math
from dataclasses import dataclass
from typing import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .geometry import Array, basis
from .pose import Pose

# Yaw and pitch in degrees, for a character that faces +Z.
VIEWS = {"quarter": (-35.0, 10.0), "front": (0.0, 6.0), "side": (-90.0, 6.0), "left": (90.0, 6.0),
         "back": (180.0, 8.0), "behind": (-140.0, 14.0), "top": (0.0, 89.0)}
# The distance to the target divided by the height of the view there. A long lens distorts less.
LENS = 2.6


@dataclass
class Camera:
    """Looks at `target` from `yaw` degrees around +Y (0 is from +Z), and sees `height` metres there."""
    target: ArrayLike = (0.0, 0.9, 0.0)
    height: float = 2.2
    yaw: float = VIEWS["quarter"][0]
    pitch: float = VIEWS["quarter"][1]

    def axes(self) -> Array:
        """Rows: right, up, and towards the camera."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        return basis([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])

    def eye(self) -> Array:
        return np.asarray(np.asarray(self.target) + self.axes()[2] * self.height * LENS)

    def project(self, points: ArrayLike, size: tuple[int, int]) -> Array:
        """Pixel x, pixel y and 1 / depth, which is negative behind the camera."""
        view = (np.asarray(points) - self.eye()) @ self.axes().T
        nearness = 1 / np.where(view[:, 2] < -0.02 * self.height, -view[:, 2], -1.0)
        scale = nearness * LENS * size[1]
        return np.column_stack([size[0] / 2 + view[:, 0] * scale, size[1] / 2 - view[:, 1] * scale, nearness])

    def rays(self, size: tuple[int, int]) -> Array:
        """The direction through each pixel, scaled to a depth of 1."""
        right, up, back = self.axes().astype(np.float32)
        x, y = ((np.arange(count, dtype=np.float32) + 0.5 - count / 2) / (LENS * size[1]) for count in size)
        return np.asarray(x[None, :, None] * right - y[:, None, None] * up - back)


def frame_cameras(poses: Sequence[Pose], view: tuple[float, float] = VIEWS["quarter"], aspect: float = 0.75,
                  follow: bool = True, zoom: float = 1.0) -> list[Camera]:
    """A camera for each pose, all at one distance that keeps every pose in view.

    With `follow` they travel over the ground with the character; without, they stand still.
    """
    anchors = [_anchor(pose) if follow else np.zeros(3) for pose in poses]
    step = max(1, len(poses) // 48)
    points = np.vstack([pose.points() - anchor for pose, anchor in zip(poses[::step], anchors[::step])])
    axes = Camera(yaw=view[0], pitch=view[1]).axes()
    seen = points @ axes.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    x, y, z = (seen - centre).T
    height = float(np.max(2.3 * np.maximum(np.abs(x) / aspect, np.abs(y)) + z / LENS))
    return [Camera(anchor + centre @ axes, max(height, 1e-6) / zoom, *view) for anchor in anchors]


def _anchor(pose: Pose) -> Array:
    """The ground under the character's transform, or else under its first bone that branches."""
    if "transform" in pose.frame:
        return np.array([pose.frame["transform"][12], 0.0, pose.frame["transform"][14]])
    model = pose.model
    bones = [node for node in model.order if node in model.joints] or model.order
    hips = next((bone for bone in bones if len(model.nodes[bone].get("children", [])) > 1), bones[0])
    return np.asarray(pose.world[hips, :3, 3] * [1, 0, 1])
