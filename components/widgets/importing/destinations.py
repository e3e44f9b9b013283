"""The pages that can use each kind of thing in the library, and going to one once files are kept."""

import time

from dash import set_props

from analysis.core.text import counted, listed
from analysis.workspace.answers import TABLE, USE, answers_of
from analysis.workspace.imports import Kept, KeptAgain
from analysis.workspace.store import Entry
from analysis.workspace.uploads import Upload
from components.widgets.page import link
from components.widgets.session import go_to, notify, workspace
from components.widgets.uploads import FilePicker

LIBRARY = "/networks"
LIBRARY_CHANGED = "library-changed"
NETWORK_PAGES = ("/explore", "/consensus", "/spark")
_FOR_TABLES = {
    "Classify": ("/studies", "table", {"tab": "example-3"}),
    "Partition": ("/spark", "partition_file", {"partition": "file"}),
}
_PAGES: dict[str, dict[str, tuple[str, str, dict[str, str]]]] = {
    "eeg": {"EEG": ("/eeg", "files", {}), "Cohorts": ("/cohorts", "cohort", {})},
    "tracks": {
        "Tracks": ("/flock", "file", {"tab": "tracks"}),
        "Who leads": ("/flock", "file", {"tab": "leadership"}),
    },
    "scans": {"Identify": ("/compare", "cohort", {}), "Cohorts": ("/cohorts", "cohort", {})},
    "atlas": {"Connectome": ("/brain", "atlas", {})},
    "features": _FOR_TABLES,
    "partition": _FOR_TABLES,
}
"""For each kind of upload, and each page's name: its path, the setting that takes the key, and the others."""


def links_to(upload: Upload) -> dict[str, str]:
    """The address of each page that can use these files, by the page's name. The likeliest is first."""
    pages = [
        page for page in _PAGES.get(upload.kind, {}).items() if page[0] != "Cohorts" or len(upload.paths) > 1
    ]
    if any(own.get(USE) == TABLE for own in answers_of(workspace(), upload.key).values()):
        pages.sort(key=lambda page: page[0] != "Cohorts")
    return {name: link(path, **{setting: upload.key}, **view) for name, (path, setting, view) in pages}


def open_entry(entry: Entry, page: str = "") -> None:
    """Show a network that was just added: on this `page` if that suits it."""
    if isinstance(entry, KeptAgain):
        renamed = f" It is now “{entry.name}”." if entry.name != entry.former_name else ""
        notify(f"You have this network already, as “{entry.former_name}”.{renamed}")
    network = workspace().network(entry.reference)
    is_brain = network.grid is not None or (page == "/brain" and network.positions is not None)
    go_to(
        link("/brain" if is_brain else page if page in NETWORK_PAGES else "/explore", network=entry.reference)
    )


def show_kept(kept: Kept, page: str, picker: FilePicker | None) -> None:
    """On the page itself if it can use the files, or else on the page that can. Many go to the library."""
    things = len(kept.entries) + len(kept.uploads)
    own = [upload.key for upload in kept.uploads if picker and upload.kind in picker.kinds]
    shown = [upload for upload in kept.uploads if upload.kind not in ("features", "partition", "atlas")]
    messages = list(kept.messages)
    if kept.left_out:
        messages.append(f"Left out {counted(len(kept.left_out), 'file')}: {listed(kept.left_out, 3)}.")
    if things > 1 or (things and not (own or kept.entries or shown)):
        messages.append(f"Kept {counted(things, 'item')} in your library.")
    notify(*messages)
    if picker and own:
        set_props(picker.kept, {"data": own})
    elif len(kept.entries) == 1 and not shown:
        open_entry(kept.entries[0], page)
    elif len(shown) == 1 and not kept.entries and not (page == LIBRARY and kept.was_changed):
        go_to(next(iter(links_to(shown[0]).values())))
    elif page == LIBRARY:
        set_props(LIBRARY_CHANGED, {"data": time.time()})
    elif things or kept.messages:
        go_to(LIBRARY)
