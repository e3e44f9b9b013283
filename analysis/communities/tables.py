"""Communities as tables. ``attrs["help"]`` of each explains its headings."""

import numpy as np
import pandas as pd

from analysis.communities.node_measures import measure_nodes
from analysis.communities.result import Communities, tie_name
from analysis.core.network import Network
from analysis.core.node_table import NodeTable


def community_table(result: Communities) -> pd.DataFrame:
    """A DataFrame with one row for each community of `result`, indexed by its number.

    It has the leader, the number of nodes and their total influence, and for Algorithm 1 the most influential
    node. Nodes that tie are named as a tie. ``attrs["help"]`` explains the headings.
    """
    numbers = np.arange(1, result.count + 1)
    is_cdi = result.method == "cdi"
    leading = "Furthest out" if is_cdi and not result.has_leaders else "Leader"
    columns = {
        "Community": numbers,
        leading: [tie_name(labels) for labels in result.tied_leaders],
        "Nodes": result.sizes,
        "Influence": result.total_influence,
    }
    if is_cdi and result.has_leaders:
        columns["Most influential"] = [tie_name(labels) for labels in result.tied_most_influential]
        columns["Its influence"] = result.influence[result.most_influential]
    table = pd.DataFrame(columns, index=numbers)
    table.attrs["help"] = {
        "Community": result.numbering,
        leading: "The node at which the rising paths end." if is_cdi else "The most influential member.",
        "Influence": f"The members' total. {result.influence_meaning}",
        "Its influence": "The communities are numbered by this.",
    }
    return table


def node_table(network: Network, result: Communities) -> pd.DataFrame:
    """A DataFrame with one row for each node of `network`, indexed by its place.

    `result` is that network's `Communities`. The columns are the label, our measures, your own attributes,
    and the coordinates v1 to vy. ``attrs["help"]`` explains the headings.
    """
    return node_frame(measure_nodes(network, result), result)


def node_frame(nodes: NodeTable, result: Communities) -> pd.DataFrame:
    table = nodes.frame()
    for axis, values in enumerate(result.coordinates.T, start=1):
        table[f"v{axis}" if f"v{axis}" not in table else f"v{axis} (axis)"] = values
    return table
