"""Lesson 1."""

from analysis.generators.sketch import PAIRS
from analysis.papers.lessons import SmallSpectrum, small_spectrum
from analysis.workspace.tasks import Task
from components.charts.lessons import columns_figure, sketch_figure, small_matrix_figure
from components.charts.style import ACCENT
from components.pages.learn.lesson import Board, Lesson, Picks, State, Step
from components.scene.palette import INK
from components.widgets.page import link

STEPS = (
    Step(
        "A graph is a matrix",
        "The **Laplacian** has a row and a column for each node. Its diagonal counts the node's edges, and "
        "each edge puts $-1$ in two places:\n\n"
        "$$L = D - A$$\n\n"
        "So every row sums to zero.",
        "Click a + to add an edge, and find the four entries that change.",
    ),
    Step(
        "It measures disagreement",
        "Give each node a number $x_i$. The Laplacian adds up how much neighbours differ:\n\n"
        "$$x^\\top L x = \\sum_{\\text{edges}} (x_i - x_j)^2$$\n\n"
        "Its **eigenvectors** are patterns of numbers, and each **eigenvalue** is its pattern's "
        "disagreement. The first, all nodes alike, costs nothing.",
        "Remove the edge from D to E. How many eigenvalues are zero now, and why?",
    ),
    Step(
        "The second eigenvector splits it",
        "The cheapest pattern that is not constant changes sign where edges are scarce. That is the "
        "**Fiedler vector**, and its signs cut the graph in two. Its eigenvalue $\\lambda_2$ says how hard "
        "the graph is to cut.",
        "Join the halves by more edges and watch λ₂ rise. Can you make the cut move?",
    ),
)


def draw(found: SmallSpectrum, _: None, state: State, step: int) -> Board:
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
    return Board(figures, f"The graph is {pieces}, and λ₂ = {found.eigenvalues[1]:.3f}.{tied}")


LESSON = Lesson(
    "What eigenvectors show",
    STEPS,
    lambda state: Task(small_spectrum, sorted(state.picks)),
    draw,
    "Explore",
    lambda state: link("/explore", network=f"sketch:{','.join(sorted(state.picks))}", eigenvectors=2),
    picks=Picks("Edges", PAIRS, ("AB", "AC", "AD", "BD", "CD", "DE", "EF", "EG", "FH", "GH")),
)
