"""Graphs, skeletons, models and poses: what Python adds to their generated methods."""
from __future__ import annotations

import ctypes as c
from functools import cached_property

from . import _methods as generated
from . import _raw as raw
from .context import Context
from .structs import BoneInfo, ParameterInfo

__all__ = ["Graph", "LeaderPose", "Model", "Pose", "Skeleton"]


class Skeleton(generated.SkeletonMethods):
    """Bones, their rest pose, and skins. Wherever a bone's index is taken, so is its name."""

    @cached_property
    def bones(self) -> tuple[BoneInfo, ...]:
        return tuple(self.bone(index) for index in range(self.info.bone_count))

    def _index(self, kind: str, name: int | str) -> int:
        return self.find(name) if isinstance(name, str) else name

    def _count_joints(self, skin: int) -> int:
        return len(self.skin(skin).joints)


class Graph(generated.GraphMethods):
    """Immutable, and shared by any number of characters."""

    @cached_property
    def parameters(self) -> tuple[ParameterInfo, ...]:
        return tuple(self.parameter(index) for index in range(self.info.parameter_count))

    @cached_property
    def curve_names(self) -> tuple[str, ...]:
        """In the order of a character's `curves`."""
        return tuple(self.curve(index) for index in range(self.info.curve_count))

    def share(self, context: Context) -> Graph:
        """The same graph in another context, without a copy."""
        first, second = sorted((self.context, context), key=id)  # One order for all threads, so that none deadlocks.
        out = c.c_uint32()
        with first._lock, second._lock, self._call() as source, context._call() as call:
            call.check(raw.lissom_graph_share(call.pointer, source.pointer, source.id_of(self), c.byref(out)))
            return call.adopt(Graph, out.value)

    @cached_property
    def _skeleton(self) -> Skeleton:
        return self.skeleton()

    @cached_property
    def _indices(self) -> dict[tuple[str, str], int]:
        return {}

    def _index(self, kind: str, name: int | str) -> int:
        if not isinstance(name, str):
            return name
        if (kind, name) not in self._indices:
            find = self._skeleton.find if kind == "bone" else getattr(self, f"find_{kind}")
            self._indices[kind, name] = find(name)
        return self._indices[kind, name]


class Model(generated.ModelMethods):
    """A rig with uncompressed clips, which can be edited, retargeted and exported. Clips go by name or by index."""

    def _index(self, kind: str, name: int | str) -> int:
        return self.find_clip(name) if isinstance(name, str) else name


class Pose(generated.PoseMethods):
    """Each bone's transform on its parent; at first the rest pose."""

    def __init__(self, skeleton: Skeleton) -> None:
        super().__init__(skeleton)
        self._bone_count = skeleton.info.bone_count

    def _count_bones(self) -> int:
        return self._bone_count


class LeaderPose(generated.LeaderPoseMethods):
    """Has another mesh's skeleton, such as a piece of armour's, follow a character's pose by bone name."""

    def __init__(self, leader: Skeleton, follower: Skeleton) -> None:
        super().__init__(leader, follower)
        self._bone_count = follower.info.bone_count

    def _count_bones(self) -> int:
        return self._bone_count
