"""What the generated methods of a group and of a node's pass stand on."""
from __future__ import annotations

import ctypes as c
import threading
from typing import Iterable, Iterator, Sequence, overload

import numpy as np

import lissom

from . import _raw as raw
from ._calls import Call, Scope
from ._elements import Block, expect
from .enums import ErrorCode
from .errors import LissomError


class GroupCore(Sequence["lissom.Character"]):
    def __init__(self, characters: Iterable[lissom.Character]) -> None:
        self._characters = tuple(characters)
        for character in self._characters:
            expect(character, lissom.Character)
        self._context = self._characters[0].context if self._characters else lissom.default_context()
        with self._call() as call:
            self._ids = np.array([call.id_of(one) for one in self._characters], np.uint32)
        self._block = Block(self._ids.ctypes.data, len(self._ids))
        self._seen_graphs: tuple[int, list[lissom.Graph]] = (-1, [])

    def __len__(self) -> int:
        return len(self._characters)

    def __iter__(self) -> Iterator[lissom.Character]:
        return iter(self._characters)

    @overload
    def __getitem__(self, index: int) -> lissom.Character: ...

    @overload
    def __getitem__(self, index: slice) -> lissom.CharacterGroup: ...

    def __getitem__(self, index: int | slice) -> lissom.Character | lissom.CharacterGroup:
        return lissom.CharacterGroup(self._characters[index]) if isinstance(index, slice) else self._characters[index]

    def _call(self) -> Call:
        return self._context._call()

    def _graphs(self) -> list[lissom.Graph]:
        """A frame must not loop over a crowd in Python, so this is worked out only after a graph has changed."""
        if self._seen_graphs[0] != self._context._graph_changes:
            found = {graph.info.fingerprint: graph for graph in {one._played() for one in self._characters}}
            self._seen_graphs = (self._context._graph_changes, list(found.values()))
        return self._seen_graphs[1]

    def _index(self, kind: str, name: int | str) -> int:
        if not isinstance(name, str):
            return name
        indices = {one._index(kind, name) for one in self._graphs()}
        if len(indices) > 1:
            raise ValueError(f'the group\'s graphs number "{name}" differently; make a group for each graph')
        return next(iter(indices), 0)

    def _count_bones(self) -> int:
        return max((one.info.bone_count for one in self._graphs()), default=0)

    def _count_joints(self, skin: int) -> int:
        return max((one._skeleton._count_joints(skin) for one in self._graphs()), default=0)


class PassCall(Scope):
    """A hook's call, which needs no lock and leaves no message."""

    def __init__(self, pointer: int) -> None:
        super().__init__()
        self.pointer = pointer

    def __enter__(self) -> PassCall:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def check(self, status: int) -> None:
        if status:
            raise LissomError(ErrorCode(status), "the call is for another hook or another kind of field, or was given "
                                                 "an index out of range or a number that is not finite")


class PassCore:
    def __init__(self, pointer: int, node_type: lissom.NodeType) -> None:
        self._pointer = pointer
        self._type = node_type
        self._thread: int | None = threading.get_ident()

    def _call(self) -> PassCall:
        if self._thread != threading.get_ident():
            raise RuntimeError("a NodePass can be used only by the hook that it was given to, until that returns")
        return PassCall(self._pointer)

    def _raw(self) -> raw.NodePass:
        return c.cast(self._call().pointer, c.POINTER(raw.NodePass)).contents

    def _index(self, kind: str, name: int | str) -> int:
        if not isinstance(name, str):
            return name
        names = [field.key for field in self._type.fields] if kind == "field" else list(self._type.events)
        if name not in names:
            raise LissomError(ErrorCode.NOT_FOUND, f'no {kind} "{name}"; there are: {", ".join(names)}')
        return names.index(name)
