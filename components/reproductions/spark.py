"""The SPARK paper's Figs. 1, 3, 4 and 6 to 8, and Tables 3 to 6."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.generators.two_cluster import BLOCKS
from analysis.inference.stepdown import LEVEL
from analysis.papers import spark_examples as examples
from analysis.spark import feature_tables as tables
from analysis.spark.classifier import Classification
from analysis.spark.definitions import INDICES, PRESETS
from components.charts import spark_studies as figures
from components.reproductions import Findings, Reproduction

MODEL = "Directed two-cluster networks of 50 nodes, from the paper's model."
NEAR = 0.25
"""How far from 0 or 1 a mean cosine may be. Unrelated partitions of 50 nodes already average 0.11."""


def _span(values: Any, digits: int = 2) -> str:
    low, high = (f"{end:.{digits}f}" for end in (min(values), max(values)))
    return low if low == high else f"{low} to {high}"


def _figure_1(portraits: list[examples.Portrait]) -> Findings:
    values = [one.algebraic_connectivity for one in portraits]
    crossing = [sum(figures.block_counts(one)[2:]) for one in portraits]
    pairs = ", ".join(f"{value:.2f} with {count}" for value, count in zip(values, crossing, strict=True))
    return Findings(
        f"The algebraic connectivity is {pairs} edges between the clusters.",
        {"it rises with the crossing edges": all(np.diff(values) * np.diff(crossing) > 0)},
        {"Three networks and their adjacency matrices": figures.portraits_figure(portraits)},
        {"Networks": pd.DataFrame({"Crossing edges": crossing, "Algebraic connectivity": values})},
    )


def _figure_3(portrait: examples.Portrait) -> Findings:
    model, counted = portrait.model, figures.block_counts(portrait)
    edges = model.density * model.nodes * (model.nodes - 1)
    inside, between = model.within_ratio * edges, (1 - model.within_ratio) * edges
    shares = np.array(
        [
            model.within_imbalance,
            1 - model.within_imbalance,
            model.between_imbalance,
            1 - model.between_imbalance,
        ]
    )
    expected = shares * [inside, inside, between, between]
    gaps = np.abs(counted - expected)
    return Findings(
        f"The blocks hold {', '.join(map(str, counted))} edges, at most {gaps.max():.2f} from the formulas.",
        {f"the edges {block} fit the formula": gap <= 1 for block, gap in zip(BLOCKS, gaps, strict=True)},
        {"The four blocks": figures.blocks_figure(portrait)},
        {"Blocks": pd.DataFrame({"Block": BLOCKS, "Edges": counted, "Formula": expected})},
    )


def _figure_4(table: pd.DataFrame) -> Findings:
    low, middle, high = (table.loc[table["within_ratio"] == ratio, "mean"] for ratio in (0.45, 0.6, 0.75))
    return Findings(
        f"Over the densities, the mean cosine is {_span(low)} at ρ = 0.45, {_span(middle)} at 0.6 and "
        f"{_span(high)} at 0.75.",
        {
            "unrelated at 0.45": low.max() < NEAR,
            "overlapping at 0.6": low.max() < middle.min() <= middle.max() < high.min(),
            "all but equal at 0.75": high.min() > 1 - NEAR,
        },
        {"Recovery of the planted sides": figures.recovery_figure(table)},
        {"Cosine similarity": table},
    )


def _figure_6(networks: pd.DataFrame) -> Findings:
    keys = list(PRESETS["fig-6"])
    means = networks.groupby(["population", "density"])[keys].mean()
    clustered, random = means.loc["0.75"], means.loc[examples.RANDOM]
    expected = np.where(np.array(keys) == "normalized_association", 1, -1)
    held = np.sign(clustered - random) == expected
    association = [_span(population["normalized_association"]) for population in (clustered, random)]
    return Findings(
        f"At ρ = 0.75, {held.sum(axis=None)} of {held.size} means (five indices, three densities) "
        f"lie on the claimed side of the random ones. The normalised association is {association[0]} "
        f"against {association[1]}. The paper's relaxation time is drawn as what "
        "its toolbox computes, the inverse second eigenvalue.",
        {f"the side of the {INDICES[key].title.lower()}": held[key].all() for key in keys},
        {
            f"Density {density:g}": figures.populations_figure(networks, density)
            for density in clustered.index
        },
        {"Populations": examples.population_summary(networks, (*keys, "relaxation_time"))},
    )


def _box_plots(key: str, sign: int, study: examples.Contrasts) -> Findings:
    summary, tukey = (table[table["index"] == key] for table in (study.summary(), study.tukey))
    weak, strong = (
        summary.loc[summary["within_ratio"] == ratio, "mean"].to_numpy() for ratio in (0.45, 0.75)
    )
    apart = tukey.loc[tukey["first"] == 0.45, "p"] <= LEVEL
    return Findings(
        f"The mean contrast is {_span(weak, 3)} at ρ = 0.45 and {_span(strong, 3)} at 0.75. Tukey's test "
        f"sets ρ = 0.45 apart in {apart.sum()} of {apart.size} comparisons.",
        {
            "the contrast shrinks": (sign * weak > np.abs(strong)).all(),
            "weak clusters stand apart": apart.all(),
        },
        {
            f"Density {density:g}": figures.contrasts_figure(study, density, key)
            for density in summary["density"].unique()
        },
        {"Contrasts": summary, "Tukey HSD": tukey},
    )


def _anova(key: str, study: examples.Contrasts) -> Findings:
    table = study.anova[study.anova["index"] == key]
    significant = table["p"] <= LEVEL
    return Findings(
        f"ρ has a significant effect in {significant.sum()} of {len(table)} cases, with F from "
        f"{_span(table['F'], 0)}. The largest p is {table['p'].max():.1g}.",
        {"ρ has an effect in some cases": significant.any(), "it has one in all": significant.all()},
        tables={"One-way ANOVA": table},
    )


def _scores(result: Classification) -> Findings:
    """A stand-in can show the method at work, but can neither confirm nor refute the paper's numbers."""
    table = result.score_table()
    whole, folds = table.iloc[0], table.iloc[-1]
    return Findings(
        f"On the stand-in, accuracy is {whole['Accuracy']:.1%} on the whole table. In balanced folds it is "
        f"{folds['Accuracy']:.1%}, with precision {folds['Precision']:.1%} and F1 {folds['F1']:.1%}.",
        {},
        {
            "Confusion matrix": figures.confusion_figure(result),
            "Sorted similarity graph": figures.sorted_matrix_figure(result),
        },
        {"Scores": table},
    )


