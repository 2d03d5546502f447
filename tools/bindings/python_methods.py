"""Writes the Python package's classes, with a method for each call whose annotations say all there is to know."""
import re
from typing import Iterator

from .api import Api, Kind, Struct, Value, short
from .objects import (CONTEXT, GIVES_TEXT, GROUP, NODE_PASS, STRUCTS_BY_HAND, Method, Style, class_name, classes,
                      counters, members, target, translated)
from .python_raw import ctype, docstring, exports, preamble
from .python_structs import (VECTORS, element, field_default, field_hint, imports, is_keywords, read, read_array,
                             safe, same_count, value_hint, written)

# The package's own classes of these names add to the generated ones.
EXTENDED = {CONTEXT, GROUP, NODE_PASS, "lissom_character", "lissom_crowd", "lissom_graph", "lissom_skeleton",
            "lissom_model", "lissom_pose", "lissom_leader_pose"}
BASES = {CONTEXT: "ContextCore", GROUP: "GroupCore", NODE_PASS: "PassCore"}
# Indices that may be given as names, with what each is the name of.
NAMED = {"parameter": "parameter", "socket": "socket", "bone": "bone", "machine": "node", "player": "node",
         "node": "node", "clip": "clip", "field": "field", "event": "event"}
TAKES_NAMES = {
    "lissom_character": ("parameter", "socket", "bone", "node"), GROUP: ("parameter",), NODE_PASS: ("field", "event"),
    "lissom_graph": ("parameter", "node"), "lissom_skeleton": ("bone",), "lissom_model": ("clip",),
}
# How long an array to fill must be, if the caller gives none. For a group it is the length of each row.
LENGTHS = {
    "lissom_character_local_pose": "self._count_bones()", "lissom_character_save": "self.snapshot_size",
    "lissom_character_write_skin_matrices": "self._count_joints(skin)",
    "lissom_character_ragdoll_targets": "self._count_bodies()",
    "lissom_character_write_packet": "self.replication_status.max_packet_size",
    "lissom_characters_write_model_pose": "self._count_bones()",
    "lissom_characters_write_skin_matrices": "self._count_joints(skin)",
    "lissom_pose_get": "self._count_bones()", "lissom_to_model_space": "self._count_bones()",
    "lissom_skin_matrices": "self._count_joints(skin)", "lissom_leader_pose_follow": "self._count_bones()",
}
# What those ask of the package's own classes.
HELPERS = {"_index": "self, kind: str, name: int | str", "_count_bones": "self", "_count_joints": "self, skin: int",
           "_count_bodies": "self"}


def is_filled(value: Value) -> bool:
    return value.access in ("out", "inout")


