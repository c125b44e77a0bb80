"""The six algorithms. A[i, j] is an edge from i to j, and a stored zero is an edge too.

Each takes a SciPy sparse array and returns NumPy arrays, or takes a python-graphblas Matrix and
returns Vectors. `symmetric=True` vouches that each edge is stored in both directions: it saves
work, and is not checked.
"""

from __future__ import annotations

import ctypes
import numbers
import operator
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._graph import as_graph
from ._graphblas import add_to, address, vector_handle
from ._library import check, last_error, library

if TYPE_CHECKING:
    from graphblas import Matrix, Vector

# From megagrb.h.
_SYMMETRIC, _PAGERANK_WEIGHTED, _PAGERANK_PARTIAL = 1, 4, 8
_NO_CONVERGENCE = -1005

# Python raises KeyboardInterrupt only between C calls, so betweenness takes its sources in batches
# that visit about this many edges. The least size spreads the fixed cost of a call.
_EDGES_PER_BATCH = 2**30
_LEAST_BATCH = 64


class SparseArray(Protocol):
    """A SciPy sparse array or matrix, of any format."""

    @property
    def nnz(self) -> int: ...


Integers: TypeAlias = NDArray[np.int64]
Sources: TypeAlias = Iterable[SupportsIndex]
Personalization: TypeAlias = "Mapping[Any, float] | ArrayLike | Vector"


class ConvergenceError(RuntimeError):
    """PageRank reached its limit of iterations. `ranks` has those of the last one."""

    ranks: NDArray[np.float32] | Vector


def _flags(symmetric: bool) -> int:
    return _SYMMETRIC if symmetric else 0


