"""What the hooks of a custom node are given."""
from __future__ import annotations

import ctypes as c
from typing import Any

from . import _elements as e
from . import _raw as raw
from ._calls import Scope
from ._elements import Array
from ._methods import NodePassMethods
from .enums import Continuity, FieldKind
from .structs import _ROOT_MOTION, _WORLD_TRANSFORM, WorldTransform

__all__ = ["NodePass"]

_WRITABLE_IN = {"data": ("prepare",), "state": ("update", "change_motion"), "history": ("evaluate",)}


class NodePass(NodePassMethods):
    """One call of a hook, for one character. Fields and events go by name or by index."""
    data: Array
    """Bytes that all characters share, which only `prepare` may change. Use `.view` to see them as numbers."""
    state: Array
    """The character's bytes, which only `update` and `change_motion` may change."""
    history: Array
    """The character's bytes in `evaluate`, for what only later poses depend on."""

    def _run(self, hook: str, motion: int | None = None) -> object:
        """The blocks are copied in and out, so that an array that the hook keeps cannot dangle."""
        node, changed = self._raw(), []
        for name, hooks in _WRITABLE_IN.items():
            address = getattr(node, name)
            block = e.BYTES.copy(address, getattr(self._type, f"{name}_size") if address else 0)
            block.flags.writeable = hook in hooks
            setattr(self, name, block)
            changed += [(address, block, block.nbytes)] if address and hook in hooks else []
        try:
            if motion is None:
                result = getattr(self._type, hook)(self)
            else:
                given = _ROOT_MOTION.read(Scope(), raw.RootMotion.from_address(motion))
                result = _ROOT_MOTION.write(Scope(), getattr(self._type, hook)(self, given))
                c.memmove(motion, c.byref(result), c.sizeof(result))
        finally:
            self._thread = None
        for address, block, size in changed:
            c.memmove(address, block.tobytes().ljust(size, b"\0"), size)
        return bool(result) if hook == "is_valid" else None

    def _value(self, field: int | str) -> tuple[FieldKind, Any]:
        node, index = self._raw(), self._index("field", field)
        return self._type.fields[index].kind, (raw.NodeValue * node.value_count).from_address(node.values)[index]

    def __getitem__(self, field: int | str) -> Any:
        """A field's value: a float, an array, a bone's index or text; for a socket, (bone, position, rotation)."""
        kind, value = self._value(field)
        vector, rotation = e.VEC3.read(Scope(), value.vector), e.QUAT.read(Scope(), value.rotation)
        if kind in (FieldKind.NUMBERS, FieldKind.VECTORS):
            items = e.VEC3.zeros(value.count)
            for index in range(value.count):
                items[index] = self.item(field, index)
            return items if kind is FieldKind.VECTORS else items[:, 0]
        if kind is FieldKind.BONES:
            return e.UINT32.copy(value.bones, value.count)
        return {FieldKind.NUMBER: value.number, FieldKind.VECTOR: vector, FieldKind.ROTATION: rotation,
                FieldKind.BONE: value.bone, FieldKind.SOCKET: (value.bone, vector, rotation)
                }.get(kind, e.decoded(value.text))

    def is_given(self, field: int | str) -> bool:
        return bool(self._value(field)[1].given)

    def is_constant(self, field: int | str) -> bool:
        """False for what reads a parameter. `prepare` sees no value for that."""
        return bool(self._value(field)[1].is_constant)

    def duration(self, clip: int | str) -> float:
        return float(self._value(clip)[1].number)

    @property
    def dt(self) -> float:
        """The seconds that this update covers; in `evaluate`, those since the last pose."""
        return float(self._raw().dt)

    @property
    def tick(self) -> int:
        return int(self._raw().tick)

    @property
    def seed(self) -> int:
        return int(self._raw().seed)

    @property
    def lod(self) -> int:
        return int(self._raw().lod)

    @property
    def bone_count(self) -> int:
        return int(self._raw().bone_count)

    @property
    def continuity(self) -> Continuity:
        return Continuity(self._raw().continuity)

    @property
    def transform(self) -> WorldTransform:
        return _WORLD_TRANSFORM.read(Scope(), self._raw().transform)

    @property
    def wind(self) -> Array:
        return e.VEC3.read(Scope(), self._raw().wind)
