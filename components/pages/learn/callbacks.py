"""Moving through a lesson, and drawing where it stands."""

from typing import Any

from dash import ClientsideFunction, Input, Output, clientside_callback, ctx, dcc, html
from dash import State as Current
from dash.exceptions import PreventUpdate

from analysis.core.result import Result
from analysis.workspace.results import TaskResult
from components.charts.lessons import enlarged
from components.charts.style import empty_figure
from components.pages.learn import layout as page
from components.pages.learn.lesson import State
from components.scene.scene import Scene
from components.widgets.callbacks import callback, combined
from components.widgets.session import go_to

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
    on_load=False,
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
        # A new component each time, or MathJax keeps the formulas of the step before.
        html.Div(dcc.Markdown(step.text.replace("$$", "\n$$\n"), mathjax=True), key=f"{key} {number}"),
        [html.Strong("Try it. "), step.to_try],
        (key, number) == ("1", 1),
        (int(key), number) == (len(page.LESSONS), len(lesson.steps)),
        "content presenting" if presenting else "content",
    )


clientside_callback(
    ClientsideFunction("picks", "choice"),
    Output(page.PICKS, "value"),
    *(card.picked for card in page.FIGURES),
    *(Current(page.PICKS, name) for name in ("value", "data")),
    Current(page.MOST_PICKS, "data"),
    prevent_initial_call=True,
)


def _state(key: str, values: list[int], picks: list[str]) -> State:
    lesson = page.LESSONS[key]
    latest = picks[-1:] if lesson.picks and lesson.picks.single else picks
    return State(dict(zip(lesson.dials, values, strict=True)), tuple(latest))


STATE = combined(_state, LESSON, page.DIALS, Input(page.PICKS, "value"))
page.STUDYING.runs(LESSON)(lambda key: page.LESSONS[key].study)
page.COMPUTING.runs(LESSON, STATE)(lambda key, state: page.LESSONS[key].compute(state))


@callback(
    *page.FIGURES,
    *(card.heading for card in page.FIGURES),
    page.READING,
    Output(page.TOOL, "href"),
    page.COMPUTING,
    page.STUDYING,
    STATE,
    LESSON,
    STEP,
    PRESENTING,
)
def draw(
    result: TaskResult[Any], study: Result[Any], state: State, key: str, step: int, presenting: bool
) -> tuple[Any, ...]:
    lesson = page.LESSONS[key]
    if lesson.compute(state).key != result.task.key:
        raise PreventUpdate  # the result is of the state before
    board = lesson.draw(result.value, study.value, state, step)
    titled = ({"": empty_figure()} if lesson.scene else {}) | dict(board.figures)
    figures = [enlarged(figure) if presenting else figure for figure in titled.values()]
    return *figures, *titled, html.P(board.reading), lesson.link(state)


@page.SCENE.shows(page.COMPUTING, Current(page.LESSON, "data"))
def draw_scene(result: Result[Any], key: str) -> Scene | None:
    scene = page.LESSONS[key].scene
    return scene(result.value) if scene else None
