"""Writes the Python package's dataclasses, and what converts each to and from its C struct."""
import keyword
from typing import Iterator

from .api import Api, Kind, Struct, Type, Value, pascal_case, short
from .objects import (FIELD_DEFAULTS, STRUCTS_BY_HAND, class_name, counters, default_function, is_plain, members,
                      presets, structs_given, structs_in_arrays, structs_taken, target, translated)
from .python_raw import docstring, exports, preamble

# These are NumPy arrays of a fixed shape, each with what it is when left out.
VECTORS = {
    "lissom_vec3": "(0, 0, 0)", "lissom_world_point": "(0, 0, 0)", "lissom_quat": "(0, 0, 0, 1)",
    "lissom_matrix": "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0))",
}
SCALARS = {"bool": "bool", "float": "float", "double": "float"}
BASES = {"lissom_world_collider": "(ColliderShapes)"}


def safe(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def is_keywords(name: str) -> bool:
    """Methods take its fields as keyword arguments, so users never see the struct."""
    return name.endswith("_options")


def is_record(api: Api, type_: Type) -> bool:
    return type_.kind is Kind.STRUCT and type_.name not in VECTORS and is_plain(api, api.structs[type_.name])


def is_numeric(api: Api, type_: Type) -> bool:
    """An array of it is a NumPy array."""
    return type_.kind is Kind.SCALAR or type_.name in VECTORS or is_record(api, type_)


def element(type_: Type) -> str:
    """The name of the Element that converts the type."""
    if type_.kind is Kind.STRUCT and type_.name not in VECTORS:
        return f"_{short(type_.name).upper()}"
    names = {Kind.TEXT: "text", Kind.HANDLE: "handle", Kind.VOID: "bytes", Kind.ENUM: "int32"}
    return f"e.{names.get(type_.kind, short(type_.name).removesuffix('_t')).upper()}"


def hint(type_: Type, is_input: bool) -> str:
    if type_.name in VECTORS:
        return "Numbers" if is_input else "Array"
    if type_.kind is Kind.SCALAR:
        return SCALARS.get(type_.name, "int")
    if type_.kind is Kind.TEXT:
        return "str"
    if is_keywords(type_.name):
        return f"lissom.structs.{class_name(type_.name)}"
    return "None" if type_.kind is Kind.VOID else f"lissom.{class_name(type_.name)}"


def value_hint(api: Api, value: Value, is_input: bool) -> str:
    type_ = target(value)
    if type_.kind is Kind.CALLBACK:
        taken = [hint(target(one), False) for one in value.parameters if one.name != "user" and one.access in
                 ("", "in", "inout")]
        given = [value_hint(api, one, False) for one in value.parameters if one.access in ("borrowed", "inout")]
        result = given[0] if given else "object" if type_.element.kind is Kind.VOID else hint(type_.element, False)
        return f"Callable[[{', '.join(taken)}], {result}]"
    if not value.count:
        return hint(type_, is_input)
    if type_.kind is Kind.VOID:
        return "Bytes" if is_input else "bytes"
    if is_record(api, type_) and is_input:
        return f"Array | Sequence[{hint(type_, True)}]"
    if is_numeric(api, type_):
        return "Numbers" if is_input else "Array"
    return f"Sequence[{hint(type_, is_input)}]"


def written(type_: Type, source: str) -> str:
    if type_.name in ("float", "double"):
        return f"float({source})"
    return f"bool({source})" if type_.name == "bool" else f"{element(type_)}.write(call, {source})"


def read(type_: Type, source: str) -> str:
    if type_.kind is Kind.SCALAR:
        return source
    if type_.kind is Kind.ENUM:
        return f"lissom.{class_name(type_.name)}({source})"
    return f"{element(type_)}.read(call, {source})"


def read_array(api: Api, value: Value, address: str, count: str) -> str:
    type_ = target(value)
    if type_.kind is Kind.VOID:
        return f"c.string_at({address}, {count})"
    if is_numeric(api, type_):
        return f"{element(type_)}.copy({address}, {count})"
    return f"{element(type_)}.read_all(call, {address}, {count})"


def same_count(arrays: list[Value]) -> str:
    return f"e.same_count({', '.join(f'{safe(one.name)}=_{one.name}' for one in arrays)})"


def may_be_none(field: Value) -> bool:
    return field.optional or field.type.kind in (Kind.HANDLE, Kind.CALLBACK)


def field_hint(api: Api, field: Value) -> str:
    return value_hint(api, field, True) + (" | None" if may_be_none(field) else "")


def field_default(api: Api, struct: Struct, field: Value) -> str:
    type_ = field.type
    if may_be_none(field):
        return "None"
    if default_function(api, struct):
        source = f"_DEFAULT_{short(struct.name).upper()}.{field.name}"
        if type_.name in VECTORS:
            return f"{element(type_)}.as_tuple({source})"
        return f"enums.{class_name(type_.name)}({source})" if type_.kind is Kind.ENUM else source
    if field.name in FIELD_DEFAULTS.get(struct.name, {}):
        value = FIELD_DEFAULTS[struct.name][field.name]
        return f"enums.{class_name(type_.name)}({value})" if type_.kind is Kind.ENUM else str(value)
    if type_.name in VECTORS:
        return "(1, 1, 1)" if field.name == "scale" else VECTORS[type_.name]
    if field.count:
        return "()"
    if type_.kind is Kind.STRUCT:
        return f"{class_name(type_.name)}()"
    if type_.kind is Kind.ENUM:
        return f"enums.{class_name(type_.name)}(0)"
    return '""' if type_.kind is Kind.TEXT else "False" if type_.name == "bool" else "0"


def dataclass(api: Api, struct: Struct, is_taken: bool) -> Iterator[str]:
    name, fields = class_name(struct.name), members(struct)
    # Comparing NumPy arrays gives no single answer.
    compares = all(field.type.kind in (Kind.SCALAR, Kind.ENUM, Kind.TEXT, Kind.HANDLE) for field in fields)
    yield from ("", "", f"@dataclass(frozen=True, eq={compares})", f"class {name}{BASES.get(struct.name, '')}:")
    yield from docstring(translated(api, struct.doc, str), "    ")
    for field in fields:
        if is_taken:
            yield f"    {safe(field.name)}: {field_hint(api, field)} = {field_default(api, struct, field)}"
        else:
            yield f"    {safe(field.name)}: {value_hint(api, field, False)}"
        yield from docstring(translated(api, field.doc, str), "    ")
    for preset, function in presets(api, struct):
        yield from ("", "    @staticmethod", f"    def {preset}() -> {name}:")
        yield f"        return _{short(struct.name).upper()}.read(Scope(), raw.{function.name}())"
    if is_taken and is_plain(api, struct) and struct.name in structs_in_arrays(api):
        yield from ("", "    def repeated(self, shape: int | tuple[int, ...]) -> Array:")
        yield '        """A structured array full of this value, with fields of the same names."""'
        yield f"        return _{short(struct.name).upper()}.repeated(self, shape)"


def writer(struct: Struct) -> Iterator[str]:
    raw = f"raw.{pascal_case(struct.name)}"
    yield from ("", "", f"def _write_{short(struct.name)}(call: Scope, value: {class_name(struct.name)}) -> {raw}:")
    yield f"    e.expect(value, {class_name(struct.name)})"
    yield f"    out = {raw}()"
    for field in members(struct):
        source, type_ = f"value.{safe(field.name)}", target(field)
        if field.count:
            yield f"    _{field.name} = {element(type_)}.block(call, {source}, {field.optional})"
            yield f"    out.{field.name} = _{field.name}.address"
        elif type_.kind is not Kind.CALLBACK:
            converted = written(type_, source)
            if field.type.kind is Kind.POINTER:
                converted = f"call.address_of({converted})"
            line = (f'setattr(out, "{field.name}", {converted})' if keyword.iskeyword(field.name)
                    else f"out.{field.name} = {converted}")
            yield f"    if {source} is not None:\n        {line}" if may_be_none(field) else f"    {line}"
    for name, arrays in counters(struct.fields).items():
        yield f"    out.{name} = {same_count(arrays)}"
    if any(field.type.kind is Kind.CALLBACK for field in struct.fields):
        yield f"    _callbacks.add_to_{short(struct.name)}(call, value, out)"
    yield "    return out"


def reader(api: Api, struct: Struct) -> Iterator[str]:
    name, raw = class_name(struct.name), f"raw.{pascal_case(struct.name)}"
    yield from ("", "", f"def _read_{short(struct.name)}(call: Scope, value: {raw}) -> {name}:")
    yield f"    return {name}("
    for field in members(struct):
        source = f'getattr(value, "{field.name}")' if keyword.iskeyword(field.name) else f"value.{field.name}"
        counted = field.count and read_array(api, field, source, f"value.{field.count[0]}")
        yield f"        {counted or read(field.type, source)},"
    yield "    )"


def dtype(api: Api, struct: Struct) -> str:
    def field_dtype(type_: Type) -> str:
        if type_.kind is Kind.ARRAY:
            return f"({field_dtype(type_.element)}, {type_.length})"
        return f"{element(type_)}.item"

    fields = ", ".join(f'("{field.name}", {field_dtype(field.type)})' for field in struct.fields)
    return f"np.dtype([{fields}], align=True)" if is_plain(api, struct) else "None"


def imports() -> Iterator[str]:
    yield from ("from __future__ import annotations", "", "import ctypes as c", "from dataclasses import dataclass",
                "from functools import cached_property", "from typing import Callable, Sequence", "",
                "import numpy as np", "", "import lissom", "", "from . import _elements as e",
                "from . import _raw as raw", "from . import enums", "from ._elements import Array, Bytes, Numbers")


def lines(api: Api) -> Iterator[str]:
    taken, given = structs_taken(api), structs_given(api)
    structs = [one for one in api.structs.values() if one.name not in (*STRUCTS_BY_HAND, *VECTORS)]
    yield from preamble("The C API's structs, as dataclasses.")
    yield from imports()
    yield "from . import _callbacks"
    yield "from ._calls import Scope"
    yield "from ._colliders import ColliderShapes"
    yield from exports([class_name(one.name) for one in structs if not is_keywords(one.name)])
    for struct in structs:
        name, constant = short(struct.name), short(struct.name).upper()
        if function := default_function(api, struct):
            yield from ("", "", f"_DEFAULT_{constant} = raw.{function.name}()")
        yield from dataclass(api, struct, struct.name in taken)
        is_read = struct.name in given or is_plain(api, struct)
        yield from writer(struct) if struct.name in taken else ()
        yield from reader(api, struct) if is_read else ()
        converters = [f"write=_write_{name}"] * (struct.name in taken) + [f"read=_read_{name}"] * is_read
        yield from ("", "", f"_{constant}: e.Element[{class_name(struct.name)}] = e.Element("
                            f"raw.{pascal_case(struct.name)}, {dtype(api, struct)}, {', '.join(converters)})")
