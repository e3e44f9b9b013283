"""Eigenscope's project files, which a workspace opens."""

from contextlib import suppress
from pathlib import Path
from typing import NoReturn
from zipfile import BadZipFile, ZipFile

from analysis.core.errors import UserError
from analysis.io.options import Decisions
from analysis.io.registry import Format

MANIFEST = "project.json"
KIND = "eigenscope project"


def is_project(path: Path) -> bool:
    """Mail and browsers may rename one to .zip."""
    with suppress(BadZipFile, OSError, ValueError, NotImplementedError), ZipFile(path) as archive:
        return MANIFEST in archive.namelist() and KIND.encode() in archive.open(MANIFEST).read(100)
    return False


def refuse_project(path: Path, _: Decisions) -> NoReturn:
    raise UserError(
        f"{path.name} is a saved project, not a network or a table. Open it as a project, by dropping it on "
        "any page of the dashboard."
    )


FORMATS = [
    Format("a project", (".eigenscope",), refuse_project, "project"),
    Format("a project", (".zip",), refuse_project, "project", is_project),
]
