"""One run over a cohort: every file × band × measure."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.anatomy.hemispheres import RIGHT, find_hemispheres, mirror_nodes
from analysis.brain.identification import cache_in
from analysis.brain.scans import file_digest, identical_names
from analysis.cohorts.matching import Common, Matching, Quality, match_members, networks_of
from analysis.cohorts.measures import NETWORK_MEASURES, NODE_MEASURES, MeasureParameters, Measures, measure
from analysis.cohorts.members import Member, Origin, Step, members_of, run_steps
from analysis.cohorts.table import INCLUDED, CohortTable
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import Method
from analysis.core.arrays import Floats
from analysis.core.cache import Cache
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.eeg.options import ConnectivityParameters
from analysis.spark.profiles import Sides

AUTOMATIC = Sides("auto")
"""The hemispheres where they can be told, and otherwise each network's Fiedler split."""
_EEG, _MEASURING = ConnectivityParameters(), MeasureParameters()


@dataclass(frozen=True, eq=False)
class CohortRun:
    """Every measure of a cohort's files. `tidy` gives them as one table.

    The arrays start with file × band, for `bands` and the files of `table`: those that were included and
    measured. `networks` goes on by `NETWORK_MEASURES`, `nodes` by influence and strength × node, and
    `directions`, the unit vectors behind alignment, by node × axis. `reliability` is each EEG network's
    split-half correlation. `layout` has the nodes' labels and positions, and is None if the files don't share
    their nodes. `is_mirrored` says whether nodes were mirrored to put the affected side on the left.

    `quality` has a row for every file, and `matching` what all were cut to. `sides` and `parameters` are the
    settings, and `notes` say what was left out or cut.
    """

    table: CohortTable
    bands: tuple[str, ...]
    networks: Floats
    nodes: Floats
    directions: Floats
    layout: Network | None
    reliability: Floats
    quality: pd.DataFrame
    matching: Matching
    sides: Sides
    parameters: MeasureParameters
    is_mirrored: bool
    notes: tuple[str, ...]

    @property
    def limiting(self) -> list[str]:
        """The files that hold the others back."""
        return self.quality.index[self.quality["Sets the limit"] != ""].tolist()

    @property
    def amount(self) -> str:
        """What every file was cut to, such as "8 channels, 55 clean epochs, model order 7"."""
        common, nodes = self.matching.common, self.layout.node_count if self.layout else 0
        epochs, order = (common.eeg.epochs, common.eeg.order) if common.eeg else (None, None)
        counts = {
            "channel" if common.eeg else "node": nodes,
            "time point": common.time_points,
            "clean epoch": epochs,
        }
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        return ", ".join([*parts, *([f"model order {order}"] if order else [])])

    def tidy(self) -> pd.DataFrame:
        """One row for each file, band, measure and node, with the file's columns. A network has no node."""
        labels = self.layout.labels if self.layout else ()
        measures = [(key, "") for key in NETWORK_MEASURES]
        measures += [(key, label) for key in NODE_MEASURES for label in labels]
        values = [self.networks, self.nodes.reshape(*self.networks.shape[:2], -1)]
        if np.isfinite(self.reliability).any():
            measures, values = [*measures, ("reliability", "")], [*values, self.reliability[..., None]]
        rows = pd.DataFrame({"band": self.bands}).merge(
            pd.DataFrame(measures, columns=["measure", "node"]), "cross"
        )
        files = self.table.frame().drop(columns=INCLUDED)
        files = files.loc[:, (files != "").any()]
        files = files.rename(columns={name: f"{name} (table)" for name in (*rows.columns, "value")})
        for name in filter(self.table.is_score, files.columns.intersection(list(self.table.columns))):
            with suppress(UserError):  # as text, a negative number would be guarded like a formula
                files[name] = self.table.numbers(name)
        return files.merge(rows, "cross").assign(value=np.concatenate(values, axis=2).ravel())


@dataclass(frozen=True, eq=False)
class _Measured:
    bands: dict[str, Measures]
    reliability: dict[str, float]


