"""The layer check, on a small project with known faults."""
import tempfile
import unittest
from pathlib import Path

from tools.lint.layers import Project

FILES = {
    "docs/architecture.md": "| folder | job |\n| `src/base/` | first |\n| `src/graph/` | second |\n",
    "include/lissom/graph.hpp": "",
    "include/lissom/leaky.hpp": '#include "base/arena.hpp"\n',
    "src/base/arena.hpp": "#include <span>\n",
    "src/base/bad.cpp": '#include "arena.hpp"\n#include "../graph/node.hpp"\n#include "lissom/graph.hpp"\n',
    "src/graph/graph.cpp": '#include "lissom/graph.hpp"\n#include "base/arena.hpp"\n',
    "src/graph/node.hpp": "",
    "src/stray/stray.cpp": "",
}


class Layers(unittest.TestCase):
    def test_each_fault_is_found_and_nothing_else(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in FILES.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text)
            places = [fault.partition(": ")[0] for fault in Project(Path(folder)).faults()]
        self.assertEqual(places, ["include/lissom/leaky.hpp:1", "src/base/bad.cpp:2", "src/base/bad.cpp:3",
                                  "src/stray/stray.cpp"])
