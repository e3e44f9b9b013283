"""Opening the chosen files, and asking what they don't say. Answers stay with the file, in the workspace."""

from dataclasses import asdict
from typing import Any

from dash import ALL, Input, Output, State, ctx, html
from dash.exceptions import PreventUpdate

from analysis.anatomy.montage import mostly_placed
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.eeg.simulated import EXAMPLES
from analysis.eeg.sources import Outcome, Source, main_files, open_sources
from analysis.io import DecisionNeeded
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.pages.eeg import layout as page
from components.pages.eeg.recordings import Recordings, file_id
from components.widgets.callbacks import callback
from components.widgets.cards import card
from components.widgets.forms import answer_control
from components.widgets.page import aria, folded, hint, section
from components.widgets.session import workspace

OPTION = "eeg-option"
STORED = "eeg answers"
SETTINGS = {setting.name: setting for setting in FileOptions.settings()}
_STACK_ANSWERS = ("slices", "first_frequency", "last_frequency")


def _answers() -> dict[str, dict[str, Any]]:
    return workspace().settings().get(STORED, {})


@page.OPENING.runs(page.FILES.value, page.SETTINGS, Input(page.ANSWERS, "data"))
def open_files(keys: list[str], parameters: ConnectivityParameters, _: Any) -> Task[list[Outcome]]:
    places = [
        place
        for key in keys
        for place in ([key] if key in EXAMPLES else main_files(workspace().uploads[key].paths))
    ]
    answers = _answers()
    sources = [Source(place, FileOptions.from_mapping(answers.get(file_id(place), {}))) for place in places]
    return Task(open_sources, sources, parameters, reads=keys)


def _shown(outcome: Outcome) -> dict[str, Any]:
    """The options that bear on a file, with their values. None awaits an answer."""
    given = {name: value for name, value in asdict(outcome.source.options).items() if value is not None}
    result = outcome.result
    nameless = result is not None and not mostly_placed(result.scalp)
    return {**given, **outcome.decided} | ({"names": given.get("names")} if nameless else {})


@callback(Output(page.QUESTIONS, "children"), Output(page.READING, "children"), page.OPENING)
def ask(result: TaskResult[list[Outcome]]) -> tuple[list[Any], list[Any]]:
    """A file that isn't open yet gets a card above the pictures. The others' answers move to the tools."""
    questions: list[Any] = []
    settled: list[Any] = []
    for id, outcome in Recordings.of(result).outcomes.items():
        title, problem, shown = outcome.source.title, outcome.problem, _shown(outcome)
        controls = [
            answer_control(
                {"type": OPTION, "file": id, "name": name}, SETTINGS[name], value, outcome.choices.get(name)
            )
            for name, value in shown.items()
        ]
        if problem:
            look = "question" if isinstance(problem, DecisionNeeded) else "eeg-refusal"
            words = html.P(str(problem), className=look, **aria(live="polite"))
            body = html.Div(
                [words, html.Div(controls, className="eeg-answers")], className="section card-body"
            )
            questions.append(card(title, body))
        elif controls:
            heading = f"How to read {title}"
            if "names" in shown and shown["names"] is None:
                settled.append(section(heading, *controls, hint(SETTINGS["names"].rule.help)))
            else:
                settled.append(folded(heading, *controls))
    return questions, settled


@callback(
    Output(page.ANSWERS, "data"),
    Input({"type": OPTION, "file": ALL, "name": ALL}, "value"),
    State({"type": OPTION, "file": ALL, "name": ALL}, "id"),
    page.OPENING.held,
    on_load=False,
)
def answer(
    values: list[Any], controls: list[dict[str, str]], result: TaskResult[list[Outcome]]
) -> dict[str, Any]:
    outcomes, answers, before = Recordings.of(result).outcomes, _answers(), _answers()
    for end, value in zip(controls, values, strict=True):
        id, name = end["file"], end["name"]
        if id not in outcomes or end not in ctx.triggered_prop_ids.values():
            continue
        own, value = answers.get(id, {}), SETTINGS[name].checked(value)
        # Controls also report when they are built, and what the file decided by itself is no answer.
        if value != own.get(name, _shown(outcomes[id]).get(name)):
            stale = _STACK_ANSWERS if name == "variable" else ()
            answers[id] = {key: old for key, old in own.items() if key not in stale} | {name: value}
    if answers == before:
        raise PreventUpdate
    workspace().remember(**{STORED: answers})
    return {id: answers.get(id) for id in outcomes}
