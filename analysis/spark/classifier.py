"""The Fiedler vector as a classifier that never sees the classes (the SPARK paper's Example 3)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import report
from analysis.core.text import counted, listed
from analysis.io.features import FeatureTable
from analysis.spark.indices import alpha_parameter
from analysis.spark.matrices import SplitMatrix
from analysis.spark.partitions import group_names
from analysis.spectra.walk import Walk

MOST_ROWS = 10_000
"""Half of all pairs are edges: at this size, 50 million, which take about 2 GB."""
MATRIX_CELLS = 200
SCORES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}


@dataclass(frozen=True)
class ClassifierParameters(Parameters):
    alpha: float = alpha_parameter(0.99)
    positive: str | None = parameter(
        None, "Positive class", "It is set against all the others. By default the smaller of two."
    )


@dataclass(frozen=True)
class Scores:
    """How well one run's predictions match the classes.

    ``confusion[i][j]`` counts the rows of class i that were put in class j, with the positive class first.
    """

    confusion: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, actual: Bools, predicted: Bools) -> "Scores":
        """The scores of the mask `predicted` against the mask `actual`."""
        sides = (True, False)
        return cls(tuple(tuple(int(((actual == i) & (predicted == j)).sum()) for j in sides) for i in sides))

    def as_dict(self) -> dict[str, float | None]:
        """The rows, accuracy, precision, recall and f1. Precision is None if no row was called positive."""
        (hits, misses), (false_alarms, rejections) = self.confusion
        rows = hits + misses + false_alarms + rejections
        return {
            "rows": rows,
            "accuracy": (hits + rejections) / rows,
            "precision": hits / (hits + false_alarms) if hits + false_alarms else None,
            "recall": hits / (hits + misses),
            "f1": 2 * hits / (2 * hits + misses + false_alarms),
        }


@dataclass(frozen=True, eq=False)
class Classification:
    """A `table`'s rows, split in two along the minimum cut.

    `classes` names the positive class, then the other. With one entry a row, `actual` and `predicted` mark
    the positive rows, and `fiedler` is the vector whose signs split them. `sorted_matrix`, up to 200 × 200,
    is the share of pairs that are joined, between runs of rows in order of `fiedler`. `folds` has the
    `Scores` of each balanced fold, and `notes` qualify the result.
    """

    table: FeatureTable
    classes: tuple[str, str]
    actual: Bools
    predicted: Bools
    fiedler: Floats
    sorted_matrix: Floats
    folds: tuple[Scores, ...]
    notes: tuple[str, ...]

    @property
    def scores(self) -> Scores:
        """The `Scores` of the whole table."""
        return Scores.of(self.actual, self.predicted)

    def score_table(self) -> pd.DataFrame:
        """One row of scores for the whole table, one for each fold, and the mean of several folds."""
        folds = {f"Fold {number}": fold.as_dict() for number, fold in enumerate(self.folds, start=1)}
        frame = pd.DataFrame({"Whole table": self.scores.as_dict(), **folds}, dtype=float).T
        if len(folds) > 1:
            frame.loc["Mean of folds"] = frame.iloc[1:].mean()
        return frame.rename(columns={"rows": "Rows", **SCORES}).reset_index(names="Run")

    def row_table(self) -> pd.DataFrame:
        """Each row's name, class, predicted class and entry in the Fiedler vector."""
        columns = {"Row": self.table.rows, "Class": self.table.classes}
        return pd.DataFrame(columns).assign(
            Predicted=np.where(self.predicted, *self.classes), Fiedler=self.fiedler
        )


