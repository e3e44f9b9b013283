"""The hard families of networks: how our time grows with size, and the quickest stock solver that is right.

Name families to run only those.
"""

import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg
from threadpoolctl import threadpool_limits

from analysis import Network, allocate, cdi, find_communities, spark_indices
from analysis.spectra.laplacians import laplacian, rescaled, transition_matrix
from benchmarks.measuring import Measurement, Work, measure, run_parts
from tests import hard_networks as hard

SMALL, LARGE = 2_000, 20_000
ALPHA = 0.95
FAMILIES: dict[str, Callable[[int], Any]] = {
    "flock_with_ring": lambda size: hard.flock_with_ring(size - 60),
    "mill_and_swarm": hard.mill_and_swarm,
    "mill": hard.mill,
    "barely_linked": hard.barely_linked,
    "faint_flock": hard.faint_flock,
    "hubs": hard.hubs,
    "weighted_hubs": partial(hard.hubs, weighted=True),
    "directed_hubs": hard.directed_hubs,
    "weighted_directed_hubs": partial(hard.directed_hubs, weighted=True),
    "path": hard.path,
    "fragments": hard.fragments,
    "grid": lambda size: hard.grid(round(size**0.5)),
}


def _text(*numbers: Any) -> str:
    return " ".join(f"{number:.12g}" for number in numbers)


def _indices(network: Network) -> str:
    found = spark_indices(network)
    return _text(found["algebraic_connectivity"], found["spectral_gap"])


OURS: dict[str, Callable[[Network], Any]] = {
    "communities": find_communities,
    "cdi": lambda network: _text(*cdi(network, 3, "laplacian").axes.eigenvalues.real),
    "indices": _indices,
    "optimum": lambda network: _text(allocate(network).rate),
}


def _is_symmetric(matrix: Any) -> bool:
    return not (matrix != matrix.T).nnz


def _stock_axes(adjacency: Any, way: str, pairs: int) -> str:
    """The three lowest real parts. As in CDI, a conjugate pair counts once, and so do all the zeros."""
    matrix = laplacian(adjacency).T.tocsr()
    unit, is_symmetric = np.median(matrix.diagonal()) or 1.0, _is_symmetric(matrix)
    solve = partial(linalg.eigsh if is_symmetric else linalg.eigs, matrix, pairs, tol=1e-10, rng=0)
    if way == "products":
        values = solve(which="SA" if is_symmetric else "SR", ncv=max(40, 3 * pairs))[0]
    elif way == "shift-invert":
        values = solve(sigma=-1e-5 * unit)[0]
    elif is_symmetric:
        start = np.random.default_rng(0).standard_normal((matrix.shape[0], pairs))
        jacobi = sparse.diags_array(1 / matrix.diagonal().clip(unit / 100))
        values = linalg.lobpcg(matrix, start, M=jacobi, largest=False, tol=1e-7, maxiter=10_000)[0]
    else:
        return ""
    lowest = np.sort(values[values.imag >= 0].real)
    return _text(0, *lowest[lowest > 1e-13 * unit][:2])


def _stock_indices(adjacency: Any, pairs: int) -> str:
    """The walk as an operator: power steps for π, Lanczos for the Fiedler value and Arnoldi for |λ₂|."""
    size, forth = adjacency.shape[0], ALPHA * transition_matrix(adjacency)
    back, jump = forth.T.tocsr(), (1 - forth.sum(axis=1)) / size
    stationary, before = np.full(size, 1 / size), np.zeros(size)
    while np.abs(stationary - before).sum() > 1e-13:
        before, stationary = stationary, back @ stationary + jump @ stationary
    root = np.sqrt(stationary)
    links = rescaled(forth, root / 2, 1 / root)
    links, out, into = (links + links.T).tocsr(), root * jump / 2, 1 / root
    operator = partial(linalg.LinearOperator, (size, size), dtype=float)
    settings: dict[str, Any] = {"ncv": max(40, 3 * pairs), "tol": 1e-10, "rng": 0}
    symmetric = operator(lambda x: links @ x + out * (into @ x) + into * (out @ x))
    fiedler = 1 - linalg.eigsh(symmetric, 2, which="LA", **settings)[0].min()
    moduli = np.sort(np.abs(linalg.eigs(operator(lambda x: back @ x + jump @ x), pairs, **settings)[0]))
    return _text(fiedler, 1 - moduli[-2])