def _entry(item: str, title: str, claim: str, compute: Any, present: Any, table: str = "") -> Reproduction:
    name = "spark-" + item.lower().replace(".", "").replace(" ", "-")
    if not table:
        return Reproduction(name, "SPARK", item, title, claim, "generated", MODEL, compute, present)
    note = (
        f"{tables.BUILT_IN_TABLES[table].source} SPARK experiments and the classify command take the paper's."
    )
    return Reproduction(name, "SPARK", item, title, claim, "stand-in", note, compute, present)


def _example_2(figure: int, table: int, key: str, sign: int) -> list[Reproduction]:
    index = INDICES[key].title.lower()
    return [
        _entry(
            f"Fig. {figure}",
            f"Minimum cut against planted sides: {index}",
            f"With weak clusters the minimum cut has the {'higher' if sign > 0 else 'lower'} {index}. The "
            "contrast goes to zero as the clusters grow clearer, whatever the imbalance.",
            examples.paper_example_2,
            partial(_box_plots, key, sign),
        ),
        _entry(
            f"Table {table}",
            f"ANOVA of the contrast in {index}",
            "The within ratio has a significant effect for every pair of imbalances.",
            examples.paper_example_2,
            partial(_anova, key),
        ),
    ]


REPRODUCTIONS = [
    _entry(
        "Fig. 1",
        "Algebraic connectivity and shape",
        "The more two groups are joined, the higher the algebraic connectivity.",
        examples.paper_figure_1,
        _figure_1,
    ),
    _entry(
        "Fig. 3",
        "The blocks of a two-cluster network",
        "Density, within ratio and two imbalances set the edges in each of four blocks.",
        examples.paper_figure_3,
        _figure_3,
    ),
    _entry(
        "Fig. 4",
        "When the minimum cut finds the clusters",
        "The minimum cut is unrelated to the planted sides at ρ = 0.45, overlaps them at 0.6, and all but "
        "equals them at 0.75.",
        examples.paper_figure_4,
        _figure_4,
    ),
    _entry(
        "Fig. 6",
        "Clustered networks against random ones",
        "Clustered networks have a higher normalised association than random ones, and lower values of the "
        "other four indices.",
        examples.paper_example_1,
        _figure_6,
    ),
    *_example_2(7, 3, "normalized_association", 1),
    *_example_2(8, 4, "normalized_cut", -1),
    _entry(
        "Table 5",
        "The Fiedler classifier on breast tumours",
        "Accuracy, precision and F1 are above 90% on the original Wisconsin table.",
        tables.paper_table_5,
        _scores,
        "breast-cancer",
    ),
    _entry(
        "Table 6",
        "The Fiedler classifier on two crop varieties",
        "Accuracy, precision and F1 are above 90% on the rice table.",
        tables.paper_table_6,
        _scores,
        "wine",
    ),
]
