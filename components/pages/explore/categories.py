"""The communities beside a category column of the user's."""

from typing import Any

import pandas as pd
from dash import Input, Output, html

from analysis.communities.categories import CategoryComparison, category_columns, compare_with_column
from analysis.communities.levels import Level
from analysis.core.result import Result
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.pages.explore import layout as page
from components.widgets.callbacks import callback
from components.widgets.forms import options

MOST_COLUMNS = 40


@callback(*(Output(page.CATEGORY, name) for name in ("data", "disabled", "placeholder")), page.SETTLED)
def offer_columns(result: Result[Level]) -> tuple[Any, ...]:
    columns = category_columns(result.value)
    return options({name: name for name in columns}), not columns, "Choose" if columns else "It has none"


@page.MATCHING.runs(page.SETTLED, Input(page.CATEGORY, "value"))
def compare(result: TaskResult[Level], column: str | None) -> Task[CategoryComparison] | None:
    return (
        Task(compare_with_column, result.task, column) if column in category_columns(result.value) else None
    )


callback(page.CATEGORY_SCORES, page.MATCHING)(lambda result: html.P(result.value.summary()))


@page.OVERLAP_TABLE.shows(page.MATCHING)
def list_overlaps(result: Result[CategoryComparison]) -> pd.DataFrame:
    overlaps = result.value.overlaps
    table = overlaps.iloc[:, :MOST_COLUMNS].rename(columns={"Community": "Community (yours)"})
    if (rest := overlaps.iloc[:, MOST_COLUMNS:]).size:
        table[f"{rest.shape[1]:,} others"] = rest.sum(axis=1)
    table.insert(0, "Community", table.index)
    return table
