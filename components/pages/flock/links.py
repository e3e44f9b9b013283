"""The ways out of the page: to Explore, to Consensus and to a script."""

from typing import Any

from dash import Input, State, ctx

from analysis.core.network import Origin
from analysis.motion.tracks import FollowedTracks
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork
from components.pages.flock import layout as page
from components.pages.flock.model import FLOCK
from components.scripting import changed, command_line, file_argument, task_python
from components.widgets.callbacks import callback
from components.widgets.page import link
from components.widgets.repeat import Lines
from components.widgets.session import go_to, workspace


def _clicks(tab: str) -> list[Input]:
    return [Input(f"{button}-{tab}", "n_clicks") for button in page.OPEN.values()]


def _open(reference: str, eigenvectors: int) -> None:
    path = next(path for path, button in page.OPEN.items() if ctx.triggered_id.startswith(button))
    go_to(link(path, network=reference, eigenvectors=eigenvectors))


@callback(FLOCK.held, State(page.EIGENVECTORS, "value"), _clicks("flock"), on_load=False)
def open_flock(flock: StoredNetwork, eigenvectors: int, _: Any) -> None:
    _open(flock.reference, eigenvectors)


def _frame_options(recording: FollowedTracks, frame: int) -> dict[str, Any]:
    moment = recording.moments[recording.place_of(frame)]
    return {"k": (watching := recording.watching_in(moment)).k, **changed(watching), "frame": moment.frame}


@callback(page.FOLLOWING.held, page.TRACKS.last_moment, _clicks("tracks"), on_load=False)
def open_frame(result: TaskResult[FollowedTracks], frame: int, _: Any) -> None:
    """A frame is kept in the workspace as a network."""
    network = result.value.tracks.network(**(options := _frame_options(result.value, frame)))
    paths, reading = result.argument("tracks").arguments
    if paths:
        made = {"files": [path.name for path in paths], "options": reading | options}
        network = network.with_details(origin=Origin("file", made))
    _open(workspace().add(network).reference, result.value.parameters.eigenvectors)


@callback(page.REPEATS["tracks"], page.FOLLOWING, page.TRACKS.moment)
def repeat(result: TaskResult[FollowedTracks], frame: int) -> Lines:
    paths, reading = result.argument("tracks").arguments
    files, options = (
        [file_argument(path.name) for path in paths],
        reading | _frame_options(result.value, frame),
    )
    command = command_line(["communities", *files], options) if files else ""
    return Lines(command, task_python(result.task, workspace()))
