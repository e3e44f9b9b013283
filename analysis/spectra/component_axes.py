"""Axes for an undirected network in which every component has eigenvectors of its own.

The lowest eigenvectors of the whole matrix each live on one component, and leave the rest at the origin.
"""

from dataclasses import replace

import numpy as np

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.network import Network
from analysis.spectra.axes import Axes, eigenvector_axes
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.structure import Blocks

LARGEST_STACKED = 64


def component_axes(ties: Sparse, count: int) -> Axes:
    """Up to `count` left eigenvectors of each component's normalised Laplacian, sharing the columns.

    Axis 1 is the strengths at unit length. A component's other axes are as long as its part of that one, so
    small components lie near the origin. The eigenvalues are those of the largest component.
    """
    blocks, strengths = Blocks.of(ties), out_strengths(ties)
    by_size = np.lexsort((blocks.order[blocks.starts[:-1]], -blocks.sizes))
    coordinates = np.zeros((ties.shape[0], count))
    solved = []
    for block in by_size[: max(1, np.count_nonzero(blocks.sizes > LARGEST_STACKED))]:
        part = blocks.diagonal_block(ties, block)
        labels = tuple(map(str, range(part.shape[0])))
        solved.append(axes := eigenvector_axes(Network(part, labels, False), "normalized", count))
        coordinates[blocks.members(block), : axes.count] = axes.coordinates
    if blocks.count == 1:
        return solved[0]
    small = by_size[len(solved) :]
    for size in np.unique(blocks.sizes[small][blocks.sizes[small] > 1]):
        nodes = blocks.order[blocks.starts[small[blocks.sizes[small] == size], None] + np.arange(size)]
        coordinates[nodes, : min(size, count)] = _stacked_axes(ties, nodes)[:, :, :count]
    if strengths.any():
        squares = np.bincount(blocks.of_node, (strengths / strengths.max()) ** 2)
        coordinates *= np.sqrt(squares / squares.sum())[blocks.of_node, None]
    return replace(solved[0], coordinates=coordinates[:, : solved[0].count], closed_groups=blocks.count)


def _stacked_axes(ties: Sparse, nodes: Ints) -> Floats:
    """Component × node × axis, for components of one size. One call solves thousands of them."""
    count, size = nodes.shape
    entries = ties[nodes.ravel()][:, nodes.ravel()].tocoo()
    stack = np.zeros((count, size, size))
    stack[entries.row // size, entries.row % size, entries.col % size] = entries.data
    stack /= stack.max(axis=(1, 2), keepdims=True)
    root = np.sqrt(stack.sum(axis=2, keepdims=True))
    vectors = np.linalg.eigh(stack / root / root.mT)[1][:, :, ::-1] * root
    vectors[:, :, :1] = root**2
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
