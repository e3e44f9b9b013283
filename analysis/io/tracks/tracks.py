"""Recorded positions of animals over time, and the network of any one frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, numbered
from analysis.core.text import counted
from analysis.generators.watching import Watching
from analysis.io.tracks.motion import smoothing_for, unit, velocities


@dataclass(frozen=True, eq=False, repr=False)
class Tracks:
    """Animals' positions over time, with a row for each animal in each frame where it was seen.

    `name` is that of the recording, and `labels` are the animals' names. `positions` is rows × 2 or 3, in the
    file's unit, or in metres if it had longitude and latitude. `animals` has each row's place in `labels`.
    Frame f, counted from 1, has the rows `starts[f - 1]:starts[f]`. `times` has one value a frame: seconds if
    `in_seconds`, and otherwise the file's own frame numbers or times. Where the animals' clocks differ,
    `offsets` says how long after its frame's time each row was recorded. `notes` say how the file was read.
    """

    name: str
    labels: tuple[str, ...]
    times: Floats
    starts: Ints
    animals: Ints
    positions: Floats
    notes: tuple[str, ...] = ()
    in_seconds: bool = False
    offsets: Floats | None = None

    @classmethod
    def from_array(cls, array: Any, name: str = "Tracks") -> "Tracks":
        """Tracks called `name`, from an `array` of frames × animals × 2 or 3 coordinates.

        NaN marks a missing animal. The animals are labelled 1 to n, and the times are frame numbers from 1.
        """
        values = np.asarray(array, dtype=float)
        if not is_stack(values):
            raise UserError(f"Tracks need the shape frames × animals × 2 or 3, not {values.shape}.")
        frames, count, _ = values.shape
        frame, animals = np.nonzero(np.isfinite(values).all(axis=2))
        labels, starts = tuple(numbered(count)), np.searchsorted(frame, np.arange(frames + 1))
        return cls(name, labels, np.arange(1.0, frames + 1), starts, animals, values[frame, animals])

    @property
    def frame_count(self) -> int:
        """The number of frames."""
        return len(self.times)

    @property
    def present(self) -> Ints:
        """How many animals each frame has."""
        return np.diff(self.starts)

    @cached_property
    def sightings(self) -> tuple[Ints, Floats, Floats]:
        """Each row's animal, own time and position."""
        times = np.repeat(self.times, self.present)
        return self.animals, times if self.offsets is None else times + self.offsets, self.positions

    @cached_property
    def headings(self) -> Floats:
        """Each row's smoothed unit velocity, or NaN where the animal is still, or was seen only once."""
        return unit(velocities(*self.sightings, smoothing_for(*self.sightings)))

    def rows(self, frame: int) -> slice:
        """The rows of a `frame`, counted from 1."""
        if not 1 <= frame <= self.frame_count:
            raise UserError(f"There is no frame {frame:,}: {self.name} has frames 1 to {self.frame_count:,}.")
        return slice(self.starts[frame - 1], self.starts[frame])

    def frame_labels(self, frame: int) -> list[str]:
        """The names of the animals in a `frame`, in the order of its rows."""
        return [self.labels[animal] for animal in self.animals[self.rows(frame)]]

    def describe_frame(self, frame: int) -> str:
        """A sentence that places a `frame` in the recording, and counts the animals that it lacks."""
        missing = len(self.labels) - self.present[frame - 1]
        left_out = f" Left out {counted(missing, 'animal')} missing from it." if missing else ""
        return f"Frame {frame:,} of {self.frame_count:,}.{left_out}"

    def check_frame(self, frame: int, k: int) -> None:
        """Refuse a `frame` with too few animals for each to follow `k` others."""
        count = len(self.animals[self.rows(frame)])
        if count <= k:
            raise UserError(
                f"Frame {frame:,} has {counted(count, 'animal')}, too few for each to follow {k:,}. "
                f"The fullest is frame {self.present.argmax() + 1:,}, with {self.present.max():,}."
            )

    def network(self, frame: int, k: int = Watching.k, **rule: Any) -> Network:
        """The directed `Network` of who watches whom in a `frame`, counted from 1.

        Each animal follows its `k` nearest, unless `rule` says otherwise. That has the other fields of
        `Watching`: rule ("nearest", "radius" or "delaunay"), radius (in the unit of the positions) and
        blind_angle (in degrees, behind the animal).
        """
        watching, rows = Watching(k, **rule), self.rows(frame)
        self.check_frame(frame, k if watching.rule == "nearest" else 1)
        watching = watching.fitted([self.positions[rows]])
        return watching.network(
            self.positions[rows],
            self.headings[rows] if watching.blind_angle else None,
            name=f"{self.name}, frame {frame:,}, {watching}",
            notes=(self.describe_frame(frame),),
            labels=self.frame_labels(frame),
        )

    def summary(self) -> str:
        """Such as "70 animals, 300 frames, 3D"."""
        animals, frames = counted(len(self.labels), "animal"), counted(self.frame_count, "frame")
        return f"{animals}, {frames}, {self.positions.shape[1]}D"

    def __repr__(self) -> str:
        return f"<Tracks of {self.summary()}>"


def is_stack(array: Any) -> bool:
    return bool(array.ndim == 3 and array.shape[0] and array.shape[1] > 1 and array.shape[2] in (2, 3))
