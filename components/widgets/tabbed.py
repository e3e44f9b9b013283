"""Several views on one page, each with its own pictures and tools."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Input, Output, clientside_callback, html

from components.widgets.page import View, aria, chosen


class Tabbed:
    """Give `open` to each view's job, which returns None unless its own tab is the open one."""

    def __init__(self, id: str, titles: Mapping[str, str]) -> None:
        self.id, self.titles = id, titles
        self.open = Input(id, "value")
        clientside_callback(
            ClientsideFunction("tabbed", "hideOthers"),
            Output({"type": f"{id}-tools", "tabs": ALL, "name": ALL}, "hidden"),
            self.open,
        )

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
