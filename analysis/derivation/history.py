"""How a derived network was made, as its `Origin` records it in JSON values."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

from pydantic import JsonValue, TypeAdapter

from analysis.core.network import Network, Origin
from analysis.core.text import counted, listed

DERIVED = "derived"
LONGEST_NAME = 200
Operation: TypeAlias = Literal[
    "strongest_edges",
    "strongest_per_node",
    "largest_component",
    "filter_nodes",
    "open_community",
    "remove_nodes",
]


@dataclass(frozen=True)
class Step:
    """A call of the function `operation` on the network that had this `reference` and `name`."""

    operation: Operation
    arguments: dict[str, JsonValue]
    description: str
    reference: str
    name: str

    @property
    def sentence(self) -> str:
        return f"Derived from “{self.name}”: {self.description}."


@dataclass(frozen=True)
class History:
    """`start` is the origin of the first network, and `steps` lead on from it."""

    start: Origin
    steps: tuple[Step, ...]

    def as_origin(self) -> Origin:
        return Origin(DERIVED, {"start": asdict(self.start), "steps": [asdict(step) for step in self.steps]})


_HISTORY = TypeAdapter(History)


def history_of(network: Network) -> History:
    """It has no steps if the network is not derived, or if a file's record of them makes no sense."""
    if network.origin.kind == DERIVED:
        with suppress(ValueError):
            return _HISTORY.validate_python(network.origin.parameters)
    return History(network.origin, ())


def default_name(name: str, operation: Operation, arguments: Mapping[str, Any]) -> str:
    """The original's name gives way first, since the ending is what tells its offspring apart."""
    ending = f", {describe(operation, arguments)}"[: LONGEST_NAME // 2]
    return name[: LONGEST_NAME - len(ending)] + ending


def describe(operation: Operation, given: Mapping[str, Any]) -> str:
    """A few words for what an operation leaves, such as "without 1, 34"."""
    match operation:
        case "strongest_edges" if given.get("count"):
            return f"strongest {counted(given['count'], 'edge')}"
        case "strongest_edges":
            return f"strongest {100 * given['share']:g}% of edges"
        case "strongest_per_node":
            return f"each node's strongest {counted(given['k'], 'edge')}"
        case "largest_component":
            return "largest strong component" if given.get("strong") else "largest component"
        case "open_community":
            return f"community {given['number']}"
        case "remove_nodes" if len(given["nodes"]) > 3:
            return f"without {counted(len(given['nodes']), 'node')}"
        case "remove_nodes":
            return f"without {listed(given['nodes'])}"
    signs = {"low": "≥", "high": "≤"}
    tests = [f"{sign} {given[end]:.10g}" for end, sign in signs.items() if given.get(end) is not None]
    if given.get("values"):
        tests.append(f"= {listed(given['values'], 3)}")
    return f"{given['column']} {' and '.join(tests)}"
