"""Takes steps along a path in a parent, in a pool of workers, and in the parent again."""

import multiprocessing
import sys

from graphblas import Matrix, Vector, semiring

N = 50
PATH = Matrix.from_coo(range(N - 1), range(1, N), 2, nrows=N, ncols=N)
# This product is still queued when the pool starts.
START = semiring.min_plus(Vector.from_coo([0], [0], size=N) @ PATH).new()


def walk(steps):
    here = START
    for _ in range(steps):
        here = semiring.min_plus(here @ PATH).new()
    return {int(vertex): int(distance) for vertex, distance in here.to_dict().items()}


if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print(pool.map(walk, [1, 2, 3]), walk(4))
