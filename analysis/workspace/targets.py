"""What in the library dropped files could be added to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.io.networks.joins import Joined
from analysis.io.options import DecisionNeeded, Decisions
from analysis.workspace.answers import NODES, TABLE, USE, scans_of
from analysis.workspace.drops import ATLAS, COHORT, EEG, NETWORK, NOTHING, TRACKS, UNUSED, Drop
from analysis.workspace.items import Item
from analysis.workspace.node_files import is_similar
from analysis.workspace.store import Workspace

_MOST_TRIED = 3
_LARGEST_TRIED_BYTES = 2**23


def targets_for(workspace: Workspace, drop: Drop, items: Sequence[Item], target: str) -> dict[str, str]:
    """Names by reference or key. It is empty if the files can only be kept by themselves."""
    new = [item for item in items if not item.is_kept]
    uses = {item.use for item in new}
    if len(uses - {NODES, TABLE, UNUSED}) > 1 and target == NOTHING:
        return {}
    kinds = {COHORT if use in (NETWORK, NODES) else use for use in uses} & {COHORT, EEG}
    kinds |= {TRACKS} if any(item.animals == 1 for item in new) else set()
    targets: dict[str, str] = {}
    if all(map(_may_describe_nodes, new)):
        kinds |= {COHORT, EEG}
        with suppress(UserError):
            targets |= {drop.network: workspace.title(drop.network)} if drop.network else {}
        targets |= {entry.reference: entry.name for entry in workspace.entries()}
    uploads = workspace.uploads.all()
    targets |= {
        upload.key: upload.title for upload in uploads if upload.kind in kinds or upload.key == target
    }
    if target != NOTHING and target not in targets:
        targets[target] = workspace.title(target)
    return {NOTHING: "Nothing: keep as new"} | targets if targets else {}


def fitting_target(workspace: Workspace, drop: Drop, items: Sequence[Item]) -> str | None:
    """For node files that came alone: the page's network, or else the latest, whose nodes they describe."""
    if drop.wanted in (TABLE, "partition", TRACKS, EEG) or any(USE in own for own in drop.answers.values()):
        return None
    if not all(map(_may_describe_nodes, items)) or all(item.use == ATLAS for item in items):
        return None
    if any(item.holding.is_bare or item.holding.is_measured for item in items):
        return None  # they are as likely to be networks
    first = max(items, key=lambda item: item.holding.rows)
    for target, network in _candidates(workspace, drop, first.holding.rows):
        joined, decisions = Joined.of(network), Decisions(first.decisions.options)
        try:
            table = joined.table(first.path, decisions)
            if is_similar(len(table), network.node_count):
                joined.with_table(table, decisions)
                return target
        except DecisionNeeded as question:
            if question.option == "key_column" and first.holding.kind == "nodes":
                return target
        except UserError:
            continue
    return None


def _may_describe_nodes(item: Item) -> bool:
    holding = item.holding
    is_table = holding.kind in ("nodes", "atlas") or (holding.kind is None and holding.rows > 0)
    return item.use == NODES or is_table or (holding.is_bare and not holding.has_repeats)


def _candidates(workspace: Workspace, drop: Drop, rows: int) -> Iterator[tuple[str, Network]]:
    """Only a few are opened. A single row may list all the nodes."""
    entries = [entry for entry in workspace.entries() if rows <= 1 or is_similar(rows, entry.nodes)]
    added = {entry.reference: entry.added for entry in entries[:_MOST_TRIED]}
    added |= {upload.key: upload.added for upload in workspace.uploads.all(COHORT)[:_MOST_TRIED]}
    added |= {entry.reference: float("inf") for entry in entries if entry.reference == drop.network}
    for target in sorted(added, key=added.__getitem__, reverse=True):
        with suppress(UserError, StopIteration):
            if not (upload := workspace.uploads.get(target)):
                yield target, workspace.network(target)
            elif max(path.stat().st_size for path in upload.paths) <= _LARGEST_TRIED_BYTES:
                yield target, next(iter(scans_of(workspace, target).values())).load()
