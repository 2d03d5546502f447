"""The check of the public headers, on small headers with known faults."""
import tempfile
import unittest
from pathlib import Path

from tools.lint.headers import POP, PUSH, QT, Host, faults, unguarded


def check(code: str, top: str = PUSH, bottom: str = POP) -> str:
    """The faults of a new header beside the project's own push_macros.hpp and pop_macros.hpp."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lissom").mkdir()
        Path(folder, "lissom/detail").symlink_to(Path("include/lissom/detail").resolve())
        Path(folder, "lissom/new.hpp").write_text(f"#pragma once\n// A comment.\n{top}\n\n{code}\n{bottom}\n")
        return "\n".join([*unguarded(Path(folder)), *faults(Host("Qt", "c++", QT), Path(folder))])


class Headers(unittest.TestCase):
    def test_hidden_macro_may_be_a_name(self) -> None:
        self.assertEqual(check("int slots();"), "")

    def test_other_macro_as_a_name_fails(self) -> None:
        self.assertIn("do not compile after Qt", check("int signals();"))

    def test_changed_macro_fails(self) -> None:
        self.assertIn("change the macro `signals`", check("#undef signals"))
        self.assertIn("change the macro `slots`", check("", bottom=""))

    def test_header_without_the_pair_fails(self) -> None:
        self.assertIn("new.hpp: must have", check("int count();", top="", bottom=""))
