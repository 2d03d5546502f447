"""The generator of bindings, on small headers of its own."""
import tempfile
import unittest
from pathlib import Path

from tools.bindings.__main__ import stale
from tools.bindings.api import Api, HeaderError
from tools.bindings.reader import read
from tools.bindings.rules import faults


def describe(declarations: str, target: str = "x86_64-linux-gnu") -> Api:
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "test.h")
        header.write_text(f'#include "lissom/c/types.h"\n{declarations}\n')
        return read(header, Path("include"), target)


class Annotations(unittest.TestCase):
    def assert_refused(self, declarations: str, message: str) -> None:
        found = list(faults(describe(declarations)))
        self.assertEqual(len(found), 1, found)
        self.assertRegex(found[0], f"test.h:2: .*{message}")

    def test_lengths_and_owners_are_read(self) -> None:
        api = describe("void lissom_f(lissom_context* c, const char* text, lissom_graph graph, size_t n, size_t m,"
                       "LISSOM_OUT_ARRAY(n, m) LISSOM_KEPT float* a, LISSOM_BORROWED(graph) const char** b);")
        self.assertEqual(list(faults(api)), [])
        array, name = api.functions["lissom_f"].parameters[-2:]
        self.assertEqual((array.access, array.count, array.kept), ("out", ("n", "m"), True))
        self.assertEqual((name.access, name.owner), ("borrowed", "graph"))

    def test_a_pointer_needs_an_annotation_wherever_it_is(self) -> None:
        for declarations in ("void lissom_f(float* a);", "struct lissom_s { const float* a; };",
                             "const char* lissom_f(void);", "struct lissom_s { void (*f)(const float* a); };",
                             "typedef void (*call)(float* a); void lissom_f(call f);",
                             "struct lissom_s { const char* a; }; void lissom_f(LISSOM_OUT struct lissom_s* s);"):
            with self.subTest(declarations):
                self.assert_refused(declarations, "no annotation")

    def test_an_annotation_must_fit_its_pointer(self) -> None:
        for parameters, message in (("LISSOM_IN_ARRAY(n) const float* a, size_t count", "the count `n`"),
                                    ("LISSOM_BORROWED(graph) const char** a", "the owner `graph`"),
                                    ("LISSOM_IN float* a", "must point at const"),
                                    ("LISSOM_OUT const float* a", "points at const"),
                                    ("LISSOM_OUT void* a", "needs their count"),
                                    ("LISSOM_IN float a", "is no pointer")):
            with self.subTest(parameters):
                self.assert_refused(f"void lissom_f({parameters});", message)

    def test_a_type_of_no_fixed_size_is_refused(self) -> None:
        with self.assertRaisesRegex(HeaderError, "test.h:2: .*`long`"):
            describe("void lissom_f(long a);")

    def test_layouts_are_the_targets(self) -> None:
        for target, offsets in (("wasm32", [0, 4, 8]), ("x86_64-linux-gnu", [0, 8, 16])):
            struct = describe("struct lissom_s { bool a; size_t b; double c; };", target).structs["lissom_s"]
            self.assertEqual([field.offset for field in struct.fields], offsets)

    def test_a_missing_or_changed_layer_is_stale(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            same, changed, missing = (Path(folder, name) for name in ("same", "changed", "missing"))
            same.write_text("new")
            changed.write_text("old")
            self.assertEqual(stale({same: "new", changed: "new", missing: "new"}), [changed, missing])
