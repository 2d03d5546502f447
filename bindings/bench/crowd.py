"""crowd.cpp in Python: crowd.py GRAPH CHARACTERS FRAMES"""
import sys
import time

import numpy as np

import lissom

graph = lissom.Graph.load(sys.argv[1])
count, frames = int(sys.argv[2]), int(sys.argv[3])
crowd = lissom.Crowd()
group = crowd.spawn(graph, count)
skins = group.skin_matrices()
phases = (np.arange(count) % 256).astype(np.float32)

times = []
for frame in range(frames):
    start = time.perf_counter()
    group.set("speed", (phases + frame % 64) / 64)
    crowd.tick(1 / 60)
    times.append(1000 * (time.perf_counter() - start))
print(f"{sorted(times)[frames // 2]:f} {group[-1].hash:016x}")
