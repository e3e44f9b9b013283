"""What dropped files hold, how they belong together, and what they could be added to."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import listening, report
from analysis.core.text import counted
from analysis.eeg.options import FileOptions
from analysis.io.atlases import read_atlas
from analysis.io.kinds import holding_of
from analysis.io.networks.joins import Joined, NodeFile
from analysis.io.options import DecisionNeeded, Decisions
from analysis.io.reading import finished, sample_edge
from analysis.io.recordings.parts import parts_of_recordings
from analysis.io.registry import OpenFile
from analysis.io.tracks.reading import tracks_in_files
from analysis.workspace.answers import NODES, TABLE, USE, answered_files
from analysis.workspace.drops import (
    ATLAS,
    COHORT,
    EEG,
    NETWORK,
    NOTHING,
    OWN_OPTIONS,
    PROJECT,
    SEPARATE,
    TRACKS,
    UNUSED,
    Drop,
    usual_uses,
)
from analysis.workspace.items import Item, read_item
from analysis.workspace.node_files import have_same_nodes, join_files
from analysis.workspace.participants import cohort_described_by, has_participants, join_tables
from analysis.workspace.store import Workspace
from analysis.workspace.targets import fitting_target, targets_for
from analysis.workspace.uploads import WAITING

_HELD_BYTES = 2**26
"""Files are parsed to see what they hold. Past this many bytes, they are parsed again to be read."""
_FEWEST_IN_A_COHORT = 3


@dataclass(eq=False)
class Preview:
    """`target` is what the files would be added to, from among `targets`. `parts` go with the recordings.

    `network` is the finished network, if the files give or change just one. `namesakes` are left out, as
    they would replace files of the target.
    """

    items: list[Item]
    parts: list[Path]
    target: str = NOTHING
    targets: dict[str, str] = field(default_factory=dict)
    keep_as: str | None = None
    network: Network | None = None
    namesakes: list[str] = field(default_factory=list)

    def used_as(self, use: str) -> list[Item]:
        """The files of this use that can be kept."""
        return [item for item in self.items if item.use == use and item.is_ready]

    def node_files_of(self, name: str) -> list[NodeFile]:
        return [
            NodeFile(item.path, item.decisions.options)
            for item in self.used_as(NODES)
            if name in item.described
        ]

    def with_answer(self, drop: Drop, item: Item, option: str, value: Any, *, for_all: bool = True) -> Drop:
        """It goes to the files of this shape that stand as this one does, so no file's own word is overruled.

        The answer was about the files as they were shown, so what they are used as and added to then stays.
        """

        def standing(one: Item) -> tuple[Any, ...]:
            is_open = option in one.questions
            choices = one.problem.choices if is_open and isinstance(one.problem, DecisionNeeded) else {}
            fits = not choices or value in choices or one is item
            return one.family, is_open, fits, None if is_open else one.decisions.decided.get(option)

        names = [
            one.name for one in self.items if one is item or (for_all and standing(one) == standing(item))
        ]
        drop = drop.answered(names, option, value, share=for_all)
        pinned = {name: {USE: item.use} | drop.answers[name] for name in names}
        return replace(drop, target=drop.target or self.target, answers=drop.answers | pinned)

    @property
    def named_use(self) -> str | None:
        """The use of the one network or set of files that takes a name. A table beside it keeps its own."""
        uses = [item.use for item in self.items if item.use not in (NODES, UNUSED)]
        uses = [use for use in uses if use != TABLE] or uses
        is_one_set = (
            self.keep_as == COHORT or set(uses) <= {EEG, ATLAS} or len(self.lone_animals) == len(uses)
        )
        is_one = len(uses) == 1 or (len(set(uses)) == 1 and is_one_set)
        return uses[0] if is_one and uses != [PROJECT] else None

    @property
    def cohort_use(self) -> str:
        """The use of the files that a participants table would be about."""
        return NETWORK if self.keep_as == COHORT else EEG

    @property
    def participants(self) -> list[Item]:
        return [item for item in self.used_as(TABLE) if item.described]

    @property
    def lone_animals(self) -> list[Item]:
        return [item for item in self.used_as(TRACKS) if item.animals == 1]


def preview(workspace: Workspace, drop: Drop) -> Preview:
    """One file's trouble doesn't hold up the others."""
    if workspace.uploads[drop.upload].kind != WAITING:
        return _with_target(workspace, drop, drop.upload)
    shown = _with_target(workspace, drop, drop.target or NOTHING)
    if drop.target is None and (
        fit := cohort_described_by(workspace, shown.items, drop.cohort)
        or fitting_target(workspace, drop, shown.items)
    ):
        shown = _with_target(workspace, drop, fit)
    shown.targets = targets_for(workspace, drop, shown.items, shown.target)
    return shown


def _with_target(workspace: Workspace, drop: Drop, target: str) -> Preview:
    home = workspace.uploads.get(target)
    is_network, wanted = target != NOTHING and not home, home.kind if home else drop.wanted
    stored = answered_files(workspace, target) if home else {}
    new = [path for path in workspace.uploads[drop.upload].paths if path not in stored]
    namesakes = sorted({path.name for path in new} & {path.name for path in stored})
    given: dict[Path, dict[str, Any]] = stored | {path: {} for path in new if path.name not in namesakes}
    given = {path: own | drop.answers.get(path.name, {}) for path, own in given.items()}
    parts = parts_of_recordings(list(given))
    # What the user said of a cohort's scans holds for those that join it.
    earlier = {
        name: value for own in stored.values() for name, value in own.items() if name not in OWN_OPTIONS
    }
    mains = {path: own for path, own in given.items() if path not in parts}
    shown = Preview(
        _read_files(mains, earlier | drop.shared, NODES if is_network else wanted), sorted(parts), target
    )
    shown.namesakes = namesakes
    for item in shown.items:
        item.is_kept = item.path in stored
    if is_network:
        _describe_kept(shown, drop, workspace.network(target))
    else:
        shown.keep_as = (COHORT if wanted == COHORT else None) if home else _keep_as(shown, drop)
        _describe_new(shown, drop)
    _check_sets(shown)
    join_tables(shown.used_as(TABLE), [item.name for item in shown.items if item.use == shown.cohort_use])
    return shown


def _read_files(given: dict[Path, dict[str, Any]], shared: dict[str, Any], wanted: str) -> list[Item]:
    asked = [Decisions(FileOptions.from_mapping(own)) for own in given.values()]
    files = [OpenFile(path, decisions) for path, decisions in zip(given, asked, strict=True)]
    holdings, held = [], 0
    for place, file in enumerate(files):
        report("Looking at the files", place / len(files) if len(files) > 1 else None)
        holdings.append(holding_of(file))
        held += file.path.stat().st_size
        if held > _HELD_BYTES and len(files) > 1:
            file.release()
    usual = usual_uses(files, holdings, wanted)
    uses = [own.get(USE) or use for own, use in zip(given.values(), usual, strict=True)]
    items = []
    for place, file in enumerate(files):
        report("Reading the files", place / len(files) if len(files) > 1 else None)
        with listening(lambda *_: None):
            item = Item(file.path, uses[place], holdings[place], asked[place])
            items.append(read_item(item, file, shared, is_alone=uses.count(NETWORK) == 1))
        file.release()
    return items


def _keep_as(shown: Preview, drop: Drop) -> str | None:
    """Tractograms are not traced yet, and are taken to be of brains."""
    networks = [item for item in shown.items if item.use == NETWORK and not item.problem]
    if len(networks) < 2:
        return None
    are_alike = have_same_nodes([item.joined for item in networks if item.joined])
    is_cohort = drop.wanted == COHORT or (len(networks) >= _FEWEST_IN_A_COHORT and are_alike)
    is_cohort = is_cohort or has_participants(shown.used_as(TABLE), [item.name for item in networks])
    return drop.keep_as or (COHORT if is_cohort else SEPARATE)


def _describe_kept(shown: Preview, drop: Drop, network: Network) -> None:
    networks = {network.name: Joined.of(network)}
    join_files([item for item in shown.items if item.use == NODES], networks, drop, is_cohort=False)
    shown.network = networks[network.name].network if shown.used_as(NODES) else None


def _describe_new(shown: Preview, drop: Drop) -> None:
    networks = {item.name: item.joined for item in shown.items if item.joined}
    join_files(
        [item for item in shown.items if item.use == NODES], networks, drop, is_cohort=shown.keep_as == COHORT
    )
    is_alone = sum(item.use == NETWORK for item in shown.items) == 1
    is_pending = any(item.use == NETWORK and item.questions for item in shown.items)
    for place, item in enumerate(shown.items):
        if item.joined:
            network, item.joined = networks[item.name].network, None
            if is_alone:
                files = [NodeFile(item.path), *shown.node_files_of(item.name)]
                network = shown.network = finished(network, item.decisions, files)
                item.sample = sample_edge(network)
            placed = "" if network.positions is None else ", with positions"
            item.summary = network.summary(item.edges) + placed
            item.notes = [*network.notes, *item.notes]
        elif item.use == NODES and item.problem and not item.questions:
            is_chosen = item.is_kept or USE in drop.answers.get(item.name, {})
            if is_pending and not networks:
                item.problem = UserError(f"{item.name} is joined once its network is read.")
                item.is_waiting = True
            elif not is_chosen:
                shown.items[place] = _reconsidered(item, has_networks=bool(networks))


def _reconsidered(item: Item, *, has_networks: bool) -> Item:
    """A table that describes no nodes here is about something else, such as the participants."""
    excerpt = item.decisions.excerpt
    use = NETWORK if item.holding.kind is None and not has_networks else TABLE
    if use == TABLE and not (excerpt and excerpt.has_header and excerpt.width > 1):
        return item
    decisions = Decisions(item.decisions.options)
    other = read_item(
        Item(item.path, use, item.holding, decisions), OpenFile(item.path, decisions), {}, is_alone=False
    )
    if use == TABLE:
        other.notes.insert(0, f"It is kept as a table, since it doesn't describe the nodes. {item.problem}")
    return other


def _check_sets(shown: Preview) -> None:
    """Files that are read as one: the animals of one recording, and the hemispheres of an atlas."""
    for items in filter(None, (shown.lone_animals, shown.used_as(ATLAS))):
        whole, problem = "", None
        try:
            if items[0].use == TRACKS:
                files = [OpenFile(item.path, Decisions(item.decisions.options)) for item in items]
                whole = tracks_in_files(files).summary()
            else:
                atlas = read_atlas([item.path for item in items])
                whole = f"An atlas of {counted(atlas.numbers.size, 'region')}"
        except UserError as refusal:
            problem = refusal.with_traceback(None)
        for item in items:
            item.problem = problem
            item.summary = whole if len(items) == 1 else f"{whole}, from {len(items):,} files"
