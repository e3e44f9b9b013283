"""Lesson 4."""

from dataclasses import replace
from typing import Any

import numpy as np

from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.lessons import Attempt, attempt, nudged_apart
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.allocations import share_discs
from components.charts.diagrams import diagram
from components.charts.lessons import columns_figure, curves_figure
from components.charts.style import translucent
from components.pages.learn.lesson import Board, Dial, Lesson, Picks, State, Step
from components.scene.colouring import by_value
from components.scene.networks import network_scene
from components.scene.palette import HIGHLIGHT, INK, PALETTE
from components.scene.space import Space
from components.widgets.page import link

BIRDS = 80
NAMES = {"own": "Yours", "uniform": "Even", "influence": "Influence", "optimal": "Best"}
COLOURS = {"own": HIGHLIGHT, "uniform": INK, "influence": PALETTE[1], "optimal": PALETTE[0]}
STEPS = (
    Step(
        "Spend a budget",
        "You have one unit of persuasion, shared evenly among the birds that you pick. Bird $i$, with share "
        "$c_i$, is pulled towards the new heading $u$, and its followers go with it:\n\n"
        "$$\\dot x = -Lx + C\\,(u - x)$$\n\n"
        "Your score is the rate $\\lambda_1$ at which the last error fades.",
        "Pick a few birds that look well placed. Is it easy to beat an even share for all?",
    ),
    Step(
        "Use the influence",
        "The colours now show each bird's influence, the first left eigenvector. Bright birds are good buys, "
        "but two neighbours mostly reach the same followers. CDI picks one from each community.",
        "Pick the brightest bird on the left, one at the top and one on the right. What do you gain?",
        picks=(),
    ),
    Step(
        "The certified optimum",
        "The rings show the best allocation. We know that it is the best because the rate is concave in the "
        "shares, so its gradient $g$ gives a ceiling:\n\n"
        "$$\\lambda_1^{\\text{best}} \\le \\lambda_1(c) + \\max_i g_i - g \\cdot c$$\n\n"
        "At the rings, the rate meets the ceiling.",
        "Pick the birds with large rings. What do equal shares still cost you?",
        picks=(),
    ),
)


def settings(state: State) -> dict[str, float]:
    return {"nodes": BIRDS, "k": 7, "thickness": 0.02, "seed": state.dials["seed"]}


def draw(found: Attempt, state: State) -> Board:
    birds, best, step = found.network, found.allocations["optimal"], state.step
    assert birds.positions is not None
    points = nudged_apart(birds.positions[:, :2], 0.06)
    colouring = by_value("Influence", found.influence) if step > 1 else by_value("Neighbours", [7] * BIRDS)
    discs = [share_discs(found.allocations["own"], points, 70) | {"type": "scatter"}] if state.picks else []
    if step == 3:
        rings: dict[str, Any] = share_discs(best, points, 70) | {"type": "scatter", "name": "Optimum"}
        rings["marker"] |= {"color": translucent(INK, 0), "line": {"color": PALETTE[0], "width": 2.5}}
        discs.append(rings)
    scene = replace(network_scene(birds, points, colouring), space=Space(points), named=np.arange(BIRDS))
    flock = diagram(scene, discs, with_bar=step > 1)
    shown = [name for name in NAMES if name in found.allocations and (name != "influence" or step > 1)]
    shares = [found.share_of_optimum(name) for name in shown]
    errors = {NAMES[name]: (found.errors[name], COLOURS[name]) for name in shown}
    figures = {
        f"{BIRDS} birds from above": flock,
        "Your score": columns_figure(
            [NAMES[name] for name in shown],
            shares,
            [COLOURS[name] for name in shown],
            ("", "Of the optimum"),
            ".0%",
        ),
        "The slowest bird": curves_figure(found.times, errors, ("Time", "Turn left to make")),
    }
    ringed = ", ".join(birds.labels[bird] for bird in best.holders if best.shares[bird] > 0.05)
    hint = f" Large rings: {ringed}." if step == 3 else ""
    if not state.picks:
        return Board(figures, f"You have not picked a bird yet.{hint}")
    share = found.share_of_optimum("own")
    unled = "" if share > 1e-9 else " A closed group has no leader, so it never turns."
    return Board(
        figures,
        f"With {counted(len(state.picks), 'bird')} you reach {share:.0%} of the optimum.{unled}{hint}",
    )


LESSON = Lesson(
    "Best leaders",
    STEPS,
    lambda state: Task(attempt, StoredNetwork(recipe("flock", **settings(state))), sorted(state.picks)),
    draw,
    "Flocks",
    lambda state: link("/flock", tab="startle", birds=", ".join(state.picks), **settings(state)),
    {"seed": Dial("Seed", 0, 20, 2, (0, 10, 20))},
    Picks("Your leaders", tuple(str(bird + 1) for bird in range(BIRDS)), ("1",)),
)
