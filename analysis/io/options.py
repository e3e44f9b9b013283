"""The decisions that reading a file takes, and the record of how each one went."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from typing_extensions import TypeVar

from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import listed

NO_WEIGHTS = "none"
CHOICES: dict[str, dict[Any, str]] = {
    "layout": {"matrix": "Adjacency matrix", "edges": "Edge list", "positions": "Positions"},
    "header": {True: "Column names", False: "Data"},
    "direction": {"directed": "Directed", "undirected": "Undirected"},
    "meaning": {"follows": "A follows B", "drives": "A drives B"},
    "transpose": {False: "As written (row = source)", True: "Reversed (row = target)"},
    "negative": {"drop": "Drop them", "absolute": "Take absolute values"},
    "similar_names": {"merge": "One node", "keep": "Different nodes"},
    "decimal": {"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
}


def _choice(name: str, label: str, help: str) -> Any:
    return parameter(None, label, help, choices=CHOICES[name])


@dataclass(frozen=True)
class ReadOptions(Parameters):
    """One field a decision. None leaves it to the file. A field that doesn't bear on a file is ignored."""

    layout: str | None = _choice("layout", "Layout", "What the table holds.")
    header: bool | None = _choice("header", "First row", "Whether the first row names the columns.")
    direction: str | None = _choice("direction", "Direction", "Whether an edge goes one way or both.")
    meaning: str | None = _choice(
        "meaning",
        "An edge from A to B means",
        "Follows: A watches B, as in a flock. Drives: A acts on B, as at a synapse. "
        "The wrong one swaps leaders and followers.",
    )
    transpose: bool | None = _choice(
        "transpose", "Edge order", "Reverse every edge, for a matrix whose rows are the targets."
    )
    negative: str | None = _choice("negative", "Negative weights", "The methods need weights of 0 or more.")
    variable: str | None = parameter(None, "Variable or sheet", "The matrix of a .mat or .npz, or a sheet.")
    slice: int | None = parameter(
        None, "Slice", "The matrix of a channel × channel × band stack, counted from 1.", low=1
    )
    weight_column: str | None = parameter(
        None, "Weight column", f"The column or edge attribute with the weights, or “{NO_WEIGHTS}”."
    )
    decimal: str | None = _choice("decimal", "Decimal mark", "Settles numbers such as 1,234.")
    similar_names: str | None = _choice(
        "similar_names",
        "Names such as Bob and bob",
        "For names in an edge list that are spelled almost alike.",
    )
    voxel_size: float | None = parameter(
        None, "Voxel size, mm", "For a tractogram. By default, 2.", low=0.1, high=50, step=0.5
    )
    k: int | None = parameter(
        None, "Neighbours k", "Build the network from positions: each node follows its k nearest.", low=1
    )
    frame: int | None = parameter(
        None, "Frame", "The frame of recorded tracks, counted from 1. By default, the fullest.", low=1
    )
    track_columns: str | None = parameter(
        None, "Columns of the tracks", "Id, time, x, y and perhaps z: names or numbers, with commas between."
    )


class DecisionNeeded(UserError):
    """There is no safe default. `option` is the field of `ReadOptions` to set to one of `choices`."""

    def __init__(self, message: str, option: str, choices: Mapping[Any, str] | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.choices = dict(CHOICES[option] if choices is None else choices)

    def __reduce__(self) -> tuple[Any, ...]:
        # Worker processes send exceptions back by pickle, which would pass the message alone.
        return type(self), (str(self), self.option, self.choices)


Options = TypeVar("Options", bound=Parameters, default=ReadOptions)


@dataclass
class Decisions(Generic[Options]):
    """What the user asked for, and what the readers have settled and noted so far."""

    options: Options
    decided: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Mapping[Any, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def record(self, option: str, value: Any, choices: Mapping[Any, str] | None = None) -> None:
        self.decided[option] = value
        self.choices[option] = dict(CHOICES[option] if choices is None else choices)

    def settle(
        self, option: str, default: Any, choices: Mapping[Any, str] | None = None, question: str = ""
    ) -> Any:
        """The user's value, else `default`. With neither, `question` is put to the user."""
        given = getattr(self.options, option)
        value = default if given is None else given
        if value is None:
            raise DecisionNeeded(question, option, choices)
        self.record(option, value, choices)
        return value


def choose_variable(
    file: str, noun: str, given: str | None, likely: Mapping[str, str], others: Sequence[str] = ()
) -> str:
    """The only `likely` variable or sheet, or the one that the user named, in any case or by its last parts.

    `likely` maps names to how they are offered. `others` are used only if they are named.
    """
    names = list(dict.fromkeys([*likely, *others]))
    if given is None:
        matches = list(likely)
    else:
        wanted = f".{given.strip()}".casefold()
        spelled = {name: f".{name.strip()}".casefold() for name in names}
        whole = [given] if given in names else [name for name in names if spelled[name] == wanted]
        matches = whole or [name for name in names if spelled[name].endswith(wanted)]
    if len(matches) != 1:
        problem = f"has more than one {noun}" if given is None else f"has no single {noun} called “{given}”"
        message = f"{file} {problem}. Choose one of: {listed(list(likely.values()), 15)}."
        raise DecisionNeeded(message, "variable", likely)
    return matches[0]
