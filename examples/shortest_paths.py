"""Bellman-Ford in python-graphblas. Nothing here knows of megagrb.

    megagrb run --report - -- python shortest_paths.py [VERTICES]

The vectors stay on the device, and each round is one launch, made when the loop reads nvals.
"""

import sys

import numpy as np
from graphblas import Matrix, Vector, binary, monoid, semiring


def random_graph(n: int) -> Matrix:
    """Sixteen edges a vertex, with whole weights from 1 to 99."""
    rng = np.random.default_rng(1)
    sources, targets = rng.integers(n, size=(2, 16 * n))
    weights = rng.integers(1, 100, size=16 * n)
    return Matrix.from_coo(sources, targets, weights, nrows=n, ncols=n, dup_op=binary.min)


def shortest_paths(graph: Matrix, source: int) -> Vector:
    distance = Vector(graph.dtype, graph.nrows)
    distance[source] = 0
    frontier = distance.dup()
    no_better = Vector(bool, graph.nrows)
    while frontier.nvals:
        frontier << semiring.min_plus(frontier @ graph)
        no_better << binary.ge(frontier & distance)
        frontier(~no_better.V, replace=True) << frontier
        distance(binary.min) << frontier
    return distance


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    distance = shortest_paths(random_graph(n), source=0)
    print(f"reached {distance.nvals} vertices")
    print(f"the furthest is at {distance.reduce(monoid.max).get()}")
    print(f"the distances add up to {distance.reduce(monoid.plus).get()}")


if __name__ == "__main__":
    main()
