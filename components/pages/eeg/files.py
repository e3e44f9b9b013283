"""Opening the chosen files, and asking what they don't say. Answers stay with the file, in the workspace."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from dash import ALL, Input, Output, State, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.eeg.montage import mostly_placed
from analysis.eeg.options import FileOptions
from analysis.eeg.simulated import EXAMPLES
from analysis.eeg.sources import Outcome, Source, main_files, open_sources
from analysis.formats import DecisionNeeded
from analysis.workspace.store import digest
from analysis.workspace.tasks import Task
from components.pages.eeg import layout as page
from components.pages.eeg.scene import Done, Scene
from components.widgets.cards import card
from components.widgets.forms import control
from components.widgets.page import aria, folded, hint, section
from components.widgets.session import workspace

OPTION = "eeg-option"
STORED = "eeg answers"
SETTINGS = {setting.name: setting for setting in FileOptions.settings()}
_STACK_ANSWERS = ("slices", "first_frequency", "last_frequency")


def _answers() -> dict[str, dict[str, Any]]:
    return workspace().settings().get(STORED, {})


@page.OPENING.runs(page.FILES.value, page.SETTINGS.inputs, Input(page.ANSWERS, "data"))
def open_files(keys: list[str] | None, values: dict[str, Any], _: Any) -> tuple[Task, Done]:
    parameters, answers, sources = page.SETTINGS.read(values), _answers(), {}
    for key in keys or ():
        if key in EXAMPLES:
            sources[key] = Source(key)
            continue
        for path in main_files(workspace().uploads[key].paths):
            id = digest(key, path.name)[:12]
            sources[id] = Source(path, FileOptions.from_mapping(answers.get(id, {})))
    task = Task(open_sources, list(sources.values()), parameters, quick=not sources)
    return task, {"ids": list(sources), "settings": asdict(parameters)}


def _shown(outcome: Outcome) -> dict[str, Any]:
    """The options that bear on a file, with their values. None awaits an answer."""
    given = {name: value for name, value in asdict(outcome.source.options).items() if value is not None}
    result = outcome.result
    nameless = result is not None and not mostly_placed(result.scalp)
    return {**given, **outcome.decided} | ({"names": given.get("names")} if nameless else {})


def _control(id: str, name: str, value: Any, choices: Mapping[Any, str] | None) -> Any:
    setting = SETTINGS[name]
    rule = replace(setting.rule, choices=choices or setting.rule.choices)
    made = control(
        {"type": OPTION, "file": id, "name": name}, replace(setting, rule=rule, optional=False), value
    )
    made.className = f"option-{name}" + (" unanswered" if value is None else "")
    if rule.choices:
        made.placeholder, made.comboboxProps = "Choose", {"width": 320, "position": "bottom-start"}
    else:
        # The control is rebuilt with each result, so it must not report while the user is typing.
        made.placeholder, made.debounce = "Type, then press Enter", True
    return made


@callback(Output(page.QUESTIONS, "children"), Output(page.READING, "children"), page.OPENING.done)
def ask(done: Done) -> tuple[list[Any], list[Any]]:
    """A file that isn't open yet gets a card above the pictures. The others' answers move to the tools."""
    questions: list[Any] = []
    settled: list[Any] = []
    for id, outcome in Scene.of(done).outcomes.items():
        title, problem, shown = outcome.source.title, outcome.problem, _shown(outcome)
        controls = [_control(id, name, value, outcome.choices.get(name)) for name, value in shown.items()]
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
    page.OPENING.last_done,
    prevent_initial_call=True,
)
def answer(values: list[Any], controls: list[dict[str, str]], done: Done | None) -> dict[str, Any]:
    outcomes, answers, before = Scene.of(done).outcomes, _answers(), _answers()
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
