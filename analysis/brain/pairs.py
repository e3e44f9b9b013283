"""Two scans side by side: which communities match, and how well."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.anatomy.surfaces import Anatomy, anatomy_for
from analysis.brain.identification import cache_in, prepare, scores_between, summaries_of
from analysis.brain.matching import Cores, best_pairs, matches_by_threshold, overlaps
from analysis.brain.measures import MATCHINGS, MEASURES, CompareParameters
from analysis.brain.scans import Scan, ScanLike
from analysis.brain.summaries import OpenSummary
from analysis.core.arrays import Floats, Ints

_DEFAULTS = CompareParameters()


@dataclass(frozen=True, eq=False)
class Match:
    """The community cores of two scans under one matching measure.

    `cores` has each scan's core nodes and their communities, and `positions` those nodes' places, node × 3 in
    millimetres. `overlap` has a row for each core of the first scan and a column for each of the second, from
    0 to 1.
    """

    cores: tuple[Cores, Cores]
    positions: tuple[Floats, Floats]
    overlap: Floats

    @property
    def counts(self) -> list[int]:
        """The most one-to-one pairs of cores that overlap by more than 50, 60, 70, 80 and 90%."""
        return matches_by_threshold(self.overlap)

    def colours(self, scan: int) -> Ints:
        """For each core node of `scan` 0 or 1, the first scan's community in its matched pair, or 0."""
        cores = self.cores[scan]
        colour = np.zeros(cores.numbers.size, dtype=np.int64)
        for pair in best_pairs(self.overlap):
            colour[pair[scan]] = self.cores[0].numbers[pair[0]]
        return colour[np.searchsorted(cores.numbers, cores.community)]

    def table(self) -> pd.DataFrame:
        """The matched pairs, then each core without a partner and its best overlap.

        "Community" is the number that gives a pair its colour, and 0 where there is no pair.
        """
        one, other = self.cores
        pairs, rows = best_pairs(self.overlap), list[tuple[object, ...]]()
        for i, j in pairs:
            number = one.numbers[i]
            rows.append((number, number, other.numbers[j], self.overlap[i, j], one.sizes[i], other.sizes[j]))
        for i in sorted(set(range(one.numbers.size)) - {i for i, _ in pairs}):
            rows.append((0, one.numbers[i], None, self.overlap[i].max(initial=0), one.sizes[i], None))
        for j in sorted(set(range(other.numbers.size)) - {j for _, j in pairs}):
            rows.append((0, None, other.numbers[j], self.overlap[:, j].max(initial=0), None, other.sizes[j]))
        return pd.DataFrame(rows, columns=["Community", "First", "Second", "Overlap", "Size 1", "Size 2"])


@dataclass(frozen=True, eq=False)
class ScanPair:
    """Two scans, with their `names`, compared under `parameters`.

    `scores` has a number for each measure of `identify`, and `matches` a `Match` for "matching", "matching-3"
    and "bisection". `anatomy` is the surface to draw them in, or None if they have no positions. `voxel_side`
    is in millimetres, and 0 for atlas graphs. `is_synthetic` says whether either is a phantom.
    """

    names: tuple[str, str]
    parameters: CompareParameters
    matches: Mapping[str, Match]
    scores: Mapping[str, float]
    anatomy: Anatomy | None
    voxel_side: float
    is_synthetic: bool


def compare_scans(
    first: ScanLike,
    second: ScanLike,
    parameters: CompareParameters = _DEFAULTS,
    folder: Path | str | None = None,
) -> ScanPair:
    """Compare two scans under every measure, and match their communities.

    `first` and `second` are each a path, a `Network` or a `Scan`, in one space. `parameters` set the axes and
    the cores. Summaries are kept in `folder`, where a later call finds them. Returns a `ScanPair`.
    """
    scans = [Scan.of(first), Scan.of(second)]
    with cache_in(folder) as cache:
        summaries = summaries_of(scans, parameters, cache)
        is_synthetic, _ = prepare(scans, summaries, ("axes", "bisection", "edges"))
        one, other = (summary.open() for summary in summaries)
        scores = scores_between(one, other, MEASURES)
    matches = {measure: _match(one, other, measure) for measure in MATCHINGS}
    positions = np.vstack([one["nodes"]["positions"], other["nodes"]["positions"]])
    anatomy = anatomy_for(positions) if np.isfinite(positions).all(axis=1).any() else None
    side = float(one["nodes"]["sides"].max())
    return ScanPair((scans[0].name, scans[1].name), parameters, matches, scores, anatomy, side, is_synthetic)


def _match(one: OpenSummary, other: OpenSummary, measure: str) -> Match:
    first, second = one.cores(measure), other.cores(measure)
    # Copies, without the neighbourhoods that comparing has cached in them.
    cores = (replace(first), replace(second))
    return Match(cores, (one.positions(first), other.positions(second)), overlaps(first, second))
