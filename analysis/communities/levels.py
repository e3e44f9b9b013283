"""One level of a network's communities, with all that a page shows of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.communities.borders import community_borders
from analysis.communities.methods import CommunityParameters
from analysis.communities.modularity import modularity
from analysis.communities.node_measures import measure_nodes
from analysis.communities.result import Communities
from analysis.communities.survey import Survey
from analysis.core.arrays import Floats, Numbers, Sparse
from analysis.core.network import Network
from analysis.core.node_table import Column, NodeTable


@dataclass(frozen=True, eq=False)
class Level:
    """`usual_count` is the method's own number of communities, and `spectrum` the eigenvalues that are known.

    `borders`, `summary` and `import_notes` describe the network, so that a page need not load its edges.
    """

    communities: Communities
    nodes: NodeTable
    modularity: float
    usual_count: int
    spectrum: Numbers
    positions: Floats
    borders: Sparse
    summary: str
    import_notes: tuple[str, ...]


def level_of(
    network: Network, survey: Survey, known: Sequence[Column], parameters: CommunityParameters
) -> Level:
    """No eigensolver runs. `known` are the `network_columns`."""
    usual = survey.steps[parameters.eigenvectors or survey.usual]
    found = usual.with_count(parameters.communities)
    return Level(
        found,
        measure_nodes(network, found, known),
        modularity(network, found.community),
        usual.count,
        survey.steps[max(survey.steps)].eigenvalues,
        survey.positions,
        community_borders(network, found.community, survey.positions),
        network.summary(),
        network.notes,
    )
