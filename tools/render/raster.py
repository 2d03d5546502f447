"""Scan conversion with a depth test, for all triangles at once."""
from dataclasses import dataclass

import numpy as np

from .geometry import Array


@dataclass
class Fragments:
    """The nearest triangle at each covered pixel. `pixels` are indices into the flattened picture."""
    pixels: Array
    triangles: Array
    nearness: Array


def _expand(counts: Array) -> tuple[Array, Array]:
    """For [2, 3]: owners [0, 0, 1, 1, 1] and steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def barycentric_planes(corners: Array) -> Array:
    """For each triangle and corner, (a, b, c) such that the corner's weight is a x + b y + c."""
    x, y = corners[:, :, 0], corners[:, :, 1]
    x1, y1, x2, y2 = (np.roll(values, shift, axis=1) for shift in (-1, -2) for values in (x, y))
    planes = np.stack([y1 - y2, x2 - x1, x1 * y2 - x2 * y1], axis=2)
    area = planes[:, :, 2].sum(axis=1)
    return np.asarray(planes / np.where(np.abs(area) < 1e-9, np.inf, area)[:, None, None])


def _spans(corners: Array, size: tuple[int, int]) -> tuple[Array, Array, Array, Array]:
    """Triangle, row, first column and length of every run of covered pixel centres."""
    ordered = np.take_along_axis(corners[:, :, :2], np.argsort(corners[:, :, 1], axis=1)[:, :, None], axis=1)
    top, bottom = (np.clip(np.ceil(ordered[:, end, 1] - 0.5), 0, size[1]).astype(int) for end in (0, 2))
    owners, steps = _expand(bottom - top)
    rows = top[owners] + steps
    y = rows + 0.5
    high, middle, low = ordered[owners].transpose(1, 2, 0)

    def crossing(start: Array, end: Array) -> Array:
        return np.asarray(start[0] + (end[0] - start[0]) * (y - start[1]) / np.maximum(end[1] - start[1], 1e-12))

    above = y < middle[1]
    edges = crossing(high, low), crossing(np.where(above, high, middle), np.where(above, middle, low))
    first, last = np.clip(np.ceil(np.array([np.minimum(*edges), np.maximum(*edges)]) - 0.5), 0, size[0]).astype(int)
    return owners, rows, first, last - first


def rasterise(corners: Array, size: tuple[int, int]) -> Fragments:
    """`corners` holds x, y and inverse depth (positive, linear on the screen) for each corner of each triangle."""
    drawn = np.flatnonzero(np.isfinite(corners).all(axis=(1, 2)) & (corners[:, :, 2] > 0).all(axis=1))
    drawn = drawn[np.argsort(corners[drawn, :, 2].sum(axis=1))]
    corners = corners[drawn]
    slopes = np.einsum("tc,tcp->tp", corners[:, :, 2], barycentric_planes(corners))
    owners, rows, first, lengths = _spans(corners, size)
    start = slopes[owners, 0] * (first + 0.5) + slopes[owners, 1] * (rows + 0.5) + slopes[owners, 2]
    spans, steps = _expand(lengths)
    pixels = (rows * size[0] + first)[spans] + steps
    nearness = start[spans] + slopes[owners, 0][spans] * steps

    # NumPy keeps one of several writes to a pixel, so repeat with the fragments that are nearer than it.
    # Far triangles come first, which leaves few for the second round.
    nearest = np.zeros(size[0] * size[1])
    winner = np.full(size[0] * size[1], -1)
    pending = np.flatnonzero(nearness > 0)
    while len(pending):
        where = pixels[pending]
        winner[where] = pending
        nearest[where] = nearness[winner[where]]
        pending = pending[nearness[pending] > nearest[where]]
    covered = np.flatnonzero(winner >= 0)
    return Fragments(covered, drawn[owners[spans[winner[covered]]]], nearest[covered])
