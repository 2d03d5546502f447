"""Runs clang-tidy on each file of the `tidy` preset, except those already found clean as they are now.

A file's key covers its flags, all that it includes, the settings and the linter's version, but not the
checkout's path, so that clones share one cache.
"""
import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATABASE = ROOT / "build" / "tidy" / "compile_commands.json"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lissom" / "tidy"
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-Wno-unknown-warning-option", "-p", str(DATABASE.parent)]


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


@functools.cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def parts(source: Path) -> list[Path]:
    """The sources that the build has joined into this file, or the file itself."""
    joined = re.findall(r'^#include "(.+\.cpp)"$', source.read_text(), re.MULTILINE)
    return [(source.parent / path).resolve() for path in joined] or [source]


def included_files(jobs: int) -> dict[Path, set[str]]:
    """A source that does not preprocess is left out, and so is never taken for clean."""
    scan = run("clang-scan-deps-19", f"-compilation-database={DATABASE}", "-format=experimental-full", "-j", str(jobs))
    sys.stderr.write(scan.stderr)
    included: dict[Path, set[str]] = defaultdict(set)
    for unit in json.loads(scan.stdout or "{}").get("translation-units", []):
        for command in unit["commands"]:
            included[Path(command["input-file"]).resolve()].update(map(os.path.realpath, command["file-deps"]))
    return included


def stamp(source: Path, inputs: list[str], included: set[str]) -> Path:
    """The file whose presence says that `source` is clean."""
    settings = [str(file) for folder in source.parents if (file := folder / ".clang-tidy").is_file()]
    lines = inputs + [f"{path} {digest(path)}" for path in (*included, *settings)]
    text = "\n".join(sorted(line.replace(str(ROOT), "") for line in lines))
    return CACHE / hashlib.sha256(text.encode()).hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tools.lint.tidy", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders (default: all)")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    commands: dict[Path, list[str]] = defaultdict(list)
    for entry in json.loads(DATABASE.read_text()):
        source = Path(entry["file"]).resolve()
        if any(part.is_relative_to(path.resolve()) for part in parts(source) for path in options.paths):
            commands[source].append(entry["command"])
    if not commands:
        parser.error("the build compiles none of those files")
    linter = [" ".join(TIDY), run(TIDY[0], "--version").stdout.partition("Host CPU")[0]]
    included = included_files(options.jobs)
    stamps = {source: stamp(source, linter + flags, included[source])
              for source, flags in commands.items() if source in included}
    pending = [source for source in commands if source not in stamps or not stamps[source].exists()]
    CACHE.mkdir(parents=True, exist_ok=True)

    def is_clean(source: Path) -> bool:
        result = run(*TIDY, str(source))
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        elif source in stamps:
            stamps[source].touch()
        return result.returncode == 0

    pending.sort(key=lambda source: sum(map(os.path.getsize, parts(source))), reverse=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        failed = list(pool.map(is_clean, pending)).count(False)
    print(f"clang-tidy: {len(commands)} files, {len(commands) - len(pending)} cached, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
