"""A recording whose size is known before its samples are loaded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.text import counted

MOST_VALUES = 100_000_000
MOST_RECORDED_CHANNELS = 4096


def duration(seconds: float) -> str:
    return f"{seconds:,.1f}".removesuffix(".0") + " s"


@dataclass(frozen=True, eq=False)
class Recording:
    """Recorded signals, whose samples are loaded only when they are needed.

    The recording called `name` has `length` samples of each of its named `channels`, at `rate` hertz.
    ``load(rows, span)`` gives the channels in a list of rows over a slice of the samples, as channels ×
    samples in microvolts. `unusable` says, by row, why the file rules a channel out, and `eye_rows` are the
    channels that it calls EOG. The signal jumps just before each sample in `breaks`. `bad_spans` are the
    first and the end sample of each stretch that the file marks as bad, and each of `annotations` is such a
    pair and its text. `notes` say how the file was read.
    """

    name: str
    channels: Sequence[str]
    rate: float
    length: int
    load: Callable[[list[int], slice], Floats]
    unusable: Mapping[int, str] = field(default_factory=dict)
    breaks: Sequence[int] = ()
    bad_spans: Sequence[tuple[int, int]] = ()
    notes: Sequence[str] = ()
    annotations: Sequence[tuple[int, int, str]] = ()
    eye_rows: Sequence[int] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.rate <= 1e6:
            raise UserError(f"A sampling rate must be from 1 Hz to 1 MHz, not {self.rate:g} Hz.")

    @classmethod
    def from_array(
        cls,
        signals: ArrayLike,
        rate: float,
        channels: Sequence[str] | None = None,
        name: str = "Recording",
        **details: Any,
    ) -> "Recording":
        """A recording called `name`, from `signals` as channels × samples in microvolts, with NaN for a gap.

        `rate` is in hertz. `channels` are their names, by default 1 to n. `details` are the other fields:
        unusable, breaks, bad_spans, notes, annotations and eye_rows.
        """
        values = np.asanyarray(signals)
        if values.ndim != 2 or (channels is not None and len(channels) != len(values)):
            raise UserError(f"Signals need one row for each channel, not the shape {values.shape}.")
        names = numbered(len(values)) if channels is None else list(channels)

        def load(rows: list[int], span: slice) -> Floats:
            return np.array(values[rows, span], float)

        return cls(name, names, rate, values.shape[1], load, **details)

    def summary(self) -> str:
        """Such as "64 channels, 61 s at 160 Hz"."""
        channels = counted(len(self.channels), "channel")
        return f"{channels}, {duration(self.length / self.rate)} at {self.rate:g} Hz"

    def span(self, channels: int, start: float, stop: float | None) -> slice:
        """The slice of the samples from `start` to `stop` seconds, or to the end if that is None.

        It is refused if it is too long to load for this many `channels`.
        """
        seconds = self.length / self.rate
        if start and start >= seconds:
            raise UserError(f"The recording ends at {seconds:,.1f} s, before the start at {start:,g} s.")
        first, last = (round(min(time, seconds) * self.rate) for time in (start, stop or seconds))
        if channels * (last - first) > MOST_VALUES:
            raise UserError(
                f"{channels} channels of {last - first:,} samples are past the limit of {MOST_VALUES:,} "
                f"values. Set a start and a stop at most {MOST_VALUES // channels // self.rate:,.0f} s "
                "apart."
            )
        return slice(first, last)
