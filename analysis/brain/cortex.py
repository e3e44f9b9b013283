"""Matching an atlas's regions to a network's nodes, so that the nodes can be painted on the cortex."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.anatomy.hemispheres import LEFT, MIDLINE_MM, NEITHER, RIGHT, hemisphere_groups, word_side
from analysis.anatomy.region_names import bare_name, node_names, yeo_networks
from analysis.anatomy.surfaces import HEMISPHERE_VERTICES, fits_mni
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, numbered
from analysis.core.progress import report
from analysis.core.text import counted, listed
from analysis.io.atlases import Atlas, read_atlas
from analysis.io.nifti import ATLAS_VALUE

FAR_MM = 25
"""Two estimates of a region's centre are nearer than this, and two regions taken at random are not."""


@dataclass(frozen=True, eq=False)
class Cortex:
    """`nodes` has a node, or −1, for each vertex of `fsaverage`. `centres` and any `names` are by node."""

    nodes: Ints
    centres: Floats
    names: Sequence[str]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def paint_cortex(network: Network, paths: Sequence[Path]) -> Cortex:
    """`paths` are as for `read_atlas`. An atlas that is not this network's is refused."""
    report("Reading the atlas")
    atlas = read_atlas(paths)
    sides = _node_sides(network)
    if atlas.names and any(letter.isalpha() for names in node_names(network) for letter in names[0]):
        regions, how = _regions_by_name(network, atlas, sides), "by name and hemisphere"
    elif atlas.names:
        _check_size(network, atlas.numbers, atlas.title)
        regions, how = _in_order(network), "in order, left then right, as the nodes have no names"
    else:
        regions, how = regions_by_number(network, atlas.numbers, atlas.title)
    matched = np.flatnonzero(regions >= 0)
    node_of = dict(zip(atlas.numbers[regions[matched]].tolist(), matched.tolist(), strict=True))
    nodes = np.array([node_of.get(number, -1) for number in atlas.vertices.tolist()])
    centres = np.vstack([atlas.centres, np.full(3, np.nan)])[regions]

    notes = [f"Regions of {atlas.title} were matched to nodes {how}."]
    if unpainted := [network.labels[node] for node in np.setdiff1d(np.arange(regions.size), nodes)]:
        notes.append(
            f"{counted(len(unpainted), 'node is', 'nodes are')} not on the cortex: {listed(unpainted)}."
        )
    names = atlas.names or atlas.numbers.astype(str).tolist()
    if spare := [names[region] for region in np.setdiff1d(np.arange(len(names)), regions)]:
        notes.append(f"{counted(len(spare), 'region has', 'regions have')} no node: {listed(spare)}.")
    warnings = _side_warnings(network, sides, centres, atlas.title) + _distance_warnings(network, centres)
    if not any(sides):
        notes.append("The nodes have no sides in their names and no MNI positions to check that against.")
    elif not warnings:
        notes.append("Their hemispheres agree.")
    own = [atlas.names[region] if region >= 0 else "" for region in regions] if atlas.names else []
    return Cortex(nodes, centres, own, tuple(notes), tuple(warnings))


def regions_by_number(network: Network, numbers: Ints, title: str) -> tuple[Ints, str]:
    """Each node's place in `numbers`, and words on how that was found."""
    place = {str(number): region for region, number in enumerate(numbers.tolist())}
    if (values := network.attributes.get(ATLAS_VALUE)) is not None and np.isin(values, numbers).all():
        return np.searchsorted(numbers, values), f"by the column “{ATLAS_VALUE}”"
    # Nodes that are only counted, as a matrix's rows are, would be found in any larger atlas.
    is_counted = set(network.labels) == set(numbered(network.node_count))
    if set(network.labels) <= place.keys() and (not is_counted or numbers.size == network.node_count):
        return np.array([place[label] for label in network.labels]), "by number"
    _check_size(network, numbers, title)
    regions = _in_order(network)
    return regions, f"in ascending order: {numbers[0]} is {network.labels[regions.argmin()]}"


