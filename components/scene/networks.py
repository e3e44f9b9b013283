"""Scenes of a network and its communities, in their own space and in eigenvector space."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from analysis.anatomy.region_names import short_names
from analysis.communities.levels import Level
from analysis.communities.modularity import membership
from analysis.communities.result import Communities
from analysis.core.arrays import Floats, Ints
from analysis.core.network import Network
from components.scene.colouring import Colouring, by_community
from components.scene.palette import PALETTE
from components.scene.scene import MOST_LEADERS, Edges, Scene
from components.scene.space import Guide, Space

ALL_NAMED = 40
MOST_NUMBERS = 12
MOST_NAME_CANDIDATES = 300
_COLOURINGS: WeakKeyDictionary[Level, Colouring] = WeakKeyDictionary()


def community_colouring(level: Level) -> Colouring:
    """The communities' colours, which every view and table of this level shares."""
    if level not in _COLOURINGS:
        _COLOURINGS[level] = by_community(level.communities.community, level.borders)
    return _COLOURINGS[level]


def own_space(network: Network, positions: Floats) -> Space:
    """With axes for the network's own positions, and none for a layout, whose coordinates mean nothing."""
    is_own = network.positions is not None and not np.isnan(network.positions.sum(axis=1)).all()
    return Space(positions, "xyz"[: positions.shape[1]]) if is_own else Space(positions, name="Layout")


def network_scene(network: Network, positions: Floats, colouring: Colouring, **more: Any) -> Scene:
    """The network with its edges. `more` are further fields of the scene."""
    space, edges = own_space(network, positions), Edges(network.adjacency, network.directed)
    return Scene(network.fingerprint, space, network.labels, colouring, edges=edges, **more)


def level_scene(name: str, level: Level, space: Space, **more: Any) -> Scene:
    """Communities, leaders and names in any space. `more` are further fields of the scene."""
    found = level.communities
    scene = Scene(
        name, space, short_names(level.nodes.labels), community_colouring(level), level.nodes.columns
    )
    in_a_crowd = Scene.most_names if has_names(found.labels) else MOST_NUMBERS
    most_names = ALL_NAMED if scene.count <= ALL_NAMED else in_a_crowd
    scene = replace(scene, leaders=found.marked_leaders, named=worth_naming(found), most_names=most_names)
    return replace(scene, **more)


def community_scene(name: str, network: Network, level: Level, axes: Sequence[int | str] = ()) -> Scene:
    """The network in its own space, from which it morphs into eigenvector space."""
    return level_scene(
        name,
        level,
        own_space(network, level.positions),
        other_space=eigenvector_space(level.communities, axes),
        edges=Edges(network.adjacency, network.directed),
    )


def eigenvector_scene(name: str, level: Level, axes: Sequence[int | str] = ()) -> Scene:
    """Only the leaders are named, as the rest crowd round the origin."""
    found = level.communities
    return level_scene(name, level, eigenvector_space(found, axes), named=found.marked_leaders[:MOST_LEADERS])


def has_names(labels: Sequence[str]) -> bool:
    """False where the labels only count a crowd."""
    return len(labels) <= ALL_NAMED or any(letter.isalpha() for letter in labels[0] + labels[-1])


def worth_naming(found: Communities) -> Ints:
    """The leaders, and then the most influential."""
    leaders = found.marked_leaders[:MOST_LEADERS]
    if not has_names(found.labels):
        return leaders
    others = np.argsort(found.influence_order)[:MOST_NAME_CANDIDATES]
    return np.concatenate([leaders, others[~np.isin(others, leaders)]])


def eigenvector_points(result: Communities, axes: Sequence[int | str]) -> tuple[Floats, list[str]]:
    """Coordinates and titles on the chosen axes, counted from 1. A lone axis is set against its rank."""
    chosen = [axis for axis in map(int, axes) if 1 <= axis <= result.axes.count][:3]
    chosen = chosen or _usual_axes(result)
    spare = [axis for axis in range(1, result.axes.count + 1) if axis not in chosen]
    chosen += spare[: max(0, 2 - len(chosen))]
    points = result.coordinates[:, [axis - 1 for axis in chosen]]
    first = "v1 (centrality)" if result.axes.matrix == "adjacency" else "v1 (influence)"
    first = first if result.method == "cdi" else "v1 (strength)"
    titles = [first if axis == 1 else f"v{axis}" for axis in chosen]
    if len(chosen) == 1:
        ranks = np.argsort(np.argsort(points[:, 0], kind="stable")) + 1
        return np.column_stack([ranks, points]), ["Rank", *titles]
    return points, titles


def _usual_axes(found: Communities) -> list[int]:
    """The paper's 2 and 3. Each adjacency axis is one tract, so there it is all three.

    The other methods have many axes, and one that rests on a few nodes would show only a dot. So they get the
    two along which whole communities lie furthest out.
    """
    if found.axes.count < 3 or found.axes.matrix == "adjacency":
        return [1, 2, 3][: found.axes.count]
    if found.method == "cdi":
        return [2, 3]
    sums = membership(found.community).T @ found.coordinates[:, 1:]
    return (np.sort(np.argsort(-np.abs(sums).sum(axis=0).round(9), kind="stable")[:2]) + 2).tolist()


def eigenvector_space(found: Communities, axes: Sequence[int | str]) -> Space:
    """Each leading community has a dotted line from the origin to its tip."""
    points, titles = eigenvector_points(found, axes)
    space = Space(points, titles, "Eigenvector space", equal_scales=titles[0] != "Rank")
    if not space.equal_scales:
        return space
    trails = [
        Guide(np.outer([0, 1], points[tip])[None], colour, 0.8, dashed=True)
        for tip, colour in zip(found.tips, PALETTE, strict=False)
    ]
    return replace(space, holds=np.zeros((1, len(titles))), guides=trails)