def run_cohort(
    origins: Mapping[str, Origin],
    table: CohortTable,
    sides: Sides = AUTOMATIC,
    parameters: MeasureParameters = _MEASURING,
    eeg: ConnectivityParameters = _EEG,
    folder: Path | str | None = None,
) -> CohortRun:
    """Measure the table's included files. Results are kept in `folder`, where a later run finds them."""
    affected = table.sides()
    with cache_in(folder) as cache:
        members, matching, sound = matched_cohort(origins, table, eeg, cache)
        communities = sides.communities or CommunityParameters()
        example, method = _first_layout(sound, matching.common, communities, cache=cache)
        sides, notes = _settled(replace(sides, communities=replace(communities, method=method)), example)
        version = sides.file and file_digest(sides.file)
        steps = [
            Step(one, _measure, one, (matching.common, sides, version, affected[one.name], parameters, cache))
            for one in sound
        ]
        outcomes = dict(zip((one.name for one in sound), run_steps(steps, cache, "Measuring"), strict=True))
        cache.trim()
    qualities = {one.name: own for one, own in zip(members, matching.qualities, strict=True)}
    for name, outcome in _with_usual_bands(outcomes).items():
        if isinstance(outcome, UserError):
            qualities[name] = replace(qualities[name], problem=outcome)
    used = table.only([name for name, own in qualities.items() if not own.problem])
    _check_some(used.files, qualities)
    found: list[_Measured] = [outcomes[file] for file in used.files]
    bands = tuple(found[0].bands)
    has_nodes = bool(matching.common.eeg or matching.common.nodes)

    def stacked(part: str) -> Floats:
        return np.array([[getattr(own.bands[band], part) for band in bands] for own in found])

    nothing = np.empty((len(found), len(bands), 0, 0))
    reliability = np.array([[own.reliability.get(band, np.nan) for band in bands] for own in found])
    has_right = any(affected[file] == RIGHT for file in used.files)
    is_mirrored = has_nodes and has_right and mirror_nodes(example.labels) is not None
    notes += _side_notes([affected[file] for file in used.files], sides, is_mirrored=is_mirrored)
    identical = identical_names((one.name, one.content) for one in sound)
    copies = [f"These files are identical: {listed(same)}." for same in identical]
    return CohortRun(
        used,
        bands,
        stacked("network"),
        stacked("nodes") if has_nodes else nothing,
        stacked("directions") if has_nodes else nothing,
        example if has_nodes else None,
        reliability,
        _quality_table(table, qualities, dict(zip(used.files, reliability, strict=True)), bands),
        matching,
        sides,
        parameters,
        is_mirrored,
        (*_problem_notes(qualities), *copies, *matching.notes, *notes),
    )


def matched_cohort(
    origins: Mapping[str, Origin], table: CohortTable, eeg: ConnectivityParameters, cache: Cache
) -> tuple[list[Member], Matching, list[Member]]:
    """The included files, what they have in common, and those of them that can be read."""
    if not table.included:
        raise UserError("Every file is excluded. Include some in the table of files.")
    members = members_of({file: origins[file] for file in table.included})
    matching = match_members(members, eeg, cache)
    qualities = {one.name: own for one, own in zip(members, matching.qualities, strict=True)}
    sound = [one for one in members if not qualities[one.name].problem]
    _check_some([one.name for one in sound], qualities)
    return members, matching, sound


def _measure(
    member: Member,
    common: Common,
    sides: Sides,
    _: str | None,
    affected: str,
    parameters: MeasureParameters,
    cache: Cache,
) -> _Measured:
    """The unnamed setting is the partition file's hash, which only keys the result."""
    networks, reliability = networks_of(member, common, cache)
    bands = {band: measure(network, sides, affected, parameters) for band, network in networks.items()}
    if not (common.eeg or common.nodes):
        bands = {band: Measures(own.network, np.empty(0), np.empty(0)) for band, own in bands.items()}
    return _Measured(bands, reliability)


def _layout(
    member: Member, common: Common, communities: CommunityParameters, cache: Cache
) -> tuple[Network, Method]:
    """Its nodes without their edges, and the method that finds its communities."""
    network = next(iter(networks_of(member, common, cache)[0].values()))
    return network.with_matrix(sparse.csr_array(network.adjacency.shape)), communities.method_for(network)


