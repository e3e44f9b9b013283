"""What to try when CDI finds a single community."""

from contextlib import suppress

from analysis.communities.cdi import MATRICES, MAX_EIGENVECTORS, CdiParameters, communities_on
from analysis.errors import UserError
from analysis.network import Network
from analysis.spectra.axes import eigenvector_axes


def ways_to_split(network: Network, parameters: CdiParameters) -> list[tuple[CdiParameters, int]]:
    """For each matrix that can split the network: the nearest settings that do, and the community count.

    The current matrix gets the smallest number of eigenvectors that works. The others keep the current one.
    """
    current = parameters.matrix_for(network)
    ways = []
    for matrix in (current, *(other for other in MATRICES if other != current)):
        counts = range(1, MAX_EIGENVECTORS + 1) if matrix == current else [parameters.eigenvectors]
        with suppress(UserError):  # a matrix that can't be solved is not worth offering
            axes = eigenvector_axes(network, matrix, max(counts))
            for count in counts:
                if (found := communities_on(network, axes, count).count) > 1:
                    ways.append((CdiParameters(count, matrix), found))
                    break
    return ways


def describe_way(parameters: CdiParameters, communities: int) -> str:
    assert parameters.matrix is not None
    return f"{MATRICES[parameters.matrix]}, y = {parameters.eigenvectors}: {communities:,} communities"
