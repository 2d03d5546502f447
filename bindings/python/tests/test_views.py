"""A group's arrays: no copy, and no way for one to dangle."""
import gc
import unittest
import weakref

import numpy as np
from support import REACH, arm_graph, assert_near, hero

import lissom


def owner(view: lissom.Array) -> "weakref.ref[lissom.Array]":
    assert isinstance(view.base, np.ndarray) and view.base.flags.owndata
    return weakref.ref(view.base)


class Views(unittest.TestCase):
    def test_frames_compute_poses_in_the_array(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(arm_graph(parameters={"rate": 1}, nodes={"a": {**REACH, "rate": "rate"}}), 50)
        poses, rates = group.model_poses, np.linspace(0, 1, 50)
        self.assertEqual((poses.shape, poses.flags.writeable), ((50, 2, 3, 4), False))
        group.set("rate", rates)
        crowd.tick(0.25)
        assert_near(poses[:, 0, 0, 3], 1 + rates / 2)
        crowd.begin(0.25)
        crowd.evaluate()
        crowd.finish()
        assert_near(poses[:, 0, 0, 3], 1 + rates)
        self.assertIs(group.model_poses, poses)

        # The library's own pose is this very memory, so a change to the one is a change to the other.
        poses.flags.writeable = True
        poses[7, 1, :, 3] = (4, 5, 6)
        assert_near(group[7].model_pose[1, :, 3], (4, 5, 6))

    def test_skin_matrices_are_poses_times_inverse_binds(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(hero(), 20)
        skins, poses, skin = group.skin_matrices(), group.model_poses, hero().skeleton().skin(0)
        group.set("speed", 4)
        crowd.tick(0.3)
        binds = np.concatenate([skin.inverse_binds, np.tile([[[0, 0, 0, 1]]], (len(skin.joints), 1, 1))], axis=1)
        assert_near(skins, poses[:, skin.joints] @ binds)
        assert_near(skins, group.write_skin_matrices())

    def test_a_view_outlives_everything(self) -> None:
        with lissom.Context() as context:
            crowd = lissom.Crowd(context=context)
            hand = crowd.spawn(arm_graph(context), 3).model_poses[2, 0, :, 3]
            crowd.tick(0.5)
        del crowd, context
        gc.collect()
        assert_near(hand, (2, 2, 0))

    def test_the_memory_lasts_exactly_as_long_as_a_character_writes_to_it(self) -> None:
        crowd = lissom.Crowd()
        memory = owner(crowd.spawn(arm_graph(), 2).model_poses)
        crowd.characters[0].close()
        gc.collect()
        self.assertIsNotNone(memory())
        del crowd
        gc.collect()
        self.assertIsNotNone(memory(), "the library has the character until the context's next call")
        lissom.Crowd()
        self.assertIsNone(memory())

    def test_a_view_is_taken_back_from_another_group(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(arm_graph(), 4)
        poses, last = group.model_poses, group[2:].model_poses
        crowd.tick(0.5)
        assert_near(last[:, 0, 0, 3], [2, 2])
        self.assertIs(group.model_poses, poses)
        assert_near(poses[:, 0, 0, 3], [2, 2, 2, 2])

    def test_a_larger_skeleton_needs_the_views_released(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(arm_graph(), 1)
        poses = group.model_poses
        with self.assertRaisesRegex(lissom.LissomError, "does not fit"):
            group[0].reload(hero())
        group.release_views()
        group[0].reload(hero())
        crowd.tick(0.5)
        assert_near(poses[0, 0, :, 3], (1, 2, 0))
        self.assertEqual(group.model_poses.shape[1], hero().info.bone_count)

    def test_local_poses_and_transforms_are_structured_arrays(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(arm_graph(), 2, local_pose=True)
        group.set_transform(positions=[(1e9, 0, 1), (2, 3, 4)], rotations=(0, 1, 0, 0))
        crowd.tick(0.5)
        assert_near(group.local_poses()["translation"], [[(2, 0, 0), (0, 2, 0)]] * 2)
        self.assertEqual(group.transform()["position"].tolist(), [[1e9, 0, 1], [2, 3, 4]])
        assert_near(group[1].transform.rotation, (0, 1, 0, 0))
        group.set_transform(lissom.WorldTransform(position=(5, 6, 7)).repeated(2))
        assert_near(group[0].transform.position, (5, 6, 7))
