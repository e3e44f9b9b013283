"""Lesson 3."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from analysis.core.arrays import Ints
from analysis.generators.examples import recipe
from analysis.papers.lessons import (
    FLOCKS_FOR_RATE,
    FLOCKS_FOR_RISK,
    LESSON_FLOCK,
    closed_groups,
    speed_and_risk,
)
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.diagrams import diagram
from components.charts.lessons import curves_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step
from components.scene.colouring import by_community
from components.scene.palette import PALETTE
from components.scene.scene import Edges, Scene
from components.scene.space import Space
from components.widgets.page import link
from components.widgets.session import workspace

STEPS = (
    Step(
        "Each bird watches a few",
        "A starling steers towards the headings of its $k$ nearest neighbours, however far away they are:\n\n"
        "$$\\dot x_i = \\sum_j a_{ij}\\,(x_j - x_i)$$\n\nIn real flocks $k$ is six or seven. Why not twenty?",
        "Raise k, and watch the web of attention thicken.",
    ),
    Step(
        "Fewer neighbours turn faster",
        "A few birds see a falcon and pull the flock round. The error then fades as $e^{-\\lambda_1 t}$.\n\n"
        "With a small $k$, attention is uneven. Some birds are watched far more than they watch, and a flock "
        "that is led by them turns sooner.",
        "Compare the best possible rate at k = 7 with that at k = 20.",
    ),
    Step(
        "Too few, and it splits",
        "A **closed group** is a set of birds that watch only each other. Each has its own colour here. If "
        "a flock has two, neither hears of the other's turn, and the flock tears.\n\n"
        "So a good $k$ is the smallest one that is safe, and a larger flock needs a little more. This model "
        "shows the trade; it does not prove that starlings make it.",
        "Find the smallest k at which nearly no flock splits. Try other seeds.",
    ),
    Step(
        "Now let them fly",
        "So far the birds stood still. In flight, a bird that turns leaves its place, and its neighbours "
        "change as it goes.\n\nThe flying model asks both questions again: how far leaders turn the flock in "
        "two seconds, and how many birds it loses. Nothing in it is set to give seven.",
        "Open it in Flock, and send a falcon. Then see Flights over k: is fewer still faster?",
    ),
)


def settings(state: State) -> dict[str, float]:
    return asdict(replace(LESSON_FLOCK, k=state.dials["k"], seed=state.dials["seed"]))


def _in_flight(state: State) -> dict[str, float | str]:
    own = {
        f"flight_{name}": value for name, value in settings(state).items() if name in ("nodes", "k", "seed")
    }
    return {**own, "flight_beside": "k", "tab": "flight"}


def draw(groups: Ints, curves: pd.DataFrame, state: State, _: int) -> Board:
    birds, k = workspace().network(recipe("flock", **settings(state))), state.dials["k"]
    assert birds.positions is not None
    colouring = replace(by_community(groups), title="Closed group")
    scene = Scene(
        birds.name, Space(birds.positions[:, :2]), birds.labels, colouring, edges=Edges(birds.adjacency, True)
    )
    rate = curves_figure(
        curves.index, {"Rate": (curves["rate"], PALETTE[0])}, ("Neighbours k", "Best rate λ₁"), k
    )
    risk = {"Risk": (curves["risk"], PALETTE[3])}
    figures = {
        f"{birds.node_count} birds from above": diagram(scene),
        f"Speed, over {FLOCKS_FOR_RATE} flocks": rate,
        f"Risk, over {FLOCKS_FOR_RISK} flocks": curves_figure(
            curves.index, risk, ("Neighbours k", "Flocks that split"), k, yaxis={"tickformat": ".0%"}
        ),
    }
    whole = "holds together" if groups.max() == 1 else f"has {groups.max()} closed groups, and can split"
    outside = np.count_nonzero(groups == 0)
    return Board(
        figures,
        f"At k = {k} this flock {whole}." + (" Grey birds only follow." if outside else ""),
    )


LESSON = Lesson(
    "Why starlings watch seven",
    STEPS,
    lambda state: Task(closed_groups, StoredNetwork(recipe("flock", **settings(state)))),
    draw,
    "Flock",
    lambda state: link("/flock", **settings(state), **_in_flight(state)),
    {"k": Dial("Neighbours k", 2, 20, 4, (2, 7, 12, 20)), "seed": Dial("Seed", 0, 20, 0, (0, 10, 20))},
    study=Task(speed_and_risk),
)
