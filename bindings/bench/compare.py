"""Times one crowd from several languages by turns, and checks that all compute the same pose."""
import argparse
import shlex
import subprocess
import sys
from statistics import median


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev packages bench", description=__doc__)
    parser.add_argument("--graph", default="demo/hero.json", help="it needs a skin, and a parameter `speed`")
    parser.add_argument("--characters", type=int, default=1000)
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("programs", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if min(options.characters, options.frames, options.rounds) < 1:
        parser.error("every count must be at least 1")
    programs = dict(one.split("=", 1) for one in options.programs)

    times: dict[str, list[float]] = {name: [] for name in programs}
    hashes = {}
    for _ in range(options.rounds):
        for name, command in programs.items():
            arguments = [*shlex.split(command), options.graph, str(options.characters), str(options.frames)]
            milliseconds, hashes[name] = subprocess.check_output(arguments, text=True).split()
            times[name].append(float(milliseconds))
    if len(set(hashes.values())) > 1:
        sys.exit(f"the poses differ: {hashes}")

    native = next(iter(times.values()))
    print(f"| {options.characters:,} characters | ms a frame | times C++'s |\n| --- | --- | --- |")
    for name, rounds in times.items():
        print(f"| {name} | {median(rounds):.3f} | {median(own / other for own, other in zip(rounds, native)):.3f} |")


if __name__ == "__main__":
    main()
