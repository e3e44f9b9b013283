"""Scan-rescan identification: is each subject's first scan most like their own second one?"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from analysis.brain.matching import mean_matches
from analysis.brain.measures import (
    MATCHINGS,
    MEASURES,
    CompareParameters,
    edge_distances,
    measure_title,
    subspace_similarity,
)
from analysis.brain.scans import Scan, ScanLike, identical_names
from analysis.brain.summaries import OpenSummary, Part, Summary, read_arrays, summarise
from analysis.core.arrays import Bools, Floats
from analysis.core.cache import Cache, keys_in
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.parallel import parallel_map
from analysis.core.progress import report
from analysis.core.text import counted, listed
from analysis.core.versions import code_version, digest

FEWEST_USEFUL_COMMUNITIES = 3
MOST_KEPT_PARTS = 100_000
TIE = 1e-9
SYNTHETIC = "Synthetic scans: they stand in for real connectomes, and say nothing about real brains."
_DEFAULTS = CompareParameters()
_PARTS: Mapping[str, Part] = {
    "matching": "axes",
    "matching-3": "axes",
    "subspace": "axes",
    "bisection": "bisection",
    "edit": "edges",
    "frobenius": "edges",
}


@dataclass(frozen=True, eq=False)
class Identification:
    """How alike every first scan is to every second one.

    `scores` has an n × n array for each measure, in which entry [i, j] compares the first scan of `subjects`
    i with the second of j. Higher is more alike, but for the distances "edit" and "frobenius".
    `typical_cores` is the median number of community cores in a scan, for each matching measure. `parameters`
    are the settings, `is_synthetic` says whether any scan is a phantom, and `scan_notes` are the part of
    `notes` that is about the scans.
    """

    subjects: tuple[str, ...]
    parameters: CompareParameters
    scores: Mapping[str, Floats]
    typical_cores: Mapping[str, float]
    is_synthetic: bool
    scan_notes: tuple[str, ...] = ()

    def title(self, measure: str) -> str:
        """The `measure`'s name for people."""
        return measure_title(measure, self.parameters)

    def best(self, measure: str) -> Bools:
        """An n × n array that marks each row's best score under `measure`, and any that tie with it."""
        likeness = self.scores[measure] * (-1 if MEASURES[measure].is_distance else 1)
        top = likeness.max(axis=1, keepdims=True)
        return likeness >= top - TIE * np.abs(top)

    def identified(self, measure: str) -> Bools:
        """For each subject, whether their own second scan alone scores best under `measure`."""
        best = self.best(measure)
        return best.diagonal() & (best.sum(axis=1) == 1)

    def has_few_communities(self, measure: str) -> bool:
        """Whether the median scan has under three cores, so that this matching `measure` means little."""
        return self.typical_cores.get(measure, np.inf) < FEWEST_USEFUL_COMMUNITIES

    @property
    def lead(self) -> str:
        """The measure to show first. It goes by the number of communities, never by the outcome."""
        if self.has_few_communities("matching") and "subspace" in self.scores:
            return "subspace"
        return next(iter(self.scores))

    @property
    def notes(self) -> list[str]:
        """What to know before trusting the scores."""
        notes = [SYNTHETIC] if self.is_synthetic else []
        if few := [name for name in ("matching", "matching-3") if self.has_few_communities(name)]:
            axes = {"matching": self.parameters.eigenvectors, "matching-3": 3}
            typical = {str(axes[name]): f"{self.typical_cores[name]:g}" for name in few}
            notes.append(
                f"At y = {' and '.join(typical)}, CDI finds too few communities (typically "
                f"{' and '.join(typical.values())}) for matching to mean much."
                + (" Go by subspace similarity." if "matching" in few else "")
            )
        if len(self.subjects) == 1:
            notes.append("With one subject there is nobody to mistake them for, so only the scores matter.")
        return [*notes, *self.scan_notes]

    def table(self) -> pd.DataFrame:
        """One row a measure, the leading one first: how many were identified or tied, and who was missed."""
        measures = list(dict.fromkeys([self.lead, *self.scores]))
        rows = []
        for measure in measures:
            found, own_is_best = self.identified(measure), self.best(measure).diagonal()
            missed = [name for name, hit in zip(self.subjects, found, strict=True) if not hit]
            counts = (found.sum(), found.size, (own_is_best & ~found).sum())
            rows.append((self.title(measure), *counts, listed(missed, 8) if found.any() else "all"))
        return pd.DataFrame(rows, measures, ["Measure", "Identified", "Subjects", "Tied", "Missed"])


