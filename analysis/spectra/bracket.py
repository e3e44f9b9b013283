"""The lowest eigenvalue of one strong component whose LU factors would be dense, bracketed by iteration.

The matrix is known by its `links` and its `row_sums`, never by its diagonal, in which a weight of 1e12
would swallow a row sum of 1e-5. For x = exp(u), the ratio (Mx)ᵢ/xᵢ is row_sumsᵢ − Σ linksᵢⱼ·expm1(uⱼ − uᵢ).
"""

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Floats, Sparse
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.laplacians import rescaled
from analysis.spectra.linear import factorise
from analysis.spectra.spanning_tree import tree_of_clusters
from analysis.spectra.structure import entry_rows

MOST_ROUNDS = 100
PATIENCE = 25
ROUNDING = 1e-14


class Bracket:
    """Noda's iteration in logs. Its steps are rough, but any positive vector gives a true bracket."""

    def __init__(self, links: Sparse) -> None:
        self.links, self.rows, self.size = links, entry_rows(links), links.shape[0]
        ties = links + links.T
        scale = 1 / np.sqrt(ties.sum(axis=1))
        self.tree = tree_of_clusters(rescaled(ties, scale, scale))

    def lowest(self, row_sums: Floats, logs: Floats, accuracy: float) -> tuple[float, Floats]:
        """The eigenvalue, to this relative `accuracy`, and the logs of its vector. It starts from `logs`."""
        rows, columns, weights = self.rows, self.links.indices, self.links.data
        # Across a heavy edge, u differs by less than its own rounding, so a second array holds the rest.
        fine, low, high = np.zeros(self.size), float(row_sums.min()), float(row_sums.max())
        narrowest, waited = np.inf, 0
        for count in range(MOST_ROUNDS):
            rises = ((logs[columns] - logs[rows]) + (fine[columns] - fine[rows])).clip(max=300)
            pulls = weights * np.expm1(rises)
            ratios = row_sums - np.bincount(rows, pulls, self.size)
            terms = np.abs(row_sums) + np.bincount(rows, np.abs(pulls), self.size)
            least, most = (ratios + ROUNDING * terms).min(), (ratios - ROUNDING * terms).max()
            if not count and logs.any() and not most - least <= high - low:
                return self.lowest(row_sums, np.zeros(self.size), accuracy)  # a constant is the better start
            low, high = max(low, least), min(high, most)
            if most - least <= accuracy * abs(high):
                return (low + high) / 2, logs - logs.max()
            narrowest, waited = (most - least, 0) if most - least < narrowest / 2 else (narrowest, waited + 1)
            if waited > PATIENCE or not 0 <= most - least < 1e100:
                break
            excess = np.where(np.abs(ratios - low) > ROUNDING * terms, ratios - low, 0)
            units = terms + min(abs(high), np.median(weights)) + 1e-150
            fine += self._step(weights * np.exp(rises), excess + accuracy * abs(low) / 10, units)
            logs, fine = _two_sum(logs, fine)
        raise NoConvergence

    def _step(self, weights: Floats, excess: Floats, units: Floats) -> Floats:
        """log z, where Bz is constant and B has these `weights` and the row sums `excess`.

        In the limit B is singular and z constant, so this solves for z − 1, with B lifted by a term of rank
        one. Each row's residual is measured in its own `units`.
        """
        rows, columns = self.rows, self.links.indices
        strengths = np.bincount(rows, weights, self.size)
        kept = sparse.csr_array((weights, columns, self.links.indptr), self.links.shape).multiply(self.tree)
        try:
            tree = factorise(sparse.diags_array(strengths * (1 + ROUNDING) + excess, format="csr") - kept)
        except np.linalg.LinAlgError:
            raise NoConvergence from None
        response = np.abs(tree.solve(np.ones(self.size)))
        lift = max(1 / response.mean(), np.median(strengths))

        def product(y: Floats) -> Floats:
            pulls = np.bincount(rows, weights * (y[rows] - y[columns]), self.size)
            return (excess * y + pulls + lift * y.mean()) / units

        def rough(values: Floats) -> Floats:
            solved = tree.solve(values * units)
            return solved - response * (solved.mean() / (1 / lift + response.mean()))

        operator, inverse = (linalg.LinearOperator(kept.shape, one, dtype=float) for one in (product, rough))
        with np.errstate(all="ignore"):
            change = linalg.gcrotmk(operator, -excess / units, M=inverse, rtol=1e-7, maxiter=10)[0].clip(-1)
        if not np.isfinite(change).all():
            raise NoConvergence
        # Keeping a little of the old vector hides the solve's error in the entries that shrink most.
        return np.log1p(change * (1 - 1e-4))


def _two_sum(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The rounded sum and its exact error (Knuth)."""
    total = first + second
    part = total - first
    return total, (first - (total - part)) + (second - part)
