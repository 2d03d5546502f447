"""Writes the demo character as a GLB file."""
import argparse
from pathlib import Path

from .export import build

parser = argparse.ArgumentParser(prog="python3 -m tools.demo_character", description=__doc__)
parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[2] / "demo" / "hero.glb",
                    help="default: demo/hero.glb")
parser.parse_args().output.write_bytes(build())
