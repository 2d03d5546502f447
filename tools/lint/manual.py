"""Checks that the manual's links lead somewhere, and that its C++ snippets compile.

A snippet is taken as the body of a function, or as declarations if it is nothing but structs. What it uses without
declaring it is in tests/support/snippets.hpp.
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)")
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for path, anchor in LINK.findall(FENCED.sub("", page.read_text())):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {path}{'#' if anchor else ''}{anchor} leads nowhere"


def program(pages: list[Path]) -> str:
    includes, bodies = ['#include "support/snippets.hpp"'], list[str]()
    for page in pages:
        text = page.read_text()
        for block in FENCED.finditer(text):
            if block[1] != "cpp":
                continue
            includes += INCLUDE.findall(block[2])
            code = INCLUDE.sub("", block[2])
            name = f"snippet_{len(bodies)}"
            is_structs = code.lstrip().startswith("struct") and code.rstrip().endswith("\n};")
            opening = f"namespace {name}" if is_structs else f"void {name}()"
            line = text.count("\n", 0, block.start(2)) + 1
            bodies.append(f'{opening} {{\n#line {line} "{page}"\n{code}}}')
    return "\n".join(includes + bodies)


def main() -> int:
    pages = [*map(Path, ["README.md", "CHANGELOG.md", "examples/README.md"]), *sorted(Path("docs").rglob("*.md"))]
    problems = [problem for page in pages for problem in broken_links(page)]
    for problem in problems:
        print(problem, file=sys.stderr)
    compiler = ["c++", "-std=c++20", "-fsyntax-only", "-Iinclude", "-Itests", "-Iexamples", "-x", "c++", "-"]
    return subprocess.run(compiler, input=program(pages), text=True, check=False).returncode or len(problems) > 0


if __name__ == "__main__":
    sys.exit(main())
