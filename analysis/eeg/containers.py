"""Tables and arrays can hold signals or finished matrices. This settles which, and reads the signals."""

from dataclasses import replace

import numpy as np

from analysis.core.arrays import Numbers
from analysis.core.errors import UserError
from analysis.eeg.options import AXES, FileOptions
from analysis.io.arrays import ArrayFile
from analysis.io.files import ending, stem
from analysis.io.kinds import Holding, holding_of
from analysis.io.networks.array_networks import matrix_names
from analysis.io.options import Decisions, choose_variable
from analysis.io.recordings.columns import read_array_columns, read_columns
from analysis.io.recordings.recording import Recording
from analysis.io.recordings.signals import signal_arrays, stated_names, stated_rate
from analysis.io.registry import OpenFile
from analysis.io.tables.roles import Roles, parse_roles
from analysis.io.tables.table import Table

LAYOUTS = {
    "series": "Signals, a column a channel",
    "series-by-row": "Signals, a row a channel",
    "matrix": "Finished matrix",
    "edges": "Edge list",
}
_SIGNALS = ("series", "series-by-row")


def signals_in(file: OpenFile, asked: Decisions[FileOptions]) -> Recording | None:
    """None if the file holds finished links."""
    content = file.content
    if isinstance(content, Table):
        found = _in_table(file, content, asked)
    else:
        found = _in_arrays(file, content, asked) if isinstance(content, ArrayFile) else None
    return found and replace(found, name=stem(file.path), notes=[*asked.notes, *found.notes])


def _layout(
    file: OpenFile,
    asked: Decisions[FileOptions],
    shape: tuple[int, ...],
    has_words: bool = False,
    may_be_links: bool = True,
) -> str:
    """A recording has more samples than channels. Whole numbers in a few columns could also be edges."""
    options, holding = asked.options, holding_of(file) if may_be_links else Holding(None)
    roles = set(parse_roles(options.columns).values())
    shown: str | None = "series" if shape[0] >= shape[1] else "series-by-row"
    if roles & {"source", "target"}:
        shown = "edges"
    elif holding.kind == "network" and holding.layout not in _SIGNALS and not roles & {"signal", "time"}:
        is_open = holding.is_bare and holding.layout == "edges" and not has_words
        shown = (shown if options.sampling_rate else None) if is_open else holding.layout or "matrix"
    question = f"{file.path.name} could hold signals or a list of edges. Say what its layout is."
    return str(asked.settle("layout", shown, LAYOUTS, question))


def _in_table(file: OpenFile, table: Table, asked: Decisions[FileOptions]) -> Recording | None:
    if len(table) < 2 and not (len(table) and table.width <= 3):  # one row could be an edge
        raise UserError(f"{table.name} has next to no rows, so it holds neither signals nor a matrix.")
    has_words = not table.is_numeric(0)
    if len(table) >= table.width:
        Roles(table, asked, "signal", "time")
    layout = _layout(file, asked, (len(table), table.width), has_words)
    if layout != "series-by-row":
        return read_columns(table, asked) if layout == "series" else None
    has_names = has_words or (table.has_header and not table.columns[0])
    values = table.even().numbers(range(has_names, table.width)).T
    asked.notes += [*table.notes, "Read each row as a channel."]
    return read_array_columns(values, table.text(0).tolist() if has_names else [], table.name, asked)


def _in_arrays(file: OpenFile, content: ArrayFile, asked: Decisions[FileOptions]) -> Recording | None:
    options, matrices = asked.options, matrix_names(content)
    signals = signal_arrays(content) or ({} if matrices else signal_arrays(content, fewest=2))
    if options.layout not in _SIGNALS:
        # Beside a matrix, a long array is as likely to hold positions, unless a rate goes with it.
        signals = {
            name: own
            for name, own in signals.items()
            if name not in matrices and (not matrices or options.sampling_rate or stated_rate(content, name))
        }
    if not signals and options.layout in _SIGNALS:
        raise UserError(f"{file.path.name} has no array with more samples than channels. Check its layout.")
    if not signals or options.layout not in (None, *_SIGNALS):
        return None
    shapes = {name: content.arrays[name].shape for name in matrices} | {
        name: own[0].shape for name, own in signals.items()
    }
    choices = {name: f"{name} ({' × '.join(map(str, shape))})" for name, shape in shapes.items()}
    name = choose_variable(
        file.path.name, "array", None if ending(file.path) == ".npy" else options.variable, choices
    )
    if len(content.arrays) > 1:
        asked.record("variable", name, choices)
    if name not in signals:
        return None
    trials, rate = signals[name], stated_rate(content, name)
    if name in content.arrays and (array := np.squeeze(trials[0])).ndim == 2:
        layout = _layout(file, asked, array.shape, may_be_links=len(content.arrays) == 1)
        if layout not in _SIGNALS:
            return None
        values = array if layout == "series" else array.T
        return read_array_columns(
            values, stated_names(content, name, values.shape[1]), file.path.name, asked, rate
        )
    rate = asked.settle("sampling_rate", rate, {}, f"Give the sampling rate of “{name}”.")
    if name in content.arrays:
        trials = list(_by_trial(content, name, asked))
    if len({len(trial) for trial in trials}) > 1:
        raise UserError(f"The trials of “{name}” differ in their number of channels.")
    breaks = np.cumsum([trial.shape[1] for trial in trials[:-1]], dtype=int).tolist()
    names = stated_names(content, name, len(trials[0])) or None
    notes = [f"Read {len(trials):,} trials. No epoch spans the edge of one."] if breaks else []
    return Recording.from_array(np.hstack(trials), rate, names, breaks=breaks, notes=notes)


def _by_trial(content: ArrayFile, name: str, asked: Decisions[FileOptions]) -> Numbers:
    """As trial × channel × sample. That is known only if names fit one axis, and one other lasts 0.5 s."""
    array = np.asarray(content.arrays[name])
    sizes = {order: dict(zip(order.split("-"), array.shape, strict=True)) for order in AXES}
    fitting = [
        order
        for order, size in sizes.items()
        if stated_names(content, name, size["channels"])
        and 2 * size["samples"] >= asked.decided["sampling_rate"]
    ]
    question = f"“{name}” is {' × '.join(map(str, array.shape))}. Say what its axes are."
    order = asked.settle("axes", fitting[0] if len(fitting) == 1 else None, AXES, question).split("-")
    return array.transpose([order.index(axis) for axis in ("trials", "channels", "samples")])
