"""A part of a page that is built only once it is wanted."""

from collections.abc import Callable
from typing import Any

from dash import Output, State, html, no_update

from components.widgets.callbacks import callback

DEFERRED: dict[str, "Deferred"] = {}


class Deferred:
    """Dash visits every component at every update, hidden ones too, so a seldom used part slows its page.

    It is hidden while the value of `wanted`, a source or an Input, is false. Panels that show the same jobs
    must all be inside it, or all outside.
    """

    def __init__(self, id: str, wanted: Any, build: Callable[[], Any]) -> None:
        self.id, self.build = id, build
        DEFERRED[id] = self
        ends = [Output(id, name) for name in ("children", "data-built", "hidden")]

        @callback(*ends, wanted, State(id, "data-built"))
        def show(is_wanted: Any, is_built: bool | None) -> list[Any]:
            content = [build(), True] if is_wanted and not is_built else [no_update] * 2
            return [*content, not is_wanted]

    def layout(self) -> html.Div:
        return html.Div(id=self.id, hidden=True)
