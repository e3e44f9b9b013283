"""Which file is which scan: the editable table, and the scans that it stands for."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from dash import Input, Output, callback, ctx, no_update

from analysis.brain.naming import FIRST, NODES, ROLES, SECOND, Assignment, assign
from analysis.brain.scans import Scan
from analysis.formats import ReadOptions
from analysis.generators.phantom import phantom_name
from components.pages.compare import layout as page
from components.widgets.session import workspace

Listing = dict[str, Any]
"""A cohort's key under "cohort", and its `Assignment`s as dicts under "rows"."""


def summaries_folder() -> Path:
    return workspace().results.folder / "scans"


def assignments(listing: Listing) -> list[Assignment]:
    return [Assignment(**entry) for entry in listing["rows"]]


def scans_by_name(listing: Listing, options: ReadOptions) -> dict[str, Scan]:
    if cohort := page.PHANTOMS.get(listing["cohort"]):
        return {phantom_name(scan): Scan.of(scan) for scan in (*cohort.scans(1), *cohort.scans(2))}
    paths = {path.name: path for path in workspace().uploads[listing["cohort"]].paths}
    nodes_files = tuple(paths[entry.file] for entry in assignments(listing) if entry.role == NODES)
    return {
        name: Scan.from_file(path, nodes_files, **vars(options))
        for name, path in paths.items()
        if path not in nodes_files
    }


def _listed(key: str) -> list[Assignment]:
    if cohort := page.PHANTOMS.get(key):
        pairs = zip(cohort.scans(1), cohort.scans(2), strict=True)
        return [
            Assignment(phantom_name(scan), str(scan.subject), role)
            for pair in pairs
            for scan, role in zip(pair, (FIRST, SECOND), strict=True)
        ]
    edits = workspace().settings().get(f"cohort {key}", {})
    return [
        Assignment(guess.file, *edits[guess.file]) if guess.file in edits else guess
        for guess in assign(workspace().uploads[key].names)
    ]


@callback(
    Output(page.ROWS, "data"),
    Output(page.FILES, "rowData"),
    Input(page.FILES, "cellValueChanged"),
    page.COHORT.value,
)
def list_files(changes: list[dict[str, Any]] | None, key: str) -> tuple[Listing, Any]:
    is_edit = ctx.triggered_id == page.FILES
    if is_edit:
        edits = workspace().settings().get(f"cohort {key}", {})
        for entry in (change["data"] for change in changes or ()):
            if entry["role"] in ROLES:
                edits[entry["file"]] = [str(entry["subject"] or "").strip()[:100], entry["role"]]
        workspace().remember(**{f"cohort {key}": edits})
    rows = [asdict(entry) for entry in _listed(key)]
    table = [entry | {"editable": key not in page.PHANTOMS} for entry in rows]
    return {"cohort": key, "rows": rows}, no_update if is_edit else table
