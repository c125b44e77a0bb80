"""GraphBLAS objects to and from NumPy, through the cffi binding of suitesparse-graphblas.

python-graphblas is built on the same binding, but need not be installed.
"""

from typing import Any, TypeAlias

import numpy as np
import suitesparse_graphblas
from numpy.typing import DTypeLike, NDArray
from suitesparse_graphblas import ffi, lib

from ._library import exception_for, install

# A cffi `GrB_Matrix *` or `GrB_Vector *`. The object itself is `handle[0]`.
Handle: TypeAlias = Any

_TYPE_NAMES = {"int64": "INT64", "float32": "FP32", "float64": "FP64"}

install()  # the binding may have been loaded so as not to look at global symbols
if not suitesparse_graphblas.is_initialized():
    suitesparse_graphblas.initialize()  # as python-graphblas would, which accepts it later


def _call(name: str, *arguments: object) -> None:
    info = getattr(lib, name)(*arguments)
    if info != lib.GrB_SUCCESS:
        raise exception_for(info)(f"{name} failed with GrB_Info {info}")


def _pointer(array: NDArray[Any]) -> Handle:
    return ffi.from_buffer("void *", array)


def address(pointer: Handle) -> int:
    """A cffi pointer, for ctypes. The caller keeps what it points to alive."""
    return int(ffi.cast("uintptr_t", pointer))


def vector_handle() -> Handle:
    """A NULL vector, for a function to fill. It is freed with the handle."""
    return ffi.gc(ffi.new("GrB_Vector *"), lib.GrB_Vector_free)


def release_vector(vector: Handle) -> Handle:
    """Moves the vector to a handle that does not free it, for another owner."""
    plain = ffi.new("GrB_Vector *", vector[0])
    vector[0] = ffi.NULL
    return plain


def vector_type(vector: Handle) -> Handle:
    found = ffi.new("GrB_Type *")
    _call("GxB_Vector_type", found, vector[0])
    return found[0]


def vector_from(size: int, indices: NDArray[np.uint64], values: NDArray[np.float64]) -> Handle:
    vector = vector_handle()
    _call("GrB_Vector_new", vector, lib.GrB_FP64, size)
    tuples = _pointer(indices), _pointer(values), len(values)
    _call("GrB_Vector_build_FP64", vector[0], *tuples, lib.GrB_PLUS_FP64)
    return vector


def add_to(total: Handle, part: Handle) -> None:
    """total += part, in FP64."""
    operands = lib.GrB_PLUS_FP64, total[0], part[0]
    _call("GrB_Vector_eWiseAdd_BinaryOp", total[0], ffi.NULL, ffi.NULL, *operands, ffi.NULL)


def vector_to_array(vector: Handle, size: int, dtype: DTypeLike) -> NDArray[Any]:
    """The vector, cast to `dtype`, with -1 where it has no entry."""
    count = ffi.new("GrB_Index *")
    _call("GrB_Vector_nvals", count, vector[0])
    values = np.empty(count[0], dtype)
    extract = f"GrB_Vector_extractTuples_{_TYPE_NAMES[values.dtype.name]}"
    # The standard promises no order, but SuiteSparse gives the entries by ascending index.
    if count[0] == size:
        _call(extract, ffi.NULL, _pointer(values), count, vector[0])
        return values
    indices = np.empty(count[0], np.int64)
    _call(extract, _pointer(indices), _pointer(values), count, vector[0])
    array = np.full(size, -1, dtype)
    array[indices] = values
    return array


def matrix_from_csr(offsets: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]) -> Handle:
    """A square matrix with a copy of valid CSR arrays, whose values are FP32 or FP64."""
    name, size = _TYPE_NAMES[values.dtype.name], len(offsets) - 1
    arrays = [offsets.astype(np.uint64), columns.astype(np.uint64), np.ascontiguousarray(values)]
    matrix = ffi.gc(ffi.new("GrB_Matrix *"), lib.GrB_Matrix_free)
    shape = getattr(lib, f"GrB_{name}"), size, size
    contents = *map(_pointer, arrays), *map(len, arrays), lib.GrB_CSR_FORMAT
    _call(f"GrB_Matrix_import_{name}", matrix, *shape, *contents)
    _call("GrB_Matrix_wait", matrix[0], lib.GrB_MATERIALIZE)  # threads may then share it
    return matrix
