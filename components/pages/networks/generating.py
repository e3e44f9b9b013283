"""The generator forms."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, State, callback, html

from analysis.generators.catalogue import GENERATORS
from analysis.generators.examples import recipe
from analysis.workspace.importing import keep_generated
from analysis.workspace.tasks import Task
from components.pages.networks.library import open_entry
from components.widgets.cards import card
from components.widgets.forms import Form
from components.widgets.job import Job, result_of
from components.widgets.page import View, chosen, hint
from components.widgets.session import workspace

KIND = "generator"
GENERATE = "generate"
FORMS = {
    kind: Form(f"generate-{kind}", generator.parameters, live=False) for kind, generator in GENERATORS.items()
}
GENERATING = Job("generating")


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
    {kind: form.states for kind, form in FORMS.items()},
    on_load=False,
)
def generate(_: int, kind: str, forms: dict[str, dict[str, Any]]) -> Task:
    reference = recipe(kind, **forms[kind])
    return Task(keep_generated, workspace(), reference, quick=workspace().is_small(reference), reusable=False)


@callback(GENERATING.done, prevent_initial_call=True)
def explore_it(done: dict[str, Any]) -> None:
    open_entry(result_of(done))
