"""Lesson 7."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.text import counted
from analysis.generators.connectome import ConnectomeParameters
from analysis.generators.examples import recipe
from analysis.papers.lessons import TwoMethods, over_densities, two_methods
from analysis.workspace.tasks import Task
from components.charts.lessons import curves_figure, weights_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step, together
from components.scene.colouring import by_community, by_groups
from components.scene.networks import eigenvector_space
from components.scene.palette import PALETTE
from components.scene.scene import Edges, Scene
from components.scene.space import Space, Text
from components.widgets.page import link

SYSTEMS, ONE_SUMMIT, SPOKES, ALIGNED = range(1, 5)
METHODS = {"cdi": ("Algorithm 1", PALETTE[1]), "aligned": ("Aligned", PALETTE[0])}
STEPS = (
    Step(
        "A brain links everything",
        "A bird watches seven others. In a **functional connectome**, each pair of regions has the "
        "correlation of their signals as its weight, so nearly all are linked.\n\nThis brain is "
        "**synthetic**. We planted five systems in it, each on both sides. Can a method find them again?",
        "Thin the links to the strongest 15%, and watch the matrix keep its five blocks.",
        {"density": 100},
    ),
    Step(
        "Algorithm 1 sees one summit",
        "Its leader is a node with no neighbour further out:\n\n"
        "$$s_j \\le s_i \\quad \\text{for all } i \\to j$$\n\nIf all are neighbours, only the furthest "
        "node passes, and all join it. With few links, every bump is a summit.",
        "Lower the density. Is there a range in which it finds five communities?",
        {"density": 100},
    ),
    Step(
        "The eigenvectors knew",
        "The colours are the planted systems again. In eigenvector space, each points its own way.\n\n"
        "So the axes are not at fault. Algorithm 1 asks only which neighbour is further out, and not in "
        "which direction.",
        "Choose Eigenvector space above the picture. Do the systems come apart?",
        {"density": 100},
    ),
    Step(
        "What aligned changes",
        "**Aligned** keeps each region's strongest ties, and a tie rises only if it leads further out in "
        "the region's own direction:\n\n$$e_i \\cdot e_j > s_i^2$$\n\nIt then merges the spokes that share "
        "more ties than chance. It is Eigenscope's extension, and on measured brains does about as well as "
        "Leiden.",
        "Try all densities. Does the number of communities still swing?",
        {"density": 100},
    ),
)


def _parameters(state: State) -> ConnectomeParameters:
    return ConnectomeParameters(density=state.dials["density"] / 100, seed=state.dials["seed"])


def _method(state: State) -> str:
    return "aligned" if state.step == ALIGNED else "cdi"


def scene(results: tuple[TwoMethods, pd.DataFrame], state: State) -> Scene:
    both, found = results[0], results[0].found[_method(state)]
    network, is_planted = both.network, state.step in (SYSTEMS, SPOKES)
    assert network.positions is not None
    names, system = np.unique(network.attributes["system"], return_inverse=True)
    sides = [Text([x, 60], letter, "side") for x, letter in ((-62, "L"), (62, "R"))]
    return Scene(
        f"{state.dials['seed']} {state.step}",
        Space(network.positions[:, :2], name="Brain", texts=sides),
        network.labels,
        by_groups("System", system + 1, names.tolist()) if is_planted else by_community(found.community),
        other_space=eigenvector_space(found, [2, 3]),
        edges=Edges(both.backbone if state.step == ALIGNED else network.adjacency, False),
        leaders=found.leaders[:0] if is_planted else found.leaders,
    )


def _over_densities(table: pd.DataFrame, column: str, title: str, state: State) -> go.Figure:
    shown = METHODS if state.step == ALIGNED else ["cdi"]
    curves = {METHODS[method][0]: (table[column, method], METHODS[method][1]) for method in shown}
    return curves_figure(100 * table.index, curves, ("Density, %", title), state.dials["density"])


def draw(results: tuple[TwoMethods, pd.DataFrame], state: State) -> Board:
    (both, table), method = results, _method(state)
    network = both.network
    upper = {"Communities found": _over_densities(table, "count", "Communities", state)}
    lower = {"Agreement": _over_densities(table, "agreement", "AMI", state)}
    reading = (
        f"{METHODS[method][0]} finds {counted(both.found[method].count, 'community', 'communities')}. "
        f"The agreement with the systems is {both.agreement(method):z.2f}, where 1 is perfect."
    )
    if state.step in (SYSTEMS, SPOKES):
        upper = {
            "Weights, by system": weights_figure(network.adjacency.toarray(), network.attributes["system"])
        }
    if state.step == SYSTEMS:
        degrees = np.sort(np.diff(network.adjacency.indptr))[::-1]
        curve = {"Neighbours": (degrees, PALETTE[0])}
        lower = {
            "Neighbours of each region": curves_figure(
                np.arange(degrees.size) + 1, curve, ("Regions", "Neighbours"), yaxis={"range": [0, 95]}
            )
        }
        reading = f"A region is linked to {degrees.mean():.0f} of the other {degrees.size - 1}, on average."
    return Board({f"{network.node_count} regions from above": None, **upper, **lower}, reading)


LESSON = Lesson(
    "Dense brains",
    STEPS,
    lambda state: Task(
        together, Task(two_methods, _parameters(state)), Task(over_densities, state.dials["seed"])
    ),
    draw,
    "Explore",
    lambda state: link(
        "/explore", network=recipe("connectome", **asdict(_parameters(state))), method=_method(state)
    ),
    {
        "density": Dial("Density, %", 5, 100, 100, (5, 25, 50, 75, 100), 5),
        "seed": Dial("Seed", 0, 20, 1, (0, 10, 20)),
    },
    scene=scene,
)
