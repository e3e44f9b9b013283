"""Two-sided partitions from groups of nodes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Bools
from analysis.errors import UserError
from analysis.network import Network
from analysis.text import counted, listed


@dataclass(frozen=True, eq=False)
class Partition:
    """A network without the nodes that are on neither side, and the mask of side A in what is left."""

    network: Network
    in_a: Bools
    notes: tuple[str, ...]


def partition_by_groups(network: Network, groups: ArrayLike) -> Partition:
    """Side A is the group that sorts first. Nodes whose group is "" are taken out."""
    groups = np.asarray(groups, dtype=object)
    placed = groups != ""
    names = sorted(set(groups[placed]), key=_sort_key)
    if not 1 <= len(names) <= 2:
        found = f"{len(names):,}: {listed(names)}" if names else "none"
        raise UserError(f"A partition needs two groups, and this one has {found}.")
    notes = [" ".join(f"Side {side} is “{name}”." for side, name in zip("AB", names, strict=False))]
    if not placed.all():
        left_out = [network.labels[node] for node in np.flatnonzero(~placed)]
        notes.append(f"Left out {counted(len(left_out), 'node')} on neither side: {listed(left_out)}.")
        network = network.subnetwork(placed)
    return Partition(network, groups[placed] == names[0], tuple(notes))


def _sort_key(name: str) -> tuple[int, str, str]:
    """Whole numbers by value, before words in any letter case."""
    return (len(name.lstrip("0")) if name.isdecimal() else 10**9, name.casefold(), name)
