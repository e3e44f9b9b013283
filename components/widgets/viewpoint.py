"""The anatomical view buttons and the cortex's opacity, for a card that holds a `brain_figure`."""

from typing import Any

from dash import Input, Output, Patch, State, callback, ctx, dcc, html

from components.charts.anatomy import EYES, USUAL_OPACITY, camera, sides_marked
from components.widgets.callbacks import Source
from components.widgets.cards import FigureCard
from components.widgets.forms import slider
from components.widgets.page import View, aria, chosen_number


class Viewpoint(Source[dict[str, Any]]):
    """As a source of the drawing callback, it gives the keyword arguments that set the figure's look.

    The controls patch the figure in place, so turning or fading a brain does not send it again.
    """

    def __init__(self, card: FigureCard) -> None:
        self.id = card.id
        self.opacity = Input(f"{card.id}-opacity", "value")
        self.inputs = {
            "percent": State(f"{card.id}-opacity", "value"),
            "turn": State(f"{card.id}-turn", "data"),
        }
        patched = Output(card.id, "figure", allow_duplicate=True)

        @callback(
            patched,
            Output(f"{card.id}-turn", "data"),
            [Input(f"{card.id}-{name}", "n_clicks") for name in EYES],
            prevent_initial_call=True,
        )
        def turn(*clicks: int | None) -> tuple[Patch, list[Any]]:
            turned: list[Any] = [
                str(ctx.triggered_id).rpartition("-")[2],
                sum(count or 0 for count in clicks),
            ]
            change = Patch()
            change["layout"]["scene"]["camera"] = camera(turned[0])
            for place, visible in enumerate(sides_marked(turned[0])):
                change["layout"]["scene"]["annotations"][place]["visible"] = visible
            change["layout"]["uirevision"] = str(turned)
            return change, turned

        @callback(patched, self.opacity, prevent_initial_call=True)
        def fade(percent: int) -> Patch:
            change = Patch()
            change["data"][0]["opacity"] = percent / 100
            return change

    def buttons(self) -> html.Div:
        buttons = [
            html.Button(name, id=f"{self.id}-{name}", className="download", **aria(label=f"{name} view"))
            for name in EYES
        ]
        return html.Div([*buttons, dcc.Store(f"{self.id}-turn")], className="viewpoints", role="group")

    def opacity_slider(self, view: View) -> html.Div:
        percent = chosen_number(view, "opacity", round(100 * USUAL_OPACITY), 0, 100)
        return slider(f"{self.id}-opacity", "Cortex opacity, %", 0, 100, percent, (0, 25, 50, 75, 100))

    def read(self, raw: dict[str, Any]) -> dict[str, Any]:
        turned = raw["turn"] or [next(iter(EYES)), 0]
        return {"opacity": raw["percent"] / 100, "seen_from": turned[0], "view": str(turned)}
