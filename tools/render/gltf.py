"""The glTF container: its JSON, buffers, accessors and images."""
import base64
import io
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image

from .geometry import Array

Json = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
UNREADABLE = {"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression"}
LARGEST_TEXTURE = (1024, 1024)


class RenderError(Exception):
    """Input that cannot be drawn. The message is meant for the user."""


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = data = path.read_bytes()
        binary = b""
        try:
            if data[:4] == b"glTF":
                (length,) = struct.unpack_from("<I", data, 12)
                text, binary = data[20:20 + length], data[28 + length:]
            self.json: Json = json.loads(text)
        except (ValueError, struct.error) as error:
            raise RenderError(f"{path}: not a whole glTF or GLB file") from error
        for extension in UNREADABLE.intersection(self.json.get("extensionsRequired", [])):
            raise RenderError(f"{path}: the renderer does not read {extension}")
        self._buffers = [self._fetch(buffer["uri"]) if "uri" in buffer else binary for buffer in self.all("buffers")]
        self._accessors: dict[int, Array] = {}
        self._images: dict[int, Array | None] = {}

    def all(self, kind: str) -> list[Json]:
        return list(self.json.get(kind, []))

    def accessor(self, index: int) -> Array:
        """One row for each element; normalised integers become fractions."""
        if index not in self._accessors:
            self._accessors[index] = self._decode(self.json["accessors"][index])
        return self._accessors[index]

    def texture(self, index: int) -> Array | None:
        """Linear RGB, or None where the image is missing or in a format that Pillow lacks."""
        source = self.json["textures"][index].get("source")
        if source is None:
            return None
        if source not in self._images:
            entry = self.json["images"][source]
            try:
                data = self._fetch(entry["uri"]) if "uri" in entry else self._view(entry["bufferView"])
                image = Image.open(io.BytesIO(data)).convert("RGBA").convert("RGB")
                image.thumbnail(LARGEST_TEXTURE)
                self._images[source] = ((np.arange(256, dtype=np.float32) / 255) ** 2.2)[np.asarray(image)]
            except OSError:
                self._images[source] = None
        return self._images[source]

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.path.parent / unquote(uri)).read_bytes()

    def _view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self._buffers[int(view["buffer"])][start:start + view["byteLength"]]

    def _rows(self, place: Json, component: int, count: int, width: int) -> Array:
        kind = np.dtype(COMPONENTS[component])
        if "bufferView" not in place:
            return np.zeros((count, width), kind)
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride", width * kind.itemsize)
        rows: Array = np.ndarray((count, width), kind, self._view(place["bufferView"]), place.get("byteOffset", 0),
                                 (stride, kind.itemsize))
        return rows.copy()

    def _decode(self, accessor: Json) -> Array:
        component, width = accessor["componentType"], WIDTHS[accessor["type"]]
        rows = self._rows(accessor, component, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            where = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            rows[where[:, 0]] = self._rows(sparse["values"], component, sparse["count"], width)
        if accessor.get("normalized"):
            return np.asarray(np.maximum(rows / np.iinfo(rows.dtype).max, -1.0))
        return rows
