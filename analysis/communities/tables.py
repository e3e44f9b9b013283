"""Communities as tables. ``attrs["help"]`` of each explains its headings."""

import numpy as np
import pandas as pd

from analysis.communities.node_measures import measure_nodes
from analysis.communities.result import Communities, tie_name
from analysis.core.network import Network
from analysis.core.node_table import NodeTable


def community_table(result: Communities) -> pd.DataFrame:
    """One row a community, indexed by its number. Nodes that tie are named as a tie."""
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
    """One row a node, indexed by its place in `network`: its measures, your columns, and its coordinates."""
    return node_frame(measure_nodes(network, result), result)


def node_frame(nodes: NodeTable, result: Communities) -> pd.DataFrame:
    table = nodes.frame()
    for axis, values in enumerate(result.coordinates.T, start=1):
        table[f"v{axis}" if f"v{axis}" not in table else f"v{axis} (axis)"] = values
    return table
