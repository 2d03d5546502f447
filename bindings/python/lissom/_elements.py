"""Converts values and arrays between Python and C, checking their shapes."""
from __future__ import annotations

import ctypes as c
import operator
from typing import Any, Callable, Generic, NamedTuple, Sequence, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from . import _raw as raw
from ._calls import Scope

Array = NDArray[Any]
Numbers = Union[Array, Sequence[Any]]
"""An array, or a sequence of numbers that may be nested."""
Bytes = Union[bytes, bytearray, memoryview]
Value = TypeVar("Value")


class Block(NamedTuple):
    """An array, as the library is given it. An optional one that was left out has no address."""
    address: int | None
    length: int


def same_count(**blocks: Block) -> int:
    lengths = {name: block.length for name, block in blocks.items() if block.address is not None}
    if len(set(lengths.values())) > 1:
        raise ValueError("these must be equally long: " + ", ".join(f"{name} has {n}" for name, n in lengths.items()))
    return next(iter(lengths.values()), 0)


def expect(value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")


class Element(Generic[Value]):
    """A C type. If it has a dtype, its arrays are NumPy's, with `shape` as their last dimensions."""

    def __init__(self, ctype: Any, dtype: Any, write: Callable[[Scope, Any], Any] | None = None,
                 read: Callable[[Scope, Any], Value] | None = None, shape: tuple[int, ...] = ()) -> None:
        self.ctype, self.shape = ctype, shape
        self.dtype = None if dtype is None else np.dtype(dtype)
        self.item = None if dtype is None else np.dtype((dtype, shape))
        self._write, self._read = write, read

    def write(self, call: Scope, value: object) -> Any:
        assert self._write
        return self._write(call, value)

    def read(self, call: Scope, value: object) -> Value:
        assert self._read
        return self._read(call, value)

    def as_tuple(self, value: Any) -> tuple[float, ...]:
        return tuple(np.frombuffer(value, self.dtype).tolist())

    def zeros(self, *lengths: int) -> Array:
        return np.zeros(lengths + self.shape, self.dtype)

    def repeated(self, value: Value, shape: int | tuple[int, ...]) -> Array:
        return np.full(shape, np.frombuffer(self.write(Scope(), value), self.dtype)[0], self.dtype)

    def copy(self, address: int | None, count: int) -> Array:
        array = self.zeros(count)
        if address:
            c.memmove(array.ctypes.data, address, array.nbytes)
        return array

    def read_all(self, call: Scope, address: int | None, count: int) -> tuple[Value, ...]:
        return tuple(self.read(call, one) for one in (self.ctype * count).from_address(address)) if address else ()

    def _block_of(self, call: Scope, array: Array) -> Block:
        if array.size and array.shape[array.ndim - len(self.shape):] != self.shape:
            raise ValueError(f"expected an array whose shape ends in {self.shape}, not {array.shape}")
        call.kept.append(array)
        return Block(array.ctypes.data, array.nbytes // c.sizeof(self.ctype))

    def _converted(self, call: Scope, values: Any) -> Array:
        assert self.dtype is not None
        if not self.dtype.names:
            array = np.asarray(values)
            if array.size and array.dtype.kind not in ("biu" if self.dtype.kind in "iu" else "biuf"):
                raise TypeError(f"expected numbers that fit {self.dtype}, not {array.dtype}")
            if array.size and self.dtype.kind in "iu" and not np.can_cast(array.dtype, self.dtype):
                # A cast would wrap around, so the extremes are checked as single values are.
                for extreme in (array.min(), array.max()):
                    self.write(call, extreme)
            return array.astype(self.dtype, copy=False)
        if not isinstance(values, np.ndarray):
            return np.frombuffer(b"".join(bytes(self.write(call, one)) for one in values), self.dtype)
        if values.dtype != self.dtype:
            raise TypeError(f"expected a structured array of {self.dtype.names}, not one of {values.dtype}")
        return values

    def block(self, call: Scope, values: Any, optional: bool = False) -> Block:
        """For the library to read. An array that already fits is not copied."""
        if values is None and optional:
            return Block(None, 0)
        if self is BYTES:
            return self._block_of(call, np.frombuffer(values, np.uint8))
        if self.dtype is not None:
            return self._block_of(call, np.require(self._converted(call, values), requirements=("C", "A")))
        if isinstance(values, str):
            raise TypeError("expected a sequence, not one str")
        items = [self.write(call, one) for one in values]
        return Block(call.address_of((self.ctype * len(items))(*items)), len(items))

    def each(self, call: Scope, values: Any, count: int) -> Block:
        """One element for each of `count` characters, or one for all of them."""
        array = self._converted(call, values)
        return self.block(call, np.broadcast_to(array, (count, *self.shape)) if array.shape == self.shape else array)

    def writable(self, call: Scope, array: Any, rows: int | None = None) -> Block:
        """For the library to fill. With `rows`, the length is that of each."""
        if self is BYTES:
            array = np.frombuffer(array, np.uint8)
        expect(array, np.ndarray)
        if array.dtype != self.dtype or not array.flags.carray:
            raise TypeError(f"expected a writable, contiguous array of {self.dtype}")
        block = self._block_of(call, array)
        if rows is None:
            return block
        if array.ndim != len(self.shape) + 2 or len(array) != rows:
            raise ValueError(f"expected an array with a row for each of {rows} characters, not one of {array.shape}")
        return Block(block.address, array.shape[1])


def _integer(ctype: Any, lowest: int, highest: int) -> Element[int]:
    def write(_: Scope, value: Any) -> int:
        number = operator.index(value)
        if not lowest <= number <= highest:
            raise OverflowError(f"{number} is not from {lowest} to {highest}")
        return number

    return Element(ctype, ctype, write)


def _vector(ctype: Any, dtype: Any, *shape: int) -> Element[Array]:
    def write(_: Scope, value: Any) -> Any:
        array = np.asarray(value, dtype)
        if array.shape != shape:
            raise ValueError(f"expected numbers of the shape {shape}, not {array.shape}")
        return ctype.from_buffer_copy(array.tobytes())

    return Element(ctype, dtype, write, lambda _, value: np.frombuffer(value, dtype).reshape(shape).copy(), shape)


def _write_text(call: Scope, text: Any) -> bytes:
    expect(text, str)
    if "\0" in text:
        raise ValueError("the text has a zero byte in it")
    encoded: bytes = text.encode(errors="surrogateescape")
    call.kept.append(encoded)
    return encoded


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="surrogateescape")


BOOL: Element[bool] = Element(c.c_bool, np.bool_)
FLOAT: Element[float] = Element(c.c_float, np.float32)
DOUBLE: Element[float] = Element(c.c_double, np.float64)
BYTES: Element[int] = Element(c.c_uint8, np.uint8)
UINT8 = _integer(c.c_uint8, 0, 2**8 - 1)
UINT16 = _integer(c.c_uint16, 0, 2**16 - 1)
INT32 = _integer(c.c_int32, -2**31, 2**31 - 1)
UINT32 = _integer(c.c_int32, -2**31, 2**32 - 1)
UINT64 = SIZE = UINTPTR = _integer(c.c_uint64, 0, 2**64 - 1)
VEC3 = _vector(raw.Vec3, np.float32, 3)
QUAT = _vector(raw.Quat, np.float32, 4)
WORLD_POINT = _vector(raw.WorldPoint, np.float64, 3)
MATRIX = _vector(raw.Matrix, np.float32, 3, 4)
TEXT: Element[str] = Element(c.c_char_p, None, _write_text, lambda _, text: decoded(text))
HANDLE: Element[Any] = Element(c.c_uint32, None, lambda call, handle: call.id_of(handle),
                               lambda call, number: call.context._handles.get(number))
