"""Breadth-first search on the suitesparse-graphblas wheel, which bundles its own GraphBLAS.

It uses the C API, since python-graphblas lags behind the wheel's versions.
"""

import sys

from suitesparse_graphblas import ffi, initialize, lib


def check(info):
    assert info == lib.GrB_SUCCESS, info


def new(kind, *arguments):
    handle = ffi.new(f"GrB_{kind}*")
    check(getattr(lib, f"GrB_{kind}_new")(handle, *arguments))
    return handle[0]


initialize(blocking=False)
n = int(sys.argv[1])
tree = new("Matrix", lib.GrB_BOOL, n, n)
for child in range(1, n):
    check(lib.GrB_Matrix_setElement_BOOL(tree, True, (child - 1) // 2, child))
q, level = new("Vector", lib.GrB_BOOL, n), new("Vector", lib.GrB_INT32, n)
check(lib.GrB_Vector_setElement_BOOL(q, True, 0))
found, depth, value = ffi.new("GrB_Index*", 1), 0, ffi.new("int32_t*")
while found[0]:
    check(lib.GrB_Vector_assign_INT32(level, q, ffi.NULL, depth, lib.GrB_ALL, n, lib.GrB_DESC_S))
    check(lib.GrB_vxm(q, level, ffi.NULL, lib.GxB_ANY_PAIR_BOOL, q, tree, lib.GrB_DESC_RSC))
    check(lib.GrB_Vector_nvals(found, q))
    depth += 1
for vertex in range(n):
    check(lib.GrB_Vector_extractElement_INT32(value, level, vertex))
    assert value[0] == (vertex + 1).bit_length() - 1
print(f"GraphBLAS {lib.GxB_IMPLEMENTATION_MAJOR}: {depth} levels")
