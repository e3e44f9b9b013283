"""A synthetic brain: curved fibre bundles inside the MNI mask. It stands in for scans, and is no anatomy.

The seed fixes a population's bundles. A subject bends and reweights them. A scan shifts the head a little,
reweights the bundles a little more, and draws its own streamlines.
"""

from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from analysis.anatomy.mni import brain_mask
from analysis.core.arrays import Floats
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.notes import SYNTHETIC, Note
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import listening, report
from analysis.generators.outdegree import seed_parameter
from analysis.generators.voxels import Streamlines, Visits, visits, voxel_graph

BUNDLES_A_SIDE = 40
CROSSING_BUNDLES = 8
POINTS = 8
STRAY_SHARE = 0.2
THINNED_SHARE = 0.75
# Standard deviations. Those of the weights are of their logarithms.
SUBJECT_BEND_MM, SUBJECT_WEIGHT = 4.0, 0.4
SCAN_SHIFT_MM, SCAN_TURN_DEGREES, SCAN_WEIGHT = 0.5, 0.5, 0.1
POINT_NOISE_MM = 0.3


@dataclass(frozen=True)
class BrainParameters(Parameters):
    nodes: int = parameter(
        20_000, "Voxels", "About how many. This sets their size.", low=50, high=1_200_000, step=10_000
    )
    subject: int = parameter(1, "Subject", "Subjects bend and weight the same bundles differently.", low=1)
    scan: int = parameter(1, "Scan", "A subject's scans differ by head position and noise.", low=1)
    seed: int = seed_parameter()
    streamlines: int = parameter(35_000, "Streamlines", low=1_000, high=200_000, step=5_000, advanced=True)
    thinned: bool = parameter(
        False,
        "A quarter fewer voxels",
        "Lose streamlines until a quarter of the voxels are gone, like the CDI paper's subject 113.",
        advanced=True,
    )


@dataclass(frozen=True, eq=False)
class _Bundles:
    """Cubic Bézier curves of four `controls` each, with the spread of their fibres in millimetres."""

    controls: Floats
    spreads: Floats
    weights: Floats

    def varied(self, rng: np.random.Generator, bend: float, weight: float) -> "_Bundles":
        controls = self.controls + rng.normal(0, bend, self.controls.shape)
        return _Bundles(controls, self.spreads, self.weights * rng.lognormal(0, weight, self.weights.size))


def phantom(parameters: BrainParameters) -> Network:
    report("Growing the synthetic fibres")
    seed, subject, scan = parameters.seed, parameters.subject, parameters.scan
    side = _voxel_side(parameters.nodes, parameters.streamlines, seed)
    own = _population(seed).varied(np.random.default_rng([seed, 1, subject]), SUBJECT_BEND_MM, SUBJECT_WEIGHT)
    rng = np.random.default_rng([seed, 2, subject, scan])
    found = visits(_scanned(own.varied(rng, 0, SCAN_WEIGHT), parameters.streamlines, rng), side)
    return voxel_graph(
        _thinned(found) if parameters.thinned else found,
        [
            Note(
                f"Synthetic: made-up fibre bundles in the MNI brain mask, in voxels of {side:g} mm.",
                SYNTHETIC,
            )
        ],
        name=phantom_name(parameters),
        origin=Origin("brain", asdict(parameters)),
    )


def phantom_name(parameters: BrainParameters) -> str:
    title = f"Synthetic brain {parameters.subject}, scan {parameters.scan}"
    title += ", thinned" if parameters.thinned else ""
    return name_with_settings(title, parameters, shown=("subject", "scan", "thinned"))


