"""EEG in which nothing is coupled, and what the usual tests find in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from analysis.anatomy.montage import head_positions
from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.eeg.channels import SPARK_CHANNELS
from analysis.eeg.hemispheres import SideParameters, compare_hemispheres
from analysis.eeg.networks import Connectivity
from analysis.eeg.simulated import volume_conducted
from analysis.eeg.sources import eeg_connectivity
from analysis.inference.stepdown import LEVEL
from analysis.io.recordings.recording import Recording
from analysis.spark.nulls import NullComparison

RECORDINGS = 20
NULLS = 199
MODELS = ("random", "distance")
BAND = "alpha"


@dataclass(frozen=True, eq=False)
class Uncoupled:
    """`distances` (mm) and `correlations` are by pair of channels. `tests` are by null model."""

    distances: Floats
    correlations: Floats
    connectivity: Connectivity
    tests: Mapping[str, NullComparison]

    def correlation_network(self) -> Network:
        return Network.from_matrix(squareform(self.correlations.clip(0)), labels=SPARK_CHANNELS)

    def linked_shares(self, limits: Sequence[float]) -> Floats:
        """The share of pairs with a link either way, among those between these `limits` of distance."""
        links = self.connectivity[BAND].adjacency.toarray()
        ranges = np.digitize(self.distances, limits)
        return np.bincount(ranges, squareform(links + links.T) > 0) / np.bincount(ranges)


def uncoupled(seed: int) -> Uncoupled:
    electrodes = head_positions(SPARK_CHANNELS)
    signals = volume_conducted(electrodes, seed)
    found = eeg_connectivity(Recording.from_array(signals, 160, SPARK_CHANNELS, f"Recording {seed}"))
    tests = {
        model: compare_hemispheres(
            found[BAND], parameters=SideParameters(counterparts=NULLS, null_model=model)
        )
        for model in MODELS
    }
    return Uncoupled(pdist(electrodes), 1 - pdist(signals, "correlation"), found, tests)


def false_findings() -> pd.DataFrame:
    """For each recording from 1, whether any index is significant. Columns are (null model, kind of p)."""
    seeds = range(1, RECORDINGS + 1)
    rows = [
        {
            (model, p): bool(test.statistics[p].min() <= LEVEL)
            for model, test in one.tests.items()
            for p in ("p", "Corrected p")
        }
        for one in parallel_map(uncoupled, seeds, "Testing recordings")
    ]
    return pd.DataFrame(rows, index=seeds)
