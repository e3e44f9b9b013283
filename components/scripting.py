"""Writing down the command, or the Python, that repeats a result. Users' text is always quoted."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from analysis.generators.catalogue import GENERATORS
from analysis.network import Network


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
        files = [f"./{name}" if name.startswith("-") else name for name in made["files"]]
        return command_line([command, *files], {**made["options"], **options})
    first = "# Export the network from the Explore page as network.npz"
    if kind in GENERATORS:
        first = command_line(["generate", kind], {**made, "out": "network.npz"})
    return f"{first}\n{command_line([command, 'network.npz'], options)}"


def network_python(network: Network) -> str:
    """The Python lines that leave this network in the variable `network`."""
    kind, made = network.origin.kind, network.origin.parameters
    if kind == "file":
        call = python_call("analysis.read_network", repr(made["files"]), **made["options"])
    elif kind in GENERATORS:
        call = python_call("analysis.generate", repr(kind), **made)
    else:
        call = "analysis.read_network('network.npz')  # exported from the Explore page"
    return f"import analysis\nnetwork = {call}"
