"""The layer check, on small projects with known faults."""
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


def table(*rows: str) -> str:
    """Each row is one or more folders of src/, separated by spaces."""
    cells = (", ".join(f"`src/{folder}/`" for folder in row.split()) for row in rows)
    return "\n| folder | job |\n| --- | --- |\n" + "".join(f"| {cell} | job |\n" for cell in cells)


def includes(*paths: str) -> str:
    return "".join(f'#include "{path}"\n' for path in paths)


NESTED = {
    "docs/architecture.md": table("base", "graph", "frame") + table("graph/data", "graph/update"),
    "include/lissom/graph.hpp": "",
    "src/base/arena.hpp": "",
    "src/graph/ids.hpp": includes("base/arena.hpp"),
    "src/graph/data/program.hpp": includes("graph/ids.hpp", "lissom/graph.hpp"),
    "src/graph/update/graph.cpp": includes("lissom/graph.hpp", "graph/data/program.hpp"),
    "src/graph/update/tick.hpp": "",
    "src/frame/crowd.hpp": includes("graph/update/tick.hpp"),
}


def places(files: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        return [fault.partition(": ")[0] for fault in Project(Path(folder)).faults()]


class Layers(unittest.TestCase):
    def test_each_fault_is_found_and_nothing_else(self) -> None:
        self.assertEqual(places(FILES), ["src/stray/", "include/lissom/leaky.hpp:1", "src/base/bad.cpp:2",
                                         "src/base/bad.cpp:3", "src/stray/stray.cpp"])

    def test_subfolders_may_be_in_the_same_table_or_a_later_one(self) -> None:
        self.assertEqual(places(NESTED), [])
        one_table = table("base", "graph", "graph/data", "graph/update", "frame")
        self.assertEqual(places(NESTED | {"docs/architecture.md": one_table}), [])

    def test_subfolder_includes_neither_a_later_sibling_nor_a_folder_below_its_parent(self) -> None:
        bad = {"src/graph/data/bad.cpp": includes("graph/update/tick.hpp", "frame/crowd.hpp")}
        self.assertEqual(places(NESTED | bad), ["src/graph/data/bad.cpp:1", "src/graph/data/bad.cpp:2"])

    def test_loose_files_are_a_layer_at_their_folders_last_row(self) -> None:
        files = NESTED | {"src/graph/facade.cpp": includes("graph/update/tick.hpp")}
        self.assertEqual(places(files), ["src/graph/facade.cpp:1"])
        files["docs/architecture.md"] += table("graph")
        self.assertEqual(places(files), ["src/graph/data/program.hpp:1"])

    def test_folders_of_one_row_may_not_form_a_circle(self) -> None:
        files = NESTED | {"docs/architecture.md": table("base", "graph", "graph/data graph/update", "frame")}
        self.assertEqual(places(files), [])
        files["src/graph/data/back.cpp"] = includes("graph/update/tick.hpp")
        self.assertEqual(places(files), ["src/graph/data/, src/graph/update/"])

    def test_every_subfolder_is_listed_once_one_is(self) -> None:
        files = NESTED | {"src/graph/nodes/clip.cpp": "", "src/frame/steps/step.cpp": ""}
        self.assertEqual(places(files), ["src/graph/nodes/"])

    def test_listed_folder_exists(self) -> None:
        stale = {"docs/architecture.md": NESTED["docs/architecture.md"] + table("graph/gone")}
        self.assertEqual(places(NESTED | stale), ["src/graph/gone/"])

    def test_at_most_ten_files_lie_beside_listed_subfolders(self) -> None:
        files = NESTED | {f"src/graph/{i}.cpp": "" for i in range(9)} | {f"src/frame/{i}.cpp": "" for i in range(20)}
        self.assertEqual(places(files), [])
        self.assertEqual(places(files | {"src/graph/eleventh.hpp": ""}), ["src/graph/"])
