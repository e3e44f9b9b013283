"""PageRank. An undirected network's needs only products, which for a connectome are far quicker."""

import numpy as np
from scipy.sparse import linalg

from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.spectra.laplacians import out_strengths, reciprocal
from analysis.spectra.products import negated_adjacency
from analysis.spectra.walk import Walk


def pagerank(network: Network, damping: float) -> Floats:
    """The stationary distribution of the walk along the edges, one share a node."""
    strengths = out_strengths(network.adjacency)
    linked = strengths[strengths > 0]
    # Conjugate gradients is accurate in proportion to the largest entry, which wide weights would spoil.
    if network.directed or not linked.size or linked.max() > 1e8 * linked.min():
        return Walk(network.adjacency, damping).stationary
    product, scale = negated_adjacency(network), reciprocal(np.sqrt(strengths))
    system = linalg.LinearOperator(
        network.adjacency.shape, lambda x: x + damping * scale * product(scale * x)
    )
    solved = linalg.cg(system, scale / scale.max(), rtol=1e-14)[0] * scale.max() * np.sqrt(strengths)
    visits = np.where(strengths > 0, solved, 1.0)
    return visits / visits.sum()
