"""Finished connectivity matrices: one, or a stack with a slice for each band or frequency."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.arrays import Floats
from analysis.eeg.bands import Band, bands_within, parse_bands
from analysis.eeg.channels import given_names, standard_labels, unmatched_note
from analysis.eeg.networks import LONE_MATRIX, Connectivity
from analysis.eeg.options import ROWS, SLICES, FileOptions
from analysis.errors import UserError
from analysis.formats import DecisionNeeded, ReadOptions, read, read_arrays
from analysis.formats.draft import Draft, build
from analysis.formats.options import Decisions
from analysis.network import is_symmetric
from analysis.text import counted

MOST_CHANNELS = 512
MOST_SLICES = 2_048


def read_matrices(path: Path, asked: Decisions, options: FileOptions, bands: str) -> Connectivity:
    """`asked` collects the options that bear on this file, with their choices."""
    as_written = ReadOptions(
        direction="directed",
        transpose=False,
        slice=1,
        variable=options.variable,
        negative=options.negative,
        decimal=options.decimal,
    )
    reading = read(path, as_written)
    network = reading.network
    for name in ("variable", "negative"):
        if name in reading.choices:
            asked.record(name, getattr(reading.decided, name), reading.choices[name])
    if not 2 <= network.node_count <= MOST_CHANNELS:
        raise UserError(f"A matrix can have 2 to {MOST_CHANNELS} channels, not {network.node_count:,}.")
    is_stack = reading.decided.slice is not None
    stack = _stack(path, reading.decided.variable) if is_stack else network.adjacency.toarray()[None]
    # The general reader's notes on direction and on slice 1 don't describe what is done here.
    notes = [note for note in network.notes if not is_stack or note.startswith(("Read the var", "Took"))]
    notes = [note for note in notes if not note.startswith(("Read as ", "The file doesn't say"))]

    if (stack < 0).any():
        if options.negative is None:
            raise DecisionNeeded("Some weights are negative. Drop them, or take absolute values.", "negative")
        asked.record("negative", options.negative)
        stack = np.abs(stack) if options.negative == "absolute" else np.maximum(stack, 0)
        notes.append(f"Negative weights: {asked.choices['negative'][options.negative].lower()}.")

    rows = "undirected"
    if not all(map(is_symmetric, stack)):
        declared = not reading.meaning_assumed and network.meaning == "drives"
        rows = options.rows or ("sources" if declared else "")
        if not rows:
            question = (
                f"{path.name} doesn't say which way its links go. PDC and DTF tools put the target in the "
                "row and the source in the column. The wrong choice swaps drivers and followers."
            )
            raise DecisionNeeded(question, "rows", ROWS)
        asked.record("rows", rows, ROWS)
    notes.append("Read as undirected." if rows == "undirected" else f"Read the rows as the links' {rows}.")

    slices = {LONE_MATRIX: stack[0]} if len(stack) == 1 else _by_band(stack, asked, options, bands, notes)
    direction = "undirected" if rows == "undirected" else "directed"
    cleaning = Decisions(replace(as_written, direction=direction, transpose=rows == "targets"))
    matrices = {
        band: build(Draft.of_matrix(matrix, network.labels), cleaning).adjacency
        for band, matrix in slices.items()
    }
    names = given_names(options.names, network.node_count) if options.names else network.labels
    labels, name_notes = standard_labels(names)
    notes += [*name_notes, *unmatched_note(labels)]
    # The variable comes first, so that it survives where a long name is shortened.
    name = (
        f"{reading.decided.variable} of {network.name}"
        if len(asked.choices.get("variable", ())) > 1
        else network.name
    )
    return Connectivity.of(name, labels, matrices, "Weight", notes, directed=rows != "undirected")


def _stack(path: Path, variable: str | None) -> Floats:
    """Slice × row × column, with gaps and the diagonal at 0."""
    arrays = read_arrays(path)
    array = arrays[variable] if variable else next(iter(arrays.values()))
    stack = np.moveaxis(array, 2, 0) if array.shape[0] == array.shape[1] else array
    if len(stack) > MOST_SLICES:
        raise UserError(f"A stack of {len(stack):,} matrices is past the limit of {MOST_SLICES:,}.")
    stack = np.where(np.isnan(stack) | np.eye(stack.shape[1], dtype=bool), 0.0, stack)
    for number, row, column in np.argwhere(np.isinf(stack))[:1] + 1:
        raise UserError(f"Row {row}, column {column} of slice {number} is infinite. Weights must be finite.")
    return stack


def _by_band(
    stack: Floats, asked: Decisions, options: FileOptions, bands_text: str, notes: list[str]
) -> dict[str, Floats]:
    bands = parse_bands(bands_text)
    if options.slices is None:
        question = f"The file is a stack of {len(stack):,} matrices. Say what its slices are."
        raise DecisionNeeded(question, "slices", SLICES)
    asked.record("slices", options.slices, SLICES)
    notes.append("Dropped the diagonal, and read any NaN as no link.")
    if options.slices == "bands":
        if len(bands) != len(stack):
            raise UserError(
                f"The stack has {len(stack):,} slices, and the settings name {counted(len(bands), 'band')}. "
                "Edit the bands, or read the slices some other way."
            )
        return {band.name: matrix for band, matrix in zip(bands, stack, strict=True)}
    if options.slices == "separate":
        return {f"slice {number}": matrix for number, matrix in enumerate(stack, 1)}
    edges = []
    for end in ("first", "last"):
        if (edge := getattr(options, f"{end}_frequency")) is None:
            question = f"The slices are taken as evenly spaced. Give the frequency of the {end} one."
            raise DecisionNeeded(question, f"{end}_frequency", {})
        asked.record(f"{end}_frequency", edge, {})
        edges.append(edge)
    return _averaged(stack, edges[0], edges[1], bands, notes)


def _averaged(
    stack: Floats, first: float, last: float, bands: list[Band], notes: list[str]
) -> dict[str, Floats]:
    if last <= first:
        raise UserError(f"The last slice's frequency, {last:g} Hz, must be above the first's, {first:g} Hz.")
    frequencies = np.linspace(first, last, len(stack)).round(9)
    bands, band_notes = bands_within(bands, first, last)
    inside = {band.name: (frequencies >= band.low) & (frequencies <= band.high) for band in bands}
    counts = ", ".join(f"{name} {mask.sum()}" for name, mask in inside.items())
    if not any(mask.any() for mask in inside.values()):
        raise UserError(f"No slice falls in a band: they are {frequencies[1] - first:g} Hz apart.")
    notes += [*band_notes, f"Averaged the slices in each band: {counts}."]
    return {name: stack[mask].mean(axis=0) for name, mask in inside.items() if mask.any()}
