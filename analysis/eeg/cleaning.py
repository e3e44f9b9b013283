"""ICA and re-referencing, which draw on more channels than the network has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.anatomy.montage import is_scalp_electrode
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.eeg.channels import Channels, row_named, standard_labels, typed_names, usable_rows
from analysis.eeg.ocular import without_eyes
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.referencing import is_average, rereferenced
from analysis.io.recordings.recording import Recording


@dataclass(frozen=True)
class Cleaning:
    """Rows of the file: the `eeg` that is cleaned together, the EOG channels, and the new reference."""

    labels: Sequence[str]
    eeg: Sequence[int]
    eyes: Sequence[int]
    reference: Sequence[int]

    @classmethod
    def of(cls, recording: Recording, channels: Channels, parameters: ConnectivityParameters) -> "Cleaning":
        names = recording.channels
        labels, usable = standard_labels(names)[0], usable_rows(names, recording.unusable)
        on_scalp = [row for row in usable if is_scalp_electrode(labels[row])]
        every = on_scalp if len(on_scalp) >= 2 else usable
        if is_average(parameters.reference):
            reference = every or list(channels.rows)
        else:
            reference = [row_named(name, names, labels) for name in typed_names(parameters.reference or "")]
        eeg = list(dict.fromkeys([*(every if parameters.ica else ()), *reference, *channels.rows]))
        eyes = [
            row
            for row, name in enumerate(names)
            if parameters.ica and row not in eeg and (row in recording.eye_rows or "eog" in name.casefold())
        ]
        return cls(labels, eeg, eyes, list(dict.fromkeys(reference)))

    @property
    def rows(self) -> list[int]:
        return [*self.eeg, *self.eyes]

    def applied(
        self, signals: Floats, rows: list[int], sound: Ints, rate: float, parameters: ConnectivityParameters
    ) -> tuple[Floats, list[str]]:
        """`signals` holds the `rows` that aren't flat. `sound` indexes the samples that ICA learns from."""
        notes = []
        if parameters.ica:
            labels = [self.labels[row] for row in rows]
            eyes = [self.labels[row] for row in self.eyes if row in rows]
            signals, note = without_eyes(signals, labels, eyes, signals[:, sound], rate, parameters.ica_seed)
            notes.append(note)
        if self.reference:
            if is_average(parameters.reference):
                alive = [row for row in self.reference if row in rows]
                notes.append(f"Re-referenced to the average of {counted(len(alive), 'channel')}.")
            elif flat := [self.labels[row] for row in self.reference if row not in rows]:
                raise UserError(f"A reference needs a signal, and these are flat: {listed(flat)}.")
            else:
                alive = list(self.reference)
                notes.append(f"Re-referenced to {listed([self.labels[row] for row in alive])}.")
            signals = rereferenced(signals, [rows.index(row) for row in alive], rate)
        return np.asarray(signals), notes
