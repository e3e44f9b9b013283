"""The "What if…" tools, which derive a network from the one that a page shows, and open it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, Output, State, clientside_callback, ctx, html, no_update

from analysis.communities.levels import Level
from analysis.communities.methods import CommunityParameters
from analysis.core.errors import UserError
from analysis.core.node_table import MOST_CATEGORIES
from analysis.core.text import counted, listed
from analysis.derivation.changes import shared_settings
from analysis.derivation.history import Operation, default_name
from analysis.derivation.operations import DerivationParameters, value_text
from analysis.workspace.derived import keep_derived
from analysis.workspace.imports import KeptAgain
from analysis.workspace.results import TaskResult
from analysis.workspace.store import Entry
from analysis.workspace.tasks import Action
from components.widgets.callbacks import Panel, Source, callback, combined
from components.widgets.community_view import CommunityView, Shown
from components.widgets.deferred import Deferred
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.page import UNREPORTED, hint, link
from components.widgets.session import go_to, notify, workspace

CHOICES: dict[str, tuple[str, Operation, list[str]]] = {
    "remove": ("Remove the selected nodes", "remove_nodes", []),
    "community": ("Open one community", "open_community", ["number"]),
    "filter": ("Filter on a column", "filter_nodes", ["low", "high"]),
    "component": ("Take the largest component", "largest_component", ["strong"]),
    "share": ("Keep the strongest share of edges", "strongest_edges", ["share"]),
    "count": ("Keep the n strongest edges", "strongest_edges", ["count"]),
    "each": ("Keep each node's strongest k", "strongest_per_node", ["k"]),
}
"""Each choice's title, its operation, and the `DerivationParameters` that it asks for."""


@dataclass(frozen=True)
class _Request:
    """The controls' values, unchecked. `forms` has each choice's."""

    choice: str
    forms: dict[str, dict[str, Any]]
    column: str | None
    values: list[str] | None

    @property
    def operation(self) -> Operation:
        return CHOICES[self.choice][1]

    def arguments(self, shown: Shown) -> tuple[dict[str, Any], bool]:
        """The operation's arguments, and whether it needs the communities too."""
        table = shown.result.value.nodes
        if self.choice == "remove":
            if shown.nodes is None:
                raise UserError("Select the nodes to remove first.")
            nodes = shown.nodes[np.argsort(shown.communities.label_ranks[shown.nodes])]
            return {"nodes": [table.labels[node] for node in nodes.tolist()]}, False
        checked = DerivationParameters.from_mapping(self.forms[self.choice])
        given = {name: getattr(checked, name) for name in CHOICES[self.choice][2]}
        if self.choice != "filter":
            return given, self.choice == "community"
        if (column := table.get(self.column)) is None:
            raise UserError("Choose a column to filter on.")
        given = {} if column.kind == "category" else given  # the range is hidden
        given |= {"column": column.label if column.is_users else column.key, "values": self.values or None}
        return given, not column.is_users


