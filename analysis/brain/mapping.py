"""A connectome's communities with all that drawing them needs, so that a page never loads its edges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from analysis.anatomy.hemispheres import side_warnings
from analysis.anatomy.mni import BRAIN_CORNERS
from analysis.anatomy.region_names import yeo_columns
from analysis.anatomy.surfaces import Anatomy, anatomy_for
from analysis.anatomy.voxel_grids import grid_around, grid_of, voxel_indices, voxel_sides
from analysis.brain.cortex import Cortex, paint_cortex, regions_by_number
from analysis.brain.slices import Lattice
from analysis.communities.levels import Level, level_of
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.result import Communities
from analysis.communities.survey import Survey
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.node_table import Column
from analysis.core.notes import SYNTHETIC, code_of
from analysis.core.progress import report
from analysis.io.nifti import LabelImage, read_label_image

STRONGEST_EDGES = 2_000
BALL_RADIUS_MM = 5


@dataclass(frozen=True, eq=False)
class BrainMap:
    """`nodes` is the network with only its strongest edges, or with none if it is a voxel graph."""

    nodes: Network
    edge_count: int
    communities: Communities
    anatomy: Anatomy
    warnings: tuple[str, ...]
    cortex: Cortex | None = None

    @property
    def positions(self) -> Floats:
        assert self.nodes.positions is not None
        return self.nodes.positions

    @property
    def is_synthetic(self) -> bool:
        return is_synthetic(self.nodes)

    @cached_property
    def entry(self) -> Floats:
        return largest_entries(self.communities)

    @property
    def opening_point(self) -> Floats:
        """The first leader or, where none leads, the node furthest out in eigenvector space."""
        return self.positions[[*self.communities.marked_leaders, self.communities.distance.argmax()][0]]

    @cached_property
    def lattice(self) -> Lattice:
        """For a voxel graph."""
        assert self.nodes.grid
        frame = BRAIN_CORNERS if self.anatomy.is_mni else np.empty((0, 3))
        return Lattice.of(self.positions, voxel_sides(self.nodes.grid), frame)


@dataclass(frozen=True, eq=False)
class BrainLevel(Level):
    brain: BrainMap


def brain_level(
    network: Network, brain: BrainMap, known: Sequence[Column], parameters: CommunityParameters
) -> BrainLevel:
    """As `level_of`, from what `map_brain` found."""
    count = parameters.eigenvectors or brain.communities.axes.count
    if brain.cortex:  # an annotation names the rows of a bare matrix
        known = list({column.key: column for column in (*yeo_columns([brain.cortex.names]), *known)}.values())
    level = level_of(network, Survey({count: brain.communities}, count, brain.positions), known, parameters)
    return BrainLevel(**vars(level), brain=replace(brain, communities=level.communities))


def write_community_image(path: Path, level: BrainLevel, threshold: float | None, atlas: Path | None) -> None:
    """With a `threshold`, only the cores."""
    community = level.communities.community
    labels = community if threshold is None else np.where(level.brain.entry > threshold, community, 0)
    path.write_bytes(community_image(level.brain.nodes, labels, atlas).to_bytes())


def largest_entries(communities: Communities) -> Floats:
    """Each node's largest entry on any axis, in absolute value. Above a threshold, it is in the core."""
    return np.abs(communities.coordinates).max(axis=1)


def is_synthetic(network: Network) -> bool:
    """A phantom that was saved and read again has a file as its origin, but keeps its note."""
    return any(code_of(note) == SYNTHETIC for note in network.notes)


def has_3d_positions(network: Network) -> bool:
    points = network.positions
    return points is not None and points.shape[1] == 3 and bool(np.isfinite(points).all(axis=1).any())


def require_3d_positions(network: Network) -> None:
    if not has_3d_positions(network):
        raise UserError(
            f"{network.name} has no 3D positions. Drop its atlas on the Connectome page. "
            "Or add a node file to it: a table with x, y and z, a BrainNet .node file or a NIfTI label image."
        )


def placed(network: Network, cortex: Cortex | None) -> Network:
    """With any voxel grid, and with its regions' centres if it has no positions of its own."""
    if cortex and not has_3d_positions(network):
        network = network.with_details(positions=cortex.centres)
    require_3d_positions(network)
    return network.with_details(grid=grid_of(network))


