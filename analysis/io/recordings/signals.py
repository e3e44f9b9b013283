"""Whether a table or a file of arrays shows that it is a recording, and which of its parts are signals."""

import re
from collections.abc import Sequence

import numpy as np

from analysis.anatomy.electrodes import OTHER_SIGNALS, channel_electrodes
from analysis.core.arrays import Numbers
from analysis.io.arrays import ArrayFile, strings_of
from analysis.io.networks.array_networks import matrix_names
from analysis.io.recordings.openbci import board_channels
from analysis.io.tables.names import plain
from analysis.io.tables.table import Table

FEWEST_SAMPLES = 100
COUNTER = re.compile(r"|unnamed0|index|(eeg)?counter|sample(s|index|number|num|no|id)?")
TIME = re.compile(r"t|ms|secs?|seconds|datetime|time.*|.*timestamps?")
TRIAL = re.compile(r"(epoch|trial)(s|index|number|num|no|id)?")
_NO_CHANNEL = re.compile(r"(acc|gyr|marker|event|label|class|battery|elements|(left|right)?aux).*")
_DEVICE_CHANNEL = re.compile(r"raw(tp9|af7|af8|tp10)|exgchannel\d+")
_RATE = re.compile(r"fs|sr|srate|sfreq|fsample|sampl(e|ing)(rate|freq|frequency)(hz)?")
_NAMES = re.compile(r".*(labels?|names?|channels?|chans?|electrodes?)|clab")
_SLOWEST_RATE = 20
"""In hertz. Scanners are slower."""


def holds_signals(content: Table | ArrayFile) -> bool:
    """Whether its names or its declarations say so. The shape alone says nothing."""
    if isinstance(content, ArrayFile):
        return not matrix_names(content) and any(
            (stated_rate(content, name) or 0) >= _SLOWEST_RATE
            or _are_electrodes(stated_names(content, name, min(trials[0].shape)))
            for name, trials in signal_arrays(content).items()
        )
    if content.width >= max(FEWEST_SAMPLES, 2 * len(content)):
        return len(content) > 1 and _are_electrodes(content.text(0).tolist())
    if not content.has_header:
        return bool(board_channels(content))
    if len(content) < max(FEWEST_SAMPLES, 2 * content.width):
        return False
    places = named_channels(content.columns)
    names = [content.columns[place] for place in places if not OTHER_SIGNALS.search(content.columns[place])]
    is_named = _are_electrodes(names) or any(_DEVICE_CHANNEL.fullmatch(plain(name)) for name in names)
    # Matrices, one below another, have electrodes beside their rows too.
    has_row_names = any(_are_electrodes(cells.tolist()) for cells in content.head.T[:3])
    return is_named and not has_row_names and 2 * sum(map(content.is_numeric, places[:9])) > len(places[:9])


def _are_electrodes(names: Sequence[str]) -> bool:
    count = sum(map(bool, channel_electrodes(names)))
    return count > max(1, len(names) / 2)


def named_channels(columns: Sequence[str]) -> list[int]:
    """A device's own EEG columns, or else all that are not named as something else."""
    names = list(map(plain, columns))
    others = (COUNTER, TIME, TRIAL, _NO_CHANNEL)
    return [place for place, name in enumerate(names) if _DEVICE_CHANNEL.fullmatch(name)] or [
        place for place, name in enumerate(names) if not any(other.fullmatch(name) for other in others)
    ]


def signal_arrays(file: ArrayFile, fewest: int = FEWEST_SAMPLES) -> dict[str, list[Numbers]]:
    """The variables that are shaped like signals. FieldTrip's has an array a trial, and any other has one."""
    found: dict[str, list[Numbers]] = {}
    for name, array in file.arrays.items():
        is_real = isinstance(array, np.ndarray) and array.dtype.kind in "iuf" and array.ndim in (2, 3)
        if is_real and sorted(array.shape)[-2] > 1 and array.size:
            is_trial = array.ndim == 2 and re.search(r"\btrial\.\d+$", name)
            if is_trial or (max(array.shape) >= fewest and len(set(array.shape)) > 1):
                found.setdefault(name.rpartition(".")[0] if is_trial else name, []).append(array)
    return {name: own for name, own in found.items() if name not in file.arrays} or found


def stated_rate(file: ArrayFile, variable: str) -> float | None:
    rates = [own for own in _beside(file, variable, _RATE) if own.size == 1 and own.dtype.kind in "iuf"]
    return float(rates[0].item()) if rates and 1 <= rates[0].item() <= 1e6 else None


def stated_names(file: ArrayFile, variable: str, count: int) -> list[str]:
    """The names of `count` channels, or none."""
    field = re.compile(re.escape(variable[: variable.rfind(".") + 1]) + r"chanlocs\.\d+\.labels")
    eeglab = [own.ravel()[0] for name, own in file.arrays.items() if field.fullmatch(name) and own.size]
    for own in (np.array(eeglab), *_beside(file, variable, _NAMES)):
        if own.dtype.kind in "US" and own.size == count:
            return [name.strip() for name in strings_of(own)]
    return []


def _beside(file: ArrayFile, variable: str, pattern: re.Pattern[str]) -> list[Numbers]:
    """The arrays so named in the variable's own struct, in those around it, or in a header of theirs."""
    found = {}
    for name, array in file.arrays.items():
        owner, _, field = name.rpartition(".")
        scope = re.sub(r"(^|\.)(hdr|header|info|nfo)$", "", owner)
        is_near = not scope or variable.startswith(f"{scope}.")
        if is_near and pattern.fullmatch(plain(field)) and isinstance(array, np.ndarray):
            found[-len(scope), len(owner), name] = array
    return [found[key] for key in sorted(found)]
