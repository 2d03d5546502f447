"""Checks that each folder in the table of docs/architecture.md includes only itself and those above it.

A public header belongs to the highest folder with a source of the same name; one with no such source, to the
lowest folder whose public headers it includes.
"""
import re
import sys
from pathlib import Path
from typing import Iterator

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SUFFIXES = {".c", ".cpp", ".h", ".hpp"}


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        table = re.findall(r"^\| (`\S+/`[^|]*)\|", (root / "docs" / "architecture.md").read_text(), re.MULTILINE)
        self.rows = {self.root / folder: row for row, cell in enumerate(table)
                     for folder in re.findall("`(.+?)`", cell)}
        self.public = self.root / "include"
        self.files = sorted({path for folder in (self.public, self.root / "src", *self.rows)
                             for path in folder.rglob("*") if path.suffix in SUFFIXES
                             and not {"node_modules", "build"} & set(self.name(path).parts)})

    def name(self, path: Path) -> Path:
        return path.relative_to(self.root)

    def includes(self, path: Path) -> Iterator[tuple[int, Path]]:
        """The line and the target of each include of one of the project's own files."""
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if match := INCLUDE.match(line):
                places = (folder / match[1] for folder in (path.parent, self.root / "src", self.public, self.root))
                if target := next((place.resolve() for place in places if place.is_file()), None):
                    yield number, target

    def row(self, path: Path, seen: frozenset[Path] = frozenset()) -> int | None:
        if not path.is_relative_to(self.public):
            return next((self.rows[folder] for folder in path.parents if folder in self.rows), None)
        own = [row for file in self.files if file.suffix == ".cpp" and file.stem == path.stem
               and path in dict(self.includes(file)).values() and (row := self.row(file)) is not None]
        below = (self.row(target, seen | {path}) or 0 for _, target in self.includes(path) if target not in seen)
        return min(own) if own else max(below, default=0)

    def faults(self) -> Iterator[str]:
        rows = {path: self.row(path) for path in self.files}
        for path, row in rows.items():
            if row is None:
                yield f"{self.name(path)}: its folder is not in the table in docs/architecture.md"
                continue
            for number, target in self.includes(path):
                place = f"{self.name(path)}:{number}: includes {self.name(target)}"
                if path.is_relative_to(self.public) and not target.is_relative_to(self.public):
                    yield f"{place}, which is not public"
                elif (target_row := rows.get(target)) is None or target_row > row:
                    yield f"{place}, which is not above it in the table in docs/architecture.md"


def main() -> int:
    project = Project(Path(__file__).parents[2])
    faults = list(project.faults())
    print(*faults, f"layers: {len(project.files)} files, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
