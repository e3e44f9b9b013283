"""Crowds of points, and surfaces, as pixels: far quicker than a path for each point or triangle."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Bools, Floats, Ints

Pixels: TypeAlias = NDArray[np.uint8]
Shape: TypeAlias = tuple[int, int]
RADIUS_STEP = 1.12
"""Discs whose radii differ by less than this factor are drawn alike."""
BATCH = 500_000


def balls(
    shape: Shape, centres: Floats, radii: Floats, colours: Floats, relief: Floats, hollow: Bools
) -> Pixels:
    """Later ones cover earlier ones. `relief` is how strongly each is shaded, from 0 to 1."""
    foremost = np.full(shape, -1, dtype=np.int32)
    steps = np.rint(np.log(radii / radii.max()) / np.log(RADIUS_STEP))
    for step in np.unique(steps):
        alike = np.flatnonzero(steps == step)
        _stamp(foremost, centres[alike], alike, radii.max() * RADIUS_STEP**step)
    image, covered = np.zeros((foremost.size, 4), dtype=np.uint8), np.flatnonzero(foremost >= 0)
    for pixels in np.array_split(covered, 1 + covered.size // BATCH):
        ball, (row, column) = foremost.ravel()[pixels], np.divmod(pixels, shape[1])
        x, y = ((place + 0.5 - centres[ball, axis]) / radii[ball] for axis, place in enumerate((column, row)))
        spread, strength = x * x + y * y, relief[ball]
        light = (0.82 * np.sqrt((1 - spread).clip(min=0)) - 0.35 * x - 0.45 * y).clip(0, 1)
        gain, shine = 1 + 0.42 * strength * (light - 0.78), 0.16 * strength * light**12
        image[pixels, :3] = as_bytes(colours[ball] * gain[:, None] + shine[:, None])
        image[pixels, 3] = np.where(hollow[ball] & (spread < 0.62**2), 0, 255)
    return image.reshape(*shape, 4)


def _stamp(foremost: NDArray[np.int32], centres: Floats, numbers: Ints, radius: float) -> None:
    """Raise each pixel to the highest number whose disc covers it.

    The centres' pixels are spread sideways and then up and down, so the time doesn't grow with their count.
    """
    reach, (height, width) = int(radius), foremost.shape
    column, row = np.floor(centres).astype(int).T + reach
    near = (column >= 0) & (column < width + 2 * reach) & (row >= 0) & (row < height + 2 * reach)
    seeds = np.full((height + 2 * reach, width + 2 * reach), -1, dtype=np.int32)
    np.maximum.at(seeds, (row[near], column[near]), numbers[near].astype(np.int32))
    rows, spread = seeds[:, reach : reach + width].copy(), 0
    for rise in range(reach, -1, -1):
        while (spread + 1) ** 2 + rise**2 <= radius**2:
            spread += 1
            for start in (reach - spread, reach + spread):
                np.maximum(rows, seeds[:, start : start + width], out=rows)
        for start in {reach - rise, reach + rise}:
            np.maximum(foremost, rows[start : start + height], out=foremost)


def solid(shape: Shape, corners: Floats, colours: Floats) -> tuple[Pixels, Floats]:
    """The nearest triangle at each pixel, and its depth. Both arrays are triangle × corner × 3."""
    image, depths = np.zeros((shape[0] * shape[1], 4), np.uint8), np.full(shape[0] * shape[1], -np.inf)
    for pixels, values in _fragments(shape, corners, np.dstack([corners[..., 2], colours])):
        np.maximum.at(depths, pixels, values[:, 0])
        seen = values[:, 0] == depths[pixels]
        image[pixels[seen], :3], image[pixels[seen], 3] = as_bytes(values[seen, 1:]), 255
    return image.reshape(*shape, 4), depths.reshape(shape)


def glass(shape: Shape, corners: Floats, colour: Floats, shades: Floats, opacities: Floats) -> Pixels:
    """Every layer adds to the opacity. They differ only in shade, so their mean serves in any order."""
    clear, shade, weight = np.ones(size := shape[0] * shape[1]), np.zeros(size), np.zeros(size)
    for pixels, values in _fragments(shape, corners, np.dstack([shades, opacities])):
        np.multiply.at(clear, pixels, 1 - values[:, 1])
        np.add.at(shade, pixels, values[:, 0] * values[:, 1])
        np.add.at(weight, pixels, values[:, 1])
    shade = np.divide(shade, weight, out=np.ones(size), where=weight > 0)
    return np.stack([*(as_bytes(shade * part) for part in colour), as_bytes(1 - clear)], 1).reshape(*shape, 4)


def _fragments(shape: Shape, corners: Floats, values: Floats) -> Iterator[tuple[Ints, Floats]]:
    """In batches: each pixel of each triangle that faces the eye, and the corners' `values` blended there."""
    sides = corners[:, 1:, :2] - corners[:, :1, :2]
    facing = np.linalg.det(sides) < -1e-9  # y runs down, so anticlockwise is negative
    corners, values = corners[facing, :, :2], values[facing]
    slopes = np.linalg.solve(sides[facing], values[:, 1:] - values[:, :1])
    top, bottom = (np.ceil(end(corners[..., 1], axis=1) - 0.5).clip(0, shape[0]) for end in (np.min, np.max))
    triangle, step = _runs((bottom - top).astype(int))
    row = top[triangle].astype(int) + step

    (x0, y0), (x1, y1) = corners[triangle].T, np.roll(corners, 1, axis=1)[triangle].T
    crosses = (y0 <= row + 0.5) != (y1 <= row + 0.5)
    x = np.where(crosses, x0 + (row + 0.5 - y0) * (x1 - x0) / np.where(crosses, y1 - y0, 1), np.nan)
    left, right = (
        np.nan_to_num(np.ceil(end.reduce(x) - 0.5)).clip(0, shape[1]).astype(int)
        for end in (np.fmin, np.fmax)
    )
    offset = np.column_stack([left, row]) + 0.5 - corners[triangle, 0]
    first = values[triangle, 0] + np.einsum("ij,ijk->ik", offset, slopes[triangle])
    starts, across, lengths = row * shape[1] + left, slopes[triangle, 0], right - left
    for lines in np.array_split(np.arange(row.size), 1 + lengths.sum() // BATCH):
        line, step = _runs(lengths[lines])
        line = lines[line]
        yield starts[line] + step, first[line] + step[:, None] * across[line]


def _runs(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each place's run, and how far into it the place is."""
    run = np.repeat(np.arange(lengths.size), lengths)
    return run, np.arange(run.size) - (np.cumsum(lengths) - lengths)[run]


def as_bytes(shares: Floats) -> Pixels:
    return (255 * shares.clip(0, 1) + 0.5).astype(np.uint8)
