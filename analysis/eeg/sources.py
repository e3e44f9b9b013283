"""Any file that the EEG page takes, turned into networks, a question or a refusal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from analysis.core.errors import UserError
from analysis.core.naming import name_with_settings
from analysis.core.network import Origin
from analysis.core.progress import report
from analysis.core.text import listed
from analysis.eeg.channels import given_names
from analysis.eeg.containers import LAYOUTS, signals_in
from analysis.eeg.matrices import Stack, read_stack, stack_networks
from analysis.eeg.networks import Connectivity
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.eeg.pipeline import estimate
from analysis.eeg.simulated import EXAMPLES, simulated_recording
from analysis.io.archives import unpacked
from analysis.io.files import ending
from analysis.io.options import Decisions
from analysis.io.recordings.parts import parts_of_recordings
from analysis.io.recordings.recording import Recording
from analysis.io.recordings.sidecars import with_sidecars
from analysis.io.registry import OpenFile

_NO_OPTIONS = FileOptions()
_USED = ("epochs_used", "order_used", "rate_used")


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
    """`problem` is there if `result` is not. `matching` says how it stands to the recordings beside it."""

    source: Source
    result: Connectivity | None
    problem: UserError | None
    parameters: ConnectivityParameters
    matching: str = ""


def main_files(paths: Sequence[Path]) -> list[Path]:
    """Of files that came together, those that are not just a part of another."""
    parts = parts_of_recordings(paths)
    return [path for path in paths if path not in parts]


def open_eeg(file: OpenFile) -> Recording | Stack:
    """Signals or finished matrices, with every question about the file put. Its options are `FileOptions`."""
    asked = cast(Decisions[FileOptions], file.decisions)
    try:
        content = file.content
        if isinstance(content, Recording):
            found: Recording | Stack = with_sidecars(content, file.path)
        else:
            found = signals_in(file, asked) or read_stack(file, asked)
    finally:
        asked.offer("names")
        if asked.decided.get("layout") in LAYOUTS:  # the reader of any network offers its own
            asked.choices["layout"] = LAYOUTS
    return _named(found, asked.options.names)


def _named(found: Recording | Stack, names: str | None) -> Recording | Stack:
    return replace(found, channels=given_names(names, len(found.channels))) if names else found


def eeg_connectivity(recording: Recording | Path | str, **options: Any) -> Connectivity:
    """Turn an EEG recording into one network for each frequency band.

    `recording` is a `Recording`, the path of a file of signals or of finished matrices, "simulated-weak" or
    "simulated-strong". `options` are the fields of `ConnectivityParameters`, such as channels="all" and
    measure="wpli", and of `FileOptions`, such as sampling_rate=256.

    Returns a `Connectivity`. Index it by a band's name for its `Network`, in which ``adjacency[i, j]`` says
    how strongly channel i drives channel j. The phase-lag index is undirected.

    >>> eeg_connectivity("simulated-weak")["alpha"].meaning
    'drives'
    """
    options = {key: own for key, own in options.items() if key not in _USED}  # so that an origin repeats it
    parameters = ConnectivityParameters.from_keywords(options, FileOptions)
    return connectivity_of(recording, parameters, Decisions(FileOptions.from_mapping(options)))


def connectivity_of(
    source: Recording | Path | str, parameters: ConnectivityParameters, asked: Decisions[FileOptions]
) -> Connectivity:
    """Each network gets a name and an origin that hold the settings."""
    options = asked.options
    with opened_source(source, asked) as content:
        found = (
            estimate(content, parameters)
            if isinstance(content, Recording)
            else stack_networks(content, parameters)
        )
    title = source.name if isinstance(source, Recording) else Path(source).name
    settings = {key: value for key, value in (vars(parameters) | vars(options)).items() if value is not None}
    if steps := found.steps:
        settings |= zip(_USED, (steps.screening.kept, steps.order or 0, float(steps.rate)), strict=True)
    shown = () if found.steps else ("variable",)  # a matrix is named after its variable
    networks = {
        band: network.with_details(
            name=name_with_settings(network.name, parameters, options, shown=shown),
            origin=Origin("eeg", {"recording": title, "band": band, **settings}),
        )
        for band, network in found.networks.items()
    }
    return replace(found, networks=networks)


@contextmanager
def opened_source(
    source: Recording | Path | str, asked: Decisions[FileOptions]
) -> Iterator[Recording | Stack]:
    """An archive stays unpacked while its samples may be loaded."""
    if isinstance(source, Recording) or source in EXAMPLES:
        recording = source if isinstance(source, Recording) else simulated_recording(str(source))[0]
        yield _named(recording, asked.options.names)
        return
    path = Path(source)
    with unpacked([path]) if ending(path) == ".zip" else nullcontext([path]) as paths:
        if len(mains := main_files(paths)) != 1:
            held = listed([main.name for main in mains])
            raise UserError(f"{path.name} holds several files: {held}. Unpack it, and open one.")
        yield open_eeg(OpenFile(mains[0], asked))


def numbered_apart(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Results that share a name are numbered."""
    names = [outcome.result and outcome.result.name for outcome in outcomes]
    return [
        replace(outcome, result=outcome.result.renamed(f"{name} ({names[: place + 1].count(name)})"))
        if outcome.result and names.count(name) > 1
        else outcome
        for place, (outcome, name) in enumerate(zip(outcomes, names, strict=True))
    ]


def outcome_of(source: Source, parameters: ConnectivityParameters) -> Outcome:
    """One file's trouble doesn't hold up the others."""
    report(f"Reading {source.title}")
    try:
        return Outcome(
            source, connectivity_of(source.place, parameters, Decisions(source.options)), None, parameters
        )
    except UserError as problem:
        return Outcome(source, None, problem, parameters)
