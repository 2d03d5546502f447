"""Draws what examples/course prints: the whole course from the side, and moments of it from close by.

    build/release/bin/course > course.jsonl && python3 -m tools.course_picture course.jsonl docs/images/course.png
"""
import argparse
import json
from pathlib import Path

import numpy as np
from PIL import Image

from .render import Camera, Model, Pose, Shapes, Style, contact_sheet, label, render
from .render.gltf import Json
from .render.pose import frame_pose

HERO = Path(__file__).parents[1] / "demo" / "hero.glb"
STONE, WOOD, RED = "#b8b4ae", "#8a5a36", "#d8433b"
CLOSE_UP, COLUMNS = (340, 340), 5
# The label, the part of the course, seconds into it, and the camera's yaw.
MOMENTS = [("Turn on the spot", "turn", 0.5, -10), ("Start", "start", 0.62, -105), ("Pivot", "pivot", 0.68, -80),
           ("Stop", "stop", 0.36, -70), ("Up steps of 17 by 30 cm", "stairs", 3.45, -100),
           ("Down", "stairs", 7.7, -75), ("Lunge to a target", "lunge", 1.86, -100),
           ("Vault 0.7 m", "low vault", 0.78, -75), ("1 m", "middle vault", 0.86, 72),
           ("1.3 m", "high vault", 0.68, 100)]
OVERVIEW = [("stop", 1.5), ("stairs", 2.95), ("stairs", 5.5), ("stairs", 8.2), ("lunge", 1.86), ("low vault", 0.8),
            ("middle vault", 0.62), ("high vault", 0.95)]


class Course:
    def __init__(self, path: Path) -> None:
        self.level: Json
        self.frames: list[Json]
        self.level, *self.frames = map(json.loads, path.read_text().splitlines())
        self.model = Model(HERO)

    def pose(self, part: str, seconds: float) -> Pose:
        frames = [frame for frame in self.frames if frame["part"] == part]
        times = np.array([frame["time"] for frame in frames])
        return frame_pose(self.model, frames[int(np.abs(times - times[0] - seconds).argmin())])

    def scenery(self, near: float = -np.inf, far: float = np.inf, target: bool = True) -> Shapes:
        """What is between two values of Z. Shadows are sharper when there is less to cast them."""
        shapes = Shapes()
        for box in self.level["boxes"]:
            low, high = np.clip(box, [-np.inf, -np.inf, near], [np.inf, np.inf, far])
            if high[2] > low[2]:
                centre = np.eye(4)
                centre[:3, 3] = (low + high) / 2
                shapes.box(centre, high - low, STONE)
        if target:
            centre = np.add(self.level["target"], (0, 0, 0.14))
            shapes.sphere(centre, 0.16, RED, 1)
            shapes.capsule(centre * (1, 0, 1), centre, 0.03, WOOD, 1)
        return shapes

    def close_up(self, pose: Pose, yaw: float, style: Style) -> Image.Image:
        hips = pose.point("hips")
        part = pose.frame["part"]
        # The view takes in the target of a lunge, and the foot of a ledge.
        aim = hips + (0, -0.25 if "vault" in part else 0, 0.6 if part == "lunge" else 0)
        camera = Camera(aim, 2.9 if "vault" in part else 2.5, yaw, 9)
        return render(pose, camera, style, self.scenery(hips[2] - 3, hips[2] + 2, part == "lunge"))


def draw(course: Course) -> Image.Image:
    style = Style(CLOSE_UP, 3)
    sheet = contact_sheet([label(course.close_up(course.pose(part, seconds), yaw, style), text)
                           for text, part, seconds, yaw in MOMENTS], COLUMNS)
    overview = render([course.pose(*moment) for moment in OVERVIEW], Camera((0, 2.05, 8.9), 5.3, -90, 9),
                      Style((sheet.width, 440), 2), course.scenery())
    picture = Image.new("RGB", (sheet.width, overview.height + 2 + sheet.height), "white")
    picture.paste(overview)
    picture.paste(sheet, (0, overview.height + 2))
    return picture


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m tools.course_picture", description=__doc__)
    parser.add_argument("run", type=Path, help="what the example printed")
    parser.add_argument("output", type=Path, help="a .png file")
    options = parser.parse_args()
    draw(Course(options.run)).save(options.output, optimize=True)
