"""Derived networks in a workspace. They are stored whole, and so outlive their originals."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from typing import Any

from analysis.communities.levels import Level
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.derivation.history import LONGEST_NAME, Operation, Step, history_of
from analysis.derivation.operations import OPERATIONS
from analysis.workspace.imports import KeptAgain
from analysis.workspace.store import Entry, Workspace


def keep_derived(
    workspace: Workspace,
    reference: str,
    operation: Operation,
    arguments: Mapping[str, Any],
    level: Level | None = None,
    name: str = "",
) -> Entry:
    """Derive a network from the one with this reference. `level` is for the operations that take `found`.

    If the workspace has the same nodes and edges already, that network keeps its name and its origin.
    """
    report("Making the network")
    found = {"found": level.communities} if level else {}
    original = workspace.network(reference).with_details(name=workspace.title(reference))
    network = OPERATIONS[operation](original, **arguments, **found)
    if workspace.verify(network.fingerprint) and (before := workspace.entry(network.fingerprint)):
        return KeptAgain(**asdict(before), former_name=before.name)
    # A generated original goes by its recipe, and not by the fingerprint that the step has.
    history = history_of(network)
    history = replace(history, steps=(*history.steps[:-1], replace(history.steps[-1], reference=reference)))
    name = name.strip()[:LONGEST_NAME] or _unused(network.name, {entry.name for entry in workspace.entries()})
    return workspace.add(network.with_details(name=name, origin=history.as_origin()))


def steps_from_original(workspace: Workspace, network: Network) -> tuple[Step, ...]:
    """The steps since the latest network in its history that is still there. Empty if there is none."""
    steps = history_of(network).steps
    for place in reversed(range(len(steps))):
        with suppress(UserError):
            workspace.title(steps[place].reference)
            return steps[place:]
    return ()


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    return next(one for one in numbered if one not in taken) if name in taken else name
