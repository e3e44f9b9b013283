"""Summaries of scans, on disk. A graph is in memory only while it is summarised or compared."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from analysis.anatomy.hemispheres import side_warnings
from analysis.anatomy.voxel_grids import grid_of, voxel_sides
from analysis.brain.mapping import has_3d_positions, is_synthetic, largest_entries
from analysis.brain.matching import Cores, Keys, voxel_keys
from analysis.brain.measures import CompareParameters
from analysis.brain.scans import Scan
from analysis.communities.bisection import spectral_bisection
from analysis.communities.cdi import communities_on
from analysis.core.arrays import Floats, Sparse
from analysis.core.cache import Cache
from analysis.core.errors import UserError
from analysis.core.network import Network, numbered
from analysis.core.notes import MEANING_ASSUMED, code_of
from analysis.core.versions import digest
from analysis.spectra.axes import eigenvector_axes

MOST_REGIONS_BY_ROW = 5_000
Part: TypeAlias = Literal["nodes", "axes", "bisection", "edges"]
Arrays: TypeAlias = dict[str, Any]


def read_arrays(cache: Cache, key: str) -> Arrays:
    """The arrays under `key`. They are not kept in memory, as a cohort's would not fit."""
    try:
        return cache.read(key, keep_in_memory=False)[0]
    except UserError:
        raise UserError(
            f"A scan's summary is missing from {cache.folder}. Run this again. On a cluster, every worker "
            "must see that folder, and the scans, at the same paths."
        ) from None


@dataclass(frozen=True)
class Summary:
    """Where the parts of one scan's summary are. In each part, the nodes are in the order of their keys."""

    name: str
    identity: str
    parameters: CompareParameters
    cache: Cache
    sources: Collection[str]

    def key(self, part: Part) -> str:
        given = self.parameters
        settings = {"axes": (given.eigenvectors, given.matrix), "bisection": (given.threshold, given.matrix)}
        return digest(part, self.identity, settings.get(part))

    def lacks(self, parts: Collection[Part]) -> list[Part]:
        every: list[Part] = ["nodes", *parts]
        return [part for part in dict.fromkeys(every) if self.key(part) not in self.cache]

    def open(self) -> "OpenSummary":
        return OpenSummary(self)


class OpenSummary:
    """Reads each part on first use, and holds it for as long as this object lives."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self._parts: dict[Part, Arrays] = {}
        self._cores: dict[str, Cores] = {}

    def __getitem__(self, part: Part) -> Arrays:
        if part not in self._parts:
            self._parts[part] = read_arrays(self.summary.cache, self.summary.key(part))
        return self._parts[part]

    def cores(self, measure: str) -> Cores:
        """The cores that a matching measure compares."""
        if measure not in self._cores:
            nodes, part = self["nodes"], self["bisection" if measure == "bisection" else "axes"]
            kept = part[f"entry {measure}"] > self.summary.parameters.threshold
            self._cores[measure] = Cores(nodes["keys"][kept], part[f"community {measure}"][kept])
        return self._cores[measure]

    def positions(self, cores: Cores) -> Floats:
        return self["nodes"]["positions"][np.searchsorted(self["nodes"]["keys"], cores.keys)]

    @property
    def axes(self) -> tuple[Keys, Floats]:
        return self["nodes"]["keys"], self["axes"]["basis"]

    @property
    def edges(self) -> tuple[Keys, Sparse]:
        """An undirected network has its upper triangle only."""
        keys, edges = self["nodes"]["keys"], self["edges"]
        parts = (edges["weights"], edges["indices"], edges["indptr"])
        return keys, sparse.csr_array(parts, (keys.size, keys.size))


def summarise(task: tuple[Scan, Summary, Sequence[Part]]) -> None:
    scan, summary, parts = task
    network = scan.load()
    keys, sides = _keys(network, scan.name)
    order = np.argsort(keys)
    for part in parts:
        if part == "nodes":
            arrays = _nodes(network, keys, sides, order)
        elif part == "edges":
            arrays = _edges(network, order)
        else:
            by_node = (_axes if part == "axes" else _bisection)(network, summary.parameters)
            arrays = {name: values[order] for name, values in by_node.items()}
        summary.cache.write(summary.key(part), arrays, summary.sources)


def _keys(network: Network, name: str) -> tuple[Keys, Floats]:
    """Each node's key, and the voxels' sides, which are 0 for an atlas graph."""
    grid = grid_of(network)
    if grid:
        assert network.positions is not None
        sides = voxel_sides(grid)
        # A quarter, so that centres at whole and at half multiples of the side are both far from a boundary.
        keys = voxel_keys(np.floor(network.positions / sides + 0.26).astype(np.int64))
        if np.unique(keys).size == keys.size:
            return keys, sides
    is_numbered = network.labels == tuple(numbered(network.node_count))
    if is_numbered and network.node_count > MOST_REGIONS_BY_ROW and has_3d_positions(network):
        raise UserError(
            f"The {network.node_count:,} nodes of {name} have no names, and are not on an upright grid of "
            "voxels, so they can't be aligned with another scan's. Give them labels in a node file."
        )
    return np.array(network.labels), np.zeros(3)


def _nodes(network: Network, keys: Keys, sides: Floats, order: Any) -> Arrays:
    positions = network.positions if has_3d_positions(network) else None
    return {
        "keys": keys[order],
        "positions": np.float32(np.full((keys.size, 3), np.nan) if positions is None else positions[order]),
        "sides": sides,
        "directed": network.directed,
        "synthetic": is_synthetic(network),
        "notes": np.array(
            [*side_warnings(network), *(n for n in network.notes if code_of(n) == MEANING_ASSUMED)], dtype=str
        ),
    }


def _axes(network: Network, parameters: CompareParameters) -> Arrays:
    axes = eigenvector_axes(network, parameters.matrix, max(3, parameters.eigenvectors))
    arrays: Arrays = {"basis": np.linalg.qr(axes.coordinates[:, : parameters.eigenvectors])[0]}
    for measure, count in (("matching", parameters.eigenvectors), ("matching-3", 3)):
        found = communities_on(network, axes, count)
        arrays |= {
            f"community {measure}": np.int32(found.community),
            f"entry {measure}": largest_entries(found),
        }
    return arrays


def _bisection(network: Network, parameters: CompareParameters) -> Arrays:
    found = spectral_bisection(network, matrix=parameters.matrix, threshold=parameters.threshold)
    return {"community bisection": np.int32(found.community), "entry bisection": found.entry}


def _edges(network: Network, order: Any) -> Arrays:
    matrix = network.adjacency if (np.diff(order) > 0).all() else network.adjacency[order][:, order]
    matrix = matrix if network.directed else sparse.triu(matrix, format="csr")
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    single = matrix.data.astype(np.float32)  # streamline counts fit, at half the disk
    weights = single if (single == matrix.data).all() else matrix.data
    return {"weights": weights, "indices": matrix.indices, "indptr": matrix.indptr}
