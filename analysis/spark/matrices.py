"""The SPARK paper's Laplacians and the walk's own matrix, with their spectra."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Numbers, Sparse
from analysis.core.errors import UserError
from analysis.core.network import NetworkLike, as_network
from analysis.core.progress import report
from analysis.spark.definitions import Definition
from analysis.spark.indices import IndexParameters, walk_on
from analysis.spectra.laplacians import laplacian, normalized_laplacian, rescaled
from analysis.spectra.spectrum import all_eigenvalues, lowest_eigenvalues
from analysis.spectra.walk import Walk

LARGEST_WHOLE = 2_000
"""Up to this many nodes, a matrix is written out in full and all its eigenvalues are found."""
LOWEST = 10

MATRICES: Mapping[str, Definition] = {
    "symmetric": Definition(
        "Diplacian, symmetric part",
        "Chung's normalised Laplacian. Its second eigenvalue is the algebraic connectivity.",
        "(Γ + Γᵀ)/2",
    ),
    "skew": Definition(
        "Diplacian, skew part", "What direction adds. It is zero for a reversible walk.", "(Γ − Γᵀ)/2"
    ),
    "diplacian": Definition("Diplacian", "The normalised Laplacian of a digraph.", "Γ = Π^½ (I − P) Π^−½"),
    "chung": Definition("Chung's Laplacian", "The walk's flows, both ways averaged.", "Π − (ΠP + PᵀΠ)/2"),
    "combinatorial": Definition("Combinatorial Laplacian", "Out-strengths less the weights.", "D − A"),
    "normalized": Definition("Normalised Laplacian", "The same, scaled by strength.", "I − D^−½ A D^−½"),
    "transition": Definition(
        "Transition matrix", "The chance of each step.", "P = α(D⁺A + a1ᵀ/n) + (1 − α)11ᵀ/n"
    ),
}


@dataclass(frozen=True, eq=False)
class SplitMatrix:
    """The matrix ``sparse_part + left @ right.T``. Teleporting fills every entry, but has rank 1 or 2."""

    sparse_part: Sparse
    left: Floats
    right: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> "SplitMatrix":
        """A matrix that is all sparse."""
        return cls(matrix, *np.empty((2, matrix.shape[0], 0)))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.left)

    def toarray(self) -> Floats:
        """The whole matrix, dense."""
        return self.sparse_part.toarray() + self.left @ self.right.T

    def cell_means(self, cells: Ints) -> Floats:
        """The mean entry between each two cells, where `cells` gives each node's."""
        shares = sparse.csr_array((1 / np.bincount(cells)[cells], (cells, np.arange(self.size))))
        within = (shares @ self.sparse_part @ shares.T).toarray()
        return within + (shares @ self.left) @ (shares @ self.right).T

    def with_transpose(self, sign: int) -> "SplitMatrix":
        """(M + sign·Mᵀ)/2."""
        return SplitMatrix(
            sparse.csr_array(self.sparse_part + sign * self.sparse_part.T) / 2,
            np.hstack([self.left, sign * self.right]) / 2,
            np.hstack([self.right, self.left]),
        )


@dataclass(frozen=True, eq=False)
class Spectrum:
    """One of a network's matrices, with its eigenvalues.

    `matrix` is the `SplitMatrix` of this `kind`, whose rows have these `labels`. `eigenvalues` ascend by real
    part. Above 2,000 nodes they are the lowest few, or none, and the `notes` say so.
    """

    kind: str
    matrix: SplitMatrix
    eigenvalues: Numbers
    labels: tuple[str, ...]
    notes: tuple[str, ...]


def laplacian_spectrum(
    network: NetworkLike,
    kind: str = "symmetric",
    *,
    alpha: float = IndexParameters.alpha,
    binary: bool = False,
) -> Spectrum:
    """One of the SPARK paper's Laplacians, or the walk's own matrix, with its eigenvalues.

    `network` is a `Network`, a NetworkX graph or a square matrix. `kind` is "combinatorial", "normalized",
    "chung", "diplacian", the Diplacian's "symmetric" or "skew" part, or "transition". `alpha` and `binary`
    are as for `spark_indices`. Returns a `Spectrum`.

    >>> laplacian_spectrum(np.ones((3, 3)), "combinatorial").eigenvalues[1:].round(9).tolist()
    [3.0, 3.0]
    """
    if kind not in MATRICES:
        raise UserError(f"There is no matrix “{kind}”. Choose from {', '.join(MATRICES)}.")
    network = as_network(network)
    walk = walk_on(network, IndexParameters(alpha, binary))
    matrix = _matrix(walk, kind)
    report("Finding the eigenvalues")
    notes = []
    if walk.size <= LARGEST_WHOLE:
        values = _whole_spectrum(walk, matrix, kind)
    elif kind in ("combinatorial", "normalized"):
        values = lowest_eigenvalues(matrix.sparse_part, LOWEST, symmetric=not network.directed)
        notes.append(f"Above {LARGEST_WHOLE:,} nodes, only the lowest eigenvalues are found.")
    else:
        values = np.array([0, walk.fiedler.value] if kind == "symmetric" else [])
        found = "only its lowest two eigenvalues are" if values.size else "its eigenvalues are not"
        notes.append(
            f"This matrix is dense, so above {LARGEST_WHOLE:,} nodes {found} found. "
            f"The combinatorial and normalised Laplacians give their lowest {LOWEST}."
        )
    return Spectrum(kind, matrix, values, network.labels, tuple(notes))


def _matrix(walk: Walk, kind: str) -> SplitMatrix:
    if kind in ("combinatorial", "normalized"):
        build = laplacian if kind == "combinatorial" else normalized_laplacian
        return SplitMatrix.of(build(walk.adjacency))
    ones, steps = np.ones(walk.size), walk.alpha * walk.along_edges
    if kind == "transition":
        return SplitMatrix(steps, walk.jump[:, None], ones[:, None])
    root = np.sqrt(walk.stationary)
    rows, columns = (walk.stationary, ones) if kind == "chung" else (root, 1 / root)
    scaled = SplitMatrix(
        rescaled(sparse.eye_array(walk.size, format="csr") - steps, rows, columns),
        -(rows * walk.jump)[:, None],
        columns[:, None],
    )
    return scaled if kind == "diplacian" else scaled.with_transpose(-1 if kind == "skew" else 1)


def _whole_spectrum(walk: Walk, matrix: SplitMatrix, kind: str) -> Numbers:
    if kind not in ("transition", "diplacian"):
        return all_eigenvalues(matrix.toarray())
    # Teleporting scales every eigenvalue but one 1 by α. Without it, the components can be taken apart.
    values = walk.alpha * all_eigenvalues(walk.along_edges.toarray() + walk.dangling[:, None] / walk.size)
    values[-1] = 1
    return values if kind == "transition" else 1 - values[::-1].conj()
