"""Checks that each folder in the tables of docs/architecture.md includes only itself and those above it.

A row names a folder by its path from the root. A listed subfolder of a listed folder takes its parent's place among
the other folders, and its own row orders it within the parent. The parent's loose files are one more layer, at the
parent's last row: to let them include the subfolders, list the parent again below those. Folders that share a row may
include each other, but not in a circle.

A public header belongs to the highest outermost folder with a source of the same name; one with no such source, to
the lowest folder whose public headers it includes. Every subfolder of that folder may include it.
"""
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SUFFIXES = {".c", ".cpp", ".h", ".hpp"}
MAX_LOOSE_FILES = 10
TABLES = "the tables in docs/architecture.md"

# Row numbers, from the outermost folder inwards. A file may include those whose layer is not greater.
Layer = tuple[int, ...]


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        table = re.findall(r"^\| (`\S+/`[^|]*)\|", (root / "docs" / "architecture.md").read_text(), re.MULTILINE)
        self.rows: dict[Path, list[int]] = {}
        for row, cell in enumerate(table):
            for folder in re.findall(r"`([^`]+/)`", cell):
                self.rows.setdefault(self.root / folder, []).append(row)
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

    def folder(self, path: Path) -> Path | None:
        """The innermost listed folder that holds `path`."""
        return next((folder for folder in path.parents if folder in self.rows), None)

    def layer(self, path: Path, seen: frozenset[Path] = frozenset()) -> Layer | None:
        if not path.is_relative_to(self.public):
            rows = [self.rows[folder] for folder in reversed(path.parents) if folder in self.rows]
            return (*(own[0] for own in rows), rows[-1][-1]) if rows else None
        sources = [layer[:1] for file in self.files if file.suffix == ".cpp" and file.stem == path.stem
                   and path in dict(self.includes(file)).values() and (layer := self.layer(file))]
        below = (self.layer(target, seen | {path}) or () for _, target in self.includes(path) if target not in seen)
        return min(sources) if sources else max(below, default=())

    def layout_faults(self) -> Iterator[str]:
        for folder in self.rows:
            if folder.is_relative_to(self.root / "src") and not folder.is_dir():
                yield f"{self.name(folder)}/: is in {TABLES}, but does not exist"
        for parent in sorted({folder.parent for folder in self.rows} - {self.root}):
            inside = [path.relative_to(parent) for path in self.files if path.is_relative_to(parent)]
            for name in sorted({path.parts[0] for path in inside if len(path.parts) > 1}):
                if not any(folder.is_relative_to(parent / name) for folder in self.rows):
                    yield f"{self.name(parent / name)}/: is not in {TABLES}, though folders beside it are"
            if (loose := sum(len(path.parts) == 1 for path in inside)) > MAX_LOOSE_FILES:
                yield f"{self.name(parent)}/: has {loose} files beside its subfolders; the most is {MAX_LOOSE_FILES}"

    def include_faults(self) -> Iterator[str]:
        layers = {path: self.layer(path) for path in self.files}
        dependencies: TopologicalSorter[str] = TopologicalSorter()
        for path, layer in layers.items():
            if layer is None:
                yield f"{self.name(path)}: its folder is not in {TABLES}"
                continue
            for number, target in self.includes(path):
                place = f"{self.name(path)}:{number}: includes {self.name(target)}"
                own, other = self.folder(path), self.folder(target)
                if path.is_relative_to(self.public) and not target.is_relative_to(self.public):
                    yield f"{place}, which is not public"
                elif (target_layer := layers.get(target)) is None or target_layer > layer:
                    yield f"{place}, which is not above it in {TABLES}"
                elif own and other and own != other:
                    dependencies.add(f"{self.name(own)}/", f"{self.name(other)}/")
        try:
            dependencies.prepare()
        except CycleError as error:
            yield f"{', '.join(sorted(set(error.args[1])))}: include each other in a circle"

    def faults(self) -> Iterator[str]:
        yield from self.layout_faults()
        yield from self.include_faults()


def main() -> int:
    project = Project(Path(__file__).parents[2])
    faults = list(project.faults())
    print(*faults, f"layers: {len(project.files)} files, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
