"""The communities beside a category column of the user's."""

from typing import Any

import pandas as pd
from dash import Input, Output, State, callback, html, no_update

from analysis.communities.categories import CategoryComparison, category_columns, compare_with_categories
from analysis.workspace.tasks import Task
from components.pages.explore import layout as page
from components.pages.explore.scene import Scene
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import hint
from components.widgets.session import network, workspace

Done = dict[str, Any]
SETTLED = Input(page.SETTLED, "data")
MOST_COLUMNS = 40


@callback(
    Output(page.CATEGORY, "data"),
    Output(page.CATEGORY, "value"),
    Output(page.CATEGORY, "disabled"),
    Input(page.NETWORK, "value"),
    State(page.CATEGORY, "value"),
)
def offer_columns(reference: str, column: str | None) -> tuple[Any, ...]:
    # Generated networks have no columns, and a large one must not be built here to find that out.
    is_known = workspace().is_at_hand(reference) or workspace().is_small(reference)
    columns = category_columns(network(reference)) if is_known else []
    chosen = column if column in columns else None
    return options({name: name for name in columns}), no_update if chosen == column else chosen, not columns


@page.MATCHING.runs(SETTLED, Input(page.CATEGORY, "value"))
def compare(done: Done | None, column: str | None) -> tuple[Task, Done] | None:
    if not done or not column or column not in (scene := Scene.of(done)).network.attributes:
        return None
    parts = (scene.result.community, scene.network.attributes[column].tolist())
    task = Task(compare_with_categories, *parts, quick=workspace().is_small(scene.reference))
    return task, {"of": done, "column": column}


def _current(compared: Done | None, done: Done | None, column: str | None) -> CategoryComparison | None:
    is_current = compared and (compared["of"], compared["column"]) == (done, column)
    return result_of(compared) if is_current else None


INPUTS = (page.MATCHING.done, SETTLED, Input(page.CATEGORY, "value"))


@callback(Output(page.CATEGORY_SCORES, "children"), *INPUTS, Input(page.CATEGORY, "disabled"))
def show_scores(compared: Done | None, done: Done | None, column: str | None, has_none: bool) -> Any:
    if comparison := _current(compared, done, column):
        return html.P(comparison.summary())
    return hint(
        "This network has no column of groups. Upload it with a node file that has one."
        if has_none
        else "Choose a column to see how far the communities agree with it."
    )


@page.OVERLAP_TABLE.shows(*INPUTS)
def list_overlaps(*state: Any) -> pd.DataFrame:
    if (comparison := _current(*state)) is None:
        return pd.DataFrame({"Community": pd.Series(dtype=int)})
    table = comparison.overlaps.iloc[:, :MOST_COLUMNS].rename(columns={"Community": "Community (category)"})
    if (rest := comparison.overlaps.iloc[:, MOST_COLUMNS:]).size:
        table[f"{rest.shape[1]:,} others"] = rest.sum(axis=1)
    table.insert(0, "Community", table.index)
    return table
