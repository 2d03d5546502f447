"""Prints how the processor time and peak memory of `lissom` grow when an input is ten times as large."""
import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

from tools.demo_character.glb import Glb, Json

FPS = 30
HERO = str(Path(__file__).resolve().parents[1] / "demo" / "hero.glb")


def angle(bone: int, frame: int) -> float:
    return 0.3 * math.sin(0.1 * frame * (1 + bone % 7 / 10) + bone)


def gltf(bones: int = 60, frames: int = 30, clips: int = 1, vertices: int = 3, limb: int = 5) -> bytes:
    """Limbs of `limb` bones on one root, all turning, and a skin."""
    glb = Glb()
    nodes: list[Json] = [{"name": f"bone_{i}", "translation": [0, 0.1, 0]} for i in range(bones)]
    for i in range(1, bones):
        nodes[i - 1 if i % limb else 0].setdefault("children", []).append(i)
    attributes = {"POSITION": glb.accessor("f", [(i % 100 / 100, i / vertices, 0) for i in range(vertices)]),
                  "JOINTS_0": glb.accessor("H", [(i % bones, 0, 0, 0) for i in range(vertices)]),
                  "WEIGHTS_0": glb.accessor("f", [(1, 0, 0, 0)] * vertices)}
    glb.json |= {"nodes": [*nodes, {"mesh": 0, "skin": 0}], "skins": [{"joints": list(range(bones))}],
                 "meshes": [{"primitives": [{"attributes": attributes}]}]}
    times = glb.accessor("f", [[frame / FPS] for frame in range(frames)], bounds=True)
    for clip in range(clips):
        turns = ([angle(bone + clip * bones, frame) / 2 for frame in range(frames)] for bone in range(bones))
        outputs = [glb.accessor("f", [(math.sin(half), 0, 0, math.cos(half)) for half in turn]) for turn in turns]
        glb.add("animations", {
            "name": f"clip_{clip}", "samplers": [{"input": times, "output": output} for output in outputs],
            "channels": [{"sampler": i, "target": {"node": i, "path": "rotation"}} for i in range(bones)]})
    return glb.to_bytes()


def bvh(frames: int, bones: int = 60) -> bytes:
    def joint(index: int) -> str:
        return f"bone_{index} {{\nOFFSET 0 10 0\nCHANNELS 1 Xrotation\n"

    limbs = "".join(f"JOINT {joint(i)}End Site {{\nOFFSET 0 10 0\n}}\n}}\n" for i in range(1, bones))
    rows = "".join(" ".join(f"{math.degrees(angle(bone, frame)):.4f}" for bone in range(bones)) + "\n"
                   for frame in range(frames))
    return f"HIERARCHY\nROOT {joint(0)}{limbs}}}\nMOTION\nFrames: {frames}\nFrame Time: {1 / FPS}\n{rows}".encode()


def walk(seconds: int) -> bytes:
    """A BVH take of a humanoid who walks, and wanders from side to side."""
    def chain(*joints: tuple[str, str]) -> str:
        opened = "".join(f"JOINT {name} {{\nOFFSET {offset}\nCHANNELS 1 Xrotation\n" for name, offset in joints)
        return opened + "}\n" * len(joints)

    limbs = chain(("Spine", "0 30 0"), ("Head", "0 30 0"))
    for side, x in [("Left", ""), ("Right", "-")]:
        limbs += chain((f"{side}Arm", f"{x}20 50 0"), (f"{side}ForeArm", f"{x}30 0 0"), (f"{side}Hand", f"{x}30 0 0"))
        limbs += chain((f"{side}UpLeg", f"{x}10 -10 0"), (f"{side}Leg", "0 -40 0"), (f"{side}Foot", "0 -40 0"),
                       (f"{side}Toe", "0 -6 10"))
    rows = ""
    for frame in range(seconds * FPS):
        swing, lift = math.sin(math.tau * frame / FPS), math.cos(math.tau * frame / FPS)
        legs = (f"0 0 0 {-20 * sign * swing:.2f} {45 * max(0, sign * lift):.2f} 0 0" for sign in (1, -1))
        rows += f"{50 * math.sin(frame / 97):.2f} {94 + 2 * lift ** 2:.2f} {frame * 4} 0 0 {' '.join(legs)}\n"
    return (f"HIERARCHY\nROOT Hips {{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n{limbs}}}\n"
            f"MOTION\nFrames: {seconds * FPS}\nFrame Time: {1 / FPS}\n{rows}").encode()


