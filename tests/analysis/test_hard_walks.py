"""The walk's eigenvalues on hard networks, against dense solvers and closed forms."""

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from analysis import Network, generate, read_network, spark_indices
from analysis.core.network import as_network
from analysis.spectra import fiedler, lowest, modulus, multigrid
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.walk import Walk
from tests import hard_networks as hard
from tests.oracles import dense_walk

ALPHA = 0.95


@pytest.fixture(autouse=True)
def no_dense_fallback(monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", lowest.LARGEST_DENSE)
    monkeypatch.setattr(modulus, "LARGEST_DENSE_FALLBACK", lowest.LARGEST_DENSE)


def walk_of(matrix):
    return Walk(as_network(matrix).adjacency, ALPHA)


def ring(size, steps):
    return sparse.csr_array(sum(np.roll(np.eye(size), step, axis=1) for step in steps))


def joined(*parts):
    """Each part's first node is linked both ways to the next part's."""
    matrix, starts = sparse.block_diag(parts).tolil(), np.cumsum([0, *(part.shape[0] for part in parts)])
    matrix[starts[:-2], starts[1:-1]] = matrix[starts[1:-1], starts[:-2]] = 1
    return matrix


def with_triangle(matrix):
    matrix = matrix.tolil()
    matrix[0, 2] = matrix[2, 0] = 1
    return matrix


def dense_modulus(walk):
    return np.sort(np.abs(linalg.eigvals(dense_walk(walk.adjacency, ALPHA))))[-2]


def assert_fiedler_is_dense(walk):
    step = dense_walk(walk.adjacency, ALPHA)
    root = np.sqrt(linalg.solve((np.eye(walk.size) - step + 1).T, np.ones(walk.size)))
    diplacian = root[:, None] * (np.eye(walk.size) - step) / root
    symmetric, found = (diplacian + diplacian.T) / 2, walk.fiedler
    values = linalg.eigvalsh(symmetric)
    assert found.value == pytest.approx(values[1], abs=1e-11)
    assert found.repeated == (values[2] - values[1] < 1e-10)
    np.testing.assert_allclose(symmetric @ found.vector, values[1] * found.vector, atol=1e-9)


CASES = {
    "flock with ring": lambda: hard.flock_with_ring(300, 60, seed=2),
    "mill and swarm": lambda: hard.mill_and_swarm(400, seed=2),
    "mill": lambda: hard.mill(400, seed=1),
    "barely linked": lambda: hard.barely_linked(320, seed=2),
    "faint flock": lambda: hard.faint_flock(300, 1e-12, seed=1),
    "hubs": lambda: hard.hubs(400, seed=1, weighted=True),
    "directed hubs": lambda: hard.directed_hubs(400, seed=1, weighted=True),
    "path": lambda: hard.path(700),
    "fragments": lambda: hard.fragments(700, seed=1),
    "grid": lambda: hard.grid(18),
    "nearly bipartite grid": lambda: with_triangle(hard.grid(18)),
    "swarm, mill and ring": lambda: joined(hard.faint_flock(150, 1), hard.mill(200), ring(45, [1, 2, -1])),
}


@pytest.mark.parametrize("name", CASES)
def test_hard_networks_match_dense_solvers(name):
    walk = walk_of(CASES[name]())
    assert_fiedler_is_dense(walk)
    assert walk.second_modulus == pytest.approx(dense_modulus(walk), abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_rotating_and_oscillating_modes_are_not_skipped_on_a_mesh(seed, monkeypatch):
    """A ring of odd steps is all but periodic, so its slow modes lie near −1."""
    monkeypatch.setattr(modulus, "SMALLEST_MESH", 100)
    steps = [[1, 2, -1], [1, 3], [1, 2], [1, 4, -2]][seed % 4]
    walk = walk_of(joined(hard.mill(220, seed), ring(60 + 12 * seed, steps), hard.hubs(20, seed)))
    assert walk.second_modulus == pytest.approx(dense_modulus(walk), abs=1e-9)


@pytest.mark.parametrize("steps", [[1, 2, -1], [1, -1], [1, 3, 5, 7] * 50 + [2]])
def test_second_modulus_of_a_large_circulant(steps):
    size, nodes = 2_101, np.arange(2_101).repeat(len(steps))
    network = Network.from_edges(nodes, (nodes + np.tile(steps, size)) % size)
    moduli = np.abs(np.exp(2j * np.pi / size * np.outer(np.arange(1, size), steps)).mean(axis=1))
    assert walk_of(network).second_modulus == pytest.approx(ALPHA * moduli.max(), abs=1e-10)


def drifting(size, forward):
    """A path that is walked `forward` with this chance, with one odd cycle at its far end."""
    matrix = np.diag(np.full(size - 1, forward), 1) + np.diag(np.full(size - 1, 1 - forward), -1)
    matrix[-1, -3] = 0.3
    return matrix


@pytest.mark.parametrize("size, forward", [(110, 0.7), (200, 0.6), (200, 0.9), (250, 0.99)])
def test_a_steady_drift_does_not_move_the_second_modulus(size, forward, monkeypatch):
    monkeypatch.undo()
    matrix = drifting(size, forward)
    scale = np.sqrt(forward / (1 - forward)) ** np.arange(size)
    balanced = scale[:, None] * matrix / matrix.sum(axis=1, keepdims=True) / scale
    expected = np.sort(np.abs(linalg.eigvals(balanced)))[-2]
    assert walk_of(matrix).second_modulus == pytest.approx(ALPHA * expected, abs=1e-7)


def test_the_other_indices_stand_where_the_second_modulus_is_refused(monkeypatch):
    monkeypatch.undo()
    result = spark_indices(drifting(500, 0.95))
    assert "drifts" in result.undefined["relaxation_time"] and result["algebraic_connectivity"] > 0


def test_a_defective_zero_is_exact():
    """After five steps on a de Bruijn graph, the start is forgotten."""
    nodes = np.arange(32).repeat(2)
    links = sparse.csr_array((np.ones(64), (nodes, (2 * nodes + np.tile([0, 1], 32)) % 32)))
    assert Walk(links, ALPHA).second_modulus == 0


def test_a_slow_mode_that_oscillates_is_left_to_the_powers():
    step = ring(300, [1, 3] * 200 + [2]) / 401
    block = modulus.Block(sparse.csr_array(sparse.eye_array(300) - step.T), symmetric=False)
    with pytest.raises(NoConvergence):
        modulus._none_beyond(block, 0.99, 0.5)


@pytest.mark.parametrize(
    "graph, lowest_gap",
    [
        (nx.cycle_graph(2_000), 1 - np.cos(2 * np.pi / 2_000)),
        (nx.cycle_graph(600, nx.DiGraph), 1 - np.cos(2 * np.pi / 600)),
        (nx.grid_graph([20, 20], periodic=True), (1 - np.cos(2 * np.pi / 20)) / 2),
        (nx.hypercube_graph(9), 2 / 9),
        (nx.disjoint_union_all([nx.cycle_graph(3)] * 150), 0),
    ],
)
def test_a_repeated_fiedler_value_is_reported(graph, lowest_gap):
    found = walk_of(graph).fiedler
    assert found.repeated and found.value == pytest.approx(1 - ALPHA * (1 - lowest_gap), abs=1e-12)


@pytest.mark.parametrize(
    "graph",
    [
        nx.grid_graph([21, 21]),
        nx.grid_graph([7, 7, 7]),
        nx.cycle_graph(600),
        nx.star_graph(600),
        nx.complete_graph(300),
        nx.hypercube_graph(9),
    ],
)
def test_a_repeated_fiedler_value_gives_one_cut_whatever_the_solver_and_the_rounding(graph):
    matrix = as_network(graph).adjacency
    expected = spark_indices(matrix, solver="dense", gap=False).in_a
    for scale in (1, 0.1, 3.3):
        assert np.array_equal(spark_indices(scale * matrix, solver="sparse", gap=False).in_a, expected)


@pytest.mark.parametrize("directed", [True, False])
def test_fiedler_pair_by_multigrid(directed, monkeypatch):
    monkeypatch.setattr(fiedler, "SMALLEST_MULTIGRID", 300)
    monkeypatch.setattr(multigrid, "COARSEST", 40)
    monkeypatch.delattr(fiedler, "arpack")
    adjacency = generate("knnr", nodes=600, k=8, seed=3).adjacency
    assert_fiedler_is_dense(walk_of(adjacency if directed else adjacency + adjacency.T))


@pytest.mark.parametrize("matrix", [hard.path(3_200), hard.fragments(3_200)], ids=["path", "fragments"])
def test_large_paths_and_fragments_are_solved(matrix):
    walk = walk_of(matrix)
    result, root = spark_indices(matrix), np.sqrt(walk.stationary)
    vector = result.fiedler
    image = vector - (root * walk.expect(vector / root) + walk.step(vector * root) / root) / 2
    np.testing.assert_allclose(image, result["algebraic_connectivity"] * vector, atol=1e-10)
    assert 0 < result["algebraic_connectivity"] <= 1 - ALPHA and result["spectral_gap"] == 1 - ALPHA


@pytest.mark.parametrize(
    "matrix",
    [hard.grid(6), hard.grid(18), hard.path(41), hard.fragments(300), ring(300, [1, -1]), hard.mill(200)],
    ids=["small grid", "grid", "path", "fragments", "ring", "mill"],
)
def test_row_order_changes_no_side_and_no_index(matrix):
    network = as_network(matrix)
    expected = spark_indices(network)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(network.node_count)
        found = spark_indices(network.subnetwork(order))
        assert np.array_equal(found.fiedler, expected.fiedler[order])
        assert np.array_equal(found.in_a, expected.in_a[order]) and found.notes == expected.notes
        np.testing.assert_allclose(found.as_row(), expected.as_row(), rtol=1e-12)


def test_two_orders_of_one_file_have_the_same_side_a(request):
    folder = request.config.rootpath / "tests/fixtures"
    results = [
        spark_indices(read_network(folder / f"files/triangles_order{number}.csv")) for number in (1, 2)
    ]
    first, second = ({result.labels[node] for node in np.flatnonzero(result.in_a)} for result in results)
    assert results[0].labels != results[1].labels and first == second and len(first) == 3
