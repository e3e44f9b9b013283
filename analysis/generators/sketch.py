"""A graph on eight lettered nodes, small enough to edit by hand and to fit in a link."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from analysis.core.errors import UserError
from analysis.core.naming import abridged
from analysis.core.network import Network, Origin

NODES = "ABCDEFGH"
PAIRS = tuple(map("".join, combinations(NODES, 2)))
PLACES = np.array([[0, 1.6], [1.3, 2.3], [0.4, 0], [1.8, 0.7], [3.3, 1.7], [4.7, 2.3], [3.8, 0], [5.1, 0.8]])


def sketch(edges: Iterable[str]) -> Network:
    """An undirected network from edges such as "AB"."""
    chosen = sorted(set(edges))
    if unknown := [edge for edge in chosen if edge not in PAIRS]:
        raise UserError(f"“{unknown[0][:20]}” is not a pair of the letters {NODES}, in order.")
    ends = np.array([[NODES.index(letter) for letter in edge] for edge in chosen]).reshape(-1, 2)
    name = f"Sketch, {abridged(' '.join(chosen)) or 'no edges'}"
    origin = Origin("sketch", {"edges": chosen})
    return Network.from_edges(
        *ends.T, labels=NODES, directed=False, positions=PLACES, name=name, origin=origin
    )
