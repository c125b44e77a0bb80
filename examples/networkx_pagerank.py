"""PageRank in NetworkX, through its graphblas-algorithms backend. Nothing here knows of megagrb.

    megagrb run --report - -- python networkx_pagerank.py [VERTICES]

The vectors stay on the device, and each iteration is one launch, made at its convergence test.
"""

import sys

import graphblas_algorithms as ga
import networkx as nx


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    # NetworkX hands calls on this graph to the backend. Its matrix is uploaded once.
    graph = ga.Graph.from_networkx(nx.barabasi_albert_graph(n, 8, seed=1), weight="weight")
    rank = graph.vector_to_dict(nx.pagerank(graph, tol=1e-12).vector)
    for vertex in sorted(rank, key=rank.__getitem__, reverse=True)[:5]:
        print(f"{vertex}\t{rank[vertex]:.6f}")


if __name__ == "__main__":
    main()
