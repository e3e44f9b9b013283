"""The generator forms."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, State, html

from analysis.generators.catalogue import GENERATORS
from analysis.generators.examples import recipe
from analysis.workspace.imports import keep_generated
from analysis.workspace.store import Entry
from analysis.workspace.tasks import Action
from components.widgets.callbacks import callback
from components.widgets.cards import card
from components.widgets.forms import Form
from components.widgets.importing.destinations import open_entry
from components.widgets.job import Job
from components.widgets.page import View, chosen, hint
from components.widgets.session import workspace

KIND = "generator"
GENERATE = "generate"
FORMS = {
    kind: Form(f"generate-{kind}", generator.parameters, live=False) for kind, generator in GENERATORS.items()
}
GENERATING = Job[Entry]("generating")


def layout(view: View) -> html.Section:
    tabs = dmc.TabsList([dmc.TabsTab(generator.title, value=kind) for kind, generator in GENERATORS.items()])
    panels = [
        dmc.TabsPanel([hint(GENERATORS[kind].description), form.layout()], value=kind, className="two-up")
        for kind, form in FORMS.items()
    ]
    body = [
        dmc.Tabs([tabs, *panels], id=KIND, value=chosen(view, "generator", GENERATORS)),
        GENERATING.layout(),
        dmc.Button("Generate and explore", id=GENERATE),
    ]
    return card("Generate", html.Div(body, className="section card-body"))


@GENERATING.runs(
    Input(GENERATE, "n_clicks"),
    State(KIND, "value"),
    {kind: form.held.inputs for kind, form in FORMS.items()},
    on_load=False,
)
def generate(_: int, kind: str, forms: dict[str, dict[str, Any]]) -> Action[Entry]:
    return Action(keep_generated, workspace(), recipe(kind, **forms[kind]))


callback(GENERATING, on_load=False)(lambda result: open_entry(result.value))
