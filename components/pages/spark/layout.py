"""What is on the SPARK page. Each tab's module gives its tools, pictures and remembered controls."""

from dash import html

from components.pages.spark import controls, cuts, groups, matrices, partition, radar, thresholds, walk
from components.pages.spark.controls import TABS
from components.widgets.community_settings import SETTINGS
from components.widgets.page import View, workbench
from components.widgets.routing import Page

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
        TABS.only(view, one_network, controls.NETWORK.layout(view)),
        *(
            TABS.only(view, [tab], *module.tools(view))
            for tab, module in VIEWS.items()
            if hasattr(module, "tools")
        ),
        TABS.only(view, ["radar", "cut", "thresholds", "groups"], *partition.tools(view)),
        TABS.only(view, ["radar", "thresholds", "groups"], *controls.index_tools(view)),
        TABS.only(view, ["radar", "thresholds"], controls.NULLS.layout(view)),
        controls.WALK.layout(view),
        *(
            TABS.only(
                view,
                [tab],
                module.SUMMARY.holding(className="section"),
                module.REPEAT.layout(),
                name="results",
            )
            for tab, module in VIEWS.items()
        ),
    ]
    return workbench(
        tools,
        TABS.layout(
            view, {tab: [module.FINDING.layout(), *module.content()] for tab, module in VIEWS.items()}
        ),
    )


PAGE = Page(
    "/spark",
    "Statistics",
    "SPARK indices",
    "Compare a network's cuts and random walk with chance.",
    50,
    layout,
    ("network", *SETTINGS),
)
PAGE.remembers(
    **controls.REMEMBERED,
    **partition.REMEMBERED,
    **radar.REMEMBERED,
    **thresholds.REMEMBERED,
    **groups.REMEMBERED,
    **walk.REMEMBERED,
    **matrices.REMEMBERED,
)
