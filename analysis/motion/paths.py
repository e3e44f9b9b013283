"""A stretch of recorded tracks on a regular clock, with headings: what delays and turns are measured on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import label_order
from analysis.io.tracks.motion import on_clock, smoothing_for, unit, usual_step, velocities
from analysis.io.tracks.tracks import Tracks

LEAST_FRAMES = 12
LEAST_ALIGNMENT = 0.5
MOST_ANIMALS = 2_500
MOST_PLACES = 20_000_000
"""Animals × frames."""


@dataclass(frozen=True, eq=False)
class Paths:
    """`positions` and `headings` are frame × animal × axis, with NaN in gaps. Animals are in label order.

    `unit` is that of the `times`: "s", "frames", or "time units" where the file doesn't say.
    """

    labels: tuple[str, ...]
    times: Floats
    positions: Floats
    headings: Floats
    step: float
    unit: str
    smoothing: int

    @classmethod
    def of(
        cls,
        tracks: Tracks,
        start: float | None = None,
        end: float | None = None,
        smoothing: int | None = None,
    ) -> "Paths":
        """`smoothing` is in frames to each side, and by default as little as hides the noise."""
        animals, times, positions = tracks.sightings
        step = usual_step(animals, times)
        is_kept = (times >= (-np.inf if start is None else start - step / 10)) & (
            times <= (np.inf if end is None else end + step / 10)
        )
        count = round(np.ptp(times[is_kept]) / step) + 1 if is_kept.any() else 0
        if count < LEAST_FRAMES:
            raise UserError(
                f"Delays need at least {LEAST_FRAMES} frames, and this stretch has {count}. "
                f"{tracks.name} runs from {tracks.times[0]:.6g} to {tracks.times[-1]:.6g}."
            )
        order = label_order(tracks.labels)
        order = order[np.bincount(animals[is_kept], minlength=order.size)[order] > 0]
        if order.size < 2:
            raise UserError("Only one animal is seen in this stretch of time.")
        if order.size > MOST_ANIMALS or order.size * count > MOST_PLACES:
            raise UserError(
                f"Delays are found for up to {MOST_ANIMALS:,} animals, and {MOST_PLACES:,} animals × frames. "
                f"These are {order.size:,} animals in {count:,} frames: choose a shorter stretch of time."
            )
        place = np.zeros(len(tracks.labels), dtype=int)
        place[order] = np.arange(order.size)
        animals, times, positions = place[animals[is_kept]], times[is_kept], positions[is_kept]
        smoothing = smoothing or smoothing_for(animals, times, positions)
        both = np.hstack([positions, velocities(animals, times, positions, smoothing)])
        places, speeds = np.split(
            on_clock(animals, (times - times[0]) / step, both, (count, order.size)), 2, 2
        )
        is_counted = abs(step - 1) < 1e-9 and times[0] % 1 == 0
        return cls(
            tuple(tracks.labels[animal] for animal in order),
            times[0] + step * np.arange(count),
            places,
            unit(speeds),
            step,
            "s" if tracks.in_seconds else "frames" if is_counted else "time units",
            smoothing,
        )

    def during(self, frames: slice) -> "Paths":
        return replace(
            self, times=self.times[frames], positions=self.positions[frames], headings=self.headings[frames]
        )

    @cached_property
    def is_seen(self) -> Bools:
        return np.isfinite(self.positions[..., 0])

    @cached_property
    def course(self) -> Floats:
        """The group's heading in each frame."""
        return unit(np.nansum(self.headings, axis=1))

    @cached_property
    def alignment(self) -> Floats:
        """In each frame, the length of the mean heading, or NaN with fewer than two."""
        count = np.isfinite(self.headings[..., 0]).sum(axis=1)
        return np.linalg.norm(np.nansum(self.headings, axis=1), axis=1) / np.where(count > 1, count, np.nan)

    @cached_property
    def mean_alignment(self) -> float:
        """Less what a few animals have by chance: the root of the mean cosine between two headings."""
        count = np.isfinite(self.headings[..., 0]).sum(axis=1)
        cosine = mean_of((count * self.alignment**2 - 1) / (count - 1).clip(1))
        return float(np.sqrt(cosine)) if cosine > 0 else 0.0

    @property
    def is_aligned(self) -> bool:
        """Enough for delays to mean anything."""
        return self.mean_alignment >= LEAST_ALIGNMENT

    @property
    def offsets(self) -> Floats:
        """The positions, from each frame's centre."""
        return self.positions - mean_of(self.positions, axis=1)[:, None]

    @cached_property
    def front(self) -> Floats:
        """Each animal's mean distance ahead of the group's centre, along the group's heading."""
        ahead = np.einsum("fai,fi->fa", self.offsets, self.course)
        return mean_of(ahead[np.isfinite(self.alignment)], axis=0)

    def duration(self, time: float) -> str:
        number = f"{time:z.3g}" if abs(time) < 1_000 else f"{time:,.0f}"
        return f"{number} {self.unit[:-1] if number == '1' and self.unit != 's' else self.unit}"


def mean_of(values: Floats, axis: int | None = None) -> Floats:
    """Of those that aren't NaN, and NaN if there are none, without NumPy's warning."""
    count = np.isfinite(values).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(count > 0, count, np.nan)
