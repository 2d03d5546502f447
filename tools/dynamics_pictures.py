"""Draws docs/images/dynamics.png from what `lissom run` computes.

    python3 -m tools.dynamics_pictures build/release/bin/lissom docs/images/dynamics.png
"""
import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .render import Camera, Shapes, Style, contact_sheet, label, render

LINK, LINKS, TOP = 0.1, 5, 0.75
RAISED = [0, 0, -0.5736, 0.8192]  # 70 degrees to the left of hanging
ROPE = {"bone": "bone0", "end": f"bone{LINKS - 1}"}
SHOWN = (0, 8, 12, 16, 20, 25, 32)  # frames, at 60 a second
COLOURS = ("#fbe3cd", "#fdd6b4", "#fec79a", "#ffb880", "#ffa866", "#ff974d", "#f4701b")


@dataclass
class Scene:
    """A strand that is released from the left."""
    title: str
    chain: dict[str, Any]
    limits: dict[str, Any] = field(default_factory=dict)


SCENES = (
    Scene("a single body", {"bone": "bone0", "box": [0.12, 0.2, 0.06], "offset": [0, -0.3, 0]}),
    Scene("a chain", ROPE),
    Scene("a plane", ROPE, {"planes": [{"point": [0, TOP - 0.36, 0], "normal": [0, 1, 0]}]}),
    Scene("an inside sphere", ROPE, {"spheres": [{"center": [-0.1, TOP - 0.15, 0], "radius": 0.31, "keep": "inside"}]}),
    Scene("an outside sphere", ROPE, {"spheres": [{"center": [-0.04, TOP - 0.25, 0], "radius": 0.11}]}),
)


def strand_model() -> dict[str, Any]:
    nodes: list[dict[str, Any]] = [{"name": f"bone{i}", "translation": [0, -LINK, 0]} for i in range(LINKS + 1)]
    for i in range(LINKS):
        nodes[i]["children"] = [i + 1]
    nodes[0].update(translation=[0, TOP, 0], rotation=RAISED)
    return {"asset": {"version": "2.0"}, "nodes": nodes, "scenes": [{"nodes": [0]}]}


def simulate(program: str, scene: Scene, folder: Path) -> list[dict[str, list[float]]]:
    """Each frame's bones."""
    node = {"type": "dynamics", "input": "rest", "chains": [scene.chain], **scene.limits}
    graph = {"format": 1, "model": "strand.gltf", "nodes": {"rest": {"type": "rest"}, "strand": node},
             "output": "strand"}
    (folder / "strand.gltf").write_text(json.dumps(strand_model()))
    (folder / "graph.json").write_text(json.dumps(graph))
    lines = subprocess.run([program, "run", folder / "graph.json"], check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line)["bones"] for line in lines.splitlines()]


def draw(scene: Scene, frames: list[dict[str, list[float]]]) -> Image.Image:
    shapes = Shapes()
    shapes.sphere([0, TOP, 0], 0.018, "#3a4252", 1)
    box, offset = scene.chain.get("box", [LINK / 5, LINK, LINK / 5]), scene.chain.get("offset", [0, -LINK / 2, 0])
    for order, (frame, colour) in enumerate(zip(SHOWN, COLOURS)):
        for link in range(LINKS if "end" in scene.chain else 1):
            matrix = np.array(frames[frame][f"bone{link}"]).reshape(4, 4).T
            joint = matrix[:3, 3].copy()
            matrix[:3, 3] += matrix[:3, :3] @ offset + [0, 0, 1e-3 * order]  # later ones in front
            shapes.line(joint, matrix[:3, 3], colour)
            shapes.box(matrix, box, colour)
    for plane in scene.limits.get("planes", []):
        shapes.plane(plane["point"], plane["normal"], 0.7)
    for sphere in scene.limits.get("spheres", []):
        shapes.sphere(sphere["center"], sphere["radius"], opacity=0.2)
    camera = Camera(target=(-0.06, TOP - 0.2, 0), height=0.92, yaw=0, pitch=12)
    return label(render([], camera, Style(size=(300, 290), ground=None), shapes), scene.title, 15)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.dynamics_pictures")
    parser.add_argument("program", help="the lissom command")
    parser.add_argument("output", type=Path, help="a .png file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pictures = [draw(scene, simulate(options.program, scene, Path(folder))) for scene in SCENES]
    options.output.parent.mkdir(parents=True, exist_ok=True)
    contact_sheet(pictures, len(pictures)).save(options.output, optimize=True)


if __name__ == "__main__":
    main()
