"""Measures the committed demo character through the renderer's reader, which shares no code with its generator."""
import math
import unittest
from pathlib import Path

import numpy as np

from tools.demo_character.actions import LEDGE, VAULT_WRIST
from tools.demo_character.export import FILES
from tools.demo_character.locomotion import GAITS
from tools.render import Model, Pose, clip_pose
from tools.render.pose import clip_duration

DEMO = Path(__file__).parents[2] / "demo"


class DemoCharacter(unittest.TestCase):
    model = Model(DEMO / "hero.glb")

    def test_committed_files_are_what_the_script_makes(self) -> None:
        for name, build in FILES.items():
            self.assertTrue((DEMO / name).read_bytes() == build(),
                            f"demo/{name} is stale: run python3 -m tools.demo_character")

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


class TravellingClips(unittest.TestCase):
    model, moves, takes = (Model(DEMO / name) for name in ("hero.glb", "moves.glb", "takes.glb"))

    def poses(self, source: Model, clip: str, fps: int) -> list[Pose]:
        duration = clip_duration(source, clip)
        return [clip_pose(self.model, clip, time, source)
                for time in np.linspace(0, duration, round(duration * fps) + 1)]

    def test_toes_on_the_ground_stay_put_and_the_feet_pass_each_other(self) -> None:
        for source in (self.moves, self.takes):
            for clip in source.clips:
                poses = self.poses(source, clip, 30)
                for toe in ("toe_l", "toe_r"):
                    path = np.array([pose.point(toe) for pose in poses])
                    down = (np.abs(path[:, 1]) < 0.0003) | (np.abs(path[:, 1] - LEDGE.y) < 0.0003)
                    slides = np.linalg.norm(np.diff(path, axis=0), axis=1)[down[1:] & down[:-1]]
                    self.assertGreater(len(slides), 2, (clip, toe))
                    self.assertLess(slides.max(), 0.001, (clip, toe))
                self.assertGreater(min(np.linalg.norm(pose.point("foot_l") - pose.point("foot_r")) for pose in poses),
                                   0.11, clip)

    def test_nothing_sinks_into_the_ground_or_the_ledge(self) -> None:
        for clip in self.moves.clips:
            for pose in self.poses(self.moves, clip, 30 if clip == "Vault" else 10):
                _, y, z = pose.points().T
                self.assertGreater(y.min(), -0.012, (clip, pose.time))
                if clip == "Vault":
                    self.assertLess(np.minimum(LEDGE.y - y, z - LEDGE.z).max(), 0.012, pose.time)

    def test_moves_end_standing_and_facing_as_their_names_say(self) -> None:
        stand = clip_pose(self.model, "Walk_Start", 0, self.moves)
        for side, sign in (("Left", 1), ("Right", -1)):
            for clip, yaw in {f"Walk_Stop_{side}": 0, f"Run_Stop_{side}": 0, f"Turn_{side}_90": 90 * sign,
                              f"Turn_{side}_180": 180 * sign}.items():
                end = clip_pose(self.model, clip, clip_duration(self.moves, clip), self.moves)
                np.testing.assert_allclose(end.matrix("root")[:3, 2],
                                           [math.sin(math.radians(yaw)), 0, math.cos(math.radians(yaw))], atol=1e-3)
                np.testing.assert_allclose(np.linalg.inv(end.matrix("root")) @ end.matrix("toe_l"),
                                           stand.matrix("toe_l"), atol=0.002, err_msg=clip)

    def test_the_vaulting_hand_stays_on_the_edge(self) -> None:
        for time in np.linspace(0.7, 0.9, 13):
            np.testing.assert_allclose(clip_pose(self.model, "Vault", time, self.moves).point("hand_l"),
                                       list(VAULT_WRIST), atol=0.003, err_msg=str(time))
