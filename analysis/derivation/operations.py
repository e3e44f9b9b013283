"""Deriving a network by keeping some of another's edges or nodes.

The result has a name and a history, and keeps the labels, positions, columns, direction and meaning.
A derivation that would change nothing, or leave no edge, is refused.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from analysis.communities.backbone import ROUNDING, among_strongest
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.node_measures import measure_nodes
from analysis.communities.result import METHODS, Communities
from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.node_table import USERS, Column, attribute_columns
from analysis.core.notes import Note, code_of
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted, listed
from analysis.derivation.history import History, Operation, Step, default_name, describe, history_of
from analysis.spectra.structure import keep_entries


@dataclass(frozen=True)
class DerivationParameters(Parameters):
    """The operations' numbers and switches. Each operation takes one or two."""

    share: float = parameter(
        0.2,
        "Share of the edges",
        "Edges that tie with the weakest of them stay too.",
        low=0,
        high=1,
        step=0.05,
    )
    count: int = parameter(100, "Number of edges", "Edges that tie with the weakest of them stay too.", low=1)
    k: int = parameter(
        3,
        "Edges a node",
        "If directed, a node keeps those that it follows most. If not, either end can keep an edge.",
        low=1,
    )
    strong: bool = parameter(
        False,
        "Strongly connected",
        "In a directed network, every node must reach every other along the edges.",
    )
    low: float | None = parameter(None, "At least", unset="Any")
    high: float | None = parameter(None, "At most", unset="Any")
    number: int = parameter(1, "Community", "Selecting a community fills this in.", low=1)


def strongest_edges(network: NetworkLike, count: int | None = None, share: float | None = None) -> Network:
    """The `network` with all its nodes, and only its heaviest edges.

    Give either their `count` or their `share`, from 0 to 1. Edges that tie with the weakest of those stay
    too, so there can be more than were asked for. An unweighted network is refused.

    >>> strongest_edges(Network.from_edges([0, 1, 2], [1, 2, 3], [5, 1, 5]), count=1).edge_count
    2
    """
    network = as_network(network)
    if (count is None) == (share is None):
        raise UserError("Give either a number of edges or a share of them.")
    weights = _unequal_weights(network)
    given = _checked(share=share) if count is None else _checked(count=count)
    wanted = given.get("count") or round(given["share"] * weights.size)
    if not 0 < wanted < weights.size:
        raise UserError(
            f"That asks for {counted(wanted, 'edge')}. The network has {weights.size:,}, "
            f"so keep from 1 to {weights.size - 1:,}."
        )
    least = np.partition(weights, -wanted)[-wanted] * (1 - ROUNDING)
    if least <= weights.min():
        stronger = np.count_nonzero(weights * (1 - ROUNDING) > weights.min())
        raise UserError(
            f"The weakest {weights.size - stronger:,} edges tie, so all of them would stay. "
            f"Ask for at most the {stronger:,} above them."
        )
    thinned = network.with_matrix(keep_entries(network.adjacency, network.adjacency.data >= least))
    tied = thinned.edge_count - wanted
    remark = f", and {tied:,} more of the same weight as the last" if tied else ""
    return _derived(network, thinned, "strongest_edges", given, remark)


def strongest_per_node(network: NetworkLike, k: int) -> Network:
    """The `network` with only each node's `k` heaviest edges, and any that tie with the last of them.

    In a directed network a node keeps the nodes that it follows most: its edges out if they mean "follows",
    and its edges in if they mean "drives". An undirected edge stays if either end keeps it.
    """
    network, given = as_network(network), _checked(k=k)
    _unequal_weights(network)
    following = network.following
    kept = keep_entries(following, among_strongest(following, given["k"], either_end=not network.directed))
    thinned = network.with_matrix(kept.T if network.meaning == "drives" else kept)
    return _derived(network, thinned, "strongest_per_node", given, ", and any that tie with the last")


def largest_component(network: NetworkLike, strong: bool = False) -> Network:
    """The largest connected part of a `network`, as a network.

    With `strong`, each of its nodes reaches every other along directed edges. Of several that are equally
    large, it is the one with the first label. A network that is in one piece already is refused.
    """
    network = as_network(network)
    given = {"strong": bool(strong and network.directed)}
    component = csgraph.connected_components(network.adjacency, connection="strong" if strong else "weak")[1]
    sizes = np.bincount(component)
    first = np.lexsort((network.label_ranks, -sizes[component]))[0]
    if sizes.size == 1:
        raise UserError("The network is in one piece already.")
    tied = np.count_nonzero(sizes == sizes.max())
    remark = f", the first by label of {tied:,} that are equally large" if tied > 1 else ""
    return _with_nodes(network, component == component[first], "largest_component", given, remark)


