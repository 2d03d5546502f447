"""Reads C headers through libclang."""
import re
import subprocess
from pathlib import Path
from typing import Any

from clang.cindex import CursorKind, Diagnostic, Index, TypeKind

from .api import Api, Choice, Function, HeaderError, Kind, Struct, Type, Value

SCALARS = {"bool", "float", "double", "size_t", "uintptr_t"} | {
    f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}


def place(cursor: Any) -> str:
    return f"{cursor.location.file}:{cursor.location.line}"


def children(cursor: Any, kind: Any) -> list[Any]:
    return [child for child in cursor.get_children() if child.kind == kind]


def doc_of(cursor: Any) -> str:
    return " ".join(re.sub(r"///<?", "", cursor.raw_comment or "").split())


class Reader:
    def __init__(self) -> None:
        self.api = Api()
        self.last_typedef: Any = None

    def type(self, given: Any, where: str) -> Type:
        const = given.is_const_qualified()
        name = re.sub(r"^(const )?(struct )?", "", given.spelling).replace("_Bool", "bool")
        plain = given.get_canonical()
        if plain.kind == TypeKind.VOID:
            return Type(Kind.VOID, "void", const, 1)
        size = given.get_size()
        if plain.kind == TypeKind.CONSTANTARRAY:
            return Type(Kind.ARRAY, "", const, size, self.type(given.element_type, where), given.element_count)
        if plain.kind == TypeKind.POINTER:
            if given.kind != TypeKind.POINTER:
                return self.type(given.get_declaration().underlying_typedef_type, where)
            pointee = given.get_pointee()
            if pointee.spelling == "const char":
                return Type(Kind.TEXT, "", const, size)
            if pointee.get_canonical().kind == TypeKind.FUNCTIONPROTO:
                return Type(Kind.CALLBACK, "", const, size, self.type(pointee.get_result(), where))
            return Type(Kind.POINTER, "", const, size, self.type(pointee, where))
        for kind, names in ((Kind.SCALAR, SCALARS), (Kind.ENUM, self.api.choices), (Kind.HANDLE, self.api.handles),
                            (Kind.STRUCT, self.api.structs)):
            if name in names:
                return Type(kind, name, const, size)
        if plain.kind == TypeKind.RECORD and size < 0:
            return Type(Kind.OPAQUE, name, const)
        raise HeaderError(f"{where}: the bindings have no type for `{name}`; use an integer of a fixed size, a struct, "
                          "or a typedef that is followed by its enum")

    def value(self, cursor: Any, given: Any) -> Value:
        parts = [part for note in children(cursor, CursorKind.ANNOTATE_ATTR) for part in note.spelling.split(";")]
        notes = {key: text for key, _, text in (part.partition("=") for part in parts)}
        accesses = [key for key in notes if key in ("in", "out", "inout", "borrowed", "opaque")]
        if len(accesses) > 1:
            raise HeaderError(f"{place(cursor)}: `{cursor.spelling}` cannot be both {' and '.join(accesses)}")
        type_ = self.type(given, place(cursor))
        declarator = cursor if given.kind == TypeKind.POINTER else given.get_declaration()
        return Value(
            cursor.spelling, type_, place(cursor), doc_of(cursor), "".join(accesses),
            tuple(factor.strip() for factor in re.split("[,*]", notes["count"])) if "count" in notes else (),
            notes.get("owner", ""), "optional" in notes, "kept" in notes,
            cursor.get_field_offsetof() // 8 if cursor.kind == CursorKind.FIELD_DECL else 0,
            self.values(declarator, CursorKind.PARM_DECL) if type_.kind is Kind.CALLBACK else ())

    def values(self, cursor: Any, kind: Any) -> tuple[Value, ...]:
        return tuple(self.value(child, child.type) for child in children(cursor, kind))

    def declare(self, cursor: Any) -> None:
        name = cursor.spelling
        if cursor.kind == CursorKind.TYPEDEF_DECL:
            self.last_typedef = cursor
        elif cursor.kind == CursorKind.ENUM_DECL:
            typedef = self.last_typedef
            base = typedef.underlying_typedef_type.spelling
            if base not in ("int32_t", "uint32_t") or typedef.spelling in self.api.choices:
                raise HeaderError(f"{place(cursor)}: an enum follows its own typedef of int32_t or uint32_t")
            constants = tuple((one.spelling, one.enum_value, doc_of(one)) for one in cursor.get_children())
            self.api.choices[typedef.spelling] = Choice(typedef.spelling, doc_of(typedef), base, constants)
        elif cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition() and name.startswith("lissom_"):
            fields = self.values(cursor, CursorKind.FIELD_DECL)
            if [one.name for one in fields] == ["id"]:
                self.api.handles.append(name)
            else:
                self.api.structs[name] = Struct(name, doc_of(cursor), cursor.type.get_size(), fields)
        elif cursor.kind == CursorKind.FUNCTION_DECL:
            self.api.functions[name] = Function(name, doc_of(cursor), self.value(cursor, cursor.result_type),
                                                self.values(cursor, CursorKind.PARM_DECL))


def read(header: Path, includes: Path, target: str) -> Api:
    """Sizes and offsets are those of `target`, which is a triple of clang's."""
    resources = subprocess.check_output(["clang-19", "-print-resource-dir"], text=True).strip()
    flags = [f"--target={target}", f"-resource-dir={resources}", "-ffreestanding", "-std=c99", "-DLISSOM_DESCRIBE",
             f"-I{includes}"]
    unit = Index.create().parse(str(header), flags)
    errors = [str(one) for one in unit.diagnostics if one.severity >= Diagnostic.Error]
    if errors:
        raise HeaderError("\n".join(errors))
    reader = Reader()
    for cursor in unit.cursor.get_children():
        reader.declare(cursor)
    return reader.api
