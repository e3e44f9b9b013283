"""Lesson 6."""

from analysis.brain.pairs import ScanPair, compare_scans
from analysis.generators.phantom import BrainParameters, phantom_name
from analysis.papers.brains import QUICK_COHORT, THINNED_SUBJECT, CohortStudy, scan_rescan
from analysis.workspace.tasks import Task
from components.charts.scans import cohort_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step
from components.scene.brains import pair_scene
from components.widgets.page import link

SUBJECTS = QUICK_COHORT.subjects
STEPS = (
    Step(
        "Communities in a brain",
        "Cut a brain into voxels, and link two wherever a nerve fibre passes through both. CDI then finds "
        "the busiest bundles. A community's **core** is its voxels with an entry above 0.01 on some "
        "axis.\n\n"
        "These brains are **synthetic**: they show the method, not anatomy.",
        "Drag the brain to turn it. The two scans are of one subject: do their cores lie together?",
    ),
    Step(
        "Matching two scans",
        "Two cores match if most of one lies within a voxel of the other. Matched cores share a colour, and "
        "the rest are grey. The score counts the matches $m$ at five levels of overlap:\n\n"
        "$$\\tfrac15\\,(m_{50\\%} + m_{60\\%} + \\dots + m_{90\\%})$$",
        "Take the second scan from another subject, and watch the matches go.",
    ),
    Step(
        "A fingerprint",
        "Compare every first scan with every second one. A measure identifies a subject when their own "
        "rescan scores best in their row, on the diagonal.\n\n"
        f"Subject {THINNED_SUBJECT}'s rescan has lost a quarter of its voxels, as one did in the CDI paper.",
        f"Set both scans to subject {THINNED_SUBJECT}. Does each measure still know them?",
    ),
)


def scans(state: State) -> list[BrainParameters]:
    return [
        QUICK_COHORT.scans(scan)[state.dials[name] - 1] for scan, name in enumerate(("first", "second"), 1)
    ]


def compare_link(state: State) -> str:
    first, second = map(phantom_name, scans(state))
    return link("/compare", cohort="synthetic", measure="matching", first=first, second=second)


def draw(pair: ScanPair, study: CohortStudy, state: State, step: int) -> Board:
    found, opened = study.identification, (state.dials["first"] - 1, state.dials["second"] - 1)
    figures = {
        found.title(measure): cohort_figure(found, measure, opened) for measure in ("matching", "edit")
    }
    reading = f"These two scans have {pair.scores['matching']:.1f} matching communities."
    if step == 3:
        matching, edit = (found.identified(measure).sum() for measure in ("matching", "edit"))
        reading += f" Matching identifies {matching} of the {SUBJECTS} subjects, and edit distance {edit}."
    return Board(figures, reading)


LESSON = Lesson(
    "Brain fingerprints",
    STEPS,
    lambda state: Task(compare_scans, *scans(state)),
    draw,
    "Compare",
    compare_link,
    {
        name: Dial(f"Subject of the {name} scan", 1, SUBJECTS, 2, tuple(range(1, SUBJECTS + 1)))
        for name in ("first", "second")
    },
    study=Task(scan_rescan, True),
    scene=lambda pair: pair_scene(pair, "matching"),
)
