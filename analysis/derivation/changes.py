"""A derived network's leaders and communities beside its original's."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from analysis.communities.agreement import kept_together
from analysis.communities.levels import Level, level_of
from analysis.communities.methods import CommunityParameters
from analysis.communities.node_measures import network_columns
from analysis.communities.result import MATRICES, METHODS, Communities, descending_ranks, relative_ranks
from analysis.communities.rising import TIE
from analysis.communities.survey import Survey, covering, survey
from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.text import counted, listed

MOST_OF_A_KIND = 5


@dataclass(frozen=True, eq=False)
class Changes:
    """A derived network's leaders and communities beside its original's.

    `before` is of the original and `after` of the derived network, by one method with the same settings. Each
    has its `communities` and their `modularity`. For each derived node, `in_original` is its index in the
    original, and `moved` says whether it went from one community to another. `pieces` has the sizes of the
    connected components, largest first, before and after. `settings` says what both used, and where the
    original would have had others by itself.
    """

    before: Level
    after: Level
    in_original: Ints
    moved: Bools
    pieces: tuple[Ints, Ints]
    settings: str

    @property
    def leadership(self) -> str:
        """One sentence on who had the most influence, and who has it now."""
        before, after = self.before.communities, self.after.communities
        led, leads = _most_influential(before), _most_influential(after)
        was, now = (f"{100 * found.influence.max():.3g}%" for found in (before, after))
        if not led.size and not leads.size:
            return "Nobody led and nobody leads now: all have the same influence."
        if np.array_equal(np.sort(led), np.sort(self.in_original[leads])):
            verb = "still leads the network" if leads.size == 1 else "still tie for the lead"
            return f"{_names(after, leads)} {verb}, with {now} of the influence{_each(leads)} (it was {was})."
        then, present = "Nobody led the network", "nobody leads now, as all tie"
        if led.size:
            verb, gone = ("led the network", "is") if led.size == 1 else ("tied for the lead", "are")
            then = f"{_names(before, led)} {verb}, with {was} of the influence{_each(led)}"
            then += "" if np.isin(led, self.in_original).any() else f", and {gone} gone"
        if leads.size:
            verb = "leads" if leads.size == 1 else "tie for the lead"
            present = f"{_names(after, leads, 'node')} {verb} now, with {now}{_each(leads)}"
        return f"{then}; {present}."

    @property
    def facts(self) -> list[str]:
        """Sentences on the communities and on the pieces."""
        before, after = self.before.communities, self.after.communities
        had, has = before.community[self.in_original] > 0, after.community > 0
        moves = f"{self.moved.sum():,} of the {counted(has.size, 'node')} changed community"
        for nodes, words in ((had & ~has, "no longer in one"), (has & ~had, "in one for the first time")):
            if nodes.any():
                moves += f", and {counted(nodes.sum(), 'is', 'are')} {words}"
        was, now = self.pieces
        pieces = f"{counted(was.size, 'piece')} before, {now.size:,} now."
        if now.size > 1:
            alone = np.count_nonzero(now == 1)
            pieces += f" The largest has {counted(now[0], 'node')}"
            pieces += f", and {counted(alone, 'is a lone node', 'are lone nodes')}." if alone else "."
        return [
            f"{counted(before.count, 'community', 'communities')} before, {after.count:,} now. {moves}.",
            pieces,
        ]

    def table(self) -> pd.DataFrame:
        """The first leaders, and the largest gains and losses, indexed by place in the original."""
        before, after, kept = self.before.communities, self.after.communities, self.in_original
        influence, rank = np.full(len(before.labels), np.nan), np.zeros(len(before.labels), dtype=int)
        influence[kept], rank[kept] = after.influence, _places(after.influence)
        change = influence - before.influence
        tolerance = TIE * max(before.influence.max(), after.influence.max())
        change[np.abs(change) <= tolerance] = 0
        extremes = [_largest(values, tolerance, before.label_ranks) for values in (change, -change)]
        nodes = pd.unique(np.concatenate([kept[_leading(after)], _leading(before), *extremes]))
        led, leads = np.isin(nodes, before.marked_leaders), np.isin(nodes, kept[after.marked_leaders])
        roles = {
            "Leader, removed": led & np.isnan(change[nodes]),
            "Removed": np.isnan(change[nodes]),
            "Still a leader": led & leads,
            "New leader": leads,
            "Former leader": led,
            "Gained": change[nodes] > 0,
            "Lost": change[nodes] < 0,
        }
        ranks = zip(_places(before.influence)[nodes], rank[nodes], strict=True)
        columns = {
            "Node": [before.labels[node] for node in nodes],
            "What happened": np.select(list(roles.values()), list(roles), "No change"),
            "Before": before.influence[nodes],
            "Now": influence[nodes],
            "Change": change[nodes],
            "Rank": [f"{was} → {now or 'gone'}" for was, now in ranks],
        }
        table = pd.DataFrame(columns, index=nodes)
        table.attrs["help"] = {
            "What happened": "A leader is one that leads its community.",
            "Before": f"Influence in the original. {before.influence_meaning}",
            "Now": "Influence in the derived network. It sums to 1 in each.",
            "Rank": "By influence, before and now. Nodes that tie share a rank.",
        }
        return table


def compare_with_original(
    derived: NetworkLike,
    original: NetworkLike,
    parameters: CommunityParameters = CommunityParameters(),  # noqa: B008 (frozen)
) -> Changes:
    """Who leads `derived`, and how its communities and pieces differ from those of `original`.

    Each is a `Network`, a NetworkX graph or a square matrix. Every node of `derived` must be in `original`,
    by label. What `parameters` leave automatic is chosen for `derived`, and then used for both. Returns
    `Changes`, which its `leadership`, `facts` and `table()` sum up.
    """
    derived, original = as_network(derived), as_network(original)
    after = level_of(derived, survey(derived, covering(parameters)), network_columns(derived), parameters)
    solved = survey(original, covering(shared_settings(after, parameters)))
    return changes_from(derived, original, after, solved, parameters)


def shared_settings(level: Level, given: CommunityParameters) -> CommunityParameters:
    """`given`, with whatever it left automatic as it was chosen for `level`."""
    settled = CommunityParameters.of(level.communities, given.communities)
    return replace(settled, eigenvectors=given.eigenvectors or settled.eigenvectors)


def changes_from(
    derived: Network, original: Network, after: Level, solved: Survey, given: CommunityParameters
) -> Changes:
    """No eigensolver runs. `given` led to `after`, and `solved` is of the original, by `shared_settings`."""
    in_original = pd.Index(original.labels).get_indexer(derived.labels)
    if (in_original < 0).any():
        strangers = [derived.labels[node] for node in np.flatnonzero(in_original < 0)]
        raise UserError(f"The original does not have all these nodes: {listed(strangers)}.")
    shared = shared_settings(after, given)
    before = level_of(original, solved, network_columns(original), shared)
    was, now = before.communities.community[in_original], after.communities.community
    moved = (was > 0) & (now > 0)
    if moved.any():
        moved[moved] = ~kept_together(was[moved], now[moved])
    settings = _settings_words(original, solved, given, shared)
    return Changes(before, after, in_original, moved, (_pieces(original), _pieces(derived)), settings)


def _settings_words(
    original: Network, solved: Survey, given: CommunityParameters, shared: CommunityParameters
) -> str:
    method, matrix = given.method_for(original), given.for_cdi.matrix_for(original)
    parts = [METHODS[shared.method_for(original)], shared.matrix and MATRICES[shared.matrix]]
    parts.append(None if shared.method == "leiden" else f"y = {shared.eigenvectors}")
    words = f"Method for both: {', '.join(filter(None, parts))}."
    if method != shared.method:
        choice = METHODS[method]
    elif shared.matrix not in (None, matrix):
        choice = f"another matrix: {MATRICES[matrix]}"
    elif method == "aligned" and not given.eigenvectors and solved.usual != shared.eigenvectors:
        choice = f"y = {solved.usual}"
    else:
        return words
    return f"{words} For the original by itself, Automatic chooses {choice}."


def _pieces(network: Network) -> Ints:
    return -np.sort(-np.bincount(csgraph.connected_components(network.adjacency, connection="weak")[1]))


def _most_influential(found: Communities) -> Ints:
    """By label. Empty where all have the same influence."""
    nodes = np.flatnonzero((relative_ranks(found.influence, TIE) == 0) & found.has_leaders)
    return nodes[np.argsort(found.label_ranks[nodes])]


def _leading(found: Communities) -> Ints:
    """The most influential nodes and the first communities' leaders, by influence."""
    nodes = np.union1d(_most_influential(found)[:MOST_OF_A_KIND], found.marked_leaders[:MOST_OF_A_KIND])
    return nodes[np.argsort(found.influence_order[nodes])]


def _largest(values: Floats, tolerance: float, label_ranks: Ints) -> Ints:
    """The places of the largest values above 0, by label where they tie."""
    nodes = np.flatnonzero(values > 0)
    if not nodes.size:
        return nodes
    return nodes[
        np.lexsort((label_ranks[nodes], descending_ranks(values[nodes], tolerance)))[:MOST_OF_A_KIND]
    ]


def _places(influence: Floats) -> Ints:
    """As in a race: 1, 2, 2, 4."""
    ranks = relative_ranks(influence, TIE)
    return np.searchsorted(np.sort(ranks), ranks) + 1


def _names(found: Communities, nodes: Ints, noun: str = "Node") -> str:
    names = listed([found.labels[node] for node in nodes], 3)
    if not found.labels[nodes[0]].isdigit():  # a bare number would read as a count
        return names
    return f"{noun} {names}" if nodes.size == 1 else f"{noun}s {names}"


def _each(nodes: Ints) -> str:
    return " each" if nodes.size > 1 else ""
