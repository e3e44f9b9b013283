"""What is on the Consensus page."""

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, html

from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters
from analysis.consensus.comparison import Comparison
from analysis.consensus.methods import METHODS
from analysis.papers.allocations import FamilyParameters, Trials
from components.scripting import network_command, paper_command
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, slider
from components.widgets.job import Job
from components.widgets.network_picker import NetworkPicker
from components.widgets.page import View, chosen_list, chosen_number, row, section, workbench
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tabbed import Tabbed
from components.widgets.tables import TableCard

NETWORK = NetworkPicker("consensus-network")
EIGENVECTORS = "consensus-eigenvectors"
CHOSEN = "consensus-chosen"
SUMMARY = Panel("consensus-summary")
RUN = "consensus-run"

VIEWS = Tabbed(
    "consensus-views",
    {
        "methods": "Methods",
        "eigenvectors": "1 to 6 eigenvectors",
        "weights": "CDI and k-means",
        "families": "Four families",
    },
)
FINDINGS = {tab: Finding(f"consensus-{tab}-finding") for tab in VIEWS.titles}
STUDY = Form("consensus", FamilyParameters, live=False)
COMPARING = Job[Comparison]("consensus-comparing")
VARYING, WEIGHING = Job[Trials]("consensus-varying"), Job[Trials]("consensus-weighing")
STUDYING = Job[pd.DataFrame]("consensus-studying")
REPEATS = {
    "methods": Repeat(
        "consensus-repeat", COMPARING, lambda result: network_command(result.network, "consensus", {})
    ),
    "eigenvectors": Repeat("consensus-repeat-eigenvectors", VARYING),
    "weights": Repeat("consensus-repeat-weights", WEIGHING),
    "families": Repeat("consensus-repeat-families", STUDYING, lambda _: paper_command("cdi-fig-2")),
}

_DISCS = (
    "Pink discs have the area of their node's share $c_i$. A 3D network is seen along its thinnest direction."
)
MAPS = FigureCard(
    "consensus-maps",
    "Who leads, by each method",
    "One unit of pull towards a target $u$ is shared among the nodes: $\\dot x = -Lx + C(u - x)$. "
    f"{_DISCS} Colours are the groups that a method starts from.\n\n"
    "- **Optimal**: proved to be the fastest.\n"
    "- **Leaders**: the best shares for each community's most influential node.\n"
    "- **CDI**: then spread within those communities.\n"
    "- **k-means**: the same, on spectral clusters.\n"
    "- **CoI**: mixes five influence vectors.\n"
    "- **Numerical**: a general optimiser.\n"
    "- **Influence**: each node's share in the unled consensus.\n"
    "- **Uniform**: $1/n$ each.",
)
RATES = FigureCard(
    "consensus-rates",
    "Share of the optimum",
    "The **rate** $\\lambda_1$ is the smallest real part among the eigenvalues of $L + C$. "
    "It is concave in $c$, "
    "so with gradient $g$ no allocation can beat $\\lambda_1 + \\max g - g \\cdot c$. "
    "The optimal method closes that gap.",
)
SECONDS = FigureCard(
    "consensus-seconds", "Time taken", "Seconds on this server, including those for finding communities."
)
ERRORS = FigureCard(
    "consensus-errors",
    "Error against time",
    "Every node starts 1 away from the target. This is the largest $|x_i - u|$, which in the end falls as "
    "$e^{-\\lambda_1 t}$: the steeper the line, the higher the rate.",
)
_MEANINGS = {
    "Rate": "The smallest real part among the eigenvalues of L + C.",
    "Nodes used": "How many nodes hold 99.9% of the allocation.",
    "Groups": "Communities, or k-means clusters.",
    "Against optimal": "Mean rate over the certified optimum.",
    "Against numerical": "Mean rate over the general optimiser's, at the sizes where it ran.",
    "Worst": "The lowest share of the optimum on any one graph.",
}
METHOD_TABLE = TableCard("consensus-methods", "Methods", "Hover on a heading for its meaning.", _MEANINGS)
SHARE_TABLE = TableCard("consensus-shares", "Shares", "Each node's $c_i$ by each method. A column sums to 1.")
BY_EIGENVECTORS = FigureCard(
    "consensus-by-eigenvectors",
    "The CDI allocation for each number of eigenvectors",
    f"As in Fig. 1 of the CDI paper. Colours are the communities found with $y$ eigenvectors. {_DISCS}",
)
EIGENVECTOR_TABLE = TableCard("consensus-eigenvector-rates", "Rates", "One row a panel.", _MEANINGS)
BY_WEIGHT = FigureCard(
    "consensus-by-weight",
    "CDI and k-means, with full and with light edges",
    "As in Fig. 3 of the CDI paper. At a fifth of the weight, news travels slowly and more nodes must lead. "
    f"k-means is given as many clusters as CDI finds communities. {_DISCS}",
)
WEIGHT_TABLE = TableCard("consensus-weight-rates", "Rates", "One row a panel.", _MEANINGS)
_BANDS = (
    "Lines are means over the graphs, and bands run from the least to the most. Each panel has its own scale."
)
AGAINST_OPTIMAL = FigureCard(
    "consensus-against-optimal",
    "Speed against the certified optimum",
    f"Each method's $\\lambda_1$ over the highest possible, on the four families of the CDI "
    f"paper's Fig. 2. {_BANDS}",
)
AGAINST_NUMERICAL = FigureCard(
    "consensus-against-numerical",
    "Speed against the numerical optimiser",
    f"The paper's own yardstick: $\\lambda_1$ over that from a general optimiser of all $n$ shares. {_BANDS}",
)
FAMILY_TABLE = TableCard("consensus-families", "Means", "Over all sizes and graphs.", _MEANINGS)
RUN_TABLE = TableCard("consensus-every-graph", "Every graph", "One row for each graph and method.")


