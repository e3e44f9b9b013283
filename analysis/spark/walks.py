"""The random walk on a user's network, and the matrices behind it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.communities.layout import drawing_positions
from analysis.communities.result import relative_ranks
from analysis.communities.rising import TIE
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.io import csv_text
from analysis.spark.indices import walk_on
from analysis.spark.matrices import Spectrum, laplacian_spectrum
from analysis.spark.mixing import Spread, spread_from
from analysis.spark.profiles import Sides, SparkParameters, divide


@dataclass(frozen=True, eq=False)
class WalkStudy:
    """What does not depend on where the walker starts."""

    network: Network
    parameters: SparkParameters
    stationary: Floats
    second_modulus: float
    positions: Floats

    @property
    def relaxation_time(self) -> float:
        return 1 / (1 - self.second_modulus)

    @cached_property
    def _ranks(self) -> Ints:
        return relative_ranks(self.stationary, TIE)

    @property
    def order(self) -> Ints:
        """The nodes from the most visited to the least, by label where they tie."""
        return np.lexsort((self.network.label_ranks, self._ranks))

    @property
    def most_visited(self) -> Ints:
        """One node, or several that tie."""
        return self.order[: np.count_nonzero(self._ranks == 0)]


def study_walk(network: Network, parameters: SparkParameters) -> WalkStudy:
    network = divide(network, Sides(), parameters).network
    report("Finding the relaxation time")
    walk = walk_on(network, parameters)
    return WalkStudy(network, parameters, walk.stationary, walk.second_modulus, drawing_positions(network))


def release_walker(study: WalkStudy, start: str) -> Spread:
    """From the node with this label, or with "" from the most visited: the first by label in a tie."""
    labels = study.network.labels
    alike = [node for node, label in enumerate(labels) if label.casefold() == start.strip().casefold()]
    if start in labels:
        node = labels.index(start)
    elif len(alike) == 1:
        node = alike[0]
    elif start.strip():
        raise UserError(f"No node is called “{start}”. Type a whole name, or click a node.")
    else:
        node = int(study.most_visited[0])
    return spread_from(walk_on(study.network, study.parameters), node)


def study_matrix(network: Network, parameters: SparkParameters, kind: str) -> Spectrum:
    network = divide(network, Sides(), parameters).network
    return laplacian_spectrum(network, kind, alpha=parameters.alpha, binary=parameters.binary)


def write_matrix(path: Path, spectrum: Spectrum) -> None:
    """A labelled .csv, or the matrix's two parts in an .npz that `load_npz` reads."""
    matrix, labels = spectrum.matrix, list(spectrum.labels)
    if path.suffix == ".csv":
        frame = pd.DataFrame(matrix.toarray(), columns=labels)
        frame.insert(0, "", labels, allow_duplicates=True)
        path.write_bytes(csv_text(frame).encode())
    else:
        part = matrix.sparse_part
        stored = {"data": part.data, "indices": part.indices, "indptr": part.indptr, "shape": part.shape}
        np.savez(path, format=b"csr", left=matrix.left, right=matrix.right, labels=labels, **stored)
