"""A card that shows a `Scene`. Turning, hovering, selecting and recolouring happen in assets/viewer."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict
from urllib.parse import urlencode

import numpy as np
from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html

from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from components.scene.payload import live_payload
from components.scene.scene import Scene
from components.scene.viewing import unpacked
from components.widgets.callbacks import Idle, Panel, Source, as_source, callback, read_all
from components.widgets.cards import card, save_buttons
from components.widgets.page import data
from components.widgets.tables import TableCard

Draw = Callable[..., Scene | None]
VIEWS: dict[str, "NetworkView"] = {}
HOW_TO = (
    "Drag to move the picture. Once you have clicked it, the wheel zooms. With Shift, a drag is a lasso "
    "and a click adds to the selection.\n\n"
    "**Keys:** arrows turn, + and − zoom, 0 resets. N and P step through the nodes, Shift with an arrow "
    "moves the pointer, and Enter selects. Space adds a corner to a lasso. I isolates, H hides, A shows all, "
    "F flies to the selection, and Escape clears it."
)


class Picked(TypedDict):
    """The nodes that were `selected` in the scene named `of`, and the `point` that was clicked, if any."""

    of: str
    at: float
    point: int | None
    selected: NotRequired[str | None]


def picked_nodes(event: Picked, count: int) -> Ints:
    return np.flatnonzero(unpacked(event.get("selected") or "", count))


@dataclass(frozen=True, eq=False)
class Drawn:
    """A view's scene, made again for a file or a report. `title` names its download."""

    scene: Scene
    title: str


class NetworkView(Panel):
    """Decorate a function that returns a `Scene` with `shows`. While it returns None, the card is hidden.

    A view that `follows` another shares its selection, colouring and `picked`. `picks` says whether a click
    selects a node or its group in the scene's own colouring, or whether clicks and lassos are only reported.
    For a film, the cursor of the figure `chart` follows the frames, and `moment` says where it stopped.
    """

    def __init__(
        self,
        id: str,
        title: str,
        about: str = "",
        *,
        follows: "NetworkView | None" = None,
        picks: Literal["node", "group", "report"] = "node",
        chart: str = "",
    ) -> None:
        super().__init__(id)
        self.title, self.about, self.picks, self.chart = title, about, picks, chart
        self.link: str = follows.link if follows else id
        self.outputs = [Output(f"{id}-scene", "data")]
        self.heading = Output(f"{id}-title", "children")
        self.sent = Input(f"{id}-scene", "data")
        self.picked = Input(f"{self.link}-picked", "data")
        self.moment = Input(f"{id}-moment", "data")
        self.last_moment = State(f"{id}-moment", "data")
        self._sources: list[Source[Any]] = []
        VIEWS[id] = self
        clientside_callback(ClientsideFunction("views", "show"), self.sent, State(id, "id"))

    def layout(
        self,
        height: str = "360px",
        *,
        below: Any = None,
        moment: float | None = None,
        hidden: bool = False,
        tools: Sequence[Any] = (),
    ) -> html.Section:
        """Start `hidden` where there is seldom a scene."""
        details = data(link=self.link, picks=self.picks, chart=self.chart, title=self.title)
        stores = [dcc.Store(f"{self.id}-scene")]
        stores += [dcc.Store(f"{self.id}-picked")] if self.link == self.id else []
        stores += [dcc.Store(f"{self.id}-moment", data=moment)] if self.chart else []
        return card(
            self.title,
            html.Div(id=self.id, className="viewer", style={"height": height}, **details),
            below,
            *stores,
            about=f"{self.about}\n\n{HOW_TO}",
            tools=[self.frame(*tools, *save_buttons(self.title, ("png", "svg", "pdf"), view=self.id))],
            title_id=f"{self.id}-title",
            hidden=hidden,
        )

    def shows(self, *parts: Any) -> Callable[[Draw], Draw]:
        """`parts` are as for a callback. The function must be quick: each fetch of a part calls it."""
        self._sources = [as_source(part) for part in parts]

        def register(draw: Draw) -> Draw:
            self._draw = draw
            callback(self, self.reads, *self._sources)(lambda raw, *values: (draw(*values), raw))
            return draw

        return register

    @property
    def reads(self) -> list[Any]:
        """The States whose values `drawn` takes."""
        return [source.held.inputs for source in self._sources]

    def fill(self, value: tuple[Scene | None, list[Any]], title: Callable[[str], str]) -> list[Any]:
        scene, raw = value
        if scene is None:
            return [{"absent": True}]
        address = f"/scenes/{self.id}/PART?{urlencode({'of': json.dumps(raw)})}"
        return [live_payload(scene, address) | {"of": raw}]

    def blank(self, message: str) -> list[Any]:
        return [{"message": message}]

    def drawn(self, raw: Sequence[Any]) -> Drawn:
        """The scene that was sent for these values of the sources."""
        try:
            values, title = read_all(self._sources, raw)
            if scene := self._draw(*values):
                return Drawn(scene, title(self.title))
        except Idle:
            pass
        raise UserError("There is no picture to draw.")

    def looks(self, **controls: Input) -> None:
        """Have the linked views follow these controls, in the browser. The names are fields of `Viewing`."""
        self.restyles(f"{{ {', '.join(controls)} }}", **controls)

    def restyles(self, look: str, **controls: Input) -> None:
        """As `looks`, where `look` is a JavaScript object that is made from the controls' values."""
        script = f"({', '.join(controls)}) => window.dash_clientside.views.restyle({self.link!r}, {look})"
        # Without an output, it would not run as the page opens.
        unused = Output(f"{self.link}-picked", "modified_timestamp", allow_duplicate=True)
        clientside_callback(script, unused, *controls.values(), prevent_initial_call="initial_duplicate")

    def selects_rows_of(self, table: TableCard, *, groups: bool = False) -> None:
        """A click on a row selects that node or group, and the views fly to it."""
        arguments = f"row, {self.id!r}, {json.dumps(groups)}"
        script = f"(row) => {{ window.dash_clientside.views.selectRow({arguments}); }}"
        clientside_callback(script, table.clicked, prevent_initial_call=True)
