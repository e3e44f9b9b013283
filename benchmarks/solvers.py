"""CDI and the SPARK indices beside stock solvers. Both sides may use every core."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis import Network, find_communities, generate, read_network, spark_indices, workers, write_network
from analysis.communities.cdi import communities_on
from analysis.papers.spark_examples import StudyParameters, example_1
from analysis.spectra.axes import Matrix, eigenvector_axes
from analysis.spectra.laplacians import laplacian, normalized_laplacian
from analysis.spectra.walk import Walk
from benchmarks.measuring import Work, compare, measure, real_data, run_parts, timed
from benchmarks.serving import APP

STOCK_PAIRS = 5
"""What a stock solver must be asked for to be sure of three axes, as two may be complex pairs."""
STOCK_SCRIPT = f"""import sys, scipy.sparse as sparse, scipy.sparse.linalg as linalg
print(linalg.eigs(sparse.load_npz(sys.argv[1]), {STOCK_PAIRS}, which="SR", ncv=40, tol=1e-10, rng=0)[0])"""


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


def _stock(kind: str, nodes: int) -> Work:
    matrix = laplacian(_network(kind, nodes).adjacency).T.tocsr()
    return lambda: linalg.eigs(matrix, STOCK_PAIRS, which="SR", ncv=40, tol=1e-10, rng=0)


def _dense_eig(nodes: int) -> Work:
    matrix = laplacian(_network("flock", nodes).adjacency).T.toarray()
    return lambda: np.linalg.eig(matrix)


def _stock_eigsh() -> Work:
    matrix = _network("stroke", 0).adjacency
    return lambda: linalg.eigsh(matrix, 10, which="LA", rng=0)


def small_flock() -> None:
    dense = measure(_dense_eig, 1200, repeats=3)
    compare("CDI, 1,200 birds", measure(_cdi, "flock", 1200, repeats=3), {"numpy.linalg.eig": dense})


def _command(ours: bool, folder: str) -> Work:
    """Each side starts Python and reads the flock from a file of its own kind."""
    flock, file = _network("flock", 100_000), str(Path(folder) / "flock.npz")
    if ours:
        write_network(flock, file)
    else:
        sparse.save_npz(file, laplacian(flock.adjacency).T.tocsr(), compressed=False)
    arguments = [str(APP), "communities", file] if ours else ["-c", STOCK_SCRIPT, file]
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def large_flocks() -> None:
    name = 'eigs(which="SR", ncv=40, tol=1e-10)'
    ours = measure(_cdi, "flock", 100_000, repeats=3)
    compare("CDI, 100,000 birds", ours, {name: measure(_stock, "flock", 100_000, repeats=2)})
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        script = {f"A script with {name}": measure(_command, False, second, repeats=2)}
        compare("The same by the command", measure(_command, True, first, repeats=3), script)
    million = measure(_cdi, "flock", 1_000_000)
    compare("CDI, 1,000,000 birds", million, {})
    print(f"  {million.seconds / ours.seconds:.3g} times as long as 100,000")


def random_digraph() -> None:
    stock = {"eigs, tuned alike": measure(_stock, "random", 10_000)}
    compare("CDI, random digraph, 10,000 nodes", measure(_cdi, "random", 10_000), stock)


def _planted(nodes: int, ours: bool) -> Work:
    """Ten edges a node in 100 groups. Three in ten go anywhere, and the rest stay in their group."""
    import igraph

    rng = np.random.default_rng(0)
    sources, anywhere = rng.integers(0, nodes, (2, 10 * nodes))
    targets = np.where(rng.random(10 * nodes) < 0.3, anywhere, anywhere - anywhere % 100 + sources % 100)
    network = Network.from_edges(sources, targets, nodes=nodes, directed=False)
    if ours:
        return lambda: f"{find_communities(network, 'aligned').count} communities"
    random.seed(0)  # igraph draws from Python's generator
    *ends, weights = network.edges()
    leiden = igraph.Graph(nodes, np.column_stack(ends)).community_leiden
    return lambda: f"{len(leiden('modularity', weights, n_iterations=-1))} communities"


def aligned() -> None:
    leiden = {"igraph's Leiden, to convergence": measure(_planted, 100_000, False, repeats=2)}
    compare("Aligned, 100,000 nodes", measure(_planted, 100_000, True, repeats=2), leiden)
    compare("Aligned, 1,000,000 nodes", measure(_planted, 1_000_000, True), {})


def stroke() -> None:
    if real_data():
        ours, stock = measure(_cdi, "stroke", 0, 10, "adjacency", repeats=2), measure(_stock_eigsh, repeats=2)
        compare("CDI, stroke.trk.gz at 1 mm, 10 eigenvectors", ours, {"eigsh": stock})


def _indices(kind: str, nodes: int, gap: bool = True) -> Work:
    network = _network(kind, nodes)
    return lambda: spark_indices(network, gap=gap)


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


def large_indices() -> None:
    for kind, nodes in (("flock", 1_000_000), ("random", 100_000)):
        compare(f"All SPARK indices, {kind}, {nodes:,} nodes", measure(_indices, kind, nodes), {})
    compare("All but the gap, random, 1,000,000 nodes", measure(_indices, "random", 1_000_000, False), {})


def _residual(matrix: Any, vector: Any) -> str:
    vector = vector / np.linalg.norm(vector)
    image = matrix @ vector
    return f"residual {np.linalg.norm(image - (vector @ image) * vector) / 2:.0e}"


def _fiedler(library: str) -> Work:
    """scikit-learn solves the normalised Laplacian, without teleporting, by shift and invert."""
    adjacency = _network("undirected", 100_000).adjacency
    normalized, root = normalized_laplacian(adjacency), np.sqrt(adjacency.sum(axis=1))
    if library == "scikit-learn":
        from sklearn.manifold import spectral_embedding

        return lambda: _residual(
            normalized, root * spectral_embedding(adjacency, n_components=1, random_state=0)[:, 0]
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
    others = {"scikit-learn": measure(_fiedler, "scikit-learn")}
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
    parts = (small_flock, large_flocks, random_digraph, stroke, aligned, indices, fiedler, two_cores)
    run_parts({part.__name__: part for part in (*parts, large_indices)})


if __name__ == "__main__":
    main()
