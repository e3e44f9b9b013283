"""A CDI result as tables."""

import numpy as np
import pandas as pd

from analysis.communities.cdi import Communities
from analysis.network import Network


def community_table(result: Communities) -> pd.DataFrame:
    """One row a community, indexed by its number."""
    numbers = np.arange(1, result.count + 1)
    columns = {
        "Community": numbers,
        "Leader": result.leader_labels,
        "Nodes": result.sizes,
        "Influence": np.bincount(result.community, result.influence, result.count + 1)[1:],
        "Most influential": [result.labels[node] for node in result.most_influential],
    }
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
