"""Who is in the two groups: two lists of networks, or the subjects of a cohort."""

from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, html
from dash.exceptions import PreventUpdate

from analysis.cohorts.design import Question
from analysis.cohorts.groups import CohortGroups
from analysis.cohorts.names import natural_order
from analysis.cohorts.table import CONDITION
from analysis.core.errors import UserError
from analysis.core.text import listed
from analysis.eeg.options import ConnectivityParameters
from analysis.generators.examples import recipe
from analysis.spark.groups import GroupParameters
from analysis.workspace.cohorts import KINDS, Cohort, edits_of, groups_in, joining
from analysis.workspace.drops import EEG
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import ResultsFolder, StoredNetwork, Task
from components.pages.spark.controls import MEMBERS
from components.widgets.callbacks import callback, combined
from components.widgets.cohort_table import CohortTableCard
from components.widgets.forms import Form, options, select
from components.widgets.network_picker import networks_picker
from components.widgets.page import View, aria, chosen_list
from components.widgets.session import workspace
from components.widgets.uploads import FilePicker

LISTS = "lists"
EXAMPLE = [
    [recipe("two-cluster", within_ratio=ratio, seed=first + number) for number in range(8)]
    for ratio, first in ((0.75, 1), (0.7, 9))
]
EXAMPLE_NOTE = "An example: eight generated networks with ρ = 0.75 against eight with ρ = 0.7."
COHORT = FilePicker("spark-cohort", KINDS, "Groups from", {LISTS: "Two lists of networks"})
FILES = CohortTableCard("spark-cohort-files", COHORT, {})
PAIRED, PERMUTING = (Form("spark", GroupParameters, only=[name]) for name in ("paired", "permutations"))
TESTING = PERMUTING.plus(**PAIRED.inputs)
ASKED = {name: Input(f"spark-cohort-{name}", "value") for name in ("test", "condition", "band")}
REMEMBERED = {**MEMBERS, **PAIRED.inputs, **PERMUTING.inputs, "cohort": COHORT.value, **ASKED}
_LIST_TOOLS, _COHORT_TOOLS, _TABLE, _BAND = (
    f"spark-{name}" for name in ("list-tools", "cohort-tools", "cohort-table", "band-tools")
)


def tools(view: View) -> list[Any]:
    lists = []
    for number, (name, control) in enumerate(MEMBERS.items(), start=1):
        label = aria(label=f"Fill group {number} with the networks whose names contain")
        lists += [
            networks_picker(control, f"Group {number}", chosen_list(view, name), "Choose networks"),
            dmc.TextInput(
                id=f"spark-{name}-search", placeholder="or names containing…", debounce=True, **label
            ),
        ]
    asked: list[Any] = [
        select(
            ASKED[name].component_id,
            label,
            {value: value} if value else {},
            value,
            placeholder=blank,
            clearable=True,
        )
        for name, label, blank in (("test", "Column", "Automatic"), ("condition", "In condition", "Any"))
        for value in [view.get(name) or None]
    ]
    band = dmc.TextInput(
        id=ASKED["band"].component_id,
        label="Band",
        value=view.get("band", ""),
        placeholder="alpha",
        debounce=True,
    )
    asked.append(html.Div(band, id=_BAND))
    return [
        COHORT.layout([view.get("cohort")], "Drop a cohort", "Its files, and a participants table"),
        html.Div(html.Div([*lists, PAIRED.layout(view)], className="section"), id=_LIST_TOOLS),
        html.Div(html.Div(asked, className="section"), id=_COHORT_TOOLS, hidden=True),
        PERMUTING.layout(view),
    ]


def table() -> list[Any]:
    return [*FILES.status(), html.Div(FILES.layout(), id=_TABLE, hidden=True)]


@callback(*(Output(id, "hidden") for id in (_LIST_TOOLS, _COHORT_TOOLS, _TABLE, _BAND)), COHORT.value)
def show_tools(key: str) -> tuple[bool, ...]:
    upload = workspace().uploads.get(key)
    return key != LISTS, key == LISTS, key == LISTS, not upload or upload.kind != EEG


@callback(
    *(Output(ASKED[name].component_id, end) for name in ("test", "condition") for end in ("data", "value")),
    FILES.cohort,
    *(State(ASKED[name].component_id, "value") for name in ("test", "condition")),
)
def offer_columns(cohort: Cohort, test: str | None, condition: str | None) -> tuple[Any, ...]:
    table = cohort.table
    columns = {name: name for name in table.testable() if len(table.levels(name)) == 2}
    conditions = {name: name for name in table.levels(CONDITION)}
    return options(columns), columns.get(test or ""), options(conditions), conditions.get(condition or "")


def fill_by_name(text: str | None) -> list[str]:
    """In the order of their names, with 2 before 10, so that two sessions pair up by subject."""
    if not text or not text.strip():
        raise PreventUpdate
    found = [entry for entry in workspace().entries() if text.strip().casefold() in entry.name.casefold()]
    if not found:
        raise UserError(f"None of your networks has “{text}” in its name.")
    return [entry.reference for entry in sorted(found, key=lambda entry: natural_order(entry.name))]


for _name, _control in MEMBERS.items():
    _search = Input(f"spark-{_name}-search", "value")
    callback(Output(_control.component_id, "value"), _search, on_load=False)(fill_by_name)


def _listed(testing: GroupParameters, own: list[list[str]]) -> list[list[StoredNetwork]]:
    """The example, until a network is chosen."""
    first, second = own if any(own) else EXAMPLE
    if shared := [workspace().title(reference) for reference in first if reference in second]:
        raise UserError(f"A network can be in only one group, and these are in both: {listed(shared)}.")
    testing.check_sizes(len(first), len(second))
    return [[StoredNetwork(reference) for reference in group] for group in (first, second)]


def _of_cohort(key: str, asked: dict[str, str | None]) -> Task[CohortGroups]:
    """Recordings become networks as they last did on the Cohorts page."""
    view, eeg = workspace().settings().get("view /cohorts", {}), ConnectivityParameters()
    with suppress(UserError):
        eeg = ConnectivityParameters.from_mapping(view) if view.get("cohort") == key else eeg
    question = Question(asked["test"], condition=asked["condition"])
    cohort, edits = joining(workspace(), key), edits_of(workspace(), key)
    return Task(groups_in, cohort, edits, question, asked["band"] or None, eeg, ResultsFolder())


def _groups(
    testing: GroupParameters, key: str, own: list[list[str]], asked: dict[str, Any], _: object
) -> list[Any]:
    return _listed(testing, own) if key == LISTS else [_of_cohort(key, asked)]


GROUPS = combined(_groups, TESTING, COHORT.value, list(MEMBERS.values()), ASKED, FILES.edit_time)
"""The first arguments of a comparison: two lists of networks, or the task that gives a cohort's groups."""


def example_note(result: TaskResult[Any]) -> str:
    return EXAMPLE_NOTE if result.references == EXAMPLE[0] + EXAMPLE[1] else ""
