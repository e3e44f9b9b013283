"""What is on the Identify subjects page."""

import dash_mantine_components as dmc
from dash import Input, html

from analysis.brain.identification import Identification
from analysis.brain.measures import MEASURES, CompareParameters, measure_title
from analysis.brain.pairs import ScanPair
from analysis.papers.brains import FULL_COHORT, QUICK_COHORT
from analysis.workspace.cohorts import PHANTOMS, phantom_cohort
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard
from components.widgets.cohort_table import CohortTableCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, select
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.opacity import OpacitySlider
from components.widgets.page import View, chosen, folded, row, section, workbench
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tables import TableCard
from components.widgets.uploads import FilePicker

MEASURE = "compare-measure"
FIRST, SECOND = "compare-first", "compare-second"
DRAWN = "compare-drawn"
SCANS_DRAWN = {"both": "Both scans", "first": "The first scan", "second": "The second scan"}
FINDING = Finding("compare-finding")
SUMMARY = Panel("compare-summary")
PAIR_SCORES = Panel("compare-pair-scores")

COHORT = FilePicker(
    "compare-cohort",
    ["scans"],
    "Cohort",
    {
        "synthetic": f"Synthetic, {QUICK_COHORT.subjects} subjects",
        "synthetic-full": f"Synthetic, {FULL_COHORT.subjects} subjects (minutes)",
    },
)
FILES = CohortTableCard("compare-files", COHORT, dict.fromkeys(PHANTOMS, phantom_cohort))
FORM = Form("compare", CompareParameters)
IDENTIFYING = Job[Identification]("compare-identifying")
PAIRING = Job[ScanPair]("compare-pairing", "Choose two scans.")
REPEAT = Repeat("compare-repeat")

HEAT_MAP = FigureCard(
    "compare-heat",
    "Scan 1 against scan 2",
    "Brighter is more alike. A subject is **identified** (a dot) if their own second scan alone scores best "
    "in their row. A cross marks who they are mistaken for, and a tie has no mark. Click a cell to open "
    "that pair.",
    picks="point",
)
OVERLAY = NetworkView(
    "compare-overlay",
    "Two scans overlaid",
    "The community cores of both scans. Two that match, overlapping by more than 50%, have the colour of "
    "the first scan's community, and one without a partner is grey. The first scan's nodes are balls and the "
    "second's are rings.",
    picks="group",
)
OPACITY = OpacitySlider(OVERLAY)
RATES = TableCard(
    "identification",
    "Identification",
    "Click a row to see its heat map.\n\n"
    "**CDI matching** counts the one-to-one pairs of community cores that overlap by more than 50, 60, 70, "
    "80 and 90%, and takes the mean of the five. **Spectral bisection** does the same for 8 groups from "
    "three rounds of splitting.\n\n"
    "**Subspace similarity** is $\\|E_1^\\top E_2\\|_F^2 / y$, for the first $y$ eigenvectors $E$: 1 where "
    "they span the same space.\n\n"
    "**Edge edit distance** counts the edges in one scan only. **Frobenius distance** is "
    "$\\|A_1 - A_2\\|_F$. Nodes are aligned by name or by voxel.",
    {"Tied": "Subjects whose own rescan shares the best score. A tie is not an identification."},
)
OVERLAPS = TableCard(
    "overlaps",
    "Overlaps",
    "The **overlap** of two cores is the share of one's nodes that are in the other or, in a voxel graph, "
    "within $\\sqrt 3$ voxel sides of it. It is taken in the direction that gives more. A core without a "
    "partner shows its best overlap.",
    {
        "First": "The community's number in the first scan.",
        "Second": "The community's number in the second scan.",
        "Size 1": "Nodes in the first scan's core.",
        "Size 2": "Nodes in the second scan's core.",
        "Community": "The pair's colour in the picture. 0 is a core without a partner.",
    },
)


def measure_choices(parameters: CompareParameters) -> dict[str, str]:
    return {measure: measure_title(measure, parameters) for measure in MEASURES}


def layout(view: View) -> html.Div:
    measure = view.get("measure") if view.get("measure") in MEASURES else None
    # Not the shared settings of the same names: scans are compared with more eigenvectors, by adjacency.
    settings = {name.removeprefix("by_"): value for name, value in view.items() if name.startswith("by_")}
    scans = [
        dmc.Select(id=id, label=label, data=[value] if value else [], value=value, allowDeselect=False)
        for id, label, value in (
            (FIRST, "First scan", view.get("first")),
            (SECOND, "Second scan", view.get("second")),
        )
    ]
    drawn = select(DRAWN, "Draw", SCANS_DRAWN, chosen(view, "drawn", SCANS_DRAWN))
    tools = [
        COHORT.layout(
            [view.get("cohort")], "Drop all the scans here", "Tractograms or matrices, and a node file"
        ),
        select(
            MEASURE,
            "Measure",
            measure_choices(CompareParameters()),
            measure,
            placeholder="Automatic",
            clearable=True,
        ),
        FORM.layout(settings),
        section("Two scans", *scans, folded("Overlay", drawn, OPACITY.layout(view)), PAIR_SCORES.holding()),
        SUMMARY.holding(),
        REPEAT.layout(),
    ]
    height = "max(300px, 100vh - {}px)"
    return workbench(
        tools,
        *FILES.status(),
        IDENTIFYING.layout(),
        PAIRING.layout(),
        FINDING.layout(),
        row(HEAT_MAP.layout(height.format(390)), OVERLAY.layout(height.format(390))),
        row(RATES.layout("206px"), OVERLAPS.layout("206px")),
        FILES.layout(),
    )


PAGE = Page(
    "/compare",
    "Brains",
    "Identify subjects",
    "Overlay two scans, and tell subjects apart by their rescans.",
    42,
    layout,
)
PAGE.remembers(
    cohort=COHORT.value,
    measure=Input(MEASURE, "value"),
    first=Input(FIRST, "value"),
    second=Input(SECOND, "value"),
    drawn=Input(DRAWN, "value"),
    opacity=OPACITY.percent,
    **{f"by_{name}": control for name, control in FORM.inputs.items()},
)
