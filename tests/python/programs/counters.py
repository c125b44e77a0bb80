"""This process's counters, from the preloaded library."""

import ctypes


def counter(name):
    value = ctypes.c_uint64()
    info = ctypes.CDLL(None).MGrB_get_counter(ctypes.byref(value), name.encode())
    assert info == 0, name
    return value.value
