"""What is on the Lessons page. One set of cards serves every step, so the graphs stay mounted."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, dcc, html

from components.pages.learn import (
    communities,
    dense_brains,
    false_findings,
    fingerprints,
    laplacian,
    optimiser,
    starlings,
    walks,
)
from components.pages.learn.lesson import Lesson, Step
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard
from components.widgets.forms import slider
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import UNREPORTED, View, aria, chosen, chosen_list, chosen_number, row
from components.widgets.routing import Page

LESSONS: Mapping[str, Lesson] = {
    str(number): module.LESSON
    for number, module in enumerate(
        (laplacian, communities, starlings, optimiser, walks, fingerprints, dense_brains, false_findings),
        start=1,
    )
}

FRAME = "learn"
LESSON = "learn-lesson"
STEP = "learn-step"
PICKS = "learn-picks"
DIAL = "learn-dial"
PRESENT = "learn-present"
BACK, NEXT = "learn-back", "learn-next"
PLACE, HEADING, TEXT, TO_TRY = "learn-place", "learn-heading", "learn-text", "learn-try"
READING, TOOL = Panel("learn-reading"), "learn-tool"
MOST_PICKS = "learn-most-picks"
DIALS = Input({"type": DIAL, "name": ALL}, "value")
COMPUTING = Job[Any]("learn-computing")
FIGURE_FRAME = "learn-figure"
FIGURES = tuple(FigureCard(f"learn-{name}", "Figure", picks="point") for name in ("main", "upper", "lower"))
SCENE = NetworkView("learn-scene", "Picture", picks="report")


def layout(view: View) -> html.Div:
    key = chosen(view, "lesson", LESSONS)
    lesson = LESSONS[key]
    number = chosen_number(view, "step", 1, 1, len(lesson.steps))
    contents = [
        dcc.Link(
            f"{place}. {other.title}", PAGE.link(lesson=place), className="current" if place == key else ""
        )
        for place, other in LESSONS.items()
    ]
    present = dmc.Switch(
        id=PRESENT, label="Present", checked=view.get("present") == "True", wrapperProps=UNREPORTED
    )
    words = [
        html.Div(id=PLACE, className="hint"),
        html.H2(id=HEADING),
        html.Div(id=TEXT, className="explanation"),
        html.P(id=TO_TRY, className="question"),
        *_controls(lesson, lesson.steps[number - 1], view),
    ]
    moves = [
        dmc.Button("← Back", id=BACK, variant="default"),
        dmc.Button("Next →", id=NEXT),
        dcc.Link(f"Open in {lesson.tool}", "", id=TOOL),
    ]
    side = html.Aside(
        [html.Div(words, className="section words"), html.Div(moves, className="moves")],
        className="card lesson",
    )
    main, upper, lower = FIGURES
    large, small = "max(300px, 100vh - 12.9rem)", "max(170px, 50vh - 5.9rem)"
    centre = [
        READING.holding(className="reading", **aria(live="polite")),
        html.Div(main.layout(large), id=FIGURE_FRAME),
        SCENE.layout(large, hidden=True),
    ]
    pictures = [html.Div(centre), html.Div([upper.layout(small), lower.layout(small)], className="stack")]
    return html.Div(
        [
            html.Div([html.Nav(contents, **aria(label="Lessons")), present], className="lessons"),
            COMPUTING.layout(),
            row(side, *pictures, columns="min(22rem, 29vw) minmax(0, 3fr) minmax(0, 2fr)"),
            dcc.Store(MOST_PICKS, data=1 if lesson.picks and lesson.picks.single else None),
            dcc.Store(LESSON, data=key),
            dcc.Store(STEP, data=number),
        ],
        id=FRAME,
        className="content",
    )


def _controls(lesson: Lesson, step: Step, view: View) -> list[html.Div]:
    given = dict(zip(lesson.dials, chosen_list(view, "dials"), strict=False))
    dials = [
        slider(
            {"type": DIAL, "name": name},
            dial.label,
            dial.low,
            dial.high,
            chosen_number(given, name, step.dials.get(name, dial.start), dial.low, dial.high),
            dial.marks,
            step=dial.step,
        )
        for name, dial in lesson.dials.items()
    ]
    picks = dmc.MultiSelect(
        id=PICKS,
        value=[],
        data=[],
        searchable=True,
        selectFirstOptionOnChange=True,
        label="Picks",
        placeholder="Type, then Enter",
    )
    if lesson.picks:
        wanted = dict.fromkeys(
            chosen_list(view, "picks", lesson.picks.start if step.picks is None else step.picks)
        )
        picks.label, picks.data = lesson.picks.label, list(lesson.picks.choices)
        picks.value = [pick for pick in wanted if pick in lesson.picks.choices]
    return [*dials, html.Div(picks, hidden=lesson.picks is None)]


PAGE = Page("/learn", "Learn", "Lessons", "Short lessons with live figures, ready to project.", 60, layout)
PAGE.remembers(
    lesson=Input(LESSON, "data"),
    step=Input(STEP, "data"),
    dials=DIALS,
    picks=Input(PICKS, "value"),
    present=Input(PRESENT, "checked"),
)
