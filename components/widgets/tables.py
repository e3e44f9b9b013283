"""A sortable table whose rows stay on the server, with a CSV download of all of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dash_ag_grid as dag
import dash_mantine_components as dmc
import pandas as pd
from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html

from analysis.io import csv_text
from analysis.workspace.uploads import plain_name
from components.scene.palette import group_palette
from components.widgets.callbacks import Panel, as_source, callback, read_all
from components.widgets.cards import card
from components.widgets.downloads import MOST_NAME
from components.widgets.page import aria, data

MOST_ROWS = 2_000
Rows = Callable[..., pd.DataFrame]


class TableCard(Panel):
    """Decorate a function that returns a DataFrame with `shows`. `clicked` holds the row's index as "rowId".

    `meanings`, or the frame's ``attrs["help"]``, explains columns on hover. A column named "Community" gets
    its colour from ``attrs["palette"]``. Rows are marked where ``attrs["marked"]`` lists their index.
    """

    def __init__(
        self, id: str, title: str, about: str = "", meanings: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(id)
        self.title, self.about, self.meanings = title, about, meanings or {}
        self.outputs = [Output(id, "columnDefs"), Output(id, "rowData")]
        self.outputs += [Output(f"{id}-count", "children"), Output(f"{id}-count", "data-rows")]
        self.clicked = Input(id, "cellClicked")

    def layout(self, height: str = "320px", *, tools: Sequence[Any] = ()) -> html.Section:
        grid = dag.AgGrid(
            id=self.id,
            getRowId="params.data.id",
            defaultColDef={
                "valueFormatter": {"function": "number(params.value)"},
                "flex": 1,
                "sortable": True,
                "suppressMovable": True,
            },
            rowClassRules={"marked": "params.data.marked"},
            dashGridOptions={
                "rowHeight": 28,
                "headerHeight": 32,
                "animateRows": False,
                "suppressNoRowsOverlay": True,
                "tooltipShowDelay": 300,
            },
            style={"height": "100%"},
        )
        # Closed, it keeps the grid out of the browser. assets/tables.js opens it once it is on screen.
        later = dmc.Collapse(grid, id=f"{self.id}-built", opened=False, transitionDuration=0, h="100%")
        place = html.Div(later, className="table", style={"height": height}, **data(grid=self.id))
        name = aria(label=f"Download {self.title} as CSV")
        download = html.Button("CSV", id=f"{self.id}-csv", className="download", **name)
        parts = [dcc.Store(f"{self.id}-sort"), dcc.Download(f"{self.id}-file")]
        count = html.Span(id=f"{self.id}-count", className="hint")
        return card(self.title, place, *parts, about=self.about, tools=[count, *tools, self.frame(download)])

    def shows(self, *parts: Any) -> Callable[[Rows], Rows]:
        """`parts` are as for a callback."""
        sort, sources = Input(f"{self.id}-sort", "data"), [as_source(part) for part in parts]
        clientside_callback(
            ClientsideFunction("tables", "sortOrder"),
            Output(f"{self.id}-sort", "data"),
            Input(self.id, "columnState"),
            State(f"{self.id}-sort", "data"),
            prevent_initial_call=True,
        )

        def register(rows: Rows) -> Rows:
            callback(self, sort, *sources)(lambda order, *values: _sorted(rows(*values), order))
            held = [source.held.inputs for source in (as_source(sort), *sources)]

            @callback(
                Output(f"{self.id}-file", "data"), Input(f"{self.id}-csv", "n_clicks"), held, on_load=False
            )
            def download(_: int, raw: list[Any]) -> Any:
                values, title = read_all(sources, raw[1:])
                name = plain_name(title(self.title).replace("/", " ")[:MOST_NAME] + ".csv")
                return dcc.send_string(csv_text(_sorted(rows(*values), raw[0])), name)

            return rows

        return register

    def fill(self, value: pd.DataFrame, title: Callable[[str], str]) -> list[Any]:
        count = f"First {MOST_ROWS:,} of {len(value):,} rows" if len(value) > MOST_ROWS else ""
        return [self._columns(value), _records(value), count, len(value)]

    def blank(self, message: str) -> list[Any]:
        return [[], [], message, 0]

    def _columns(self, frame: pd.DataFrame) -> list[dict[str, Any]]:
        """Fields are numbered, so a user's column name is only ever a heading."""
        columns = []
        for place, (name, values) in enumerate(frame.items()):
            column: dict[str, Any] = {
                "field": f"c{place}",
                "headerName": str(name),
                "headerTooltip": {**frame.attrs.get("help", {}), **self.meanings}.get(str(name)),
            }
            width = max(72, 34 + 7 * len(str(name)))
            if name == "Community":
                column |= {"cellClass": "swatch", "cellStyle": {"function": "swatch(params.data.colour)"}}
            elif values.dtype.kind in "iuf":
                column |= {"type": "rightAligned"}
                width = max(width, 88) if values.dtype.kind == "f" else width
            else:
                width = max(width, min(320, 24 + 7 * max(map(len, map(str, values[:200])), default=0)))
            columns.append(column | {"minWidth": width, "cellDataType": False})
        return columns


def _sorted(frame: pd.DataFrame, order: list[str] | None) -> pd.DataFrame:
    """`order` is a column's field, and "asc" or "desc"."""
    if not order or (place := int(order[0][1:])) >= frame.shape[1]:
        return frame
    column = frame.iloc[:, place].reset_index(drop=True)
    return frame.iloc[column.sort_values(ascending=order[1] == "asc", kind="stable").index]


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    marked = frame.attrs.get("marked", ())
    rows = frame.head(MOST_ROWS).set_axis([f"c{place}" for place in range(frame.shape[1])], axis=1)
    extra = {"id": rows.index.astype(str), "marked": rows.index.isin(marked)}
    if "Community" in frame:
        numbers = rows.iloc[:, frame.columns.get_loc("Community")]
        palette = frame.attrs.get("palette") or group_palette(int(numbers.max() if len(rows) else 0))
        extra["colour"] = [palette[number] for number in numbers]
    return rows.assign(**extra).to_dict("records")
