"""The GraphBLAS copy of a SciPy sparse array, kept for as long as the array lives.

Nothing reports that a NumPy array was written to, so each use hashes the array's contents. That
is one pass over memory, where converting and uploading it again would be many.
"""

import threading
import weakref
from typing import Any

import numpy as np
import scipy.sparse
import xxhash
from numpy.typing import NDArray

from ._graphblas import Handle, matrix_from_csr


def _digest(description: object, *arrays: NDArray[Any]) -> bytes:
    state = xxhash.xxh3_128(repr(description).encode())
    for array in arrays:
        state.update(repr((array.dtype.str, array.shape)).encode())
        state.update(np.ascontiguousarray(array).view(np.uint8).data)
    return bytes(state.digest())


def _index_arrays(array: scipy.sparse.sparray) -> tuple[NDArray[Any], NDArray[Any]]:
    return (array.row, array.col) if array.format == "coo" else (array.indices, array.indptr)


def weight_type(array: scipy.sparse.sparray) -> type[np.floating[Any]]:
    """The type of the copy's values. Integers become float64, so that no distance overflows."""
    return np.float32 if array.dtype == np.float32 else np.float64


def _convert(array: scipy.sparse.sparray) -> Handle:
    # Repeated entries are added in the type of the data, where integers would wrap around.
    data = array.data.astype(np.float64) if array.dtype.kind in "iu" else array.data
    # The arrays are put in a new container and checked, because the flags that SciPy caches about
    # them outlive a change in place, and neither it nor GraphBLAS survives an index out of range.
    if array.format == "coo":
        csr = scipy.sparse.coo_array((data, _index_arrays(array)), shape=array.shape).tocsr()
    else:
        container = scipy.sparse.csr_array if array.format == "csr" else scipy.sparse.csc_array
        checked = container((data, *_index_arrays(array)), shape=array.shape)
        checked.check_format(full_check=True)
        csr = checked.tocsr()
    if not csr.has_canonical_format:
        csr = csr.copy()  # it may share the caller's arrays
        csr.sum_duplicates()
    return matrix_from_csr(csr.indptr, csr.indices, csr.data.astype(weight_type(array), copy=False))


class _Copy:
    """A matrix, and the digests of the pattern and the values that it was made from."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._matrix: Handle = None
        self._pattern = self._values = b""

    def current(self, array: scipy.sparse.sparray, weighted: bool) -> Handle:
        if array.format == "bsr":
            array = array.tocsr(copy=True)
            array.eliminate_zeros()  # they fill out the blocks, and are not edges
        elif array.format not in ("csr", "csc", "coo"):
            array = array.tocsr()
        pattern = _digest((array.format, array.shape), *_index_arrays(array))
        values = _digest((), array.data) if weighted else None
        with self._lock:
            if (
                self._matrix is None
                or pattern != self._pattern
                or values not in (None, self._values)
            ):
                self._matrix = None  # freed first, to keep the peak of memory low
                self._pattern, self._values = pattern, values or _digest((), array.data)
                self._matrix = _convert(array)
            return self._matrix


_copies: dict[int, _Copy] = {}  # by id, since sparse arrays are not hashable


def matrix_of(array: scipy.sparse.sparray, weighted: bool) -> Handle:
    """A matrix with the array's present pattern and, if `weighted`, its present values."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the array's values are {array.dtype}, not real numbers")
    new = _Copy()
    copy = _copies.setdefault(id(array), new)
    if copy is new:
        weakref.finalize(array, _copies.pop, id(array))
    return copy.current(array, weighted)
