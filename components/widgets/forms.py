"""Controls made from a `Parameters` class, so that a page and a command can't disagree about them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import dash_mantine_components as dmc
from dash import Input, html

from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, Setting
from components.widgets.callbacks import Source, combined
from components.widgets.page import View, aria, folded

P = TypeVar("P", bound=Parameters)


class Form(Source[P]):
    """As a callback's source it gives the parameters. `inputs` is a dict by parameter name.

    `only` or `without` leave out parameters that the page sets some other way. A `live` form waits for a
    pause in typing. One that a button submits must not, or a quick click would send the old value.
    """

    def __init__(
        self,
        id: str,
        parameters: type[P],
        *,
        only: Collection[str] = (),
        without: Collection[str] = (),
        live: bool = True,
    ) -> None:
        self.id, self.parameters, self.live = id, parameters, live
        self.settings = [
            s for s in parameters.settings() if s.name not in without and (s.name in only or not only)
        ]
        self.inputs = {
            s.name: Input(f"{id}-{s.name}", "checked" if _is_switch(s) else "value") for s in self.settings
        }

    def layout(
        self, view: View | None = None, *, prefix: str = "", folded_as: str = "More settings", **defaults: Any
    ) -> html.Div:
        """Each control starts at the view's value if that is valid, else at `defaults`, else at its own.

        The view has the names after this `prefix`, as `named` gives them.
        """
        plain: list[Any] = []
        advanced: list[Any] = []
        for setting in self.settings:
            value = defaults.get(setting.name, setting.default)
            with suppress(KeyError, UserError):
                value = setting.checked((view or {})[prefix + setting.name])
            (advanced if setting.rule.advanced else plain).append(
                control(f"{self.id}-{setting.name}", setting, value, self.live)
            )
        return html.Div(
            [*plain, folded(folded_as, *advanced) if advanced else None], className="section form"
        )

    def named(self, prefix: str) -> dict[str, Input]:
        return {prefix + name: control for name, control in self.inputs.items()}

    def read(self, raw: Mapping[str, Any]) -> P:
        return self.parameters.from_mapping(raw)

    def plus(self, **others: Any) -> Source[P]:
        """With further parameters, from Inputs or fixed."""
        controls = {name: one for name, one in others.items() if isinstance(one, Input)}
        return combined(
            lambda raw: self.read({**raw, **others, **{name: raw[name] for name in controls}}),
            self.inputs | controls,
        )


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


def answer_control(
    id: dict[str, str], setting: Setting, value: Any, choices: Mapping[Any, str] | None, *, is_asked: bool
) -> Any:
    """For a decision about how to read a file. One that awaits an answer stands out."""
    rule = replace(setting.rule, choices=choices or setting.rule.choices)
    made = control(id, replace(setting, rule=rule, optional=False), value)
    made.className = f"option-{setting.name}" + (" unanswered" if is_asked else "")
    if rule.choices:
        made.placeholder, made.searchable = "Choose" if is_asked else "Automatic", len(rule.choices) > 12
    elif setting.kind is not bool:
        # The control is rebuilt with each result, so it must not report while the user is typing.
        made.placeholder, made.debounce = "Type, then press Enter" if is_asked else "Automatic", True
    return made


def select(id: Any, label: Any, choices: Mapping[Any, str], value: Any, **details: Any) -> dmc.Select:
    details = {"allowDeselect": False, "clearButtonProps": aria(label="Clear")} | details
    return dmc.Select(
        id=id, label=label, data=options(choices), value=None if value is None else str(value), **details
    )


def options(choices: Mapping[Any, str]) -> list[Any]:
    return [{"value": str(value), "label": name} for value, name in choices.items()]


def grouped_options(groups: Mapping[str, Mapping[Any, str]]) -> list[Any]:
    return [{"group": title, "items": options(choices)} for title, choices in groups.items() if choices]


def slider(
    id: Any, label: str, low: float, high: float, value: float, marks: Collection[float], **details: Any
) -> html.Div:
    ticks: Any = [{"value": mark, "label": f"{mark:g}"} for mark in marks]
    track = dmc.Slider(id=id, min=low, max=high, value=value, marks=ticks, thumbLabel=label, **details)
    return html.Div([html.Span(label, className="label"), track], className="slider")


def _is_switch(setting: Setting) -> bool:
    return setting.kind is bool and not setting.rule.choices
