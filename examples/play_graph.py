"""play_graph.c through ctypes: play_graph.py PREFIX/lib/liblissom_runtime.so hero.lissom"""
import sys
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_char_p, c_float, c_int32, c_size_t, c_uint16
from ctypes import c_uint32, c_uint64, c_void_p
from pathlib import Path


class Handle(Structure):
    _fields_ = [("id", c_uint32)]


class Event(Structure):
    _fields_ = [("name", c_char_p), ("source", c_char_p), ("detail", c_char_p), ("character", Handle),
                ("weight", c_float), ("time", c_float), ("phase", c_int32), ("replayed", c_bool),
                ("play", c_uint16), ("value", c_float), ("text", c_char_p)]


Matrix = c_float * 4 * 3

library = CDLL(sys.argv[1])
library.lissom_error_message.restype = c_char_p
context = c_void_p()
if library.lissom_context_create(None, byref(context)) != 0:
    raise MemoryError


def call(name: str, *arguments: object) -> None:
    """Every call takes the context and returns a status, so one wrapper serves them all."""
    if library[f"lissom_{name}"](context, *arguments) != 0:
        raise RuntimeError(library.lissom_error_message(context).decode())


pack = Path(sys.argv[2]).read_bytes()
graph, skeleton, hero = Handle(), Handle(), Handle()
speed, armed, hand = c_uint32(), c_uint32(), c_uint32()
call("graph_load_pack", pack, c_size_t(len(pack)), None, byref(graph))
call("graph_find_parameter", graph, b"speed", byref(speed))
call("graph_find_parameter", graph, b"armed", byref(armed))
call("graph_skeleton", graph, byref(skeleton))
call("skeleton_find", skeleton, b"hand_r", byref(hand))
call("character_create", graph, None, byref(hero))

count = c_size_t()
for frame in range(60):
    call("character_set", hero, speed, c_float(4))
    if frame == 20:
        call("character_play", hero, b"switch_weapon", None)
    call("character_tick", hero, c_float(1 / 60), 0)

    call("character_events", hero, None, c_size_t(0), byref(count))
    events = (Event * count.value)()
    call("character_events", hero, events, c_size_t(len(events)), byref(count))
    for event in events:
        print(f"frame {frame}: {event.name.decode()}")
        if event.name == b"grab":
            call("character_set", hero, armed, c_float(1))

bones, pose_hash = POINTER(Matrix)(), c_uint64()
call("character_model_pose", hero, byref(bones), byref(count))
call("character_hash", hero, byref(pose_hash))
print("the hand is at", *(f"{row[3]:.3f}" for row in bones[hand.value]))
print(f"hash {pose_hash.value:016x}")
library.lissom_context_destroy(context)
