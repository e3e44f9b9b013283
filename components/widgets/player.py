"""Play, pause and scrub for a figure that holds a film."""

from dash import ClientsideFunction, Input, State, clientside_callback, dcc, html

from components.widgets.cards import FigureCard
from components.widgets.page import aria, data


class Player:
    """Put its layout `below` the card. `moment` reports where the film came to rest, and not while it plays.

    The cursor of `chart` follows the film. `label` names the slider.
    """

    def __init__(self, card: FigureCard, chart: FigureCard, label: str) -> None:
        self.card, self.chart, self.label = card, chart, label
        self.moment = Input(f"{card.id}-moment", "data")
        self.last_moment = State(f"{card.id}-moment", "data")
        clientside_callback(
            ClientsideFunction("player", "load"), Input(card.id, "figure"), State(card.id, "id")
        )

    def layout(self, moment: float | None = None) -> html.Div:
        parts = [
            html.Button("Play"),
            html.Span(className="track"),
            html.Output(**aria(live="off")),
            dcc.Store(f"{self.card.id}-moment", data=moment),
        ]
        return html.Div(
            parts, className="film-bar", **data(plays=self.card.id, chart=self.chart.id, label=self.label)
        )
