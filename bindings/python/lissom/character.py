"""One playing copy of a graph."""
from __future__ import annotations

import ctypes as c
import weakref
from typing import Any, Callable

import numpy as np

from . import _raw as raw
from ._callbacks import attach
from ._calls import Call, Scope
from ._elements import Numbers, decoded
from ._methods import CharacterMethods, ClipSet
from .assets import Graph
from .enums import InstanceKind, ParameterType
from .inspector import NodeTrace, inspect
from .structs import _EVENT, Event

__all__ = ["Character"]

EventCallback = Callable[[Event], object]
UpdateCallback = Callable[["Character", InstanceKind, str, float], object]

# The characters that have callbacks, by the number that the library hands back as `user`.
_listening: weakref.WeakValueDictionary[int, Character] = weakref.WeakValueDictionary()


def _on_update(user: int, _: int, kind: int, instance: bytes, dt: float) -> None:
    character = _listening.get(user)
    if character and character._on_update:
        character._on_update(character, InstanceKind(kind), decoded(instance), dt)


def _on_event(user: int, event: int) -> None:
    character = _listening.get(user)
    if character and character._on_event:
        scope = Scope()
        scope.context = character.context
        character._on_event(*_EVENT.read_all(scope, event, 1))


_hooks = raw.CharacterCallbacks()
_thunks: list[object] = []
attach(_thunks, _hooks, "update", _on_update)
attach(_thunks, _hooks, "event", _on_event)


def read_events(call: Call, ids: object, count: int) -> tuple[Event, ...]:
    total = c.c_size_t()
    call.check(raw.lissom_characters_events(call.pointer, ids, count, None, 0, c.byref(total)))
    events = (raw.Event * total.value)()
    call.check(raw.lissom_characters_events(call.pointer, ids, count, events, len(events), c.byref(total)))
    return _EVENT.read_all(call, c.addressof(events), len(events))


class Character(CharacterMethods):
    """Parameters, nodes, sockets and bones go by name or by index. Its arrays are copies; a group's can be views."""
    _graph: Graph | None = None
    _crowd: dict[Character, None] | None = None
    _on_event: EventCallback | None = None
    _on_update: UpdateCallback | None = None

    def set(self, parameter: int | str, value: float | Numbers) -> None:
        """For a parameter of any type. True fires a trigger, and a rotation is x, y, z, w."""
        if isinstance(value, (int, float, np.number, np.bool_)):
            super().set(parameter, float(value))
        else:
            self.set_values(parameter, value)

    def get(self, parameter: int | str) -> Any:
        """A float, a bool or an array, by the parameter's type."""
        values = self.values(parameter)
        kind = self._played().parameters[self._index("parameter", parameter)].type
        if kind in (ParameterType.NUMBER, ParameterType.FLAG, ParameterType.TRIGGER):
            return float(values[0]) if kind is ParameterType.NUMBER else bool(values[0])
        return values.reshape(-1, 3) if kind is ParameterType.VECTORS else values

    @property
    def events(self) -> tuple[Event, ...]:
        """The last frame's, in time order."""
        with self._call() as call:
            return read_events(call, c.byref(c.c_uint32(call.id_of(self))), 1)

    def set_callbacks(self, *, event: EventCallback | None = None, update: UpdateCallback | None = None) -> None:
        """`update` is for each graph instance that is about to update. They may set inputs and play montages, but not
        create, close, tick, reload or restore a character. What they raise comes out of the frame's call, at its end.
        """
        hooks = raw.CharacterCallbacks(user=id(self))
        for name, wanted in (("event", event), ("update", update)):
            if wanted:
                setattr(hooks, name, getattr(_hooks, name))
        with self._call() as call:
            call.check(raw.lissom_character_set_callbacks(call.pointer, call.id_of(self), c.byref(hooks)))
            self._on_event, self._on_update = event, update
            _listening[id(self)] = self

    def inspect(self) -> list[NodeTrace]:
        """Reports on the last update. It needs `trace=True`."""
        return inspect(self)

    def reload(self, graph: Graph) -> None:
        """Swaps in another graph, keeping what state it can."""
        self._change_graph(super().reload, graph)

    def link(self, node: str, linked: Graph) -> None:
        self._change_graph(super().link, node, linked)

    def attach(self, clips: ClipSet) -> None:
        self._change_graph(super().attach, clips)

    def detach(self, clips: ClipSet) -> None:
        self._change_graph(super().detach, clips)

    def close(self) -> None:
        """Between frames."""
        super().close()
        if self._crowd:
            self._crowd.pop(self, None)

    def _change_graph(self, change: Callable[..., None], *arguments: object) -> None:
        with self._call():
            change(*arguments)
            self._graph = None
            self.context._graph_changes += 1

    def _played(self) -> Graph:
        """A handle that the user never sees, and so cannot close."""
        self._graph = self._graph or self.graph()
        return self._graph

    def _index(self, kind: str, name: int | str) -> int:
        return self._played()._index(kind, name) if isinstance(name, str) else name

    def _count_bones(self) -> int:
        return self._played().info.bone_count

    def _count_joints(self, skin: int) -> int:
        return self._played()._skeleton._count_joints(skin)

    def _count_bodies(self) -> int:
        return len(self._played().ragdoll()[0])
