"""Writes the TypeScript side of web/native/web.h, for 32-bit WebAssembly."""
import re
from typing import Iterator, NamedTuple

from .api import Api, Choice, Function, Kind, Struct, Type, Value, camel_case, pascal_case


class Mapping(NamedTuple):
    type: str
    codec: str


WORD = Mapping("number", "codec.u32")
SCALARS = {
    "bool": Mapping("boolean", "codec.bool"), "uint8_t": Mapping("number", "codec.u8"),
    "uint16_t": Mapping("number", "codec.u16"), "int32_t": Mapping("number", "codec.i32"),
    "uint32_t": WORD, "size_t": WORD, "uintptr_t": WORD, "uint64_t": Mapping("string", "codec.hex64"),
    "float": Mapping("number", "codec.f32"), "double": Mapping("number", "codec.f64"),
    "lissom_matrix": Mapping("Float32Array", "codec.rows"),
}


def is_choice(type_: Type) -> bool:
    return type_.kind is Kind.ENUM and not type_.name.endswith("_flags")


def mapping(type_: Type) -> Mapping:
    """Handles, flags and addresses are all plain numbers."""
    if type_.kind is Kind.SCALAR or type_.name in SCALARS:
        return SCALARS[type_.name]
    if type_.kind is Kind.TEXT:
        return Mapping("string", "codec.text")
    if type_.kind is Kind.STRUCT or is_choice(type_):
        return Mapping(pascal_case(type_.name), camel_case(type_.name))
    if type_.kind is Kind.ARRAY:
        element = mapping(type_.element)
        return Mapping(f"{element.type}[]", f"codec.array({element.codec}, {type_.length})")
    return WORD


def comment(doc: str) -> str:
    """Editors show it to the package's users, since some of these types are public."""
    text = re.sub(r"`[a-z_.]+`", lambda name: re.sub("_(.)", lambda at: at[1].upper(), name[0]), doc)
    return f"\n/** {text} */\n" if text else ""


def choice(one: Choice) -> Iterator[str]:
    type_, codec = pascal_case(one.name), camel_case(one.name)
    values = ", ".join(f"{name.lower()}: {value}" for name, value, _ in one.members())
    yield f"export const {codec}Values = {{ {values} }};"
    yield f"export type {type_} = keyof typeof {codec}Values;"
    yield f"export const {codec} = /* @__PURE__ */ codec.choice({codec}Values);"


def struct(one: Struct) -> Iterator[str]:
    # A struct with room to grow is one of options, whose fields may be left out.
    is_options = any(field.name == "reserved" and field.type.kind is Kind.ARRAY for field in one.fields)
    members, reads, writes = [], [], []
    for field in one.fields:
        if field.name == "reserved":
            continue
        key, (type_, codec) = camel_case(field.name), mapping(field.type)
        members.append(f"{comment(field.doc)}{key}: {type_};")
        reads.append(f"{key}: {codec}.read(heap, at + {field.offset}),")
        write = f"{codec}.write(heap, at + {field.offset}, value.{key});"
        writes.append(f"if (value.{key} !== undefined) {write}" if is_options else write)
    name = pascal_case(one.name)
    yield f"{comment(one.doc)}export interface {name} {{ {' '.join(members)} }}"
    yield f"export const {camel_case(one.name)}: codec.Codec<{name}, {f'Partial<{name}>' if is_options else name}> = {{"
    yield f"  size: {one.size},"
    yield f"  read: (heap, at) => ({{ {' '.join(reads)} }}),"
    yield f"  write(heap, at, value) {{ {' '.join(writes)} }},"
    yield "};"


def is_struct_input(type_: Type) -> bool:
    return type_.kind is Kind.POINTER and type_.element.const and type_.element.kind is Kind.STRUCT


def is_address(value: Value) -> bool:
    """Arrays are for the caller to lay out."""
    is_array = bool(value.count) and value.access != "borrowed"
    return is_array or value.access in ("", "inout", "opaque")


