"""Moving through a lesson, and drawing where it stands."""

from typing import Any

from dash import Input, Output, callback, ctx, html
from dash import State as Current
from dash.exceptions import PreventUpdate

from analysis.workspace.tasks import Task
from components.figures.teaching import enlarged
from components.pages.learn import layout as page
from components.pages.learn.lesson import State
from components.widgets.job import result_of
from components.widgets.session import go_to

Done = dict[str, Any]
LESSON = Input(page.LESSON, "data")
STEP = Input(page.STEP, "data")
PRESENTING = Input(page.PRESENT, "checked")


@callback(
    Output(page.STEP, "data"),
    Input(page.BACK, "n_clicks"),
    Input(page.NEXT, "n_clicks"),
    Current(page.LESSON, "data"),
    Current(page.STEP, "data"),
    Current(page.PRESENT, "checked"),
    prevent_initial_call=True,
)
def move(_back: int | None, _next: int | None, key: str, step: int, presenting: bool) -> int:
    change = 1 if ctx.triggered_id == page.NEXT else -1
    if 1 <= step + change <= len(page.LESSONS[key].steps):
        return step + change
    if (beside := str(int(key) + change)) in page.LESSONS:
        first_step = 1 if change > 0 else len(page.LESSONS[beside].steps)
        go_to(page.PAGE.link(lesson=beside, step=first_step, present=presenting))
    return step


@callback(
    Output(page.PLACE, "children"),
    Output(page.HEADING, "children"),
    Output(page.TEXT, "children"),
    Output(page.TO_TRY, "children"),
    Output(page.BACK, "disabled"),
    Output(page.NEXT, "disabled"),
    Output(page.FRAME, "className"),
    LESSON,
    STEP,
    PRESENTING,
)
def tell(key: str, number: int, presenting: bool) -> tuple[Any, ...]:
    lesson = page.LESSONS[key]
    step = lesson.steps[number - 1]
    return (
        f"{lesson.title}: step {number} of {len(lesson.steps)}",
        step.title,
        step.text.replace("$$", "\n$$\n"),  # on lines of their own, they centre the formula
        [html.Strong("Try it. "), step.to_try],
        (key, number) == ("1", 1),
        (int(key), number) == (len(page.LESSONS), len(lesson.steps)),
        "content presenting" if presenting else "content",
    )


@callback(
    Output(page.PICKS, "value"),
    *(card.picked for card in page.FIGURES),
    Current(page.LESSON, "data"),
    Current(page.PICKS, "value"),
    prevent_initial_call=True,
)
def toggle(*values: Any) -> list[str]:
    key, picked = values[-2:]
    picks, place = page.LESSONS[key].picks, (ctx.triggered[0]["value"] or {}).get("point", -1)
    if picks is None or not 0 <= place < len(picks.choices):
        raise PreventUpdate
    choice = picks.choices[place]
    if picks.single:
        return [choice]
    return [other for other in picked if other != choice] if choice in picked else [*picked, choice]


@page.STUDYING.runs(LESSON)
def study(key: str) -> Task | None:
    return page.LESSONS[key].study


@page.COMPUTING.runs(LESSON, page.DIALS, Input(page.PICKS, "value"))
def compute(key: str, values: list[int], picks: list[str]) -> tuple[Task, Done]:
    lesson = page.LESSONS[key]
    latest = picks[-1:] if lesson.picks and lesson.picks.single else picks
    state = State(dict(zip(lesson.dials, values, strict=True)), tuple(latest))
    return lesson.compute(state), vars(state)


@callback(
    *(output for card in page.FIGURES for output in (card.heading, card.figure)),
    Output(page.READING, "children"),
    Output(page.TOOL, "href"),
    page.COMPUTING.done,
    page.STUDYING.done,
    LESSON,
    STEP,
    PRESENTING,
)
def draw(done: Done, studied: Done | None, key: str, step: int, presenting: bool) -> tuple[Any, ...]:
    lesson = page.LESSONS[key]
    results = result_of(done), result_of(studied) if lesson.study else None
    state = State(done["dials"], tuple(done["picks"]))
    board = lesson.draw(*results, state, step)
    cards = [(title, enlarged(figure) if presenting else figure) for title, figure in board.figures.items()]
    return (*(part for card in cards for part in card), board.reading, lesson.link(state))
