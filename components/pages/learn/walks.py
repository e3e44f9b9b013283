"""Lesson 5."""

import numpy as np

from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.lessons import WALK_STEPS, Bottleneck, bottleneck
from analysis.spark.definitions import INDICES
from analysis.spark.indices import Indices
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.diagrams import diagram
from components.charts.lessons import curves_figure
from components.charts.radar import RadarLine, null_line, radar_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step
from components.scene.colouring import by_value
from components.scene.networks import network_scene
from components.scene.palette import PALETTE
from components.widgets.page import link

AXES = (
    "normalized_association",
    "edge_measure",
    "relaxation_time",
    "normalized_cut",
    "algebraic_connectivity",
)
STEPS = (
    Step(
        "A walker wanders",
        "At each step a walker takes one of its node's edges at random or, one time in twenty, jumps "
        "anywhere. The chances of where it is move on by one matrix product:\n\n"
        "$$p_{t+1} = p_t P$$\n\n"
        "In the end they settle on the **stationary distribution** $\\pi$, wherever it began.",
        "Move the steps from 0 to 20, and watch the walker's whereabouts spread.",
        {"steps": 0},
    ),
    Step(
        "Bottlenecks slow it",
        "If most edges stay inside two clusters, the walker is slow to cross. The **relaxation time** is "
        "about how many steps it takes to forget its start:\n\n"
        "$$t_{\\text{rel}} = \\frac{1}{1 - |\\lambda_2(P)|}$$",
        "Go from 60% of the edges inside the clusters to 96%. "
        "How much longer does the walker remember its side?",
        {"steps": 5, "inside": 60},
    ),
    Step(
        "Reading a radar",
        "Each spoke is one index, **on its own scale**, so the shape's area means nothing. Read each point "
        "against the grey band, where random networks with as many edges fall.\n\n"
        "Separate clusters raise association and relaxation time, and lower the other three.",
        "Lower the share inside towards 50%. Which indices slip into the band first?",
        {"inside": 80},
    ),
)


def reference(state: State) -> str:
    return recipe("two-cluster", within_ratio=state.dials["inside"] / 100)


def draw(found: Bottleneck, state: State) -> Board:
    step = state.step
    network, now, observed = found.network, state.dials["steps"], found.comparison.observed
    chances = found.spread[now]
    sizes = 0.6 + np.sqrt(chances * network.node_count).clip(max=3) / 2
    colouring = by_value("Chance", chances, (0, 3 / network.node_count))
    scene = network_scene(
        network, found.positions, colouring, path=[0], sizes=sizes * (0.6 if step == 3 else 1)
    )
    steps, at_home = np.arange(WALK_STEPS + 1), found.spread[:, found.in_a].sum(axis=1)
    figures = {f"The walker after step {now}": diagram(scene)}
    figures["Forgetting the start"] = curves_figure(
        steps, {"Distance": (found.distance, PALETTE[0])}, ("Steps", "Distance to π"), now
    )
    if step == 3:
        lines = [
            RadarLine("Two clusters", observed.values),
            null_line("Random counterparts", found.comparison),
        ]
        figures = {"SPARK radar": radar_figure(lines, AXES), **figures}
    else:
        sides = {"Own cluster": (at_home, PALETTE[0]), "Other cluster": (1 - at_home, PALETTE[1])}
        figures["Which side it is on"] = curves_figure(steps, sides, ("Steps", "Chance"), now)
    reading = (
        f"After {counted(now, 'step')} the walker is in its own cluster with chance {at_home[now]:.0%}. "
        f"The relaxation time is {observed['relaxation_time']:.1f} steps."
    )
    return Board(figures, _in_band(lines[1], observed) if step == 3 else reading)


def _in_band(nulls: RadarLine, observed: Indices) -> str:
    assert nulls.band
    inside = [key for key in AXES if nulls.band[key][0] <= (observed[key] or 0) <= nulls.band[key][1]]
    if len(inside) in (0, len(AXES)):
        return f"All five indices lie {'inside' if inside else 'outside'} the band."
    return f"Inside the band: {', '.join(INDICES[key].title.lower() for key in inside)}."


LESSON = Lesson(
    "Random walks",
    STEPS,
    lambda state: Task(bottleneck, StoredNetwork(reference(state))),
    draw,
    "SPARK",
    lambda state: link("/spark", network=reference(state), partition="attribute:cluster", indices=AXES),
    {
        "steps": Dial("Steps walked", 0, WALK_STEPS, 2, (0, 10, 20)),
        "inside": Dial("Edges inside the clusters, %", 40, 98, 88, (40, 60, 80, 98), 2),
    },
)
