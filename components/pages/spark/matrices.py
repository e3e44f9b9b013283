"""The Laplacians tab: each matrix and its spectrum, to view and download."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.experiments.spark_walks import study_matrix
from analysis.spark.matrices import LARGEST_WHOLE, MATRICES
from analysis.workspace.matrix_exports import export_matrix
from analysis.workspace.tasks import StoredNetwork, StoredResult, Task
from components.figures.spark_walks import eigenvalue_figure, laplacian_figure
from components.pages.spark import scripts
from components.pages.spark.controls import HEIGHT, NETWORK, TABS, WALK, Done
from components.widgets.cards import FigureCard
from components.widgets.downloads import Download
from components.widgets.forms import select
from components.widgets.job import Job, result_of
from components.widgets.page import View, chosen, hint, notes_list, row, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import network, workspace
from components.widgets.tables import TableCard

QUICK_NODES = 500
KIND = Input("spark-laplacian", "value")
REMEMBERED = {"laplacian": KIND}
SUMMARY, SAVE = "spark-matrix-summary", "spark-matrix-save"
SPECTRUM = Job("spark-spectrum")
SAVING = Download("spark-matrix-saving")
REPEAT = Repeat("spark-matrix-repeat")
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
    return [select(KIND.component_id, "Matrix", titles, chosen(view, "laplacian", titles))]


def results() -> list[Any]:
    save = dmc.Button("Download the matrix", id=SAVE, variant="default", size="compact-xs")
    return [section("Result", html.Div(id=SUMMARY), save, SAVING.layout()), REPEAT.layout()]


def content() -> list[Any]:
    return [SPECTRUM.layout(), row(MATRIX.layout(HEIGHT), EIGENVALUES.layout(HEIGHT)), TABLE.layout()]


@TABS.runs("laplacians", SPECTRUM, NETWORK, KIND, WALK.inputs)
def solve(reference: str, kind: str, walk: Done) -> tuple[Task, Done]:
    parameters = WALK.read(walk)
    quick = workspace().is_small(reference) and network(reference).node_count <= QUICK_NODES
    task = Task(study_matrix, StoredNetwork(reference), parameters, kind, quick=quick)
    return task, scripts.facts(reference, parameters) | {"kind": kind}


@SAVING.runs(Input(SAVE, "n_clicks"), SPECTRUM.last_done, on_load=False)
def save(_: int, done: Done | None) -> Task | None:
    return Task(export_matrix, workspace(), StoredResult(done["key"]), reusable=False) if done else None


@callback(MATRIX.figure, EIGENVALUES.figure, Output(SUMMARY, "children"), SPECTRUM.done)
def draw(done: Done) -> tuple[go.Figure, go.Figure, list[Any]]:
    spectrum = result_of(done)
    matrix, notes = MATRICES[spectrum.kind], list(spectrum.notes)
    if spectrum.matrix.size > LARGEST_WHOLE:
        notes.append("The download is an .npz: the matrix is its sparse part plus left @ right.T.")
    summary = [html.P(html.Strong(matrix.formula)), hint(matrix.meaning), notes_list(notes)]
    return laplacian_figure(spectrum), eigenvalue_figure(spectrum), summary


@TABLE.shows(SPECTRUM.done)
def list_eigenvalues(done: Done) -> pd.DataFrame:
    values = result_of(done).eigenvalues
    parts = {"Real part": values.real, "Imaginary part": values.imag, "Modulus": np.abs(values)}
    return pd.DataFrame({"Number": np.arange(1, values.size + 1), **parts})


@REPEAT.shows(SPECTRUM.done)
def repeat(done: Done) -> Lines:
    code = "result = study_matrix(network, parameters, {kind!r})"
    return scripts.lines(done, ["analysis.experiments.spark_walks import study_matrix"], code)
