"""The CDI paper's figures on consensus and flocks."""

from collections.abc import Sequence

import pandas as pd

from analysis.papers import allocations, flocks
from analysis.papers.allocations import Trials
from analysis.papers.flocks import PAPER_LAW, LedFlock, Sweep
from components.charts import allocations as allocation_figures
from components.charts import flocks as flock_figures
from components.reproductions import Findings, Reproduction

TIE = 1e-3
"""Rates within this share of each other count as equal: it is the leeway in the paper's Algorithm 3."""


def _all_graphs(graphs: Sequence[Trials]) -> pd.DataFrame:
    tables = {seed: trials.table() for seed, trials in enumerate(graphs)}
    return pd.concat(tables, names=["Seed"]).reset_index(level=0).reset_index(drop=True)


def _eigenvectors(graphs: Sequence[Trials]) -> Findings:
    runs = _all_graphs(graphs)
    means = runs.groupby("Eigenvectors")["Share of optimum"].mean()
    middle = means.loc[3:5].mean()
    return Findings(
        f"Over {len(graphs)} graphs, the rate as a share of the optimum for 1 to 6 eigenvectors is "
        f"{', '.join(f'{share:.2%}' for share in means)}.",
        {f"3 to 5 eigenvectors beat {count}": middle > means[count] + TIE for count in (1, 2, 6)},
        {"The first graph": allocation_figures.trial_maps(graphs[0], 3, 0.13)},
        {"Means": means.reset_index(), "Every graph": runs},
    )


def _families(runs: pd.DataFrame) -> Findings:
    means = allocations.family_means(runs)
    shares = means.pivot(index="Family", columns="Method", values="Against optimal")
    uneven = shares.loc[[family for family, (_, k_min) in allocations.FAMILIES.items() if k_min]]
    last = uneven.iloc[-1]
    ratios = runs.loc[runs["Method"] == "CDI", "Against numerical"].dropna()
    wins = int((ratios > 1 + TIE).sum())
    return Findings(
        f"By family, CDI averages {shares['CDI'].min():.2%} to {shares['CDI'].max():.2%} of "
        f"the optimum. On k-NNR "
        f"graphs with uneven k it has {last['CDI']:.2%}, k-means {last['k-means']:.2%} and "
        f"CoI {last['CoI']:.2%}. "
        f"It beats the numerical optimiser on {wins} of {len(ratios)} graphs.",
        {
            "CDI matches the optimiser": ratios.mean() > 0.97,
            "it often beats it": wins >= 0.1 * len(ratios),
            "with uneven k it beats CoI": (uneven["CDI"] > uneven["CoI"] + TIE).all(),
            "on uneven k-NNR graphs it beats k-means": last["CDI"] > last["k-means"] + TIE,
        },
        {
            f"Speed against {yardstick}": allocation_figures.families_figure(runs, yardstick)
            for yardstick in ("numerical", "optimal")
        },
        {"Means": means, "Every graph": runs},
    )


def _weights(graphs: Sequence[Trials]) -> Findings:
    runs = _all_graphs(graphs)
    means = runs.groupby(["Edge weight", "Method"])[["Nodes used", "Share of optimum"]].mean()
    full, light = (means.loc[weight] for weight in allocations.WEIGHTS)
    rates = runs[runs["Edge weight"] < 1].pivot(index="Seed", columns="Method", values="Rate")
    lead = rates["CDI"] / rates["k-means"] - 1
    shares, used = light["Share of optimum"], "Nodes used"
    return Findings(
        f"Over {len(graphs)} graphs, CDI uses {full[used]['CDI']:.1f} nodes at weight 1 and "
        f"{light[used]['CDI']:.1f} "
        f"at 0.2. There it has {shares['CDI']:.2%} of the optimum and k-means {shares['k-means']:.2%}; "
        f"CDI is ahead on {(lead > TIE).sum()} graphs and behind on {(lead < -TIE).sum()}.",
        {
            "more nodes must lead": light[used]["CDI"] > full[used]["CDI"],
            "CDI is faster than k-means": lead.mean() > TIE,
        },
        {"The first graph": allocation_figures.trial_maps(graphs[0], 2, 0.13)},
        {"Means": means.reset_index(), "Every graph": runs},
    )


def _starlings(result: tuple[Sequence[LedFlock], Sweep]) -> Findings:
    same_birds, sweep = result
    law, means = sweep.law, sweep.means
    assert law is not None
    first, last, edge = means.iloc[0], means.iloc[-1], "Allocation's edge nearness"
    return Findings(
        f"The mean rate of {sweep.runs['Seed'].nunique()} flocks of {same_birds[0].parameters.nodes:,} birds "
        f"({sweep.method} allocation) fits {law} (R² {law.r_squared:.3f}). From k = {means.index[0]} to "
        f"{means.index[-1]}, communities go from {first['Communities']:.1f} to "
        f"{last['Communities']:.1f}, and the "
        f"allocation's edge nearness from {first[edge]:.2f} to {last[edge]:.2f} (0.5 is average).",
        {
            "the rate falls": law.exponent < 0,
            "its exponent is within a quarter of the paper's": abs(law.exponent / PAPER_LAW.exponent - 1)
            < 0.25,
            "communities merge": last["Communities"] < first["Communities"],
            "the leaders move to the centre": last[edge] < first[edge],
        },
        {
            "The same birds": flock_figures.same_birds_figure(same_birds, 0.13),
            "Rate": flock_figures.sweep_rate_figure(sweep),
            "Communities": flock_figures.sweep_communities_figure(sweep),
            "Edge nearness": flock_figures.sweep_edge_figure(sweep),
        },
        {"Means": means.reset_index(), "Every flock": sweep.runs},
    )


_GRAPHS = "k-NNR graphs of 100 nodes with k = 10, as in the paper, whose own graph is not published."
REPRODUCTIONS = (
    Reproduction(
        "cdi-fig-1",
        "CDI",
        "Fig. 1",
        "How many eigenvectors",
        "Communities from 3, 4 or 5 eigenvectors lead to faster consensus than those from 1, 2 or 6.",
        "generated",
        _GRAPHS,
        allocations.figure_1,
        _eigenvectors,
    ),
    Reproduction(
        "cdi-fig-2",
        "CDI",
        "Fig. 2",
        "Consensus speed on four families",
        "CDI matches a numerical optimiser and often beats it. With uneven k it beats CoI, and on such k-NNR "
        "graphs k-means too.",
        "generated",
        "Random and k-NNR graphs, with k = 10 or from 3 to 10. Our optimiser has exact "
        "gradients, and CoI is our "
        "reading of the paper's outline.",
        allocations.figure_2,
        _families,
    ),
    Reproduction(
        "cdi-fig-3",
        "CDI",
        "Fig. 3",
        "Light edges",
        "At edge weight 0.2 more nodes must lead, and CDI is faster than k-means.",
        "generated",
        _GRAPHS,
        allocations.figure_3,
        _weights,
    ),
    Reproduction(
        "cdi-fig-4",
        "CDI",
        "Fig. 4",
        "Starlings with more neighbours",
        f"As k rises, the rate falls as {PAPER_LAW}, communities merge, and the leaders move to the centre.",
        "generated",
        "Birds in a box with sides 1 : 1 : 0.2. The paper gives only the thickness.",
        flocks.figure_4,
        _starlings,
    ),
)
