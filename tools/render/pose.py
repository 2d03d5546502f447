"""Poses: from a file's own clips, or from the output of `lissom run` and `lissom pose`."""
import difflib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .geometry import Array, Surface, from_columns, unit
from .gltf import Json, RenderError
from .model import Model


@dataclass
class Pose:
    """A world matrix for each of the model's nodes. `frame` is the line of `lissom run` that it came from."""
    model: Model
    world: Array
    time: float = 0.0
    curves: Mapping[str, float] = field(default_factory=dict)
    frame: Json = field(default_factory=dict)

    def matrix(self, bone: str) -> Array:
        return np.asarray(self.world[find(bone, self.model.names, "bone")])

    def point(self, bone: str, offset: ArrayLike = (0, 0, 0)) -> Array:
        """A point in the world, `offset` metres along the bone's own axes whatever their scale."""
        matrix = self.matrix(bone)
        return np.asarray(matrix[:3, 3] + np.asarray(offset) @ unit(matrix[:3, :3].T))

    def surfaces(self) -> list[Surface]:
        return [part.posed(self.world, self.curves) for part in self.model.parts]

    def bone_ends(self) -> list[tuple[Array, Array]]:
        """A segment from each bone to its parent: the skins' joints, or every node where there is no skin."""
        bones = self.model.joints or set(self.model.order)
        return [(self.world[parent, :3, 3], self.world[bone, :3, 3])
                for bone in sorted(bones) if (parent := self.model.parents[bone]) in bones]

    def points(self) -> Array:
        """The points that a camera should keep in view."""
        return np.vstack([surface.positions for surface in self.surfaces()] or [self.world[:, :3, 3]])


def find(name: str, names: list[str], kind: str) -> int:
    if name not in names:
        nearest = difflib.get_close_matches(name, names, 1, 0.0)
        raise RenderError(f'no {kind} "{name}"' + (f'; did you mean "{nearest[0]}"?' if nearest else ""))
    return names.index(name)


def _chain(model: Model, local: Mapping[int, Array], given: Mapping[int, Array]) -> Array:
    world = np.tile(np.eye(4), (len(model.nodes), 1, 1))
    for node in model.order:
        parent, own = model.parents[node], local.get(node, model.rest[node])
        world[node] = given[node] if node in given else own if parent < 0 else world[parent] @ own
    return world


def rest_pose(model: Model) -> Pose:
    return Pose(model, _chain(model, {}, {}))


def _animation(model: Model, clip: str) -> Json:
    return model.document.all("animations")[find(clip, model.clips, "clip")]


def clip_duration(model: Model, clip: str) -> float:
    return max(float(model.document.accessor(sampler["input"])[-1, 0])
               for sampler in _animation(model, clip)["samplers"])


def _sample(model: Model, sampler: Json, time: float, is_rotation: bool) -> Array:
    times = model.document.accessor(sampler["input"])[:, 0]
    kind = sampler.get("interpolation", "LINEAR")
    keys = model.document.accessor(sampler["output"]).reshape(len(times), 3 if kind == "CUBICSPLINE" else 1, -1)
    values = keys[:, keys.shape[1] // 2]
    key = int(np.searchsorted(times, time, side="right")) - 1
    if key < 0 or key == len(times) - 1 or kind == "STEP":
        return np.asarray(values[max(key, 0)])
    span = times[key + 1] - times[key]
    t, a, b = (time - times[key]) / span, values[key], values[key + 1]
    if kind == "CUBICSPLINE":
        tangents = span * t * (1 - t) * ((1 - t) * keys[key, 2] - t * keys[key + 1, 0])
        return np.asarray(a + (b - a) * t * t * (3 - 2 * t) + tangents)
    return np.asarray(a + ((-b if is_rotation and a @ b < 0 else b) - a) * t)


def clip_pose(model: Model, clip: str, time: float, source: Model | None = None) -> Pose:
    """The clip is the model's own, or else that of `source`, a file whose bones have the same names."""
    source = source or model
    animation = _animation(source, clip)
    animated: dict[int, dict[str, Array]] = {}
    curves: dict[str, float] = {}
    for channel in animation["channels"]:
        node, path = channel["target"].get("node"), channel["target"]["path"]
        if node is None or (node := model.index.get(source.names[node])) is None:
            continue
        value = _sample(source, animation["samplers"][channel["sampler"]], time, path == "rotation")
        if path == "weights":
            curves.update(zip(model.morph_curves(node), value))
        else:
            animated.setdefault(node, {})[path] = value
    local = {node: model.local(node, values) for node, values in animated.items()}
    return Pose(model, _chain(model, local, {}), time, curves)


def frame_pose(model: Model, frame: Json) -> Pose:
    """Nodes that the frame leaves out follow their parents."""
    given = {model.index[name]: from_columns(matrix) for name, matrix in frame["bones"].items() if name in model.index}
    if not given:
        raise RenderError(f"{model.document.path}: it has none of the run's bones")
    world = _chain(model, {}, given)
    if "transform" in frame:
        world = from_columns(frame["transform"]) @ world
    return Pose(model, world, frame.get("time", 0.0), frame.get("curves", {}), frame)


def read_run(model: Model, path: str | Path) -> list[Pose]:
    """A pose for each line that `lissom run` or `lissom pose` wrote."""
    poses = []
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            try:
                poses.append(frame_pose(model, json.loads(line)))
            except (ValueError, KeyError, TypeError) as error:
                raise RenderError(f"{path}:{number}: not a frame of `lissom run`") from error
    if not poses:
        raise RenderError(f"{path}: no frames")
    return poses
