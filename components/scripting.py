"""Writing down the command, or the Python, that repeats a result. Users' text is always quoted."""

import inspect
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import analysis
from analysis.communities.methods import CommunityParameters
from analysis.core.network import Network, Origin
from analysis.derivation.history import Step, history_of
from analysis.generators.catalogue import GENERATORS
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import ResultsFolder, StoredNetwork, Task

LONGEST_CALL = 4_000


def flag(name: str) -> str:
    """The command line's name for a parameter."""
    return "--edges" if name == "meaning" else "--" + name.replace("_", "-")


def command_line(words: Sequence[str], options: Mapping[str, Any]) -> str:
    parts = ["eigenscope", *words]
    for name, value in options.items():
        if name == "direction":
            parts.append(f"--{value}")
        elif isinstance(value, bool):
            parts.append(flag(name if value else f"no_{name}"))
        elif value is not None:
            parts += [f"{flag(name)}={value}"] if str(value).startswith("-") else [flag(name), str(value)]
    return shlex.join(parts)


def python_call(function: str, *arguments: str, **options: Any) -> str:
    """`arguments` are code. `options` are values, and those that are None are left out."""
    named = (f"{name}={value!r}" for name, value in options.items() if value is not None)
    return f"{function}({', '.join([*arguments, *named])})"


def network_command(network: Network, command: str, options: Mapping[str, Any]) -> str:
    """The shell lines that get this network and run a command on it."""
    kind, made = network.origin.kind, network.origin.parameters
    if kind == "file":
        files = map(file_argument, made["files"])
        return command_line([command, *files], {**made["options"], **options})
    first = "# Export the network from the Explore page as network.npz"
    if kind in GENERATORS:
        first = command_line(["generate", kind], {**made, "out": "network.npz"})
    return f"{first}\n{command_line([command, 'network.npz'], options)}"


def paper_command(name: str) -> str:
    return f"eigenscope reproduce {name} --out results  # with the paper's settings"


def file_argument(name: str) -> str:
    """A file's name, so that it can't be taken for an option."""
    return f"./{name}" if name.startswith("-") else name


def changed(parameters: Any) -> dict[str, Any]:
    """The fields of a dataclass that a script has to spell out."""
    values = {one.name: (getattr(parameters, one.name), one.default) for one in fields(parameters)}
    return {name: value for name, (value, default) in values.items() if value != default}


def network_python(network: Network) -> str:
    """The Python expression that gives this network."""
    return (
        _origin_python(network.origin)
        or "analysis.read_network('network.npz')  # exported from the Explore page"
    )


def _origin_python(origin: Origin) -> str | None:
    kind, made = origin.kind, origin.parameters
    if kind == "file":
        return python_call("analysis.read_network", repr(made["files"]), **made["options"])
    return python_call("analysis.generate", repr(kind), **made) if kind in GENERATORS else None


def _network_lines(network: Network, variable: str) -> list[str]:
    """A derived network is made again step by step, unless that means listing very many nodes."""
    history = history_of(network)
    calls = [_step_python(step, variable) for step in history.steps]
    if not calls or max(map(len, calls)) > LONGEST_CALL:
        return [f"{variable} = {network_python(network)}"]
    exported = (
        f"analysis.read_network('original.npz')  # {history.steps[0].name!r}, exported from the Explore page"
    )
    return [f"{variable} = {call}" for call in (_origin_python(history.start) or exported, *calls)]


def _step_python(step: Step, variable: str) -> str:
    # A project file can hold any record, so only the names that the functions take are written as code.
    known = inspect.signature(getattr(analysis, step.operation)).parameters
    given = {name: value for name, value in step.arguments.items() if name in known}
    parts = [f"{name}={value!r}" for name, value in given.items() if name != "found"]
    if isinstance(found := given.get("found"), dict):
        settings = changed(CommunityParameters.from_mapping(found))
        parts.append(f"found={python_call('analysis.CommunityParameters', **settings)}")
    return python_call(f"analysis.{step.operation}", variable, *parts)


def task_python(task: Task[Any], workspace: Workspace) -> str:
    """A script that leaves the task's value in `result`. Files are named as if they were beside it."""
    imports, lines, networks = ["import analysis"], [], task.parts(StoredNetwork)

    def name_of(thing: Any) -> str:
        name, module = thing.__name__, thing.__module__
        if getattr(analysis, name, None) is thing:
            return f"analysis.{name}"
        imports.append(f"from {module} import {name}")
        return name

    def code(value: Any) -> str:
        if isinstance(value, StoredNetwork):
            return "network" if len(networks) == 1 else f"network_{networks.index(value) + 1}"
        if isinstance(value, Task):
            declared = zip(
                inspect.signature(value.function).parameters.values(), value.arguments, strict=False
            )
            parts = [
                code(given) if one.default is one.empty else f"{one.name}={code(given)}"
                for one, given in declared
                if given != one.default
            ]
            return python_call(name_of(value.function), *parts)
        if isinstance(value, ResultsFolder):
            return repr("scans")
        if isinstance(value, Path):
            return f"{name_of(Path)}({value.name!r})"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(code, value))}]"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key!r}: {code(part)}" for key, part in value.items()) + "}"
        if is_dataclass(value):
            return python_call(
                name_of(type(value)), *(f"{key}={code(part)}" for key, part in changed(value).items())
            )
        return repr(value)

    for network in networks:
        lines += _network_lines(workspace.network(network.reference), code(network))
    lines.append(f"result = {code(task)}")
    return "\n".join([*dict.fromkeys(imports), *lines])
