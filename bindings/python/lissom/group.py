"""Many characters' inputs and results, as arrays."""
from __future__ import annotations

from typing import Iterable, Sequence

import numpy as np

from . import _elements as e
from . import _raw as raw
from ._calls import Call
from ._elements import Array, Numbers
from ._methods import CharacterGroupMethods
from .character import Character, read_events
from .structs import _TRANSFORM, Event, WorldTransform

__all__ = ["CharacterGroup"]


def _aligned_matrices(rows: int, stride: int) -> Array:
    size = rows * stride * 48
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start:start + size].view(np.float32).reshape(rows, stride, 3, 4)


class CharacterGroup(CharacterGroupMethods):
    """A fixed list of characters, for calls that take a value for each, or one for all.

    A call that fails names the character's index, and those before it were done.
    """

    def __init__(self, characters: Iterable[Character]) -> None:
        super().__init__(characters)
        # By skin, or None for the model pose: the memory, the view of it, and when it was last known to be in use.
        self._views: dict[int | None, tuple[Array, Array, int]] = {}

    @property
    def model_poses(self) -> Array:
        """(characters, bones, 3, 4), read-only. From now on each frame computes its poses in this array's memory."""
        return self._view(None)

    def skin_matrices(self, skin: int = 0) -> Array:
        """(characters, joints, 3, 4), read-only. From now on each frame computes them in this array's memory."""
        return self._view(skin)

    def release_views(self) -> None:
        """Frames no longer write to the arrays of `model_poses` and `skin_matrices`, which keep what they hold."""
        with self._call() as call:
            for skin in list(self._views):
                self._set_target(call, skin, None)
                del self._views[skin]

    def local_poses(self) -> Array:
        """A structured array of Transform, (characters, bones). The characters need `local_pose=True`."""
        out = _TRANSFORM.zeros(len(self), self._count_bones())
        self.write_local_poses(None, out)
        return out

    def set_transform(self, transforms: Array | Sequence[WorldTransform] | None = None, *,
                      positions: Numbers | None = None, rotations: Numbers | None = None,
                      scales: Numbers | None = None) -> None:
        """Places them in the world, by whole transforms or else by parts. A part that is left out stays as it is."""
        if transforms is not None:
            if any(part is not None for part in (positions, rotations, scales)):
                raise TypeError("give whole transforms or their parts, not both")
            return super().set_transform(transforms)
        with self._call():
            transforms = self.transform()
            for name, values in (("position", positions), ("rotation", rotations), ("scale", scales)):
                if values is not None:
                    transforms[name] = values
            super().set_transform(transforms)

    @property
    def events(self) -> tuple[Event, ...]:
        """The last frame's, one character's after another's."""
        with self._call() as call:
            return read_events(call, self._block.address, len(self))

    def _view(self, skin: int | None) -> Array:
        with self._call() as call:
            memory, view, checked = self._views.get(skin, (None, None, -1))
            # Another group may have taken some of the characters since, or they may have another skeleton.
            if memory is None or view is None or checked != self._changes():
                count = self._count_bones() if skin is None else self._count_joints(skin)
                if memory is None or view is None or view.shape[1] != count:
                    memory = _aligned_matrices(len(self), -(-count // 4) * 4)
                    view = memory[:, :count]
                    view.flags.writeable = False
                if not self._is_target(skin, memory):
                    self._set_target(call, skin, memory)
                self._views[skin] = (memory, view, self._changes())
            return view

    def _changes(self) -> int:
        return self._context._target_changes + self._context._graph_changes

    def _is_target(self, skin: int | None, memory: Array) -> bool:
        held = (self._context._targets.get(number, {}).get(skin, []) for number in self._ids.tolist())
        return all(len(arrays) == 1 and arrays[0] is memory for arrays in held)

    def _set_target(self, call: Call, skin: int | None, memory: Array | None) -> None:
        # Until the call has succeeded, any of them may be writing to either its old memory or the new.
        targets = [self._context._targets.setdefault(call.id_of(one), {}).setdefault(skin, []) for one in self]
        for arrays in targets:
            arrays.append(memory)
        self._context._target_changes += 1
        block = e.Block(None, 0) if memory is None else e.MATRIX.writable(call, memory, len(self))
        characters = (call.pointer, self._block.address, len(self))
        call.check(raw.lissom_characters_set_pose_target(*characters, *block) if skin is None
                   else raw.lissom_characters_set_skin_target(*characters, e.UINT32.write(call, skin), *block))
        for arrays in targets:
            arrays[:] = [memory]
