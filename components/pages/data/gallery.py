"""The built-in examples."""

from dash import dcc, html

from analysis.generators.examples import EXAMPLES
from components.widgets.cards import card
from components.widgets.page import hint, link


def layout() -> html.Section:
    tiles = [
        dcc.Link(
            [
                html.Img(src=f"/examples/{place}.svg", alt=""),
                html.Strong(example.title),
                hint(example.description),
            ],
            href=link("/explore", network=reference),
            className="tile",
        )
        for place, (reference, example) in enumerate(EXAMPLES.items())
    ]
    return card("Examples", html.Div(tiles, className="tiles", id="examples"))
