"""The methods written out plainly on dense matrices, sharing no code with the product."""

import networkx as nx
import numpy as np
from scipy import linalg


def dense_matrix(network, matrix):
    following = network.following.toarray()
    if matrix == "adjacency":
        return following
    if matrix == "normalized":
        following = following / np.maximum(following.sum(axis=1, keepdims=True), 1e-300)
    return np.diag(following.sum(axis=1)) - following


def dense_eigenvalues(network, matrix, count):
    """For networks with one closed group and no defective eigenvalue."""
    values = linalg.eigvals(dense_matrix(network, matrix))
    values = values[values.imag > -1e-9]
    return values[np.argsort(-values.real if matrix == "adjacency" else values.real)][:count]


def dense_influence(network, matrix="laplacian"):
    """The limit of 1ᵀexp(−Lt)/n, by squaring."""
    step = linalg.expm(-dense_matrix(network, matrix))
    for _ in range(40):
        step = step @ step
        step /= step.sum(axis=1, keepdims=True)
    return step.mean(axis=0)


def plain_assignment(network, coordinates):
    """Each node's leader, or None, by steps 1 to 6 taken literally."""
    distance = np.linalg.norm(coordinates, axis=1)
    bright = set(np.flatnonzero(distance >= 1e-8 * distance.max()).tolist())
    graph = nx.DiGraph(network.following)
    rising = nx.DiGraph()
    rising.add_nodes_from(bright)
    rising.add_edges_from(
        (i, j) for i, j in graph.edges if {i, j} <= bright and distance[j] >= distance[i] * (1 - 1e-8)
    )
    leaders = {min(group) for group in nx.attracting_components(rising)}
    chosen = {}
    for node in bright:
        candidates = leaders & (nx.descendants(rising, node) | {node})
        score = {leader: coordinates[node] @ coordinates[leader] / distance[leader] for leader in candidates}
        tied = [
            leader for leader in candidates if score[leader] >= max(score.values()) - 1e-8 * distance[node]
        ]
        chosen[node] = max(tied, key=lambda leader: distance[leader])
    for node in set(graph) - bright:
        steps = {other: n for other, n in nx.shortest_path_length(graph, node).items() if other in bright}
        nearest = [chosen[other] for other in steps if steps[other] == min(steps.values())]
        chosen[node] = max(nearest, key=lambda leader: distance[leader], default=None)
    return [chosen[node] for node in range(network.node_count)]


def dense_walk(adjacency, alpha):
    adjacency = adjacency.toarray()
    size = len(adjacency)
    strengths = adjacency.sum(axis=1, keepdims=True)
    return (
        alpha * np.where(strengths > 0, adjacency / np.maximum(strengths, 1e-300), 1 / size)
        + (1 - alpha) / size
    )
