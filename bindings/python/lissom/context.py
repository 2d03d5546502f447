"""Contexts, and the calls that need none."""
from __future__ import annotations

import ctypes as c
from dataclasses import replace

from . import _raw as raw
from ._calls import Scope
from ._elements import decoded
from ._methods import ContextMethods
from .enums import ErrorCode
from .errors import LissomError
from .structs import (_CONVENTION, _NODE_TYPE, _ROOT_MOTION, _WORLD_TRANSFORM, Convention, NodeType, RootMotion,
                      WorldTransform)

__all__ = ["NONE", "Context", "__version__", "active_simd", "default_context"]

NONE = -1
"""No bone, parent or node."""
__version__ = decoded(raw.lissom_version())


class Context(ContextMethods):
    """Owns graphs, characters and the rest. Its calls take turns, so threads that are to run at once have one each."""

    def __init__(self, convention: Convention = Convention()) -> None:
        """All that its calls take and give is in `convention`."""
        scope, pointer = Scope(), c.c_void_p()
        options = raw.ContextOptions(convention=scope.address_of(_CONVENTION.write(scope, convention)))
        if status := raw.lissom_context_create(c.byref(options), c.byref(pointer)):
            raise LissomError(ErrorCode(status), f"could not make a context with {convention}: up and forward must be "
                              "two different axes, and units_per_metre from 0.001 to 1000")
        super().__init__(pointer)
        self._convention = convention
        self._graph_changes = 0

    @property
    def convention(self) -> Convention:
        return self._convention

    def moved(self, transform: WorldTransform, motion: RootMotion) -> WorldTransform:
        """Where a character ends up after a movement."""
        scope, out = Scope(), raw.WorldTransform()
        given = (_CONVENTION.write(scope, self.convention), _WORLD_TRANSFORM.write(scope, transform),
                 _ROOT_MOTION.write(scope, motion))
        if status := raw.lissom_convention_moved(*map(c.byref, (*given, out))):
            raise LissomError(ErrorCode(status), "could not apply the motion")
        return _WORLD_TRANSFORM.read(scope, out)

    def register_node(self, node_type: NodeType) -> None:
        """Makes the type known to all that the context loads from now on."""
        frozen = replace(node_type, fields=tuple(node_type.fields), events=tuple(node_type.events))
        with self._call() as call:
            call.check(raw.lissom_register_node(call.pointer, c.byref(_NODE_TYPE.write(call, frozen))))


_default = Context()


def default_context() -> Context:
    """The one that a call uses when it is given none."""
    return _default


def active_simd() -> str:
    """The instruction set in use, such as "avx2"."""
    return decoded(raw.lissom_active_simd())
