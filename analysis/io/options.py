"""The decisions that reading a file takes, and the record of how each one went."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from typing_extensions import TypeVar

from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import listed
from analysis.generators.watching import RULES, blind_angle_parameter, radius_parameter, rule_parameter

NO_WEIGHTS = "none"
ROW_ORDER = "order"
CHOICES: dict[str, dict[Any, str]] = {
    "layout": {
        "matrix": "Adjacency matrix",
        "edges": "Edge list",
        "adjacency": "Adjacency list",
        "positions": "Positions",
        "series": "Time series, a column a region",
        "series-by-row": "Time series, a row a region",
    },
    "separator": {
        "comma": "Commas",
        "semicolon": "Semicolons",
        "tab": "Tabs",
        "bar": "Bars",
        "space": "Spaces",
    },
    "rule": RULES,
    "correlation": {"pearson": "Pearson's", "partial": "Partial"},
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
    separator: str | None = _choice("separator", "Separator", "What stands between the cells of a row.")
    first_line: int | None = parameter(None, "Starts at line", "The lines above it are titles.", low=1)
    header: bool | None = _choice("header", "First row", "Whether the first row names the columns.")
    columns: str | None = parameter(
        None, "Roles of the columns", "Such as who=source,whom=target,3=weight: by name, or by number from 1."
    )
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
    relation: str | None = parameter(None, "Relation", "One of several networks or arenas in a file.")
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
    key_column: str | None = parameter(
        None, "Joined by", f"The column of a node file that names the nodes, or “{ROW_ORDER}” for row order."
    )
    node_columns: str | None = parameter(None, "Roles in the node file", "Such as town=label,east=x,north=y.")
    correlation: str | None = _choice("correlation", "Correlation", "What links two regions' time series.")
    time_points: int | None = parameter(
        None, "Time points", "How many to use, from the start of the series. By default, all.", low=10
    )
    voxel_size: float | None = parameter(
        None, "Voxel size, mm", "For a tractogram. By default, 2.", low=0.1, high=50, step=0.5
    )
    k: int | None = parameter(
        None, "Neighbours k", "Build the network from positions: each node follows its k nearest.", low=1
    )
    rule: str | None = rule_parameter(None)
    radius: float | None = radius_parameter()
    blind_angle: float | None = blind_angle_parameter(None)
    frame: int | None = parameter(
        None, "Frame", "The frame of recorded tracks, counted from 1. By default, the fullest.", low=1
    )
    track_columns: str | None = parameter(
        None, "Columns of the tracks", "Id, time, x, y and perhaps z: names or numbers, with commas between."
    )
    body_part: str | None = parameter(None, "Body part", "The tracked point that stands for an animal.")
    confidence: float | None = parameter(
        None, "Least confidence", "A tracker's points below this are gaps.", low=0, high=1, step=0.05
    )
    time_window: float | None = parameter(
        None,
        "Time window (s)",
        "Times are rounded to this, to gather fixes into frames. 0 rounds none.",
        low=0,
    )
    sampling_rate: float | None = parameter(
        None,
        "Sampling rate (Hz)",
        "Of signals, or of the frames of tracks, where the file has none.",
        low=1,
        high=1e6,
    )

    @property
    def links_positions(self) -> bool:
        """Whether the user has said how to build a network from positions."""
        return bool(self.k or self.rule or self.radius)

    def of_node_files(self) -> "ReadOptions":
        """Those that are meant for the node files, where one set is given for all the files."""
        return ReadOptions(decimal=self.decimal, key_column=self.key_column, columns=self.node_columns)


class DecisionNeeded(UserError):
    """There is no safe default. `option` is the field of `ReadOptions` to set to one of `choices`.

    An answer that is typed, not chosen, may have a `pattern`, such as "COLUMN=source,COLUMN=target".
    """

    def __init__(
        self, message: str, option: str, choices: Mapping[Any, str] | None = None, pattern: str = ""
    ) -> None:
        super().__init__(message)
        self.option, self.pattern = option, pattern
        self.choices = dict(CHOICES[option] if choices is None else choices)

    def __reduce__(self) -> tuple[Any, ...]:
        # Worker processes send exceptions back by pickle, which would pass the message alone.
        return type(self), (str(self), self.option, self.choices, self.pattern)


@dataclass(frozen=True)
class Excerpt:
    """The top left corner of a table of `height` rows and `width` columns."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    height: int
    width: int
    has_header: bool


Options = TypeVar("Options", bound=ReadOptions, default=ReadOptions, covariant=True)


@dataclass
class Decisions(Generic[Options]):
    """What the user asked for, and what the readers have settled and noted so far.

    It outlives a failure, so a preview can always show its controls: `choices` has the options that bear on
    the file. `assumed` has the questions that a command answers by convention and a page puts to the user.
    `roles` are those of the `excerpt`'s columns, by place. `node_sheet` is a workbook's own node file.
    """

    options: Options
    decided: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Mapping[Any, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    assumed: dict[str, str] = field(default_factory=dict)
    excerpt: Excerpt | None = None
    roles: Mapping[int, str] = field(default_factory=dict)
    offered_roles: Sequence[str] = ()
    node_sheet: str | None = None

    def offer(self, *options: str) -> None:
        """These bear on the file, though the reader may have nothing to decide about them."""
        for option in options:
            self.choices.setdefault(option, CHOICES.get(option, {}))
            if (given := getattr(self.options, option)) is not None:
                self.decided.setdefault(option, given)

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
    file: str,
    noun: str,
    given: str | None,
    likely: Mapping[str, str],
    others: Sequence[str] = (),
    option: str = "variable",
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
        raise DecisionNeeded(message, option, likely)
    return matches[0]
