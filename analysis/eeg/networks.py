"""The result that recordings and finished matrices both lead to: one network a band."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from analysis.anatomy.montage import head_positions, scalp_positions
from analysis.core.arrays import Floats, Numbers
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import listed
from analysis.eeg.epochs import Screening
from analysis.eeg.reliability import Reliability

LONE_MATRIX = "matrix"


@dataclass(frozen=True, eq=False)
class Steps:
    """What each step did to a recording.

    The file had `recorded_channels` at `recorded_rate` Hz. They were analysed at `rate` Hz, between the two
    `edges` in Hz. `screening` says what became of each epoch. The model has `order` lags, and was fitted to
    `samples` samples. `criteria` is AIC from order 1 up, and `roots` are the model's complex roots. The
    phase-lag index has no model, and so no `order`.
    """

    recorded_channels: int
    recorded_rate: float
    rate: float
    edges: tuple[float, float]
    screening: Screening
    criteria: Floats = field(default_factory=lambda: np.empty(0))
    order: int | None = None
    samples: int = 0
    roots: Numbers = field(default_factory=lambda: np.empty(0))

    @property
    def largest_root(self) -> float | None:
        """The largest modulus among the `roots`. The model is stable if this is below 1."""
        return float(np.abs(self.roots).max()) if self.roots.size else None


@dataclass(frozen=True, eq=False)
class Connectivity:
    """The networks of the recording called `name`. Index it by a band's name, in any letter case.

    `networks` is keyed by band, and in each an edge goes from the driver. `quantity` names the weights.
    `scalp` is channel × 2: places in a head of radius 1 with the nose up, or NaN. `steps` says what was done
    to the signals, `reliability` how well their halves agree in each band, and `notes` what to know. A
    finished matrix has no `steps` and no `reliability`.
    """

    name: str
    networks: Mapping[str, Network]
    scalp: Floats
    quantity: str
    notes: tuple[str, ...]
    steps: Steps | None = None
    reliability: Mapping[str, Reliability] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        name: str,
        labels: Sequence[str],
        matrices: Mapping[str, Any],
        quantity: str,
        notes: Sequence[str],
        steps: Steps | None = None,
        *,
        directed: bool = True,
    ) -> "Connectivity":
        """From a channel × channel matrix for each band, with the electrodes placed by their `labels`."""
        positions = head_positions(labels)
        placed = None if np.isnan(positions).all() else positions
        build = partial(Network.from_matrix, labels=labels, directed=directed, meaning="drives", notes=notes)
        networks = {
            band: build(matrix, name=f"{name}, {band}", positions=placed) for band, matrix in matrices.items()
        }
        return cls(name, networks, scalp_positions(labels), quantity, tuple(notes), steps)

    def renamed(self, name: str) -> "Connectivity":
        """A copy under this `name`, which its networks take too."""
        networks = {
            band: network.with_details(name=name + network.name.removeprefix(self.name))
            for band, network in self.networks.items()
        }
        return replace(self, name=name, networks=networks)

    @property
    def labels(self) -> tuple[str, ...]:
        """The channels, in the order of the networks' nodes."""
        return next(iter(self.networks.values())).labels

    def band_for(self, band: str) -> str | None:
        """Its own name for this `band`, or None. A lone finished matrix stands for any band."""
        if self.steps is None and list(self.networks) == [LONE_MATRIX]:
            return LONE_MATRIX
        return next((name for name in self.networks if name.casefold() == band.casefold()), None)

    def reliability_in(self, band: str) -> Reliability | None:
        """That of this `band`, or None for a finished matrix."""
        return self.reliability.get(self.band_for(band) or band)

    def __getitem__(self, band: str) -> Network:
        if (name := self.band_for(band)) is None:
            raise UserError(f"{self.name} has no band “{band}”. It has: {listed(list(self.networks), 8)}.")
        return self.networks[name]
