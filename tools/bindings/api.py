"""The description of the C API that every language's layer is written from."""
from dataclasses import dataclass, field
from enum import Enum, auto
from os.path import commonprefix
from typing import Iterator


class HeaderError(Exception):
    pass


class Kind(Enum):
    VOID = auto()
    SCALAR = auto()
    ENUM = auto()
    HANDLE = auto()
    STRUCT = auto()
    OPAQUE = auto()  # A struct with no definition, such as the context.
    TEXT = auto()  # const char*
    POINTER = auto()
    ARRAY = auto()
    CALLBACK = auto()


@dataclass(frozen=True)
class Type:
    kind: Kind
    name: str = ""
    const: bool = False
    size: int = 0
    inner: "Type | None" = None
    length: int = 0

    @property
    def element(self) -> "Type":
        """What a pointer points at, what an array holds, or what a callback returns."""
        assert self.inner
        return self.inner

    @property
    def is_context(self) -> bool:
        return self.kind is Kind.POINTER and self.element.name == "lissom_context"


@dataclass(frozen=True)
class Value:
    """A parameter, a field or a result, with its annotations."""
    name: str
    type: Type
    where: str = ""
    doc: str = ""
    access: str = ""  # "in", "out", "inout", "borrowed" or "opaque"
    count: tuple[str, ...] = ()  # The factors of an array's length.
    owner: str = ""
    optional: bool = False
    kept: bool = False
    offset: int = 0
    parameters: tuple["Value", ...] = ()  # A callback's.


@dataclass(frozen=True)
class Function:
    name: str
    doc: str
    result: Value
    parameters: tuple[Value, ...]


@dataclass(frozen=True)
class Struct:
    name: str
    doc: str
    size: int
    fields: tuple[Value, ...]


@dataclass(frozen=True)
class Choice:
    """An integer typedef, with the constants of the enum that follows it."""
    name: str
    doc: str
    base: str
    constants: tuple[tuple[str, int, str], ...]

    @property
    def is_flags(self) -> bool:
        return self.name.endswith("_flags")

    def members(self) -> Iterator[tuple[str, int, str]]:
        """Names without the words that all of them start with, values and comments."""
        shared = commonprefix([name for name, _, _ in self.constants]).rfind("_") + 1
        return ((name[shared:], value, doc) for name, value, doc in self.constants)


@dataclass
class Api:
    choices: dict[str, Choice] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


def short(name: str) -> str:
    return name.removeprefix("lissom_").removeprefix("host_")


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in short(name).split("_"))


def camel_case(name: str) -> str:
    word = pascal_case(name)
    return word[0].lower() + word[1:]