@cache
def _population(seed: int) -> _Bundles:
    """Bundles start and end near the surface and dip towards the depths, alike in both hemispheres."""
    rng, mask = np.random.default_rng([seed, 0]), brain_mask()
    shell = mask.points((mask.depth > 6) & (mask.depth < 16))
    shell = shell[shell[:, 0] < -8]
    mirror = np.array([-1, 1, 1])
    starts, ends = rng.choice(shell, (2, 50 * BUNDLES_A_SIDE))
    apart = np.linalg.norm(starts - ends, axis=1)
    within = np.stack([starts, ends], axis=1)[(apart > 50) & (apart < 130)][:BUNDLES_A_SIDE]
    across = rng.choice(shell[shell[:, 0] < -25], CROSSING_BUNDLES)[:, None] * [[1, 1, 1], mirror]
    tips = np.concatenate([within, across])
    thirds = np.array([[2, 1], [1, 2]]) / 3 @ tips
    depths = np.sign(thirds[..., :1]) * [22, 0, 0] + [0, -18, 14]
    inner = (
        thirds + rng.uniform(0.1, 0.6, (len(tips), 1, 1)) * (depths - thirds) + rng.normal(0, 7, thirds.shape)
    )
    controls = np.concatenate([tips[:, :1], inner, tips[:, 1:]], axis=1)
    both = np.r_[: len(tips), :BUNDLES_A_SIDE]
    return _Bundles(
        np.concatenate([controls, controls[:BUNDLES_A_SIDE] * mirror]),
        rng.uniform(2, 4, len(tips))[both],
        rng.lognormal(0, 0.5, len(tips))[both],
    )


def _scanned(bundles: _Bundles, count: int, rng: np.random.Generator) -> Streamlines:
    """`count` streamlines in random order. As in tracking, one that leaves the brain is discarded."""
    shift, turn = rng.normal(0, SCAN_SHIFT_MM, 3), rng.normal(0, np.radians(SCAN_TURN_DEGREES), 3)
    kept = np.empty((0, POINTS, 3))
    while len(kept) < count:
        wanted = 100 + int(1.3 * (count - len(kept)))
        strays = rng.binomial(wanted, STRAY_SHARE)
        lines = rng.permutation(
            np.concatenate([_fibres(bundles, wanted - strays, rng), _strays(strays, rng)])
        )
        lines += np.cross(turn, lines) + shift + rng.normal(0, POINT_NOISE_MM, lines.shape)
        kept = np.concatenate([kept, lines[(brain_mask().depth_at(lines) > 0).all(axis=1)]])
    return Streamlines(kept[:count].reshape(-1, 3), np.full(count, POINTS))


def _fibres(bundles: _Bundles, count: int, rng: np.random.Generator) -> Floats:
    """Each follows part of its bundle at an offset of its own, which fans out towards the ends."""
    bundle = rng.choice(bundles.weights.size, count, p=bundles.weights / bundles.weights.sum())
    offsets = rng.normal(0, 1, (count, 1, 3)) + rng.normal(0, 0.35, (count, 4, 3))
    fan = np.array([1.8, 0.8, 0.8, 1.8])[:, None]
    controls = bundles.controls[bundle] + offsets * fan * bundles.spreads[bundle, None, None]
    share = rng.uniform(0.25, 0.65, (count, 1))
    t = rng.uniform(0, 1 - share) + share * np.linspace(0, 1, POINTS)
    return np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], axis=2) @ controls


def _strays(count: int, rng: np.random.Generator) -> Floats:
    """Short false streamlines, anywhere in the brain."""
    mask = brain_mask()
    starts = rng.choice(mask.points(mask.depth > 0), count)[:, None] + rng.uniform(-1, 1, (count, 1, 3))
    steps = rng.normal(0, 2, (count, 1, 3)) + rng.normal(0, 0.7, (count, POINTS, 3))
    return starts + steps.cumsum(axis=1)


@cache
def _voxel_side(nodes: int, streamlines: int, seed: int) -> float:
    """The size at which the population's own brain has about `nodes` voxels. All its scans share it."""
    lines = _scanned(_population(seed), streamlines, np.random.default_rng([seed, 3]))
    side = (1.5e6 / nodes) ** (1 / 3)
    with listening(None):
        for _ in range(8):
            ratio = len(visits(lines, side).voxels) / nodes
            side *= ratio ** (1 / 2.3)
            if abs(ratio - 1) < 0.1:
                break
    return round(side, 2 if side < 2 else 1)


def _thinned(found: Visits) -> Visits:
    by_voxel = found.incidence.tocsc()
    first_visits = by_voxel.indices[by_voxel.indptr[:-1]]
    return found.of_streamlines(slice(int(np.quantile(first_visits, THINNED_SHARE)) + 1))
