"""Task parameters, declared once for the library, the forms, the address bar and the commands."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, get_args, get_type_hints

from analysis.core.errors import UserError


@dataclass(frozen=True)
class Rule:
    """How a parameter is shown, and which values it takes."""

    label: str
    help: str
    low: float | None
    high: float | None
    step: float | None
    choices: Mapping[Any, str] | None
    advanced: bool
    unset: str


def parameter(
    default: Any,
    label: str,
    help: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    step: float | None = None,
    choices: Mapping[Any, str] | None = None,
    advanced: bool = False,
    unset: str = "Not set",
) -> Any:
    """A field of a `Parameters` class. `choices` maps values to their names; `advanced` folds it away.

    `unset` is what an optional number's control shows while it is empty.
    """
    return field(
        default=default, metadata={"rule": Rule(label, help, low, high, step, choices, advanced, unset)}
    )


@dataclass(frozen=True)
class Setting:
    """One declared parameter. `kind` is int, float, bool or str; an optional one may also be None."""

    name: str
    default: Any
    kind: type
    optional: bool
    rule: Rule

    def checked(self, value: Any) -> Any:
        """The value in its declared type, or a refusal that names the parameter."""
        rule = self.rule
        if value is None or (isinstance(value, str) and not value.strip()):
            if self.optional:
                return None
            if self.kind is not str or rule.choices:
                raise UserError(f"{rule.label} needs a value, such as {self.default}.")
            return ""
        if self.kind is bool:
            if str(value).lower() not in ("true", "false"):
                raise UserError(f"{rule.label} must be true or false, not “{value}”.")
            return str(value).lower() == "true"
        value = str(value) if self.kind is str else self._number(value)
        if rule.choices and value not in rule.choices:
            options = ", ".join(map(str, rule.choices))
            raise UserError(f"{rule.label} must be one of {options}, not “{value}”.")
        return value

    def _number(self, given: Any) -> float:
        rule = self.rule
        try:
            value = float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise UserError(f"{rule.label} must be a number, not “{given}”.")
        if self.kind is int:
            if not value.is_integer():
                raise UserError(f"{rule.label} must be a whole number, not {given}.")
            value = int(value)
        if rule.low is not None and value < rule.low:
            raise UserError(f"{rule.label} must be at least {rule.low:,}, not {value:,}.")
        if rule.high is not None and value > rule.high:
            raise UserError(f"{rule.label} must be at most {rule.high:,}, not {value:,}.")
        return value


@dataclass(frozen=True)
class Parameters:
    """Base of the frozen dataclasses that hold a task's parameters. Values are checked on construction."""

    is_setting: ClassVar[bool] = True
    """Has a `Result` list the fields among its settings."""

    def __post_init__(self) -> None:
        for setting in self.settings():
            object.__setattr__(self, setting.name, setting.checked(getattr(self, setting.name)))
        self.check()

    def check(self) -> None:
        """Refuse values that are wrong only in combination."""

    @classmethod
    def settings(cls) -> list[Setting]:
        """The fields that were declared with `parameter`."""
        hints = get_type_hints(cls)
        return [
            Setting(
                entry.name,
                entry.default,
                next((kind for kind in (bool, int, float) if kind in kinds), str),
                type(None) in kinds,
                entry.metadata["rule"],
            )
            for entry in fields(cls)
            if "rule" in entry.metadata
            for kinds in [get_args(hints[entry.name]) or (hints[entry.name],)]
        ]

    @classmethod
    def from_keywords(cls, values: Mapping[str, Any], *others: type["Parameters"]) -> Self:
        """Build from a call's keywords. One that neither this class nor `others` has is refused."""
        kinds: list[type[Parameters]] = [cls, *others]
        known = [setting.name for kind in kinds for setting in kind.settings()]
        if unknown := sorted(values.keys() - set(known)):
            raise UserError(f"There is no setting “{unknown[0]}”. Choose from {', '.join(known)}.")
        return cls.from_mapping(values)

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        """Build from form values, parsed arguments or a query string. Other keys are ignored."""
        return cls(**{entry.name: values[entry.name] for entry in fields(cls) if entry.name in values})
