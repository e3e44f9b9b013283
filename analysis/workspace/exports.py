"""Files for the user to download. These run as actions, and leave the file in the cache."""

import secrets
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis.communities.levels import Level
from analysis.core.files import UNFINISHED
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.io import write_network
from analysis.io.files import plain_name
from analysis.workspace.project import save_project
from analysis.workspace.store import Workspace


@dataclass(frozen=True)
class Export:
    """`key` is for `Cache.file`, and `name` is what the download is called."""

    key: str
    name: str


def export(workspace: Workspace, name: str, write: Callable[..., object], *arguments: Any) -> Export:
    """Keep what ``write(path, *arguments)`` writes. The path has the ending of `name`."""
    report("Writing the file")
    done = Export(secrets.token_hex(12), plain_name(name.replace("/", " ")))
    workspace.results.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(UNFINISHED, dir=workspace.results.folder) as folder:
        write(path := Path(folder) / done.name, *arguments)
        path.replace(workspace.results.file(done.key))
    return done


def write_with_measures(path: Path, network: Network, level: Level) -> None:
    write_network(network, path, extra=level.nodes.computed())


def write_project(path: Path, workspace: Workspace) -> None:
    with path.open("wb") as file:
        save_project(workspace, file)
