"""Who turns first: directional-correlation delays (Nagy et al. 2010), and how far they can be trusted."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.progress import report
from analysis.motion.paths import mean_of

LEAST_CORRELATION = 0.5
LEAST_OVERLAP = 8
MOST_LAGS = 60
"""To each side. A longer range is searched in strides."""
BLOCKS = 8
CELLS = 2**24
"""How many correlations are held at once."""


@dataclass(frozen=True, eq=False)
class Delays:
    """``delays[i, j]`` is how many frames j follows i by, and ``peaks[i, j]`` their correlation there.

    A delay is NaN unless it is a peak above `LEAST_CORRELATION`, inside the range of lags. `replicas` has
    the leads again with each of `BLOCKS` parts of the time left out.
    """

    longest: int
    delays: Floats
    peaks: Floats
    replicas: Floats

    @cached_property
    def lead(self) -> Floats:
        return mean_of(self.delays, axis=1)

    @cached_property
    def pairs(self) -> Ints:
        """How many delays each animal has."""
        return np.isfinite(self.delays).sum(axis=1)

    @property
    def is_correlated(self) -> Bools:
        return self.peaks > LEAST_CORRELATION

    @property
    def share_beyond(self) -> float:
        """Of the correlated pairs, the share that have no peak inside the range."""
        return float(1 - self.pairs.sum() / count) if (count := self.is_correlated.sum()) else 0.0

    @cached_property
    def error(self) -> Floats:
        """Each lead's standard error."""
        return jackknife_error(self.replicas)


def jackknife_error(replicas: Floats) -> Floats:
    """NaN for what is undefined without one of the parts."""
    return np.sqrt(len(replicas) - 1) * replicas.std(axis=0)


def shares_turns(headings: Floats, delays: Delays, animal: int) -> bool:
    """Whether the others repeat this animal's turns. Animals that only go the same way correlate too.

    About their mean headings, its pairs' median correlation must pass `LEAST_CORRELATION` and chance. How
    far chance reaches comes from how many independent turns there are, by Bartlett's formula.
    """
    others = np.flatnonzero(np.isfinite(delays.delays[animal]))[:200]
    own = headings[:, [animal, *others]]
    means = mean_of(own, axis=0)
    spreads = (1 - (means**2).sum(axis=1)).clip(1e-12)
    about = (delays.peaks[animal, others] - means[1:] @ means[0]) / np.sqrt(spreads[0] * spreads[1:])
    # By Parseval's theorem, the sum over lags of two autocorrelations' product is one over frequencies.
    power = (np.abs(np.fft.rfft(np.nan_to_num(own - means), 2 * len(own), axis=0)) ** 2).sum(axis=2)
    power /= power.mean(axis=0).clip(1e-300)
    variance = np.median((power[:, :1] * power[:, 1:]).mean(axis=0)) / len(own)
    # The best of many lags is about 1.5 standard errors up in every pair, and more pairs don't lessen that.
    chance = np.tanh(np.sqrt(variance) * (1.5 + 3 / np.sqrt(others.size)))
    return bool(np.median(about) > max(LEAST_CORRELATION, chance))


def find_delays(headings: Floats, longest: int, blocks: int = BLOCKS) -> Delays:
    """`headings` is frame × animal × axis, with NaN in gaps. Lags run up to `longest` frames each way."""
    count = headings.shape[1]
    stride = -(-longest // MOST_LAGS)
    lags = stride * np.arange(-(longest // stride), longest // stride + 1)
    is_known = np.isfinite(headings[..., 0]).T.astype(np.float32)
    # The correlation is 1 less half a squared distance. About the mean, that keeps its digits in float32.
    turns = np.nan_to_num(headings - mean_of(mean_of(headings, 1), 0)).transpose(1, 0, 2).astype(np.float32)
    halves, known = np.einsum("afi,afi->af", turns, turns)[..., None] / 2, is_known[..., None]
    left, right = np.dstack([turns, -halves, -known]), np.dstack([turns, known, halves])
    left, right, known = map(np.ascontiguousarray, (left, right, known))  # or each lag would copy them

    delays, peaks = np.full((2, count, count), np.nan, dtype=np.float32)
    sums, counts = np.zeros((2, blocks, count))
    height = max(1, CELLS // (count * lags.size * blocks))
    for first in range(0, count, height):
        report("Correlating the headings", 1 - (1 - first / count) ** 2)
        rows, columns = slice(first, first + height), slice(first, None)
        parts = _lagged(left[rows], right[columns], lags, blocks)
        together = (known[:1], known[:1]) if is_known.all() else (known[rows], known[columns])
        overlaps = _lagged(*together, lags, blocks)
        whole, overlap = parts.sum(axis=0), overlaps.sum(axis=0)
        is_pair = np.triu(np.ones(whole.shape[1:], dtype=bool), 1)
        delay, peak = (np.where(is_pair, one, np.nan) for one in _peak(whole, overlap, lags))
        delays[rows, columns], peaks[rows, columns] = delay, peak
        for block in range(blocks if blocks > 1 else 0):
            delay = np.where(is_pair, _peak(whole - parts[block], overlap - overlaps[block], lags)[0], np.nan)
            for animals, axis, sign in ((rows, 1, 1), (columns, 0, -1)):
                sums[block, animals] += sign * np.nansum(delay, axis=axis)
                counts[block, animals] += np.isfinite(delay).sum(axis=axis)
    delays = np.where(np.isnan(delays), -delays.T, delays).astype(float)
    return Delays(int(lags[-1]), delays, np.fmax(peaks, peaks.T), sums / np.where(counts > 0, counts, np.nan))


def _lagged(left: Floats, right: Floats, lags: Ints, blocks: int) -> Floats:
    """Block × lag × i × j: the sums of left[i, t]·right[j, t + lag]. A term's block is that of its middle."""
    frames = left.shape[1]
    sums = np.empty((blocks, lags.size, len(left), len(right)), dtype=np.float32)
    for place, lag in enumerate(lags.tolist()):
        # An odd lag's middle is between two frames. Rounding it down either way keeps i and j alike.
        ends = np.arange(blocks + 1) * frames // blocks - abs(lag) // 2
        for block, (start, end) in enumerate(pairwise(ends.clip(0, frames - abs(lag)).tolist())):
            one, other = (
                values[:, start + shift : end + shift].reshape(len(values), -1)
                for values, shift in ((left, max(-lag, 0)), (right, max(lag, 0)))
            )
            np.matmul(one, other.T, out=sums[block, place])
    return sums


def _peak(sums: Floats, overlaps: Floats, lags: Ints) -> tuple[Floats, Floats]:
    """Each pair's lag, between frames by a parabola, and its highest correlation."""
    means = np.where(overlaps >= LEAST_OVERLAP, sums / overlaps.clip(1), -np.inf)
    best = means.argmax(axis=0)
    before, top, after = np.take_along_axis(
        means, (best + np.arange(-1, 2)[:, None, None]) % lags.size, axis=0
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        bend = before + after - 2 * top
        delay = lags[best] + (lags[1] - lags[0]) * (before - after) / (2 * bend)
        # Straight paths correlate at every lag, and what they have for a peak is rounding.
        is_peak = (top - means.min(axis=0) > 1e-6) & (1 + top > LEAST_CORRELATION)
    is_peak &= (best > 0) & (best < lags.size - 1)
    return np.where(is_peak, delay, np.nan), np.where(np.isfinite(top), 1 + top, np.nan)
