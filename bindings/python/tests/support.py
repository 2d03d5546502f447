"""A rig whose poses follow from a formula, and the demo."""
import json
import os
from functools import cache
from pathlib import Path

import numpy as np

import lissom

ROOT = Path(os.environ["LISSOM_ROOT"])
REACH = {"type": "clip", "clip": "reach"}


def arm(context: lissom.Context | None = None) -> lissom.Model:
    """A hand, listed before its arm, that goes from 1 to 3 along X in a second. The arm is 2 up."""
    rest = [lissom.Transform((1, 0, 0)), lissom.Transform((0, 2, 0))]
    model = lissom.Model(lissom.Skeleton(lissom.SkeletonArrays(["händ", "arm"], [1, -1], rest), context=context))
    keys = lissom.Keys([0, 1], [(1, 0, 0), (3, 0, 0)])
    model.add_clip(lissom.RawClip("reach", tracks=[lissom.BoneTrack("händ", translation=keys)]))
    return model


def arm_graph(context: lissom.Context | None = None, **keys: object) -> lissom.Graph:
    return arm(context).parse_graph(json.dumps({"format": 1, "output": "a", "nodes": {"a": REACH}, **keys}))


@cache
def hero() -> lissom.Graph:
    return lissom.Graph.load(ROOT / "demo/hero.json")


def assert_near(found: lissom.Numbers, wanted: lissom.Numbers) -> None:
    np.testing.assert_allclose(found, wanted, atol=1e-3)
