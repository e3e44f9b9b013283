"""What Explore and Connectome both show of a network's communities: tools, tables, selection and export."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any
from uuid import uuid4

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import ClientsideFunction, Input, Output, State, clientside_callback, ctx, dcc, html

from analysis.communities.levels import Level
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.result import Communities
from analysis.communities.splitting import describe_way, needs_splitting, ways_to_split
from analysis.communities.tables import community_table, node_frame
from analysis.core.arrays import Bools, Ints
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io import renaming_notes
from analysis.workspace.exports import Export, write_with_measures
from analysis.workspace.results import TaskResult
from analysis.workspace.selections import Selection, select, selection_of
from analysis.workspace.tasks import Action, StoredNetwork, Task
from components.scene.colouring import SCALES, is_scaled
from components.scene.networks import community_colouring
from components.scene.viewing import packed
from components.scripting import network_command, task_python
from components.widgets.callbacks import Panel, Source, as_source, callback, combined
from components.widgets.community_settings import CommunitySettings
from components.widgets.downloads import Download, download
from components.widgets.finding import Finding
from components.widgets.forms import options
from components.widgets.forms import select as select_control
from components.widgets.job import Job
from components.widgets.network_picker import NetworkPicker
from components.widgets.network_view import NetworkView, Picked, picked_nodes
from components.widgets.page import (
    UNREPORTED,
    View,
    aria,
    chosen,
    chosen_numbers,
    folded,
    hint,
    link,
    notes_list,
    section,
)
from components.widgets.repeat import Lines
from components.widgets.selection import SelectionStore
from components.widgets.session import notify, workspace
from components.widgets.tables import TableCard

LOOK = ("colour", "colour_scale", "size", "size_scale")
FORMATS = {
    ".graphml": "GraphML",
    ".gexf": "GEXF",
    ".csv": "CSV",
    ".npz": "NumPy (.npz)",
    ".mat": "MATLAB (.mat)",
}


@dataclass(frozen=True, eq=False)
class Shown:
    """A level of the communities, with the user's selection on it."""

    result: TaskResult[Level]
    selection: Selection | None

    @classmethod
    def of(cls, result: TaskResult[Level], key: str | None) -> "Shown":
        selection = selection_of(workspace(), result.reference, key)
        fits = selection and selection.nodes.max() < len(result.value.nodes.labels)
        return cls(result, selection if fits else None)

    @property
    def communities(self) -> Communities:
        return self.result.value.communities

    @property
    def nodes(self) -> Ints | None:
        return self.selection.nodes if self.selection else None

    @property
    def mask(self) -> Bools | None:
        if self.nodes is None:
            return None
        return np.bincount(self.nodes, minlength=self.communities.community.size) > 0

    @property
    def focus(self) -> int | None:
        return self.selection.focus if self.selection else None


