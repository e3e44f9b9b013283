"""Running a cohort's files, showing their quality, and fetching the real example."""

import time
from typing import Any

import pandas as pd
from dash import Input, Output, State
from dash.exceptions import PreventUpdate

from analysis.cohorts.measures import MeasureParameters
from analysis.cohorts.run import AUTOMATIC, CohortRun, run_cohort
from analysis.cohorts.table import INCLUDED, NO
from analysis.core.errors import UserError
from analysis.core.node_table import USERS
from analysis.core.text import counted, listed
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.sources import Source
from analysis.spark.side_names import sides_named
from analysis.workspace.cohorts import Cohort, store_edits
from analysis.workspace.physionet import fetch_example
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, ResultsFolder, Task
from analysis.workspace.uploads import Upload
from components.pages.cohorts import layout as page
from components.widgets.callbacks import callback
from components.widgets.forms import options
from components.widgets.session import notify, workspace


def has_recordings(cohort: Cohort) -> bool:
    return any(isinstance(origin, Source) for origin in cohort.origins.values())


@page.RUNNING.runs(page.FILES.cohort, page.PARTITION, page.MEASURING, page.EEG.inputs)
def run(
    cohort: Cohort, partition: str | None, parameters: MeasureParameters, raw: dict[str, Any]
) -> Task[CohortRun]:
    """The settings for recordings are hidden from other cohorts, and so must not refuse them."""
    # An address could otherwise name a file of the server's.
    is_known = partition in page.PARTITIONS or (partition or "").startswith(USERS)
    sides = sides_named(partition) if partition and is_known else AUTOMATIC
    eeg = page.EEG.read(raw) if has_recordings(cohort) else ConnectivityParameters()
    return Task(
        run_cohort,
        cohort.origins,
        cohort.table,
        sides,
        parameters,
        eeg,
        ResultsFolder(),
        reads=[cohort.key],
    )


@callback(Output(page.EEG_TOOLS, "hidden"), page.FILES.job)
def offer_recording_settings(result: TaskResult[Cohort]) -> bool:
    return not has_recordings(result.value)


@callback(
    Output(page.PARTITION.component_id, "data"),
    page.RUNNING.inputs,
    page.FILES.job,
    State(page.PARTITION.component_id, "value"),
)
def offer_partitions(done: str | None, _: object, partition: str | None) -> list[Any]:
    """The chosen one stays, so that it can be cleared where it is refused."""
    layout = page.RUNNING.read(done).value.layout if done else None
    names = [
        *(layout.attributes if layout else ()),
        *([partition.removeprefix(USERS)] if partition and partition.startswith(USERS) else []),
    ]
    return options(page.PARTITIONS | {USERS + name: f"Attribute: {name}" for name in names})


@page.QUALITY.shows(page.TABS.while_open("files"), page.RUNNING)
def list_quality(_: None, result: TaskResult[CohortRun]) -> pd.DataFrame:
    table = result.value.quality.copy()
    table.attrs["marked"] = result.value.limiting
    return table


@callback(page.LIMITS, page.RUNNING)
def say_limits(result: TaskResult[CohortRun]) -> tuple[str, str]:
    run = result.value
    limiting = f"Set by {listed(run.limiting, 3)}." if run.limiting else "No file holds the others back."
    return f"Every file gives {run.amount}." if run.amount else "Each network is measured whole.", limiting


@callback(page.FILES.edited, Input(page.EXCLUDE, "n_clicks"), page.RUNNING.held, on_load=False)
def exclude_limiting(clicks: int | None, result: TaskResult[CohortRun]) -> float:
    if not clicks:
        raise PreventUpdate
    if not (files := result.value.limiting):
        raise UserError("No file holds the others back.")
    store_edits(workspace(), result.task.reads[0], {file: {INCLUDED: NO} for file in files})
    notify(
        f"Excluded {counted(len(files), 'file')}: {listed(files, 3)}. Tick “{INCLUDED}” to bring one back."
    )
    return time.time()


@page.FETCHING.runs(Input(page.FETCH, "n_clicks"), on_load=False)
def fetch(clicks: int | None) -> Action[Upload] | None:
    return Action(fetch_example, workspace()) if clicks else None


@callback(Output(page.COHORT.kept, "data"), page.FETCHING, on_load=False)
def open_fetched(result: TaskResult[Upload]) -> list[str]:
    return [result.value.key]
