"""Gives the library the callbacks that are among a struct's fields."""
from __future__ import annotations

import ctypes as c
from typing import Any, Callable

import lissom

from . import _raw as raw
from ._calls import Scope, guarded
from ._elements import BYTES, decoded
from .enums import ErrorCode, Severity

# A graph with a custom node may be shared to any context, so its hooks are never freed.
_node_hooks: list[object] = []


def attach(kept: list[object], out: c.Structure, field: str, work: Callable[..., Any], on_error: object = None) -> None:
    """The callback can be called for as long as `kept` lives."""
    thunk = type(getattr(out, field))(guarded(work, on_error))
    kept.append(thunk)
    setattr(out, field, thunk)


def attach_given(call: Scope, out: c.Structure, field: str, given: Any, convert: Callable[..., Any]) -> None:
    """For a callback of the user's that lasts for the call, if there is one."""
    if given is not None:
        attach(call.kept, out, field, lambda _, *arguments: given(*convert(*arguments)))


def add_to_graph_options(call: Scope, value: lissom.structs.GraphOptions, out: raw.GraphOptions) -> None:
    attach_given(call, out, "report", value.report, lambda severity, message: (Severity(severity), decoded(message)))


def add_to_file_options(call: Scope, value: lissom.structs.LoadOptions, out: raw.FileOptions) -> None:
    last = Scope()

    def read(_: object, path: bytes, data: int, size: int) -> ErrorCode:
        assert value.read
        last.kept.clear()
        try:
            block = BYTES.block(last, value.read(decoded(path)))
        except FileNotFoundError:
            return ErrorCode.NOT_FOUND
        c.c_void_p.from_address(data).value, c.c_size_t.from_address(size).value = block.address, block.length
        return ErrorCode.OK

    if value.read:
        attach(call.kept, out, "read", read, ErrorCode.IO)
    attach_given(call, out, "progress", value.progress, lambda fraction: (fraction,))
    attach_given(call, out, "file", value.file, lambda path: (decoded(path),))


def add_to_node_type(call: Scope, value: lissom.NodeType, out: raw.NodeType) -> None:
    def attach_hook(name: str) -> None:
        attach(_node_hooks, out, name, lambda _, node, *rest: lissom.NodePass(node, value)._run(name, *rest), False)

    for name in ("prepare", "update", "change_motion", "evaluate", "change_curves", "is_valid"):
        if getattr(value, name):
            attach_hook(name)
