"""Lesson 2."""

from dataclasses import replace

import numpy as np

from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.lessons import Contest, contest
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.diagrams import diagram
from components.charts.lessons import arrows_trace, columns_figure
from components.charts.style import group_colour
from components.pages.learn.lesson import Board, Dial, Lesson, Picks, State, Step
from components.scene.colouring import by_community, by_value
from components.scene.networks import eigenvector_space
from components.scene.palette import INK
from components.scene.scene import Edges, Scene
from components.scene.space import Space
from components.widgets.page import link

NODES = 60
COORDINATES, DISTANCE, RISING, LEADERS, CONTESTED = range(1, 6)
STEPS = (
    Step(
        "Coordinates",
        "Each of these nodes follows its 7 nearest. Take the first $y$ left eigenvectors of the "
        "Laplacian,\n\n"
        "$$v L = \\lambda v,$$\n\n"
        "and give node $i$ its entry in each as a coordinate: $e_i = (v_1[i], \\dots, v_y[i])$. The first "
        "is its share in what the network ends up agreeing on.",
        "Click a node, and find it in eigenvector space.",
    ),
    Step(
        "Distance",
        "A node that weighs heavily in the network's slow patterns lies far from the origin:\n\n"
        "$$s_i = \\lVert e_i \\rVert$$\n\nThink of $s$ as height. The network becomes a landscape.",
        "Change the number of eigenvectors. Which hills stay where they are?",
    ),
    Step(
        "Rising edges",
        "Keep only the edges that go uphill, from a node to one that it follows:\n\n"
        "$$i \\to j \\quad \\text{with} \\quad s_j \\ge s_i$$\n\nAlong these, a node looks up to ever more "
        "influential ones.",
        "Click a dark node, and follow its path uphill.",
    ),
    Step(
        "Leaders",
        "A **leader** is a summit: it follows nobody higher. Each leader makes one community, so we never "
        "have to say how many there should be.",
        "Move to another network with the seed. Count the hills before you count the diamonds.",
    ),
    Step(
        "Contested nodes",
        "The larger nodes can climb to more than one leader. Each joins the leader $\\beta$ that it points "
        "towards most in eigenvector space, by the largest\n\n$$\\frac{e_i \\cdot e_\\beta}{s_\\beta}.$$\n\n"
        "That need not be the nearest one.",
        "Click a large node on a border, and see how close its contest is.",
    ),
)


def reference(state: State) -> str:
    return recipe("knnr", nodes=NODES, k=7, seed=state.dials["seed"])


def draw(found: Contest, _: None, state: State, step: int) -> Board:
    network, result = found.network, found.result
    assert network.positions is not None
    contested = found.reaches.sum(axis=1) > 1
    node = network.labels.index(state.picks[0]) if state.picks else int(np.argmax(contested))
    colourings = {
        COORDINATES: by_value("Influence", result.influence),
        CONTESTED: by_community(result.community),
    }
    scene = Scene(
        reference(state),
        Space(network.positions),
        network.labels,
        colourings.get(step, by_value("Distance", result.distance)),
        edges=Edges(network.adjacency, network.directed) if step < RISING else None,
        leaders=result.leaders[: result.count * (step >= LEADERS)],
        path=result.path_to_leader(network, node) if step >= RISING else [node],
        sizes=np.where(contested, 1.3, 0.75) if step == CONTESTED else None,
    )
    arrows = [arrows_trace(network.positions, found.rising)] if step >= RISING else []
    space = eigenvector_space(result, [2, 3] if result.axes.count > 2 else [2, 1])
    spokes = replace(scene, name=str(state.dials), space=space, edges=None, sizes=np.full(NODES, 0.6))
    label, winner = network.labels[node], result.leader_labels[result.community[node] - 1]
    if step == CONTESTED:
        rivals = np.flatnonzero(found.reaches[node]).tolist()
        names = [result.leader_labels[rival] for rival in rivals]
        colours = [group_colour(rival + 1) for rival in rivals]
        detail = columns_figure(
            names, found.projections[node, rivals], colours, ("Leader", "Projection"), ".3f"
        )
    else:
        names = [f"v{axis + 1}" for axis in range(result.axes.count)]
        detail = columns_figure(
            names, result.coordinates[node], [INK] * len(names), ("", "Coordinate"), ".3f"
        )
    figures = {
        "The network": diagram(scene, arrows),
        "Eigenvector space": diagram(spokes, with_bar=False),
        f"Node {label}": detail,
    }
    readings = {
        COORDINATES: f"Node {label} has {result.influence[node]:.1%} of the influence.",
        DISTANCE: f"Node {label} is {result.distance[node]:.3f} from the origin.",
        RISING: f"{found.rising.nnz} of the {network.edge_count} edges rise.",
        LEADERS: f"This network has {counted(result.count, 'leader')}.",
        CONTESTED: f"{contested.sum()} nodes are contested. Node {label} joins leader {winner}.",
    }
    return Board(figures, readings[step])


LESSON = Lesson(
    "CDI step by step",
    STEPS,
    lambda state: Task(contest, StoredNetwork(reference(state)), state.dials["eigenvectors"]),
    draw,
    "Explore",
    lambda state: link("/explore", network=reference(state), eigenvectors=state.dials["eigenvectors"]),
    {
        "eigenvectors": Dial("Eigenvectors y", 1, 6, 3, (1, 2, 3, 4, 5, 6)),
        "seed": Dial("Seed", 0, 20, 0, (0, 10, 20)),
    },
    Picks("Node", tuple(str(node + 1) for node in range(NODES)), single=True),
)
