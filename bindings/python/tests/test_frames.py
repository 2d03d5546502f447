"""Characters, crowds, threads and mistakes."""
import copy
import ctypes
import gc
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from support import arm_graph, assert_near, hero

import lissom
from lissom import _raw, structs


class Frames(unittest.TestCase):
    def test_colliders_have_the_shapes_and_the_friction_of_cpp(self) -> None:
        capsule = lissom.WorldCollider.capsule((1, 0, 0), (1, 4, 0), 0.25)
        box = lissom.WorldCollider.box((0, 1, 0), (2, 4, 6))
        assert_near([capsule.position, capsule.extent, box.extent], [(1, 2, 0), (0, 2, 0), (1, 2, 3)])
        others = [lissom.WorldCollider.plane((0, 0, 0), (0, 1, 0)), lissom.WorldCollider.sphere((0, 0, 0), 1)]
        self.assertEqual({one.friction for one in (capsule, box, *others, lissom.WorldCollider())}, {0.5})
        lissom.Character(hero()).set_world([capsule, box, *others])

    def test_a_tick_lets_go_of_the_interpreters_lock(self) -> None:
        crowd = lissom.Crowd()
        crowd.spawn(hero(), 500)
        go, ran = threading.Event(), threading.Event()

        def other() -> None:
            go.wait()
            ran.set()

        threading.Thread(target=other).start()
        # With this, the other thread runs only if this one gives the lock up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(3600)
        go.set()
        self.assertFalse(ran.is_set())
        for _ in range(5000):
            crowd.tick(1 / 60)
            if ran.is_set():
                return
        self.fail("the other thread never ran")

    def test_threads_change_no_bit(self) -> None:
        def hashes(threads: int, context: lissom.Context) -> list[int]:
            with lissom.Crowd(threads=threads, context=context) as crowd:
                group = crowd.spawn(hero().share(context), 70)
                group.set("speed", np.linspace(0, 5, 70))
                for _ in range(10):
                    crowd.tick(1 / 60)
                return [one.hash for one in group]

        shared = lissom.default_context()
        wanted = hashes(1, shared)
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(hashes, [1, 3, 1, 2], [shared, shared, lissom.Context(), lissom.Context()])),
                             [wanted] * 4)

    def test_parameters_of_every_type(self) -> None:
        character = lissom.Character(arm_graph(parameters={"n": 1, "f": False, "v": [0, 0, 0]}))
        given: dict[str, Any] = {"n": np.float32(2.5), "f": True, "v": (1, 2, 3)}
        for name, value in given.items():
            character.set(name, value)
        self.assertEqual((character.get("n"), character.get("f"), list(character.get("v"))), (2.5, True, [1, 2, 3]))

    def test_events_name_their_character(self) -> None:
        crowd, heard = lissom.Crowd(), list[lissom.Event]()
        group = crowd.spawn(arm_graph(clips={"reach": {"events": [{"name": "tap", "at": 0.4}]}}), 2)
        group[1].set_callbacks(event=heard.append)
        crowd.tick(0.5)
        self.assertEqual([(one.name, one.character) for one in group.events], [("tap", group[0]), ("tap", group[1])])
        self.assertEqual(tuple(heard), group[1].events)

    def test_what_a_callback_raises_comes_out_of_the_tick_once_it_is_complete(self) -> None:
        crowd, seen = lissom.Crowd(), []

        def update(character: lissom.Character, *_: object) -> None:
            self.assertRaisesRegex(lissom.LissomError, "callback", character.close)
            self.assertRaises(RuntimeError, character.context.close)
            character.set_callbacks()
            gc.collect()
            seen.append(character)

        group = crowd.spawn(arm_graph(), 2)
        group[0].set_callbacks(update=lambda *_: 1 / 0)
        group[1].set_callbacks(update=update)
        self.assertRaises(ZeroDivisionError, crowd.tick, 0.25)
        assert_near(group[0].model_pose[0, :, 3], (1.5, 2, 0))
        self.assertEqual(seen, [group[1]])

    def test_snapshots_and_packets_carry_the_state(self) -> None:
        graph = arm_graph()
        server, twin, client = (lissom.Character(graph) for _ in range(3))
        server.start_sending()
        client.start_receiving(predicted=True)
        server.tick(0.5)
        twin.restore(server.save())
        client.read_packet(server.write_packet(0))
        client.restore_received()
        for each in (twin, client):
            self.assertEqual(each.state_hash, server.state_hash)
            each.tick(0.25)
            assert_near(each.model_pose[0, :, 3], (2.5, 2, 0))

    def test_a_remote_character_keeps_its_own_transform_unless_that_is_asked_for(self) -> None:
        graph = arm_graph()
        for options, wanted in ((dict[str, bool](), 0), ({"transform": True}, 5)):
            server, client = lissom.Character(graph), lissom.Character(graph)
            server.set_transform(lissom.WorldTransform(position=(5, 0, 0)))
            server.start_sending(**options)
            client.start_receiving()
            server.tick(0.25)
            client.read_packet(server.write_packet(0))
            client.tick(0.25)
            self.assertEqual(client.transform.position[0], wanted)

    def test_the_inspector_gives_each_node(self) -> None:
        character = lissom.Character(arm_graph(), trace=True)
        character.tick(0.25)
        (node,) = character.inspect()
        self.assertEqual((node.name, node.type, node.facts["time"]), ("a", "clip", 0.25))

    def test_what_is_closed_raises_and_what_was_made_from_it_lives_on(self) -> None:
        with arm_graph(parameters={"n": 1}) as graph, lissom.Crowd() as crowd:
            alone, member = lissom.Character(graph), crowd.spawn(graph, 1)[0]
        alone.set("n", 2)
        self.assertRaisesRegex(ValueError, "Character is closed", member.tick, 0)
        alone.tick(0.5)
        assert_near(alone.model_pose[0, :, 3], (2, 2, 0))

    def test_mistakes_are_named(self) -> None:
        crowd = lissom.Crowd()
        group = crowd.spawn(arm_graph(parameters={"speed": 0, "v": [0, 0, 0]}), 2)
        mixed = lissom.CharacterGroup([group[0], lissom.Character(arm_graph(parameters={"a": 0, "speed": 0}))])
        cases: list[tuple[Any, ...]] = [
            (lissom.LissomError, '"speed"', group[0].set, "sped", 1),
            (lissom.LissomError, r"characters\[1\]", group.set, "speed", [1, np.nan]),
            (lissom.LissomError, "must hold", group.write_model_pose, np.zeros((2, 1, 3, 4), np.float32)),
            (lissom.LissomError, "out of order", crowd.evaluate),
            (ValueError, "values has 3", group.set, "speed", [1, 2, 3]),
            (ValueError, r"ends in \(3,\)", group.set_vector, "v", np.zeros((3, 2))),
            (ValueError, "a row for each", group.write_model_pose, np.zeros((1, 4, 3, 4), np.float32)),
            (ValueError, "a group for each graph", mixed.set, "speed", 1),
            (ValueError, "another context", group[0].reload, arm_graph(lissom.Context())),
            (ValueError, "zero byte", group[0].play, "a\0b"),
            (TypeError, "contiguous", group.write_model_pose, np.zeros((2, 4, 3, 4), np.float32)[:, ::2]),
            (TypeError, "fit int32", group.set_lod, [0.5, 1]),
            (TypeError, "not str", lissom.Character, "hero.json"),
            (TypeError, "copied", copy.copy, group[0]),
            (OverflowError, "not from", group[0].set_lod, 2**32),
            (OverflowError, "not from", group.set_lod, [0, 2**32]),
            (OverflowError, "65536 is not from", lissom.default_context().skin_vertices,
             np.zeros((1, 3, 4)), [[0, 0, 0, 2**16]], [[1, 0, 0, 0]], np.zeros((1, 3), np.float32)),
            (lissom.LissomError, "0.001 to 1000", lissom.Context, lissom.Convention(units_per_metre=-1)),
        ]
        for kind, words, *call in cases:
            with self.subTest(words):
                self.assertRaisesRegex(kind, words, *call)

    def test_layouts_are_the_compilers(self) -> None:
        for struct, (size, offsets) in _raw.LAYOUTS.items():
            found = [getattr(struct, field[0]).offset for field in struct._fields_]
            self.assertEqual((ctypes.sizeof(struct), found), (size, offsets), struct)
        records = [one for one in vars(structs).values() if getattr(one, "dtype", None) and hasattr(one, "ctype")]
        self.assertGreater(len(records), 10)
        for record in records:
            found = [offset for _, offset in record.dtype.fields.values()]
            self.assertEqual((record.dtype.itemsize, found), _raw.LAYOUTS[record.ctype], record.ctype)
