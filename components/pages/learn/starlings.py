"""Lesson 3."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.core.arrays import Ints
from analysis.generators.examples import recipe
from analysis.motion.attacks import ALARM_SECONDS
from analysis.motion.flocking import FlightParameters
from analysis.papers.falcon import FALCON_SECOND, Attack, falcon_attack
from analysis.papers.lessons import (
    FLOCKS_FOR_RATE,
    FLOCKS_FOR_RISK,
    LESSON_FLOCK,
    RISK_SIZES,
    closed_groups,
    speed_and_risk,
)
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.diagrams import diagram
from components.charts.lessons import curves_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step, together
from components.scene.colouring import by_community
from components.scene.flights import attack_scene
from components.scene.palette import PALETTE
from components.scene.scene import Edges, Scene
from components.scene.space import Space
from components.widgets.page import link
from components.widgets.session import workspace

WATCHING, SPEED, RISK, FLYING = range(1, 5)
SECONDS = 6
STEPS = (
    Step(
        "Each bird watches a few",
        "A starling steers towards the headings of its $k$ nearest neighbours, however far away they are:\n\n"
        "$$\\dot x_i = \\sum_j a_{ij}\\,(x_j - x_i)$$\n\n"
        "In real flocks $k$ is six or seven. Why not three, or twenty?",
        "Raise k, and watch the web of attention thicken.",
    ),
    Step(
        "Fewer neighbours turn faster",
        "A few birds see a falcon and pull the flock round. The error then fades as $e^{-\\lambda_1 t}$.\n\n"
        "With a small $k$, attention is uneven. Some birds are watched far more than they watch, and a flock "
        "that is led by them turns sooner. That holds down to about three.",
        "Raise k from 7 to 20. How much of the best rate is lost?",
        {"k": 7},
    ),
    Step(
        "Too few, and it splits",
        "A **closed group** is a set of birds that watch only each other. If a flock has two, neither hears "
        "of the other's turn, and the flock tears.\n\n"
        "So a good $k$ is the smallest that is safe, and a larger flock needs more. This model shows the "
        "trade; it does not prove that starlings make it.",
        "Raise k until no flock splits. What do 300 birds need, and what do 4,000?",
        {"k": 3},
    ),
    Step(
        "Now let them fly",
        "In flight, a bird that turns leaves its place, and its neighbours change as it goes. Here only the "
        "ringed birds see the falcon.\n\nA flock with a small $k$ still tears. But it no longer turns "
        "faster, so this model gives no reason to stop at seven.",
        "Watch k = 2, and then k = 10. Which keeps its birds, and which turns further?",
        {"k": 2},
    ),
)


def _settings(state: State) -> dict[str, Any]:
    return asdict(LESSON_FLOCK) | dict(state.dials)


def _flight(state: State) -> dict[str, Any]:
    return {"nodes": LESSON_FLOCK.nodes, **state.dials, "lookouts": "optimal"}


def compute(state: State) -> Task[Any]:
    if state.step == FLYING:
        return Task(falcon_attack, FlightParameters(**_flight(state)), SECONDS)
    groups = Task(closed_groups, StoredNetwork(recipe("flock", **_settings(state))))
    return Task(together, groups, Task(speed_and_risk))


def flock_link(state: State) -> str:
    if state.step != FLYING:
        return link("/flock", **_settings(state))
    flight = {f"flight_{name}": value for name, value in _flight(state).items()}
    return link("/flock", tab="flight", events=f"{FALCON_SECOND} falcon", **flight)


def _at_rest(found: tuple[Ints, pd.DataFrame], state: State) -> Board:
    groups, curves = found
    birds, k = workspace().network(recipe("flock", **_settings(state))), state.dials["k"]
    assert birds.positions is not None
    colouring = replace(by_community(groups if state.step == RISK else np.ones_like(groups)), title="Group")
    scene = Scene(
        birds.name, Space(birds.positions[:, :2]), birds.labels, colouring, edges=Edges(birds.adjacency, True)
    )
    risks = {
        f"{size:,} birds": (curves[str(size)], colour)
        for size, colour in zip(RISK_SIZES, PALETTE, strict=False)
    }
    figures = {
        f"{birds.node_count} birds from above": diagram(scene),
        f"Speed, over {FLOCKS_FOR_RATE} flocks": curves_figure(
            curves.index, {"Rate": (curves["rate"], PALETTE[0])}, ("Neighbours k", "Best rate λ₁"), k
        ),
        f"Risk, over {FLOCKS_FOR_RISK} flocks": curves_figure(
            curves.index, risks, ("Neighbours k", "Flocks that split"), k, yaxis={"tickformat": ".0%"}
        ),
    }
    rate, small, large = (np.interp(k, curves.index, curves[str(name)]) for name in ("rate", *RISK_SIZES))
    readings = {
        WATCHING: f"At k = {k}, these {birds.node_count} birds have {birds.edge_count:,} links.",
        SPEED: f"At k = {k}, the best rate averages {rate:.4f}.",
        RISK: f"At k = {k}, {small:.0%} of flocks of {RISK_SIZES[0]} split, and {large:.0%} of those of "
        f"{RISK_SIZES[1]:,}. Each colour is a closed group.",
    }
    return Board(figures, readings[state.step])


def _in_flight(attack: Attack, state: State) -> Board:
    curves = attack.flight.curves
    figures = {
        title: curves_figure(
            curves["Time"], {name: (curves[name], PALETTE[0])}, ("Seconds", axis), yaxis=more
        )
        for title, name, axis, more in (
            ("How far it turns", "Turned", "Degrees", {}),
            (
                "Whether it tears",
                "Sub-flocks",
                "Sub-flocks",
                {"autorangeoptions": {"include": 4}, "tickformat": "d"},
            ),
        )
    }
    return Board(
        {f"{LESSON_FLOCK.nodes} birds and a falcon": None, **figures},
        f"At k = {state.dials['k']} the flock turns {attack.turn:.0f}° in {ALARM_SECONDS} s, and "
        f"{attack.together:.0%} of it stays together.",
    )


LESSON = Lesson(
    "Starlings",
    STEPS,
    compute,
    lambda found, state: _in_flight(found, state) if state.step == FLYING else _at_rest(found, state),
    "Flocks",
    flock_link,
    {"k": Dial("Neighbours k", 2, 20, 3, (2, 7, 12, 20)), "seed": Dial("Seed", 0, 20, 0, (0, 10, 20))},
    scene=lambda found, state: attack_scene(found) if state.step == FLYING else None,
)
