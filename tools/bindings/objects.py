"""Sorts the C API into the classes and methods that the C# and Python packages have in common."""
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Callable, Iterator

from .api import Api, Function, HeaderError, Kind, Struct, Type, Value, pascal_case, short

CONTEXT, GROUP, NODE_PASS = "lissom_context", "lissom_characters", "lissom_node_pass"

# These keep callbacks or the caller's memory, or have no one context, so each package wraps them itself.
# lissom_character_restore is left out for the one that takes a blend time.
BY_HAND = re.compile(
    r"lissom_(context_.*|buffer_.*|default_.*|.*_destroy|.*_events|.*_target|error_message|version|active_simd|"
    r"(convention_)?moved|graph_share|crowd_(create|spawn|evaluate)|character_(set_callbacks|inspect|restore)|"
    r"register_node)")
STRUCTS_BY_HAND = {"lissom_allocator", "lissom_context_options", "lissom_parallel_for", "lissom_crowd_options",
                   "lissom_character_callbacks", "lissom_inspector", NODE_PASS, "lissom_node_value"}

# A function belongs to the class that its name starts with.
RENAMED = {
    "lissom_load_graph": "lissom_graph_load", "lissom_parse_graph": "lissom_graph_parse",
    "lissom_load_clip_set": "lissom_clip_set_load", "lissom_make_clip_set_pack": "lissom_clip_set_make_pack",
    "lissom_import_model": "lissom_model_load", "lissom_load_model_of": "lissom_model_load_for_graph",
    "lissom_clip_bytes": "lissom_clip_data", "lissom_character_restore_blended": "lissom_character_restore",
}
# .NET has a FileOptions and a Status would say too little.
CLASS_NAMES = {"lissom_file_options": "LoadOptions", "lissom_status": "ErrorCode", GROUP: "CharacterGroup"}
GIVES_TEXT = {"lissom_graph_schema", "lissom_model_starter_graph"}
# These are the defaults that C++ has.
DEFAULTS: dict[str, dict[str, float]] = {
    "lissom_character_stop": {"blend_out": -1},
    "lissom_character_add_impulse": {"bone": -1},
    "lissom_character_set_world": {"owner": 0},
    "lissom_character_set_significance": {"exempt": False},
    "lissom_character_remaining_motion": {"until": -1, "warped": True},
    "lissom_character_seek": {"how": 0},
    "lissom_character_seek_montage": {"how": 0},
    "lissom_character_write_skin_matrices": {"skin": 0},
    "lissom_characters_write_skin_matrices": {"skin": 0},
    "lissom_character_start_sending": {"transform": False},
    "lissom_character_start_receiving": {"delay": 0.15, "blend": 0.2, "predicted": False},
    "lissom_character_restore_blended": {"blend": 0},
    "lissom_character_restore_received": {"blend": 0},
    "lissom_character_set_state": {"duration": 0},
    "lissom_character_set_pose_sharing": {"time_step": 1 / 30, "weight_step": 1 / 8},
    "lissom_character_drive_ragdoll": {"blend": 0.1},
    "lissom_character_get_up": {"blend": 0.5},
    "lissom_model_find_loop": {"shortest": 0.4, "longest": 4},
    "lissom_node_play": {"weight": 1, "rate": 1, "loop": True},
    "lissom_node_fire": {"value": 0},
}
FIELD_DEFAULTS: dict[str, dict[str, float]] = {
    "lissom_update_rate": {"every": 1, "offset": -1, "interpolate": True},
    "lissom_raw_clip": {"loop_start": -1},
    "lissom_world_collider": {"friction": 0.5},
    "lissom_budget": {"slowest": 16, "interpolate_up_to": 4},
    "lissom_bake_options": {"fps": 60, "seconds": 1},
    "lissom_convention": {"up": 3, "forward": 5, "handedness": 0, "units_per_metre": 1},  # +Y, +Z, right-handed.
}


class Style(Enum):
    CONSTRUCTOR = auto()
    STATIC = auto()
    METHOD = auto()
    PROPERTY = auto()


@dataclass(frozen=True)
class Method:
    function: Function
    owner: str
    name: str
    style: Style
    receiver: Value | None
    inputs: tuple[Value, ...]  # Arrays that are to be filled are among them.
    results: tuple[Value, ...]

    @property
    def context_giver(self) -> Value | None:
        """The handle in whose context a constructor or a static method works."""
        return next((one for one in self.inputs if one.type.kind is Kind.HANDLE), None)

    def default(self, value: Value) -> float | None:
        return 0 if value.type.name.endswith("_flags") else DEFAULTS.get(self.function.name, {}).get(value.name)


def class_name(name: str) -> str:
    return CLASS_NAMES.get(name, pascal_case(name))


def target(value: Value) -> Type:
    """What a value is, behind its pointers."""
    type_ = value.type
    while type_.kind is Kind.POINTER:
        type_ = type_.element
    return type_


def is_result(value: Value) -> bool:
    return value.access == "borrowed" or (value.access == "out" and not value.count)