def classify(
    table: FeatureTable, *, alpha: float = ClassifierParameters.alpha, positive: str | None = None
) -> Classification:
    """Split a table's rows along the minimum cut of their similarity graph, whole and in balanced folds.

    `table` is from `read_features`, with up to 10,000 rows. `alpha` is the chance that the walk takes an
    edge. `positive` names the class that is set against the rest, and defaults to the smaller of two. Returns
    a `Classification`.
    """
    parameters = ClassifierParameters(alpha, positive)
    size = len(table.classes)
    if size > MOST_ROWS:
        raise UserError(
            f"{table.name} has {size:,} rows. The classifier joins half of all pairs of rows, so its "
            f"limit is {MOST_ROWS:,}. Classify a sample."
        )
    classes = _two_classes(table, parameters.positive)
    actual = table.classes == classes[0]
    notes = [*table.notes, f"The positive class is “{classes[0]}”, with {actual.sum():,} of {size:,} rows."]
    if constant := [table.features[column] for column in np.flatnonzero(np.ptp(table.values, axis=0) == 0)]:
        if len(constant) == len(table.features):
            raise UserError(f"All rows of {table.name} have the same features, so nothing divides them.")
        notes.append(f"These features never vary, so they play no part: {listed(constant)}.")

    report("Cutting the whole table")
    walk = Walk(similarity_graph(table.values), parameters.alpha)
    predicted, fiedler = _agreeing(walk, actual)
    if walk.fiedler.repeated:
        notes.append("The Fiedler eigenvalue is repeated, so other splits are just as valid.")
    if (few := min(predicted.sum(), (~predicted).sum())) < 0.1 * min(actual.sum(), (~actual).sum()):
        notes.append(f"The minimum cut only splits off {counted(few, 'row')}, which may be outliers.")
    picture = _sorted_matrix(walk.adjacency, fiedler)
    del walk

    members = balanced_folds(actual)
    if unused := size - np.unique(np.concatenate(members)).size:
        notes.append(f"The last {counted(unused, 'row')} of the larger class fall in no balanced fold.")
    folds = parallel_map(partial(_fold, table.values, actual, parameters.alpha), members, "Balanced folds")
    return Classification(table, classes, actual, predicted, fiedler, picture, tuple(folds), tuple(notes))


def similarity_graph(values: Floats) -> Sparse:
    """Joins the rows whose W = exp(−squared distance of z-scores) is at least the median of W.

    Distances are compared rather than W itself, which underflows to 0 in a table with many columns.
    """
    from scipy.spatial.distance import pdist, squareform

    varied = values[:, np.ptp(values, axis=0) > 0]
    distances = pdist((varied - varied.mean(axis=0)) / varied.std(axis=0), "sqeuclidean")
    # W has n² entries, with each pair twice and a diagonal of zeros at the bottom.
    middle = min(-(-(len(values) ** 2) // 4), distances.size) - 1
    joined = squareform(distances <= np.partition(distances, middle)[middle] * (1 + 1e-12))
    starts = np.concatenate([[0], np.cumsum(joined.sum(axis=1))]).astype(np.int32)
    targets = np.broadcast_to(np.arange(len(values), dtype=np.int32), joined.shape)[joined]
    return sparse.csr_array((np.ones(targets.size), targets, starts), shape=joined.shape)


def balanced_folds(actual: Bools) -> list[Ints]:
    """The smaller class with each of round(large / small) consecutive slices, of its size, of the larger."""
    small, large = sorted((np.flatnonzero(actual), np.flatnonzero(~actual)), key=len)
    starts = small.size * np.arange(int(large.size / small.size + 0.5))
    return [np.sort(np.concatenate([small, large[start : start + small.size]])) for start in starts]


def _two_classes(table: FeatureTable, positive: str | None) -> tuple[str, str]:
    names = group_names(table.classes)
    if len(names) < 2 or (positive is None and len(names) > 2):
        advice = " Name a positive class, to set it against the rest." if len(names) > 2 else ""
        raise UserError(
            f"The classifier tells two classes apart, and column “{table.label_column}” of {table.name} "
            f"has {len(names):,}: {listed(names)}.{advice}"
        )
    wanted = positive or min(names, key=lambda name: np.count_nonzero(table.classes == name))
    chosen = next((name for name in names if name.casefold() == wanted.strip().casefold()), None)
    if chosen is None:
        raise UserError(f"There is no class “{positive}”. The classes are {listed(names, 12)}.")
    members = np.count_nonzero(table.classes == chosen)
    if min(members, len(table.classes) - members) < 2:
        raise UserError(
            f"Each class needs two rows, and “{chosen}” has {members:,} of {len(table.classes):,}."
        )
    names.remove(chosen)
    return chosen, names[0] if len(names) == 1 else f"not {chosen}"


def _agreeing(walk: Walk, actual: Bools) -> tuple[Bools, Floats]:
    """The sides and the vector, turned so that the positive side is the one that agrees more."""
    fiedler = walk.fiedler
    if np.mean(fiedler.in_a == actual) >= 0.5:
        return fiedler.in_a, fiedler.vector
    return ~fiedler.in_a, -fiedler.vector


def _fold(values: Floats, actual: Bools, alpha: float, rows: Ints) -> Scores:
    return Scores.of(actual[rows], _agreeing(Walk(similarity_graph(values[rows]), alpha), actual[rows])[0])


def _sorted_matrix(adjacency: Sparse, fiedler: Floats) -> Floats:
    size = len(fiedler)
    cell = np.argsort(np.argsort(-fiedler, kind="stable")) * min(size, MATRIX_CELLS) // size
    return SplitMatrix.of(adjacency).cell_means(cell)