def filter_nodes(
    network: NetworkLike,
    column: str,
    low: float | None = None,
    high: float | None = None,
    values: Iterable[object] | None = None,
    found: Communities | CommunityParameters | None = None,
) -> Network:
    """The part of a `network` whose nodes have a `column` from `low` to `high` and among `values`.

    `column` is an attribute of the network, or a measure such as "strength", "influence" or "community".
    Measures come from `found`: the network's communities, or the settings that find them. Where an attribute
    and a measure have one name, giving `found` chooses the measure. Both ends of the range count, and a node
    with no value is left out.
    """
    network, given = as_network(network), _checked(low=low, high=high)
    given["column"] = column
    low, high, remark = given["low"], given["high"], ""
    columns = attribute_columns(network)
    if found is not None or column not in network.attributes:
        found = _communities(network, found)
        columns = list(measure_nodes(network, found))
    by_key = {one.key: one for one in columns}
    if (chosen := by_key.get(column) or by_key.get(USERS + column)) is None:
        names = [key.removeprefix(USERS) for key in by_key]
        raise UserError(f"There is no column “{column}”. There are {listed(names, 20)}.")
    if isinstance(found, Communities) and not chosen.is_users:
        given["found"], remark = _settings(found)
    is_kept = np.ones(network.node_count, dtype=bool)
    if values is not None:
        given["values"] = [value_text(one) for one in ([values] if isinstance(values, str) else values)]
        is_kept = _among(chosen, given["values"])
    elif low is None and high is None:
        raise UserError(f"Say which values of “{chosen.label}” to keep.")
    for end, sign in ((low, 1), (high, -1)):
        if end is not None:
            if chosen.values.dtype == object:
                raise UserError(f"“{chosen.label}” holds words, so choose values and not a range.")
            # Our measures are sums, in which the order of the rows moves the last digit.
            is_kept &= sign * (chosen.values - end) >= (0 if chosen.is_users else -ROUNDING * abs(end))
    return _with_nodes(network, is_kept, "filter_nodes", given, remark)


def open_community(
    network: NetworkLike, number: int, found: Communities | CommunityParameters | None = None
) -> Network:
    """The members of a `network`'s community with this `number`, from 1, as a network.

    `found` is the network's communities, or the settings that find them. By default those are automatic.
    """
    network, given = as_network(network), _checked(number=number)
    found = _communities(network, found)
    if given["number"] > found.count:
        there = counted(found.count, "community", "communities")
        raise UserError(f"The network has {there}, so there is no community {given['number']:,}.")
    given["found"], remark = _settings(found)
    return _with_nodes(network, found.community == given["number"], "open_community", given, remark)


def remove_nodes(network: NetworkLike, nodes: Iterable[object]) -> Network:
    """The `network` without the `nodes` that have these labels, and without their edges.

    >>> remove_nodes(Network.from_edges([0, 1], [1, 2], labels="abc", name="Chain"), ["a"])
    <Network 'Chain, without a': 2 nodes, 1 edge, directed (follows)>
    """
    network = as_network(network)
    labels = [nodes] if isinstance(nodes, str) else list(dict.fromkeys(map(str, nodes)))
    places = pd.Index(network.labels).get_indexer(labels)
    if unknown := [label for label, place in zip(labels, places, strict=True) if place < 0]:
        raise UserError(f"No node is called {listed([f'“{label}”' for label in unknown])}.")
    given = {"nodes": [labels[one] for one in np.argsort(network.label_ranks[places])]}
    return _with_nodes(network, ~np.isin(np.arange(network.node_count), places), "remove_nodes", given)


OPERATIONS: dict[Operation, Callable[..., Network]] = {
    "strongest_edges": strongest_edges,
    "strongest_per_node": strongest_per_node,
    "largest_component": largest_component,
    "filter_nodes": filter_nodes,
    "open_community": open_community,
    "remove_nodes": remove_nodes,
}


def value_text(value: object) -> str:
    """A category's value as a user would write it: 2, and not 2.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _checked(**given: Any) -> dict[str, Any]:
    checked = DerivationParameters(**given)
    return {name: getattr(checked, name) for name in given}


def _unequal_weights(network: Network) -> Floats:
    weights = network.edges()[2]
    if not weights.size or weights.min() >= weights.max() * (1 - ROUNDING):
        raise UserError("This network is unweighted: its edges all weigh the same, so none is the strongest.")
    return weights


def _among(column: Column, values: list[str]) -> Bools:
    if column.values.dtype == object:
        return pd.Index(column.values).isin(values)
    return np.isin(column.values, pd.to_numeric(values, errors="coerce"))


def _communities(network: Network, found: Communities | CommunityParameters | None) -> Communities:
    if not isinstance(found, Communities):
        return find_communities(network, **vars(found or CommunityParameters()))
    if found.labels != network.labels:
        raise UserError("Those are the communities of another network.")
    return found


def _settings(found: Communities) -> tuple[dict[str, Any], str]:
    """What finds these communities again, as values and in words."""
    count = counted(found.count, "community", "communities")
    words = f" ({METHODS[found.method]}, y = {found.axes.count}, {count})"
    return vars(CommunityParameters.of(found, found.asked)), words


def _with_nodes(
    original: Network, is_kept: Bools, operation: Operation, given: dict[str, Any], remark: str = ""
) -> Network:
    if not is_kept.any():
        raise UserError("That would leave no node.")
    return _derived(original, original.subnetwork(is_kept), operation, given, remark)


def _derived(
    original: Network, made: Network, operation: Operation, given: dict[str, Any], remark: str
) -> Network:
    if not made.edge_count:
        raise UserError(f"That would leave {counted(made.node_count, 'node')} and no edge.")
    if (made.node_count, made.edge_count) == (original.node_count, original.edge_count):
        raise UserError("That would keep every node and every edge, so nothing would change.")
    history, notes = history_of(original), original.notes
    if not history.steps:  # their counts of nodes and edges are no longer true
        notes = tuple(Note(f"The original: {note}", code_of(note)) for note in notes)
    arguments = {name: value for name, value in given.items() if value is not None}
    step = Step(
        operation, arguments, describe(operation, given) + remark, original.fingerprint, original.name
    )
    return made.with_details(
        name=default_name(original.name, operation, given),
        origin=History(history.start, (*history.steps, step)).as_origin(),
        notes=(*notes, step.sentence),
    )
