"""Communities as tables."""

import numpy as np
import pandas as pd

from analysis.communities.result import Communities, tie_name
from analysis.network import Network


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
    return pd.DataFrame(columns, index=numbers)


def node_table(network: Network, result: Communities) -> pd.DataFrame:
    """One row a node, indexed by its place in the network."""
    columns = {
        "Node": np.array(network.labels, dtype=object),
        "Community": result.community,
        "Influence": result.influence,
        "Distance": result.distance,
    }
    columns |= {f"v{axis}": values for axis, values in enumerate(result.coordinates.T, start=1)}
    for name, values in network.attributes.items():
        columns[f"{name} (attribute)" if name in columns else name] = values
    return pd.DataFrame(columns)
