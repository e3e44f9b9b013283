"""CDI and the SPARK indices beside stock solvers. Both sides may use every core."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis import Network, generate, read_network, spark_indices, workers
from analysis.communities.cdi import communities_on
from analysis.papers.spark_examples import StudyParameters, example_1
from analysis.spectra.axes import Matrix, eigenvector_axes
from analysis.spectra.laplacians import laplacian, normalized_laplacian
from analysis.spectra.walk import Walk
from benchmarks.measuring import Work, compare, measure, run_parts, timed

STOCK_PAIRS = 5
"""What a stock solver must be asked for to be sure of three axes, as two may be complex pairs."""


def _network(kind: str, nodes: int) -> Network:
    if kind == "stroke":
        return read_network(Path(os.environ["EIGENSCOPE_TEST_DATA"]) / "brain/stroke.trk.gz", voxel_size=1)
    if kind == "undirected":
        directed = generate("knnr", nodes=nodes).adjacency
        return Network.from_matrix((directed + directed.T).sign())
    return generate(kind, nodes=nodes)


def _cdi(kind: str, nodes: int, count: int = 3, matrix: Matrix = "laplacian") -> Work:
    network = _network(kind, nodes)

    def work() -> str:
        solving, axes = timed(lambda: eigenvector_axes(network, matrix, count))
        assigning, result = timed(lambda: communities_on(network, axes, count))
        return (
            f"{network.node_count:,} nodes, {result.count:,} communities, residual "
            f"{axes.residuals.max():.0e}, assignment {assigning / solving:.2f} of the eigensolve"
        )

    return work


def _stock(kind: str, nodes: int, settings: dict[str, Any]) -> Work:
    matrix = laplacian(_network(kind, nodes).adjacency).T.tocsr()
    return lambda: linalg.eigs(matrix, STOCK_PAIRS, rng=0, **settings)


def _dense_eig(nodes: int) -> Work:
    matrix = laplacian(_network("flock", nodes).adjacency).T.toarray()
    return lambda: np.linalg.eig(matrix)


def _stock_eigsh() -> Work:
    matrix = _network("stroke", 0).adjacency
    return lambda: linalg.eigsh(matrix, 10, which="LA", rng=0)


def small_flock() -> None:
    dense = measure(_dense_eig, 1200, repeats=3)
    compare("CDI, 1,200 birds", measure(_cdi, "flock", 1200, repeats=3), {"numpy.linalg.eig": dense})


def large_flocks() -> None:
    ours = measure(_cdi, "flock", 100_000)
    stock = {
        "eigs(sigma=-1e-4)": {"sigma": -1e-4},
        'eigs(which="SR")': {"which": "SR"},
        'eigs(which="SR", ncv=40, tol=1e-10)': {"which": "SR", "ncv": 40, "tol": 1e-10},
    }
    compare(
        "CDI, 100,000 birds",
        ours,
        {name: measure(_stock, "flock", 100_000, how) for name, how in stock.items()},
    )
    million = measure(_cdi, "flock", 1_000_000)
    compare("CDI, 1,000,000 birds", million, {})
    print(f"  {million.seconds / ours.seconds:.3g} times as long as 100,000")


def random_digraph() -> None:
    ours = measure(_cdi, "random", 100_000)
    stock = measure(_stock, "random", 100_000, {"which": "SR"}, limit=1.5 * ours.seconds + 5)
    compare("CDI, random digraph, 100,000 nodes", ours, {'eigs(which="SR")': stock})


def stroke() -> None:
    if "EIGENSCOPE_TEST_DATA" not in os.environ:
        return print("CDI, stroke.trk.gz: skipped, as EIGENSCOPE_TEST_DATA is not set")
    ours = measure(_cdi, "stroke", 0, 10, "adjacency", repeats=2)
    return compare(
        "CDI, stroke.trk.gz at 1 mm, 10 eigenvectors", ours, {"eigsh": measure(_stock_eigsh, repeats=2)}
    )


def _indices(kind: str, nodes: int) -> Work:
    network = _network(kind, nodes)
    return lambda: f"spectral gap {spark_indices(network)['spectral_gap']:.6f}"


def _dense_indices(kind: str, nodes: int) -> Work:
    adjacency = _network(kind, nodes).adjacency
    walk, symmetric = (
        Walk(adjacency, 0.95).expect(np.eye(nodes)),
        laplacian(adjacency + adjacency.T).toarray(),
    )
    return lambda: (np.linalg.eig(walk), np.linalg.eigh(symmetric))


def indices() -> None:
    for kind in ("random", "knnr"):
        dense = {"dense eig and eigh": measure(_dense_indices, kind, 2000)}
        compare(f"All SPARK indices, {kind}, 2,000 nodes", measure(_indices, kind, 2000, repeats=3), dense)


def million_indices() -> None:
    for kind in ("flock", "random"):
        compare(f"All SPARK indices, {kind}, 1,000,000 nodes", measure(_indices, kind, 1_000_000), {})


def _residual(matrix: Any, vector: Any) -> str:
    vector = vector / np.linalg.norm(vector)
    image = matrix @ vector
    return f"residual {np.linalg.norm(image - (vector @ image) * vector) / 2:.0e}"


def _fiedler(library: str) -> Work:
    """The others solve the normalised Laplacian, without teleporting, each to its tightest tolerance."""
    adjacency = _network("undirected", 100_000).adjacency
    normalized, root = normalized_laplacian(adjacency), np.sqrt(adjacency.sum(axis=1))
    if library == "scikit-learn":
        from sklearn.manifold import spectral_embedding

        return lambda: _residual(
            normalized, root * spectral_embedding(adjacency, n_components=1, random_state=0)[:, 0]
        )
    if library == "scikit-network":
        from sknetwork.embedding import Spectral

        spectral = Spectral(1, regularization=0, normalized=False)
        return lambda: _residual(
            normalized, root * spectral.fit_transform(sparse.csr_matrix(adjacency))[:, 0]
        )

    def ours() -> str:
        walk = Walk(adjacency, 0.95)
        vector, scale = walk.fiedler.vector, np.sqrt(walk.stationary)
        diplacian = linalg.LinearOperator(
            adjacency.shape, lambda x: x - (scale * walk.expect(x / scale) + walk.step(x * scale) / scale) / 2
        )
        return _residual(diplacian, vector)

    return ours


def fiedler() -> None:
    others = {
        library: measure(_fiedler, library, limit=120) for library in ("scikit-learn", "scikit-network")
    }
    compare("Fiedler vector, undirected k-NNR, 100,000 nodes", measure(_fiedler, "ours"), others)


def _example_1(processes: int) -> Work:
    def work() -> None:
        if processes == 1:
            example_1(StudyParameters())
            return
        with workers(processes=processes):
            example_1(StudyParameters())

    return work


def two_cores() -> None:
    one = {"one process": measure(_example_1, 1, repeats=2)}
    compare(
        "Example 1's 1,800 networks on two cores, with starting the workers",
        measure(_example_1, 2, repeats=2),
        one,
    )


def main() -> None:
    parts = (small_flock, large_flocks, random_digraph, stroke, indices, fiedler, two_cores, million_indices)
    run_parts({part.__name__: part for part in parts})


if __name__ == "__main__":
    main()
