"""A sortable table whose rows stay on the server, with a CSV download of all of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dash_ag_grid as dag
import pandas as pd
from dash import ClientsideFunction, Input, Output, State, callback, clientside_callback, dcc, html

from analysis.formats import csv_text
from components.figures.style import group_colour
from components.widgets.cards import card
from components.widgets.page import aria

MOST_ROWS = 2_000
Rows = Callable[..., pd.DataFrame]


class TableCard:
    """Decorate a function that returns a DataFrame with `shows`. `clicked` holds the row's index as "rowId".

    `meanings` explains columns on hover. A column named "Community" gets its colour. Rows are marked where
    the frame's ``attrs["marked"]`` lists their index.
    """

    def __init__(
        self, id: str, title: str, about: str = "", meanings: Mapping[str, str] | None = None
    ) -> None:
        self.id, self.title, self.about, self.meanings = id, title, about, meanings or {}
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
                "tooltipShowDelay": 300,
            },
            style={"height": height},
            className="table",
        )
        name = aria(label=f"Download {self.title} as CSV")
        download = html.Button("CSV", id=f"{self.id}-csv", className="download", **name)
        parts = [dcc.Store(f"{self.id}-sort"), dcc.Download(f"{self.id}-file")]
        count = html.Span(id=f"{self.id}-count", className="hint")
        return card(self.title, grid, *parts, about=self.about, tools=[count, *tools, download])

    def shows(self, *inputs: Input | State) -> Callable[[Rows], Rows]:
        sort = f"{self.id}-sort"
        clientside_callback(
            ClientsideFunction("tables", "sortOrder"),
            Output(sort, "data"),
            Input(self.id, "columnState"),
            State(sort, "data"),
            prevent_initial_call=True,
        )

        def register(rows: Rows) -> Rows:
            @callback(
                Output(self.id, "columnDefs"),
                Output(self.id, "rowData"),
                Output(f"{self.id}-count", "children"),
                Input(sort, "data"),
                *inputs,
            )
            def fill(order: list[Any] | None, *values: Any) -> tuple[Any, ...]:
                frame = rows(*values)
                count = f"First {MOST_ROWS:,} of {len(frame):,} rows" if len(frame) > MOST_ROWS else ""
                return self._columns(frame), _records(frame, order), count

            @callback(
                Output(f"{self.id}-file", "data"),
                Input(f"{self.id}-csv", "n_clicks"),
                *(State(source.component_id, source.component_property) for source in inputs),
                prevent_initial_call=True,
            )
            def download(_: int, *values: Any) -> Any:
                return dcc.send_string(csv_text(rows(*values)), f"{self.id}.csv")

            return rows

        return register

    def _columns(self, frame: pd.DataFrame) -> list[dict[str, Any]]:
        """Fields are numbered, so a user's column name is only ever a heading."""
        columns = []
        for place, (name, values) in enumerate(frame.items()):
            column: dict[str, Any] = {
                "field": f"c{place}",
                "headerName": str(name),
                "headerTooltip": self.meanings.get(str(name)),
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


def _records(frame: pd.DataFrame, order: list[Any] | None) -> list[dict[str, Any]]:
    marked = frame.attrs.get("marked", ())
    rows = frame.set_axis([f"c{place}" for place in range(frame.shape[1])], axis=1)
    if order and order[0] in rows and len(rows) > MOST_ROWS:
        rows = rows.sort_values(order[0], ascending=order[1] == "asc", kind="stable")
    rows = rows.head(MOST_ROWS)
    extra = {"id": rows.index.astype(str), "marked": rows.index.isin(marked)}
    if "Community" in frame:
        numbers = rows.iloc[:, frame.columns.get_loc("Community")]
        extra["colour"] = numbers.map({number: group_colour(number) for number in numbers.unique()})
    return rows.assign(**extra).to_dict("records")