class MethodWriter:
    def __init__(self, api: Api, method: Method) -> None:
        self.api, self.method = api, method
        self.length = LENGTHS.get(method.function.name)
        self.declared: list[str] = []
        self.keywords: list[str] = []
        self.before: list[str] = []
        self.returned: list[tuple[str, str]] = []  # Each expression with its type.
        self.passed = [self.argument(one) for one in method.function.parameters]

    def keywords_for(self, struct: Struct) -> str:
        """A struct of options becomes keyword arguments. Returns the expression that puts it together again."""
        parts = []
        for field in members(struct):
            if is_keywords(field.type.name):
                parts.append(self.keywords_for(self.api.structs[field.type.name]))
            else:
                default = field_default(self.api, struct, field)
                self.keywords.append(f"{safe(field.name)}: {field_hint(self.api, field)} = {default}")
                parts.append(safe(field.name))
        return f"{class_name(struct.name)}({', '.join(parts)})"

    def declare(self, value: Value, hint: str) -> None:
        default = self.method.default(value)
        spelt = f"enums.{class_name(value.type.name)}({default})" if value.type.kind is Kind.ENUM else default
        suffix = " | None = None" if value.optional else "" if default is None else f" = {spelt}"
        if not suffix:
            self.declared = [one.partition(" = ")[0] for one in self.declared]
        self.declared.append(f"{safe(value.name)}: {hint}{suffix}")

    def plain_input(self, value: Value) -> str:
        name, type_, hint = safe(value.name), target(value), value_hint(self.api, value, True)
        converted = written(type_, name)
        if value.name == "options":
            return f"c.byref({written(type_, self.keywords_for(self.api.structs[type_.name]))})"
        if type_.name == "uint32_t" and NAMED.get(value.name) in TAKES_NAMES.get(self.method.owner, ()):
            hint, converted = "int | str", written(type_, f'self._index("{NAMED[value.name]}", {name})')
        elif type_.kind is Kind.TEXT and value.name.endswith("path"):
            hint, converted = "str | os.PathLike[str]", written(type_, f"os.fspath({name})")
        elif value.type.kind is Kind.POINTER:
            converted = f"c.byref({converted})"
        self.declare(value, hint)
        return f"None if {name} is None else {converted}" if value.optional else converted

    def array_input(self, value: Value) -> str:
        name, kind = safe(value.name), element(target(value))
        is_per_character = self.method.owner == GROUP and value.count[0] == "count"
        if not is_filled(value):
            self.declare(value, value_hint(self.api, value, True) + (
                "" if not is_per_character else " | float" if target(value).kind is Kind.SCALAR else ""))
            block = f"each(call, {name}, len(self))" if is_per_character else f"block(call, {name}, {value.optional})"
            self.before.append(f"_{value.name} = {kind}.{block}")
            return f"_{value.name}.address"

        shape = ["len(self)"] * is_per_character + [self.length or ""] * (len(value.count) - is_per_character)
        is_bytes = target(value).kind is Kind.VOID
        if all(shape) and is_bytes:
            self.before.append(f"{name} = bytearray({shape[0]})")
            self.returned.append((f"bytes({name}{'[:_size.value]' if self.method.results else ''})", "bytes"))
        elif all(shape):
            self.declared.append(f"{name}: Array | None = None")
            self.before.append(f"{name} = {kind}.zeros({', '.join(shape)}) if {name} is None else {name}")
            self.returned.append((name, "Array"))
        else:
            self.declare(Value(value.name, value.type), "Array | bytearray | memoryview" if is_bytes else "Array")
        rows = ", len(self)" if len(value.count) > 1 else ""
        self.before.append(f"_{value.name} = {kind}.writable(call, {name}{rows})")
        return f"_{value.name}.address"

    def result(self, value: Value) -> str:
        type_, local = target(value), f"_{value.name}"
        holder = "c.c_void_p" if value.count else ctype(type_)
        self.before.append(f"{local} = {'raw.' * (not holder.startswith('c.'))}{holder}()")
        source = local if type_.kind is Kind.STRUCT and not value.count else f"{local}.value"
        if value not in self.method.results or self.returned and self.returned[0][0].endswith(":_size.value])"):
            pass
        elif value.count:
            given = read_array(self.api, value, f"{source} or 0", f"_{value.count[0]}.value")
            self.returned.append((given, value_hint(self.api, value, False)))
        elif type_.name == "lissom_buffer":
            is_text = self.method.function.name in GIVES_TEXT
            self.returned.append((f"call.take_buffer({source}){'.decode()' * is_text}", "str" if is_text else "bytes"))
        elif type_.kind is Kind.HANDLE:
            name = f"lissom.{class_name(type_.name)}"
            self.returned.append((f"call.adopt({name}, {source})", name))
        else:
            self.returned.append((read(type_, source), value_hint(self.api, value, False)))
        return f"c.byref({local})"

    def argument(self, value: Value) -> str:
        method = self.method
        arrays = counters(method.function.parameters).get(value.name, [])
        if value.type.is_context:
            return "call.pointer"
        if value is method.receiver and method.owner == GROUP:
            self.before.append(f"_{value.name} = self._block")
            return f"_{value.name}.address"
        if value is method.receiver:
            return "call.pointer" if method.owner == NODE_PASS else "call.id_of(self)"
        if arrays and value.type.kind is Kind.SCALAR:
            return same_count(arrays)
        if value in method.inputs:
            return self.array_input(value) if value.count else self.plain_input(value)
        return self.result(value)

    def lines(self) -> Iterator[str]:
        method, entered = self.method, "self._call()"
        is_bound = method.style in (Style.METHOD, Style.PROPERTY)
        if not is_bound and method.context_giver:
            entered = f"call_on({safe(method.context_giver.name)})"
        elif not is_bound:
            self.keywords.append("context: lissom.Context | None = None")
            entered = "call_in(context)"
        expressions, hints = [one for one, _ in self.returned], [one for _, one in self.returned]
        hint = f"tuple[{', '.join(hints)}]" if len(hints) > 1 else "".join(hints) or "None"
        name, last = safe(method.name), f"return {', '.join(expressions)}" if expressions else ""
        if method.style is Style.CONSTRUCTOR:
            name, hint, last = "__init__", "None", f"call.bind(self, _{method.results[0].name}.value)"
        declared = ["self"] * (method.style is not Style.STATIC) + self.declared
        declared += ["*", *self.keywords] if self.keywords else []
        yield ""
        yield from {Style.PROPERTY: ["    @property"], Style.STATIC: ["    @staticmethod"]}.get(method.style, [])
        yield f"    def {name}({', '.join(declared)}) -> {hint}:"
        yield from docstring(translated(self.api, method.function.doc, str), " " * 8)
        yield f"        with {entered} as call:"
        body = [*self.before, f"call.check(raw.{method.function.name}({', '.join(self.passed)}))", last]
        yield from (f"            {line}" for line in body if line)


def class_lines(api: Api, name: str, methods: list[Method]) -> Iterator[str]:
    suffix = "Methods" if name in EXTENDED else ""
    yield from ("", "", f"class {class_name(name)}{suffix}({BASES.get(name, 'Handle')}):")
    yield f"    _destroy = staticmethod(raw.{name}_destroy)" if name in api.handles else f'    """See `{name}`."""'
    body = [line for method in methods for line in MethodWriter(api, method).lines()]
    for helper, parameters in HELPERS.items():
        if name in api.handles and any(f"self.{helper}(" in line for line in body):
            yield from ("", f"    def {helper}({parameters}) -> int:", "        raise NotImplementedError")
    yield from body


def lines(api: Api) -> Iterator[str]:
    found = classes(api)
    body = [line for name, methods in found.items() for line in class_lines(api, name, methods)]
    words = set(re.findall(r"\w+", "\n".join(body)))
    yield from preamble("The C API's calls, as methods.")
    yield from imports()
    yield "import os"
    yield "from ._calls import ContextCore, Handle, call_in, call_on"
    yield "from ._receivers import GroupCore, PassCore"
    for struct in api.structs:
        if struct not in (*STRUCTS_BY_HAND, *VECTORS):
            names = [class_name(struct), *(f"_{kind}{short(struct).upper()}" for kind in ("", "DEFAULT_"))]
            if used := [name for name in names if name in words]:
                yield f"from .structs import {', '.join(used)}"
    yield from exports([class_name(name) for name in found if name not in EXTENDED])
    yield from body
