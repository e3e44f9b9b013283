"""Filtering, resampling, and cutting into clean epochs."""

import math
from bisect import bisect
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.eeg.annotations import annotated_spans
from analysis.eeg.channels import Channels
from analysis.eeg.cleaning import Cleaning
from analysis.eeg.filters import are_trials, filtered
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.rank import rounding_variance
from analysis.eeg.spectrum import held_range
from analysis.io.recordings.recording import Recording

FATES = ("kept", "outlier", "flat or missing", "marked bad", "not needed")
KEPT, OUTLIER, FLAT, MARKED, SPARE = range(len(FATES))
FLAT_SECONDS = 0.2
_FEWEST_FLAT_SAMPLES = 10
_FEWEST_EPOCH_SAMPLES = 8


@dataclass(frozen=True, eq=False)
class Screening:
    """What became of each epoch.

    `starts` are in seconds. `fates` are places in `FATES`, where 0 is kept. An epoch whose entry in `peaks`
    passes the `limit` is an outlier, and both are in this `unit`.
    """

    starts: Floats
    fates: Ints
    peaks: Floats
    limit: float
    unit: str

    @property
    def kept(self) -> int:
        """How many epochs were used."""
        return int(np.count_nonzero(self.fates == KEPT))

    @property
    def clean(self) -> int:
        """Those that were kept, and those past the number that was asked for."""
        return self.kept + int(np.count_nonzero(self.fates == SPARE))

    def summary(self) -> str:
        """Such as "58 of 60 (dropped: 2 outlier)"."""
        counts = np.bincount(self.fates, minlength=len(FATES))
        dropped = [f"{count:,} {fate}" for fate, count in zip(FATES[1:], counts[1:], strict=True) if count]
        return f"{self.kept:,} of {self.fates.size:,}" + (
            f" (dropped: {', '.join(dropped)})" if dropped else ""
        )


@dataclass(frozen=True, eq=False)
class Epochs:
    """The kept epochs, of `size` samples from each of `firsts`, in filtered channel × sample `signals`.

    The signals are in microvolts, and jump at `joints`. They hold the frequencies between the `edges`.
    `rounding` is the variance that the file's resolution adds to each channel. `is_detrended` is true of
    short trials whose lower edge was made here, and not by an earlier filter.
    """

    signals: Floats
    joints: Ints
    firsts: Ints
    size: int
    labels: tuple[str, ...]
    rate: float
    edges: tuple[float, float]
    rounding: Floats
    screening: Screening
    notes: tuple[str, ...]
    is_detrended: bool

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.firsts), self.size, len(self.labels)

    def cut(self, taps: Floats | None = None) -> Floats:
        """Epoch × sample × channel, after any filter with these symmetric `taps`."""
        from scipy.ndimage import convolve1d

        signals = self.signals
        if taps is not None:
            pieces = np.split(signals[:, : self.firsts[-1] + self.size + taps.size], self.joints, axis=1)
            signals = np.hstack([convolve1d(piece, taps, mode="mirror") for piece in pieces if piece.size])
        return np.asarray(signals.T[self.firsts[:, None] + np.arange(self.size)])

    def with_channels(self, rows: list[int]) -> "Epochs":
        labels = tuple(self.labels[row] for row in rows)
        return replace(self, signals=self.signals[rows], labels=labels, rounding=self.rounding[rows])

    def first(self, count: int) -> "Epochs":
        if count > self.screening.kept:
            raise UserError(
                f"{count:,} clean epochs were asked for, and the recording has fewer: "
                f"{self.screening.summary()}."
            )
        fates = self.screening.fates.copy()
        fates[np.flatnonzero(fates == KEPT)[count:]] = SPARE
        return replace(self, firsts=self.firsts[:count], screening=replace(self.screening, fates=fates))


def model_rate(rate: float, high: float, wanted: float | None = None) -> float:
    """Just over twice the upper edge: 96 Hz for 45. A rate that is near that, or below, stays."""
    target = 2 * math.ceil(1.05 * high)
    if wanted and wanted > rate:
        raise UserError(f"The recording, at {rate:g} Hz, can't be resampled up to {wanted:g} Hz.")
    rate = wanted or rate
    return target if rate > 1.1 * target else rate


