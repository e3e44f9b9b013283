"""What is on the Flocks page."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, html

from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters
from analysis.consensus.comparison import Leadership, Startle
from analysis.consensus.methods import ConsensusParameters
from analysis.generators.neighbours import FlockParameters
from analysis.motion.tracks import FollowedTracks, TrackParameters
from analysis.papers.flocks import LedFlock, Sweep, SweepParameters
from analysis.workspace.results import TaskResult
from components.pages.flock import attacks, flight, leadership
from components.pages.flock.tabs import FILE, VIEWS, WATCHING
from components.scripting import network_command, paper_command
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, slider
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, chosen_number, hint, row, section, workbench
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tables import TableCard

EIGENVECTORS = "flock-eigenvectors"
SUMMARY = Panel("flock-summary")
BIRDS = "flock-birds"
SEVERAL = "flock-several"
FINDINGS = {tab: Finding(f"flock-{tab}-finding") for tab in ("flock", "startle", "five", "sweep", "tracks")}
CENTRED = "flock-centred"
TRACKS_SUMMARY = Panel("flock-tracks-summary")
OPEN = {"/explore": "flock-open-explore", "/consensus": "flock-open-consensus"}

SHAPE = Form("flock", FlockParameters)
METHOD = Form("flock", ConsensusParameters, without=["eigenvectors"])
EXTENT = Form("flock-sweep", SweepParameters)
PLAYING = Form("flock-tracks", TrackParameters, without=list(WATCHING.inputs))
LEADING = Job[Leadership]("flock-leading")
STARTLING = Job[Startle]("flock-startling")
VARYING = Job[list[LedFlock]]("flock-varying")
SWEEPING = Job[Sweep]("flock-sweeping")
FOLLOWING = Job[FollowedTracks]("flock-following")
FRAME_LINKS = Panel("flock-frame-links", FOLLOWING)


def _consensus_command(result: TaskResult[Leadership]) -> str:
    return network_command(result.network, "consensus", {one.name: one.value for one in result.settings})


REPEATS = {
    "flock": Repeat("flock-repeat", LEADING, _consensus_command),
    "startle": Repeat("flock-repeat-startle", STARTLING),
    "five": Repeat("flock-repeat-five", VARYING, lambda _: paper_command("cdi-fig-4")),
    "sweep": Repeat("flock-repeat-sweep", SWEEPING, lambda _: paper_command("cdi-fig-4")),
    "tracks": Repeat("flock-repeat-tracks"),
}

_RATE = (
    "The **rate** $\\lambda_1$ is the smallest real part among the eigenvalues of $L + C$: "
    "the flock's error dies away as $e^{-\\lambda_1 t}$."
)
FLOCK = NetworkView(
    "flock-space",
    "Who should lead",
    "Each bird turns towards its $k$ nearest, and some are also drawn to a new heading $u$: "
    "$\\dot x = -Lx + C(u - x)$. The **allocation** $C$ shares one unit of that pull among the birds.\n\n"
    "Pink discs have the area of their bird's share. Colours are communities, and diamonds their leaders.\n\n"
    f"{_RATE}\n\nClick a bird to startle it.",
    picks="report",
)
SHARES = TableCard(
    "flock-shares", "Allocation", "The birds that hold 99.9% of it. Click a row to startle that bird."
)
STARTLE = NetworkView(
    "flock-startle",
    "The turn spreads",
    "The flock from above, twice. It flies east, and the ringed birds are drawn to the "
    "north: on the left yours, "
    "in equal shares, and on the right the optimum's. Each bird's colour and heading show its $x$ in "
    "$\\dot x = -Lx + C(u - x)$.\n\nThe clock speeds up as it runs. Click a bird to startle "
    "it, or lasso several.",
    picks="report",
    chart="flock-turn",
)
TURN = FigureCard("flock-turn", "How far the flock has turned", f"The mean of $x$ over all birds. {_RATE}")
FIVE = FigureCard(
    "flock-five",
    "The same birds, watching more neighbours",
    "As in Fig. 4 of the CDI paper, seen from above. Colours are communities, and pink "
    "discs have the area of "
    f"their bird's share.\n\n{_RATE}",
)
_SPREAD = "Points are means over the flocks, and the band runs from the least to the most."
SWEEP_RATE = FigureCard(
    "flock-sweep-rate",
    "Rate",
    f"{_RATE}\n\n{_SPREAD} The fit is a straight line through the logs of the means. The "
    f"paper's curve is for "
    "one flock of 1,200 birds, in a box that it does not give in full.",
)
SWEEP_COMMUNITIES = FigureCard(
    "flock-sweep-communities",
    "Communities",
    f"How many communities of dynamical influence there are. {_SPREAD}",
)
SWEEP_EDGE = FigureCard(
    "flock-sweep-edge",
    "How near the edge the leaders sit",
    "A bird's **edge nearness** is the share of the flock that is further from the rim, seen from above. "
    "Birds picked at random average 0.5. For the allocation it is weighted by share, $\\sum_i c_i e_i$.\n\n"
    + _SPREAD,
)
SWEEP_TABLE = TableCard("flock-sweep-runs", "Every flock", "One row for each seed and k.")
TRACKS = NetworkView(
    "flock-tracks",
    "Communities in motion",
    "In each frame, every animal follows those that it watches. Colours are that frame's "
    "communities, and each takes "
    "the colour that its members have lately worn most. Diamonds are leaders. Larger animals have more "
    "**influence**: their entry in $v$, where $vL = 0$.",
    chart="flock-leaders",
)
LEADERS = FigureCard(
    "flock-leaders",
    "Who is placed to lead",
    "Each row is an animal's **influence**: its share in the heading that the group "
    "would agree on, the limit "
    "of $1^T e^{-Lt}/n$. A dot marks the frames in which it has the most, and a ring those in "
    "which it ties for the most.\n\n"
    "This comes from positions alone. It says who is placed to lead, not who was seen to. "
    "**Who leads** checks that.",
)
FRAMES = TableCard(
    "flock-frames", "Frames", "Animals that are missing from a frame are left out of its network."
)


def _links(tab: str) -> dmc.Group:
    look: Any = {"variant": "default", "size": "compact-xs"}
    return dmc.Group(
        [dmc.Button(f"Open in {path[1:].title()}", id=f"{id}-{tab}", **look) for path, id in OPEN.items()],
        gap=6,
    )


def _tools(view: View) -> list[html.Div | html.Details]:
    eigenvectors = chosen_number(view, "eigenvectors", CdiParameters.eigenvectors, 1, MAX_EIGENVECTORS)
    return [
        VIEWS.only(view, ["flock", "startle", "five", "sweep"], SHAPE.layout(view)),
        VIEWS.only(
            view,
            ["flock", "five", "sweep"],
            METHOD.layout(view),
            slider(EIGENVECTORS, "Eigenvectors y", 1, MAX_EIGENVECTORS, eigenvectors, (1, 3, 6, 10, 15, 20)),
        ),
        VIEWS.only(view, ["flock"], section("Details", SUMMARY.holding())),
        VIEWS.only(
            view,
            ["startle"],
            dmc.TextInput(
                id=BIRDS,
                label="Startled birds",
                value=view.get("birds", ""),
                placeholder="One at the rim",
                debounce=600,
            ),
            dmc.Switch(id=SEVERAL, label="A click adds to my pick", checked=False),
            hint("Click a bird, lasso several, or type their numbers."),
        ),
        VIEWS.only(view, ["sweep"], section("Sweep", EXTENT.layout(view))),
        VIEWS.only(view, ["flight"], *flight.tools(view)),
        VIEWS.only(
            view,
            ["attacks"],
            attacks.EXTENT.layout(view, prefix="attacks_"),
            hint("The other settings are those of In flight."),
        ),
        VIEWS.only(
            view,
            ["tracks", "leadership"],
            FILE.layout(
                [view.get("file")], "Drop tracks here", "Tables, arrays, DeepLabCut, SLEAP, TRex, Movebank…"
            ),
            WATCHING.layout(view, prefix="tracks_"),
        ),
        VIEWS.only(view, ["leadership"], leadership.tools(view)),
        VIEWS.only(
            view,
            ["tracks"],
            PLAYING.layout(view, prefix="tracks_", folded_as="Frames and eigenvectors"),
            dmc.Switch(id=CENTRED, label="Follow the group", checked=view.get("centred") != "False"),
            section("Details", TRACKS_SUMMARY.holding()),
        ),
        VIEWS.only(view, ["flock", "startle"], _links("flock")),
        VIEWS.only(view, ["tracks"], FRAME_LINKS.frame(_links("tracks")), name="links"),
        *(VIEWS.only(view, [tab], repeat.layout(), name="repeat") for tab, repeat in REPEATS.items()),
    ]


def layout(view: View) -> html.Div:
    whole, half = "max(360px, 100vh - 184px)", "max(170px, 50vh - 114px)"
    stacked = html.Div([SWEEP_COMMUNITIES.layout(half), SWEEP_EDGE.layout(half)], className="content")
    views = VIEWS.layout(
        view,
        {
            "flock": [
                LEADING.layout(),
                FINDINGS["flock"].layout(),
                row(FLOCK.layout(whole), SHARES.layout(whole), columns="minmax(0, 1fr) 280px"),
            ],
            "startle": [
                STARTLING.layout(),
                FINDINGS["startle"].layout(),
                STARTLE.layout("max(330px, 100vh - 350px)"),
                TURN.layout("120px"),
            ],
            "five": [VARYING.layout(), FINDINGS["five"].layout(), FIVE.layout(whole)],
            "sweep": [
                SWEEPING.layout(),
                FINDINGS["sweep"].layout(),
                row(SWEEP_RATE.layout(whole), stacked),
                SWEEP_TABLE.layout(),
            ],
            "flight": [flight.CONTENT.layout()],
            "attacks": [attacks.CONTENT.layout()],
            "leadership": [leadership.CONTENT.layout()],
            "tracks": [
                FOLLOWING.layout(),
                FINDINGS["tracks"].layout(),
                row(
                    TRACKS.layout(whole, moment=chosen_number(view, "frame", 1, 1, 10**9)),
                    LEADERS.layout(whole),
                    columns="3fr 2fr",
                ),
                FRAMES.layout(),
            ],
        },
    )
    return workbench(_tools(view), views)


PAGE = Page(
    "/flock",
    "Flocks",
    "Flocks",
    "Fly a flock, find the birds that turn it fastest, and see who leads a real one.",
    30,
    layout,
)
PAGE.remembers(
    tab=VIEWS.open,
    **SHAPE.inputs,
    **METHOD.inputs,
    eigenvectors=Input(EIGENVECTORS, "value"),
    birds=Input(BIRDS, "value"),
    **EXTENT.inputs,
    file=FILE.value,
    **WATCHING.named("tracks_"),
    **PLAYING.named("tracks_"),
    **flight.SETTINGS.named("flight_"),
    **flight.PAIR.named("flight_"),
    events=flight.EVENTS,
    **attacks.EXTENT.named("attacks_"),
    **leadership.STRETCH.inputs,
    **leadership.WINDOW.inputs,
    turn=leadership.TURN,
    centred=Input(CENTRED, "checked"),
    frame=TRACKS.moment,
)
