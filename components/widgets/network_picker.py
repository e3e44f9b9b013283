"""Choosing among the user's networks and the examples."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc

from analysis.errors import UserError
from analysis.generators.examples import DEFAULT_EXAMPLE, EXAMPLES
from components.widgets.forms import options
from components.widgets.page import View
from components.widgets.session import notify, workspace


def current_network(view: View, default: str = DEFAULT_EXAMPLE) -> str:
    """The view's network. If it can't be had, the user is told, and gets `default`."""
    reference = view.get("network") or default
    try:
        workspace().title(reference)
    except UserError as refusal:
        notify(f"{refusal} Showing an example instead.", problem=True)
        return default
    return reference


def network_options(also: Sequence[str] = ()) -> list[Any]:
    """Grouped choices for a select. `also` adds references from a link."""
    own = {entry.reference: entry.name for entry in workspace().entries()}
    examples = {reference: example.title for reference, example in EXAMPLES.items() if reference not in own}
    linked = {}
    for reference in also:
        with suppress(UserError):
            if reference not in own | examples:
                linked[reference] = workspace().title(reference)
    groups = {"From this link": linked, "Your networks": own, "Examples": examples}
    return [{"group": title, "items": options(items)} for title, items in groups.items() if items]


def network_picker(id: str, view: View, default: str = DEFAULT_EXAMPLE) -> dmc.Select:
    """Its value is a reference for `StoredNetwork` and `session.network`."""
    reference = current_network(view, default)
    data = network_options([reference])
    return dmc.Select(
        id=id, label="Network", data=data, value=reference, allowDeselect=False, maxDropdownHeight=420
    )