def fbx(frames: int, bones: int = 60) -> bytes:
    ticks_a_second = 46_186_158_000
    times = ",".join(str(frame * ticks_a_second // FPS) for frame in range(frames))
    objects, links = 'AnimationStack: 1, "AnimStack::take", "" { }\nAnimationLayer: 2, "", "" { }\n', 'C: "OO",2,1\n'
    for bone in range(bones):
        model, node, curve = range(3 * bone + 3, 3 * bone + 6)
        values = ",".join(f"{math.degrees(angle(bone, frame)):.4f}" for frame in range(frames))
        objects += (f'Model: {model}, "Model::bone_{bone}", "LimbNode" {{ }}\n'
                    f'AnimationCurveNode: {node}, "", "" {{ }}\n'
                    f'AnimationCurve: {curve}, "", "" {{\nKeyTime: *{frames} {{ a: {times} }}\n'
                    f"KeyValueFloat: *{frames} {{ a: {values} }}\nKeyAttrFlags: *1 {{ a: 4 }}\n"
                    f"KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}\nKeyAttrRefCount: *1 {{ a: {frames} }}\n}}\n")
        links += (f'C: "OO",{model},{3 if bone else 0}\nC: "OO",{node},2\nC: "OP",{node},{model},"Lcl Rotation"\n'
                  f'C: "OP",{curve},{node},"d|X"\n')
    return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            f"Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n").encode()


def graph(states: int) -> bytes:
    """A state machine with a clip node, a parameter and a transition for each state."""
    names = [f"state_{i}" for i in range(states)]
    nodes: Json = {name: {"type": "clip", "clip": "clip_0"} for name in names}
    nodes["machine"] = {"type": "state_machine", "initial": names[0], "states": {name: name for name in names},
                        "transitions": [{"from": names[i - 1], "to": name, "when": f"to_{name}"}
                                        for i, name in enumerate(names)]}
    return json.dumps({"format": 1, "model": "model.glb", "parameters": {f"to_{name}": True for name in names},
                       "nodes": nodes, "output": "machine"}, indent=1).encode()


def script(steps: int) -> bytes:
    return json.dumps({"steps": [{"at": i / steps, "set": {"to_state_0": i % 2 == 0}} for i in range(steps)],
                       "path": [{"at": i / steps, "position": [0, 0, i / steps]} for i in range(steps)]}).encode()


def after_rest(node: Json, model: str = HERO, **keys: object) -> bytes:
    """A graph in which the node changes the rest pose."""
    nodes = {"rest": {"type": "rest"}, "node": {"input": "rest", **node}}
    return json.dumps({"format": 1, "model": model, "only_clips": [], "nodes": nodes, "output": "node",
                       **keys}).encode()


def playing_take(node: Json, **keys: object) -> bytes:
    return json.dumps({"format": 1, "model": HERO, "animations": [{"file": "input", "name": "take"}],
                       "only_clips": ["take"], "nodes": {"node": node}, "output": "node", **keys}).encode()


def skirt(links: int) -> bytes:
    """Strands of five bones, each linked to the next at every bone."""
    bones = range(5, links + 10)
    return after_rest({"type": "dynamics", "force": [1, 0, 0], "spheres": [{"center": [0, 0, 0.3], "radius": 0.2}],
                       "chains": [{"bone": f"bone_{i}", "branch": True} for i in bones[::5]],
                       "links": [{"bones": [f"bone_{i}", f"bone_{i + 5}"]} for i in bones[:-5:5]]}, "large.glb")


def constraints(count: int) -> bytes:
    rules = [{"type": "rotation", "bone": f"bone_{i + 1}", "source": f"bone_{i}"} for i in range(count)]
    return after_rest({"type": "constraints", "constraints": rules}, "large.glb")


def expressions(count: int) -> bytes:
    names = [f"face_{i}" for i in range(count)]
    return after_rest({"type": "set_curves", "curves": {name: 0.5 for name in names}},
                      expressions={name: {"curves": {"eyes/blink": 0.01}} for name in names})


def world(spheres: int) -> bytes:
    shapes = [{"center": [0.3 * math.sin(i), 1.4, 0.3 * math.cos(i)], "radius": 0.1} for i in range(spheres)]
    return json.dumps({"steps": [{"at": 0, "world": {"spheres": shapes}, "wind": [8, 0, 0]}]}).encode()


CHAIN = {"format": 1, "model": "input", "output": "chain", "nodes": {
    "rest": {"type": "rest"},
    "chain": {"type": "dynamics", "input": "rest", "force": [1, 0, 0], "chains": [{"bone": "bone_1", "branch": True}]}}}


def fixed_files() -> dict[str, bytes]:
    take: Json = {"type": "clip", "clip": "take"}
    return {"model.glb": gltf(), "large.glb": gltf(bones=4010, clips=0), "graph.json": graph(2),
            "chain.json": json.dumps(CHAIN).encode(),
            "hair.json": after_rest({"type": "dynamics", "chains": [{"bone": "hair_1", "branch": True}]}),
            "retarget.json": playing_take(take), "loop.json": playing_take(take, clips={"take": {"find_loop": True}}),
            "match.json": playing_take({"type": "motion_matching", "clips": ["take"], "velocity": [0, 0, 1]})}


class Case(NamedTuple):
    what: str
    usual: int
    content: Callable[[int], bytes]
    command: str = "info input"


CASES = [
    Case("glTF bones", 400, lambda size: gltf(bones=size)),
    Case("glTF frames", 1000, lambda size: gltf(frames=size)),
    Case("glTF clips", 50, lambda size: gltf(clips=size)),
    Case("glTF vertices", 90_000, lambda size: gltf(vertices=size)),
    Case("FBX frames", 1000, fbx),
    Case("BVH frames", 3000, bvh),
    Case("graph states", 400, graph, "run input -o output"),
    Case("script steps", 10_000, script, "run graph.json --script input -o output"),
    Case("baked seconds", 60, lambda size: b"", "bake graph.json --seconds {size} -o output"),
    Case("bones in one simulated chain", 400, lambda size: gltf(bones=size, clips=0, limb=size),
         "run chain.json --seconds 5 --bones bone_1 -o output"),
    Case("links in a skirt", 400, skirt, "run input --seconds 5 --bones bone_1 -o output"),
    Case("world colliders near hair", 6, world, "run hair.json --script input --seconds 60 --bones head -o output"),
    Case("constraints", 400, constraints, "run input --seconds 5 --bones bone_1 -o output"),
    Case("expressions", 400, expressions, "run input --seconds 5 --bones head -o output"),
    Case("seconds of a take, retargeted", 100, walk, "run retarget.json --bones head -o output"),
    Case("seconds of a take, searched for a loop", 100, walk, "run loop.json --bones head -o output"),
    Case("seconds of a take, matched", 100, walk, "run match.json --bones head -o output"),
]


def measure(program: Path, arguments: str, folder: Path) -> tuple[float, float]:
    """The seconds and MiB of the median of three runs. GNU time is used, as a fork inherits Python's peak memory."""
    command = ["time", "--format=%M", "--output=peak", str(program), *arguments.split()]
    runs = []
    for _ in range(3):
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            errors = child.stderr.read() if child.stderr else b""
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"lissom {arguments}: {errors.decode()}")
        runs.append((usage.ru_utime + usage.ru_stime, int((folder / "peak").read_text()) / 1024))
    return sorted(runs)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the lissom command")
    program = parser.parse_args().program.resolve()
    print("| input | size | ms | MiB | ten times the size: time | memory |\n| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in fixed_files().items():
            (folder / file).write_bytes(content)
        for case in CASES:
            costs = []
            for size in (case.usual, 10 * case.usual):
                (folder / "input").write_bytes(case.content(size))
                costs.append(measure(program, case.command.format(size=size), folder))
            (seconds, memory), (more_seconds, more_memory) = costs
            print(f"| {case.what} | {case.usual:,} | {1000 * seconds:.0f} | {memory:.0f} "
                  f"| {more_seconds / seconds:.1f}× | {more_memory / memory:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
