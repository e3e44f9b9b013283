"""What to try when Algorithm 1 finds a single community."""

from contextlib import suppress

from analysis.communities.aligned import aligned
from analysis.communities.cdi import MAX_EIGENVECTORS, communities_on
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import MATRICES, METHODS, Communities
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.spectra.axes import eigenvector_axes


def needs_splitting(found: Communities) -> bool:
    return found.method == "cdi" and found.count == 1 and not found.is_merged


def ways_to_split(network: Network, parameters: CommunityParameters) -> list[tuple[CommunityParameters, int]]:
    """Settings that split the network, each with its number of communities: aligned, then each matrix.

    The current matrix gets the smallest number of eigenvectors that works. The others keep the current one.
    """
    current, ways = parameters.for_cdi.matrix_for(network), []
    if network.grid is None and (found := aligned(network).count) > 1:
        ways.append((CommunityParameters("aligned"), found))
    for matrix in (current, *(other for other in MATRICES if other != current)):
        counts = range(1, MAX_EIGENVECTORS + 1) if matrix == current else [parameters.for_cdi.eigenvectors]
        with suppress(UserError):  # a matrix that can't be solved is not worth offering
            axes = eigenvector_axes(network, matrix, max(counts))
            for count in counts:
                if (found := communities_on(network, axes, count).count) > 1:
                    ways.append((CommunityParameters("cdi", None, count, matrix), found))
                    break
    return ways


def describe_way(parameters: CommunityParameters, communities: int) -> str:
    matrix = parameters.matrix
    name = f"{MATRICES[matrix]}, y = {parameters.eigenvectors}" if matrix else METHODS["aligned"]
    return f"{name}: {communities:,} communities"
