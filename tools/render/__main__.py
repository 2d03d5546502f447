"""Draws a glTF character as a contact sheet (.png) or an animation (.gif)."""
import argparse
import sys
from pathlib import Path
from typing import Callable

import numpy as np

from .camera import VIEWS, frame_cameras
from .gltf import RenderError
from .model import Model
from .output import contact_sheet, label, save_gif
from .pose import Pose, clip_duration, clip_pose, read_run, rest_pose
from .scene import Style, render


def view(text: str) -> tuple[float, float]:
    if text in VIEWS:
        return VIEWS[text]
    yaw, pitch = map(float, text.split(":"))
    return yaw, pitch


def size(text: str) -> tuple[int, int]:
    width, height = map(count, text.split("x"))
    return max(width, 2), max(height, 2)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(text)
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tools.render", description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="a .glb, .gltf or .vrm file")
    add("-o", "--output", type=Path, required=True, help="a .png or .gif file")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--clip", help="one of the file's clips (default: its only clip, or else the rest pose)")
    source("--run", type=Path, help="the output of `lissom run` or `lissom pose`")
    add("--animations", type=Path, metavar="FILE", help="take the clip from this file, which has the same bones")
    add("--times", type=float, nargs="+", metavar="SECONDS", help="the moments to draw")
    add("--frames", type=count, default=6, help="or this many, evenly spaced (default: 6)")
    add("--start", type=float, help="seconds")
    add("--end", type=float, help="seconds")
    add("--fps", type=positive, default=25, help="of a GIF (default: 25)")
    add("--view", type=view, nargs="+", default=[VIEWS["quarter"]], help=f"any of {', '.join(VIEWS)} or YAW:PITCH")
    add("--fixed", action="store_true", help="keep the camera still instead of following the character")
    add("--focus", metavar="BONE", help="look at this bone")
    add("--zoom", type=positive, default=1.0)
    add("--size", type=size, default=Style.size, metavar="WxH", help="of one frame (default: 300x400)")
    add("--columns", type=count, default=6)
    add("--samples", type=count, default=Style.samples, help="anti-aliasing, along each side of a pixel (default: 2)")
    add("--bones", action="store_true", help="draw the skeleton over the mesh")
    add("--no-mesh", action="store_true", help="draw the skeleton alone")
    add("--hide", nargs="+", default=[], metavar="NODE", help="leave out these nodes' meshes")
    add("--labels", nargs="+", default=[], metavar="TEXT", help="one for each frame (default: its time and states)")
    add("--no-labels", action="store_true")
    return parser.parse_args()


def pose_source(model: Model, options: argparse.Namespace) -> tuple[Callable[[float], Pose], float, float]:
    """Returns a function from time to pose, and the first and last times available."""
    if options.run:
        run = read_run(model, options.run)
        return lambda time: min(run, key=lambda pose: abs(pose.time - time)), run[0].time, run[-1].time
    source = Model(options.animations) if options.animations else model
    clip: str = options.clip or (source.clips[0] if len(source.clips) == 1 else "")
    if not clip:
        return lambda _: rest_pose(model), 0.0, 0.0
    return lambda time: clip_pose(model, clip, time, source), 0.0, clip_duration(source, clip)


def caption(pose: Pose) -> str:
    return "  ".join([f"{pose.time:.2f} s", *pose.frame.get("states", {}).values()])


def draw(options: argparse.Namespace) -> None:
    model = Model(options.model, options.hide)
    if options.no_mesh:
        model.parts.clear()
    pose_at, first, last = pose_source(model, options)
    start, end = first if options.start is None else options.start, last if options.end is None else options.end
    animated = options.output.suffix.lower() == ".gif"
    spaced = np.arange(start, end, 1 / options.fps) if animated else np.linspace(start, end, options.frames)
    poses = [pose_at(float(time)) for time in options.times or (spaced if end > start else [start])]
    style = Style(options.size, options.samples, options.bones)
    rows = []
    for direction in options.view:
        cameras = frame_cameras(poses, direction, style.size[0] / style.size[1], not options.fixed, options.zoom)
        if options.focus:
            for pose, camera in zip(poses, cameras):
                camera.target = pose.point(options.focus)
        rows.append([render(pose, camera, style) for pose, camera in zip(poses, cameras)])
    if not options.no_labels and len(poses) > 1:
        for text, picture in zip(options.labels or map(caption, poses), rows[0]):
            label(picture, text)
    if animated:
        save_gif([contact_sheet(views, options.columns) for views in zip(*rows)], options.output, options.fps)
    else:
        columns = min(options.columns, len(poses)) if len(poses) > 1 else options.columns
        contact_sheet([picture for row in rows for picture in row], columns).save(options.output, "PNG")


def main() -> int:
    options = parse_arguments()
    try:
        draw(options)
    except (RenderError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