def clean_epochs(recording: Recording, channels: Channels, parameters: ConnectivityParameters) -> Epochs:
    cleaning = Cleaning.of(recording, channels, parameters)
    span = recording.span(len(cleaning.rows), parameters.start, parameters.stop)
    cuts = sorted({span.start, span.stop, *(at for at in recording.breaks if span.start < at < span.stop)})
    # What can be refused from the header is refused before the samples are loaded.
    _placed(recording, cuts, model_rate(recording.rate, parameters.high, parameters.rate), parameters)

    signals = recording.load(cleaning.rows, span)
    rounding = np.array([rounding_variance(signal) for signal in signals])
    dead = np.array([_mend(signal, recording.rate) for signal in signals])
    edges, rate, notes = _frequencies(recording, signals, dead, cuts, cleaning, channels, parameters)
    size, starts = _placed(recording, cuts, rate, parameters)
    bounds = np.round([starts - span.start, starts - span.start + size * recording.rate / rate]).astype(int)
    dead = np.array([_any_within(flags, bounds) for flags in dead])
    alive = dead.mean(axis=1) <= 0.5
    rows = [row for row, lives in zip(cleaning.rows, alive, strict=True) if lives]
    chosen = _with_signal(channels, rows, cleaning, notes)

    pieces = np.searchsorted(cuts, starts, side="right") - 1
    used, pieces = np.unique(pieces, return_inverse=True)
    spans = [slice(cuts[at] - span.start, cuts[at + 1] - span.start) for at in used]
    is_trial = are_trials([own.stop - own.start for own in spans], recording.rate, parameters.low)
    parts = [
        filtered(signals[alive, own], recording.rate, rate, parameters.low, is_trial=is_trial)
        for own in spans
    ]
    joints = np.cumsum([0, *(part.shape[1] for part in parts)])
    offsets = np.round((starts - np.array(cuts)[used[pieces]]) * rate / recording.rate).astype(int)
    firsts = np.minimum(joints[pieces] + offsets, joints[pieces + 1] - size)
    samples = firsts[:, None] + np.arange(size)

    marks = np.zeros(signals.shape[1], dtype=bool)
    for first, last in recording.bad_spans:
        marks[max(first - span.start, 0) : max(last - span.start, 0)] = True
    marked = _any_within(marks, bounds)
    flat = dead[alive & np.isin(cleaning.rows, cleaning.eeg)].any(axis=0)
    signals, cleaning_notes = cleaning.applied(
        np.hstack(parts), rows, samples[~(flat | marked)].ravel(), rate, parameters
    )
    signals = signals[[rows.index(row) for row in chosen]]
    screening = _screened(signals.T[samples], starts / recording.rate, flat, marked, parameters)
    if not screening.kept:
        raise UserError(f"No epoch is left: {screening.summary()}.{outlier_advice(screening)}")
    return Epochs(
        signals,
        joints[1:-1],
        firsts[screening.fates == KEPT],
        size,
        tuple(cleaning.labels[row] for row in chosen),
        rate,
        edges,
        rounding[[cleaning.rows.index(row) for row in chosen]] * rate / recording.rate,
        screening,
        (*notes, *cleaning_notes),
        is_trial and 0 < parameters.low == edges[0],
    )


def _frequencies(
    recording: Recording,
    signals: Floats,
    dead: Bools,
    cuts: list[int],
    cleaning: Cleaning,
    channels: Channels,
    parameters: ConnectivityParameters,
) -> tuple[tuple[float, float], float, list[str]]:
    """The edges of what the chosen channels hold, the model's rate, and notes."""
    rate = model_rate(recording.rate, parameters.high, parameters.rate)
    asked = edges = (parameters.low, min(parameters.high, rate / 2))
    sound = [at for at, row in enumerate(cleaning.rows) if row in channels.rows and dead[at].mean() < 0.5]
    if sound and parameters.read_spectrum:
        pieces = np.split(signals, np.array(cuts[1:-1], int) - cuts[0], axis=1)
        edges = held_range(pieces, sound, recording.rate, *asked)
    if edges == asked:
        return edges, rate, []
    note = f"By its spectrum, the recording was filtered before, and holds {edges[0]:g} to {edges[1]:g} Hz."
    return edges, model_rate(rate, edges[1]), [note]


