"""Finds pointers whose annotations are missing, or do not fit them."""
from typing import Iterator

from .api import Api, Kind, Value

OWNERS = ("handle", "frame", "call", "program")


def needs_annotation(value: Value, is_given: bool) -> bool:
    """Text that is passed in, `user`, and what points at a struct with no definition mean one thing only."""
    if value.type.kind is Kind.TEXT:
        return is_given
    return value.type.kind is Kind.POINTER and value.type.element.kind is not Kind.OPAQUE and value.name != "user"


def fault(value: Value, siblings: tuple[Value, ...], is_given: bool) -> str:
    names = [one.name for one in siblings]
    kind = value.type.kind
    if not value.access:
        if needs_annotation(value, is_given):
            return "is a pointer with no annotation; see include/lissom/c/annotations.h"
        return ""
    if kind not in (Kind.POINTER, Kind.TEXT):
        return "has an annotation, but is no pointer"
    for factor in value.count:
        if factor not in names and not factor.isdigit():
            return f"has the count `{factor}`, which is none of: {', '.join(names)}"
    if value.access == "borrowed" and value.owner not in (*OWNERS, *names):
        return f"has the owner `{value.owner}`, which is none of: {', '.join((*OWNERS, *names))}"
    if kind is Kind.TEXT:
        return "" if value.access in ("in", "borrowed") and not value.count else "is text, which has no count"
    element = value.type.element
    if value.access == "in" and not element.const:
        return "is only read, so it must point at const"
    if value.access in ("out", "inout") and element.const:
        return "is written, but points at const"
    if value.access in ("out", "inout") and element.kind is Kind.TEXT:
        return "is pointed at the library's text, so it is LISSOM_BORROWED"
    if element.kind is Kind.VOID and value.access in ("in", "out", "inout") and not value.count:
        return "points at bytes, so it needs their count"
    return ""


def faults_among(owner: str, values: tuple[Value, ...], is_given: bool = False) -> Iterator[str]:
    for value in values:
        if text := fault(value, values, is_given):
            yield f"{value.where}: {owner}: `{value.name}` {text}"
        yield from faults_among(f"{owner}.{value.name}", value.parameters)


def structs_given(api: Api) -> set[str]:
    """The structs that calls fill in, and never read."""
    uses = [(one.type.element.name, one.access) for function in api.functions.values() for one in function.parameters
            if one.type.kind is Kind.POINTER]
    uses += [(one.type.element.name, one.access) for struct in api.structs.values() for one in struct.fields
             if one.type.kind is Kind.POINTER]
    return {name for name, access in uses if access == "out"} - {name for name, access in uses if access == "in"}


def faults(api: Api) -> Iterator[str]:
    given = structs_given(api)
    for struct in api.structs.values():
        yield from faults_among(struct.name, struct.fields, struct.name in given)
    for function in api.functions.values():
        if function.name.startswith("lissom_"):
            yield from faults_among(function.name, function.parameters)
            if text := fault(function.result, function.parameters, True):
                yield f"{function.result.where}: the result of {function.name} {text}"
