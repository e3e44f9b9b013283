"""A network's communities for every number of eigenvectors up to some count, from one eigensolve."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from analysis.communities.aligned import Alignment, candidates_for
from analysis.communities.cdi import MAX_EIGENVECTORS, communities_on, with_hierarchy
from analysis.communities.layout import drawing_positions
from analysis.communities.leiden import leiden
from analysis.communities.methods import CommunityParameters, with_unused_matrix
from analysis.communities.result import Communities
from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.spectra.axes import eigenvector_axes

USUAL_DEPTH = 6


@dataclass(frozen=True, eq=False)
class Survey:
    """`steps` has the communities by number of eigenvectors, and `usual` is the method's own number.

    `positions` are for drawing.
    """

    steps: Mapping[int, Communities]
    usual: int
    positions: Floats


def covering(parameters: CommunityParameters) -> CommunityParameters:
    """The survey that holds this result, and that nearby numbers of eigenvectors and all levels share."""
    depth = USUAL_DEPTH if (parameters.eigenvectors or 0) <= USUAL_DEPTH else MAX_EIGENVECTORS
    return replace(parameters, eigenvectors=depth, communities=None)


def survey(network: Network, parameters: CommunityParameters) -> Survey:
    method, depth = parameters.method_for(network), parameters.for_cdi.eigenvectors
    counts, usual = range(1, depth + 1), CommunityParameters().for_cdi.eigenvectors
    if method == "cdi":
        axes = eigenvector_axes(network, parameters.for_cdi.matrix_for(network), depth)
        ordered = network.in_label_order()
        steps = {count: with_hierarchy(ordered, communities_on(network, axes, count)) for count in counts}
    elif method == "aligned":
        alignment = Alignment(network, max(depth, *candidates_for(network.node_count)))
        usual = alignment.best_count()
        steps = {count: alignment.communities(count) for count in sorted({*counts, usual})}
    else:
        found = leiden(Alignment(network, depth), depth)
        steps = {count: replace(found, axes=found.axes.first(count)) for count in counts}
    steps = {count: with_unused_matrix(step, parameters) for count, step in steps.items()}
    return Survey(steps, usual, drawing_positions(network))
