"""The Laplacians tab: each matrix and its spectrum, to view and download."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input

from analysis.spark.matrices import LARGEST_WHOLE, MATRICES, Spectrum
from analysis.spark.walks import study_matrix, write_matrix
from analysis.workspace.exports import Export
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, Task
from components.charts.spark_walks import eigenvalue_figure, laplacian_figure
from components.pages.spark.controls import HEIGHT, NETWORK, TABS, WALK
from components.scene.colouring import number_text
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.downloads import Download, download
from components.widgets.finding import Finding
from components.widgets.forms import select
from components.widgets.job import Job
from components.widgets.page import View, chosen, hint, notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard

KIND = Input("spark-laplacian", "value")
REMEMBERED = {"laplacian": KIND}
FINDING = Finding("spark-matrix-finding")
SUMMARY = Panel("spark-matrix-summary")
SPECTRUM = Job[Spectrum]("spark-spectrum")
SAVING = Download("spark-matrix-save")
REPEAT = Repeat("spark-matrix-repeat", SPECTRUM)
MATRIX = FigureCard(
    "spark-matrix",
    "Matrix",
    "Rows and columns follow the nodes' order. The colour scale spans the entries off the diagonal.\n\n"
    "$A$ is the adjacency matrix and $D$ holds the out-strengths. $P$ is the walk's transition matrix, and "
    "$\\Pi$ holds its stationary distribution. The Diplacian is $\\Gamma = \\Pi^{1/2}(I - P)\\Pi^{-1/2}$.",
)
EIGENVALUES = FigureCard(
    "spark-eigenvalues",
    "Spectrum",
    "The solutions $\\lambda$ of $Mv = \\lambda v$: in order where they are real, and otherwise in the "
    "complex plane. In a Laplacian, a few eigenvalues near 0 and then a gap mean that many clusters.",
)
TABLE = TableCard("eigenvalues", "Eigenvalues", "By ascending real part.")


def tools(view: View) -> list[Any]:
    titles = {kind: matrix.title for kind, matrix in MATRICES.items()}
    kind = select(KIND.component_id, "Matrix", titles, chosen(view, "laplacian", titles))
    return [kind, SAVING.layout("Download the matrix")]


def content() -> list[Any]:
    return [SPECTRUM.layout(), row(MATRIX.layout(HEIGHT), EIGENVALUES.layout(HEIGHT)), TABLE.layout()]


TABS.runs("laplacians", SPECTRUM, NETWORK, WALK, KIND)(lambda *arguments: Task(study_matrix, *arguments))


@SAVING.saves(SPECTRUM.held)
def save(result: TaskResult[Spectrum]) -> Action[Export]:
    ending = ".csv" if result.value.matrix.size <= LARGEST_WHOLE else ".npz"
    return download(result.title("matrix"), ending, write_matrix, result.task)


@callback(MATRIX, EIGENVALUES, FINDING, SUMMARY, SPECTRUM)
def draw(result: TaskResult[Spectrum]) -> tuple[go.Figure, go.Figure, Any, Any]:
    spectrum = result.value
    matrix, notes = MATRICES[spectrum.kind], list(spectrum.notes)
    if spectrum.matrix.size > LARGEST_WHOLE:
        notes.append("The download is an .npz: the matrix is its sparse part plus left @ right.T.")
    values, finding = spectrum.eigenvalues, "This matrix is too large for its eigenvalues to be listed."
    if values.size:
        part, sizes = ("have moduli", np.abs(values)) if values.imag.any() else ("run", values.real)
        low, high = (number_text(end, 3) for end in np.round([sizes.min(), sizes.max()], 10))
        finding = f"The {values.size:,} eigenvalues drawn {part} from {low} to {high}."
    summary = [hint(matrix.meaning), notes_list(notes)]
    return laplacian_figure(spectrum), eigenvalue_figure(spectrum), (finding, matrix.formula), summary


@TABLE.shows(SPECTRUM)
def list_eigenvalues(result: TaskResult[Spectrum]) -> pd.DataFrame:
    values = result.value.eigenvalues
    parts = {"Real part": values.real, "Imaginary part": values.imag, "Modulus": np.abs(values)}
    return pd.DataFrame({"Number": np.arange(1, values.size + 1), **parts})