class CommunityView:
    """`job` gives a `Level`. The tables and tools follow `later`, which by default is the job itself."""

    def __init__(
        self,
        id: str,
        picker: NetworkPicker,
        job: Job[Any],
        table_ids: tuple[str, str],
        later: Source[Any] | None = None,
    ) -> None:
        self.id, self.job, later = id, job, later or job
        self.settings = CommunitySettings(id, picker, later)
        self.selection = SelectionStore(f"{id}-selection", picker)
        self.shown = combined(Shown.of, job, self.selection)
        self.axes = Input(f"{id}-axes", "value")
        self.look = {name: Input(f"{id}-{name.replace('_', '-')}", "value") for name in LOOK}
        self.summary, self.inspector, self.offers = (
            Panel(f"{id}-{name}") for name in ("summary", "inspector", "split-offers")
        )
        self.finding = Finding(f"{id}-finding")
        callback(self.finding, job)(
            lambda result: (_finding(result.value.communities), _rival(result.value.communities))
        )
        self.splits, self.export = Job[Any](f"{id}-splits"), Download(f"{id}-export")
        about = "Click a row to select it and fly to it. Hover on a heading for its meaning."
        self.community_table = TableCard(table_ids[0], "Communities", about)
        self.node_table = TableCard(table_ids[1], "Nodes", f"The selected nodes, or all of them. {about}")
        self.remembered = {
            "network": picker.remembered,
            **self.settings.inputs,
            "axes": self.axes,
            **self.look,
            "selected": self.selection.remembered,
        }
        self.listed = combined(Shown.of, later, self.selection)
        self.node_table.shows(self.listed)(_node_rows)
        chosen = [self.look["colour"], self.look["size"]]
        choices = [Output(control.component_id, "data") for control in (*chosen, self.axes)]
        callback(*choices, later, as_source(chosen).held)(_choices)
        self.splits.runs(later)(_look_for_splits)
        callback(self.offers, self.splits)(self._offers)
        self.export.saves(job.held, State(f"{id}-export-format", "value"))(_export)

    def joins(self, view: NetworkView, path_of: Callable[[Shown], list[int]] = lambda _: []) -> None:
        """Keep the selection the same in `view` and those that follow it, in the tables and on the server.

        `path_of` gives the nodes to trace from the one that was picked.
        """
        find, clear, answer, marks = (f"{self.id}-{name}" for name in ("find", "clear", "answer", "marks"))
        events = (view.picked, Input(find, "value"), Input(find, "n_submit"), Input(clear, "n_clicks"))
        view.looks(**self.look)
        view.selects_rows_of(self.node_table)
        view.selects_rows_of(self.community_table, groups=True)

        @callback(self.selection.output, Output(answer, "data"), self.job.held, *events, on_load=False)
        def choose(result: TaskResult[Level], event: Picked | None, text: str | None, *_: Any) -> Any:
            labels, nodes = result.value.nodes.labels, np.empty(0, dtype=int)
            answer: dict[str, Any] = {"answers": event and event["at"]}
            if ctx.triggered_id == find and text and text.strip():
                nodes, answer["flight"] = _named(labels, text.strip()), uuid4().hex
            elif ctx.triggered_id == view.picked.component_id and event and event["of"] == result.reference:
                nodes = picked_nodes(event, len(labels))
            focus = int(nodes[0]) if nodes.size == 1 else None
            return select(workspace(), Selection(result.reference, nodes, focus)), answer

        @callback(Output(marks, "data"), self.shown, State(answer, "data"))
        def mark(shown: Shown, answer: dict[str, Any] | None) -> dict[str, Any]:
            selected = None if shown.mask is None else packed(shown.mask)
            return {
                **(answer or {}),
                "of": shown.result.reference,
                "selected": selected,
                "path": path_of(shown),
            }

        clientside_callback(ClientsideFunction("views", "mark"), Input(marks, "data"), State(view.link, "id"))
        callback(Output(clear, "display"), self.listed)(lambda shown: "block" if shown.selection else "none")

    def result_tools(self, view: View, **slider: Any) -> list[Any]:
        colour, size = view.get("colour") or "community", view.get("size") or None
        ids = {name: control.component_id for name, control in self.look.items()}

        def scale(name: str, label: str) -> dmc.Select:
            return select_control(ids[name], label, SCALES, chosen(view, name, SCALES))

        sizes = {size: ""} if size else {}
        more = [
            scale("colour_scale", "Colour scale"),
            select_control(ids["size"], "Size by", sizes, size, clearable=True, placeholder="Nothing"),
            scale("size_scale", "Size scale"),
            self._axes_tool(view),
        ]
        return [
            *self.settings.layout(view, **slider),
            select_control(ids["colour"], "Colour by", {colour: ""}, colour),
            folded("Scales, sizes and axes", *more),
            section("Details", self.summary.holding(), self.splits.layout(), self.offers.holding()),
        ]

    def _axes_tool(self, view: View) -> dmc.MultiSelect:
        value = chosen_numbers(view, "axes")[:3]
        look: Any = {
            "label": "Axes to draw (2 or 3)",
            "placeholder": "" if value else "Automatic",
            "maxValues": 3,
        }
        return dmc.MultiSelect(id=self.axes.component_id, data=value, value=value, **look)

    def selection_tools(self, view: View) -> html.Section:
        find = dmc.TextInput(
            id=f"{self.id}-find",
            placeholder="Find a node by name",
            debounce=True,
            **aria(label="Find a node"),
        )
        clear = dmc.Button("Clear selection", id=f"{self.id}-clear", variant="default", size="compact-xs")
        stores = [
            self.selection.layout(view),
            *(dcc.Store(f"{self.id}-{name}") for name in ("answer", "marks")),
        ]
        return section("Selection", find, self.inspector.holding(), clear, *stores)

    def export_tools(self) -> html.Div:
        formats = select_control(f"{self.id}-export-format", "Format", FORMATS, ".graphml")
        return html.Div(
            folded("Export with communities", formats, self.export.layout("Export")), **UNREPORTED
        )

    def _offers(self, result: TaskResult[list[tuple[CommunityParameters, int]]]) -> list[Any]:
        links = [
            html.Li(
                dcc.Link(
                    describe_way(way, count), link(f"/{self.id}", network=result.reference, **asdict(way))
                )
            )
            for way, count in result.value
        ]
        words = "It is one community. These split it:" if links else "No other setting splits it."
        return [hint(words), html.Ul(links, className="notes")]


def _finding(found: Communities) -> str:
    if not found.count:
        return "No node has an edge."
    count = f"divides into {found.count:,} communities" if found.count > 1 else "is one community"
    which = "the most influential one" if found.count > 1 else "it"
    first = np.flatnonzero(found.is_leader & (found.community == 1)) if found.has_leaders else ()
    names = [found.labels[node] for node in sorted(first, key=found.label_ranks.__getitem__)]
    names = [name if any(map(str.isalpha, name)) else f"node {name}" for name in names]
    if not names or len(names) == found.sizes[0] > 1:
        return f"The network {count}, and nobody leads {which}: all {'its members ' if names else ''}tie."
    verb = "leads" if len(names) == 1 else "jointly lead"
    return f"The network {count}, and {listed(names, 3)} {verb} {which}."


