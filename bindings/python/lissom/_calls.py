"""Contexts, handles, and what surrounds each call: the lock, temporaries and errors."""
from __future__ import annotations

import ctypes as c
import threading
import weakref
from collections import deque
from typing import Any, Callable, TypeVar, cast

import lissom

from . import _raw as raw
from .enums import ErrorCode
from .errors import LissomError

AnyHandle = TypeVar("AnyHandle", bound="Handle")
AnyContext = TypeVar("AnyContext", bound="ContextCore")


class _Raised(threading.local):
    """What a callback raised on this thread. It waits here until the call into the library has finished its work."""
    error: BaseException | None = None


_raised = _Raised()


def guarded(work: Callable[..., Any], on_error: object = None) -> Callable[..., Any]:
    """Wraps a function that the library calls, which must always return to it."""
    def run(*arguments: object) -> object:
        first, _raised.error = _raised.error, None
        try:
            return work(*arguments)
        except BaseException as error:
            first = first or error
            return on_error
        finally:
            _raised.error = first

    return run


def raise_from_callbacks() -> None:
    if _raised.error is not None:
        error, _raised.error = _raised.error, None
        raise error


def _destroy_context(pointer: c.c_void_p) -> None:
    address, pointer.value = pointer.value, None
    raw.lissom_context_destroy(address)


class ContextCore:
    def __init__(self, pointer: c.c_void_p) -> None:
        self._pointer = pointer
        self._lock = threading.RLock()
        self._depth = 0
        self._handles: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()
        # The collector runs at any moment and on any thread, so it leaves its handles for the next call to destroy.
        self._dropped: deque[tuple[Callable[..., Any], int]] = deque()
        # The arrays that each character's frames write to. They live until the library has let go of them.
        self._targets: dict[int, dict[int | None, list[object]]] = {}
        self._target_changes = 0
        self._destroy = weakref.finalize(self, _destroy_context, pointer)
        self._destroy.atexit = False

    def _call(self) -> Call:
        return Call(self)

    @property
    def closed(self) -> bool:
        return not self._pointer

    def close(self) -> None:
        """Frees all that was made in it. Arrays that it gave stay valid."""
        with self._lock:
            if self._depth > 0:
                raise RuntimeError("a context cannot be closed from one of its callbacks")
            self._destroy()
            self._targets.clear()

    def __enter__(self: AnyContext) -> AnyContext:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Context cannot be copied or pickled")


class Handle:
    """Owns an object in the library, until it is closed or collected."""
    _destroy: Callable[..., Any]
    _id = 0
    _context: ContextCore

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} comes from a method such as `load`, and not from its constructor")

    @property
    def context(self) -> lissom.Context:
        return cast("lissom.Context", self._context)

    @property
    def closed(self) -> bool:
        return self._id == 0 or self._context.closed

    def close(self) -> None:
        """Frees it now. What was made from it lives on."""
        with self._context._lock:
            if not self.closed:
                with self._call() as call:
                    call.check(self._destroy(call.pointer, self._id))
                    self._context._targets.pop(self._id, None)
                    self._id = 0

    def _call(self) -> Call:
        return Call(self._context)

    def __enter__(self: AnyHandle) -> AnyHandle:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self._id:
            self._context._dropped.append((self._destroy, self._id))

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; use a pack or a snapshot")


def _expect_handle(value: object) -> None:
    if not isinstance(value, Handle):
        raise TypeError(f"expected one of lissom's objects, not {type(value).__name__}")


class Scope:
    """Keeps the temporaries of one call alive."""
    context: ContextCore

    def __init__(self) -> None:
        self.kept: list[object] = []

    def address_of(self, value: Any) -> int:
        self.kept.append(value)
        return c.addressof(value)

    def id_of(self, handle: Handle) -> int:
        _expect_handle(handle)
        if handle._context is not self.context:
            raise ValueError(f"the {type(handle).__name__} belongs to another context")
        if not handle._id:
            raise ValueError(f"the {type(handle).__name__} is closed")
        return handle._id


class Call(Scope):
    """Holds the context's lock. Callbacks may make further calls inside it."""

    def __init__(self, context: ContextCore) -> None:
        self.kept = []
        self.context = context
        self.pointer = context._pointer

    def __enter__(self) -> Call:
        context = self.context
        context._lock.acquire()
        context._depth += 1
        try:
            if not self.pointer:
                raise ValueError("the context is closed")
            while context._dropped and context._depth == 1:
                destroy, handle = context._dropped.popleft()
                # One that was dropped in an open frame is refused, and goes with the context.
                if destroy(self.pointer, handle) == ErrorCode.OK:
                    context._targets.pop(handle, None)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.context._depth -= 1
        self.context._lock.release()

    def check(self, status: int) -> None:
        raise_from_callbacks()
        if status:
            raise LissomError(ErrorCode(status), raw.lissom_error_message(self.pointer).decode(errors="replace"))

    def bind(self, handle: Handle, number: int) -> None:
        handle._context, handle._id = self.context, number
        self.context._handles[number] = handle

    def adopt(self, kind: type[AnyHandle], number: int) -> AnyHandle:
        handle = kind.__new__(kind)
        self.bind(handle, number)
        return handle

    def take_buffer(self, buffer: int) -> bytes:
        data, size = c.c_void_p(), c.c_size_t()
        try:
            self.check(raw.lissom_buffer_data(self.pointer, buffer, c.byref(data), c.byref(size)))
            return c.string_at(data, size.value)
        finally:
            raw.lissom_buffer_destroy(self.pointer, buffer)


def call_in(context: ContextCore | None) -> Call:
    return Call(lissom.default_context() if context is None else context)


def call_on(handle: Handle) -> Call:
    _expect_handle(handle)
    return handle._call()
