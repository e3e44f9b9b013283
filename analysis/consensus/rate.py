"""The rate of an allocation: how fast ẋ = −Lx + C(u − x) brings the slowest node to the target u."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import NetworkLike, as_network
from analysis.spectra.perron import BlockLaplacian


def consensus_rate(network: NetworkLike, shares: ArrayLike) -> float:
    """The smallest real part among the eigenvalues of L + diag(`shares`).

    `network` is a `Network`, a NetworkX graph or a square matrix. `shares` has shape (n,), and none is
    negative. The error dies away as exp(−rate·t), so the rate has the units of the weights. It is 0 unless
    every closed group has a share.

    >>> consensus_rate(np.array([[0, 2], [0, 0]]), [0, 1])
    1.0
    """
    network = as_network(network)
    return rate_of(BlockLaplacian(network.following), checked_shares(shares, network.node_count))


def rate_of(laplacian: BlockLaplacian, shares: Floats) -> float:
    return laplacian.least(shares)


def checked_shares(shares: ArrayLike, nodes: int) -> Floats:
    values = np.asarray(shares, dtype=float)
    if values.shape != (nodes,):
        raise UserError(f"An allocation needs one share for each of the {nodes:,} nodes, not {values.shape}.")
    if not (np.isfinite(values) & (values >= 0)).all():
        raise UserError("An allocation's shares must be finite and not negative.")
    return values


def unled_groups(laplacian: BlockLaplacian, shares: Floats) -> int:
    """How many closed groups get no share. The rate is 0 unless there are none."""
    blocks = laplacian.blocks
    return int(np.count_nonzero(blocks.closed & (np.bincount(blocks.of_node, shares) == 0)))
