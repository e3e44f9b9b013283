"""Charts of observed leadership: against its predictors, over rules, over time, and through one turn."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.text import shortened
from analysis.generators.watching import RULES
from analysis.motion.leadership import ObservedLeadership
from analysis.motion.ranks import COLUMNS
from analysis.motion.studies import Windows
from analysis.motion.turns import Turn
from components.charts.panels import on_panel, panel_grid
from components.charts.style import (
    ACCENT,
    NO_TOOLBAR,
    as_texts,
    caption,
    colour_bar,
    compact,
    figure,
    translucent,
)
from components.scene.palette import DIVERGING, HIGHLIGHT, INK, PALETTE

MOST_ROWS = 150


def _rho(value: float) -> str:
    return "no ρ" if np.isnan(value) else f"ρ = {value:z.2f}".replace("-", "−")


def _time_title(what: str, unit: str) -> dict[str, str]:
    return {"text": f"{what} ({unit})"}


def lead_figure(found: ObservedLeadership) -> go.Figure:
    names, leaders = np.array(as_texts(found.labels), dtype=object), found.observed.leaders
    is_leader, traces = np.isin(np.arange(names.size), leaders), []
    for place, across in enumerate((found.influence, found.front)):
        for own, colour in ((~is_leader, PALETTE[0]), (is_leader, HIGHLIGHT)):
            errors = {"array": compact(found.observed.error[own]), "width": 0, "thickness": 1}
            traces.append(
                go.Scatter(
                    x=across[own],
                    y=found.lead[own],
                    error_y=errors | {"color": translucent(colour, 0.4 if names.size < 200 else 0.12)},
                    hovertext=names[own],
                    text=np.where(np.isin(np.flatnonzero(own), leaders[:1]), names[own], ""),
                    mode="markers+text",
                    textposition="middle left",
                    cliponaxis=False,
                    marker={"color": colour, "size": 7 if names.size < 200 else 4},
                    hovertemplate="%{hovertext}: lead %{y:.3g}, at %{x:.3g}<extra></extra>",
                    **on_panel(place),
                )
            )
    ours, rival = found.agreement.spearman, found.agreement.front_spearman
    titles = [f"Predicted: {_rho(ours)}", f"The rival: {_rho(rival)}"]
    layout = panel_grid(titles, 2, {}, {"title": _time_title("Lead", found.observed.paths.unit)}, (0.04, 0))
    layout["xaxis"] |= {
        "title": {"text": f"Mean influence, {found.predicted.watching}"},
        "tickformat": ".2~%",
    }
    layout["xaxis2"] |= {"title": {"text": "Distance ahead of the centre"}}
    layout["yaxis2"] |= {"matches": "y", "showticklabels": False}
    return figure(traces, view=str(np.nansum(found.lead)), showlegend=False, **layout)


def rules_figure(rules: pd.DataFrame) -> go.Figure:
    ours, rival, partial = COLUMNS
    colours, traces = dict(zip(RULES.values(), PALETTE, strict=False)), list[Any]()
    for (rule, angle), rows in rules.groupby(["Rule", "Blind angle"], sort=False):
        name = f"{rule}, blind {angle:g}°" if angle else str(rule)
        traces += [
            go.Scatter(
                x=rows["Neighbours"],
                y=rows[column],
                name=name,
                legendgroup=name,
                showlegend=not place,
                mode="lines+markers",
                line={"color": colours[str(rule)], "dash": "dot" if angle else None, "width": 2},
                marker={"size": 9 if len(rows) == 1 else 5},
                hovertemplate="%{x:.3~g} neighbours: ρ = %{y:.2f}",
                **on_panel(place),
            )
            for place, column in enumerate((ours, partial))
        ]
    ends, line = rules["Neighbours"].agg(["min", "max"]), {"color": INK, "dash": "dash", "width": 1.5}
    traces.append(
        go.Scatter(x=ends, y=[rules[rival].iloc[0]] * 2, name="Front position", mode="lines", line=line)
    )
    across = {"title": {"text": "Neighbours watched"}, "type": "log", "tickvals": [1, 2, 3, 5, 7, 10, 20, 50]}
    upwards = {"title": {"text": "Spearman's ρ with lead"}, "autorangeoptions": {"include": [0, 1]}}
    layout = panel_grid(["Influence", "With front position held fixed"], 2, across, upwards, (0.04, 0))
    layout["yaxis2"] |= {"matches": "y", "showticklabels": False}
    return figure(traces, view=str(rules[ours].sum()), **layout)


def _spread(order: Any) -> Any:
    """An even choice of a long order."""
    return order[np.linspace(0, order.size - 1, min(order.size, MOST_ROWS)).round().astype(int)]


def _rows_axis(labels: list[str], title: str, total: int) -> dict[str, Any]:
    ticks = np.arange(0, len(labels), -(-len(labels) // 14) or 1)
    title += f" ({len(labels)} of {total:,})" if len(labels) < total else ""
    named = {"tickvals": ticks, "ticktext": as_texts(shortened(labels[row], 12) for row in ticks)}
    return {"title": {"text": title}, "autorange": "reversed", "showgrid": False, "zeroline": False, **named}


def windows_figure(found: ObservedLeadership, windows: Windows) -> go.Figure:
    """Each animal's lead in each window, over the agreement there."""
    summary, unit = windows.summary, found.observed.paths.unit
    order, middles = _spread(np.argsort(-found.lead, kind="stable")), (summary["From"] + summary["To"]) / 2
    labels = [found.labels[animal] for animal in order]
    heat = go.Heatmap(
        x=middles,
        z=compact(windows.lead.T[order]),
        text=[[name] * len(middles) for name in as_texts(labels)],
        zmid=0,
        colorscale=list(DIVERGING),
        colorbar=colour_bar(f"Lead ({unit})", len=0.68, y=1, yanchor="top"),
        hoverongaps=False,
        hovertemplate="%{text} around %{x:.5~g}: lead %{z:.3g}<extra></extra>",
    )
    lines = [
        go.Scatter(
            x=middles, y=summary[name], name=name, yaxis="y2", line={"color": colour}, mode="lines+markers"
        )
        for name, colour in ((COLUMNS[0], PALETTE[0]), (COLUMNS[1], INK), ("Alignment", PALETTE[2]))
    ]
    has_leads = bool(np.isfinite(windows.lead).any())
    title = f"Middle of a window of {found.observed.paths.duration(windows.length)}"
    return figure(
        [heat, *lines] if has_leads else lines[-1:],
        showlegend=True,
        view=str(middles.sum()),
        xaxis={"title": {"text": title}, "anchor": "y2", "showgrid": False},
        yaxis=_rows_axis(labels, "Animal, by lead", len(found.labels)) | {"domain": [0.32, 1]},
        yaxis2={
            "domain": [0, 0.27 if has_leads else 1],
            "autorangeoptions": {"include": [0, 1]},
            "dtick": 0.5,
        },
        modebar=NO_TOOLBAR,
    )


