"""Sequential quadratic programming on the rate, as the CDI paper's optimisers use it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from analysis.communities.modularity import membership
from analysis.core.arrays import Floats
from analysis.spectra.perron import BlockLaplacian

Family = Callable[[Floats], tuple[Floats, Any]]
"""From variables to an allocation and its Jacobian, which has one row a node."""

MOST_BLOCKS = 60
VECTOR_TOLERANCE = 1e-5


class RateMaximiser:
    """Maximises t with every block's eigenvalue at least t: the rate itself has a kink where blocks tie."""

    def __init__(self, laplacian: BlockLaplacian) -> None:
        self.laplacian = laplacian
        blocks = laplacian.blocks
        unaided = laplacian.lowest(np.zeros(laplacian.size)).values
        # No rate is above 1 / (closed groups), so a block that is faster unaided never binds.
        binding = np.flatnonzero(unaided < 1 / blocks.closed.sum())
        self.watched = binding[np.argsort(unaided[binding], kind="stable")]
        self.watched = self.watched[: blocks.closed.sum() + MOST_BLOCKS]
        self.members = membership(blocks.of_node).T.tocsr()[self.watched]

    def rate(self, shares: Floats) -> float:
        return self.laplacian.least(shares, VECTOR_TOLERANCE)

    def maximise(
        self,
        family: Family,
        start: Floats,
        bounds: Sequence[tuple[float, float]],
        *,
        tolerance: float,
        sums_to_one: bool = False,
    ) -> tuple[Floats, float]:
        """The best variables that were tried, and their rate."""
        from scipy.optimize import minimize

        best, best_rate = start, -1.0
        latest: dict[bytes, tuple[Floats, Floats]] = {}

        def blocks_at(variables: Floats) -> tuple[Floats, Floats]:
            nonlocal best, best_rate, latest
            if variables.tobytes() not in latest:
                shares, jacobian = family(variables.clip(*np.transpose(bounds)))
                found = self.laplacian.lowest(shares, VECTOR_TOLERANCE)
                slopes = (self.members * found.gradient) @ jacobian
                latest = {
                    variables.tobytes(): (found.values[self.watched], sparse.csr_array(slopes).toarray())
                }
                if abs(shares.sum() - 1) < 1e-9 and found.values.min() > best_rate:
                    best, best_rate = variables.clip(*np.transpose(bounds)), float(found.values.min())
            return latest[variables.tobytes()]

        lowest = blocks_at(start)[0].min()
        unit = max(lowest, 1 / self.laplacian.size)
        last = np.eye(1, start.size + 1, start.size)[0]
        ones = np.ones((self.watched.size, 1))
        constraints: list[Any] = [
            {
                "type": "ineq",
                "fun": lambda point: blocks_at(point[:-1])[0] / unit - point[-1],
                "jac": lambda point: np.hstack([blocks_at(point[:-1])[1] / unit, -ones]),
            }
        ]
        if sums_to_one:
            constraints.append({"type": "eq", "fun": lambda p: p[:-1].sum() - 1, "jac": lambda _: 1 - last})
        minimize(
            lambda point: (-point[-1], -last),
            np.append(start, lowest / unit),
            method="SLSQP",
            jac=True,
            bounds=[*bounds, (0, None)],
            constraints=constraints,
            options={"ftol": tolerance, "maxiter": 200},
        )
        return best, best_rate


def general_optimum(laplacian: BlockLaplacian) -> Floats:
    """The paper's yardstick: every node's share is a variable, starting from equal shares."""
    size = laplacian.size
    identity = sparse.eye_array(size, format="csr")
    shares = RateMaximiser(laplacian).maximise(
        lambda variables: (variables, identity),
        np.full(size, 1 / size),
        [(0, 1)] * size,
        tolerance=1e-7,
        sums_to_one=True,
    )[0]
    return shares / shares.sum()
