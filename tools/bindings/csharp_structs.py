"""Writes the C# package's enums, structs and options, and what converts each to and from its native twin."""
from typing import Iterator

from .api import Api, Choice, Kind, Struct, Type, Value, pascal_case
from .csharp_raw import (GIVEN, braced, field_line, is_shared, layout, parameter_name, preamble, raw_type, summary)
from .objects import (FIELD_DEFAULTS, STRUCTS_BY_HAND, class_name, counters, default_function, members, presets,
                      structs_given, structs_in_arrays, structs_taken, target)


def has_twin(api: Api, type_: Type) -> bool:
    return type_.kind is Kind.STRUCT and not is_shared(api, api.structs[type_.name])


def public_type(api: Api, type_: Type) -> str:
    if type_.kind is Kind.HANDLE or has_twin(api, type_):
        return class_name(type_.name)
    names = {Kind.TEXT: "string", Kind.VOID: "byte"}
    return "int" if type_.name == "size_t" else names.get(type_.kind) or raw_type(api, type_)


def literal(type_: Type, value: float) -> str:
    if type_.kind is Kind.ENUM:
        return f"({class_name(type_.name)}){value}"
    return str(bool(value)).lower() if type_.name == "bool" else f"{value}{'F' * (type_.name == 'float')}"


def written(api: Api, type_: Type, source: str, optional: bool = False) -> str:
    if type_.kind in (Kind.TEXT, Kind.HANDLE):
        return f"call.{'Optional' * optional}{'Text' if type_.kind is Kind.TEXT else 'Id'}({source})"
    if has_twin(api, type_):
        return f"Twins.Write(call, {source})"
    return {"bool": f"Call.Flag({source})", "size_t": f"Call.Size({source})"}.get(type_.name, source)


def read(api: Api, type_: Type, source: str) -> str:
    if type_.kind is Kind.TEXT:
        return f"call.String({source})"
    if has_twin(api, type_):
        return f"Twins.Read(call, {source})"
    return f"checked((int){source})" if type_.name == "size_t" else source


def read_array(api: Api, type_: Type, address: str, count: str) -> str:
    if type_.kind is Kind.TEXT:
        return f"call.Strings({address}, (int){count})"
    if has_twin(api, type_):
        return f"Twins.ReadAll(call, {address}, (int){count})"
    return f"new ReadOnlySpan<{public_type(api, type_)}>({address}, checked((int){count})).ToArray()"


def write_array(api: Api, type_: Type, source: str) -> str:
    if has_twin(api, type_):
        return f"Twins.WriteAll(call, {source})"
    name = {Kind.TEXT: "Texts", Kind.HANDLE: f"Ids<{public_type(api, type_)}>"}
    return f"call.{name.get(type_.kind, f'Copy<{public_type(api, type_)}>')}({source})"


def enum(api: Api, choice: Choice) -> Iterator[str]:
    def constants() -> Iterator[str]:
        yield from ["None = 0,"] * choice.is_flags
        for name, value, doc in choice.members():
            yield from summary(api, doc)
            yield f"{pascal_case(name.lower())} = {value},"

    yield from ("", *summary(api, choice.doc), *["[Flags]"] * choice.is_flags, f"public enum {class_name(choice.name)}")
    yield from braced(constants())


def shared_members(api: Api, struct: Struct) -> Iterator[str]:
    name, fields, defaults = class_name(struct.name), members(struct), FIELD_DEFAULTS.get(struct.name, {})
    # An initialiser would start from zeros, which for an update rate turn off spreading and interpolation.
    access = "public readonly" if struct.name == "lissom_update_rate" else "public"
    for field in struct.fields:
        yield from summary(api, field.doc)
        yield field_line(api, field, access if field in fields else "private")
    declared = (f"{raw_type(api, one.type)} {parameter_name(one)}"
                + (f" = {literal(one.type, defaults[one.name])}" if one.name in defaults else "") for one in fields)
    yield from ("", f"public {name}({', '.join(declared)}) : this()")
    yield from braced(f"{pascal_case(one.name)} = {parameter_name(one)};" for one in fields)
    for preset, function in presets(api, struct):
        yield from ("", f"public static {name} {pascal_case(preset)} => Raw.{function.name}();")


def data_members(struct: Struct) -> list[Value]:
    """Callbacks are in the hand-written part of the class."""
    return [field for field in members(struct) if field.type.kind is not Kind.CALLBACK]


def twin_members(api: Api, struct: Struct, is_taken: bool) -> Iterator[str]:
    function = default_function(api, struct)
    if function:
        yield from (f"private static readonly Raw{pascal_case(struct.name)} Defaults = Raw.{function.name}();", "")
    for field in data_members(struct):
        type_, name = target(field), pascal_case(field.name)
        spelt, first = public_type(api, type_) + "[]" * bool(field.count), ""
        if is_taken and (field.optional or field.type.kind is Kind.HANDLE):
            spelt += "?"
        elif field.count:
            first = f"Array.Empty<{spelt[:-2]}>()"
        elif type_.kind is Kind.TEXT or has_twin(api, type_):
            first = '""' if type_.kind is Kind.TEXT else "new()"
        elif function:
            first = f"Defaults.{name}{' != 0' * (type_.name == 'bool')}"
        elif field.name in FIELD_DEFAULTS.get(struct.name, {}):
            first = literal(type_, FIELD_DEFAULTS[struct.name][field.name])
        yield from summary(api, field.doc)
        if is_taken:
            yield f"public {spelt} {name} {{ get; set; }}{f' = {first};' if first else ''}"
        else:
            yield f"public {spelt} {name} {{ get; internal set; }}"


