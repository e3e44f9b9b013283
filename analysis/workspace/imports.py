"""Keeping what a preview showed, and other ways into the library. These run as actions."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import listening, report
from analysis.core.text import listed
from analysis.derivation.history import LONGEST_NAME, history_of
from analysis.io import ReadOptions, read
from analysis.io.reading import with_files
from analysis.workspace.answers import NODES, TABLE, answers_of, scans_of, store_answers
from analysis.workspace.drops import (
    ATLAS,
    COHORT,
    EEG,
    NETWORK,
    NOTHING,
    PROJECT,
    TRACKS,
    UNUSED,
    Drop,
)
from analysis.workspace.items import Item
from analysis.workspace.previews import Preview
from analysis.workspace.project import open_project
from analysis.workspace.store import Entry, Workspace
from analysis.workspace.uploads import WAITING, Upload


@dataclass(frozen=True)
class KeptAgain(Entry):
    """The entry of a network that was in the workspace already."""

    former_name: str


@dataclass
class Kept:
    """What is in the library now, what the user should hear of it, and the files that were left out.

    `was_changed` says that the files went into something that was there already.
    """

    entries: list[Entry] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    was_changed: bool = False


def keep_preview(workspace: Workspace, drop: Drop, shown: Preview, name: str = "") -> Kept:
    """Keep the files that are ready. `name` is for the one network or set of files that takes one."""
    kept, name = Kept(was_changed=shown.target != NOTHING), name.strip()[:LONGEST_NAME]
    if not any(item.is_ready for item in shown.items):
        raise UserError("None of these files can be kept yet.")
    names = {shown.named_use: name}
    kept.left_out = shown.namesakes + [
        item.name for item in shown.items if not (item.is_ready or item.is_kept or item.use == UNUSED)
    ]
    for item in shown.used_as(PROJECT):
        kept.messages.append(f"Opened the project: {open_project(workspace, item.path)}.")
    target = workspace.uploads.get(shown.target)
    emptied = [drop.upload, target.key] if target else [drop.upload]
    if shown.target != NOTHING and not target and shown.network:
        kept.entries.append(_replace(workspace, shown, kept.messages))
        shown = replace(shown, network=None)
    networks = [] if shown.keep_as == COHORT else shown.used_as(NETWORK)
    for place, item in enumerate(networks):
        report("Keeping the networks", place / len(networks))
        kept.entries.append(
            keep_network(workspace, shown.network or _read_again(item, shown), names.get(NETWORK, ""))
        )
    for kind, items in _sets(shown):
        home = target if target and _same_kind(target.kind, kind) else None
        target = None if home else target
        kept.uploads.append(_keep_files(workspace, shown, kind, items, home, names.get(items[0].use, "")))
    for key in emptied:
        if (upload := workspace.uploads.get(key)) is None or upload.kind == WAITING:
            workspace.uploads.remove(key)
    return kept


def keep_network(workspace: Workspace, network: Network, name: str = "") -> Entry:
    """A `name` also renames one that is kept already."""
    before = workspace.entry(network.fingerprint)
    entry = workspace.add(network.with_details(name=name or network.name))
    entry = workspace.rename(entry.reference, name) if name else entry
    return KeptAgain(**asdict(entry), former_name=before.name) if before else entry


def keep_scan(workspace: Workspace, cohort: str, name: str) -> Entry:
    """One of a cohort's files, as a network of its own."""
    if not (scan := scans_of(workspace, cohort).get(name)):
        raise UserError(f"The cohort has no scan called {name}.")
    return workspace.add(scan.load())


def keep_generated(workspace: Workspace, recipe: str) -> Entry:
    return workspace.add(workspace.network(recipe), recipe)


def _read_again(item: Item, shown: Preview) -> Network:
    """A preview of many networks holds only their nodes."""
    with listening(lambda *_: None):
        options = ReadOptions.from_mapping(item.answers)
        return read(item.path, options, nodes_file=shown.node_files_of(item.name))


def _replace(workspace: Workspace, shown: Preview, messages: list[str]) -> Entry:
    """The network with its new details takes the place of the old, unless something would be lost."""
    assert shown.network
    reference, old, new = shown.target, workspace.network(shown.target), shown.network
    origin = with_files(old.origin, shown.node_files_of(old.name))
    if old.fingerprint == new.fingerprint:
        messages.append(f"“{old.name}” has these details already.")
        return workspace.entry(reference) or workspace.add(old, reference)
    is_replaced = (
        bool(workspace.entry(reference)) and not _loses(old, new) and not _has_offspring(workspace, reference)
    )
    name = workspace.title(reference) + ("" if is_replaced else f", with {shown.used_as(NODES)[0].name}")
    entry = workspace.add(new.with_details(name=name[:LONGEST_NAME], origin=origin))
    if is_replaced:
        workspace.delete(reference)
    else:
        messages.append(f"Kept as “{entry.name}”. The network as it was is still there.")
    return entry


def _loses(old: Network, new: Network) -> bool:
    """Its history, its names, its positions or an attribute. Ids are kept as an attribute."""
    same = new.with_details(attributes={name: new.attributes[name] for name in old.attributes})
    same = same.with_details(positions=None) if old.positions is None else same
    same = same.with_details(labels=old.labels) if "".join(old.labels).isdecimal() else same
    return old.origin.kind != "file" or same.fingerprint != old.fingerprint


def _has_offspring(workspace: Workspace, reference: str) -> bool:
    """A derived network is compared with its original. Its summary names it, which saves opening the rest."""
    later = (entry for entry in workspace.entries() if ". " in entry.summary)
    return any(
        step.reference == reference
        for entry in later
        for step in history_of(workspace.network(entry.reference)).steps
    )


def _sets(shown: Preview) -> list[tuple[str, list[Item]]]:
    """The files that stay files, as the uploads that they will make."""
    lone, scans = shown.lone_animals, shown.used_as(NETWORK) if shown.keep_as == COHORT else []
    sets = [
        (COHORT, scans and scans + shown.used_as(NODES) + shown.participants),
        (EEG, shown.used_as(EEG) and shown.used_as(EEG) + ([] if scans else shown.participants)),
        (TRACKS, lone),
        (ATLAS, shown.used_as(ATLAS)),
    ]
    taken = [item for _, items in sets for item in items]
    sets += [(item.use, [item]) for item in shown.used_as(TRACKS) + shown.used_as(TABLE) if item not in taken]
    return [(kind, items) for kind, items in sets if items]


def _same_kind(kept: str, new: str) -> bool:
    return kept == new or (kept, new) == ("partition", TABLE)


def _keep_files(
    workspace: Workspace, shown: Preview, kind: str, items: Sequence[Item], home: Upload | None, name: str
) -> Upload:
    paths = [item.path for item in items] + (shown.parts if kind == EEG else [])
    if not (name or home):  # so that a file that is added later doesn't rename them
        name = listed([item.name for item in items if not item.described], 1 if len(items) > 2 else 2)
    upload = workspace.uploads.gather(paths, kind, home, name)
    answers = answers_of(workspace, upload.key) | {item.name: item.answers for item in items}
    for item in shown.items if home else ():
        if item.is_kept and item.use == UNUSED:
            upload = workspace.uploads.drop_file(upload, item.name)
            answers.pop(item.name, None)
    store_answers(workspace, upload.key, answers)
    workspace.results.remove_derived(upload.key)
    return upload
