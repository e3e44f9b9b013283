"""Small charts in a grid, and matrices as pictures."""

from collections.abc import Sequence
from typing import Any

from analysis.core.arrays import Floats
from components.charts.style import ACCENT, NO_TOOLBAR, caption, compact, translucent

SHADES = [[0, translucent(ACCENT, 0.05)], [1, ACCENT]]


def on_panel(place: int) -> dict[str, str]:
    """The axes of a trace in the panel at `place`, counted from 0."""
    suffix = str(place + 1) if place else ""
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def axis_names(place: int) -> tuple[str, str]:
    """That panel's keys in a layout."""
    suffix = on_panel(place)["xaxis"][1:]
    return f"xaxis{suffix}", f"yaxis{suffix}"


def titled_panels(
    titles: Sequence[str], columns: int, gaps: tuple[float, float]
) -> tuple[list[str], dict[str, Any]]:
    """Each panel's axis suffix, and a layout with its axes and title. `gaps` lie between columns and rows."""
    rows, (across, down) = -(-len(titles) // columns), gaps
    width, height = (1 + across) / columns, (1 + down) / rows
    suffixes = [str(place + 1) if place else "" for place in range(len(titles))]
    layout: dict[str, Any] = {"annotations": []}
    for place, (suffix, title) in enumerate(zip(suffixes, titles, strict=True)):
        left, top = place % columns * width, 1 - place // columns * height
        layout[f"xaxis{suffix}"] = {"domain": [left, min(1, left + width - across)], "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = {"domain": [max(0, top - height + down), top], "anchor": f"x{suffix}"}
        centred = {"x": left + (width - across) / 2, "y": top, "xanchor": "center", "align": "center"}
        layout["annotations"].append(caption(title) | centred | {"borderpad": 1, "font": {"size": 12}})
    return suffixes, layout


def panel_grid(
    titles: Sequence[str],
    columns: int,
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
    gaps: tuple[float, float] = (0.07, 0.17),
) -> dict[str, Any]:
    """Panels with the same axes, whose titles stay at the grid's edges. `gaps` are shares of the figure."""
    rows = -(-len(titles) // columns)
    layout = titled_panels(titles, columns, (gaps[0], gaps[1] * 2 / max(rows, 2)))[1]
    layout["margin"] = {"t": 42 if "\n" in "".join(titles) else 28}
    for place in range(len(titles)):
        x_name, y_name = axis_names(place)
        layout[x_name], layout[y_name] = xaxis | layout[x_name], yaxis | layout[y_name]
        if place + columns < len(titles):
            layout[x_name].pop("title", None)
        if place % columns:
            layout[y_name].pop("title", None)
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