def identify(
    first: Sequence[ScanLike],
    second: Sequence[ScanLike],
    parameters: CompareParameters = _DEFAULTS,
    subjects: Sequence[str] = (),
    folder: Path | str | None = None,
    measures: Collection[str] = tuple(MEASURES),
) -> Identification:
    """Tell subjects apart, by comparing every first scan with every second one.

    `first` and `second` have one scan for each of n subjects, in the same order. A scan is a path, a
    `Network` or a `Scan`. `parameters` set the axes and the cores. `subjects` names the n pairs, which are
    otherwise numbered. `measures` are any of "matching", "matching-3", "subspace", "bisection", "edit" and
    "frobenius". Summaries and scores are kept in `folder`, where a later call finds them.

    Returns an `Identification`, with an n × n array of scores for each measure.
    """
    if len(first) != len(second) or not first:
        raise UserError(
            f"There {'is' if len(first) == 1 else 'are'} {counted(len(first), 'first scan')} and "
            f"{counted(len(second), 'second scan')}. Each subject needs one of each, in the same order."
        )
    if len(subjects) not in (0, len(first)):
        raise UserError(
            f"{counted(len(first), 'pair')} of scans can't have {counted(len(subjects), 'name')}."
        )
    if unknown := sorted(set(measures) - set(MEASURES)):
        raise UserError(f"There is no measure “{unknown[0]}”. Choose from {', '.join(MEASURES)}.")
    scans = [Scan.of(scan) for scan in (*first, *second)]
    wanted = tuple(measure for measure in MEASURES if measure in measures)
    with cache_in(folder) as cache:
        summaries = summaries_of(scans, parameters, cache)
        rows, columns = summaries[: len(first)], summaries[len(first) :]
        # Scores are kept by content, so that relabelling the subjects computes nothing.
        distinct = sorted({column.identity: column for column in columns}.values(), key=lambda c: c.identity)
        keys = [
            digest("scores", row.identity, [c.identity for c in distinct], parameters, wanted) for row in rows
        ]
        left = [(key, row, distinct, wanted) for key, row in zip(keys, rows, strict=True) if key not in cache]
        parts = [_PARTS[measure] for measure in wanted if left or measure in MATCHINGS]
        is_synthetic, notes = prepare(scans, summaries, parts)
        parallel_map(_keep_scores, left, "Comparing the scans")
        places = np.searchsorted([c.identity for c in distinct], [c.identity for c in columns])
        kept = [read_arrays(cache, key) for key in keys]
        cores = {
            measure: float(np.median([summary.open().cores(measure).numbers.size for summary in summaries]))
            for measure in wanted
            if measure in MATCHINGS
        }
        cache.trim()  # not after a pair, which may be opened while its cohort is running
    scores = {measure: np.array([row[measure][places] for row in kept]) for measure in wanted}
    names = tuple(subjects) or tuple(numbered(len(first)))
    identical = identical_names((summary.name, summary.identity) for summary in summaries)
    notes += [f"These scans are identical: {listed(same)}." for same in identical]
    return Identification(names, parameters, scores, cores, is_synthetic, tuple(notes))


@contextmanager
def cache_in(folder: Path | str | None) -> Iterator[Cache]:
    if folder is None:
        with TemporaryDirectory() as temporary:
            yield Cache(Path(temporary))
    else:
        yield Cache(Path(folder).absolute(), most_files=MOST_KEPT_PARTS)


