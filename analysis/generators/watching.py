"""Who watches whom in a group of animals: the k nearest, all within a radius, or Delaunay neighbours."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial import Delaunay, KDTree

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network
from analysis.core.parameters import Parameters, parameter

RULES = {"nearest": "Its k nearest", "radius": "All within a radius", "delaunay": "Its Delaunay neighbours"}
MOST_LOOKED_AT = 1_024
"""An animal with a blind angle looks for its k among this many of the nearest, or 8 k if that is more."""


def rule_parameter(default: str | None = "nearest", *, advanced: bool = False) -> Any:
    about = "Delaunay neighbours are those whose Voronoi cells touch."
    return parameter(default, "Each watches", about, choices=RULES, advanced=advanced)


def radius_parameter() -> Any:
    about = (
        "For the radius rule, in the positions' units. By default, the usual distance to the k-th nearest."
    )
    return parameter(None, "Radius", about, low=1e-12, step=0.05, advanced=True, unset="From k")


def blind_angle_parameter(default: float | None = 0.0, *, advanced: bool = False) -> Any:
    about = "The width of the cone behind an animal in which it sees nobody."
    return parameter(default, "Blind angle, degrees", about, low=0, high=300, step=30, advanced=advanced)


@dataclass(frozen=True)
class Watching(Parameters):
    """An interaction rule: "nearest", "radius" or "delaunay", with a blind angle in degrees."""

    k: int = parameter(7, "Neighbours k", "How many of its nearest each animal watches.", low=1)
    rule: str = rule_parameter()
    radius: float | None = radius_parameter()
    blind_angle: float = blind_angle_parameter()

    def check(self) -> None:
        if self.radius and self.rule != "radius":
            raise UserError(f"A radius is for the rule “radius”, and the rule is “{self.rule}”.")

    @classmethod
    def of(cls, settings: object, **changes: Any) -> "Watching":
        """The rule among a form's parameters, which may keep a radius from an earlier choice."""
        given = {name: value for name, value in (vars(settings) | changes).items() if value is not None}
        return cls.from_mapping(given if given.get("rule") == "radius" else given | {"radius": None})

    @property
    def is_mutual(self) -> bool:
        """Whether an animal is watched by all that it watches, so that everyone has the same influence."""
        return self.rule != "nearest" and not self.blind_angle

    def fitted(self, frames: Iterable[Floats]) -> "Watching":
        """With its radius set, if it needs one: the median distance to the k-th nearest, in these frames."""
        if self.rule != "radius" or self.radius:
            return self
        reaches = [KDTree(own).query(own, [min(self.k + 1, len(own))])[0] for own in frames if len(own) > 1]
        # Rounded up, or on a lattice it could fall just short of every neighbour.
        return replace(self, radius=max(float(f"{1.001 * np.median(np.vstack(reaches or [1])):.4g}"), 1e-12))

    def links(self, positions: Floats, headings: Floats | None = None) -> Sparse:
        """Entry [i, j] is 1 where i watches j. An animal whose heading is unknown, or NaN, sees all round."""
        size, sight = len(positions), _Sight(positions, headings, self.blind_angle)
        if size < 2:
            return sparse.csr_array((size, size))
        if self.rule == "nearest":
            watchers, watched = nearest_pairs(positions, min(self.k, size - 1), sight)
        else:
            radius = self.fitted([positions]).radius or 0
            watchers, watched = _within(positions, radius) if self.rule == "radius" else _delaunay(positions)
            is_seen = sight.sees(watchers, watched)
            watchers, watched = watchers[is_seen], watched[is_seen]
        return sparse.csr_array((np.ones(watchers.size), (watchers, watched)), shape=(size, size))

    def network(
        self, positions: Floats, headings: Floats | None = None, weight: float = 1.0, **details: Any
    ) -> Network:
        """The directed network of `links`. `details` are its other fields, such as labels."""
        links = weight * self.links(positions, headings)
        return Network.from_matrix(links, directed=True, positions=positions, **details)

    def __str__(self) -> str:
        radius = f"radius {self.radius:g}" if self.radius else f"radius for k = {self.k}"
        rule = {"nearest": f"k = {self.k}", "radius": radius, "delaunay": "Delaunay"}[self.rule]
        return rule + (f", blind angle {self.blind_angle:g}°" if self.blind_angle else "")


@dataclass(frozen=True, eq=False)
class _Sight:
    positions: Floats
    headings: Floats | None = None
    blind_angle: float = 0.0

    def sees(self, watchers: Ints, others: Ints) -> Bools:
        """Among coincident points, a point's own index need not come first, so it is left out here."""
        is_other = watchers != others
        if self.headings is None or not self.blind_angle:
            return is_other
        offsets = self.positions[others] - self.positions[watchers]
        ahead = np.einsum("...i,...i->...", offsets, self.headings[watchers])
        edge = np.cos(np.radians(self.blind_angle / 2)) * np.linalg.norm(offsets, axis=-1)
        return is_other & ~(-ahead > edge)


def nearest_pairs(points: Floats, k: ArrayLike, sight: _Sight | None = None) -> tuple[Ints, Ints]:
    """Each point, and each of the `k` nearest that it sees. `k` is one number, or one a point."""
    size, sight, tree = len(points), sight or _Sight(points), KDTree(points)
    wanted, looking, found = np.broadcast_to(np.asarray(k), size), np.arange(size), []
    check_size(size, int(wanted.sum()))
    most = min(size, max(MOST_LOOKED_AT, 8 * int(wanted.max())))
    count = min(int(wanted.max()) * (2 if sight.blind_angle else 1) + 1, most)
    while looking.size:
        nearest = tree.query(points[looking], k=count)[1]
        is_seen = sight.sees(looking[:, None], nearest)
        places = np.cumsum(is_seen, axis=1)
        is_done = (places[:, -1] >= wanted[looking]) | (count == most)
        chosen = is_seen & (places <= wanted[looking, None]) & is_done[:, None]
        found.append((looking[np.nonzero(chosen)[0]], nearest[chosen]))
        looking, count = looking[~is_done], min(4 * count, most)
    watchers, watched = map(np.concatenate, zip(*found, strict=True))
    return watchers, watched


def _within(points: Floats, radius: float) -> tuple[Ints, Ints]:
    tree, size = KDTree(points), len(points)
    if size > 2_000:  # a sample tells whether the pairs would fill the memory
        sample = points[:: size // 200]
        check_size(size, int(size * tree.query_ball_point(sample, radius, return_length=True).mean()))
    pairs = tree.query_pairs(radius, output_type="ndarray")
    return pairs.ravel(), pairs[:, ::-1].ravel()


def _delaunay(points: Floats) -> tuple[Ints, Ints]:
    """In as many dimensions as the points span. Qhull's joggle gives coincident points neighbours too."""
    turned, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    spanned = (turned * spreads)[:, spreads > 1e-9 * spreads[0]]
    size, dimensions = spanned.shape
    if size <= dimensions + 1 or not dimensions:
        return nearest_pairs(points, min(size - 1, 3))
    if dimensions == 1:
        order = np.argsort(spanned[:, 0], kind="stable")
        return np.append(order[:-1], order[1:]), np.append(order[1:], order[:-1])
    starts, watched = Delaunay(spanned, qhull_options="QJ").vertex_neighbor_vertices
    return np.repeat(np.arange(size), np.diff(starts)), watched
