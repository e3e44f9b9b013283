"""The sentence that a page leads with."""

from collections.abc import Callable
from typing import Any

from dash import html

from components.widgets.callbacks import Panel


class Finding(Panel):
    """A callback fills it with one plain sentence, or with that and a few quieter words."""

    def layout(self) -> html.Fieldset:
        return self.holding(className="finding", role="status")

    def fill(self, value: str | tuple[str, str], title: Callable[[str], str]) -> list[Any]:
        sentence, detail = (value, "") if isinstance(value, str) else value
        return [html.P([html.Strong(sentence), f" {detail}"])]
