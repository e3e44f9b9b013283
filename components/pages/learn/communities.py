"""Lesson 2."""

from dataclasses import replace

import numpy as np

from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.lessons import Contest, contest, nudged_apart
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.diagrams import diagram
from components.charts.lessons import columns_figure
from components.charts.style import group_colour
from components.pages.learn.lesson import Board, Dial, Lesson, Picks, State, Step
from components.scene.colouring import by_community, by_value
from components.scene.networks import eigenvector_space
from components.scene.palette import INK
from components.scene.scene import Edges, Scene, no_nodes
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
        "Choose Eigenvector space above the picture, and watch the nodes travel to their coordinates.",
    ),
    Step(
        "Distance",
        "A node that weighs heavily in the network's slow patterns lies far from the origin:\n\n"
        "$$s_i = \\lVert e_i \\rVert$$\n\nThink of $s$ as height. The network becomes a landscape.",
        "Go from 1 eigenvector up to 3. Where do new hills appear?",
        {"eigenvectors": 1},
    ),
    Step(
        "Rising edges",
        "Keep only the edges that go uphill, from a node to one that it follows:\n\n"
        "$$i \\to j \\quad \\text{with} \\quad s_j \\ge s_i$$\n\nAlong these, a node looks up to ever more "
        "influential ones.",
        "Pick a dark node, and follow its path uphill.",
        {"eigenvectors": 3},
    ),
    Step(
        "Leaders",
        "A **leader** is a summit: it follows nobody higher. Each leader makes one community, so we never "
        "have to say how many there should be.",
        "Try other seeds. Does every bright hill have its diamond?",
    ),
    Step(
        "Contested nodes",
        "The larger nodes can climb to more than one leader. Each joins the leader $\\beta$ that it points "
        "towards most in eigenvector space, by the largest\n\n$$\\frac{e_i \\cdot e_\\beta}{s_\\beta}.$$\n\n"
        "That need not be the nearest one.",
        "Pick a large node on a border. Its bars show how close the contest is.",
        picks=(),
    ),
)


def reference(state: State) -> str:
    return recipe("knnr", nodes=NODES, k=7, seed=state.dials["seed"])


def _picked(found: Contest, state: State) -> int:
    """Until there is a pick, the contested node that is furthest out."""
    if state.picks:
        return found.network.labels.index(state.picks[0])
    return int(np.argmax(found.is_contested * found.result.distance))


def scene(found: Contest, state: State) -> Scene:
    network, result, node, step = found.network, found.result, _picked(found, state), state.step
    assert network.positions is not None
    colourings = {
        COORDINATES: by_value("Influence", result.influence),
        CONTESTED: by_community(result.community),
    }
    return Scene(
        f"{reference(state)} {step}",
        Space(nudged_apart(network.positions, 0.055), name="Network"),
        network.labels,
        colourings.get(step, by_value("Distance", result.distance)),
        other_space=eigenvector_space(result, [2, 3] if result.axes.count > 2 else [2, 1]),
        edges=Edges(network.adjacency if step < RISING else found.rising, network.directed),
        leaders=result.leaders if step >= LEADERS else no_nodes(),
        named=np.arange(NODES),
        most_names=NODES,
        path=result.path_to_leader(network, node) if step >= RISING else [node],
        sizes=np.where(found.is_contested, 1.25, 0.7) if step == CONTESTED else None,
    )


def draw(found: Contest, state: State) -> Board:
    network, result, node, step = found.network, found.result, _picked(found, state), state.step
    main = scene(found, state)
    assert main.other_space
    spokes = replace(
        main,
        name=str(state.dials),
        space=main.other_space,
        edges=None,
        sizes=np.full(NODES, 0.6),
        named=no_nodes(),
    )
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
        "The network": None,
        "Eigenvector space": diagram(spokes, with_bar=False),
        f"Node {label}": detail,
    }
    readings = {
        COORDINATES: f"Node {label} has {result.influence[node]:.1%} of the influence.",
        DISTANCE: f"Node {label} is {result.distance[node]:.3f} from the origin.",
        RISING: f"{found.rising.nnz} of the {network.edge_count} edges rise. "
        f"Node {label} climbs to {winner}.",
        LEADERS: f"This network has {counted(result.count, 'leader')}.",
        CONTESTED: f"{found.is_contested.sum()} nodes are contested. Node {label} joins leader {winner}.",
    }
    return Board(figures, readings[step])


LESSON = Lesson(
    "CDI",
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
    scene,
)
