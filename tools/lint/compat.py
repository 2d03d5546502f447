"""Checks each release's folder in tests/compat/ against the checksums beside it. It needs no git history."""
import hashlib
import sys
from pathlib import Path
from typing import Iterator


def faults(compat: Path) -> Iterator[str]:
    releases = {path.name.removesuffix(".sha256") for path in compat.glob("[0-9]*")}
    if not releases:
        yield f"{compat}: holds no release"
    for release in sorted(releases):
        checksums = compat / f"{release}.sha256"
        if not checksums.is_file():
            yield f"{checksums}: is missing; {compat / 'README.md'} says how to write it for a new release"
            continue
        lines = (line.split("  ", 1) for line in checksums.read_text().splitlines())
        released = {compat / name: digest for digest, name in lines}
        present = {path: hashlib.sha256(path.read_bytes()).hexdigest()
                   for path in (compat / release).rglob("*") if path.is_file()}
        for path in sorted(released.keys() | present.keys()):
            if released.get(path) != present.get(path):
                change = "removed" if path not in present else "edited" if path in released else "added"
                yield f"{path}: was {change}, but a release's folder never changes"


def main() -> int:
    found = list(faults(Path("tests/compat")))
    print(*found, f"compat: {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
