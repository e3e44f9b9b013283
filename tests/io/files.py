"""Making and spoiling files."""

import io
import zipfile

from analysis.io import ReadOptions
from analysis.io.networks.joins import Joined, NodeFile


def attach_nodes(network, path, **options):
    """As when a node file is added to a network that is kept."""
    return Joined.of(network).with_files([NodeFile(path, ReadOptions(**options))]).network


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()
