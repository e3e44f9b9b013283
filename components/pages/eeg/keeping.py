"""Taking one recording's network away: into the workspace, or as the lines that repeat it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from dash import Input, State, callback, ctx

from analysis.eeg.options import ConnectivityParameters
from analysis.errors import UserError
from components.pages.eeg import layout as page
from components.pages.eeg.scene import Done, Scene
from components.scripting import command_line, python_call
from components.widgets.page import link
from components.widgets.repeat import Lines
from components.widgets.session import go_to, notify, workspace


@callback(
    page.OPENING.last_done,
    State(page.BAND, "value"),
    State(page.RECORDING, "value"),
    *(Input(button, "n_clicks") for button in page.KEEP.values()),
    prevent_initial_call=True,
)
def keep(done: Done | None, band: str, recording: str | None, *_: Any) -> None:
    scene = Scene.of(done, band)
    if (id := scene.inspected(recording)) is None:
        raise UserError("There is no network to keep yet.")
    result = scene.results[id]
    network = result[scene.band]
    entry = workspace().add(network)
    notify(f"Kept “{entry.name}” in your networks.")
    if path := next(path for path, button in page.KEEP.items() if button == ctx.triggered_id):
        go_to(link(path, network=entry.reference))


@page.REPEAT.shows(page.OPENING.done, Input(page.BAND, "value"), Input(page.RECORDING, "value"))
def repeat(done: Done, band: str, recording: str | None) -> Lines:
    scene = Scene.of(done, band)
    if (id := scene.inspected(recording)) is None:
        return Lines()
    source, usual = scene.outcomes[id].source, asdict(ConnectivityParameters())
    name = source.place.name if isinstance(source.place, Path) else source.place
    settings = {key: value for key, value in done["settings"].items() if value != usual[key]}
    settings |= asdict(source.options)
    band = scene.results[id].band_for(scene.band) or scene.band
    words = ["connectivity", f"./{name}" if name.startswith("-") else name]
    call = python_call("analysis.eeg_connectivity", repr(name), **settings)
    return Lines(
        command_line(words, {"band": band, **settings, "out": "network.npz"}),
        f"import analysis\nnetwork = {call}[{band!r}]",
    )
