"""How often the tests against null networks find what isn't there. Run `python -m benchmarks.nulls`."""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import combinations, count, islice, product, repeat

import networkx as nx
import numpy as np

from analysis import Network, Recording, UserError, compare_hemispheres, eeg_connectivity, generate
from analysis.anatomy.montage import cap_order, head_positions
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import METHODS, Method
from analysis.eeg.channels import SPARK_CHANNELS
from analysis.eeg.hemispheres import SideParameters
from analysis.eeg.simulated import EXAMPLES, simulated_recording, volume_conducted
from analysis.inference.stepdown import LEVEL
from analysis.spark.null_studies import profile_networks
from analysis.spark.nulls import NULL_MODELS, NullComparison, NullParameters, compare_with_nulls
from analysis.spark.profiles import Sides, SparkParameters

MONTAGES = {
    "8": "Fp1 Fp2 C3 C4 P7 P8 O1 O2",
    "19": "Fp1 Fp2 F7 F3 Fz F4 F8 T7 C3 Cz C4 T8 P7 P3 Pz P4 P8 O1 O2",
    "24": " ".join(SPARK_CHANNELS),
    "64": " ".join(cap_order("biosemi64")),
}


def is_significant(comparison: NullComparison) -> bool:
    return bool(comparison.statistics["Corrected p"].min() <= LEVEL)


def recording(case: str, seed: int) -> Recording:
    if case in EXAMPLES:
        return simulated_recording(case, seed)[0]
    channels = MONTAGES[case].split()
    return Recording.from_array(volume_conducted(head_positions(channels), seed), 160, channels)


def hemispheres(case: str, seeds: int, parameters: SideParameters) -> None:
    found: Counter[str] = Counter()
    for seed in range(seeds):
        for band, network in eeg_connectivity(recording(case, seed), channels="all").networks.items():
            found[band] += is_significant(compare_hemispheres(network, "left", parameters))
    print(f"{case}, {parameters.null_model}: {dict(found)} of {seeds}", flush=True)


def blocks(inside: float, between: float, directed: bool, weighted: bool, seed: int) -> Network:
    rng, group = np.random.default_rng([1, seed]), np.arange(40) // 20
    matrix = 1.0 * (rng.random((40, 40)) < np.where(group[:, None] == group, inside, between))
    matrix *= rng.exponential(size=matrix.shape) if weighted else 1
    return Network.from_matrix(matrix if directed else np.triu(matrix) + np.triu(matrix).T, directed=directed)


GRAPHS: dict[str, tuple[Callable[[int], Network], str, float | None]] = {
    "Directed": (partial(blocks, 0.12, 0.12, True, False), "random", None),
    "Undirected": (partial(blocks, 0.12, 0.12, False, False), "random", None),
    "Weighted and thinned": (partial(blocks, 0.3, 0.3, True, True), "random", 0.1),
    "Four out-edges each": (lambda seed: generate("random", nodes=40, k=4, seed=seed), "rewired", None),
    "Two planted groups": (partial(blocks, 0.4, 0.03, False, False), "random", None),
}


def communities(kind: str, method: Method, graphs: int, nulls: int) -> None:
    build, model, density = GRAPHS[kind]
    sides = Sides("community", communities=CommunityParameters(method))

    def test(seed: int) -> bool | None:
        with suppress(UserError):  # one community
            parameters = SparkParameters(density=density, seed=seed)
            return is_significant(
                profile_networks([build(seed)], sides, parameters, [model], nulls)[0].nulls[model]
            )
        return None

    results = islice((found for found in map(test, count()) if found is not None), graphs)
    print(f"{kind}, {method}: {sum(results)} of {graphs}", flush=True)


def uniform(nodes: int, edges: int, directed: bool, rng: random.Random) -> nx.Graph:
    return nx.gnm_random_graph(nodes, edges, rng, directed)


def with_degrees(nodes: int, edges: int, directed: bool, rng: random.Random) -> nx.Graph:
    """Uniform among the simple graphs with one typical list of degrees, none of them 0."""
    while True:
        stubs = [*range(nodes), *random.Random(0).choices(range(nodes), k=2 * edges - nodes)]
        random.Random(0).shuffle(stubs)
        kept = edges if directed else 0
        stubs[kept:] = rng.sample(stubs[kept:], len(stubs) - kept)
        graph = (nx.DiGraph if directed else nx.Graph)(zip(stubs[:edges], stubs[edges:], strict=True))
        if graph.number_of_edges() == edges and not nx.number_of_selfloops(graph):
            return graph


def scalp_tree(rng: random.Random) -> nx.Graph:
    """The strongest spanning tree of weights that fall with distance, and are otherwise noise."""
    places = dict(zip(SPARK_CHANNELS, head_positions(SPARK_CHANNELS), strict=True))
    graph = nx.Graph()
    for one, other in combinations(places, 2):
        distance = np.linalg.norm(places[one] - places[other])
        graph.add_edge(one, other, weight=np.exp(-distance / 40) * rng.lognormvariate(0, 0.5))
    return nx.maximum_spanning_tree(graph)


SPARSE: dict[str, tuple[Callable[[random.Random], nx.Graph], Callable[[nx.Graph], bool], str]] = {
    "Trees": (lambda rng: nx.random_labeled_tree(60, seed=rng), bool, "random"),
    "Connected": (partial(uniform, 40, 48, False), nx.is_connected, "random"),
    "Connected, given degrees": (partial(with_degrees, 60, 66, False), nx.is_connected, "rewired"),
    "Weakly connected": (partial(uniform, 40, 48, True), nx.is_weakly_connected, "random"),
    "Weakly connected, given degrees": (
        partial(with_degrees, 60, 66, True),
        nx.is_weakly_connected,
        "rewired",
    ),
    "Strongly connected": (partial(uniform, 30, 75, True), nx.is_strongly_connected, "random"),
    "Any, mostly in pieces": (partial(uniform, 40, 40, False), bool, "random"),
    "Any, seldom in pieces": (partial(uniform, 40, 70, False), bool, "random"),
    "Spanning trees on a scalp": (scalp_tree, bool, "distance"),
}
"""How to draw a graph, which draws to keep, and the null model. None uses our own samplers."""


def sparse_networks(kind: str, graphs: int, nulls: int) -> None:
    draw, is_kept, model = SPARSE[kind]
    found: Counter[str] = Counter()
    for seed in range(graphs):
        network = Network.from_networkx(next(filter(is_kept, map(draw, repeat(random.Random(seed))))))
        parameters = NullParameters(counterparts=nulls, seed=seed)
        half = network.label_ranks < network.node_count // 2
        for name, in_a in (("Fiedler", None), ("fixed", half)):
            found[name] += is_significant(compare_with_nulls(network, parameters, in_a, model))
    print(f"{kind}: {dict(found)} of {graphs}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = [*MONTAGES, *EXAMPLES, "communities", "sparse"]
    parser.add_argument("cases", nargs="*", default=cases, help=f"Any of {', '.join(cases)}.")
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--nulls", type=int, default=99)
    parser.add_argument("--null-model", choices=NULL_MODELS, default="distance", help="For the hemispheres.")
    given = parser.parse_args()
    for case in given.cases:
        if case == "communities":
            for kind, method in product(GRAPHS, METHODS):
                communities(kind, method, given.seeds, given.nulls)
        elif case == "sparse":
            for kind in SPARSE:
                sparse_networks(kind, given.seeds, given.nulls)
        else:
            parameters = SideParameters(counterparts=given.nulls, null_model=given.null_model)
            hemispheres(case, given.seeds, parameters)


if __name__ == "__main__":
    main()
