"""Files for the user to download. These run as tasks, and leave the file in the cache."""

import secrets
import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from analysis.communities.survey import Survey
from analysis.files import UNFINISHED, replacing
from analysis.formats import write_network
from analysis.network import Network
from analysis.progress import report
from analysis.workspace.project import save_project
from analysis.workspace.store import Workspace
from analysis.workspace.uploads import plain_name


@dataclass(frozen=True)
class Export:
    """`key` is for `Cache.file`, and `name` is what the download is called."""

    key: str
    name: str


def export_network(
    workspace: Workspace,
    network: Network,
    survey: Survey,
    eigenvectors: int | None,
    communities: int | None,
    ending: str,
) -> Export:
    """The network, with its communities and influence as node attributes."""
    report("Writing the file")
    export = Export(secrets.token_hex(12), plain_name(network.name.replace("/", " ") + ending))
    with tempfile.TemporaryDirectory(UNFINISHED, dir=workspace.results.folder) as folder:
        path = Path(folder) / f"network{ending}"
        write_network(network, path, extra=survey.at(eigenvectors, communities).node_attributes())
        path.replace(workspace.results.file(export.key))
    return export


def export_project(workspace: Workspace) -> Export:
    export = Export(secrets.token_hex(12), f"project-{date.today()}.eigenscope")
    with replacing(workspace.results.file(export.key), durable=False) as file:
        save_project(workspace, file)
    return export
