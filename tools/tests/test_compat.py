"""The check that released folders of tests/compat/ never change."""
import tempfile
import unittest
from pathlib import Path

from tools.lint.compat import faults

SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
RELEASED = {
    "README.md": "",
    "0.1.0/program.c": "abc",
    "0.1.0.sha256": f"{SHA256_OF_ABC}  0.1.0/program.c\n",
    "0.2.0/packs/a b.json": "abc",
    "0.2.0.sha256": f"{SHA256_OF_ABC}  0.2.0/packs/a b.json\n",
}


def check(files: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        return "\n".join(faults(Path(folder)))


class Compat(unittest.TestCase):
    def test_unchanged_releases_pass(self) -> None:
        self.assertEqual(check(RELEASED), "")

    def test_edited_or_added_file_fails(self) -> None:
        self.assertIn("a b.json: was edited", check(RELEASED | {"0.2.0/packs/a b.json": "abd"}))
        self.assertIn(".new: was added", check(RELEASED | {"0.1.0/.new": ""}))

    def test_removed_folder_fails(self) -> None:
        files = {name: text for name, text in RELEASED.items() if not name.startswith("0.1.0/")}
        self.assertIn("program.c: was removed", check(files))
        self.assertIn("holds no release", check({}))

    def test_release_without_checksums_fails(self) -> None:
        self.assertIn("0.3.0.sha256: is missing", check(RELEASED | {"0.3.0/program.c": ""}))
