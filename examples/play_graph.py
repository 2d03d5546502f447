"""Plays a graph: the character runs, draws its sword, and the game handles its events."""
import sys

import lissom

graph = lissom.Graph.load(sys.argv[1] if len(sys.argv) > 1 else "demo/hero.json")
hero = lissom.Character(graph)

for frame in range(60):
    hero.set("speed", 4)
    if frame == 20:
        hero.play("switch_weapon")
    hero.tick(1 / 60)

    for event in hero.events:
        print(f"frame {frame}: {event.name}")
        if event.name == "grab":
            hero.set("armed", True)

x, y, z = hero.model_pose[graph.skeleton().find("hand_r"), :, 3]
print(f"the hand is at {x:.3f} {y:.3f} {z:.3f}")
print(f"hash {hero.hash:016x}")
