"""The selected nodes, which every view follows, also from page to page and in a copied address."""

import re
from typing import Any

import numpy as np
from dash import Input, Output, dcc

from analysis.workspace.selections import Selection, current_selection_key, select, selection_of
from components.widgets.callbacks import Source, combined
from components.widgets.network_picker import NetworkPicker
from components.widgets.page import View
from components.widgets.session import workspace

LONGEST_IN_ADDRESS = 4_000


class SelectionStore(Source[str | None]):
    """Holds a selection's key. `remembered` spells the selection out for the address, as in "3-7.12"."""

    def __init__(self, id: str, picker: NetworkPicker) -> None:
        self.id, self.inputs, self.output = id, Input(id, "data"), Output(id, "data")
        self.remembered = combined(_as_text, picker.inputs, self.inputs)

    def layout(self, view: View) -> Any:
        text, key = view.get("selected", ""), current_selection_key(workspace())
        if view.get("network") and re.fullmatch(
            r"!?\d{1,7}([-.]\d{1,7})*", text[:LONGEST_IN_ADDRESS], re.ASCII
        ):
            key = select(workspace(), _from_text(view["network"], text[:LONGEST_IN_ADDRESS]))
        elif re.fullmatch(r"@[0-9a-f]{24}", text):
            key = text[1:]
        return dcc.Store(self.id, data=key)


def _as_text(reference: str, key: str | None) -> str:
    """A picked node starts with "!". A long selection goes by its key, which only this workspace knows."""
    if (selection := selection_of(workspace(), reference, key)) is None:
        return ""
    if selection.focus is not None:
        return f"!{selection.focus + 1}"
    nodes = np.sort(selection.nodes) + 1
    runs = np.split(nodes, np.flatnonzero(np.diff(nodes) > 1)[:LONGEST_IN_ADDRESS] + 1)
    text = ".".join(f"{run[0]}-{run[-1]}" if run.size > 1 else str(run[0]) for run in runs)
    return text if len(text) <= LONGEST_IN_ADDRESS else f"@{key}"


def _from_text(reference: str, text: str) -> Selection:
    is_chosen = np.zeros(10**7, dtype=bool)
    for run in text.lstrip("!").split("."):
        ends = [int(end) for end in run.split("-")]
        is_chosen[ends[0] : ends[-1] + 1] = True
    nodes = np.flatnonzero(is_chosen[1:])
    return Selection(reference, nodes, int(nodes[0]) if text.startswith("!") and nodes.size else None)
