"""Why a pose looks as it does."""
from __future__ import annotations

import ctypes as c
from dataclasses import dataclass, field
from typing import Any, Callable

from . import _raw as raw
from ._callbacks import attach
from ._calls import Handle
from ._elements import decoded
from .structs import _DEBUG_SHAPE, DebugShape

__all__ = ["NodeTrace"]


@dataclass
class NodeTrace:
    """One node that had weight in the last update."""
    name: str
    type: str
    weight: float
    links: dict[str, float] = field(default_factory=dict)
    """The weight that it gave to each of its inputs."""
    shares: list[tuple[str, float]] = field(default_factory=list)
    """What each of its clips, states or montages contributes to its pose."""
    facts: dict[str, float | str] = field(default_factory=dict)
    shapes: list[DebugShape] = field(default_factory=list)


def inspect(character: Handle) -> list[NodeTrace]:
    nodes: list[NodeTrace] = []
    inspector = raw.Inspector()
    with character._call() as call:
        listeners: dict[str, Callable[..., Any]] = {
            "node": lambda _, name, kind, weight: nodes.append(NodeTrace(decoded(name), decoded(kind), weight)),
            "link": lambda _, name, weight: nodes[-1].links.update({decoded(name): weight}),
            "number": lambda _, key, value: nodes[-1].facts.update({decoded(key): value}),
            "text": lambda _, key, value: nodes[-1].facts.update({decoded(key): decoded(value)}),
            "share": lambda _, name, weight: nodes[-1].shares.append((decoded(name), weight)),
            "shape": lambda _, shape: nodes[-1].shapes.extend(_DEBUG_SHAPE.read_all(call, shape, 1)),
        }
        for name, listener in listeners.items():
            attach(call.kept, inspector, name, listener)
        call.check(raw.lissom_character_inspect(call.pointer, call.id_of(character), c.byref(inspector)))
    return nodes
