"""The lines that repeat a tab's result."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash.exceptions import PreventUpdate

from analysis.experiments.spark_networks import Sides, SparkParameters
from components.pages.spark import sides as partitions
from components.pages.spark.controls import Done, changed
from components.scripting import network_command, network_python, python_call
from components.widgets.repeat import Lines
from components.widgets.session import network


def facts(reference: str, parameters: SparkParameters, sides: Sides | None = None) -> Done:
    """What a job must remember for `lines`. In the code, `sides` and `parameters` stand for these."""
    found = {"network": reference, "parameters": changed(parameters), "partition": {}, "sides": ""}
    if sides is not None:
        found |= {"partition": partitions.as_options(sides), "sides": _sides_code(sides)}
    return found


def _sides_code(sides: Sides) -> str:
    parts = [repr(sides.kind), *([repr(sides.side_a)] if sides.side_a else [])]
    if sides.kind == "selection":
        return "Sides('file', file='sides.csv')  # the Sides table of the Minimum cut tab"
    if sides.communities:
        parts.append(f"communities={sides.communities!r}")
    return python_call(
        "Sides", *parts, attribute=sides.attribute or None, file=sides.file and sides.file.name
    )


def lines(
    done: Done | None, imports: Sequence[str], code: str, command: Mapping[str, Any] | None = None
) -> Lines:
    """`code` may name facts in braces. `command` has further options, where the indices command serves."""
    if not done:
        raise PreventUpdate
    source = network(done["network"])
    imports = [
        f"analysis.experiments.spark_networks import {'Sides, ' * bool(done['sides'])}SparkParameters",
        *imports,
    ]
    if "CommunityParameters" in done["sides"]:
        imports.append("analysis.communities.methods import CommunityParameters")
    python = [
        *(f"from {line}" for line in imports),
        network_python(source),
        f"parameters = {python_call('SparkParameters', **done['parameters'])}",
        *([f"sides = {done['sides']}"] if done["sides"] else []),
        code.format_map(done),
    ]
    options = done["partition"] | done["parameters"] | dict(command or {})
    return Lines("" if command is None else network_command(source, "indices", options), "\n".join(python))
