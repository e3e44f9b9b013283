"""Several views on one page, each with its own pictures and tools."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Input, Output, clientside_callback, ctx, html
from dash.exceptions import PreventUpdate

from components.widgets.job import Job, Plan
from components.widgets.page import View, aria, chosen


class Tabbed:
    """`open` holds the open tab."""

    def __init__(self, id: str, titles: Mapping[str, str]) -> None:
        self.id, self.titles = id, titles
        self.open = Input(id, "value")
        clientside_callback(
            ClientsideFunction("tabbed", "hideOthers"),
            Output({"type": f"{id}-tools", "tabs": ALL, "name": ALL}, "hidden"),
            self.open,
        )

    def runs(self, tab: str, job: Job, *inputs: Any) -> Callable[[Plan], Plan]:
        """As `job.runs`, while this tab is open. The job carries on while the user looks at another."""

        def register(plan: Plan) -> Plan:
            @job.runs(self.open, job.requested, *inputs)
            def when_open(open_tab: str, request: dict[str, Any] | None, *values: Any) -> Any:
                if open_tab != tab:
                    raise PreventUpdate
                planned = plan(*values)
                task, facts = planned if isinstance(planned, tuple) else (planned, {})
                if ctx.triggered_id == self.id and task and request == {**facts, "key": task.key}:
                    raise PreventUpdate  # nothing has changed since the user left
                return planned

            return plan

        return register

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
            dmc.TabsPanel(html.Div(list(contents[tab]), className="content"), value=tab)
            for tab in self.titles
        ]
        return dmc.Tabs(
            [dmc.TabsList(tabs, **aria(label="Views")), *panels],
            id=self.id,
            value=chosen(view, "tab", self.titles),
            className="tabbed",
            keepMounted=False,  # Plotly fails on a graph that is hidden, and so has no size
        )
