"""Prints, as JSON, how each algorithm on matrices compares with NetworkX, and what it moved.

Each starts from a graph that only the host has. Its counts include reading the answer.
"""

import json
import random

import graphblas_algorithms as ga
import networkx as nx
from counters import counting

COUNTERS = ["calls.GrB_mxm.device", "calls.GrB_mxm.cpu", "matrix_uploads", "matrix_downloads"]
VERTICES = 1100  # too many for the graph itself to pass for a batch of vectors
SOURCES = [700, 3, 1099, 41, 256]
TRUSS = 4


def weighted(graph):
    draw = random.Random(1)
    for _, _, data in graph.edges(data=True):
        data["weight"] = draw.randint(1, 9)
    return graph


def by_vertex(algorithm, **options):
    def run(graph):
        values = graph.vector_to_dict(algorithm(graph, **options))
        return {vertex: values.get(vertex, 0) for vertex in graph}

    return run


def by_source(algorithm):
    def run(graph):
        rows, columns, values = algorithm(graph, nodes=SOURCES).to_coo()
        entries = zip(rows, graph.list_to_keys(columns), values, strict=True)
        return {(SOURCES[row], vertex): length for row, vertex, length in entries}

    return run


def from_each_source(algorithm, graph):
    return {(s, vertex): length for s in SOURCES for vertex, length in algorithm(graph, s).items()}


def truss(graph):
    subgraph = ga.k_truss(graph, TRUSS)
    rows, columns, _ = subgraph.matrix.to_coo()
    return edge_set(zip(subgraph.list_to_keys(rows), subgraph.list_to_keys(columns), strict=True))


def edge_set(edges):
    return {frozenset(edge): 1 for edge in edges}


def measure(run, graph, want, weight=None):
    kind = ga.DiGraph if graph.is_directed() else ga.Graph
    converted = kind.from_networkx(graph, weight=weight)
    with counting(COUNTERS) as counts:
        got = run(converted)
    assert got.keys() == want.keys()
    assert any(want.values())
    return {"error": float(max(abs(got[key] - want[key]) for key in want)), **counts}


def main():
    social = weighted(nx.watts_strogatz_graph(VERTICES, 6, 0.15, seed=1))
    web = weighted(nx.gnm_random_graph(VERTICES, 3 * VERTICES, seed=1, directed=True))
    results = {
        "triangles": measure(by_vertex(ga.triangles), social, nx.triangles(social)),
        "clustering": measure(by_vertex(ga.clustering), social, nx.clustering(social)),
        "weighted_clustering": measure(
            by_vertex(ga.clustering, weighted=True),
            social,
            nx.clustering(social, weight="weight"),
            "weight",
        ),
        "directed_clustering": measure(by_vertex(ga.clustering_directed), web, nx.clustering(web)),
        "k_truss": measure(truss, social, edge_set(nx.k_truss(social, TRUSS).edges)),
        "bfs": measure(
            by_source(ga.all_pairs_shortest_path_length),
            web,
            from_each_source(nx.single_source_shortest_path_length, web),
        ),
        "bellman_ford": measure(
            by_source(ga.bellman_ford_path_lengths),
            web,
            from_each_source(nx.single_source_dijkstra_path_length, web),
            "weight",
        ),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
