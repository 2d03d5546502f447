"""Draws moments of what examples/ragdoll prints.

    build/release/bin/ragdoll > fall.jsonl && python3 -m tools.ragdoll_picture fall.jsonl docs/images/ragdoll.png
"""
import argparse
from pathlib import Path

from PIL import Image

from .course_picture import Course
from .render import Camera, Style, contact_sheet, label, render

# The label, the phase, and seconds into it.
MOMENTS = [("Running", "running", 1.4), ("Hit", "staggering", 0.13), ("Staggering", "staggering", 0.4),
           ("Limp", "falling", 0.25), ("Falling", "falling", 0.55), ("Tumbling", "falling", 0.9),
           ("At rest", "getting up", 0), ("Blended in", "getting up", 0.5), ("Getting up", "getting up", 1.5),
           ("Standing", "standing", 0.3)]


def draw(fall: Course) -> Image.Image:
    pictures = []
    for text, phase, seconds in MOMENTS:
        pose = fall.pose(phase, seconds)
        hips = pose.point("hips")
        scenery = fall.scenery(hips[2] - 3, hips[2] + 2, target=False)
        pictures.append(label(render(pose, Camera(hips, 2.5, -75, 12), Style((300, 300), 2), scenery), text))
    return contact_sheet(pictures, 5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m tools.ragdoll_picture", description=__doc__)
    parser.add_argument("run", type=Path, help="what the example printed")
    parser.add_argument("output", type=Path, help="a .png file")
    options = parser.parse_args()
    draw(Course(options.run)).save(options.output, optimize=True)
