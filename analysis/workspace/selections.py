"""The nodes that a user has selected. One selection is current, and every page shares it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.core.arrays import Ints
from analysis.core.versions import digest
from analysis.workspace.store import Workspace, network_key


@dataclass(frozen=True, eq=False)
class Selection:
    """`focus` is set where one node was picked: views then show its path to its leader."""

    network: str
    nodes: Ints
    focus: int | None = None


def select(workspace: Workspace, selection: Selection | None) -> str | None:
    """Make a selection current, and give the key by which the browser holds it."""
    key = None
    if selection is not None and selection.nodes.size:
        key = digest(selection.network, selection.nodes.tobytes(), selection.focus)
        workspace.results.write(key, selection, [network_key(selection.network)])
        workspace.results.trim()
    workspace.remember(selection=key)
    return key


def selection_of(workspace: Workspace, network: str, key: str | None) -> Selection | None:
    """The selection with this key, if it was made on this network."""
    selection = workspace.results[key] if key and key in workspace.results else None
    return selection if isinstance(selection, Selection) and selection.network == network else None


def current_selection_key(workspace: Workspace) -> str | None:
    return workspace.settings().get("selection")


def selection_record(workspace: Workspace, key: str | None) -> dict[str, Any] | None:
    """The selection as JSON values, for a project file."""
    if not key or key not in workspace.results:
        return None
    selection = workspace.results[key]
    return {"network": selection.network, "nodes": selection.nodes.tolist(), "focus": selection.focus}


def restore_selection(workspace: Workspace, record: dict[str, Any] | None) -> None:
    if record:
        focus = None if record["focus"] is None else int(record["focus"])
        select(
            workspace, Selection(str(record["network"]), np.array(record["nodes"], dtype=int).ravel(), focus)
        )