def _in_order(network: Network) -> Ints:
    """An edge list's numbered nodes may come in any order."""
    if all(label.isdecimal() for label in network.labels):
        return np.argsort(np.argsort([float(label) for label in network.labels]))
    return np.arange(network.node_count)


def _check_size(network: Network, numbers: Ints, title: str) -> None:
    if numbers.size != network.node_count:
        raise UserError(
            f"There are {counted(numbers.size, 'region')} in {title}, and "
            f"{counted(network.node_count, 'node')} in {network.name}. Give the atlas that it was made with."
        )


def _regions_by_name(network: Network, atlas: Atlas, sides: Sequence[str]) -> Ints:
    """−1 for a node that has no region. Subcortical nodes have none, so some may be left over."""
    on_right = np.isin(atlas.numbers, atlas.vertices[HEMISPHERE_VERTICES:])
    keys = zip(np.where(on_right, RIGHT, LEFT).tolist(), map(bare_name, atlas.names), strict=True)
    place = {key: region for region, key in enumerate(keys)}
    tries = [
        ([place.get(key, -1) for key in zip(sides, map(bare_name, names), strict=True)], names)
        for names in node_names(network)
    ]
    regions, names = min(tries, key=lambda one: one[0].count(-1))
    found = Counter(region for region in regions if region >= 0)
    # Schaefer's atlases come in hundreds, and a smaller one's names mean other parcels in a larger one.
    hundreds = {round(sum(map(bool, yeo_networks(each))) / 100) for each in (names, atlas.names)}
    if len(found) < max(0.8 * len(atlas.names), 0.5 * len(regions)) or len(hundreds) > 1:
        raise UserError(
            f"The {counted(len(atlas.names), 'region')} in {atlas.title} ({listed(atlas.names, 2)}) are not "
            f"the {counted(len(regions), 'node')} in {network.name} ({listed(names, 2)}): {len(found):,} "
            "agree in name and hemisphere. Give the atlas that it was made with."
        )
    if shared := [network.labels[node] for node, region in enumerate(regions) if found[region] > 1]:
        raise UserError(f"Several nodes name the same region of {atlas.title}: {listed(shared)}.")
    return np.array(regions)


def _node_sides(network: Network) -> list[str]:
    for names in node_names(network):
        sides = [word_side(name) or NEITHER for name in names]
        if 2 * sides.count(NEITHER) <= len(sides):
            return sides
    with suppress(UserError):
        return hemisphere_groups(network).tolist()
    return [NEITHER] * network.node_count


def _side_warnings(network: Network, sides: Sequence[str], centres: Floats, title: str) -> list[str]:
    """A few crossed nodes may be slips in their names. Many mean that the order is another."""
    wrong = np.select([centres[:, 0] > MIDLINE_MM, centres[:, 0] < -MIDLINE_MM], [LEFT, RIGHT], "neither")
    crossed = [network.labels[node] for node in np.flatnonzero(wrong == np.array(sides))]
    words = (
        f"{counted(len(crossed), 'node')} would be in the wrong hemisphere in {title}: {listed(crossed, 3)}."
    )
    if len(crossed) > 0.1 * network.node_count:
        raise UserError(f"{words} Its regions must be in the order of the nodes.")
    return [f"Warning: {words} Nothing was flipped."] if crossed else []


def _distance_warnings(network: Network, centres: Floats) -> list[str]:
    if network.positions is None or network.positions.shape != centres.shape:
        return []
    apart = np.linalg.norm(network.positions - centres, axis=1)
    known = np.isfinite(apart)
    if not known.any() or not fits_mni(network.positions[known]) or np.median(apart[known]) < FAR_MM:
        return []
    far = f"{np.median(apart[known]):.0f} mm"
    return [f"Warning: the nodes typically lie {far} from their regions. Check the atlas and its order."]
