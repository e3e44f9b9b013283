"""Lesson 1."""

import numpy as np

from analysis.generators.sketch import NODES, PAIRS
from analysis.papers.lessons import SmallSpectrum, small_spectrum
from analysis.workspace.tasks import Task
from components.charts.lessons import columns_figure, sketch_figure, small_matrix_figure
from components.charts.style import ACCENT
from components.pages.learn.lesson import Board, Lesson, Picks, State, Step
from components.scene.palette import INK
from components.widgets.page import link

TWO_HALVES = ("AB", "AC", "AD", "BD", "CD", "DE", "EF", "EG", "FH", "GH")
STEPS = (
    Step(
        "A graph is a matrix",
        "The **Laplacian** has a row and a column for each node. Its diagonal counts the node's edges, and "
        "each edge puts $-1$ in two places:\n\n"
        "$$L = D - A$$\n\n"
        "So every row sums to zero.",
        "Add the edge BE, with its + or in the box. Find the four entries that change.",
        picks=TWO_HALVES,
    ),
    Step(
        "It measures disagreement",
        "Give each node a number $x_i$. The Laplacian adds up how much neighbours differ:\n\n"
        "$$x^\\top L x = \\sum_{\\text{edges}} (x_i - x_j)^2$$\n\n"
        "Its **eigenvectors** are patterns of numbers, and each **eigenvalue** is its pattern's "
        "disagreement. The first, all nodes alike, costs nothing.",
        "Remove the edge DE. How many eigenvalues are zero now, and why?",
        picks=TWO_HALVES,
    ),
    Step(
        "The second eigenvector splits it",
        "The cheapest pattern that is not constant changes sign where edges are scarce. That is the "
        "**Fiedler vector**, and its signs cut the graph in two. Its eigenvalue $\\lambda_2$ says how hard "
        "the graph is to cut.",
        "Add BE, and watch λ₂ rise. Then add AE: which node changes side?",
        picks=TWO_HALVES,
    ),
)


def draw(found: SmallSpectrum, state: State) -> Board:
    step = state.step
    names = [f"λ{digit}" for digit in "₁₂₃₄₅₆₇₈"]
    colours = [ACCENT if place == 1 and step > 1 else INK for place in range(8)]
    figures = {
        "The graph" if step < 3 else "The Fiedler split": sketch_figure(found, with_split=step == 3),
        "Its Laplacian": small_matrix_figure(found.laplacian),
        "Its spectrum": columns_figure(names, found.eigenvalues, colours, ("", "Eigenvalue"), ".2~f"),
    }
    pieces = "in one piece" if found.components == 1 else f"in {found.components} pieces"
    tied = (
        " It is repeated, so other splits are as good."
        if found.eigenvalues[1] == found.eigenvalues[2]
        else ""
    )
    with_a = "".join(np.array(list(NODES))[found.fiedler * found.fiedler[0] > 0])
    cut = f" The cut parts {with_a} from the rest." if step == 3 and with_a else ""
    return Board(figures, f"The graph is {pieces}, and λ₂ = {found.eigenvalues[1]:.3f}.{tied}{cut}")


LESSON = Lesson(
    "Eigenvectors",
    STEPS,
    lambda state: Task(small_spectrum, sorted(state.picks)),
    draw,
    "Explore",
    lambda state: link("/explore", network=f"sketch:{','.join(sorted(state.picks))}", eigenvectors=2),
    picks=Picks("Edges", PAIRS, TWO_HALVES),
)
