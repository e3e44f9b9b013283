"""Upload, and the preview in which the user checks how the files were read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.formats import Reading, ReadOptions
from analysis.limits import MAX_FILE_BYTES
from analysis.text import listed
from analysis.workspace.importing import Question, keep_reading, preview
from analysis.workspace.tasks import StoredResult, Task
from analysis.workspace.uploads import Upload
from components.pages.networks.library import open_entry
from components.widgets.cards import card
from components.widgets.forms import control
from components.widgets.job import Job, result_of
from components.widgets.page import aria, hint, notes_list, row, section
from components.widgets.session import workspace
from components.widgets.uploads import Dropzone

DIALOG = "import"
ANSWERS = "import-answers"
PREVIEW = "import-preview"
NAME = "import-name"
ACCEPT = "import-accept"
DISCARD = "import-discard"
OPTION = "import-option"
DROPZONE = Dropzone("network-dropzone", "network")
READING = Job("reading")
KEEPING = Job("keeping")
SETTINGS = {setting.name: setting for setting in ReadOptions.settings()}
QUICK_BYTES = 300_000

Answers = dict[str, Any]


def layout() -> html.Section:
    formats = "CSV, text, Excel, NumPy, MATLAB, GraphML, GEXF, GML, Pajek, tractograms and more"
    body = [
        DROPZONE.layout("Drop files here, or click to choose", formats),
        hint(
            "Drop a node file with its network to add names, positions and groups. You see how the files "
            f"were read before anything is kept. A file can be up to {MAX_FILE_BYTES // 2**30} GB."
        ),
    ]
    return card("Upload", html.Div(body, className="section card-body tall-dropzone"))


def preview_layout() -> list[Any]:
    """Files that were dropped, and neither kept nor discarded before a reload, are offered again."""
    waiting = next(iter(workspace().uploads.all(DROPZONE.kind)), None)
    buttons = [
        dmc.TextInput(id=NAME, label="Name", flex=1),
        dmc.Button("Discard", id=DISCARD, variant="default"),
        dmc.Button("Keep and explore", id=ACCEPT, disabled=True),
    ]
    body = [
        READING.layout(),
        html.Div(id=PREVIEW),
        KEEPING.layout(),
        dmc.Group(buttons, align="end", gap="xs"),
    ]
    dialog = dmc.Modal(
        html.Div(body, className="section"),
        id=DIALOG,
        opened=waiting is not None,
        title=_title(waiting) if waiting else "",
        size="840px",
        keepMounted=True,
        withCloseButton=False,
        closeOnClickOutside=False,
        closeOnEscape=False,
    )
    return [dialog, dcc.Store(ANSWERS, data={"upload": waiting.key, "options": {}} if waiting else None)]


def _title(upload: Upload) -> str:
    return f"Check {listed(upload.names, 3)}"


@callback(
    Output(ANSWERS, "data"),
    Output(DIALOG, "opened"),
    Output(DIALOG, "title"),
    DROPZONE.dropped,
    Input(DISCARD, "n_clicks"),
    Input({"type": OPTION, "name": ALL}, "value"),
    State({"type": OPTION, "name": ALL}, "id"),
    State(ANSWERS, "data"),
    READING.last_done,
    prevent_initial_call=True,
)
def collect_answers(
    upload: str,
    _: int,
    values: list[Any],
    ids: list[dict[str, str]],
    answers: Answers | None,
    done: Answers | None,
) -> tuple[Answers | None, bool, str]:
    """Only what the user changed is an answer. The rest stays with the reader, to decide afresh."""
    if answers and ctx.triggered_id != DROPZONE.dropped.component_id:
        upload = answers["upload"]
    if ctx.triggered_id == DISCARD:
        workspace().uploads.remove(upload)
        return None, False, ""
    if ctx.triggered_id == DROPZONE.dropped.component_id:
        options = {}
    elif answers and done and done["upload"] == upload:
        shown = _shown(result_of(done), ReadOptions.from_mapping(done["options"]))
        given = {
            id["name"]: SETTINGS[id["name"]].checked(value) for id, value in zip(ids, values, strict=True)
        }
        changed = {name: value for name, value in given.items() if name in shown and value != shown[name][0]}
        options = done["options"] | changed
        if options == answers["options"]:
            raise PreventUpdate
    else:
        raise PreventUpdate
    return (
        {"upload": upload, "options": options},
        True,
        _title(workspace().uploads[upload]),
    )


@READING.runs(Input(ANSWERS, "data"))
def read_files(answers: Answers | None) -> tuple[Task, Answers] | None:
    if not answers:
        return None
    paths = workspace().uploads[answers["upload"]].paths
    is_text = all(path.suffix.lower() in (".csv", ".tsv", ".txt") for path in paths)
    quick = is_text and sum(path.stat().st_size for path in paths) <= QUICK_BYTES
    options = ReadOptions.from_mapping(answers["options"])
    return Task(preview, workspace(), answers["upload"], options, quick=quick), answers


def _shown(
    outcome: Reading | Question, options: ReadOptions
) -> dict[str, tuple[Any, Mapping[Any, str] | None]]:
    """The value and the choices of each control. One that awaits an answer has no value."""
    if isinstance(outcome, Question):
        answered = {name: (value, None) for name, value in vars(options).items() if value is not None}
        return {outcome.option: (None, outcome.choices)} | {
            name: pair for name, pair in answered.items() if name != outcome.option
        }
    shown = {name: (getattr(outcome.decided, name), choices) for name, choices in outcome.choices.items()}
    if outcome.meaning_assumed:
        shown["meaning"] = (None, outcome.choices["meaning"])
    return dict(sorted(shown.items(), key=lambda item: item[0] != "meaning"))


@callback(
    Output(PREVIEW, "children"),
    Output(ACCEPT, "disabled"),
    Output(NAME, "placeholder"),
    READING.done,
    Input(ANSWERS, "data"),
    prevent_initial_call=True,
)
def show_preview(done: Answers | None, answers: Answers | None) -> tuple[Any, bool, str]:
    if not answers or not done or done["upload"] != answers["upload"]:
        return None, True, ""
    outcome = result_of(done)
    controls = []
    for name, (value, choices) in _shown(outcome, ReadOptions.from_mapping(done["options"])).items():
        setting = SETTINGS[name]
        rule = replace(setting.rule, choices=choices or setting.rule.choices)
        value = setting.checked(answers["options"].get(name, value))
        made = control({"type": OPTION, "name": name}, replace(setting, rule=rule, optional=False), value)
        made.placeholder, made.className = (
            "Choose",
            f"option-{name}" + (" unanswered" if value is None else ""),
        )
        controls.append(made)
    decisions = section("Decisions", *controls)
    if isinstance(outcome, Question):
        return row(_question(outcome.message), decisions, columns="3fr 2fr"), True, ""
    network = outcome.network
    asking = f"What does an edge from A to B mean in this file? {SETTINGS['meaning'].rule.help}"
    found = section(
        "What was read",
        html.Strong(network.summary() + (", with positions" if network.positions is not None else "")),
        html.P(["For example: ", html.Em(outcome.sample)]),
        _question(asking) if outcome.meaning_assumed else None,
        notes_list(network.notes),
    )
    ready = done["options"] == answers["options"] and not outcome.meaning_assumed
    return row(found, decisions, columns="3fr 2fr"), not ready, network.name


def _question(text: str) -> html.P:
    return html.P(text, className="question", **aria(live="polite"))


@KEEPING.runs(Input(ACCEPT, "n_clicks"), READING.last_done, State(NAME, "value"), on_load=False)
def keep(_: int, done: Answers, name: str | None) -> Task:
    quick = result_of(done).network.adjacency.nnz < 10**6
    reading = StoredResult(done["key"])
    return Task(keep_reading, workspace(), done["upload"], reading, name or "", quick=quick, reusable=False)


@callback(KEEPING.done, prevent_initial_call=True)
def explore_it(done: Answers) -> None:
    open_entry(result_of(done))
