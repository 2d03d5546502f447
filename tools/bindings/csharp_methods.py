"""Writes the C# package's classes, with a method for each call whose annotations say all there is to know."""
from typing import Iterator

from .api import Api, Kind, Value, camel_case, pascal_case
from .csharp_raw import braced, parameter_name, preamble, raw_type, summary
from .csharp_structs import counted, has_twin, literal, public_type, read, read_array, write_array, written
from .objects import CONTEXT, GIVES_TEXT, GROUP, NODE_PASS, Method, Style, class_name, classes, counters, target


class MethodWriter:
    def __init__(self, api: Api, method: Method) -> None:
        self.api, self.method = api, method
        self.declared: list[str] = []
        self.before: list[str] = []
        self.pins: list[str] = []
        self.field = ""
        self.returned: list[tuple[str, str]] = []  # Each expression with its type.
        self.passed = [self.argument(one) for one in method.function.parameters]

    def declare(self, value: Value, type_: str, default: str | None) -> None:
        if default is None:
            self.declared = [one.partition(" = ")[0] for one in self.declared]
        self.declared.append(f"{type_} {parameter_name(value)}{f' = {default}' if default else ''}")

    def plain_input(self, value: Value) -> str:
        name, type_, default = parameter_name(value), target(value), self.method.default(value)
        spelt = public_type(self.api, type_)
        if value.optional:
            self.declare(value, f"{spelt}?", "null")
        else:
            self.declare(value, spelt, None if default is None else literal(type_, default))
        if value.type.kind is not Kind.POINTER:
            return written(self.api, type_, name, value.optional)
        if not value.optional:
            return f"call.Put({written(self.api, type_, name)})"
        given = name if has_twin(self.api, type_) else f"{name}.Value"
        return f"{name} is null ? null : call.Put({written(self.api, type_, given)})"

    def array_input(self, value: Value) -> str:
        name, type_ = parameter_name(value), target(value)
        spelt = public_type(self.api, type_)
        span = "ReadOnlySpan" if value.access == "in" else "Span"
        self.declare(value, f"{span}<{spelt}>", "default" if value.optional else None)
        if type_.kind in (Kind.TEXT, Kind.HANDLE) or has_twin(self.api, type_):
            return write_array(self.api, type_, name)
        self.pins.append(f"fixed ({spelt}* _{camel_case(value.name)} = &MemoryMarshal.GetReference({name}))")
        return f"_{camel_case(value.name)}"

    def result(self, value: Value) -> str:
        type_, local = target(value), f"_{camel_case(value.name)}"
        spelt = public_type(self.api, type_)
        self.before.append(f"{raw_type(self.api, value.type.element)} {local} = default;")
        if value not in self.method.results:
            pass
        elif value.count and value.owner == "frame":
            # A span of the library's own memory could outlive it.
            self.field = f"private {spelt}[]? {camel_case(self.method.name)}Copy;"
            self.returned.append((f"Call.CopyInto(ref {camel_case(self.method.name)}Copy, {local}, "
                                  f"_{camel_case(value.count[0])})", f"Span<{spelt}>"))
        elif value.count:
            self.returned.append((read_array(self.api, type_, local, f"_{camel_case(value.count[0])}"), f"{spelt}[]"))
        elif type_.name == "lissom_buffer":
            take, spelt = ("TakeText", "string") if self.method.function.name in GIVES_TEXT else ("TakeBytes", "byte[]")
            self.returned.append((f"call.{take}({local})", spelt))
        elif type_.kind is Kind.HANDLE:
            self.returned.append((f"new {spelt}(call, {local})", spelt))
        else:
            self.returned.append((read(self.api, type_, local), spelt))
        return f"&{local}"

    def count(self, arrays: list[Value]) -> str:
        if len(arrays[0].count) > 1:
            return f"Call.Stride({parameter_name(arrays[0])}.Length, Count)"
        lengths = ["Count" if one is self.method.receiver else f"{parameter_name(one)}.Length" for one in arrays]
        return f"(nuint){counted(arrays, lengths)}"

    def argument(self, value: Value) -> str:
        method = self.method
        arrays = counters(method.function.parameters).get(value.name, [])
        if value.type.is_context:
            return "call.Pointer"
        if value is method.receiver and method.owner == GROUP:
            self.pins.append("fixed (uint* _characters = ids)")
            return "_characters"
        if value is method.receiver:
            return "pass" if method.owner == NODE_PASS else "call.Id(this)"
        if arrays and value.type.kind is Kind.SCALAR:
            return self.count(arrays)
        if value in method.inputs:
            return self.array_input(value) if value.count else self.plain_input(value)
        return self.result(value)

    def body(self) -> Iterator[str]:
        method = self.method
        if method.receiver:
            entered = {CONTEXT: "Enter()", NODE_PASS: "Call.InHook()"}.get(method.owner, "Context.Enter()")
        elif method.context_giver:
            entered = f"Call.NotNull({parameter_name(method.context_giver)}).Context.Enter()"
        else:
            entered = "Call.NotNull(context).Enter()"
        yield f"using var call = {entered};"
        yield from (*self.before, *self.pins)
        yield f"{'    ' * bool(self.pins)}call.Check(Raw.{method.function.name}({', '.join(self.passed)}));"
        expressions = ", ".join(expression for expression, _ in self.returned)
        if method.style is Style.CONSTRUCTOR:
            yield f"Bind(call, _{camel_case(method.results[0].name)});"
        elif self.returned:
            yield f"return ({expressions});" if len(self.returned) > 1 else f"return {expressions};"

    def lines(self) -> Iterator[str]:
        method, name = self.method, pascal_case(self.method.name)
        type_ = "".join(spelt for _, spelt in self.returned) or "void"
        if len(self.returned) > 1:
            named = (f"{spelt} {pascal_case(one.name)}" for (_, spelt), one in zip(self.returned, method.results))
            type_ = f"({', '.join(named)})"
        declared = ["Context context"] * (not method.receiver and not method.context_giver) + self.declared
        more = "The span is a copy, which the next read of this overwrites." if self.field else ""
        yield from ("", *filter(None, [self.field]), *summary(self.api, method.function.doc, more))
        if method.style is Style.PROPERTY:
            yield f"public {type_} {name}"
            yield from braced(("get", *braced(self.body())))
            return
        start = {Style.CONSTRUCTOR: class_name(method.owner), Style.STATIC: f"static {type_} {name}"}
        yield f"public {start.get(method.style, f'{type_} {name}')}({', '.join(declared)})"
        yield from braced(self.body())


def class_members(api: Api, name: str, methods: list[Method]) -> Iterator[str]:
    if name in api.handles:
        yield from (f"internal {class_name(name)}(in Call call, uint id) => Bind(call, id);", "")
        yield f"internal override ErrorCode Destroy(void* context) => Raw.{name}_destroy(context, Id);"
    for method in methods:
        yield from MethodWriter(api, method).lines()


def declarations(api: Api) -> Iterator[str]:
    for name, methods in classes(api).items():
        kind = "readonly unsafe ref partial struct" if name == NODE_PASS else "sealed unsafe partial class"
        yield from ("", f"public {kind} {class_name(name)}{' : Handle' * (name in api.handles)}")
        yield from braced(class_members(api, name, methods))


def lines(api: Api) -> Iterator[str]:
    yield from preamble("Lissom")
    yield from braced(declarations(api))
