"""The Flocks page's tabs, and the choice of a recording that two of them share."""

from analysis.io import ReadOptions
from analysis.io.tracks.tracks import Tracks
from analysis.motion.tracks import TrackParameters, tracks_in
from analysis.workspace.tasks import Task
from components.scripting import changed
from components.widgets.callbacks import combined
from components.widgets.forms import Form
from components.widgets.tabbed import Tabbed
from components.widgets.uploads import FilePicker

VIEWS = Tabbed(
    "flock-views",
    {
        "flock": "Flock",
        "startle": "Startle",
        "five": "Five values of k",
        "sweep": "Sweep over k",
        "flight": "In flight",
        "attacks": "Flights over k",
        "tracks": "Recorded tracks",
        "leadership": "Who leads",
    },
)
FILE = FilePicker("flock-file", ["tracks"], "Recording", {"simulated": "Simulated flock"})
WATCHING = Form("flock-tracks", TrackParameters, only=["k", "rule", "radius", "blind_angle"])


def _reading(source: str) -> Task[Tracks]:
    files = FILE.files(source)
    options = ReadOptions.from_mapping(next(iter(files.values()), {}))
    return Task(tracks_in, list(files), changed(options), reads=[source])


RECORDING = combined(_reading, FILE.value)
