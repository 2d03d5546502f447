"""Loads the native library that the wheel holds."""
import ctypes
import struct
import sys
from pathlib import Path
from typing import Any, Callable

_NAMES = {"win32": "lissom_native.dll", "darwin": "liblissom_native.dylib"}

if struct.calcsize("P") != 8:
    raise ImportError("lissom needs a 64-bit Python")
try:
    # A CDLL lets go of the interpreter's lock for the length of each call.
    _library = ctypes.CDLL(str(Path(__file__).parent / "native" / _NAMES.get(sys.platform, "liblissom_native.so")))
except OSError as error:
    raise ImportError(f"lissom's native library did not load; was this installed from a wheel? {error}") from error


def declare(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = _library[name]
    function.restype, function.argtypes = result, parameters
    return function
