"""Times graphblas-algorithms' triangles and 5-truss, with megagrb and without, as a Markdown table.

    megagrb run python bench/graphblas_algorithms_speed.py email-Enron.txt.gz

The file lists the edges of an undirected graph, two numbers a line, as SNAP's do. Each timed call
has a fresh copy of the graph, so nothing that either side keeps from an earlier call helps it.
Times are medians, with GraphBLAS's JIT as its package sets it. Different answers are an error.

The first few calls are slower on both sides, by the page faults of a heap that grows until Python
first collects their results. So the very first call is shown too, in brackets.
"""

import argparse
import ctypes
import statistics
import sys
import time
from collections.abc import Callable

import graphblas as gb
import graphblas_algorithms as ga
import numpy as np

CALLS: dict[str, Callable[[ga.Graph], gb.Vector | gb.Matrix]] = {
    "triangles": ga.triangles,
    "5-truss": lambda graph: ga.k_truss(graph, 5).matrix,
}


def read_graph(path: str) -> gb.Matrix:
    rows, columns = np.loadtxt(path, dtype=np.uint64, usecols=(0, 1), unpack=True)
    order = int(max(rows.max(), columns.max())) + 1
    half = gb.Matrix.from_coo(rows, columns, True, nrows=order, ncols=order)
    return gb.monoid.any(half | half.T).new()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("edges", help="a text file, which may be compressed")
    parser.add_argument("--repeats", type=int, default=51)
    arguments = parser.parse_args()
    set_option = getattr(ctypes.CDLL(None), "MGrB_set_option", None)
    if set_option is None:
        sys.exit("megagrb is not loaded: start this with `megagrb run`")
    matrix = read_graph(arguments.edges)

    print("| Call | off, ms | auto, ms | Speed-up |\n|---|---|---|---|")
    for name, call in CALLS.items():
        times: dict[bytes, list[float]] = {b"off": [], b"auto": []}
        for _ in range(arguments.repeats):
            answers = []
            for mode, taken in times.items():
                set_option(b"mode", mode)
                graph = ga.Graph(matrix.dup())
                began = time.perf_counter()
                answer = call(graph)
                answer.wait()
                taken.append(1e3 * (time.perf_counter() - began))
                answers.append(answer)
            if not answers[0].isequal(answers[1], check_dtype=True):
                sys.exit(f"{name}: the answers differ")
        off, auto = map(statistics.median, times.values())
        at_first = times[b"off"][0] / times[b"auto"][0]
        print(f"| {name} | {off:.3g} | {auto:.3g} | {off / auto:.3g} ({at_first:.3g}) |")


if __name__ == "__main__":
    main()
