"""Prints the hash that replay.cpp does, through the Python package: replay.py GRAPH SCRIPT"""
import sys

import lissom

graph = lissom.Graph.load(sys.argv[1])
script = lissom.Script.load(sys.argv[2], graph)
crowd = lissom.Crowd()
group = crowd.spawn(graph, 1, apply_root_motion=not script.has_path)
poses = group.model_poses  # The hash then covers the poses where NumPy sees them.

folded = 0xcbf29ce484222325
for frame in range(241):
    script.apply(group[0], (frame - 1) / 60, frame / 60)
    crowd.tick(1 / 60 if frame else 0)
    folded = (folded ^ group[0].hash) * 0x100000001b3 % 2**64
print(f"{folded:016x}")
