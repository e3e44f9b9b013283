"""The files that belong to a recording's main file. None is ever looked for outside its folder."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from analysis.core.errors import UserError
from analysis.io.files import SPECIAL_CHARACTER, ending, stem

BRAINVISION_DATA, BRAINVISION_MARKERS = (".eeg", ".dat", ".seg"), (".vmrk", ".amrk")
MOST_HEADER_BYTES = 2**22
_BRAINVISION: dict[str, tuple[str, ...]] = {"DataFile": BRAINVISION_DATA, "MarkerFile": BRAINVISION_MARKERS}
_NAMED_IN_HEADER: dict[str, dict[str, tuple[str, ...]]] = {
    ".vhdr": _BRAINVISION,
    ".ahdr": _BRAINVISION,
    ".lay": {"File": (".dat",)},
}
_NAMESAKES = {".set": (".fdt",), ".data": (".head",), ".eeg": (".pnt", ".21e", ".log")}
_MAINS = (*_NAMED_IN_HEADER, ".set", ".edf", ".bdf", ".gdf", ".fif", ".cnt")
_BIDS_SIDECAR = re.compile(r".+_(i?eeg\.json|(channels|events|electrodes|coordsystem|scans)\.(tsv|json))")
_BIDS_DESCRIPTIONS = ("dataset_description.json", "participants.json")


def parts_of_recordings(paths: Sequence[Path]) -> set[Path]:
    """Of files that came together, those that only belong to a recording among them."""
    given, claimed = {path.absolute() for path in paths}, set[Path | None]()
    for path in given:
        for key, endings in _NAMED_IN_HEADER.get(ending(path), {}).items():
            with suppress(OSError):
                claimed.add(companion(path, header_entry(path, key), endings))
        for own in _NAMESAKES.get(ending(path), ()):
            claimed |= {path.with_suffix(own), path.with_suffix(own.upper())}
        if ending(path) == ".set" and path.with_suffix(".fdt") not in given:
            # Only parsing it would tell which one it names.
            claimed |= {other for other in given if ending(other) == ".fdt" and other.parent == path.parent}
        if ending(path) in _MAINS:
            claimed |= {path.with_name(f"{stem(path)}.json"), path.with_name(f"{path.name}.event")}
    subjects = {stem(path).partition("_")[0] for path in paths if ending(path) in _MAINS}
    is_bids = any(subject.startswith("sub-") for subject in subjects)

    def is_sidecar(name: str) -> bool:
        if not _BIDS_SIDECAR.fullmatch(name):
            return is_bids and name in _BIDS_DESCRIPTIONS
        return name.partition("_")[0] in subjects or (is_bids and name.startswith("task-"))

    return {path for path in paths if path.absolute() in claimed or is_sidecar(path.name)}


def header_entries(header: Path, key: str) -> list[str]:
    """The values of a key, which is a pattern, in a header of key=value lines."""
    with header.open("rb") as file:
        found = re.findall(rf"(?im)^[^\S\n]*{key}[ \t]*[=:](.*)$".encode(), file.read(MOST_HEADER_BYTES))
    return [value.decode(errors="replace").strip() for value in found]


def header_entry(header: Path, key: str) -> str:
    return next(iter(header_entries(header, key)), "")


def companion(header: Path, named: str, endings: tuple[str, ...]) -> Path | None:
    """Only the folder's listing is searched, so the header's text never becomes a path.

    Files that were renamed together still hold their old names. So the header's namesake comes first: the
    old name may by now belong to another recording.
    """
    name = PureWindowsPath(named.strip())
    beside = sorted(path for path in header.parent.iterdir() if path.suffix.lower() in endings)
    for wanted in (header.stem + name.suffix, name.name, *(header.stem + own for own in endings)):
        for spell in (str, _plain):
            matches = [path for path in beside if spell(path.name) == spell(wanted) and path.is_file()]
            if len(matches) == 1:
                return matches[0].absolute()
    return None


def data_file(header: Path, named: str, endings: tuple[str, ...]) -> tuple[Path, list[str]]:
    """The file with the samples, and a note if it is not the one named."""
    found, name = companion(header, named, endings), PureWindowsPath(named.strip()).name
    if found is None:
        raise UserError(
            f"{header.name} is only a header, and its samples, {name or header.stem + endings[0]}, are not "
            "with it. Drop the files together, or keep them in one folder."
        )
    if _plain(found.name) == _plain(name):
        return found, []
    return found, [f"Read the samples from {found.name}, though the header names {name}."]


def _plain(name: str) -> str:
    """Alike for a name before and after an upload has replaced its special characters."""
    return SPECIAL_CHARACTER.sub("_", name).strip("_. ").casefold()
