"""The command and the Python lines that repeat what a page shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dash import Input, Output, State, callback, dcc, html

from components.scripting import network_command, network_python, python_call
from components.widgets.page import folded
from components.widgets.session import network


@dataclass(frozen=True)
class Lines:
    command: str = ""
    python: str = ""


class Repeat:
    """Decorate a function that returns `Lines` with `shows`. The page's report includes them."""

    def __init__(self, id: str) -> None:
        self.id = id

    def layout(self) -> html.Details:
        return folded("Repeat this in a script", html.Div(id=self.id, className="section repeat"))

    def shows(self, *inputs: Input | State) -> Callable[[Callable[..., Lines]], Callable[..., Lines]]:
        def register(write: Callable[..., Lines]) -> Callable[..., Lines]:
            @callback(Output(self.id, "children"), *inputs)
            def fill(*values: Any) -> list[html.Div]:
                lines = write(*values)
                return [_code(text) for text in (lines.command, lines.python) if text]

            return write

        return register


def network_lines(reference: str, command: str, function: str, options: Mapping[str, Any]) -> Lines:
    """For a result that one command, and one function of `analysis`, gives from a network."""
    source = network(reference)
    call = python_call(f"analysis.{function}", "network", **options)
    return Lines(network_command(source, command, options), f"{network_python(source)}\nresult = {call}")


def _code(text: str) -> html.Div:
    return html.Div(
        [html.Pre(text), dcc.Clipboard(content=text, title="Copy", className="copy")], className="code"
    )
