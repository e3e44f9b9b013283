"""Expected values from independent dense solvers."""

import json
from pathlib import Path

import numpy as np

from analysis.core.network import Network

FIXTURES = Path(__file__).parent / "fixtures"
COMMUNITIES = json.loads((FIXTURES / "communities.json").read_text())
INDICES = json.loads((FIXTURES / "indices.json").read_text())


def reference_network(name):
    """One of the networks in COMMUNITIES."""
    case = COMMUNITIES[name]
    sources, targets, weights = np.array(case["edges"]).T
    return Network.from_matrix(Network.from_edges(sources, targets, weights, nodes=case["nodes"]).adjacency)