def summaries_of(scans: Sequence[Scan], parameters: CompareParameters, cache: Cache) -> list[Summary]:
    report("Looking for finished scans")
    files = [(scan.source, scan.nodes_files) if isinstance(scan.source, Path) else () for scan in scans]
    return [
        Summary(scan.name, digest(scan.identity(), code_version()), parameters, cache, keys_in(paths))
        for scan, paths in zip(scans, files, strict=True)
    ]


def prepare(
    scans: Sequence[Scan], summaries: Sequence[Summary], parts: Collection[Part]
) -> tuple[bool, list[str]]:
    """Make the parts that are missing. Gives whether any scan is synthetic, and notes on the scans."""
    tasks = {
        summary.identity: (scan, summary, missing)
        for scan, summary in zip(scans, summaries, strict=True)
        if (missing := summary.lacks(parts))
    }
    done = len({summary.identity for summary in summaries}) - len(tasks)
    message = f"Summarising {counted(len(tasks), 'scan')}" + (f" ({done:,} done before)" if done else "")
    parallel_map(summarise, tasks.values(), message)
    model, is_synthetic, notes = summaries[0].open()["nodes"], False, []
    for summary in summaries:
        nodes = summary.open()["nodes"]
        notes += [
            *nodes["notes"].tolist(),
            *_check_alike(model, nodes, f"{summaries[0].name} and {summary.name}"),
        ]
        is_synthetic |= bool(nodes["synthetic"])
    return is_synthetic, list(dict.fromkeys(notes))[:5]


def _check_alike(one: Mapping[str, Any], other: Mapping[str, Any], names: str) -> list[str]:
    if one["directed"] != other["directed"]:
        raise UserError(f"Of {names}, one is directed and one is not. Read them both the same way.")
    if not np.allclose(one["sides"], other["sides"], rtol=1e-3, atol=0):
        kinds = [
            f"voxels of {n['sides'].max():g} mm" if n["sides"].any() else "named nodes" for n in (one, other)
        ]
        raise UserError(f"{names} can't be aligned: one has {kinds[0]}, and the other {kinds[1]}.")
    shared = np.intersect1d(one["keys"], other["keys"], assume_unique=True).size
    advice = "Scans must be registered to one space." if one["sides"].any() else "Nodes are aligned by name."
    if not shared and not one["sides"].any():
        raise UserError(f"{names} have no node in common. {advice}")
    if not one["sides"].any() and (apart := one["keys"].size + other["keys"].size - 2 * shared):
        return [
            f"{names} differ by {counted(apart, 'node')}. {advice} A matrix without labels has only its row "
            "numbers, so check that each means the same region in both."
        ]
    share = shared / min(one["keys"].size, other["keys"].size)
    return [f"{names} have only {share:.0%} of their nodes in common. {advice}"] if share < 0.25 else []


def _keep_scores(task: tuple[str, Summary, Sequence[Summary], Sequence[str]]) -> None:
    """One scan against each of the others, with two in memory at a time."""
    key, row, columns, measures = task
    opened = row.open()
    scores = [scores_between(opened, column.open(), measures) for column in columns]
    arrays = {measure: np.array([pair[measure] for pair in scores]) for measure in measures}
    row.cache.write(key, arrays, {source for summary in (row, *columns) for source in summary.sources})


def scores_between(one: OpenSummary, other: OpenSummary, measures: Collection[str]) -> dict[str, float]:
    scores = {
        name: mean_matches(one.cores(name), other.cores(name)) for name in MATCHINGS if name in measures
    }
    if "subspace" in measures:
        scores["subspace"] = subspace_similarity(one.axes, other.axes)
    if "edit" in measures or "frobenius" in measures:
        scores["edit"], norm = edge_distances(one.edges, other.edges)
        scores["frobenius"] = norm * (1 if one["nodes"]["directed"] else 2**0.5)
    return {measure: scores[measure] for measure in measures}
