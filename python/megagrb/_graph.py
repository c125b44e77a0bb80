"""The two kinds of graph that the algorithms take, and the kind of result that each gives back."""

import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._graphblas import Handle, address, release_vector, vector_from, vector_to_array, vector_type

if TYPE_CHECKING:
    from graphblas import Matrix, Vector
    from scipy.sparse import sparray


def _is_instance(value: object, module: str, *classes: str) -> bool:
    """isinstance, without importing a package that the program does not use."""
    loaded = sys.modules.get(module)
    return any(isinstance(value, getattr(loaded, name, ())) for name in classes)


def _order(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"a graph's matrix is square, and this one's shape is {shape}")
    return int(shape[0])


class Graph(ABC):
    """An algorithm's argument. It keeps the GraphBLAS matrix alive for the call."""

    def __init__(self, handle: Handle, order: int) -> None:
        self._handle = handle
        self.order = order  # the number of vertices

    @property
    def matrix(self) -> int:
        """The GrB_Matrix, for ctypes."""
        return address(self._handle[0])

    @abstractmethod
    def entries(self) -> int:
        """The number of stored edges."""

    @abstractmethod
    def result(self, vector: Handle, dtype: DTypeLike) -> object:
        """Hands a vector to the caller. `dtype` is the type that an array would have."""

    @abstractmethod
    def distances(self, vector: Handle) -> object:
        """The same for shortest paths, where the type's largest value means unreachable."""

    def vertex(self, vertex: SupportsIndex) -> int:
        if isinstance(vertex, bool):  # a mask would pass for the vertices 0 and 1
            raise TypeError("a vertex is an integer, not a bool")
        number = operator.index(vertex)
        if not 0 <= number < self.order:
            raise IndexError(f"vertex {number} is not one of the {self.order} vertices")
        return number

    def vertices(self, vertices: Iterable[SupportsIndex]) -> NDArray[np.uint64]:
        if not isinstance(vertices, np.ndarray):
            return np.fromiter(map(self.vertex, vertices), np.uint64)
        if vertices.size:
            if vertices.ndim != 1 or vertices.dtype.kind not in "iu":
                raise TypeError("an array of vertices has one dimension, and integers")
            self.vertex(vertices.min())
            self.vertex(vertices.max())
        return vertices.astype(np.uint64).ravel()

    def weights(self, weights: object) -> Handle:
        """A vector from {vertex: weight}, from a Vector, or from a weight for each vertex."""
        shape: tuple[int, ...] = (self.order,)
        if _is_instance(weights, "pandas", "Series"):  # its index has the vertices, in any order
            series: Any = weights
            indices, values = self.vertices(series.index), series.to_numpy()
        elif isinstance(weights, Mapping):
            indices, values = self.vertices(weights), np.array(list(weights.values()))
        elif _is_instance(weights, "graphblas.core.vector", "Vector"):
            vector: Vector = weights
            (indices, values), shape = vector.to_coo(), vector.shape
        else:
            values = np.asarray(weights)
            indices, shape = np.arange(values.size, dtype=np.uint64), values.shape
        if values.dtype.kind not in "biuf":
            raise TypeError("the weights of vertices must be real numbers")
        if shape != (self.order,) or values.ndim != 1:
            raise ValueError(f"expected one weight for each of the {self.order} vertices")
        return vector_from(self.order, indices, values.astype(np.float64))


class _MatrixGraph(Graph):
    """A python-graphblas Matrix, used in place. Results are Vectors."""

    def __init__(self, matrix: "Matrix") -> None:
        super().__init__(matrix.gb_obj, _order(matrix.shape))
        self._owner = matrix

    def entries(self) -> int:
        return int(self._owner.nvals)

    def result(self, vector: Handle, dtype: object = None) -> "Vector":
        import graphblas

        element_type = graphblas.dtypes.lookup_dtype(vector_type(vector))
        # python-graphblas has no public way to adopt a GrB_Vector.
        return graphblas.Vector._from_obj(release_vector(vector), element_type, self.order)

    def distances(self, vector: Handle) -> "Vector":
        full = self.result(vector)
        dtype = full.dtype.np_type
        unreachable = np.inf if dtype.kind == "f" else np.iinfo(dtype).max
        reached = full.select("<", dtype.type(unreachable)).new()
        if dtype.kind != "f" and self._overflowed(reached, int(unreachable)):
            raise OverflowError(f"a distance is too long for {full.dtype}: pass A.dup(float)")
        return reached

    def _overflowed(self, reached: "Vector", unreachable: int) -> bool:
        """Integer sums saturate, so a vertex that is too far looks like one out of reach."""
        if reached.nvals == self.order:
            return False
        furthest = int(reached.reduce("max").get(0))
        heaviest = int(self._owner.reduce_scalar("max").get(0))
        if furthest + heaviest < unreachable:
            return False
        return bool(reached.vxm(self._owner, "any_pair").new(mask=~reached.S).nvals)


class _ArrayGraph(Graph):
    """A SciPy sparse array or matrix, used through its cached copy. Results are NumPy arrays."""

    def __init__(self, array: "sparray", weighted: bool) -> None:
        from ._scipy import matrix_of, weight_type

        order = _order(array.shape)
        super().__init__(matrix_of(array, weighted), order)
        self._array, self._weight_type = array, weight_type(array)

    def entries(self) -> int:
        return int(self._array.nnz)

    def result(self, vector: Handle, dtype: DTypeLike) -> NDArray[Any]:
        return vector_to_array(vector, self.order, dtype)

    def distances(self, vector: Handle) -> NDArray[Any]:
        return self.result(vector, self._weight_type)


def as_graph(argument: "Matrix | sparray", *, weighted: bool = False) -> Graph:
    """`weighted` says that the algorithm will read the values."""
    if _is_instance(argument, "graphblas.core.matrix", "Matrix"):
        return _MatrixGraph(argument)
    if type(argument).__module__.startswith("graphblas.") and hasattr(type(argument), "new"):
        raise TypeError("this is an expression: call its .new() once, and pass that Matrix")
    if _is_instance(argument, "scipy.sparse", "sparray", "spmatrix"):
        return _ArrayGraph(argument, weighted)
    raise TypeError(
        f"expected a python-graphblas Matrix or a SciPy sparse array, not {type(argument).__name__}"
        "; scipy.sparse.csr_array and networkx.to_scipy_sparse_array make one"
    )
