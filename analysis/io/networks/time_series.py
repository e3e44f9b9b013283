"""Regions' time series as a network of their correlations."""

import re
from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.text import counted, listed
from analysis.io.networks.draft import Draft, unique_labels
from analysis.io.options import Decisions
from analysis.io.tables.names import plain
from analysis.io.tables.roles import Roles
from analysis.io.tables.table import Table

FEWEST_TIME_POINTS = 10
MOST_REGIONS = 10_000
_NOT_A_REGION = re.compile(
    r"|t|tr|time(point|stamp)?s?|sec(ond)?s?|volume|frame|index|unnamed0|file|subbrick"
)


def read_series(table: Table, decisions: Decisions) -> Draft:
    if decisions.options.layout == "series-by-row":
        has_names = not table.is_numeric(0) or table.columns[0] == ""
        names = table.text(0).tolist() if has_names else numbered(len(table))
        return correlated(table.numbers(range(has_names, table.width)).T, names, table.name, decisions)
    if not table.has_header and decisions.options.header is None and _starts_with_codes(table):
        table = table.headed()
        decisions.record("header", True)
    roles = Roles(table, decisions, "signal")
    named = (place for place, name in enumerate(table.columns) if not _NOT_A_REGION.fullmatch(plain(name)))
    regions = roles.take_all("signal", filter(table.is_signal, named))
    if others := [table.title(place) for place in range(table.width) if place not in regions]:
        decisions.notes.append(f"Left out the columns that are not regions: {listed(others)}.")
    return correlated(
        table.numbers(regions), [table.columns[place] for place in regions], table.name, decisions
    )


def _starts_with_codes(table: Table) -> bool:
    """An atlas's numbers for its regions, above signals that are not whole numbers."""
    codes = table.head[0].tolist()
    is_header = all(map(str.isdecimal, codes)) and len(set(codes)) == len(codes) > 2
    return is_header and not any(all(map(str.isdecimal, row)) for row in table.head[1:])


def correlated(series: Floats, names: Sequence[str], name: str, decisions: Decisions) -> Draft:
    """From time points × regions. A time point with a gap is left out, and a flat region has no edges."""
    if not 2 <= series.shape[1] <= MOST_REGIONS:
        raise UserError(
            f"Time series need 2 to {MOST_REGIONS:,} regions, and {name} has {series.shape[1]:,}."
        )
    notes, is_known = decisions.notes, np.isfinite(series)
    labels = unique_labels(names, numbered(len(names)), notes)
    is_measured = is_known.any(axis=0)
    whole = series[is_known[:, is_measured].all(axis=1)]
    if len(whole) < FEWEST_TIME_POINTS:
        raise UserError(
            f"{name} has {counted(len(whole), 'time point')} without gaps, and a correlation needs at least "
            f"{FEWEST_TIME_POINTS}. Check whether its regions are its rows or its columns."
        )
    gaps, wanted = len(series) - len(whole), decisions.settle("time_points", len(whole), {})
    if wanted > len(whole):
        raise UserError(
            f"{name} has {len(whole):,} time points without gaps, fewer than the {wanted:,} asked for."
        )
    whole = whole[:wanted]
    varied = np.flatnonzero(is_measured & (np.ptp(whole, axis=0) > 0))
    if varied.size < 2:
        raise UserError(f"Fewer than two regions of {name} change over time.")
    kind = decisions.settle("correlation", "pearson")
    signals = whole[:, varied] / np.abs(whole[:, varied]).max(axis=0)  # so that no square overflows
    matrix = np.zeros((len(labels),) * 2)
    matrix[np.ix_(varied, varied)] = _partial(signals) if kind == "partial" else np.corrcoef(signals.T)
    np.fill_diagonal(matrix, 0)
    measure = "Pearson's correlation" if kind == "pearson" else "partial correlation (Ledoit-Wolf shrinkage)"
    notes.append(f"Linked {len(labels):,} regions by their {measure} over {len(whole):,} time points.")
    if gaps:
        notes.append(f"Left out {counted(gaps, 'time point')} with gaps.")
    if flat := np.delete(labels, varied).tolist():
        notes.append(f"These regions are flat or empty, so they have no edges: {listed(flat)}.")
    return Draft.of_matrix((matrix + matrix.T) / 2, labels, negative="drop")


def _partial(signals: Floats) -> Floats:
    """Shrinkage pulls towards equal variances, so the signals are given them first."""
    from nilearn.connectome import ConnectivityMeasure

    standard = (signals - signals.mean(axis=0)) / signals.std(axis=0)
    return ConnectivityMeasure(kind="partial correlation").fit_transform([standard])[0]