def turn_order_figure(turn: Turn, unit: str) -> go.Figure:
    """How far each animal has turned, in the order in which they began."""
    table = turn.table()
    order, step = _spread(table.index.to_numpy()), -(-turn.times.size // 300)
    labels = [turn.labels[animal] for animal in order]
    heat = go.Heatmap(
        x=turn.times[::step],
        z=compact(turn.turned[::step].T[order]),
        zmin=0,
        zmax=turn.degrees,
        colorscale=[[0, translucent(ACCENT, 0.04)], [1, ACCENT]],
        colorbar=colour_bar("Turned", ticksuffix="°"),
        hoverinfo="skip",
    )
    began = go.Scatter(
        x=turn.began[order],
        y=np.arange(order.size),
        text=as_texts(labels),
        mode="markers",
        marker={"color": PALETTE[1], "size": 5},
        hovertemplate="%{text} began at %{x:.5~g}<extra></extra>",
    )
    lacking = len(turn.labels) - len(table)
    words = "Dots mark where each began." + (f" {lacking:,} kept on, or were not seen." if lacking else "")
    return figure(
        [heat, began],
        view=str(turn),
        showlegend=False,
        annotations=[caption(words)],
        margin={"t": 24},
        xaxis={"title": _time_title("Time", unit), "showgrid": False, "range": turn.times[[0, -1]]},
        yaxis=_rows_axis(labels, "Animal, by its start", len(table)),
        modebar=NO_TOOLBAR,
    )
