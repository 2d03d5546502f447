"""Checks that the public headers compile after windows.h, Xlib and Qt, and leave their macros as they were."""
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

PUSH = '#include "lissom/detail/push_macros.hpp"'
POP = '#include "lissom/detail/pop_macros.hpp"'


class Host(NamedTuple):
    name: str
    compiler: str
    prelude: str
    skipped: tuple[str, ...] = ()


def defines(*macros: str) -> str:
    return "".join(f"#define {macro}\n" for macro in macros)


# MinGW's C++ library turns off `min` and `max` in windows.h, so they are defined here as Microsoft's SDK has them.
MIN_MAX = defines("min(a,b) (((a) < (b)) ? (a) : (b))", "max(a,b) (((a) > (b)) ? (a) : (b))")
QT = defines("slots", "signals public", "emit", "foreach Q_FOREACH", "forever Q_FOREVER")
HOSTS = [
    Host("windows.h", "x86_64-w64-mingw32-g++-posix", "#include <windows.h>\n" + MIN_MAX, skipped=("tbb.hpp",)),
    Host("Xlib, Qt, min and max", "c++", "#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n" + QT + MIN_MAX),
]


def unguarded(include: Path) -> Iterator[str]:
    for header in sorted(include.rglob("*.hpp")):
        code = [line for line in header.read_text().splitlines() if line and not line.startswith("//")]
        if header.parent.name != "detail" and (code[:2], code[-1:]) != (["#pragma once", PUSH], [POP]):
            yield f"{header}: must have `{PUSH}` after `#pragma once`, and end with `{POP}`"


def faults(host: Host, include: Path, user_code: str = "") -> Iterator[str]:
    """Compiles every header under `include`, and then `user_code`, after the host's macros."""
    def run(source: str, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [host.compiler, "-std=c++20", f"-I{include}", *flags, "-x", "c++", "-"]
        return subprocess.run(command, input=source, text=True, capture_output=True, check=False)

    def macros(source: str) -> dict[str, str]:
        # Names that start with an underscore belong to the standard library, which redefines some of them.
        return dict(re.findall(r"^#define ([A-Za-z]\w*)(.*)$", run(source, "-E", "-dM").stdout, re.MULTILINE))

    headers = [path for path in sorted(include.rglob("*.h*"))
               if path.parent.name != "detail" and path.name not in host.skipped]
    source = host.prelude + "".join(f"#include <{path.relative_to(include)}>\n" for path in headers)
    compiled = run(source + user_code, "-fsyntax-only", "-fmax-errors=5")
    if compiled.returncode:
        yield (f"{compiled.stderr}the headers do not compile after {host.name}: choose another name, or add it to "
               "push_macros.hpp, pop_macros.hpp and docs/installing.md")
        return
    after = macros(source)
    for name, definition in sorted(macros(host.prelude).items()):
        if after.get(name) != definition:
            yield f"the headers change the macro `{name}` of {host.name}"


def main() -> int:
    include = Path("include")
    user_code = '#include "tests/platforms/host_macros.cpp"\n'
    found = [*unguarded(include), *(fault for host in HOSTS for fault in faults(host, include, user_code))]
    print(*found, f"headers: {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
