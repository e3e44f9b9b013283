"""From sightings to motion: each animal's heading, and its positions on a regular clock.

A *sighting* is one animal at one time. The arguments have one entry, or one row, for each.
"""

import numpy as np

from analysis.core.arrays import Floats, Ints

LEAST_SMOOTHING, MOST_SMOOTHING = 2, 15
HEADING_ERROR = 0.03
"""In radians: what the default smoothing brings the positions' noise down to."""
LONGEST_FILLED_GAP = 5


def usual_step(animals: Ints, times: Floats) -> float:
    """The time between an animal's sightings, or 1 if none is seen twice."""
    order = np.argsort(animals, kind="stable")
    steps = np.diff(times[order])[np.diff(animals[order]) == 0]
    if not steps.size:
        return 1.0
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps / middle - 1) < 0.4].mean())  # rounded times alternate about the truth


def velocities(animals: Ints, times: Floats, positions: Floats, smoothing: int) -> Floats:
    """The slope of a line through the sightings within `smoothing` steps. NaN where there is only one."""
    order, reach = np.argsort(animals, kind="stable"), (smoothing + 0.5) * usual_step(animals, times)
    animals, times, positions = animals[order], times[order], positions[order]
    count, spans, squares = np.ones(len(times)), np.zeros(len(times)), np.zeros(len(times))
    moves, products = np.zeros(positions.shape), np.zeros(positions.shape)
    for apart in range(1, min(smoothing + 1, len(times))):
        span = times[apart:] - times[:-apart]
        is_near = (animals[apart:] == animals[:-apart]) & (span <= reach)
        span, move = span * is_near, (positions[apart:] - positions[:-apart]) * is_near[:, None]
        for ends, sign in ((slice(-apart), 1), (slice(apart, None), -1)):
            count[ends] += is_near
            spans[ends] += sign * span
            squares[ends] += span**2
            moves[ends] += sign * move
            products[ends] += span[:, None] * move
    spread = np.where(count > 1, count * squares - spans**2, np.nan)
    slopes = np.empty(positions.shape)
    slopes[order] = (count[:, None] * products - spans[:, None] * moves) / spread[:, None]
    return slopes


def unit(vectors: Floats) -> Floats:
    """Along the last axis, with NaN for a vector of no length."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, np.nan)


def smoothing_for(animals: Ints, times: Floats, positions: Floats) -> int:
    """The least that hides the noise, which third differences measure: a smooth path has next to none."""
    kept = np.argsort(animals, kind="stable")[:100_000]
    animals, times, positions = animals[kept], times[kept], positions[kept]
    step, half_widths = usual_step(animals, times), np.arange(LEAST_SMOOTHING, MOST_SMOOTHING + 1)
    is_unbroken = (animals[3:] == animals[:-3]) & (times[3:] - times[:-3] < 3.5 * step)
    if not is_unbroken.any():
        return LEAST_SMOOTHING
    noise = np.median(np.abs(np.diff(positions, 3, axis=0)[is_unbroken])) / (0.6745 * np.sqrt(20))
    stride = step * np.nanmedian(np.linalg.norm(velocities(animals, times, positions, 5), axis=1))
    errors = noise * np.sqrt(3 / (half_widths * (half_widths + 1) * (2 * half_widths + 1)))
    return int(min(half_widths[errors <= HEADING_ERROR * stride], default=MOST_SMOOTHING))


def on_clock(animals: Ints, ticks: Floats, positions: Floats, shape: tuple[int, int]) -> Floats:
    """Tick × animal × axis, from sightings at these `ticks`, which need not be whole.

    Short gaps are bridged by straight lines, and the rest is NaN.
    """
    ticks = _snapped(ticks)
    stack, order = np.full((*shape, positions.shape[1]), np.nan), np.argsort(animals, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(animals[order])) + 1):
        own = ticks[rows]
        spanned = np.arange(max(np.ceil(own[0]), 0), min(np.floor(own[-1]) + 1, shape[0])).astype(int)
        gaps = own[np.searchsorted(own, spanned)] - own[np.searchsorted(own, spanned, side="right") - 1]
        known = spanned[gaps <= LONGEST_FILLED_GAP + 1.5]
        for axis, values in enumerate(positions[rows].T):
            stack[known, animals[rows[0]], axis] = np.interp(known, own, values)
    return stack


def _snapped(ticks: Floats) -> Floats:
    """A time that misses a whole tick for all the animals alike was rounded. Unlike times are real delays."""
    whole = ticks.round()
    miss = np.abs(ticks - whole)
    near, times = np.unique(np.unique(ticks[miss < 0.1]).round(), return_counts=True)
    return np.where(miss < np.where(np.isin(whole, near[times > 1]), 1e-6, 0.1), whole, ticks)