def _first_layout(members: Sequence[Member], *settings: Any, cache: Cache) -> tuple[Network, Method]:
    steps = [Step(member, _layout, member, (*settings, cache)) for member in members]
    for step in steps[:-1]:
        with suppress(UserError):  # measuring it says why
            return step.result(cache)
    return steps[-1].result(cache)


def _settled(sides: Sides, example: Network) -> tuple[Sides, list[str]]:
    """One rule for all the files, and notes on it."""
    if sides.kind in ("auto", "hemispheres"):
        try:
            return replace(sides, kind="hemispheres"), list(find_hemispheres(example)[1][1:])
        except UserError:
            if sides.kind == "hemispheres":
                raise
            sides = replace(sides, kind="fiedler")
    if sides.kind in ("fiedler", "community"):
        return sides, ["Each network is divided by its own structure, so side A need not be the same nodes."]
    return sides, []


def _with_usual_bands(outcomes: Mapping[str, _Measured | UserError]) -> dict[str, _Measured | UserError]:
    """Finished matrices may come with different bands."""
    sets = [frozenset(own.bands) for own in outcomes.values() if isinstance(own, _Measured)]
    usual = max(sets, key=sets.count, default=frozenset())
    return {
        name: UserError(f"Its bands are not those of the others: {listed(list(own.bands))}.")
        if isinstance(own, _Measured) and set(own.bands) != usual
        else own
        for name, own in outcomes.items()
    }


def _check_some(files: Sequence[str], qualities: Mapping[str, Quality]) -> None:
    if not files:
        name, own = next(iter(qualities.items()))
        raise UserError(f"None of the files can be measured. {name}: {_reason(name, own)}")


def _reason(name: str, quality: Quality) -> str:
    return str(quality.problem or "").removeprefix(f"{name}: ")


def _problem_notes(qualities: Mapping[str, Quality]) -> list[str]:
    failed = [name for name, own in qualities.items() if own.problem]
    notes = [f"Left out {name}. {_reason(name, qualities[name])}" for name in failed[:3]]
    if failed[3:]:
        notes.append(f"Also left out: {listed(failed[3:])}. The quality table says why.")
    return notes


def _side_notes(affected: Sequence[str], sides: Sides, *, is_mirrored: bool) -> list[str]:
    if not any(affected):
        return []
    notes = []
    if sides.kind == "hemispheres":
        lacking = affected.count("")
        notes.append(
            "Side A is the affected hemisphere"
            + (f", or the left in {counted(lacking, 'file')} with none." if lacking else ".")
        )
    if is_mirrored:
        notes.append(
            "Nodes are mirrored where the right side is affected, so maps show that side on the left."
        )
    elif RIGHT in affected:
        notes.append(
            "Not every node has a twin on the other side, so nodes are not mirrored by the affected side."
        )
    return notes


def _quality_table(
    table: CohortTable,
    qualities: Mapping[str, Quality],
    reliability: Mapping[str, Floats],
    bands: Sequence[str],
) -> pd.DataFrame:
    """Those that set a limit come first, and then those with a problem."""
    rows = []
    for file in table.files:
        own = qualities.get(file, Quality())
        state = "Excluded" if file not in qualities else "Left out" if own.problem else "Used"
        halves = zip((f"Split-half r, {band}" for band in bands), reliability.get(file, ()), strict=False)
        limits = "" if own.problem else "; ".join(own.limits)
        rows.append(
            {
                "File": file,
                "State": state,
                "Sets the limit": limits,
                **own.facts,
                **dict(halves),
                "Problem": _reason(file, own),
            }
        )
    frame = pd.DataFrame(rows, index=list(table.files)).dropna(axis=1, how="all")
    frame = frame[[*frame.columns.drop("Problem"), *(["Problem"] if frame["Problem"].any() else [])]]
    return frame.iloc[np.lexsort([frame["State"] == "Used", frame["Sets the limit"] == ""])]
