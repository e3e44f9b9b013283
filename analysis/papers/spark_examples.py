"""The SPARK paper's studies of two-cluster networks: Figs. 1, 3 and 4, and Examples 1 and 2."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product

import numpy as np
import pandas as pd

from analysis.communities.layout import drawing_positions
from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.generators.null_models import random_counterpart
from analysis.generators.outdegree import seed_parameter
from analysis.generators.two_cluster import TwoClusterParameters, two_cluster
from analysis.spark.definitions import INDICES
from analysis.spark.indices import IndexParameters, alpha_parameter, indices_of_walk, walk_on
from analysis.spark.partitions import compare_with_minimum_cut, cosine_similarity
from analysis.spectra.walk import Walk

RANDOM = "random"
CONTRASTED = ("normalized_association", "normalized_cut", "edge_measure")
CASE = ["density", "within_imbalance", "between_imbalance"]
MOST_NETWORKS = 200_000
BATCH = 50
QUICK_NETWORKS = 20


def _numbers(label: str, text: str) -> list[float]:
    """A list of shares, with decimal points or decimal commas."""
    spelled = re.sub(r"(?<![\d.])([01]),(?=\d+(?![\d.]))", r"\1.", text)
    try:
        values = sorted({float(part) for part in re.split(r"[\s,;]+", spelled) if part})
    except ValueError:
        values = []
    if not values or not all(0 <= value <= 1 for value in values):
        raise UserError(f"{label} must be numbers from 0 to 1, such as 0.2, 0.3, 0.4, not “{text}”.")
    return values


@dataclass(frozen=True)
class StudyParameters(Parameters):
    networks: int = parameter(
        100, "Networks for each setting", "The paper has 100.", low=3, high=10_000, step=10
    )
    densities: str = parameter("0.2, 0.3, 0.4", "Densities", "Shares of all possible edges.")
    ratios: str = parameter("0.45, 0.6, 0.75", "Within ratios ρ", "Shares of the edges inside a cluster.")
    imbalance: float = parameter(
        0.75,
        "Imbalance",
        "The larger share of the edges inside, or between, when they are uneven.",
        low=0.51,
        high=1,
        step=0.05,
    )
    nodes: int = parameter(50, "Nodes", "An even number: half go to each cluster.", low=4, high=2_000, step=2)
    alpha: float = alpha_parameter(IndexParameters.alpha)
    seed: int = seed_parameter()

    def check(self) -> None:
        self.grid()

    def grid(self) -> list[tuple[float, float]]:
        """Each density with each ratio."""
        return list(product(_numbers("Densities", self.densities), _numbers("Within ratios", self.ratios)))

    def draws(self, settings: list[tuple[float, ...]]) -> list["Draw"]:
        """`networks` draws of each density, ratio and perhaps two imbalances, each with its own seed."""
        if (count := len(settings) * self.networks) > MOST_NETWORKS:
            raise UserError(f"That is {count:,} networks, and a study's limit is {MOST_NETWORKS:,}.")
        models = [TwoClusterParameters(self.nodes, *setting) for setting in settings]  # type: ignore[arg-type]
        seeds = iter(np.random.default_rng(self.seed).choice(2**31, count, replace=False).tolist())
        return [Draw(model, next(seeds)) for model in models for _ in range(self.networks)]


@dataclass(frozen=True)
class Draw:
    model: TwoClusterParameters
    seed: int
    counterpart: bool = False

    def walk(self, alpha: float) -> Walk:
        """Each imbalance is tipped to a random side."""
        rng, model = np.random.default_rng([self.seed, 1]), self.model
        within, between = (
            share if rng.random() < 0.5 else 1 - share
            for share in (model.within_imbalance, model.between_imbalance)
        )
        network = two_cluster(
            replace(model, within_imbalance=within, between_imbalance=between, seed=self.seed)
        )
        return Walk((random_counterpart(network, rng) if self.counterpart else network).adjacency, alpha)

    @property
    def planted(self) -> Bools:
        return np.arange(self.model.nodes) < self.model.nodes // 2


def _frame(draws: list[Draw], *names: str) -> pd.DataFrame:
    return pd.DataFrame({name: [getattr(draw.model, name) for draw in draws] for name in names})


FIGURE_4_RATIOS = ", ".join(f"{step / 20:g}" for step in range(6, 21))


def recovery(parameters: StudyParameters) -> pd.DataFrame:
    """Fig. 4: the mean and sd of the cosine between planted and Fiedler sides, by density and ratio."""
    draws = parameters.draws(list(parameters.grid()))
    cosines = parallel_map(partial(_cosine, parameters.alpha), draws, "Cutting networks", batch=BATCH)
    frame = _frame(draws, "density", "within_ratio").assign(cosine=cosines)
    return frame.groupby(["density", "within_ratio"])["cosine"].agg(mean="mean", sd="std").reset_index()


def _cosine(alpha: float, draw: Draw) -> float:
    return cosine_similarity(draw.planted, draw.walk(alpha).fiedler.in_a)


def example_1(parameters: StudyParameters) -> pd.DataFrame:
    """Every index of every network and its random counterpart, on the planted partition.

    The column "population" is the ratio as text, or "random".
    """
    draws = parameters.draws(list(parameters.grid()))
    draws += [replace(draw, counterpart=True) for draw in draws]
    rows = parallel_map(partial(_indices, parameters.alpha), draws, "Measuring networks", batch=BATCH)
    populations = [RANDOM if draw.counterpart else f"{draw.model.within_ratio:g}" for draw in draws]
    values = pd.DataFrame(np.array(rows), columns=list(INDICES))
    return _frame(draws, "density").assign(population=populations).join(values)


def _indices(alpha: float, draw: Draw) -> Floats:
    return indices_of_walk(draw.walk(alpha), (), draw.planted).as_row()


def population_summary(networks: pd.DataFrame, keys: tuple[str, ...]) -> pd.DataFrame:
    """Example 1's mean, sd and number of networks, by density, population and index."""
    long = networks.melt(["density", "population"], list(keys), "index")
    groups = long.groupby(["density", "population", "index"])["value"]
    return groups.agg(mean="mean", sd="std", networks="count").round(12).reset_index()


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Example 2. `values` has a row for each network and index, `anova` one for each case and index, and
    `tukey` one for each pair of ratios in those."""

    values: pd.DataFrame
    anova: pd.DataFrame
    tukey: pd.DataFrame

    def summary(self) -> pd.DataFrame:
        groups = self.values.groupby([*CASE, "within_ratio", "index"])["contrast"]
        return groups.agg(mean="mean", sd="std", networks="count").reset_index()


def example_2(parameters: StudyParameters) -> Contrasts:
    """The contrast between the Fiedler and the planted partition, and whether it depends on the ratio."""
    grid, shares = parameters.grid(), (0.5, parameters.imbalance)
    if not 2 <= len({ratio for _, ratio in grid}) <= 6:
        raise UserError("The analysis of variance takes from two to six within ratios.")
    draws = parameters.draws([(*point, *tilt) for point in grid for tilt in product(shares, shares)])
    rows = parallel_map(partial(_contrasts, parameters.alpha), draws, "Comparing partitions", batch=BATCH)
    wide = _frame(draws, *CASE, "within_ratio").join(pd.DataFrame(rows, columns=CONTRASTED, dtype=float))
    values = wide.melt([*CASE, "within_ratio"], var_name="index", value_name="contrast").dropna()
    anova, tukey = {}, {}
    for case, part in values.groupby([*CASE, "index"]):
        samples = {ratio: own.to_numpy() for ratio, own in part.groupby("within_ratio")["contrast"]}
        anova[case], tukey[case] = analyse_variance(samples)
    if not any(map(len, tukey.values())):
        raise UserError("These networks have too few edges for the indices to be defined. Raise the density.")
    tests = (pd.concat(own, names=[*CASE, "index"]).droplevel(-1).reset_index() for own in (anova, tukey))
    return Contrasts(values, *tests)


def _contrasts(alpha: float, draw: Draw) -> list[float | None]:
    comparison = compare_with_minimum_cut(draw.walk(alpha), draw.planted)
    return [comparison.contrast(key) for key in CONTRASTED]


def analyse_variance(samples: dict[float, Floats]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for the one-way ANOVA, and one a pair for Tukey's HSD. Without any spread, p is NaN."""
    from scipy import stats

    groups, count = list(samples.values()), len(samples)
    ratio, p, pair_p = np.nan, np.nan, np.full((count, count), np.nan)
    if count > 1 and min(map(len, groups)) > 1 and max(map(np.std, groups)) > 1e-12:
        (ratio, p), pair_p = stats.f_oneway(*groups), stats.tukey_hsd(*groups).pvalue
    overall = [(count - 1, sum(map(len, groups)) - count, ratio, p)]
    pairs = [
        (first, second, samples[first].mean() - samples[second].mean(), pair_p[i, j])
        for (i, first), (j, second) in combinations(enumerate(samples), 2)
    ]
    return (
        pd.DataFrame(overall, columns=["df_between", "df_within", "F", "p"]),
        pd.DataFrame(pairs, columns=["first", "second", "difference", "p"], dtype=float),
    )


@dataclass(frozen=True, eq=False)
class Portrait:
    model: TwoClusterParameters
    network: Network
    positions: Floats
    algebraic_connectivity: float


def portrait(model: TwoClusterParameters) -> Portrait:
    network = two_cluster(model)
    connectivity = walk_on(network, IndexParameters()).fiedler.value
    return Portrait(model, network, drawing_positions(network), connectivity)


def _paper(quick: bool) -> StudyParameters:
    return StudyParameters(QUICK_NETWORKS if quick else StudyParameters.networks)


def paper_figure_1(quick: bool) -> list[Portrait]:
    return [portrait(TwoClusterParameters(within_ratio=ratio)) for ratio in (0.99, 0.85, 0.5)]


def paper_figure_3(quick: bool) -> Portrait:
    return portrait(TwoClusterParameters(density=0.3, within_imbalance=0.65, between_imbalance=0.75))


def paper_figure_4(quick: bool) -> pd.DataFrame:
    return recovery(replace(_paper(quick), ratios=FIGURE_4_RATIOS))


def paper_example_1(quick: bool) -> pd.DataFrame:
    return example_1(_paper(quick))


def paper_example_2(quick: bool) -> Contrasts:
    return example_2(_paper(quick))