def argument(name: str, type_: Type) -> str:
    if type_.kind is Kind.TEXT:
        return f"heap.putText({name})"
    if type_.name == "bool":
        return f"{name} ? 1 : 0"
    if type_.name == "uint64_t":
        return f"BigInt(`0x${{{name}}}`)"
    return f"{mapping(type_).codec}.encode({name})" if is_choice(type_) else name


def wrapper(function: Function) -> str:
    """A function that takes values, throws on failure, and returns what the C function writes."""
    declared, passed, before, results = [], [], [], []
    for index, value in enumerate(function.parameters):
        key, type_ = f"{camel_case(value.name)}_", value.type
        if index == 0 and type_.is_context:
            passed.append("caller.context")
        elif type_.kind is not Kind.POINTER or is_address(value):
            declared.append(f"{key}: {mapping(type_).type}")
            passed.append(argument(key, type_))
        elif value.access == "in":
            declared.append(f"{key}: codec.Input<typeof {mapping(type_.element).codec}>")
            passed.append(f"heap.put({mapping(type_.element).codec}, {key})")
        else:
            before.append(f"const {key} = heap.temporary({type_.element.size});")
            passed.append(key)
            results.append(f"{mapping(type_.element).codec}.read(heap, {key})")
    call = f"wasm.{function.name}({', '.join(passed)})"
    returned = f"[{', '.join(results)}] as const" if len(results) > 1 else "".join(results)
    body = f"{' '.join(before)} caller.check({call}); {returned and f'return {returned};'}"
    if function.result.type.kind is Kind.TEXT:
        body = f"return heap.text({call});"
    return f"{camel_case(function.name)}: ({', '.join(declared)}) => caller.call(() => {{ {body} }}),"


def decoded(name: str, type_: Type) -> str:
    if type_.kind is Kind.TEXT:
        return f"heap().text({name})"
    if is_struct_input(type_):
        return f"{mapping(type_.element).codec}.read(heap(), {name})"
    return f"{mapping(type_).codec}.decode({name})" if is_choice(type_) else name


def host_method(function: Function) -> str:
    declared = ", ".join(f"{one.name}: {mapping(one.type.element if is_struct_input(one.type) else one.type).type}"
                         for one in function.parameters if one.name != "user")
    result = function.result.type
    return f"{camel_case(function.name)}({declared}): {'void' if result.kind is Kind.VOID else mapping(result).type};"


def host_decoder(function: Function) -> str:
    raw = ", ".join(f"{'_' if one.name == 'user' else one.name}_: number" for one in function.parameters)
    passed = ", ".join(decoded(f"{one.name}_", one.type) for one in function.parameters if one.name != "user")
    call, result = f"host.{camel_case(function.name)}({passed})", function.result.type
    return f"{function.name}: ({raw}) => {f'{mapping(result).codec}.encode({call})' if is_choice(result) else call},"


def lines(api: Api) -> Iterator[str]:
    exports = [one for one in api.functions.values() if one.name.startswith("lissom_")
               and (one.result.type.name == "lissom_status" or one.result.type.kind is Kind.TEXT)]
    imports = [one for one in api.functions.values() if one.name.startswith("host_")]
    yield "// Generated by `./dev bindings` from web/native/web.h. Do not edit."
    yield 'import * as codec from "../engine/codec.js";'
    yield 'import type { Caller } from "../engine/caller.js";'
    yield 'import type { Heap } from "../engine/heap.js";'
    for one_choice in api.choices.values():
        yield from choice(one_choice)
    for one_struct in api.structs.values():
        if one_struct.name not in SCALARS:
            yield from struct(one_struct)
    yield "export interface Exports {"
    yield from (f"  {one.name}(...values: (number | bigint)[]): number;" for one in exports)
    yield "}"
    yield "export const bind = (wasm: Exports, heap: Heap, caller: Caller) => ({"
    yield from map(wrapper, exports)
    yield "});"
    yield "export interface Host {"
    yield from map(host_method, imports)
    yield "}"
    yield "export const importsOf = (host: Host, heap: () => Heap) => ({"
    yield from map(host_decoder, imports)
    yield "});"
