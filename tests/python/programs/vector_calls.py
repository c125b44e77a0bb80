"""Prints, as JSON, what each small call moves when the device has its vector, and its error.

The errors are relative, and against NumPy. NaN stands for no entry.
"""

import json

import graphblas as gb
import numpy as np
from counters import counting

COUNTERS = ["vector_uploads", "vector_downloads", "calls.*.cpu", "calls.*.device"]
SIZE, PRESENT, ABSENT = 2000, 1234, 1233
VALUES = np.where(np.arange(SIZE) % 3, np.random.default_rng(1).uniform(0.5, 4, SIZE), np.nan)


def only_on_the_device(values):
    indices = np.flatnonzero(~np.isnan(values))
    return (-gb.Vector.from_coo(indices, -values[indices], size=SIZE)).new().wait()


def remove(v):
    del v[PRESENT]
    return v


def subassign_scalar(v):
    v[:](gb.select.valuegt(v, 2).new().S) << 7
    return v


def subassign_vector(v):
    v[:](gb.select.valuegt(v, 2).new().S) << (-v).new()
    return v


CALLS = {
    "square": (lambda v: (v**2).new(), VALUES**2),
    "exp": (lambda v: gb.unary.exp(v).new(), np.exp(VALUES)),
    "log": (lambda v: gb.unary.log(v).new(), np.log(VALUES)),
    # Where Numba is installed, gb.agg.L1norm is a user-defined operator, which stays on the CPU.
    "l1_norm": (lambda v: abs(-v).reduce().get(), np.nansum(VALUES)),
    "l2_norm": (lambda v: v.reduce(gb.agg.L2norm).get(), np.sqrt(np.nansum(VALUES**2))),
    "get": (lambda v: [v.get(PRESENT), v.get(ABSENT, -1)], [VALUES[PRESENT], -1]),
    "contains": (lambda v: [PRESENT in v, ABSENT not in v], [1, 1]),
    "remove": (remove, np.where(np.arange(SIZE) == PRESENT, np.nan, VALUES)),
    "subassign_scalar": (subassign_scalar, np.where(VALUES > 2, 7, VALUES)),
    "subassign_vector": (subassign_vector, np.where(VALUES > 2, -VALUES, VALUES)),
}


def measure(call, want):
    v = only_on_the_device(VALUES)
    with counting(COUNTERS) as counts:
        got = call(v)
        # A result that the CPU made would have to go up for this.
        for vector in (v, got):
            if isinstance(vector, gb.Vector):
                vector.reduce().get()
    if isinstance(got, gb.Vector):
        got = got.to_dense(np.nan)
    assert np.array_equal(np.isnan(got), np.isnan(want))
    return {"error": float(np.nanmax(np.abs(np.divide(got, want) - 1))), **counts}


if __name__ == "__main__":
    print(json.dumps({name: measure(*case) for name, case in CALLS.items()}))
