"""The indices that only say again what another says."""

from collections.abc import Iterable, Mapping

import pandas as pd

RESTATES: Mapping[str, str] = {
    # As much flows one way as back, so each is half of the edge measure.
    "flow_ab": "edge_measure",
    "flow_ba": "edge_measure",
    "relaxation_time": "spectral_gap",
    "inverse_second_eigenvalue": "spectral_gap",
}


def distinct_keys(findings: Iterable[pd.Series]) -> list[str]:
    """The keys of these findings, without each that has the same finding as the index that it restates.

    A finding says how significant an index is, but not which way it differs. A test of a value and of its
    reciprocal can disagree, and folding must not hide that.
    """
    table = pd.concat(list(findings), axis=1)
    return [
        key
        for key in table.index
        if RESTATES.get(key) not in table.index or not table.loc[key].equals(table.loc[RESTATES[key]])
    ]
