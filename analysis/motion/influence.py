"""Who is placed to lead: each animal's influence through the frames, under a rule of who watches whom."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from analysis.communities.rising import TIE
from analysis.core.arrays import Floats, Ints
from analysis.core.parallel import parallel_map
from analysis.generators.watching import Watching
from analysis.motion.paths import Paths, mean_of
from analysis.spectra.influences import influences

MOST_FRAMES, LEAST_FRAMES = 600, 12
SIGHTINGS_TOGETHER = 20_000


@dataclass(frozen=True, eq=False)
class InfluenceOverTime:
    """`shares` has a row for each of `frames`, which are places in the `paths`, and NaN for the unseen."""

    paths: Paths
    watching: Watching
    frames: Ints
    shares: Floats

    def mean(self, during: slice = slice(None)) -> Floats:
        """Each animal's. A share is larger in a thin frame, so all count as frames of the usual size."""
        shares = self.shares[np.isin(self.frames, np.arange(self.paths.times.size)[during])]
        counts = np.isfinite(shares).sum(axis=1, keepdims=True)
        return mean_of(shares * counts / mean_of(counts), axis=0)

    def table(self) -> pd.DataFrame:
        """A row for each time and animal. "Most" is "alone", "tied", or empty if it is not or all are."""
        is_top = self.shares >= np.fmax.reduce(self.shares, axis=1, keepdims=True) * (1 - TIE)
        tops, seen = is_top.sum(axis=1), np.isfinite(self.shares)
        words = np.where(tops == seen.sum(axis=1), "", np.where(tops == 1, "alone", "tied"))
        rows, animals = np.nonzero(seen)
        return pd.DataFrame(
            {
                "Time": self.paths.times[self.frames[rows]].round(9),
                "Animal": np.array(self.paths.labels, dtype=object)[animals],
                "Influence": self.shares[seen],
                "Most": np.where(is_top[seen], words[rows], ""),
            }
        )


def influence_over_time(paths: Paths, watching: Watching, sightings: int | None = None) -> InfluenceOverTime:
    """In every frame that has two animals, or in an even spread with about this many `sightings`."""
    counts = paths.is_seen.sum(axis=1)
    frames: Ints = np.flatnonzero(counts > 1)
    usual = max(int(counts.max()), 1)
    watching = watching.fitted(paths.positions[one, paths.is_seen[one]] for one in _spread(frames, 30))
    if sightings:
        frames = _spread(frames, min(max(sightings // usual, LEAST_FRAMES), MOST_FRAMES))
    shares, size = np.full((frames.size, len(paths.labels)), np.nan), max(1, SIGHTINGS_TOGETHER // usual)
    groups = [
        [(paths.positions[one, paths.is_seen[one]], paths.headings[one, paths.is_seen[one]]) for one in group]
        for group in (frames[first : first + size] for first in range(0, frames.size, size))
    ]
    found = parallel_map(partial(_shares, watching), groups, "Finding each frame's influence")
    shares[paths.is_seen[frames]] = np.concatenate([np.empty(0), *found])
    return InfluenceOverTime(paths, watching, frames, shares)


def _spread(frames: Ints, most: int) -> Ints:
    return frames[np.linspace(0, frames.size - 1, min(most, frames.size)).round().astype(int)]


def _shares(watching: Watching, frames: list[tuple[Floats, Floats]]) -> Floats:
    if watching.is_mutual:
        return np.concatenate([np.full(len(positions), 1 / len(positions)) for positions, _ in frames])
    return np.concatenate(influences([watching.links(*frame) for frame in frames]))
