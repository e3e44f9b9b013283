"""What is on the Cohorts page."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, html

from analysis.cohorts.design import Question
from analysis.cohorts.findings import Findings
from analysis.cohorts.measures import NETWORK_MEASURES, NODE_MEASURES, MeasureParameters
from analysis.cohorts.run import CohortRun
from analysis.eeg.options import ConnectivityParameters
from analysis.spark.definitions import INDICES, PRESETS
from analysis.workspace import physionet
from analysis.workspace.cohorts import KINDS, example_cohort
from analysis.workspace.uploads import Upload
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard, card
from components.widgets.cohort_table import CohortTableCard
from components.widgets.downloads import Download
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, chosen_list, folded, hint, row, section, workbench
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tabbed import Tabbed
from components.widgets.tables import TableCard
from components.widgets.unfolding import Unfolding
from components.widgets.uploads import FilePicker

EXAMPLE = "simulated"
PARTITIONS = {
    "hemispheres": "Hemispheres",
    "fiedler": "Fiedler split (minimum cut)",
    "community": "The first community",
}
COHORT = FilePicker("cohorts-cohort", KINDS, "Cohort", {EXAMPLE: "Simulated, 24 subjects"})
FILES = CohortTableCard("cohorts-files", COHORT, {EXAMPLE: example_cohort})
TABS = Tabbed(
    "cohorts-tab",
    {
        "network": "Networks",
        "node": "Nodes",
        "pair": "Alignment",
        "files": "Files and quality",
        "methods": "Methods and export",
    },
)
ASKED = {
    name: Input(f"cohorts-{name}", "value")
    for name in ("test", "first", "second", "condition", "covariates", "paired_by")
}
SHOWN = {
    name: Input(f"cohorts-{name}", "value")
    for name in ("band", "network_measure", "node_measure", "node", "other_node")
}
PARTITION, RADAR_KEYS = Input("cohorts-partition", "value"), Input("cohorts-indices", "value")
LEVEL_TOOLS, CONDITION_TOOLS, BAND_TOOLS, EEG_TOOLS = (
    f"cohorts-{name}-tools" for name in ("level", "condition", "band", "eeg")
)
FETCH, EXCLUDE, NODE_FRAME = "cohorts-fetch", "cohorts-exclude", "cohorts-node-frame"

MEASURING = Form("cohorts", MeasureParameters)
EEG = Form("cohorts-eeg", ConnectivityParameters, without=MEASURING.inputs)
PERMUTING = Form("cohorts", Question, only=["permutations"])
FETCHING = Job[Upload]("cohorts-fetching")
RUNNING = Job[CohortRun]("cohorts-running")
TESTING = {level: Job[Findings](f"cohorts-testing-{level}") for level in ("network", "node", "pair")}
VERDICTS = {level: Finding(f"cohorts-verdict-{level}") for level in TESTING}
NOTES, LIMITS, METHODS = Panel("cohorts-notes"), Finding("cohorts-limits"), Panel("cohorts-methods")
RESTATED = Unfolding("cohorts-restated")
EXCLUDING = Panel("cohorts-excluding", RUNNING)
TIDY, EVERYTHING = Download("cohorts-tidy"), Download("cohorts-everything")
REPEAT = Repeat("cohorts-repeat")

_CORRECTED = (
    "The residuals of a linear model are shuffled among subjects, or flipped within pairs. The corrected p "
    "allows for every band and measure on this tab, by their largest $|t|$. Intervals are not corrected."
)
SUBJECTS = {
    level: FigureCard(
        f"cohorts-subjects-{level}",
        "Every subject",
        "A dot is a subject, a bar is a mean, and a line joins a pair. The **effect** is the second level "
        "less the first, or the slope for a score, with its 95% interval. It is adjusted for any covariates, "
        "and the dots are not. This is the clearest test, until you choose another.",
    )
    for level in TESTING
}
EFFECTS = FigureCard(
    "cohorts-effects",
    "All effects",
    "Each effect with its 95% interval, in standard deviations, or as a partial correlation for a score. A "
    f"filled pink one has a corrected p of 0.05 or less. Click one to see its subjects.\n\n{_CORRECTED}",
    picks="point",
)
RADAR = FigureCard(
    "cohorts-radar",
    "Group means",
    "Each group's mean, in a band that holds the middle half of its subjects. For a score, the subjects are "
    "split at its median, for this picture only.",
)
NODES = FigureCard(
    "cohorts-nodes",
    "Effect at each node",
    f"Pink marks a corrected p of 0.05 or less. Click a node to see its subjects.\n\n{_CORRECTED}",
    picks="point",
)
BRAIN = NetworkView(
    "cohorts-brain",
    "Effect in the brain",
    "Orange regions are higher in the second level, or rise with the score, and blue ones are lower. Only a "
    "ringed one is a finding. Click a region to see its subjects.",
    picks="report",
)
PAIRS = FigureCard(
    "cohorts-pairs",
    "Effect on each pair's angle",
    "**Eigenvector alignment** is the angle between two nodes' coordinates on the adjacency matrix's leading "
    "eigenvectors, $\\arccos(e_i \\cdot e_j / |e_i||e_j|)$, without direction. Orange pairs are further "
    "apart in the second level, or as the score rises. A dot marks a corrected p of 0.05 or less. "
    f"Click a pair to see its subjects.\n\n{_CORRECTED}",
    picks="point",
)
TESTS = {
    level: TableCard(
        f"cohorts-tests-{level}",
        "Tests",
        f"The clearest first. Click a row to see its subjects.\n\n{_CORRECTED}",
        {
            "n": "The subjects, or pairs, for whom the measure is defined.",
            "Effect": "In the measure's own unit.",
        },
    )
    for level in TESTING
}
QUALITY = TableCard(
    "cohorts-quality",
    "Quality",
    "More data finds more links, so every file is cut to what all of them have. This shows what each could "
    "give by itself, and who holds the others back.",
    {
        "Sets the limit": "What this file has the least of.",
        "Upper edge (Hz)": "The highest frequency that its data holds.",
        "Own order": "The model order that it would have by itself.",
    },
)


def _choice(name: str, label: str, view: View, placeholder: str, **details: Any) -> dmc.Select:
    """Its options come once the cohort is read."""
    value = view.get(name) or None
    return select(
        f"cohorts-{name}",
        label,
        {value: value} if value else {},
        value,
        placeholder=placeholder,
        clearable=True,
        **details,
    )


def _measure(name: str, titles: dict[str, str], view: View) -> dmc.Select:
    value = view.get(name) if view.get(name) in titles else None
    return select(f"cohorts-{name}", "Measure", titles, value, placeholder="The clearest", clearable=True)


def _tools(view: View) -> list[Any]:
    covariates = chosen_list(view, "covariates")
    keys = [key for key in dict.fromkeys(chosen_list(view, "indices", PRESETS["fig-9"])) if key in INDICES]
    levels = [_choice("first", "Baseline", view, ""), _choice("second", "Compared", view, "")]
    shown = [
        TABS.only(
            view,
            ["network"],
            _measure("network_measure", {key: own.title for key, own in NETWORK_MEASURES.items()}, view),
        ),
        TABS.only(
            view,
            ["node"],
            _measure("node_measure", {key: own.title for key, own in NODE_MEASURES.items()}, view),
        ),
        html.Div(_choice("band", "Band", view, "The clearest"), id=BAND_TOOLS, hidden=True),
        TABS.only(
            view, ["node", "pair"], _choice("node", "Node", view, "The clearest", searchable=True, limit=500)
        ),
        TABS.only(
            view,
            ["pair"],
            _choice("other_node", "Paired with", view, "The clearest", searchable=True, limit=500),
        ),
    ]
    measures = [
        _choice("partition", "Partition", view, "Automatic"),
        dmc.MultiSelect(
            id=RADAR_KEYS.component_id,
            label="Indices on the radar",
            data=options({key: own.title for key, own in INDICES.items()}),
            value=keys,
        ),
        RESTATED.layout(view),
        MEASURING.layout(view),
    ]
    fetch = [
        hint(f"{physionet.SUBJECTS} people at rest, with their eyes open and closed. {physionet.CREDIT}"),
        dmc.Button(f"Download it ({physionet.MEGABYTES} MB)", id=FETCH, variant="default"),
    ]
    return [
        COHORT.layout(
            [view.get("cohort")],
            "Drop files and a participants table",
            "Recordings, matrices, time series, or a BIDS folder",
        ),
        section(
            "Question",
            _choice("test", "Test", view, "Automatic"),
            html.Div(html.Div(levels, className="section"), id=LEVEL_TOOLS, hidden=True),
            html.Div(
                _choice("condition", "In condition", view, "Mean over conditions"),
                id=CONDITION_TOOLS,
                hidden=True,
            ),
            dmc.MultiSelect(
                id="cohorts-covariates",
                label="Covariates",
                placeholder="Add one",
                data=covariates,
                value=covariates,
            ),
        ),
        TABS.only(view, ["network", "node", "pair"], section("Shown", *shown)),
        html.Div(folded("From recordings to networks", EEG.layout(view)), id=EEG_TOOLS, hidden=True),
        folded("Partition and measures", *measures),
        folded(
            "Pairs and permutations",
            _choice("paired_by", "Paired by", view, "Subject"),
            PERMUTING.layout(view),
        ),
        folded("Try a real cohort", *fetch),
    ]


def layout(view: View) -> html.Div:
    height = "max(380px, 100vh - 206px)"

    exclude = EXCLUDING.frame(html.Button("Exclude those that set a limit", id=EXCLUDE, className="action"))
    node_map = html.Div([BRAIN.layout(height, hidden=True), html.Div(NODES.layout(height), id=NODE_FRAME)])
    exports = [
        hint("One row for each file, band, measure and node, with the table's columns."),
        TIDY.layout("Every value, as one CSV"),
        hint("That CSV, every test, the quality table, the figures and the methods."),
        EVERYTHING.layout("Everything, as a zip"),
        REPEAT.layout(),
    ]
    panels: dict[str, list[Any]] = {
        "network": [
            VERDICTS["network"].layout(),
            row(SUBJECTS["network"].layout(height), EFFECTS.layout(height), columns="2fr 3fr"),
            row(RADAR.layout("400px"), TESTS["network"].layout("400px"), columns="2fr 3fr"),
            card("Notes", NOTES.holding(className="card-body")),
        ],
        "node": [
            VERDICTS["node"].layout(),
            row(node_map, SUBJECTS["node"].layout(height), columns="3fr 2fr"),
            TESTS["node"].layout(),
        ],
        "pair": [
            VERDICTS["pair"].layout(),
            row(PAIRS.layout(height), SUBJECTS["pair"].layout(height), columns="3fr 2fr"),
            TESTS["pair"].layout(),
        ],
        "files": [
            FILES.layout("max(200px, 50vh - 130px)"),
            LIMITS.layout(),
            QUALITY.layout("max(200px, 50vh - 130px)", tools=[exclude]),
        ],
        "methods": [
            row(
                card("Methods", METHODS.holding(className="card-body methods")),
                card("Export", html.Div(exports, className="section card-body")),
                columns="minmax(0, 5fr) minmax(250px, 2fr)",
            )
        ],
    }
    for level in ("node", "pair"):
        panels[level].append(TESTING[level].layout())
    jobs = [*FILES.status(), FETCHING.layout(), RUNNING.layout(), TESTING["network"].layout()]
    return workbench(_tools(view), *jobs, TABS.layout(view, panels))


PAGE = Page(
    "/cohorts",
    "Statistics",
    "Cohorts",
    "Measure many subjects alike, and test groups, conditions or a score.",
    51,
    layout,
)
PAGE.remembers(
    cohort=COHORT.value,
    tab=TABS.open,
    partition=PARTITION,
    indices=RADAR_KEYS,
    restated=RESTATED.inputs,
    **ASKED,
    **SHOWN,
    **MEASURING.inputs,
    **PERMUTING.inputs,
    **EEG.inputs,
)
