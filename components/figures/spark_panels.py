"""Small charts in a grid, and matrices as pictures: what the SPARK figures share."""

from collections.abc import Sequence
from typing import Any

from analysis.arrays import Floats
from components.figures.style import ACCENT, NO_TOOLBAR, as_text, compact, translucent

SHADES = [[0, translucent(ACCENT, 0.05)], [1, ACCENT]]


def on_panel(place: int) -> dict[str, str]:
    """The axes of a trace in the panel at `place`, counted from 0."""
    suffix = str(place + 1) if place else ""
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def axis_names(place: int) -> tuple[str, str]:
    """That panel's keys in a layout."""
    suffix = on_panel(place)["xaxis"][1:]
    return f"xaxis{suffix}", f"yaxis{suffix}"


def panel_grid(
    titles: Sequence[str],
    columns: int,
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
    gaps: tuple[float, float] = (0.07, 0.17),
) -> dict[str, Any]:
    """The layout of titled panels. Axis titles stay at the grid's edges. `gaps` are shares of the figure."""
    rows = -(-len(titles) // columns)
    across, down = gaps[0], gaps[1] * 2 / max(rows, 2)
    width, height = (1 + across) / columns, (1 + down) / rows
    layout: dict[str, Any] = {"annotations": [], "margin": {"t": 42 if "\n" in "".join(titles) else 28}}
    for place, title in enumerate(titles):
        row, column = divmod(place, columns)
        left, top, (x_name, y_name), ends = (
            column * width,
            1 - row * height,
            axis_names(place),
            on_panel(place),
        )
        layout[x_name] = xaxis | {"domain": [left, min(1, left + width - across)], "anchor": ends["yaxis"]}
        layout[y_name] = yaxis | {"domain": [max(0, top - height + down), top], "anchor": ends["xaxis"]}
        if place + columns < len(titles):
            layout[x_name].pop("title", None)
        if column:
            layout[y_name].pop("title", None)
        layout["annotations"].append(
            {
                "text": as_text(title).replace("\n", "<br>"),
                "x": left + (width - across) / 2,
                "y": top,
                "showarrow": False,
            }
            | {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "bottom"}
            | {"font": {"size": 12, "weight": 600}}
        )
    return layout | {"modebar": NO_TOOLBAR, "legend": {"y": 0, "yref": "container", "yanchor": "bottom"}}


def matrix_trace(cells: Floats, size: int, **style: Any) -> dict[str, Any]:
    """Cells that cover a matrix of `size` rows, numbered from 1."""
    step = size / len(cells)
    place = {"x0": 0.5 + step / 2, "dx": step, "y0": 0.5 + step / 2, "dy": step}
    look = {"colorscale": SHADES, "zmin": 0, "zmax": 1, "showscale": False}
    return {"type": "heatmap", "z": compact(cells), **place, **look, **style}


def matrix_axes(across: str, down: str, size: int, place: int = 0) -> dict[str, Any]:
    """Square cells, with row 1 at the top."""
    axis = {"showgrid": False, "zeroline": False, "constrain": "domain", "range": [0.5, size + 0.5]}
    x_name, y_name = axis_names(place)
    upright = {"range": [size + 0.5, 0.5], "scaleanchor": on_panel(place)["xaxis"]}
    return {x_name: axis | {"title": {"text": across}}, y_name: axis | {"title": {"text": down}} | upright}
