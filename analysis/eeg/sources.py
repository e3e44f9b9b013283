"""Any file that the EEG page takes, turned into networks, a question or a refusal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from analysis.eeg.channels import given_names
from analysis.eeg.eeglab import read_eeglab
from analysis.eeg.matrices import read_matrices
from analysis.eeg.networks import Connectivity
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.eeg.pipeline import estimate
from analysis.eeg.recorders import read_brainvision, read_edf, read_fif
from analysis.eeg.recording import Recording
from analysis.eeg.signal_tables import holds_signals, read_signals
from analysis.eeg.simulated import EXAMPLES, simulated_recording
from analysis.errors import UserError
from analysis.formats import READ_ENDINGS, DecisionNeeded, read_table
from analysis.formats.files import ending, stem
from analysis.formats.options import Decisions
from analysis.formats.tables import TABLE_ENDINGS
from analysis.progress import report

READERS: Mapping[str, Callable[[Path], Recording]] = {
    ".edf": read_edf,
    ".bdf": read_edf,
    ".vhdr": read_brainvision,
    ".set": read_eeglab,
    ".fif": read_fif,
}
_HEADER_OF = {".eeg": ".vhdr", ".vmrk": ".vhdr", ".seg": ".vhdr", ".dat": ".vhdr", ".fdt": ".set"}
_SIDECARS = (".json", "_channels.tsv", "_events.tsv", "_electrodes.tsv", ".event")
_NO_OPTIONS = FileOptions()


@dataclass(frozen=True)
class Source:
    """A file, or the name of one of the simulated `EXAMPLES`."""

    place: Path | str
    options: FileOptions = _NO_OPTIONS

    @property
    def title(self) -> str:
        return self.place.name if isinstance(self.place, Path) else EXAMPLES[self.place][0]


@dataclass(frozen=True, eq=False)
class Outcome:
    """`problem` is there if `result` is not. `choices` and `decided` cover the file's options."""

    source: Source
    result: Connectivity | None
    problem: UserError | None
    choices: Mapping[str, Mapping[Any, str]]
    decided: Mapping[str, Any]


def main_files(paths: Sequence[Path]) -> list[Path]:
    """Of files that came together, those that are not just a part of another."""
    endings = {ending(path) for path in paths}
    mains = [path for path in paths if _HEADER_OF.get(ending(path)) not in endings]
    return [path for path in mains if not path.name.lower().endswith(_SIDECARS)] or mains


def eeg_connectivity(recording: Recording | Path | str, **options: Any) -> Connectivity:
    """One network a band, from a `Recording`, a file, "simulated-weak" or "simulated-strong".

    `options` are the fields of `ConnectivityParameters` and `FileOptions`.

    >>> eeg_connectivity("simulated-weak")["alpha"].meaning
    'drives'
    """
    about_file = {entry.name: options.pop(entry.name, None) for entry in fields(FileOptions)}
    parameters = ConnectivityParameters(**options)
    if isinstance(recording, Recording):
        return _estimate(recording, FileOptions(**about_file), parameters)
    place = recording if recording in EXAMPLES else Path(recording)
    return connectivity_of(Source(place, FileOptions(**about_file)), parameters, Decisions())


def connectivity_of(source: Source, parameters: ConnectivityParameters, asked: Decisions) -> Connectivity:
    path, options = source.place, source.options
    if isinstance(path, str):
        return _estimate(simulated_recording(path)[0], options, parameters)
    kind = ending(path)
    if kind in READERS:
        return _estimate(READERS[kind](path), options, parameters)
    if kind in TABLE_ENDINGS:
        table = read_table(path, sheet=options.variable, decimal=options.decimal)
        if holds_signals(table):
            if len(table.sheets) > 1:
                asked.record("variable", table.sheet, {name: name for name in table.sheets})
            return _estimate(read_signals(table, stem(path), options.sampling_rate), options, parameters)
    elif kind in _HEADER_OF:
        raise UserError(
            f"{path.name} is one part of a recording. Open it together with its {_HEADER_OF[kind]} file."
        )
    elif kind not in READ_ENDINGS:
        raise UserError(
            f"{path.name} is not a recording ({', '.join(READERS)}), a table (.csv, .tsv, .txt, .xlsx) "
            "or a file of matrices (.mat, .npy, .npz)."
        )
    return read_matrices(path, asked, options, parameters.bands)


def open_sources(sources: Sequence[Source], parameters: ConnectivityParameters) -> list[Outcome]:
    """One file's trouble doesn't hold up the others. Results that share a name are numbered."""
    # In turn: a usual recording takes a tenth of the time that another process needs to import MNE.
    outcomes = [_outcome(parameters, source) for source in sources]
    names = [outcome.result and outcome.result.name for outcome in outcomes]
    return [
        replace(outcome, result=replace(outcome.result, name=f"{name} ({names[: place + 1].count(name)})"))
        if outcome.result and names.count(name) > 1
        else outcome
        for place, (outcome, name) in enumerate(zip(outcomes, names, strict=True))
    ]


def _outcome(parameters: ConnectivityParameters, source: Source) -> Outcome:
    report(f"Reading {source.title}")
    asked = Decisions()
    try:
        return Outcome(source, connectivity_of(source, parameters, asked), None, asked.choices, asked.decided)
    except UserError as problem:
        if isinstance(problem, DecisionNeeded):
            asked.record(problem.option, None, problem.choices)
        return Outcome(source, None, problem, asked.choices, asked.decided)


def _estimate(recording: Recording, options: FileOptions, parameters: ConnectivityParameters) -> Connectivity:
    if options.names:
        recording = replace(recording, channels=given_names(options.names, len(recording.channels)))
    return estimate(recording, parameters)
