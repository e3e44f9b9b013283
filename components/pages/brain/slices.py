"""The three slices, and the crosshair that they share with the 3D view."""

from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import Input, Output, State, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from analysis.brain.mapping import BrainLevel
from analysis.brain.slices import PLANES
from components.widgets.callbacks import callback
from components.widgets.cards import FigureCard, Pick
from components.widgets.community_view import CommunityView, Shown
from components.widgets.network_picker import NetworkPicker
from components.widgets.network_view import NetworkView, Picked, picked_nodes
from components.widgets.page import View, aria, chosen_list

ABOUT = (
    "Every voxel in the three planes through the crosshair, with the brain's left on your left. Cores are "
    "solid. In MNI space the background is the MNI152 template, not this subject's own scan.\n\n"
    "To move the crosshair, click a slice or a voxel in 3D, or set $x$, $y$ and $z$ in millimetres.\n\n"
    "**See through** shows, on each line of sight, the voxel that is furthest from the origin of "
    "eigenvector space."
)


class Slices(FigureCard):
    """`crosshair` is where it is, and `moved` where the user put it: None while it is at the first leader."""

    def __init__(self, id: str, picker: NetworkPicker, tools: CommunityView, view: NetworkView) -> None:
        super().__init__(id, "Slices", ABOUT, picks="place")
        self.crosshair, self.moved = Input(f"{id}-crosshair", "data"), Input(f"{id}-moved", "data")
        self.see_through = Input(f"{id}-see-through", "checked")
        self.fields = [f"{id}-{axis}" for axis in "xyz"]
        view.looks(crosshair=self.crosshair)

        # One callback, as the fields both set the crosshair and follow it.
        @callback(
            *(Output(store.component_id, "data") for store in (self.moved, self.crosshair)),
            *(Output(field, name) for name in ("value", "step") for field in self.fields),
            tools.shown,
            State(self.moved.component_id, "data"),
            State(self.crosshair.component_id, "data"),
            [Input(field, "value") for field in self.fields],
            self.picked,
            view.picked,
            picker,
        )
        def move(
            shown: Shown,
            moved: Any,
            now: Any,
            typed: list[Any],
            click: Pick | None,
            pick: Picked | None,
            _: Any,
        ) -> list[Any]:
            level, causes = shown.result.value, set(ctx.triggered_prop_ids.values())
            assert isinstance(level, BrainLevel)
            brain, before = level.brain, moved
            if not brain.nodes.grid:
                return [no_update if moved is None else None, None, *[no_update] * 6]
            is_typed = not causes.isdisjoint(self.fields)
            if picker.id in causes:
                moved = None
            elif is_typed:
                if (moved := _point(typed)) is None:
                    raise PreventUpdate  # half typed
            elif self.picked.component_id in causes and click and now:
                across, up = list(PLANES.values())[click["trace"] % 3]
                moved = list(now)
                moved[across], moved[up] = click["x"], click["y"]
            elif view.picked.component_id in causes and pick and pick["of"] == shown.result.reference:
                distance, node = level.communities.distance, pick["point"]
                nodes = picked_nodes(pick, distance.size) if node is None else np.array([node])
                moved = brain.positions[nodes[distance[nodes].argmax()]] if nodes.size else moved
            elif tools.selection.id in causes and shown.focus is not None:
                moved = brain.positions[shown.focus]
            place = brain.lattice.snapped(brain.opening_point if moved is None else moved)
            moved = None if moved is None else place
            stores = [no_update if moved == before else moved, no_update if place == now else place]
            return [
                *stores,
                *([no_update] * 3 if is_typed else place),
                *brain.lattice.sides.round(3).tolist(),
            ]

    def card(self, view: View, height: str) -> html.Section:
        look: Any = {"size": "xs", "w": 78, "debounce": 250, "decimalScale": 2, "leftSectionWidth": 20}
        fields = [
            dmc.NumberInput(id=field, leftSection=axis, **look, **aria(label=f"Crosshair {axis}, mm"))
            for field, axis in zip(self.fields, "xyz", strict=True)
        ]
        is_on = view.get("see_through") == "True"
        switch = dmc.Switch(id=self.see_through.component_id, label="See through", checked=is_on, size="xs")
        stores = [
            dcc.Store(f"{self.id}-moved", data=_point(chosen_list(view, "crosshair"))),
            dcc.Store(f"{self.id}-crosshair"),
        ]
        return self.layout(height, tools=[*fields, switch], below=html.Div(stores))


def _point(values: list[Any]) -> list[float] | None:
    with suppress(TypeError, ValueError):
        if len(point := [float(value) for value in values]) == 3 and np.isfinite(point).all():
            return point
    return None
