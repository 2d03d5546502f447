"""A glTF file's nodes and meshes, and the skinning that poses them."""
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Collection, Iterator, Mapping

import numpy as np

from .geometry import Array, Surface, compose, from_columns, unit
from .gltf import Document, Json

TRIANGLES, STRIP, FAN = 4, 5, 6


def unique_names(entries: list[Json], preferred: Collection[int] = ()) -> list[str]:
    """The names that lissom gives: `#INDEX` for none, and `NAME#INDEX` for one that is shared."""
    names = [entry.get("name", "") for entry in entries]
    uses, preferred_uses = Counter(names), Counter(names[index] for index in preferred)
    return [name if name and (uses[name] == 1 or (index in preferred and preferred_uses[name] == 1))
            else f"{name}#{index}" for index, name in enumerate(names)]


@dataclass
class Part:
    """One primitive of one node, in its bind pose."""
    node: int
    surface: Surface
    joints: Array
    weights: Array
    bone_nodes: list[int]
    inverse_binds: Array
    morphs: list[tuple[str, float, Array]]

    def posed(self, world: Array, curves: Mapping[str, float]) -> Surface:
        positions = self.surface.positions
        for curve, default, offsets in self.morphs:
            if weight := curves.get(curve, default):
                positions = positions + weight * offsets
        palette = (world[self.bone_nodes] @ self.inverse_binds)[:, :3]
        blended = np.einsum("vk,vkij->vij", self.weights, palette[self.joints])
        turn = blended[:, :, :3]
        normals = self.surface.normals
        return replace(self.surface, positions=np.einsum("vij,vj->vi", turn, positions) + blended[:, :, 3],
                       normals=None if normals is None else unit(np.einsum("vij,vj->vi", turn, normals)))


class Model:
    """A .glb, .gltf or .vrm file. The meshes of the nodes named in `hide` are left out."""

    def __init__(self, path: str | Path, hide: Collection[str] = ()) -> None:
        self.document = Document(Path(path))
        self.nodes = self.document.all("nodes")
        self.joints = {joint for skin in self.document.all("skins") for joint in skin["joints"]}
        self.names = unique_names(self.nodes, self.joints)
        self.index = {name: index for index, name in enumerate(self.names)}
        self.clips = unique_names(self.document.all("animations"))
        self.parents = [-1] * len(self.nodes)
        for index, node in enumerate(self.nodes):
            for child in node.get("children", []):
                self.parents[child] = index
        self.order = [index for index, parent in enumerate(self.parents) if parent < 0]
        for index in self.order:
            self.order.extend(child for child in self.nodes[index].get("children", []) if self.parents[child] == index)
        self.rest = [self.local(index, {}) for index in range(len(self.nodes))]
        self.parts = [part for index, node in enumerate(self.nodes)
                      if "mesh" in node and self.names[index] not in hide for part in self._parts(index)]

    def local(self, index: int, animated: Mapping[str, Array]) -> Array:
        node = self.nodes[index]
        if "matrix" in node and not animated:
            return from_columns(node["matrix"])
        defaults = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
        return compose(*(np.asarray(animated.get(key, node.get(key, default)), dtype=float)
                         for key, default in defaults.items()))

    def morph_curves(self, index: int) -> list[str]:
        mesh = self.document.json["meshes"][self.nodes[index]["mesh"]]
        names = (mesh.get("extras", {}).get("targetNames")
                 or mesh["primitives"][0].get("extras", {}).get("targetNames", []))
        return [f"{self.names[index]}/{names[target] if target < len(names) else target}"
                for target in range(len(mesh["primitives"][0].get("targets", [])))]

    def _parts(self, index: int) -> Iterator[Part]:
        node, read = self.nodes[index], self.document.accessor
        mesh = self.document.json["meshes"][node["mesh"]]
        for primitive in mesh["primitives"]:
            attributes = primitive["attributes"]
            if primitive.get("mode", TRIANGLES) < TRIANGLES or "POSITION" not in attributes:
                continue
            surface = self._surface(primitive)
            curves = self.morph_curves(index)
            defaults = node.get("weights", mesh.get("weights", [0.0] * len(curves)))
            morphs = [(curve, default, read(target["POSITION"])) for curve, default, target
                      in zip(curves, defaults, primitive.get("targets", [])) if "POSITION" in target]
            count = len(surface.positions)
            if "skin" not in node or "JOINTS_0" not in attributes:
                yield Part(index, surface, np.zeros((count, 1), int), np.ones((count, 1)), [index], np.eye(4), morphs)
                continue
            skin = self.document.json["skins"][node["skin"]]
            binds = np.eye(4)
            if "inverseBindMatrices" in skin:
                binds = read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)[:len(skin["joints"])]
            sets = range(sum(name.startswith("JOINTS_") for name in attributes))
            joints, weights = (np.hstack([read(attributes[f"{kind}_{n}"]) for n in sets])
                               for kind in ("JOINTS", "WEIGHTS"))
            weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
            yield Part(index, surface, joints.astype(int), weights, skin["joints"], binds, morphs)

    def _surface(self, primitive: Json) -> Surface:
        attributes, read = primitive["attributes"], self.document.accessor
        positions = read(attributes["POSITION"]).astype(float)
        corners = read(primitive["indices"])[:, 0].astype(int) if "indices" in primitive else np.arange(len(positions))
        mode = primitive.get("mode", TRIANGLES)
        if mode == TRIANGLES:
            triangles = corners[:len(corners) // 3 * 3].reshape(-1, 3)
        else:
            first = corners[:-2] if mode == STRIP else np.full(len(corners) - 2, corners[0])
            triangles = np.column_stack([first, corners[1:-1], corners[2:]])
        material = self.document.json["materials"][primitive["material"]] if "material" in primitive else {}
        pbr = material.get("pbrMetallicRoughness", {})
        default = [1.0] * 3 if material or "COLOR_0" in attributes else [0.6] * 3
        surface = Surface(positions, triangles, np.tile(pbr.get("baseColorFactor", default)[:3], (len(positions), 1)))
        if "COLOR_0" in attributes:
            surface.colours = surface.colours * read(attributes["COLOR_0"])[:, :3]
        if "NORMAL" in attributes:
            surface.normals = read(attributes["NORMAL"])
        if (texture := pbr.get("baseColorTexture")) and (uvs := f"TEXCOORD_{texture.get('texCoord', 0)}") in attributes:
            placement = texture.get("extensions", {}).get("KHR_texture_transform", {})
            surface.uvs = read(attributes[uvs]) * np.array(placement.get("scale", 1)) + placement.get("offset", 0)
            surface.texture = self.document.texture(texture["index"])
        return surface
