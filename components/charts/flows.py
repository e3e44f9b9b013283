"""A flow diagram of where the nodes of one partition go in another."""

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Ints
from components.charts.style import caption, figure, group_colour, translucent
from components.scene.palette import INK

MOST_GROUPS = 14


def flow_figure(left: Ints, right: Ints, names: tuple[str, str]) -> go.Figure:
    """Bands have the colours of the left partition. Groups past the first few are drawn as one."""
    sides = [np.minimum(groups, MOST_GROUPS + 1) for groups in (left, right)]
    (sources, targets), counts = np.unique(sides, axis=1, return_counts=True)
    (starts, source_place), (ends, target_place) = (
        np.unique(end, return_inverse=True) for end in (sources, targets)
    )

    def title(number: int, groups: Ints) -> str:
        later = groups.max() - MOST_GROUPS
        return (
            "None"
            if number == 0
            else f"{later:,} others"
            if number > MOST_GROUPS and later > 1
            else str(number)
        )

    flows = go.Sankey(
        valueformat=",d",
        valuesuffix=" nodes",
        textfont={"shadow": "none"},
        node={
            "label": [title(number, left) for number in starts] + [title(number, right) for number in ends],
            "color": [group_colour(number) for number in starts] + [INK] * ends.size,
            "pad": 5,
            "thickness": 12,
            "line": {"width": 0},
        },
        link={
            "source": source_place,
            "target": starts.size + target_place,
            "value": counts,
            "color": [translucent(group_colour(number), 0.45) for number in sources],
        },
    )
    headings = [
        caption(name) | {"x": x, "xanchor": side, "y": 0, "yanchor": "top"}
        for name, x, side in zip(names, (0, 1), ("left", "right"), strict=True)
    ]
    return figure([flows], view=names[1], annotations=headings, margin={"t": 26, "l": 12, "b": 28})