def _placed(
    recording: Recording, cuts: list[int], rate: float, parameters: ConnectivityParameters
) -> tuple[int, Floats]:
    """An epoch's samples at the model's `rate`, and each epoch's start in the recording's samples."""
    size = round(parameters.epoch_length * rate)
    if size < _FEWEST_EPOCH_SAMPLES or parameters.low >= rate / 2:
        raise UserError(
            f"At a sampling rate of {rate:g} Hz, an epoch of {parameters.epoch_length:g} s has "
            f"{counted(size, 'sample')} and nothing above {rate / 2:g} Hz. Check the rate, the epochs and "
            "the filter."
        )
    stride = size * recording.rate / rate
    stretches: list[tuple[float, float]] = list(pairwise(cuts))
    if parameters.annotation:
        stretches = [
            (max(first, a), min(last, b))
            for first, last in annotated_spans(recording, parameters.annotation, stride)
            for a, b in pairwise(cuts[max(bisect(cuts, first) - 1, 0) : bisect(cuts, last) + 1])
        ]
    starts = [a + np.arange(int((b - a) / stride + 1e-9)) * stride for a, b in stretches]
    if not any(map(len, starts)):
        longest = max([0, *(b - a for a, b in stretches)]) / recording.rate
        what = f"What is annotated “{parameters.annotation}”" if parameters.annotation else "The recording"
        raise UserError(
            f"{what} is too short: its longest unbroken stretch, {longest:.3g} s, is less than one "
            f"epoch of {parameters.epoch_length:g} s."
        )
    return size, np.concatenate(starts)


def _with_signal(channels: Channels, alive: list[int], cleaning: Cleaning, notes: list[str]) -> list[int]:
    """The chosen rows, less those that are flat, or will be once they are their own reference."""
    flat = [cleaning.labels[row] for row in channels.rows if row not in alive]
    if flat:
        notes.append(f"Left out as flat or missing for most of the recording: {listed(flat, 12)}.")
    rows = [row for row in channels.rows if row in alive]
    if len(cleaning.reference) == 1 and (reference := cleaning.reference[0]) in rows:
        rows.remove(reference)
        flat.append(cleaning.labels[reference])
        notes.append(f"Left out {flat[-1]}, which is the reference.")
    if len(rows) < 2:
        raise UserError(
            f"A network needs two channels with a signal, and these are flat: {listed(flat, 12)}."
        )
    return rows


def outlier_advice(screening: Screening) -> str:
    if np.count_nonzero(screening.fates == OUTLIER) <= screening.clean:
        return ""
    return f" Most epochs peak above {screening.limit:g} {screening.unit}. Raise that limit."


def _mend(signal: Floats, rate: float) -> Bools:
    """Which samples are missing or in a flat run. They are bridged in place, or the filter would ring."""
    runs = np.diff(np.flatnonzero(np.concatenate([[True], signal[1:] != signal[:-1], [True]])))
    dead = np.repeat(runs >= max(FLAT_SECONDS * rate, _FEWEST_FLAT_SAMPLES), runs) | ~np.isfinite(signal)
    if dead.any() and not dead.all():
        signal[dead] = np.interp(np.flatnonzero(dead), np.flatnonzero(~dead), signal[~dead])
    return np.asarray(dead)


def _any_within(flags: Bools, bounds: Ints) -> Bools:
    before = np.searchsorted(np.flatnonzero(flags), bounds)
    return np.asarray(before[1] > before[0])


def _screened(
    epochs: Floats, starts: Floats, flat: Bools, marked: Bools, parameters: ConnectivityParameters
) -> Screening:
    peaks = np.abs(epochs).max(axis=1)
    if parameters.microvolts is None:
        usable = ~(flat | marked)
        # With open eyes, half the epochs can hold a blink, and the median peak would then be one.
        peaks = peaks / np.quantile(peaks[usable] if usable.any() else peaks, 0.25, axis=0)
    limit = parameters.microvolts or parameters.outlier_ratio
    worst = peaks.max(axis=1)
    fates = np.select([marked, flat, worst > limit], [MARKED, FLAT, OUTLIER], KEPT)
    return Screening(starts, fates, worst, limit, "µV" if parameters.microvolts else "× the quiet peak")
