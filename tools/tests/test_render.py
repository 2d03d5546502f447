"""The renderer's rasteriser against geometry, and its poses against the reference files."""
import json
import math
import tempfile
import unittest
from pathlib import Path

import numpy as np

from tools.render import Camera, Model, RenderError, Shapes, Style, clip_pose, read_run, render
from tools.render.geometry import from_columns
from tools.render.raster import rasterise

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"


class Rasteriser(unittest.TestCase):
    def test_crossing_triangles_meet_where_their_depths_are_equal(self) -> None:
        corners = np.array([[(-20, -20, 1), (60, -20, 9), (-20, 60, 1)], [(-20, -20, 4), (60, -20, 4), (-20, 60, 4)]])
        fragments = rasterise(corners.astype(float), (16, 16))
        np.testing.assert_array_equal(fragments.triangles.reshape(16, 16), [[1] * 10 + [0] * 6] * 16)

    def test_sphere_covers_the_area_of_its_disc(self) -> None:
        shapes, style = Shapes(), Style((200, 200), samples=1, ground=None)
        shapes.sphere((0, 0, 0), 0.25, opacity=1)
        camera = Camera((0, 0, 0), height=1)
        changed = np.asarray(render([], camera, style, shapes)) != np.asarray(render([], camera, style))
        self.assertAlmostEqual(changed.any(axis=2).sum() / (math.pi * 50 ** 2), 1, delta=0.02)


class Poses(unittest.TestCase):
    @unittest.skipUnless(DATA.is_dir(), "the reference data is not beside the checkout")
    def test_clips_match_the_reference_poses(self) -> None:
        for name in ("characters/KayKit_Knight.glb", "gltf/interpolation_test/interpolation_test.gltf"):
            model = Model(DATA / name)
            for sample in json.loads((DATA / f"{name}.poses.json").read_text())["samples"]:
                if sample["clip_index"] >= 0:
                    pose = clip_pose(model, model.clips[sample["clip_index"]], sample["time"])
                    for bone, matrix in sample["joints"].items():
                        np.testing.assert_allclose(pose.matrix(bone), from_columns(matrix), atol=0.02, err_msg=bone)

    def test_bones_that_a_run_leaves_out_follow_their_parents(self) -> None:
        def shifted(x: float, z: float) -> list[float]:
            return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, z, 1]

        model = Model(ROOT / "demo" / "hero.glb")
        with tempfile.TemporaryDirectory() as folder:
            run = Path(folder, "run.jsonl")
            run.write_text(json.dumps({"transform": shifted(0, 5), "bones": {"root": shifted(2, 0)}}) + "\n")
            np.testing.assert_allclose(read_run(model, run)[0].point("hips"), [2, 0.9, 5], atol=1e-4)
            run.write_text(run.read_text() + '{"bones": {')
            self.assertRaisesRegex(RenderError, "run.jsonl:2", read_run, model, run)
        self.assertRaisesRegex(RenderError, 'did you mean "Run"', clip_pose, model, "Rnu", 0)
