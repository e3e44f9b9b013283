"""Choosing among the user's networks and the examples."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import Input, State, dcc, html

from analysis.core.errors import UserError
from analysis.generators.examples import EXAMPLES
from analysis.workspace.tasks import StoredNetwork
from components.widgets.callbacks import Source, combined
from components.widgets.forms import grouped_options
from components.widgets.page import View
from components.widgets.session import notify, workspace

_EXAMPLES = {reference: example.title for reference, example in EXAMPLES.items()}


class NetworkPicker(Source[StoredNetwork]):
    """It opens on the view's network, or on the first of `examples` if that is gone or `objection` has one.

    `remembered` is the reference to keep in the view. An example that only stands in is not kept, so that
    it does not displace the network on the other pages.
    """

    def __init__(
        self,
        id: str,
        examples: Mapping[str, str] = _EXAMPLES,
        objection: Callable[[str], str | None] | None = None,
    ) -> None:
        self.id, self.examples, self.objection = id, examples, objection or (lambda _: None)
        self.inputs = Input(id, "value")
        self.remembered = combined(
            lambda chosen, stand_in: "" if chosen == stand_in else chosen,
            self.inputs,
            State(f"{id}-stand-in", "data"),
        )

    def read(self, raw: str) -> StoredNetwork:
        return StoredNetwork(raw)

    def opening(self, view: View) -> str:
        """An objection of "" is one that the user need not hear."""
        if reference := view.get("network"):
            try:
                workspace().title(reference)
                objection = self.objection(reference)
            except UserError as refusal:
                objection = str(refusal)
            if objection is None:
                return reference
            if objection:
                notify(f"{objection} Showing an example instead.", problem=True)
        return next(iter(self.examples))

    def layout(self, view: View) -> html.Div:
        reference = self.opening(view)
        choices = network_options([reference], self.examples)
        picker = dmc.Select(
            id=self.id,
            label="Network",
            data=choices,
            value=reference,
            allowDeselect=False,
            maxDropdownHeight=420,
        )
        stands_in = self.examples is not _EXAMPLES and reference != view.get("network")
        return html.Div([picker, dcc.Store(f"{self.id}-stand-in", data=reference if stands_in else None)])


def networks_picker(control: Input, label: str, wanted: Sequence[str], placeholder: str) -> dmc.MultiSelect:
    """A network that was deleted stays in the list, so that a result is refused and not quietly changed."""
    value = list(dict.fromkeys(wanted))
    look: Any = {"label": label, "placeholder": placeholder, "searchable": True}
    return dmc.MultiSelect(id=control.component_id, data=network_options(value), value=value, **look)


def network_options(also: Sequence[str] = (), examples: Mapping[str, str] = _EXAMPLES) -> list[Any]:
    """Grouped choices for a select. `also` adds references from a link."""
    own = {entry.reference: entry.name for entry in workspace().entries()}
    linked = {reference: _title(reference) for reference in also if reference not in {*own, *examples}}
    others = {reference: title for reference, title in examples.items() if reference not in own}
    return grouped_options({"From this link": linked, "Your networks": own, "Examples": others})


def _title(reference: str) -> str:
    try:
        return workspace().title(reference)
    except UserError:
        return "Deleted network"
