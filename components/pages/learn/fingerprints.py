"""Lesson 6."""

from dataclasses import replace

from analysis.brain.pairs import ScanPair, compare_scans
from analysis.generators.phantom import BrainParameters, phantom_name
from analysis.papers.brains import QUICK_COHORT, CohortStudy, scan_rescan
from analysis.workspace.tasks import Task
from components.charts.scans import cohort_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step, together
from components.scene.brains import pair_scene
from components.widgets.page import link

SUBJECTS, SCANS = QUICK_COHORT.subjects, ("first", "second")
STEPS = (
    Step(
        "Communities in a brain",
        "Cut a brain into voxels, and link two wherever a nerve fibre passes through both. CDI then finds "
        "the busiest bundles. A community's **core** is its voxels with an entry above 0.01 on some "
        "axis.\n\n"
        "These brains are **synthetic**: they show the method, not anatomy.",
        "Turn the brain. Balls and rings are two scans of one subject: do they lie together?",
        {"first": 2, "second": 2},
    ),
    Step(
        "Matching two scans",
        "Two cores match if most of one lies within a voxel of the other. Matched cores share a colour, and "
        "the rest are grey. The score counts the matches $m$ at five levels of overlap:\n\n"
        "$$\\tfrac15\\,(m_{50\\%} + m_{60\\%} + \\dots + m_{90\\%})$$\n\n"
        "All brains have the same large bundles, so even strangers match in part.",
        "Take the second scan from each other subject. How far below the rescan do they score?",
        {"first": 2, "second": 2},
    ),
    Step(
        "A fingerprint",
        "Compare every first scan with every second one. A measure identifies a subject when their own "
        "rescan scores best in their row, on the diagonal. A cross marks a stranger who scores better.\n\n"
        "These small brains have only about three cores each, which is little to go on. The CDI paper's have "
        "a hundred times the voxels.",
        "Set the two scans to the pair with the cross. Does edit distance confuse them too?",
    ),
)


def scans(state: State) -> list[BrainParameters]:
    return [QUICK_COHORT.scans(scan)[state.dials[name] - 1] for scan, name in enumerate(SCANS, 1)]


def compare_link(state: State) -> str:
    first, second = map(phantom_name, scans(state))
    return link("/compare", cohort="synthetic", measure="matching", first=first, second=second)


def draw(results: tuple[ScanPair, CohortStudy], state: State) -> Board:
    found, (first, second) = results[1].identification, (state.dials[name] - 1 for name in SCANS)
    figures = {
        found.title(measure): cohort_figure(found, measure, (first, second)).update_layout(
            annotations=[{"text": ""}], margin={"t": 8}
        )
        for measure in ("matching", "edit")
    }
    scores = found.scores["matching"][first]
    reading = f"These two scans score {scores[second]:.1f}"
    reading += "." if first == second else f", and subject {first + 1}'s own rescan {scores[first]:.1f}."
    if state.step == 3:
        matching, edit = (found.identified(measure).sum() for measure in ("matching", "edit"))
        reading += f" Matching identifies {matching} of the {SUBJECTS} subjects, and edit distance {edit}."
    return Board({"Two synthetic scans, overlaid": None, **figures}, reading)


LESSON = Lesson(
    "Fingerprints",
    STEPS,
    lambda state: Task(together, Task(compare_scans, *scans(state)), Task(scan_rescan, True)),
    draw,
    "Identify",
    compare_link,
    {
        name: Dial(f"Subject of the {name} scan", 1, SUBJECTS, 2, tuple(range(1, SUBJECTS + 1)))
        for name in SCANS
    },
    scene=lambda results, _: replace(
        pair_scene(results[0], "matching"), caption="Balls are the first scan, and rings the second."
    ),
)