def counted(arrays: list[Value], length: list[str]) -> str:
    """An expression for the length of arrays that must be equally long. -1 stands for one that is left out."""
    expression = length[0]
    for array, other in zip(arrays[1:], length[1:]):
        expression = f'Call.Same({expression}, {other}, "{parameter_name(arrays[0])}", "{parameter_name(array)}")'
    return f"Math.Max({expression}, 0)" if all(one.optional for one in arrays) else expression


def write_statements(api: Api, struct: Struct) -> Iterator[str]:
    yield from ("Call.NotNull(value);", f"var raw = default(Raw{pascal_case(struct.name)});")
    for field in data_members(struct):
        name, type_ = pascal_case(field.name), target(field)
        if field.count:
            yield f"raw.{name} = {write_array(api, type_, f'value.{name}')};"
        elif field.type.kind is Kind.POINTER:
            yield f"if (value.{name} is {{ }} a{name}) raw.{name} = call.Put({written(api, type_, f'a{name}')});"
        else:
            yield f"raw.{name} = {written(api, type_, f'value.{name}', field.optional or type_.kind is Kind.HANDLE)};"
    for name, arrays in counters(struct.fields).items():
        lengths = [f"(value.{pascal_case(one.name)}?.Length ?? {-int(one.optional)})" for one in arrays]
        counter = next(field for field in struct.fields if field.name == name)
        yield f"raw.{pascal_case(name)} = ({raw_type(api, counter.type)}){counted(arrays, lengths)};"
    if data_members(struct) != members(struct):
        yield "value.AddCallbacks(call, ref raw);"
    yield "return raw;"


def read_statements(api: Api, struct: Struct) -> Iterator[str]:
    yield f"var value = new {class_name(struct.name)}();"
    for field in members(struct):
        name, type_ = pascal_case(field.name), target(field)
        if field.count:
            yield f"value.{name} = {read_array(api, type_, f'raw.{name}', f'raw.{pascal_case(field.count[0])}')};"
        elif type_.kind is Kind.HANDLE:
            yield f"value.{name} = call.Find<{class_name(type_.name)}>(raw.{name});"
        else:
            yield f"value.{name} = {read(api, type_, f'raw.{name}')}{' != 0' * (type_.name == 'bool')};"
    yield "return value;"


def converters(api: Api, structs: list[Struct]) -> Iterator[str]:
    taken, given = structs_taken(api), structs_given(api)
    in_arrays = structs_in_arrays(api)
    for struct in structs:
        name, raw = class_name(struct.name), f"Raw{pascal_case(struct.name)}"
        if struct.name in taken:
            yield from ("", f"public static {raw} Write(in Call call, {name} value)")
            yield from braced(write_statements(api, struct))
        if struct.name in taken & in_arrays:
            yield from ("", f"public static {raw}* WriteAll(in Call call, ReadOnlySpan<{name}> values)")
            yield from braced((f"var raw = call.Allocate<{raw}>(values.Length);",
                               "for (int i = 0; i < values.Length; ++i) raw[i] = Write(call, Call.Items(values)[i]);",
                               "return raw;"))
        if struct.name in given:
            yield from ("", f"public static {name} Read(in Call call, in {raw} raw)")
            yield from braced(read_statements(api, struct))
        if struct.name in given & in_arrays:
            yield from ("", f"public static {name}[] ReadAll(in Call call, {raw}* raw, int count)")
            yield from braced((f"var values = new {name}[count];",
                               "for (int i = 0; i < count; ++i) values[i] = Read(call, raw[i]);", "return values;"))


def declarations(api: Api) -> Iterator[str]:
    for choice in api.choices.values():
        yield from enum(api, choice)
    taken, twins = structs_taken(api), []
    for struct in api.structs.values():
        if struct.name in (*GIVEN, *STRUCTS_BY_HAND):
            continue
        yield from ("", *summary(api, struct.doc))
        if is_shared(api, struct):
            yield from (layout(struct), f"public unsafe partial struct {class_name(struct.name)}")
            yield from braced(shared_members(api, struct))
        else:
            twins.append(struct)
            # What is only read is a struct, so that reading it in a frame makes no garbage.
            yield f"public {'sealed partial class' if struct.name in taken else 'struct'} {class_name(struct.name)}"
            yield from braced(twin_members(api, struct, struct.name in taken))
    yield from ("", "internal static unsafe class Twins")
    yield from braced(converters(api, twins))


def lines(api: Api) -> Iterator[str]:
    yield from preamble("Lissom")
    yield from braced(declarations(api))
