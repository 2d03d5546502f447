"""Joins pictures into a looping WebP animation of 20 frames a second."""
import argparse

from PIL import Image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("pictures", nargs="+")
    arguments = parser.parse_args()
    first, *rest = (Image.open(path).convert("RGB") for path in arguments.pictures)
    first.save(arguments.output, save_all=True, append_images=rest, duration=50, loop=0, quality=55, kmax=0)


if __name__ == "__main__":
    main()
