"""Finished connectivity matrices: one, or a stack with a slice for each band or frequency."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.core.arrays import Floats, Numbers
from analysis.core.errors import UserError
from analysis.core.network import Network, is_symmetric
from analysis.core.notes import DIRECTION, VARIABLE, code_of
from analysis.core.text import counted
from analysis.eeg.bands import Band, bands_within, parse_bands
from analysis.eeg.channels import choose_channels, every_channel
from analysis.eeg.networks import LONE_MATRIX, Connectivity
from analysis.eeg.options import ROWS, SLICES, ConnectivityParameters, FileOptions
from analysis.io.arrays import ArrayFile
from analysis.io.networks.array_networks import direction_question, slices_of
from analysis.io.networks.draft import Draft, build
from analysis.io.options import Decisions, ReadOptions
from analysis.io.reading import open_network
from analysis.io.registry import OpenFile

MOST_CHANNELS = 512
MOST_SLICES = 2_048


@dataclass(frozen=True, eq=False)
class Stack:
    """`matrices` is slice × row × column, as written. `rows` is a key of `ROWS`, and `slices` of `SLICES`.

    A lone matrix has no `slices`. `frequencies` are those of the first slice and the last, if they have any.
    """

    name: str
    channels: Sequence[str]
    matrices: Floats
    rows: str
    slices: str | None
    frequencies: tuple[float, float] | None
    notes: Sequence[str]

    def summary(self) -> str:
        return (
            f"{counted(len(self.channels), 'channel')}, {counted(len(self.matrices), 'matrix', 'matrices')}"
        )


def read_stack(file: OpenFile, asked: Decisions[FileOptions]) -> Stack:
    content = file.content
    network, is_stack, drives = _as_written(file, asked)
    variable = asked.decided.get("variable")
    if not 2 <= network.node_count <= MOST_CHANNELS:
        raise UserError(f"A matrix can have 2 to {MOST_CHANNELS} channels, not {network.node_count:,}.")
    # The general reader's notes on direction and on slice 1 don't describe what is done here.
    if is_stack and isinstance(content, ArrayFile):
        notes = [note for note in network.notes if code_of(note) == VARIABLE]
        array = content.arrays[variable or next(iter(content.arrays))]
        matrices = _cleaned(slices_of(array), network.labels, asked, notes)
    else:
        notes = [note for note in network.notes if code_of(note) != DIRECTION]
        matrices = network.adjacency.toarray()[None]

    rows, slices, frequencies = "undirected", None, None
    if not all(map(is_symmetric, matrices)):
        rows = asked.settle("rows", "sources" if drives else None, ROWS, direction_question(file.path.name))
    notes.append("Read as undirected." if rows == "undirected" else f"Read the rows as the links' {rows}.")
    if len(matrices) > 1:
        question = f"The file is a stack of {len(matrices):,} matrices. Say what its slices are."
        slices = asked.settle("slices", None, SLICES, question)
        frequencies = _frequencies(asked) if slices == "frequencies" else None
    # The variable comes first, so that it survives where a long name is shortened.
    name = f"{variable} of {network.name}" if len(asked.choices.get("variable", ())) > 1 else network.name
    return Stack(name, network.labels, matrices, rows, slices, frequencies, notes)


def _as_written(file: OpenFile, asked: Decisions[FileOptions]) -> tuple[Network, bool, bool]:
    """The first matrix, whether it is a slice of a stack, and whether the file says that its rows drive."""
    options = asked.options
    asked.options = replace(options, direction="directed", transpose=False, slice=1, meaning=None)
    try:
        network = open_network([file]).network
        drives = network.meaning == "drives" and "meaning" not in asked.assumed
        return network, "slice" in asked.decided, drives
    finally:
        asked.options = options
        for name in ("direction", "transpose", "slice", "meaning"):  # `rows` and `slices` stand for these
            for record in (asked.decided, asked.choices, asked.assumed):
                record.pop(name, None)


def _cleaned(
    stack: Numbers, labels: Sequence[str], asked: Decisions[FileOptions], notes: list[str]
) -> Floats:
    """Each slice cleaned as any matrix is."""
    if stack.shape[1:] != (len(labels),) * 2:
        raise UserError("The matrices of the stack are not square. Save those of the channels alone.")
    if len(stack) > MOST_SLICES:
        raise UserError(f"A stack of {len(stack):,} matrices is past the limit of {MOST_SLICES:,}.")
    cleaning = Decisions(ReadOptions(direction="directed", negative=asked.options.negative))
    drafts = (
        Draft.of_matrix(matrix, labels, name=f"slice {number}") for number, matrix in enumerate(stack, 1)
    )
    cleaned = np.array([build(draft, cleaning).adjacency.toarray() for draft in drafts])
    if negative := cleaning.decided.get("negative"):
        asked.record("negative", negative)
        notes.append(f"Negative weights: {asked.choices['negative'][negative].lower()}.")
    notes.append("Dropped the diagonal, and read any NaN as no link.")
    return cleaned


def _frequencies(asked: Decisions[FileOptions]) -> tuple[float, float]:
    question = "The slices are taken as evenly spaced. Give the frequency of the {} one."
    first, last = (
        asked.settle(f"{end}_frequency", None, {}, question.format(end)) for end in ("first", "last")
    )
    if last <= first:
        raise UserError(f"The last slice's frequency, {last:g} Hz, must be above the first's, {first:g} Hz.")
    return first, last


def stack_networks(stack: Stack, parameters: ConnectivityParameters) -> Connectivity:
    notes, directed = list(stack.notes), stack.rows != "undirected"
    slices = _by_band(stack, parse_bands(parameters.bands), notes)
    channels = (
        choose_channels(stack.channels, parameters.channels, {}, MOST_CHANNELS)
        if parameters.channels
        else every_channel(stack.channels)
    )
    direction = "directed" if directed else "undirected"
    orienting = Decisions(ReadOptions(direction=direction, transpose=stack.rows == "targets"))
    matrices = {
        band: build(Draft.of_matrix(matrix[np.ix_(channels.rows, channels.rows)]), orienting).adjacency
        for band, matrix in slices.items()
    }
    notes += channels.notes
    return Connectivity.of(stack.name, channels.labels, matrices, "Weight", notes, directed=directed)


def _by_band(stack: Stack, bands: list[Band], notes: list[str]) -> dict[str, Floats]:
    matrices = stack.matrices
    if stack.frequencies:
        return _averaged(matrices, *stack.frequencies, bands, notes)
    if stack.slices == "separate":
        return {f"slice {number}": matrix for number, matrix in enumerate(matrices, 1)}
    if stack.slices is None:
        return {LONE_MATRIX: matrices[0]}
    if len(bands) != len(matrices):
        raise UserError(
            f"The stack has {len(matrices):,} slices, and the settings name {counted(len(bands), 'band')}. "
            "Edit the bands, or read the slices some other way."
        )
    return {band.name: matrix for band, matrix in zip(bands, matrices, strict=True)}


def _averaged(
    stack: Floats, first: float, last: float, bands: list[Band], notes: list[str]
) -> dict[str, Floats]:
    frequencies = np.linspace(first, last, len(stack)).round(9)
    bands, band_notes = bands_within(bands, first, last)
    inside = {band.name: (frequencies >= band.low) & (frequencies <= band.high) for band in bands}
    counts = ", ".join(f"{name} {mask.sum()}" for name, mask in inside.items())
    if not any(mask.any() for mask in inside.values()):
        raise UserError(f"No slice falls in a band: they are {frequencies[1] - first:g} Hz apart.")
    notes += [*band_notes, f"Averaged the slices in each band: {counts}."]
    return {name: stack[mask].mean(axis=0) for name, mask in inside.items() if mask.any()}
