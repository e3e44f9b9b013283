"""A synthetic functional connectome: regions whose signals correlate, most of all within a system."""

from dataclasses import asdict, dataclass

import numpy as np
from scipy.spatial.distance import cdist

from analysis.core.errors import UserError
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.parameters import Parameters, parameter
from analysis.generators.outdegree import seed_parameter

SAMPLES = 300
MIDDLE, RADII = np.array([0, -17, 5]), np.array([64, 82, 66])
"""Of the half ellipsoid that stands for the cortex, in MNI millimetres."""


@dataclass(frozen=True)
class ConnectomeParameters(Parameters):
    nodes: int = parameter(
        90, "Regions", "An even number: half go to each side.", low=20, high=2_000, step=10
    )
    systems: int = parameter(5, "Systems", "Each lies on both sides.", low=1, high=10)
    density: float = parameter(
        1.0,
        "Density",
        "The share of pairs that keep their link, strongest first.",
        low=0.01,
        high=1,
        step=0.05,
    )
    seed: int = seed_parameter()

    def check(self) -> None:
        if self.nodes % 2:
            raise UserError(f"Two equal hemispheres need an even number of regions, not {self.nodes:,}.")


def connectome(parameters: ConnectomeParameters) -> Network:
    """Each region's signal is its system's, one that the whole brain shares, and noise.

    Weights are the positive correlations. The attribute "system" has the planted groups.
    """
    rng, half = np.random.default_rng(parameters.seed), parameters.nodes // 2
    # Golden-ratio steps spread the regions evenly over the right half of a dome.
    out = 0.1 + 0.9 * (np.arange(half) + 0.5) / half
    angle = np.pi * (np.arange(half) * (np.sqrt(5) - 1) / 2 % 1)
    right = np.column_stack([out, *np.sqrt(1 - out**2) * [np.cos(angle), np.sin(angle)]]) * RADII
    centres = right[np.linspace(0, half, parameters.systems, endpoint=False, dtype=int)]
    system = np.tile(cdist(right, centres).argmin(axis=1), 2)
    own, shared = rng.uniform(0.3, 1, (2, parameters.nodes, 1))
    signals = own * rng.normal(size=(parameters.systems, SAMPLES))[system] + shared * rng.normal(size=SAMPLES)
    weights = np.triu(np.corrcoef(signals + rng.normal(size=signals.shape)), 1)
    least = np.quantile(weights[np.triu_indices_from(weights, 1)], 1 - parameters.density)
    weights[weights < max(least, 0)] = 0
    return Network.from_matrix(
        weights + weights.T,
        labels=[f"{side}_{number + 1}" for side in "LR" for number in range(half)],
        positions=np.vstack([right * [-1, 1, 1], right]) + MIDDLE,
        attributes={"system": np.array(list("ABCDEFGHIJ"))[system]},
        name=name_with_settings("Synthetic connectome", parameters),
        origin=Origin("connectome", asdict(parameters)),
    )
