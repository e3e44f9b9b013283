"""Studies: the SPARK paper's Fig. 4 and Examples 1 to 3, with their controls."""

from dash import html

from components.pages.studies import classifier, synthetic
from components.pages.studies.synthetic import TABS
from components.widgets.page import View, workbench
from components.widgets.routing import Page


def layout(view: View) -> html.Div:
    tools = [*synthetic.tools(view), TABS.only(view, ["example-3"], *classifier.tools(view))]
    return workbench(tools, TABS.layout(view, synthetic.contents() | {"example-3": classifier.content()}))


PAGE = Page(
    "/studies",
    "Learn",
    "SPARK experiments",
    "Run the SPARK paper's experiments, or classify a table of your own.",
    62,
    layout,
)
PAGE.remembers(tab=TABS.open, **synthetic.REMEMBERED, **classifier.REMEMBERED)
