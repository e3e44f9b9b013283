"""A network's communities for every number of eigenvectors up to some count, from one eigensolve."""

from dataclasses import dataclass

from analysis.arrays import Floats
from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters, Communities, communities_on
from analysis.layout import drawing_positions
from analysis.network import Network
from analysis.spectra.axes import eigenvector_axes

USUAL_DEPTH = 6


@dataclass(frozen=True, eq=False)
class Survey:
    """`steps[y - 1]` has the communities for y eigenvectors. `positions` are for drawing."""

    steps: tuple[Communities, ...]
    positions: Floats

    def at(self, eigenvectors: int) -> Communities:
        return self.steps[min(eigenvectors, len(self.steps)) - 1]


def covering(parameters: CdiParameters) -> CdiParameters:
    """The survey that holds this result, and that nearby numbers of eigenvectors share."""
    depth = USUAL_DEPTH if parameters.eigenvectors <= USUAL_DEPTH else MAX_EIGENVECTORS
    return CdiParameters(depth, parameters.matrix)


def survey(network: Network, parameters: CdiParameters) -> Survey:
    depth = parameters.eigenvectors
    axes = eigenvector_axes(network, parameters.matrix_for(network), depth)
    steps = tuple(communities_on(network, axes, count) for count in range(1, depth + 1))
    return Survey(steps, drawing_positions(network))
