"""Loading, retargeting, baking, conventions and custom nodes."""
import json
import unittest
from dataclasses import replace
from pathlib import Path

import numpy as np
from support import REACH, ROOT, arm, arm_graph, assert_near, hero

import lissom


def positions(model: lissom.Model, clip: str, time: float) -> lissom.Array:
    pose = lissom.Pose(model.skeleton())
    model.sample(clip, time, pose)
    return pose.to_model_space()[:, :, 3]


def heading(model: lissom.Model, clip: str, time: float) -> float:
    bones, find = positions(model, clip, time), model.skeleton().find
    across = bones[find("thigh_l")] - bones[find("thigh_r")]
    return float(np.degrees(np.arctan2(-across[2], across[0])))


class Pipeline(unittest.TestCase):
    def test_a_rig_twice_the_size_takes_strides_twice_as_long(self) -> None:
        source = lissom.Model.load(ROOT / "demo/hero.glb")
        bones = source.skeleton().bones
        rest = [replace(bone.rest, translation=2 * np.asarray(bone.rest.translation)) for bone in bones]
        arrays = lissom.SkeletonArrays([bone.name for bone in bones], [bone.parent for bone in bones], rest)
        giant = lissom.Model(lissom.Skeleton(arrays))
        info = giant.retarget(source, prefix="giant/")
        self.assertEqual(info.clip_count, len(source.info.clip_names))
        foot = source.skeleton().find("foot_l")
        for time in (0, 0.2, 0.4):
            wanted = 2 * positions(source, "Run", time)[foot]
            np.testing.assert_allclose(positions(giant, "giant/Run", time)[foot], wanted, atol=0.02)

    def test_root_motion_takes_the_turn_by_default(self) -> None:
        model = lissom.Model.load(ROOT / "demo/moves.glb")
        model.edit_clip("Turn_Left_90", lissom.ClipEdit(travel=lissom.Travel.ROOT_MOTION))
        self.assertAlmostEqual(model.clip("Turn_Left_90").root_yaw.values[-1], np.pi / 2, delta=0.01)

    def test_a_turn_stays_in_the_pose_only_where_it_should(self) -> None:
        in_place, root_motion = lissom.Travel.IN_PLACE, lissom.Travel.ROOT_MOTION
        for edit, degrees in ((lissom.ClipEdit(travel=in_place), 90),
                              (lissom.ClipEdit(travel=in_place, turn=True), 0),
                              (lissom.ClipEdit(travel=root_motion), 0),
                              (lissom.ClipEdit(travel=root_motion, keep_turn=True), 90)):
            with self.subTest(edit):
                model = lissom.Model.load(ROOT / "demo/moves.glb")
                model.edit_clip("Turn_Left_90", edit)
                first, last = (heading(model, "Turn_Left_90", time) for time in (0, 1.2))
                self.assertAlmostEqual(last - first, degrees, delta=1)

    def test_a_baked_run_reads_back(self) -> None:
        glb = arm_graph().bake(name="baked", seconds=0.75)
        baked = lissom.Model.load("baked.glb", read=lambda _: glb)
        assert_near(positions(baked, "baked", 0.5)[baked.skeleton().find("händ")], (2, 2, 0))

    def test_keys_read_back_as_arrays(self) -> None:
        track = arm().clip("reach").tracks[0]
        self.assertEqual((track.bone, list(track.translation.values)), ("händ", [1, 0, 0, 3, 0, 0]))

    def test_a_pack_plays_as_its_graph_does(self) -> None:
        characters = [lissom.Character(one) for one in (hero(), lissom.Graph.load_pack(hero().make_pack()))]
        for character in characters:
            character.play("switch_weapon", rate=2)
            character.tick(0.125)
        self.assertEqual(characters[0].hash, characters[1].hash)
        self.assertEqual(characters[0].montage("switch_weapon").time, 0.25)

    def test_loading_calls_back(self) -> None:
        files, errors = list[str](), list[str]()
        lissom.Graph.load(ROOT / "demo/hero.json", read=lambda path: Path(path).read_bytes(), file=files.append)
        self.assertEqual([Path(one).name for one in files], ["hero.json", "hero.glb"])
        with self.assertRaises(lissom.LissomError):
            arm().parse_graph(json.dumps({"format": 1, "output": "raech", "nodes": {"a": REACH}}),
                              report=lambda _, message: errors.append(message))
        self.assertIn("raech", errors[0])
        with self.assertRaises(lissom.LissomError) as caught:
            lissom.Graph.load("none.json", read=lambda path: Path(path).read_bytes())
        self.assertEqual(caught.exception.code, lissom.ErrorCode.NOT_FOUND)
        self.assertRaises(KeyError, lissom.Graph.load, "none.json", read=dict[str, bytes]().__getitem__)

    def test_a_context_has_its_own_convention(self) -> None:
        blender = lissom.Context(lissom.Convention.blender())
        ours = lissom.Character(hero())
        theirs = lissom.Character(lissom.Graph.load(ROOT / "demo/hero.json", context=blender))
        for character in (ours, theirs):
            character.tick(0.25)
        points = ours.model_pose[:, :, 3].copy()
        assert_near(theirs.model_pose[:, :, 3], points[:, [0, 2, 1]] * (1, -1, 1))
        blender.convert_points(None, lissom.Convention.blender(), points)
        assert_near(theirs.model_pose[:, :, 3], points)
        turned = blender.moved(lissom.WorldTransform(), lissom.RootMotion(yaw=np.pi))
        assert_near(np.abs(turned.rotation), (0, 0, 1, 0))

    def test_a_custom_node_runs_on_workers(self) -> None:
        passes = []

        def update(node: lissom.NodePass) -> None:
            node.state.view(np.float32)[0] += node["speed"] * node.dt
            node.fire("rose", node.dt)

        def evaluate(node: lissom.NodePass) -> None:
            if (node.seed, node.tick) == (39, 3):
                node.give("input", 1)
            bone = node.bone(node["bone"])
            lift = np.array([0, node.state.view(np.float32)[0], 0])
            node.set_bone(node["bone"], replace(bone, translation=lift + bone.translation))
            passes.append(node)

        context, kinds = lissom.Context(), lissom.FieldKind
        fields = [lissom.NodeField(key, kind=kind)
                  for key, kind in (("input", kinds.INPUT), ("bone", kinds.BONE), ("speed", kinds.NUMBER))]
        context.register_node(lissom.NodeType(
            "rise", fields=fields, events=["rose"], state_size=4, update=update, evaluate=evaluate,
            change_motion=lambda node, motion: replace(motion, translation=(0, 0, node.dt))))
        nodes = {"b": REACH, "a": {"type": "rise", "input": "b", "bone": "arm", "speed": 4}}
        crowd = lissom.Crowd(threads=2, context=context)
        group = crowd.spawn(arm_graph(context, nodes=nodes), 40)
        for _ in range(2):
            crowd.tick(0.25)
        assert_near(group.model_poses[:, 0, :, 3], [(2, 4, 0)] * 40)
        assert_near(group.root_motion()["translation"], [(0, 0, 0.25)] * 40)
        self.assertEqual([(one.name, one.value) for one in group[0].events], [("rose", 0.25)])
        self.assertRaisesRegex(RuntimeError, "until that returns", passes[0].bone, 0)
        self.assertRaisesRegex(lissom.LissomError, "another hook", crowd.tick, 0.25)