def _real(name: str, value: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


@overload
def bfs(
    graph: SparseArray,
    source: SupportsIndex,
    *,
    parents: Literal[False] = ...,
    symmetric: bool = ...,
) -> Integers: ...
@overload
def bfs(
    graph: SparseArray, source: SupportsIndex, *, parents: Literal[True], symmetric: bool = ...
) -> tuple[Integers, Integers]: ...
@overload
def bfs(
    graph: Matrix, source: SupportsIndex, *, parents: Literal[False] = ..., symmetric: bool = ...
) -> Vector: ...
@overload
def bfs(
    graph: Matrix, source: SupportsIndex, *, parents: Literal[True], symmetric: bool = ...
) -> tuple[Vector, Vector]: ...
def bfs(
    graph: object, source: SupportsIndex, *, parents: bool = False, symmetric: bool = False
) -> object:
    """Breadth-first search: each vertex's level, or with `parents` the pair (levels, parents).

    The source has level 0 and is its own parent. A vertex that is not reached has -1 in an array,
    and no entry in a Vector.
    """
    g = as_graph(graph)
    level, parent = vector_handle(), vector_handle()
    outputs = address(level), address(parent) if parents else None
    check(library().MGrB_bfs(*outputs, g.matrix, g.vertex(source), _flags(symmetric)))
    levels = g.result(level, np.int64)
    return (levels, g.result(parent, np.int64)) if parents else levels


@overload
def sssp(graph: SparseArray, source: SupportsIndex) -> NDArray[np.floating[Any]]: ...
@overload
def sssp(graph: Matrix, source: SupportsIndex) -> Vector: ...
def sssp(graph: object, source: SupportsIndex) -> object:
    """The length of the shortest path from the source to each vertex, by the edges' values.

    An array is float64, or float32 if the graph is, and has inf for an unreachable vertex. A Vector
    has the type of the Matrix, which must be of 32 or 64 bits, and no entry for such a vertex.
    A distance too long for an integer type raises OverflowError. Weights may be negative, but a
    NaN, or a negative cycle within reach, raises ValueError.
    """
    g = as_graph(graph, weighted=True)
    distance = vector_handle()
    check(library().MGrB_sssp(address(distance), g.matrix, g.vertex(source)))
    return g.distances(distance)


@overload
def pagerank(
    graph: SparseArray,
    alpha: float = ...,
    personalization: Personalization | None = ...,
    *,
    weighted: bool = ...,
    max_iter: int = ...,
    tol: float = ...,
    symmetric: bool = ...,
) -> NDArray[np.float32]: ...
@overload
def pagerank(
    graph: Matrix,
    alpha: float = ...,
    personalization: Personalization | None = ...,
    *,
    weighted: bool = ...,
    max_iter: int = ...,
    tol: float = ...,
    symmetric: bool = ...,
) -> Vector: ...
def pagerank(
    graph: object,
    alpha: float = 0.85,
    personalization: Personalization | None = None,
    *,
    weighted: bool = False,
    max_iter: int = 1000,
    tol: float = 1e-6,
    symmetric: bool = False,
) -> object:
    """PageRank as NetworkX defines it, in float32.

    alpha: the damping, or the chance that the walk follows an edge.
    personalization: where the walk restarts, and where it goes from a sink: {vertex: weight}, a
        weight for each vertex, or a Vector. It is scaled to a sum of 1. None means evenly.
    weighted: whether the walk follows edges in proportion to their values.
    max_iter: the limit of iterations, past which ConvergenceError is raised.
    tol: the iterations end once the ranks change by at most this much in all (the L1 norm).
        NetworkX multiplies its tolerance by the number of vertices; this one is taken as it is.
    """
    limit = max(-1, min(operator.index(max_iter), 2**31 - 1))  # a C int, of the same sign
    settings = _real("alpha", alpha), _real("tol", tol), limit
    flags = _flags(symmetric) | _PAGERANK_PARTIAL | (_PAGERANK_WEIGHTED if weighted else 0)
    g = as_graph(graph, weighted=weighted)
    restarts = vector_handle() if personalization is None else g.weights(personalization)
    rank = vector_handle()
    info = library().MGrB_pagerank_personalized(
        address(rank), None, g.matrix, address(restarts[0]), *settings, flags
    )
    if info == _NO_CONVERGENCE:
        error = ConvergenceError(last_error())
        error.ranks = g.result(rank, np.float32)
        raise error
    check(info)
    return g.result(rank, np.float32)


@overload
def connected_components(graph: SparseArray, *, symmetric: bool = ...) -> Integers: ...
@overload
def connected_components(graph: Matrix, *, symmetric: bool = ...) -> Vector: ...
def connected_components(graph: object, *, symmetric: bool = False) -> object:
    """For each vertex, the smallest vertex of its component. Directions are ignored."""
    g = as_graph(graph)
    label = vector_handle()
    check(library().MGrB_connected_components(address(label), g.matrix, _flags(symmetric)))
    return g.result(label, np.int64)


@overload
def betweenness(
    graph: SparseArray, sources: Sources | None = ..., *, symmetric: bool = ...
) -> NDArray[np.float64]: ...
@overload
def betweenness(
    graph: Matrix, sources: Sources | None = ..., *, symmetric: bool = ...
) -> Vector: ...
def betweenness(
    graph: object, sources: Sources | None = None, *, symmetric: bool = False
) -> object:
    """Betweenness centrality over the unweighted shortest paths from `sources`, or from all.

    It is not scaled, so the results for several sets of sources add up. NetworkX's normalised
    centrality is the result for all n vertices, divided by (n - 1)(n - 2).
    """
    g = as_graph(graph)
    chosen = np.arange(g.order, dtype=np.uint64) if sources is None else g.vertices(sources)
    size = max(_LEAST_BATCH, _EDGES_PER_BATCH // (g.entries() + g.order + 1))

    def from_batch(first: int) -> object:
        batch, part = chosen[first : first + size], vector_handle()
        arguments = g.matrix, batch.ctypes.data, len(batch), _flags(symmetric)
        check(library().MGrB_betweenness(address(part), *arguments))
        return part

    total = from_batch(0)
    for first in range(size, len(chosen), size):
        add_to(total, from_batch(first))
    return g.result(total, np.float64)


def triangle_count(graph: SparseArray | Matrix, *, symmetric: bool = False) -> int:
    """The number of triangles. Directions and self loops are ignored."""
    g = as_graph(graph)
    count = ctypes.c_uint64()
    check(library().MGrB_triangle_count(ctypes.byref(count), g.matrix, _flags(symmetric)))
    return count.value
