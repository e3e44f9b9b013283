"""The ways out of the page: to Explore, to Consensus and to a script."""

from dash import Input, State, callback, ctx

from analysis.consensus.recording import Recording
from analysis.network import Origin
from components.pages.flock import layout as page
from components.pages.flock.model import Values, flock_reference
from components.scripting import command_line, network_python, python_call
from components.widgets import session
from components.widgets.job import result_of
from components.widgets.page import link
from components.widgets.repeat import Lines, network_lines
from components.widgets.session import go_to, workspace


def _frame_options(done: Values, frame: int) -> Values:
    recording: Recording = result_of(done)
    moment = recording.moments[recording.place_of(frame)]
    return {"k": recording.k_in(moment), "frame": moment.frame}


@callback(
    inputs=[
        State(page.VIEWS.id, "value"),
        page.SHAPE.states,
        State(page.EIGENVECTORS, "value"),
        page.FOLLOWING.last_done,
        page.TRACKS_PLAYER.last_moment,
        *(Input(button, "n_clicks") for button in page.OPEN.values()),
    ],
    prevent_initial_call=True,
)
def open_elsewhere(tab: str, shape: Values, eigenvectors: int, done: Values, frame: int, *_: int) -> None:
    """A flock travels as its recipe. A frame is kept in the workspace as a network."""
    if tab == "tracks":
        recording, options = result_of(done), _frame_options(done, frame)
        network, eigenvectors = recording.tracks.network(**options), recording.parameters.eigenvectors
        if done["file"]:
            origin = Origin("file", {"files": [done["file"]], "options": done["options"] | options})
            network = network.with_details(origin=origin)
        reference = workspace().add(network).reference
    else:
        reference = flock_reference(shape)
    path = next(path for path, button in page.OPEN.items() if button == ctx.triggered_id)
    go_to(link(path, network=reference, eigenvectors=eigenvectors))


@page.REPEAT.shows(
    page.VIEWS.open,
    *(job.done for job in (page.LEADING, page.STARTLING, page.VARYING, page.SWEEPING, page.FOLLOWING)),
    page.TRACKS_PLAYER.moment,
)
def repeat(
    tab: str, led: Values, startled: Values, varied: Values, swept: Values, followed: Values, frame: int
) -> Lines:
    if tab == "flock" and led:
        return network_lines(led["network"], "consensus", "allocate", led["options"])
    if tab == "startle" and startled:
        call = python_call("analysis.startle", "network", picked=startled["birds"])
        flock = network_python(session.network(startled["network"]))
        return Lines(python=f"{flock}\nresult = {call}  # counted from 0")
    if study := {"five": varied, "sweep": swept}.get(tab):
        return Lines("eigenscope reproduce cdi-fig-4 --out figures  # the paper's settings", study["python"])
    if tab == "tracks" and followed and followed["file"]:
        name, options = followed["file"], followed["options"]
        tracks = python_call("analysis.read_tracks", repr(name), **options)
        call = f"analysis.follow_tracks(tracks, {result_of(followed).parameters!r})"
        return Lines(
            command_line(["communities", f"./{name}"], options | _frame_options(followed, frame)),
            "import analysis\nfrom analysis.consensus.recording import RecordingParameters\n"
            f"tracks = {tracks}\nresult = {call}",
        )
    return Lines()
