"""Measures the committed demo character through the renderer's reader, which shares no code with its generator."""
import math
import unittest
from pathlib import Path

import numpy as np

from tools.demo_character.export import build
from tools.demo_character.locomotion import GAITS
from tools.render import Model, clip_pose
from tools.render.pose import clip_duration

HERO = Path(__file__).parents[2] / "demo" / "hero.glb"


class DemoCharacter(unittest.TestCase):
    model = Model(HERO)

    def test_committed_file_is_what_the_script_makes(self) -> None:
        self.assertTrue(HERO.read_bytes() == build(), "demo/hero.glb is stale: run python3 -m tools.demo_character")

    def test_planted_feet_move_back_at_the_stated_speed(self) -> None:
        for gait in GAITS:
            for toe, landing in (("toe_l", 0.0), ("toe_r", 0.5)):
                times = (landing + np.linspace(0.12, gait.stance - 0.01, 25)) * gait.period
                places = np.array([clip_pose(self.model, gait.name, time % gait.period).point(toe)
                                   + [0, 0, gait.speed * time] for time in times])
                self.assertLess(np.ptp(places, axis=0).max(), 0.005, (gait.name, toe))
                self.assertLess(np.abs(places[:, 1]).max(), 0.005, (gait.name, toe))

    def test_nothing_sinks_into_the_ground(self) -> None:
        for clip in self.model.clips:
            for time in np.linspace(0, clip_duration(self.model, clip), 21):
                self.assertGreater(clip_pose(self.model, clip, time).points()[:, 1].min(), -0.012, (clip, time))

    def test_cycles_end_as_they_begin(self) -> None:
        for clip in ("Idle", "Walk", "Run"):
            first, last = (clip_pose(self.model, clip, time).world for time in (0, clip_duration(self.model, clip)))
            np.testing.assert_allclose(first, last, atol=1e-4, err_msg=clip)

    def test_sword_is_in_the_scabbard_until_the_hand_has_it(self) -> None:
        for time in np.arange(0, 1.3, 1 / 60):
            pose = clip_pose(self.model, "Switch", time)
            if time < 0.55:
                off_line = (np.linalg.inv(pose.matrix("scabbard")) @ [*pose.point("sword", (0, 0, 0.6)), 1])[:2]
                self.assertLess(np.linalg.norm(off_line), 0.01, time)
            if time > 0.3:
                np.testing.assert_allclose(pose.matrix("sword"), pose.matrix("grip_r"), atol=0.005, err_msg=str(time))

    def test_aim_poses_point_the_blade(self) -> None:
        for clip, (left, up) in {"Center": (0, 0), "Left": (60, 0), "Right": (-60, 0), "Up": (0, 45),
                                 "Down": (0, -45)}.items():
            x, y, z = clip_pose(self.model, f"Aim_{clip}", 0).matrix("sword")[:3, 2]
            np.testing.assert_allclose([math.degrees(math.atan2(x, z)), math.degrees(math.asin(y))], [left, up], atol=1,
                                       err_msg=clip)