def _stock_optimum(adjacency: Any) -> str:
    """As a convex programme: the rate is at least r if (L + C)x ≥ rx for some x = exp(u)."""
    import cvxpy

    size, edges = adjacency.shape[0], adjacency.tocoo()
    shares, logs, rate = cvxpy.Variable(size, nonneg=True), cvxpy.Variable(size), cvxpy.Variable()
    by_source = sparse.csr_array((edges.data, (edges.row, np.arange(edges.nnz))), (size, edges.nnz))
    pulls = by_source @ cvxpy.exp(logs[edges.col] - logs[edges.row]) - adjacency.sum(axis=1)
    problem = cvxpy.Problem(cvxpy.Maximize(size * rate), [cvxpy.sum(shares) == 1, shares - pulls >= rate])
    return _text(problem.solve(cvxpy.CLARABEL) / size)


STOCK: dict[str, dict[str, Callable[[Any], str]]] = {
    "cdi": {
        f"{way}, {pairs} pairs": partial(_stock_axes, way=way, pairs=pairs)
        for pairs in (5, 20)
        for way in ("products", "lobpcg", "shift-invert")
    },
    "indices": {f"ARPACK, {pairs} pairs": partial(_stock_indices, pairs=pairs) for pairs in (2, 10)},
    "optimum": {"CVXPY with Clarabel": _stock_optimum},
}


def _ours(family: str, size: int, work: str) -> Work:
    OURS[work](Network.from_matrix(FAMILIES[family](400)))  # loads the libraries
    adjacency = FAMILIES[family](size)
    return lambda: OURS[work](Network.from_matrix(adjacency))


def _stock(family: str, size: int, work: str, name: str) -> Work:
    adjacency = FAMILIES[family](size)
    warnings.simplefilter("ignore")
    if work == "optimum":
        import_module("cvxpy")
    threadpool_limits(1, "blas")  # they are all quicker for it

    def attempt() -> str:
        try:
            return STOCK[work][name](adjacency)
        except Exception:  # each solver fails in its own way
            return ""

    return attempt


def _best_stock(family: str, size: int, work: str, ours: Measurement) -> str:
    """Right means within 1e-3 of our values. Each solver gets only as long as the best so far took."""
    expected, best, limit = np.array(ours.result.split(), dtype=float), "", max(5, 10 * ours.seconds)
    for name in STOCK[work]:
        stock = measure(_stock, family, size, work, name, limit=limit)
        found = np.array(stock.result.split(), dtype=float)
        if found.shape == expected.shape and np.allclose(found, expected, rtol=1e-3, atol=0):
            limit = stock.seconds
            best = f"; at {size:,}, {name} takes {limit:.3g} s, {limit / ours.seconds:.3g} times ours"
    return best


def _family(family: str) -> None:
    """A stock solver is compared at the larger size at which it is right within 5 s, or ten times ours."""
    for work in OURS:
        ours = {size: measure(_ours, family, size, work, repeats=2) for size in (SMALL, LARGE)}
        small, large = ours[SMALL].seconds, ours[LARGE].seconds
        sizes = () if work not in STOCK else (SMALL,) if work == "optimum" else (LARGE, SMALL)
        stock = next(filter(None, (_best_stock(family, size, work, ours[size]) for size in sizes)), "")
        print(
            f"{family}, {work}: {small:.3g} and {large:.3g} s, {large / small:.3g} times{stock}", flush=True
        )


if __name__ == "__main__":
    run_parts({family: partial(_family, family) for family in FAMILIES})
