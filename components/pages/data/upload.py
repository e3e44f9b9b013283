"""The invitation to drop files. Any page takes them, and one dialog checks them."""

from dash import html

from analysis.core.limits import MAX_FILE_BYTES
from components.widgets.cards import card
from components.widgets.page import data, hint
from components.widgets.uploads import dropzone


def layout() -> html.Section:
    kinds = "Networks, node files, time series, EEG recordings, tracks, tables or a project"
    body = [
        dropzone("network-dropzone", "Drop files, folders or zips, or click to choose", kinds),
        html.Button("Choose a folder", className="action", **data(drop="folder")),
        hint(
            "You can drop them on any page, and see how they were read before anything is kept. A node file "
            f"can come with its network, or later. A file can be up to {MAX_FILE_BYTES // 2**30}\u00a0GB."
        ),
    ]
    return card("Upload", html.Div(body, className="section card-body tall-dropzone"))