class DerivationTools:
    """The new network opens on Explore, which sets it beside its original. `later` is as for the view."""

    def __init__(self, view: CommunityView, later: Source[Any] | None = None) -> None:
        self.id = id = f"{view.id}-derive"
        self.action = "Make and open" if view.id == "explore" else "Make and open in Explore"
        self.job, self.panel = Job[Entry](f"{id}-job"), Panel(f"{id}-panel", view.job)
        self.forms = {
            choice: Form(id, DerivationParameters, only=names, live=False)
            for choice, (_, _, names) in CHOICES.items()
            if names
        }
        choice, column, values = (Input(f"{id}-{name}", "value") for name in ("choice", "column", "values"))
        forms = {name: form.inputs for name, form in self.forms.items()}
        request = combined(_Request, choice, forms, column, values)
        clientside_callback(
            f"(choice) => {list(CHOICES)}.map((one) => one !== choice)",
            [Output(f"{id}-for-{name}", "hidden") for name in CHOICES],
            choice,
        )
        names = [State(f"{id}-name", part) for part in ("value", "placeholder")]
        callback(
            *(Output(f"{id}-name", part) for part in ("value", "placeholder")), view.listed, request, *names
        )(_suggest_name)
        callback(Output(f"{id}-selected", "children"), Output(f"{id}-number", "value"), view.listed)(
            _selected
        )
        callback(
            Output(f"{id}-column", "data"),
            *(Output(f"{id}-values", name) for name in ("data", "value", "display")),
            Output(f"{id}-range", "hidden"),
            Output(f"{id}-extent", "children"),
            later or view.job,
            column,
            State(values.component_id, "value"),
        )(_filter_controls)

        @self.job.runs(
            view.shown.held,
            request.held,
            *names,
            Input(id, "n_clicks"),
            choice,
            view.job.inputs,
            on_load=False,
        )
        def derive(
            shown: Shown, request: _Request, name: str, suggested: str, *_: Any
        ) -> Action[Entry] | None:
            if ctx.triggered_id not in (id, f"{self.job.id}-retry"):
                return None  # another choice or network clears the last refusal
            name = "" if name == suggested else name
            (arguments, needs_level), result = request.arguments(shown), shown.result
            level = result.task if needs_level else None
            return Action(
                keep_derived, workspace(), result.reference, request.operation, arguments, level, name
            )

        self.controls = Deferred(f"{id}-controls", Input(f"{id}-open", "n_clicks"), self._controls)
        callback(self.job, view.job.held, on_load=False)(self._open)
        to_top = "(look) => { if (look === 'job done') window.scrollTo(0, 0); }"
        clientside_callback(to_top, Input(self.job.id, "className"))

    def layout(self) -> html.Div:
        parts = [html.Summary("What if…", id=f"{self.id}-open"), self.panel.frame(self.controls.layout())]
        return html.Div(html.Details(parts, className="folded"), id=f"{self.id}-tools", **UNREPORTED)

    def _controls(self) -> html.Div:
        id = self.id
        controls: dict[str, list[Any]] = {choice: [form.layout()] for choice, form in self.forms.items()}
        controls["remove"] = [html.Div(id=f"{id}-selected")]
        controls["filter"] = [
            select(f"{id}-column", "Column", {}, None, placeholder="Choose", searchable=True),
            dmc.MultiSelect(id=f"{id}-values", label="Values to keep", searchable=True, display="none"),
            html.Div(
                [*controls["filter"], html.P(id=f"{id}-extent", className="hint")],
                id=f"{id}-range",
                className="two-up",
                hidden=True,
            ),
        ]
        titles = {choice: title for choice, (title, *_) in CHOICES.items()}
        tools = [
            select(f"{id}-choice", "Make a new network", titles, "remove", maxDropdownHeight=300),
            *(
                html.Div(html.Div(parts, className="section"), id=f"{id}-for-{choice}", hidden=True)
                for choice, parts in controls.items()
            ),
            dmc.TextInput(id=f"{id}-name", label="Its name", value="", placeholder=""),
            dmc.Button(self.action, id=id, fullWidth=True),
            self.job.layout(),
        ]
        return html.Div(tools, className="section")

    def _open(self, made: TaskResult[Entry], original: TaskResult[Level]) -> None:
        if isinstance(made.value, KeptAgain):
            notify(f"You have this network already, as “{made.value.name}”.")
        given = original.given(CommunityParameters)
        # "Before" should be what was just on screen, so Automatic may not choose again.
        settings = shared_settings(original.value, given)
        if made.argument("operation") == "open_community":  # which is opened to be divided afresh
            settings = replace(given, communities=None)
        go_to(link("/explore", network=made.value.reference, **asdict(settings)))


def _suggest_name(shown: Shown, request: _Request, name: str, suggested: str) -> tuple[Any, str]:
    """The placeholder holds the last suggestion, so that a name of the user's own is known and left alone."""
    try:
        new = default_name(shown.result.sources[0], request.operation, request.arguments(shown)[0])
    except UserError:
        new = ""
    return new if name in ("", suggested) else no_update, new


def _selected(shown: Shown) -> tuple[html.P, Any]:
    """What a removal would take, and the community that the selection is in."""
    if shown.nodes is None:
        return hint("Select some nodes, or a community, first."), no_update
    found, size = shown.communities, shown.nodes.size
    names = listed([found.labels[node] for node in shown.nodes[:5]]) + (", …" if size > 5 else ".")
    numbers = np.unique(found.community[shown.nodes]).tolist()
    number = numbers[0] if len(numbers) == 1 and numbers[0] else no_update
    return hint(f"Removes {counted(size, 'node')}: {names}"), number


def _filter_controls(result: TaskResult[Level], key: str | None, chosen: list[str] | None) -> list[Any]:
    """A category has values to choose, a number has a range, and a whole number can have both."""
    table = result.value.nodes
    headings, column = table.headings(), table.get(key)
    columns = options({one.key: headings[one.key] for one in table if one.kind != "text"})
    values, extent = [], ""
    if column and column.kind != "text":
        known = pd.Series(column.values).replace("", np.nan).dropna()
        if column.can_group:
            values = [value_text(one) for one in sorted(known.unique().tolist())[:MOST_CATEGORIES]]
        if column.kind != "category":
            extent = f"It runs from {known.min():.6g} to {known.max():.6g}." if known.size else "It is empty."
    is_new = any(str(one).endswith("-column") for one in ctx.triggered_prop_ids.values())
    chosen = [] if is_new else [one for one in chosen or () if one in values]
    return [columns, values, chosen, "block" if values else "none", not extent, extent]
