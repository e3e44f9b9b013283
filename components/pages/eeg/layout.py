"""What is on the EEG page."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, html

from analysis.communities.methods import CommunityParameters
from analysis.eeg.hemispheres import SIDES, SideComparisons, SideParameters
from analysis.eeg.leaders import Division
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.side_by_side import MatchParameters
from analysis.eeg.simulated import EXAMPLES
from analysis.eeg.sources import Outcome
from components.charts.scalp import USUAL_ARROWS
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard, card
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, select, slider
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import (
    View,
    aria,
    chosen,
    chosen_list,
    chosen_number,
    folded,
    hint,
    row,
    section,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tabbed import Tabbed
from components.widgets.tables import TableCard
from components.widgets.unfolding import Unfolding
from components.widgets.uploads import FilePicker

BAND = "eeg-band"
AFFECTED = "eeg-affected"
OPPOSITE = "eeg-opposite"
ARROWS = "eeg-arrows"
RECORDING = "eeg-recording"
QUESTIONS = "eeg-questions"
OPPOSITE_TOOLS = "eeg-opposite-tools"
AFFECTED_SIDES = {"neither": "Neither", **SIDES}
FINDING, RESTATED = Finding("eeg-finding"), Unfolding("eeg-restated")
NOTES = Panel("eeg-notes")
COMMUNITY_NOTES = Panel("eeg-community-notes")
KEEP = {"": "eeg-keep", "/explore": "eeg-to-explore", "/spark": "eeg-to-spark"}
MOST_ARROWS = 300

FILES = FilePicker(
    "eeg-files", ["eeg"], "Recordings", {name: title for name, (title, _) in EXAMPLES.items()}, several=True
)
VIEWS = Tabbed(
    "eeg-tab",
    {
        "compare": "Scalps and radar",
        "network": "Head and heat map",
        "communities": "Communities",
        "steps": "Steps",
    },
)
SETTINGS = Form("eeg", ConnectivityParameters)
MATCH = Form("eeg-together", MatchParameters)
NULLS = Form("eeg-nulls", SideParameters)
METHOD = Form("eeg-cdi", CommunityParameters)
OPENING = Job[list[Outcome]]("eeg-opening")
COMPARING = Job[SideComparisons]("eeg-comparing")
DIVIDING = Job[tuple[dict[str, Division], list[str]]]("eeg-dividing")
KEEPING = Panel("eeg-keeping", OPENING)
REPEAT = Repeat("eeg-repeat")

_PDC = (
    "Squared partial directed coherence (PDC) from $j$ to $i$ is $|\\bar A_{ij}|^2 / \\sum_m |\\bar "
    "A_{mj}|^2$, with $\\bar A(f) = I - \\sum_r A_r e^{-2\\pi i f r}$ from the fitted model. A link's "
    "weight is its mean over the band.\n\nThe weighted phase-lag index has no direction. It is $|\\sum "
    "\\mathrm{Im}\\,S| / \\sum |\\mathrm{Im}\\,S|$, over the epochs' cross-spectra $S$."
)
SCALPS = FigureCard(
    "eeg-scalps",
    "Scalp",
    "The head from above, nose up. An arrow goes from the channel that drives to the one that is driven, "
    f"and is thicker for a larger weight. Any affected side is shaded.\n\n{_PDC}\n\nOnly the strongest "
    "arrows are drawn. The indices use every link.",
)
RADAR = FigureCard(
    "eeg-radar",
    "Hemispheres against chance",
    "The five indices of the SPARK paper's Fig. 9, each on its own scale. Side A is the affected "
    "hemisphere, or else the left. Hover on an axis's name for its meaning and formula.\n\nA dotted line is "
    "the mean of that recording's null networks, and its band holds 95% of them. Near electrodes are linked "
    "in any head, so by default the nulls shuffle the weights only among pairs that are equally far apart.",
)
SUMMARY = TableCard(
    "eeg-steps",
    "What each step did",
    "Hover on a heading for its meaning. The Steps tab draws each one.",
    {
        "Channels": "Used, of those in the file.",
        "Rate (Hz)": "The sampling rate, before and after resampling.",
        "Epochs kept": "Those that are not flat, marked bad or outliers. Matching makes them equal.",
        "Order": "The number of lags in the model.",
        "Stability": "The largest modulus among the model's roots. Below 1 is stable.",
        "Links kept": "Those that pass the test in this band, of all possible.",
        "Split-half r": "The correlation between the networks of the first and the last half of the epochs. "
        "Undefined if a half has fewer than three links.",
    },
)
INDICES = TableCard(
    "eeg-indices",
    "Indices",
    "Each index for the split into hemispheres, beside that of the null networks.",
    {
        "Side A": "The affected hemisphere, or else the left.",
        "z": "(Value − null mean) / null standard deviation.",
        "Corrected p": "How often a null network is as extreme, corrected for the number of indices.",
    },
)
HEAD = NetworkView(
    "eeg-head",
    "Electrodes on the head",
    "Standard electrode positions on an average head: not this person's. Each electrode's size is the "
    "sum of the weights that leave it, $\\sum_j A_{ij}$. A link within one side has that side's colour.",
)
HEAT_MAP = FigureCard(
    "eeg-heat-map",
    "Heat map",
    "Rows drive columns. Left channels come first, front to back, then midline and right ones, so links "
    f"between the sides lie in the corner blocks. An empty cell is no link.\n\n{_PDC}",
)
COMMUNITIES = FigureCard(
    "eeg-communities",
    "Communities",
    "Each channel has the colour of its community, and a diamond marks the leader if it also "
    "leads in both halves of the recording. A driven channel follows "
    "its driver, so by default the leader is the member that a walk from driven to driver visits most. "
    "Communities are numbered by influence in each recording, so one colour need not be one region in two "
    "heads.",
)
EPOCHS = FigureCard(
    "eeg-epochs",
    "1. Epochs",
    "The largest peak of each filtered epoch, $\\max |x(t)|$, against the limit (dotted). A channel's "
    "quiet peak is the lower quartile of its epochs' peaks.",
)
ORDER = FigureCard(
    "eeg-order-choice",
    "2. Model order",
    "The model is $x(t) = \\sum_{r=1}^p A_r x(t-r) + \\varepsilon$. Unless it is set, the order $p$ is the "
    "one with the least $\\mathrm{AIC} = \\ln\\det\\Sigma + 2pk^2/N$, for $k$ channels and $N$ samples.",
)
STABILITY = FigureCard(
    "eeg-stability",
    "3. Stability",
    "The roots $z$ of $\\det(I - \\sum_r A_r z^{-r}) = 0$. The model is stable if all have $|z| < 1$. "
    "A root near 1 is a lasting rhythm at its frequency.",
)
LINKS = FigureCard(
    "eeg-links",
    "4. Links kept",
    "Each pair is tested against the spread of its estimate from epoch to epoch. The links that are kept "
    "have a false discovery rate of 5% in each band, unless you set another. $r$ is the correlation between "
    "the networks of the recording's two halves.",
)


def _tools(view: View) -> list[Any]:
    band, recording, opposite = (
        view.get("band") or "alpha",
        view.get("recording", ""),
        chosen_list(view, "opposite"),
    )
    buttons = [
        dmc.Button(text, id=id, variant="default", size="compact-xs", flex="auto")
        for text, id in zip(("Keep", "Explore", "SPARK"), KEEP.values(), strict=True)
    ]
    others = dmc.MultiSelect(
        id=OPPOSITE,
        label="Affected on the other side",
        placeholder="No recording",
        data=options(dict.fromkeys(opposite, "")),
        value=opposite,
    )
    arrows = chosen_number(view, "arrows", USUAL_ARROWS, 0, MOST_ARROWS)
    return [
        FILES.layout(
            chosen_list(view, "files"),
            "Drop recordings or matrices",
            "EDF, BDF, BrainVision, EEGLAB, FIF, tables, MATLAB, NumPy",
        ),
        dmc.Group(
            [
                select(BAND, "Band", {band: band}, band),
                select(AFFECTED, "Affected side", AFFECTED_SIDES, chosen(view, "affected", AFFECTED_SIDES)),
            ],
            grow=True,
            gap="xs",
        ),
        html.Div(others, id=OPPOSITE_TOOLS, hidden=True),
        VIEWS.only(view, ["communities"], METHOD.layout(view)),
        slider(ARROWS, "Arrows drawn", 0, MOST_ARROWS, arrows, (0, 100, 200, 300), step=10),
        MATCH.layout(view),
        SETTINGS.layout(view),
        folded("Indices and null networks", NULLS.layout(view), RESTATED.layout(view)),
        section(
            "One recording",
            select(RECORDING, None, {recording: ""}, recording or None, **aria(label="Recording to inspect")),
            hint("Keep this band's network in your workspace, or keep and open it:"),
            KEEPING.frame(dmc.Group(buttons, gap=6)),
        ),
        REPEAT.layout(),
    ]


def layout(view: View) -> html.Div:
    tall, half = "max(380px, 100vh - 184px)", "max(230px, 50vh - 113px)"
    main = "max(340px, 100vh - 356px)"
    notes = NOTES.holding(className="card-body eeg-notes", tabIndex=0)
    panels: dict[str, list[Any]] = {
        "compare": [
            row(SCALPS.layout(main), RADAR.layout(main), columns="3fr 2fr", wide=True),
            row(SUMMARY.layout("128px"), card("Notes", notes), columns="minmax(0, 3fr) minmax(0, 1fr)"),
            INDICES.layout(),
        ],
        "network": [row(HEAD.layout(tall), HEAT_MAP.layout(tall))],
        "communities": [
            DIVIDING.layout(),
            COMMUNITIES.layout(tall, below=COMMUNITY_NOTES.holding(className="card-body")),
        ],
        "steps": [
            row(EPOCHS.layout(half), ORDER.layout(half)),
            row(STABILITY.layout(half), LINKS.layout(half)),
        ],
    }
    return workbench(
        _tools(view),
        OPENING.layout(),
        COMPARING.layout(),
        html.Div(id=QUESTIONS, className="section eeg-questions"),
        FINDING.layout(),
        VIEWS.layout(view, panels),
    )


PAGE = Page(
    "/eeg", "Brains", "EEG", "Turn EEG recordings into networks, and compare the hemispheres.", 41, layout
)
PAGE.remembers(
    files=FILES.value,
    band=Input(BAND, "value"),
    affected=Input(AFFECTED, "value"),
    opposite=Input(OPPOSITE, "value"),
    recording=Input(RECORDING, "value"),
    tab=VIEWS.open,
    restated=RESTATED.inputs,
    arrows=Input(ARROWS, "value"),
    **SETTINGS.inputs,
    **MATCH.inputs,
    **NULLS.inputs,
    **METHOD.inputs,
)
