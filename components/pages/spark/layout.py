"""What is on the SPARK page. Each tab's module gives its tools, pictures and remembered controls."""

from dash import html

from components.pages.spark import controls, cuts, groups, matrices, radar, sides, thresholds, walk
from components.pages.spark.controls import TABS
from components.widgets.community_settings import SETTINGS
from components.widgets.network_picker import network_picker
from components.widgets.page import Page, View, workbench

VIEWS = {
    "radar": radar,
    "cut": cuts,
    "thresholds": thresholds,
    "groups": groups,
    "walk": walk,
    "laplacians": matrices,
}


def layout(view: View) -> html.Div:
    one_network = [tab for tab in VIEWS if tab != "groups"]
    tools = [
        TABS.only(view, one_network, network_picker(str(controls.NETWORK.component_id), view)),
        *(
            TABS.only(view, [tab], *module.tools(view))
            for tab, module in VIEWS.items()
            if hasattr(module, "tools")
        ),
        TABS.only(view, ["radar", "cut", "thresholds", "groups"], *sides.tools(view)),
        TABS.only(view, ["radar", "thresholds", "groups"], *controls.index_tools(view)),
        TABS.only(view, ["radar", "thresholds"], *controls.null_tools(view)),
        controls.WALK.layout(view),
        *(TABS.only(view, [tab], *module.results(), name="results") for tab, module in VIEWS.items()),
    ]
    return workbench(tools, TABS.layout(view, {tab: module.content() for tab, module in VIEWS.items()}))


PAGE = Page(
    "/spark",
    "SPARK",
    "Compare a network's cuts and random walk with chance.",
    50,
    layout,
    ("network", *SETTINGS),
)
PAGE.remembers(
    **controls.REMEMBERED,
    **sides.INPUTS,
    **radar.REMEMBERED,
    **thresholds.REMEMBERED,
    **groups.REMEMBERED,
    **walk.REMEMBERED,
    **matrices.REMEMBERED,
)
