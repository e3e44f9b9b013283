"""The exports of DeepLabCut, SLEAP and idtracker.ai that are not plain tables or arrays."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.core.errors import UserError
from analysis.core.isolation import parse_isolated
from analysis.io.arrays import strings_of
from analysis.io.files import check_unpacked, first_lines, parsing, read_text, unpacked_file
from analysis.io.formats.tables import MOST_TEXT_BYTES, TEXT_ENDINGS, read_delimited
from analysis.io.options import Decisions
from analysis.io.registry import Format, refused
from analysis.io.tracks.body_parts import Part, one_point
from analysis.io.tracks.columns import Point
from analysis.io.tracks.fixes import Fixes, gathered
from analysis.io.tracks.tables import tracked_points
from analysis.io.tracks.tracks import Tracks

_DATASETS = ("tracks", "point_scores", "track_names", "node_names", "trajectories")
_ATTRIBUTES = ("transpose", "frames_per_second", "identities_labels")
_SLEAP_AXES = ("frame", "track", "node", "xy")


def is_deeplabcut(path: Path) -> bool:
    """The first row of a large project is longer than all that is looked at."""
    lines = first_lines(path)
    starts = {re.split(r"\W", line.strip('" ').lower())[0] for line in lines}
    return {"bodyparts", "coords"} <= starts or ("scorer" in starts and len(lines[0]) > 2**13)


def read_deeplabcut(path: Path, decisions: Decisions) -> Tracks:
    """Rows of scorer, perhaps individuals, bodyparts and coords head the columns. The rest are frames."""
    own = Decisions(replace(decisions.options, header=False, first_line=1), notes=decisions.notes)
    table = read_delimited(path, own).even()
    decisions.offer("separator", "decimal")
    decisions.excerpt = own.excerpt
    top = table.cells(slice(12))
    rows = {row[0].lower(): rank for rank, row in enumerate(top)}
    if not {"bodyparts", "coords"} <= set(rows) or rows["coords"] + 1 == len(table):
        raise UserError(f"{path.name} lacks DeepLabCut's rows of bodyparts and coords, or frames below them.")
    animals = top[rows["individuals"]] if "individuals" in rows else [""] * table.width
    parts, coords = top[rows["bodyparts"]], tuple(map(str.lower, top[rows["coords"]]))
    table = replace(table, columns=coords, rows=table.rows[rows["coords"] + 1 :])
    places = {key: place for place, key in enumerate(zip(animals, parts, coords, strict=True))}
    if len(places) < table.width:
        raise UserError(f"{path.name} has two columns for one coordinate. Keep one scorer's columns a file.")
    notes, axes = [], "xyz" if "z" in coords else "xy"
    with parsing(path, "DeepLabCut's table, with an x and a y for each body part"):
        points = [
            Point(
                [places[animal, part, axis] for axis in axes],
                animal,
                part,
                places.get((animal, part, "likelihood")),
            )
            for animal, part, coord in places
            if coord == "x" and animal != "single"
        ]
    if not points:
        raise UserError(f"{path.name} has no columns x and y for any animal.")
    if "single" in animals:
        notes.append("Left out “single”, which holds DeepLabCut's unique body parts and is no animal.")
    labels, stack = tracked_points(table, points, decisions, notes)
    fixes = Fixes.of_stack(path.name, stack, labels, [*table.notes, *notes])
    times, lines = np.repeat(table.numbers(0), len(labels)), np.repeat(table.lines, len(labels))
    return gathered(replace(fixes, times=times, lines=lines), decisions)


def read_hdf5(path: Path, decisions: Decisions) -> Tracks:
    found = parse_isolated(_hdf5_parts, path)
    with parsing(path, "an export of SLEAP or idtracker.ai"):
        fixes = _sleap(path, found, decisions) if "tracks" in found else _idtracker(path, found)
    return gathered(fixes, decisions)


def _hdf5_parts(path: Path) -> dict[str, Any]:
    import h5py

    with unpacked_file(path) as plain, parsing(path, "an HDF5 file"), h5py.File(plain, "r") as root:
        if any(not isinstance(root.get(key, getlink=True), h5py.HardLink) for key in root):
            raise ValueError("it keeps its data in other files")
        if any("pandas_type" in node.attrs for node in root.values()):
            raise UserError(
                f"{path.name} is a pandas store. It holds pickles, which can run code and are never loaded. "
                "Of DeepLabCut's output, open the .csv, which it writes with save_as_csv=True."
            )
        datasets = {key: root[key] for key in _DATASETS if isinstance(root.get(key), h5py.Dataset)}
        if any(own.external or own.is_virtual for own in datasets.values()):
            raise ValueError("it keeps its data in other files")
        if not {"tracks", "trajectories"} & set(datasets):
            raise UserError(
                f"{path.name} is neither SLEAP's analysis file nor idtracker.ai's trajectories, the two "
                "kinds of HDF5 that are read. Save other data as CSV, .npz or .mat."
            )
        check_unpacked(8 * sum(own.size for own in datasets.values()))
        found = {key: root.attrs[key] for key in _ATTRIBUTES if key in root.attrs}
        if "tracks" in datasets and "dims" in root["tracks"].attrs:
            found["dims"] = root["tracks"].attrs["dims"]
        return found | {key: own[()] for key, own in datasets.items()}


def _sleap(path: Path, found: dict[str, Any], decisions: Decisions) -> Fixes:
    """sleap-io names the axes. SLEAP reverses them for MATLAB, unless it is told not to."""
    tracks, labels = found["tracks"], strings_of(found.get("track_names", ()))
    order = ["track", "xy", "node", "frame"]
    fits = tracks.shape[1] == 2 and len(labels) in (0, len(tracks))
    if "dims" in found:
        order = json.loads(found["dims"])
    elif not found.get("transpose", fits):
        order.reverse()
    points = tracks.transpose([order.index(axis) for axis in _SLEAP_AXES])
    if points.shape[3] not in (2, 3) or not points.size:
        raise ValueError(f"its tracks have the shape {tracks.shape}")
    order.remove("xy")
    scores = found.get("point_scores")
    scores = None if scores is None else scores.transpose([order.index(axis) for axis in _SLEAP_AXES[:3]])
    parts = strings_of(found.get("node_names", range(1, points.shape[2] + 1)))

    def load(part: str) -> Part:
        node = parts.index(part)
        return points[:, :, node].astype(float), None if scores is None else scores[:, :, node]

    notes: list[str] = []
    return Fixes.of_stack(path.name, one_point(path.name, parts, load, decisions, notes), labels, notes)


def _idtracker(path: Path, found: dict[str, Any]) -> Fixes:
    stack = np.array(found["trajectories"], dtype=float)
    if stack.ndim != 3 or stack.shape[2] not in (2, 3):
        raise ValueError(f"its trajectories have the shape {stack.shape}, not frames × animals × 2")
    labels = found.get("identities_labels")
    rate = float(found.get("frames_per_second") or 0)
    return Fixes.of_stack(path.name, stack, strings_of(() if labels is None else labels), []).at_rate(rate)


def is_idtracker_json(path: Path) -> bool:
    return bool(re.search(r'"trajectories":\s*\[\s*\[\s*\[', "".join(first_lines(path, 200))))


def read_idtracker_json(path: Path, decisions: Decisions) -> Tracks:
    with parsing(path, "idtracker.ai's JSON"):
        fixes = _idtracker(path, json.loads(read_text(path, decisions.notes)))
    return gathered(fixes, decisions)


FORMATS = [
    Format("DeepLabCut's table", TEXT_ENDINGS[:3], read_deeplabcut, "tracks", is_deeplabcut, MOST_TEXT_BYTES),
    Format("SLEAP's or idtracker.ai's HDF5", (".h5", ".hdf5"), read_hdf5, "tracks", most_bytes=2**31),
    Format("idtracker.ai's JSON", (".json",), read_idtracker_json, "tracks", is_idtracker_json, 2**29),
    refused((".slp",), "In SLEAP, choose Export Analysis HDF5 or Export Analysis CSV, and open that file."),
]
