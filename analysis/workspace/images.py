"""A brain's communities as a NIfTI file to download. This runs as a task."""

import secrets
from pathlib import Path

import numpy as np

from analysis.brain.mapping import BrainMap, community_image
from analysis.files import replacing
from analysis.workspace.exporting import Export
from analysis.workspace.store import Workspace
from analysis.workspace.uploads import plain_name


def export_image(
    workspace: Workspace, brain: BrainMap, count: int | None, threshold: float | None, atlas: Path | None
) -> Export:
    """`count` is a level of the merge hierarchy. With a `threshold`, only the cores."""
    community = brain.communities.with_count(count).community
    labels = community if threshold is None else np.where(brain.entry > threshold, community, 0)
    what = "communities" if threshold is None else "cores"
    export = Export(secrets.token_hex(12), plain_name(f"{brain.nodes.name.replace('/', ' ')}-{what}.nii.gz"))
    with replacing(workspace.results.file(export.key), durable=False) as file:
        file.write(community_image(brain.nodes, labels, atlas).to_bytes())
    return export
