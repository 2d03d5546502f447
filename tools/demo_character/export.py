"""Puts the skeleton, the meshes and the clips together as glTF files."""
from collections import defaultdict
from typing import Callable, Sequence

from .body import add_body
from .cape import add_cape
from .clip import Clip
from .face import add_eyes, add_head, blink
from .get_up import get_up_clips
from .glb import INDICES, VERTICES, Glb, Json, tidy
from .hair import add_hair
from .locomotion import locomotion_clips
from .mesh import Mesh, Vertex
from .moves import move_clips, take_clips
from .posing import Pose
from .skeleton import BONES, Bone, rest_local
from .skirt import SKIRT_BONES, add_skirt, skirt_clips
from .sword import add_sword
from .swordplay import swordplay_clips
from .vectors import Vec

Triangles = Sequence[tuple[Vertex, ...]]
# The skirt's bones come last, so that the others have the same numbers in every file.
SKIRTED = BONES | SKIRT_BONES
NODE_OF = {name: index for index, name in enumerate(SKIRTED)}


def _influences(vertex: Vertex) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Four joints, and weights that sum to 255."""
    heaviest = sorted(((round(round(weight, 6) * 255), NODE_OF[bone]) for bone, weight in vertex.weights), reverse=True)
    weights, joints = zip(*([each for each in heaviest if each[0]] + [(0, 0)] * 3)[:4])
    return joints, (255 - sum(weights[1:]), *weights[1:])


def _linear(colour: str) -> list[int]:
    channels = (int(colour[at:at + 2], 16) / 255 for at in (1, 3, 5))
    return [round(255 * (value / 12.92 if value < 0.04045 else ((value + 0.055) / 1.055) ** 2.4))
            for value in channels] + [255]


def _primitive(glb: Glb, triangles: Triangles, smooth: bool, morph: Callable[[Vertex], Vec] | None = None) -> Json:
    """Faceted triangles have no normals, which in glTF asks for flat shading and lets them share vertices."""
    corners = [vertex for triangle in triangles for vertex in triangle]
    keys = [(*tidy(vertex.position), vertex.colour, _influences(vertex)) for vertex in corners]
    corner_of = {key: corner for corner, key in enumerate(keys)}
    index_of = {key: index for index, key in enumerate(corner_of)}
    vertices = [corners[corner] for corner in corner_of.values()]
    joints, weights = zip(*map(_influences, vertices))
    attributes = {"POSITION": glb.accessor("f", [vertex.position for vertex in vertices], VERTICES, bounds=True),
                  "COLOR_0": glb.accessor("B", [_linear(each.colour) for each in vertices], VERTICES, normalized=True),
                  "JOINTS_0": glb.accessor("B", joints, VERTICES),
                  "WEIGHTS_0": glb.accessor("B", weights, VERTICES, normalized=True)}
    if smooth:
        normals: dict[object, Vec] = defaultdict(Vec)
        for corner, key in enumerate(keys):
            a, b, c = (vertex.position for vertex in triangles[corner // 3])
            normals[key] += (b - a).cross(c - a)
        attributes["NORMAL"] = glb.accessor("f", [normals[key].unit() for key in index_of], VERTICES)
    primitive: Json = {"attributes": attributes, "material": 0,
                       "indices": glb.accessor("H", [[index_of[key]] for key in keys], INDICES)}
    if morph:
        primitive["targets"] = [{"POSITION": glb.accessor("f", list(map(morph, vertices)), VERTICES, bounds=True)}]
    return primitive


def _add_skeleton(glb: Glb, bones: dict[str, Bone]) -> None:
    for name in bones:
        rest = rest_local(name, bones)
        children = [NODE_OF[child] for child, bone in bones.items() if bone.parent == name]
        glb.add("nodes", {"name": name, "translation": tidy(rest.position)}
                | ({"rotation": tidy(rest.rotation)} if rest.rotation.w != 1 else {})
                | ({"children": children} if children else {}))


def _add_skin(glb: Glb, bones: dict[str, Bone]) -> None:
    binds = glb.accessor("f", [bone.rest.inverse().columns() for bone in bones.values()])
    glb.add("skins", {"name": "hero", "joints": list(range(len(bones))), "skeleton": 0, "inverseBindMatrices": binds})


def _add_meshes(glb: Glb, skirt: bool) -> list[int]:
    """Returns the nodes of the body and of the eyes."""
    glb.add("materials", {"name": "painted", "doubleSided": True,
                          "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8}})
    body, eyes = Mesh(), Mesh()
    add_eyes(eyes)
    add_body(body, tunic_skirt=not skirt)
    for add in (add_head, add_hair, add_skirt) if skirt else (add_head, add_hair, add_cape, add_sword):
        add(body)
    meshes: list[Json] = [
        {"name": "body", "primitives": [_primitive(glb, body.faceted, False), _primitive(glb, body.smooth, True)]},
        {"name": "eyes", "primitives": [_primitive(glb, eyes.smooth, True, blink)],
         "extras": {"targetNames": ["blink"]}}]
    return [glb.add("nodes", {"name": mesh["name"], "mesh": glb.add("meshes", mesh), "skin": 0}) for mesh in meshes]


def _add_clip(glb: Glb, clip: Clip, eyes_node: int | None = None, short: bool = False) -> None:
    """A track that stays at rest is left out, and one that holds still has two keys.

    With `short`, rotations are stored as 16-bit integers.
    """
    animation: Json = {"name": clip.name, "channels": [], "samplers": []}
    times = clip.times()

    def track(node: int, path: str, values: list[list[float]], rest: list[float]) -> None:
        still = all(value == values[0] for value in values)
        if still and values[0] == rest:
            return
        keys = (0, -1) if still else range(len(times))
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        moments = glb.accessor("f", [[times[key]] for key in keys], bounds=True)
        if short and path == "rotation":
            output = glb.accessor("h", [[round(part * 32767) for part in values[key]] for key in keys], normalized=True)
        else:
            output = glb.accessor("f", [values[key] for key in keys])
        animation["samplers"].append({"input": moments, "output": output})

    controls = [clip.controls(time) for time in times]
    poses = [Pose(each) for each in controls]
    for node, name in enumerate(BONES):
        rest = rest_local(name)
        rotations = [rest.rotation]
        for pose in poses:
            rotations.append(pose.local[name].rotation.near(rotations[-1]))
        track(node, "translation", [tidy(pose.local[name].position) for pose in poses], tidy(rest.position))
        track(node, "rotation", [tidy(rotation) for rotation in rotations[1:]], tidy(rest.rotation))
    if eyes_node is not None:
        track(eyes_node, "weights", [[each.eyes.x] for each in controls], [0])
    glb.add("animations", animation)


def _hero(skirt: bool = False) -> bytes:
    glb = Glb()
    bones = SKIRTED if skirt else BONES
    _add_skeleton(glb, bones)
    _add_skin(glb, bones)
    body_node, eyes_node = _add_meshes(glb, skirt)
    glb.json["scene"] = glb.add("scenes", {"nodes": [0, body_node, eyes_node]})
    for clip in skirt_clips() if skirt else locomotion_clips() + swordplay_clips():
        _add_clip(glb, clip, eyes_node, short=skirt)
    return glb.to_bytes()


def _clips_alone(clips: list[Clip]) -> bytes:
    glb = Glb()
    _add_skeleton(glb, BONES)
    glb.json["scene"] = glb.add("scenes", {"nodes": [0]})
    for clip in clips:
        _add_clip(glb, clip, short=True)
    return glb.to_bytes()


FILES: dict[str, Callable[[], bytes]] = {"hero.glb": _hero, "moves.glb": lambda: _clips_alone(move_clips()),
                                         "takes.glb": lambda: _clips_alone(take_clips()),
                                         "get_up.glb": lambda: _clips_alone(get_up_clips()),
                                         "skirt.glb": lambda: _hero(skirt=True)}