def _rival(found: Communities) -> str:
    """Where the leader is the most visited member, one that is within a tenth of it."""
    others = np.flatnonzero((found.community == 1) & ~found.is_leader)
    if found.method == "cdi" or not others.size:
        return ""
    rival = others[found.influence_order[others].argmin()]
    is_close = found.influence[rival] > 0.9 * found.influence[found.leaders[0]]
    return f"{found.labels[rival]} is close behind." if is_close else ""


def summary_of(level: Level, *notes: str) -> list[Any]:
    """Which method ran, on what, and what the user should know."""
    found = level.communities
    quality = "" if np.isnan(level.modularity) else f" Modularity {level.modularity:z.3f}."
    return [
        hint(found.description),
        hint(f"{level.summary}.{quality}"),
        notes_list([*found.notes, *notes]),
        folded("How it was read", notes_list(level.import_notes)) if level.import_notes else None,
    ]


def selection_words(shown: Shown, path: list[int] | None = None) -> Any:
    """`path` leads from the picked node to its leader."""
    found, focus = shown.communities, shown.focus
    if shown.nodes is None:
        return html.Div(hint("Click a node, or lasso several."), **UNREPORTED)
    if focus is None:
        among = counted(np.count_nonzero(np.unique(found.community[shown.nodes])), "community", "communities")
        chosen, share = (
            html.Strong(f"{counted(shown.nodes.size, 'node')} selected"),
            found.influence[shown.nodes].sum(),
        )
        return html.P([chosen, f", in {among}, with {share:.1%} of the influence."])
    number = found.community[focus]
    tied = np.count_nonzero(found.is_leader & (found.community == number)) - 1
    steps, words = [found.labels[node] for node in path or ()], f" is in community {number}."
    if not number:
        words = " has no community."
    elif tied == found.sizes[number - 1] - 1 > 0:
        words = f" is in community {number}, whose members all tie."
    elif found.is_leader[focus]:
        words = f" {'leads' if found.has_leaders else 'is furthest out in'} community {number}"
        words += f", in a tie with {counted(tied, 'other')}." if tied else "."
    elif steps:
        goal = "its tip" if not found.has_leaders else "one of its leaders" if tied else "its leader"
        words = f" is in community {number}, {counted(len(steps) - 1, 'step')} from {goal}:"
    route = " → ".join(steps if len(steps) <= 12 else [*steps[:6], "…", *steps[-5:]])
    return [html.P([html.Strong(found.labels[focus]), words]), hint(route) if len(steps) > 1 else None]


def community_lines(result: TaskResult[Level], command: str, **more: str) -> Lines:
    """With nothing left to be chosen."""
    settled = vars(
        CommunityParameters.of(result.value.communities, result.given(CommunityParameters).communities)
    )
    python = task_python(
        Task(find_communities, StoredNetwork(result.reference), *settled.values()), workspace()
    )
    return Lines(network_command(result.network, command, settled | more), python)


def community_rows(shown: Shown) -> pd.DataFrame:
    table = community_table(shown.communities)
    table.attrs["palette"] = community_colouring(shown.result.value).palette
    if shown.nodes is not None:
        table.attrs["marked"] = np.unique(shown.communities.community[shown.nodes]).tolist()
    return table


def _node_rows(shown: Shown) -> pd.DataFrame:
    order = shown.communities.influence_order
    nodes = np.arange(order.size) if shown.nodes is None else shown.nodes
    table = node_frame(shown.result.value.nodes, shown.communities).iloc[nodes[np.argsort(order[nodes])]]
    table.attrs |= {"marked": [shown.focus], "palette": community_colouring(shown.result.value).palette}
    return table


def _choices(result: TaskResult[Level], chosen: list[str | None]) -> list[Any]:
    """A column that this network lacks stays chosen, for the next that has it."""
    table, count = result.value.nodes, result.value.communities.axes.count
    colours, (colour, size) = table.headings(), chosen
    sizes = {column.key: colours[column.key] for column in table if is_scaled(column)}
    colours |= {} if not colour or colour in colours else {colour: "Community"}
    sizes |= {} if not size or size in sizes else {size: "Nothing"}
    return [options(colours), options(sizes), options({axis: f"v{axis}" for axis in range(1, count + 1)})]


def _look_for_splits(result: TaskResult[Level]) -> Task[Any] | None:
    if not needs_splitting(found := result.value.communities):
        return None
    return Task(ways_to_split, StoredNetwork(result.reference), CommunityParameters.of(found))


def _export(result: TaskResult[Level], ending: str) -> Action[Export]:
    network, nodes = StoredNetwork(result.reference), result.value.nodes
    if any(column.is_users for column in nodes):
        notify(*renaming_notes(result.network, nodes.computed()))
    return download(
        result.title(""), ending if ending in FORMATS else ".csv", write_with_measures, network, result.task
    )


def _named(labels: tuple[str, ...], text: str) -> Ints:
    wanted = text.casefold()
    matches = [node for node, label in enumerate(labels) if wanted in label.casefold()]
    if not matches:
        raise UserError(f"No node's name contains “{text}”.")
    same = [node for node in matches if labels[node].casefold() == wanted]
    return np.array([node for node in same if labels[node] == text] or same or matches)
