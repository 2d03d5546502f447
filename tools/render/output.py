"""Labels, contact sheets and animated GIFs."""
import functools
import math
from pathlib import Path
from typing import Any, Sequence

from PIL import Image, ImageDraw, ImageFont

GAP = 2


@functools.cache
def _font(size: int) -> Any:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size)
    except OSError:
        return ImageFont.load_default()


def label(picture: Image.Image, text: str, size: int = 13) -> Image.Image:
    """Writes in the picture's top left corner, and returns the picture."""
    ImageDraw.Draw(picture).text((size * 0.7, size * 0.5), text, fill="#3a4252", font=_font(size))
    return picture


def contact_sheet(pictures: Sequence[Image.Image], columns: int = 6) -> Image.Image:
    """Lays out pictures of one size in rows."""
    columns = min(columns, len(pictures))
    width, height = pictures[0].width + GAP, pictures[0].height + GAP
    sheet = Image.new("RGB", (columns * width - GAP, math.ceil(len(pictures) / columns) * height - GAP), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index % columns * width, index // columns * height))
    return sheet


def save_gif(pictures: Sequence[Image.Image], path: str | Path, fps: float = 25) -> None:
    """A loop. All frames share one palette, so that colours do not flicker."""
    sample = contact_sheet(pictures[::max(1, len(pictures) // 12)])
    palette = sample.quantize(255, Image.MAXCOVERAGE, kmeans=1)
    frames = [picture.quantize(palette=palette, dither=Image.NONE) for picture in pictures]
    # GIF counts in hundredths of a second; rounding the running total keeps the whole in time.
    ends = [round(index * 100 / fps) * 10 for index in range(len(frames) + 1)]
    frames[0].save(path, "GIF", save_all=True, append_images=frames[1:], loop=0,
                   duration=[end - start for start, end in zip(ends, ends[1:])])
