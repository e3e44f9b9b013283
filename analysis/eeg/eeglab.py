"""EEGLAB's .set, which is a MATLAB file, continuous or in trials.

MNE's reader would follow whatever path the file names for its samples, and needs another package for
MATLAB 7.3. So the file goes through our MATLAB reader, which also checks sizes first.
"""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from analysis.eeg.companions import data_file
from analysis.eeg.recording import Recording
from analysis.errors import UserError
from analysis.formats.files import open_binary, parsing, stem
from analysis.formats.matlab import read_matlab


def read_eeglab(path: Path) -> Recording:
    with open_binary(path) as file, parsing(path, "an EEGLAB data set"):
        fields = {name.removeprefix("EEG."): value for name, value in read_matlab(file).items()}
        if missing := [name for name in ("data", "srate", "nbchan", "pnts") if name not in fields]:
            raise ValueError(f"it has no field “{missing[0]}”")
        channels, points = int(fields["nbchan"].item()), int(fields["pnts"].item())
        length = points * int(np.asarray(fields.get("trials", 1)).item())
        samples, notes = fields["data"], list[str]()
        if samples.dtype.kind == "U":
            source, notes = data_file(path, samples.item(), (".fdt",))
            open_binary(source).close()
            if source.stat().st_size != 4 * channels * length:
                raise UserError(
                    f"{source.name} doesn't hold the {channels:,} channels of {length:,} samples that "
                    f"{path.name} describes. It is cut short, or belongs to another data set."
                )
            samples = np.memmap(source, "<f4", "r")
        signals = samples.reshape((channels, length), order="F")
        labels, kinds = _column(fields, "chanlocs", "labels"), _column(fields, "chanlocs", "type")
        times, events = _column(fields, "event", "latency"), _column(fields, "event", "type")
        # Latencies count from 1, and a boundary's lies halfway between the two samples that it parts.
        cuts = [math.ceil(times[row] - 1) for row in times if events.get(row) in ("boundary", -99)]
        return Recording.from_array(
            signals,
            float(fields["srate"].item()),
            [str(labels.get(row, row + 1)).strip() for row in range(channels)],
            stem(path),
            unusable={row: "not EEG by the file" for row, kind in kinds.items() if _is_other(str(kind))},
            breaks=[*range(points, length, points), *cuts],
            notes=notes,
        )


def _is_other(kind: str) -> bool:
    return bool(re.search("eog|ecg|ekg|emg|meg|misc|stim|trig|resp", kind, re.I))


def _column(fields: dict[str, Any], struct: str, field: str) -> dict[int, Any]:
    """One field of a struct array, by row. Version 7.3 keeps it by field, and earlier ones by row."""
    whole = fields.get(f"{struct}.{field}")
    if whole is not None:
        return dict(enumerate(whole.ravel().tolist()))
    pattern = re.compile(rf"{struct}\.(?:(\d+)\.{field}|{field}\.(\d+))")
    return {
        int(found[1] or found[2]) - 1: value.item()
        for name, value in fields.items()
        if (found := pattern.fullmatch(name)) and value.size == 1
    }
