"""Writes binary glTF."""
import json
import struct
from typing import Any, Iterable, Sequence

Json = dict[str, Any]

COMPONENTS = {"B": 5121, "h": 5122, "H": 5123, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


def tidy(values: Iterable[float]) -> list[float]:
    """Rounds away the last bits, in which maths libraries differ, and the sign of zero."""
    return [round(value * 2 ** 18) / 2 ** 18 for value in values]


class Glb:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "lissom tools/demo_character"}}
        self._binary = bytearray()
        self._known: dict[tuple[bytes, str], int] = {}

    def add(self, kind: str, entry: Json) -> int:
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def accessor(self, code: str, rows: Sequence[Iterable[float]], target: int | None = None, bounds: bool = False,
                 normalized: bool = False) -> int:
        """`code` is the components' type, as `struct` names it. Identical data is stored once."""
        table = [tidy(row) if code == "f" else list(row) for row in rows]
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in table)
        entry: Json = {"componentType": COMPONENTS[code], "count": len(table), "type": TYPES[len(table[0])]}
        if bounds:
            entry |= {"min": [min(column) for column in zip(*table)], "max": [max(column) for column in zip(*table)]}
        if normalized:
            entry["normalized"] = True
        key = (data, f"{entry} {target}")
        if key not in self._known:
            view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
            entry["bufferView"] = self.add("bufferViews", view | ({"target": target} if target else {}))
            self._binary += data + bytes(-len(data) % 4)
            self._known[key] = self.add("accessors", entry)
        return self._known[key]

    def to_bytes(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self._binary)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self._binary)) + chunks + self._binary
