"""Whether a finding depends on the density threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from analysis.spark.groups import GroupParameters, check_estimated_alike, permutation_test
from analysis.spark.null_studies import plan_nulls
from analysis.spark.nulls import TOO_FEW
from analysis.spark.profiles import Divided, Sides, SparkParameters, divide, naming
from analysis.spark.thresholds import density_of

P_VALUES = ("p", "Corrected p")


@dataclass(frozen=True)
class ThresholdParameters(Parameters):
    lowest: float | None = parameter(
        None, "Lowest density", "By default 30% of the highest.", low=0, high=1, step=0.05
    )
    highest: float | None = parameter(
        None, "Highest density", "By default that of the sparsest network.", low=0, high=1, step=0.05
    )
    steps: int = parameter(6, "Thresholds", "How many densities, evenly spaced.", low=2, high=40)

    def densities(self, networks: Sequence[Network]) -> Floats:
        highest = min(map(density_of, networks)) if self.highest is None else self.highest
        lowest = 0.3 * highest if self.lowest is None else self.lowest
        if lowest >= highest:
            raise UserError(f"The lowest density, {lowest:.4g}, must be below the highest, {highest:.4g}.")
        return np.linspace(lowest, highest, self.steps)


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """A subject against a reference: a network and its nulls, or group 1 and group 2.

    `samples[side][step]` has one row of indices a network. `p[step]` has one value an index.
    `too_few` marks the steps at which no p could be significant. `model` is None between groups.
    """

    densities: Floats
    samples: tuple[Floats, Floats]
    p: Floats
    corrected_p: Floats
    too_few: Bools
    notes: tuple[str, ...]
    model: str | None = None

    def summary(self, side: int) -> tuple[Floats, Floats, Floats]:
        """The mean, and the ends of the middle 95%, by step and index."""
        frames = [pd.DataFrame(rows, dtype=float) for rows in self.samples[side]]
        found = np.array([[frame.mean(), frame.quantile(0.025), frame.quantile(0.975)] for frame in frames])
        return found[:, 0], found[:, 1], found[:, 2]

    def verdicts(self) -> pd.DataFrame:
        """For each index, at how many thresholds the subject is significantly higher or lower."""
        signs = np.sign(self.summary(0)[0] - self.summary(1)[0])
        sure, likely = (signs * (p <= LEVEL) for p in (self.corrected_p, self.p))
        higher, lower, steps = (sure > 0).sum(axis=0), (sure < 0).sum(axis=0), len(self.densities)
        # A corrected p near the level flickers from one set of nulls to the next, whatever the threshold.
        findings = {
            TOO_FEW: (higher + lower == 0) & self.too_few.all(),
            "Not tested": np.isnan(self.p).all(axis=0),
            "Higher at every threshold": higher == steps,
            "Lower at every threshold": lower == steps,
            "Higher throughout, before correction": (likely > 0).all(axis=0),
            "Lower throughout, before correction": (likely < 0).all(axis=0),
            f"{TOO_FEW} at some thresholds": (higher + lower == 0) & self.too_few.any(),
            "Fixed in the nulls": self._is_fixed(),
            "No difference found": higher + lower == 0,
        }
        verdict = np.select(list(findings.values()), list(findings), "Depends on the threshold")
        titles = [definition.title for definition in INDICES.values()]
        columns = {"Index": titles, "Finding": verdict, "Higher at": higher, "Lower at": lower}
        return pd.DataFrame(columns, index=list(INDICES))

    def _is_fixed(self) -> Bools:
        """By index, whether every null has the network's own value."""
        same = np.isclose(self.samples[1], self.samples[0][:, :1], rtol=1e-9, atol=0)
        return np.asarray(same.all(axis=(0, 1))) & (self.model is not None)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "Index": np.repeat(
                    [definition.title for definition in INDICES.values()], len(self.densities)
                ),
                "Density": np.tile(self.densities, len(INDICES)),
                "Value": self.summary(0)[0].T.ravel(),
                "Reference": self.summary(1)[0].T.ravel(),
                "p": self.p.T.ravel(),
                "Corrected p": self.corrected_p.T.ravel(),
            }
        )


def sweep_against_nulls(
    network: Network,
    sides: Sides,
    parameters: SparkParameters,
    sweep: ThresholdParameters,
    model: str,
    count: int | None,
) -> ThresholdSweep:
    """The partition is found once, on the whole network, unless it is the Fiedler split.

    `model` may be "auto". Where that means two models, the first is used.
    """
    plan = plan_nulls(network, sides, parameters, [model], count)
    plan, model = replace(plan, models=plan.models[:1]), (*plan.models, "random")[0]
    densities = sweep.densities([plan.whole.network])
    count = count if count and plan.models else plan.affordable
    comparisons = plan.compare(model, parameters, count, densities.tolist())
    observed = np.array([[comparison.observed.as_row()] for comparison in comparisons])
    nulls = np.array([comparison.nulls for comparison in comparisons])
    p, corrected = (np.array([one.statistics[name] for one in comparisons]) for name in P_VALUES)
    notes = list(plan.notes)
    for density, comparison in zip(densities.tolist(), comparisons, strict=True):
        notes += plan.whole.at_density(density, parameters.seed).notes
        notes += [
            note if all(note in other.notes for other in comparisons) else f"At density {density:.3g}: {note}"
            for note in comparison.notes
        ]
    too_few = np.array([comparison.too_few for comparison in comparisons])
    return ThresholdSweep(
        densities, (observed, nulls), p, corrected, too_few, tuple(dict.fromkeys(notes)), model
    )


def sweep_groups(
    first: Sequence[Network],
    second: Sequence[Network],
    sides: Sides,
    parameters: SparkParameters,
    sweep: ThresholdParameters,
    testing: GroupParameters,
) -> ThresholdSweep:
    """Every network is thinned to the same densities, so density itself can't explain a difference."""
    testing.check_sizes(len(first), len(second))
    check_estimated_alike([*first, *second])
    whole = []
    for network in (*first, *second):
        with naming(network):
            whole.append(divide(network, sides, replace(parameters, density=None)))
    densities = sweep.densities([divided.network for divided in whole])
    found = parallel_map(partial(_at_densities, parameters, densities), whole, "Networks at each threshold")
    rows = np.array([own for own, _ in found]).swapaxes(0, 1)
    samples = rows[:, : len(first)], rows[:, len(first) :]
    tests = [permutation_test(one, two, testing, parameters.seed) for one, two in zip(*samples, strict=True)]
    p, corrected = (np.array([test.statistics[name] for test in tests]) for name in P_VALUES)
    too_few = np.array([test.smallest_p > LEVEL for test in tests])
    notes = tuple(dict.fromkeys(note for _, own in found for note in own))
    return ThresholdSweep(densities, samples, p, corrected, too_few, notes)


def _at_densities(parameters: SparkParameters, densities: Floats, whole: Divided) -> tuple[Floats, list[str]]:
    with naming(whole.network):
        steps = [whole.at_density(density, parameters.seed) for density in densities.tolist()]
        rows = np.array([thin.indices(parameters).as_row() for thin in steps])
    return rows, [note for thin in steps for note in thin.notes]