def counters(values: tuple[Value, ...]) -> dict[str, list[Value]]:
    """The names of the values that only give lengths, each with the arrays that it is the last factor of."""
    found: dict[str, list[Value]] = {}
    for value in values:
        if value.count:
            found.setdefault(value.count[-1], []).append(value)
    return found


def members(struct: Struct) -> list[Value]:
    """The fields that a user sees."""
    hidden = {"reserved", "user", *counters(struct.fields)}
    return [field for field in struct.fields if field.name not in hidden]


def is_plain(api: Api, struct: Struct) -> bool:
    """It holds no pointer and no handle, so an array of it can be shared with the library as it is."""
    return all(field.type.kind in (Kind.SCALAR, Kind.ENUM, Kind.ARRAY)
               or (field.type.kind is Kind.STRUCT and is_plain(api, api.structs[field.type.name]))
               for field in struct.fields)


def default_function(api: Api, struct: Struct) -> Function | None:
    return api.functions.get(f"lissom_default_{short(struct.name)}")


def presets(api: Api, struct: Struct) -> Iterator[tuple[str, Function]]:
    for function in api.functions.values():
        if function.result.type.name == struct.name and function.name.startswith(f"{struct.name}_"):
            yield function.name.removeprefix(f"{struct.name}_"), function


def structs_behind(api: Api, wanted: Callable[[Value], bool]) -> set[str]:
    """The structs in the parameters that are wanted, and all the structs in those."""
    found: set[str] = set()
    waiting = [one for function in api.functions.values() for one in function.parameters if wanted(one)]
    while waiting:
        name = target(waiting.pop()).name
        if name in api.structs and name not in found:
            found.add(name)
            waiting += api.structs[name].fields
    return found


def structs_taken(api: Api) -> set[str]:
    return structs_behind(api, lambda value: value.access in ("in", "inout"))


def structs_in_arrays(api: Api) -> set[str]:
    values = [one for function in api.functions.values() for one in function.parameters]
    values += [field for struct in api.structs.values() for field in struct.fields]
    return {target(value).name for value in values if value.count}


def structs_given(api: Api) -> set[str]:
    return structs_behind(api, lambda value: value.access in ("out", "borrowed")) | {"lissom_debug_shape"}


def owner_of(api: Api, function: Function, name: str) -> tuple[str, Value | None]:
    """The class, and the parameter that is its instance."""
    parameters = function.parameters
    if target(parameters[0]).name == NODE_PASS:
        return NODE_PASS, parameters[0]
    if name.startswith(f"{GROUP}_"):
        return GROUP, parameters[1]
    handles = [one for one in parameters if one.type.kind is Kind.HANDLE]
    if named := [handle for handle in api.handles if name.startswith(f"{handle}_")]:
        owner = max(named, key=len)
        return owner, next((one for one in handles if one.type.name == owner), None)
    return (handles[0].type.name, handles[0]) if handles else (CONTEXT, parameters[0])


def method_of(api: Api, function: Function) -> Method:
    name = RENAMED.get(function.name, function.name)
    owner, receiver = owner_of(api, function, name)
    name = short(name.removeprefix("lissom_node_" if owner == NODE_PASS else f"{owner}_"))
    counts = counters(function.parameters)
    seen = [one for one in function.parameters[1:] if one is not receiver and one.name not in counts]
    inputs = tuple(one for one in seen if not is_result(one))
    results = tuple(one for one in seen if is_result(one))
    if receiver is None:
        style = Style.CONSTRUCTOR if name == "create" else Style.STATIC
    elif not inputs and len(results) == 1 and target(results[0]).kind is not Kind.HANDLE:
        style = Style.PROPERTY
    else:
        style = Style.METHOD
    return Method(function, owner, "info" if name == "describe" else name, style, receiver, inputs, results)


def classes(api: Api) -> dict[str, list[Method]]:
    found: dict[str, list[Method]] = {name: [] for name in (CONTEXT, *api.handles, GROUP) if name != "lissom_buffer"}
    for function in api.functions.values():
        if function.result.type.name == "lissom_status" and not BY_HAND.fullmatch(function.name):
            if target(function.parameters[0]).name not in (CONTEXT, NODE_PASS):
                raise HeaderError(f"{function.result.where}: {function.name} takes no context, so wrap it in each "
                                  "package and add it to BY_HAND in tools/bindings/objects.py")
            method = method_of(api, function)
            found.setdefault(method.owner, []).append(method)
    return found


def translated(api: Api, doc: str, spell: Callable[[str], str]) -> str:
    """A comment, with the C API's names as a package has them. `spell` is for a method's: `str` in Python."""
    def name_for(match: re.Match[str]) -> str:
        name = match[0]
        function = api.functions.get(name)
        if function and function.parameters:
            method = method_of(api, function)
            return f"{class_name(method.owner)}.{spell(method.name)}"
        return name if function else class_name(name)

    doc = re.sub(r"Start from lissom_default_\w+, as zero means something here\.", "", doc)
    if spell is str:
        doc = re.sub(r"\b[Nn]ull\b", "None", doc)
    return re.sub(r"\blissom_\w+", name_for, re.sub("LISSOM_(NONE|SPREAD)", "-1", doc)).strip()
