"""Moving through a lesson, and drawing where it stands."""

from typing import Any

from dash import ClientsideFunction, Input, Output, clientside_callback, ctx, dcc, html, set_props
from dash import State as Current
from dash.exceptions import PreventUpdate

from analysis.workspace.results import TaskResult
from components.charts.lessons import enlarged
from components.charts.style import empty_figure
from components.pages.learn import layout as page
from components.pages.learn.lesson import Lesson, State
from components.widgets.callbacks import callback, combined
from components.widgets.session import go_to

LESSON = Input(page.LESSON, "data")
STEP = Input(page.STEP, "data")
PRESENTING = Input(page.PRESENT, "checked")


@callback(
    Output(page.STEP, "data"),
    Input(page.BACK, "n_clicks"),
    Input(page.NEXT, "n_clicks"),
    *(Current(control.component_id, control.component_property) for control in (LESSON, STEP, PRESENTING)),
    on_load=False,
)
def move(_back: int | None, _next: int | None, key: str, number: int, presenting: bool) -> int:
    change, steps = 1 if ctx.triggered_id == page.NEXT else -1, page.LESSONS[key].steps
    if 1 <= number + change <= len(steps):
        step = steps[number + change - 1]
        for name, value in step.dials.items():
            set_props({"type": page.DIAL, "name": name}, {"value": value})
        if step.picks is not None:
            set_props(page.PICKS, {"value": list(step.picks)})
        return number + change
    if (beside := str(int(key) + change)) in page.LESSONS:
        first_step = 1 if change > 0 else len(page.LESSONS[beside].steps)
        go_to(page.PAGE.link(lesson=beside, step=first_step, present=presenting))
    return number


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
    page.SCENE.picked,
    *(Current(page.PICKS, name) for name in ("value", "data")),
    Current(page.MOST_PICKS, "data"),
    prevent_initial_call=True,
)


def _state(key: str, step: int, values: list[int], picks: list[str]) -> tuple[Lesson, State]:
    lesson = page.LESSONS[key]
    latest = picks[-1:] if lesson.picks and lesson.picks.single else picks
    return lesson, State(step, dict(zip(lesson.dials, values, strict=True)), tuple(latest))


def _computed(place: tuple[Lesson, State], result: TaskResult[Any]) -> TaskResult[Any]:
    lesson, state = place
    if lesson.compute(state).key != result.task.key:
        raise PreventUpdate  # the result is of the state before
    return result


PLACE = combined(_state, LESSON, STEP, page.DIALS, Input(page.PICKS, "value"))
RESULT = combined(_computed, PLACE, page.COMPUTING)
page.COMPUTING.runs(PLACE)(lambda place: place[0].compute(place[1]))


@callback(
    *page.FIGURES,
    page.SCENE.heading,
    *(card.heading for card in page.FIGURES),
    Output(page.FIGURE_FRAME, "hidden"),
    page.READING,
    Output(page.TOOL, "href"),
    RESULT,
    PLACE,
    PRESENTING,
)
def draw(result: TaskResult[Any], place: tuple[Lesson, State], presenting: bool) -> tuple[Any, ...]:
    lesson, state = place
    board = lesson.draw(result.value, state)
    (title, main), *_ = board.figures.items()
    figures = [figure or empty_figure() for figure in board.figures.values()]
    figures = [enlarged(figure) if presenting else figure for figure in figures]
    return *figures, title, *board.figures, main is None, html.P(board.reading), lesson.link(state)


page.SCENE.shows(RESULT, PLACE)(lambda result, place: place[0].scene(result.value, place[1]))