def try_atlas(network: Network, atlas: Sequence[Path]) -> Cortex | str | None:
    """The cortex or, for a network that can be drawn without it, why there is none. Voxels need no atlas."""
    try:
        return None if grid_of(network) else paint_cortex(network, atlas)
    except UserError as refusal:
        if has_3d_positions(network):
            return f"The cortex is not painted. {refusal}"
        raise


def map_brain(
    network: Network,
    parameters: CommunityParameters,
    outline: str | None = None,
    cortex: Cortex | str | None = None,
) -> BrainMap:
    """Find the communities, and what they are drawn inside.

    `outline` is as for `anatomy_for`, and `cortex` from `try_atlas`. It places nodes that have no positions.
    """
    if isinstance(cortex, Cortex) and not has_3d_positions(network):
        cortex = replace(cortex, notes=(*cortex.notes, "Each node is drawn at the centre of its region."))
    network = placed(network, cortex if isinstance(cortex, Cortex) else None)
    brain = map_communities(network, find_communities(network, **vars(parameters)), outline)
    if isinstance(cortex, Cortex):
        return replace(brain, cortex=cortex, warnings=brain.warnings + cortex.warnings)
    return replace(brain, warnings=(*brain.warnings, cortex)) if cortex else brain


def map_communities(network: Network, communities: Communities, outline: str | None = None) -> BrainMap:
    report("Finding the outline")
    assert network.positions is not None
    return BrainMap(
        replace(network, adjacency=_strongest(network), incidence=None),
        network.edge_count,
        communities,
        anatomy_for(network.positions, outline),
        tuple(side_warnings(network)),
    )


def _strongest(network: Network) -> Sparse:
    if network.grid:
        return sparse.csr_array(network.adjacency.shape)
    sources, targets, weights = network.edges()
    kept = np.argsort(-weights, kind="stable")[:STRONGEST_EDGES]
    matrix = sparse.csr_array((weights[kept], (sources[kept], targets[kept])), network.adjacency.shape)
    return matrix if network.directed else matrix + matrix.T


def community_image(network: Network, community: Ints, atlas: Path | str | None = None) -> LabelImage:
    """A NIfTI label image of a brain's communities.

    `community` has one whole number for each node of `network`, and 0 for none. A voxel graph's node fills
    its voxel. Another node fills its region of `atlas`, the path of a NIfTI label image, or without one a
    ball of 5 mm radius round its position.

    Returns a `LabelImage`, whose `to_bytes` gives the file.
    """
    if grid := grid_of(network):
        assert network.positions is not None
        values = np.zeros(grid.shape, dtype=np.int32)
        values[tuple(voxel_indices(grid.affine, network.positions).T)] = community
        return LabelImage(values, np.array(grid.affine))
    return _painted_atlas(network, community, Path(atlas)) if atlas else _balls(network, community)


def _painted_atlas(network: Network, community: Ints, atlas: Path) -> LabelImage:
    image = read_label_image(atlas)
    regions, region = np.unique(image.values, return_inverse=True)
    own, _ = regions_by_number(network, regions[regions > 0], atlas.name)
    painted = np.zeros(regions.size, dtype=np.int32)
    painted[own + (regions[0] == 0)] = community
    return replace(image, values=painted[region])


def _balls(network: Network, community: Ints) -> LabelImage:
    if not has_3d_positions(network):
        raise UserError(f"{network.name} has no 3D positions, so it has no place in an image.")
    assert network.positions is not None
    placed = np.isfinite(network.positions).all(axis=1)
    points = network.positions[placed]
    if (span := np.ptp(points, axis=0).max()) > 400:
        raise UserError(f"The nodes span {span:,.0f} units, so they are not a brain's millimetres.")
    grid = grid_around(np.vstack([points - BALL_RADIUS_MM, points + BALL_RADIUS_MM]), np.full(3, 2.0))
    affine = np.array(grid.affine)
    centres = np.indices(grid.shape).reshape(3, -1).T @ affine[:3, :3] + affine[:3, 3]
    nearest = KDTree(points).query(centres, distance_upper_bound=BALL_RADIUS_MM)[1]
    return LabelImage(np.append(community[placed], 0)[nearest].reshape(grid.shape), affine)