def layout(view: View) -> html.Div:
    eigenvectors = chosen_number(view, "eigenvectors", CdiParameters.eigenvectors, 1, MAX_EIGENVECTORS)
    others = {method: title for method, title in METHODS.items() if method != "optimal"}
    chosen = [method for method in others if method in chosen_list(view, "methods")]
    tools = [
        VIEWS.only(view, ["methods", "eigenvectors", "weights"], NETWORK.layout(view)),
        VIEWS.only(
            view,
            ["methods", "weights"],
            slider(EIGENVECTORS, "Eigenvectors y", 1, MAX_EIGENVECTORS, eigenvectors, (1, 3, 6, 10, 15, 20)),
        ),
        VIEWS.only(
            view,
            ["methods"],
            dmc.MultiSelect(
                id=CHOSEN,
                label="Compare the optimum with",
                data=options(others),
                value=chosen,
                placeholder="All that are quick",
            ),
            section("Details", SUMMARY.holding()),
        ),
        VIEWS.only(
            view,
            ["families"],
            STUDY.layout(view),
            dmc.Button("Run the study", id=RUN),
        ),
        *(VIEWS.only(view, [tab], repeat.layout(), name="repeat") for tab, repeat in REPEATS.items()),
    ]
    whole, half, chart = "max(360px, 100vh - 184px)", "max(200px, 50vh - 114px)", "210px"
    views = VIEWS.layout(
        view,
        {
            "methods": [
                COMPARING.layout(),
                FINDINGS["methods"].layout(),
                MAPS.layout("max(320px, 100vh - 432px)"),
                row(RATES.layout(chart), SECONDS.layout(chart), ERRORS.layout(chart), columns="7fr 5fr 8fr"),
                row(METHOD_TABLE.layout("260px"), SHARE_TABLE.layout("260px")),
            ],
            "eigenvectors": [
                VARYING.layout(),
                FINDINGS["eigenvectors"].layout(),
                BY_EIGENVECTORS.layout(whole),
                EIGENVECTOR_TABLE.layout("205px"),
            ],
            "weights": [
                WEIGHING.layout(),
                FINDINGS["weights"].layout(),
                BY_WEIGHT.layout(whole),
                WEIGHT_TABLE.layout("150px"),
            ],
            "families": [
                STUDYING.layout(),
                FINDINGS["families"].layout(),
                AGAINST_OPTIMAL.layout(half),
                AGAINST_NUMERICAL.layout(half),
                FAMILY_TABLE.layout("375px"),
                RUN_TABLE.layout(),
            ],
        },
    )
    return workbench(tools, views)


PAGE = Page(
    "/consensus",
    "Explore",
    "Consensus",
    "Find who should lead any network, and prove that nobody is faster.",
    21,
    layout,
)
PAGE.remembers(
    network=NETWORK.remembered,
    tab=VIEWS.open,
    eigenvectors=Input(EIGENVECTORS, "value"),
    methods=Input(CHOSEN, "value"),
    **STUDY.inputs,
)
