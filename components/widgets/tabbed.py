"""Several views on one page, each with its own pictures and tools."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Input, Output, clientside_callback, html
from dash.exceptions import PreventUpdate

from analysis.workspace.tasks import Task
from components.widgets.callbacks import Source, combined
from components.widgets.job import Job
from components.widgets.page import View, aria, chosen

T = TypeVar("T")


class Tabbed:
    """`open` holds the open tab. A tab is built when it is first opened, and then stays."""

    def __init__(self, id: str, titles: Mapping[str, str]) -> None:
        self.id, self.titles = id, titles
        self.open = Input(id, "value")
        clientside_callback(
            ClientsideFunction("tabbed", "show"),
            Output({"type": f"{id}-tools", "tabs": ALL, "name": ALL}, "hidden"),
            *(Output(f"{id}-panel-{tab}", "keepMounted") for tab in titles),
            self.open,
        )

    def while_open(self, tab: str) -> Source[None]:
        """Put this first among a callback's sources, and it waits until this tab is open."""

        def check(open_tab: str) -> None:
            if open_tab != tab:
                raise PreventUpdate

        return combined(check, self.open)

    def is_open(self, tab: str) -> Source[bool]:
        return combined(lambda open_tab: open_tab == tab, self.open)

    def runs(self, tab: str, job: Job[T], *parts: Any) -> Callable[[Callable[..., Task[T] | None]], Any]:
        """As `job.runs`, while this tab is open. The job carries on while the user looks at another."""
        return lambda plan: job.runs(self.while_open(tab), *parts)(lambda _, *values: plan(*values))

    def only(self, view: View, tabs: Sequence[str], *tools: Any, name: str = "") -> html.Div:
        """Tools that show in these tabs alone. `name` tells apart two sets for the same tabs."""
        return html.Div(
            html.Div(list(tools), className="section"),
            id={"type": f"{self.id}-tools", "tabs": " ".join(tabs), "name": name},
            hidden=chosen(view, "tab", self.titles) not in tabs,
        )

    def layout(self, view: View, contents: Mapping[str, Sequence[Any]]) -> dmc.Tabs:
        tabs = [dmc.TabsTab(title, value=tab) for tab, title in self.titles.items()]
        panels = [
            dmc.TabsPanel(
                html.Div(list(contents[tab]), className="content"),
                id=f"{self.id}-panel-{tab}",  # as Mantine names it in the tab's aria-controls
                value=tab,
            )
            for tab in self.titles
        ]
        return dmc.Tabs(
            [dmc.TabsList(tabs, **aria(label="Views")), *panels],
            id=self.id,
            value=chosen(view, "tab", self.titles),
            className="tabbed",
            keepMounted=False,
        )
