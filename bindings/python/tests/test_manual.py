"""The snippets of docs/python.md run, one after another."""
import contextlib
import io
import os
import re
import unittest

from support import ROOT


class Manual(unittest.TestCase):
    def test_the_snippets_run(self) -> None:
        snippets = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)
        names: dict[str, bytes] = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join(snippets), names)
        self.assertEqual(names["glb"][:4], b"glTF")
