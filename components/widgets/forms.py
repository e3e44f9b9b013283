"""Controls made from a `Parameters` class, so that a page and a command can't disagree about them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar

import dash_mantine_components as dmc
from dash import Input, State, html

from analysis.errors import UserError
from analysis.parameters import Parameters, Setting
from components.widgets.page import View, aria, folded

P = TypeVar("P", bound=Parameters)


class Form(Generic[P]):
    """`inputs` and `states` are dicts by parameter name. Give one to a callback, and its value to `read`.

    `without` leaves out parameters that the page sets some other way. A `live` form waits for a pause in
    typing before it reports. One that a button submits must not, or a quick click would send the old value.
    """

    def __init__(
        self, id: str, parameters: type[P], *, without: Collection[str] = (), live: bool = True
    ) -> None:
        self.id, self.parameters, self.live = id, parameters, live
        self.settings = [setting for setting in parameters.settings() if setting.name not in without]
        ends = {s.name: (f"{id}-{s.name}", "checked" if _is_switch(s) else "value") for s in self.settings}
        self.inputs = {name: Input(*end) for name, end in ends.items()}
        self.states = {name: State(*end) for name, end in ends.items()}

    def layout(self, view: View | None = None, **defaults: Any) -> html.Div:
        """Each control starts at the view's value if that is valid, else at `defaults`, else at its own."""
        plain: list[Any] = []
        advanced: list[Any] = []
        for setting in self.settings:
            value = defaults.get(setting.name, setting.default)
            with suppress(KeyError, UserError):
                value = setting.checked((view or {})[setting.name])
            (advanced if setting.rule.advanced else plain).append(
                control(f"{self.id}-{setting.name}", setting, value, self.live)
            )
        return html.Div(
            [*plain, folded("More settings", *advanced) if advanced else None], className="section form"
        )

    def read(self, values: Mapping[str, Any], **others: Any) -> P:
        return self.parameters.from_mapping({**values, **others})


def control(id: Any, setting: Setting, value: Any, live: bool = True) -> Any:
    rule = setting.rule
    label = html.Span(rule.label, title=rule.help, className="explained" if rule.help else None)
    if _is_switch(setting):
        return dmc.Switch(id=id, label=label, checked=value)
    blank = "Automatic" if setting.optional else None
    if rule.choices:
        return select(id, label, rule.choices, value, placeholder=blank, clearable=setting.optional)
    if setting.kind is str:
        return dmc.TextInput(id=id, label=label, value=value or "", placeholder=blank, debounce=live and 500)
    return dmc.NumberInput(
        id=id,
        label=label,
        value="" if value is None else value,
        min=rule.low,
        max=rule.high,
        step=rule.step or 1,
        allowDecimal=setting.kind is float,
        allowedDecimalSeparators=[".", ","] if setting.kind is float else [],
        clampBehavior="none",  # a value out of range is refused by name, not quietly changed
        placeholder=rule.unset if setting.optional else None,
        debounce=live and 350,
    )


def select(id: Any, label: Any, choices: Mapping[Any, str], value: Any, **details: Any) -> dmc.Select:
    details = {"allowDeselect": False, "clearButtonProps": aria(label="Clear")} | details
    return dmc.Select(
        id=id, label=label, data=options(choices), value=None if value is None else str(value), **details
    )


def options(choices: Mapping[Any, str]) -> list[Any]:
    return [{"value": str(value), "label": name} for value, name in choices.items()]


def slider(
    id: Any, label: str, low: float, high: float, value: float, marks: Collection[float], **details: Any
) -> html.Div:
    ticks: Any = [{"value": mark, "label": f"{mark:g}"} for mark in marks]
    track = dmc.Slider(id=id, min=low, max=high, value=value, marks=ticks, thumbLabel=label, **details)
    return html.Div([html.Span(label, className="label"), track], className="slider")


def _is_switch(setting: Setting) -> bool:
    return setting.kind is bool and not setting.rule.choices
