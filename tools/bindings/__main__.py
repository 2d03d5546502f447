"""Writes the raw layers, or with --check fails if one is stale. Run it from the top of the checkout."""
import argparse
import sys
from pathlib import Path

from . import csharp_methods, csharp_raw, csharp_structs, python_methods, python_raw, python_structs, typescript
from .api import HeaderError
from .reader import read
from .rules import faults


def layers(root: Path) -> dict[Path, str]:
    web = read(root / "web/native/web.h", root / "include", "wasm32")
    if found := list(faults(web)):
        raise HeaderError("\n".join(found))
    api = read(root / "include/lissom/lissom.h", root / "include", "x86_64-linux-gnu")
    written = {
        "web/lissom/src/generated/c.ts": typescript.lines(web),
        "bindings/csharp/Lissom/Generated/Native.g.cs": csharp_raw.lines(api),
        "bindings/csharp/Lissom/Generated/Types.g.cs": csharp_structs.lines(api),
        "bindings/csharp/Lissom/Generated/Methods.g.cs": csharp_methods.lines(api),
        "bindings/python/lissom/_raw.py": python_raw.raw_lines(api),
        "bindings/python/lissom/enums.py": python_raw.enum_lines(api),
        "bindings/python/lissom/structs.py": python_structs.lines(api),
        "bindings/python/lissom/_methods.py": python_methods.lines(api),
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
