"""A group's turns, and the order in which its animals began each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.motion.leadership import ObservedLeadership
from analysis.motion.paths import LEAST_ALIGNMENT, Paths, mean_of

LEAST_DEGREES = 20
MOST_TURNS = 20
BEGUN, COMMITTED = 0.2, 0.5
"""Shares of the group's turn. An animal began when it last passed the first on its way to the second."""


@dataclass(frozen=True, eq=False)
class Turn:
    """One turn of the group, by so many `degrees`.

    `turned` is `times` × `labels`: how far each animal has turned, in degrees. `began` has the time at which
    each began, or NaN for one that was unseen or kept on.
    """

    labels: tuple[str, ...]
    times: Floats
    degrees: float
    turned: Floats
    began: Floats

    def __str__(self) -> str:
        return f"{self.degrees:.0f}°, from {round(self.times[0], 2):g} to {round(self.times[-1], 2):g}"

    def table(self) -> pd.DataFrame:
        """Those that turned, in order. Equal times share a place."""
        table = pd.DataFrame({"Animal": np.array(self.labels, dtype=object), "Began": self.began}).dropna()
        table = table.sort_values("Began", kind="stable")
        table.insert(0, "Place", table["Began"].round(9).rank(method="min").astype(int))
        return table.assign(**{"After the first": table["Began"] - table["Began"].min()})


def find_turns(found: ObservedLeadership) -> list[Turn]:
    """Find the group's turns of 20° or more, and when each animal began them.

    `found` is from `observe_leadership`. Returns up to 20 of `Turn`, largest first. The group must be aligned
    during them. A turn that is under way as the stretch starts has no beginning to find.
    """
    from scipy.ndimage import gaussian_filter1d

    observed = found.observed
    paths, margin = observed.paths, observed.delays.longest // 2
    course = np.nan_to_num(_in_3d(paths.course))
    is_aligned = (paths.alignment[1:] >= LEAST_ALIGNMENT)[:, None] & observed.is_aligned
    spin = gaussian_filter1d(np.cross(course[:-1], course[1:]) * is_aligned, max(margin / 4, 1), axis=0)
    pace, is_free = np.linalg.norm(spin, axis=1), np.ones(len(spin), dtype=bool)
    spans: list[tuple[float, int, int, Floats]] = []
    while len(spans) < 5 * MOST_TURNS and (pace * is_free).max() > 0:
        # A turn lasts for as long as the group spins the same way, at a fifth of its peak or more.
        peak = int((pace * is_free).argmax())
        axis = spin[peak] / pace[peak]
        is_lull = spin @ axis < pace[peak] / 5
        stops = np.flatnonzero(~is_free | is_lull)
        first, last = stops[stops < peak].max(initial=-1) + 1, stops[stops > peak].min(initial=len(spin))
        is_free[first:last] = False
        degrees = np.degrees((spin[first:last] @ axis).sum())
        spans.append((degrees if first and is_lull[first - 1] else 0, first, last, axis))
    spans = sorted((span for span in spans if span[0] >= LEAST_DEGREES), key=lambda span: -span[0])
    return [
        _turn(paths.during(slice(max(first - margin, 0), last + margin + 1)), degrees, axis)
        for degrees, first, last, axis in spans[:MOST_TURNS]
    ]


def _in_3d(vectors: Floats) -> Floats:
    return np.concatenate([vectors, np.zeros((*vectors.shape[:-1], 3 - vectors.shape[-1]))], axis=-1)


def _turn(paths: Paths, degrees: float, axis: Floats) -> Turn:
    across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    headings = _in_3d(paths.headings)
    angles = np.degrees(np.arctan2(headings @ np.cross(axis, across), headings @ across))
    turned, began = np.full(angles.shape, np.nan), np.full(len(paths.labels), np.nan)
    for animal, own in enumerate(angles.T):
        seen = np.flatnonzero(np.isfinite(own))
        if not seen.size or seen[0] > own.size // 5:
            continue
        course = np.unwrap(own[seen], period=360)
        turned[seen, animal] = course = course - mean_of(course[:3])
        if (halfway := int((course >= COMMITTED * degrees).argmax())) and course[0] < BEGUN * degrees:
            before = np.flatnonzero(course[:halfway] < BEGUN * degrees)[-1] + np.arange(2)
            began[animal] = np.interp(BEGUN * degrees, course[before], paths.times[seen[before]])
    return Turn(paths.labels, paths.times, float(degrees), turned, began)
