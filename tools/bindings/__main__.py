"""Writes the raw layers, or with --check fails if one is stale. Run it from the top of the checkout."""
import argparse
import sys
from pathlib import Path

from . import typescript
from .reader import HeaderError, read
from .rules import faults


def layers(root: Path) -> dict[Path, str]:
    web = read(root / "web/native/web.h", root / "include", "wasm32")
    if found := list(faults(web)):
        raise HeaderError("\n".join(found))
    written = {
        "web/lissom/src/generated/c.ts": typescript.lines(web),
    }
    return {root / path: "".join(f"{line}\n" for line in lines) for path, lines in written.items()}


def stale(wanted: dict[Path, str]) -> list[Path]:
    return [path for path, text in wanted.items() if not path.exists() or path.read_text() != text]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bindings", description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    try:
        wanted = layers(Path())
    except HeaderError as error:
        sys.exit(str(error))
    paths = stale(wanted)
    if check and paths:
        sys.exit("\n".join(f"{path} is stale; run ./dev bindings" for path in paths))
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(wanted[path])
        print(f"wrote {path}")


if __name__ == "__main__":
    main()
