"""Writes the demo character and her clips as GLB files."""
import argparse
from pathlib import Path

from .export import FILES

parser = argparse.ArgumentParser(prog="python3 -m tools.demo_character", description=__doc__)
parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[2] / "demo", metavar="FOLDER",
                    help="default: demo")
folder = parser.parse_args().output
folder.mkdir(parents=True, exist_ok=True)
for name, build in FILES.items():
    (folder / name).write_bytes(build())
