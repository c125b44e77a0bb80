"""GPU acceleration for GraphBLAS, and graph algorithms on sparse arrays.

Importing the package switches acceleration on for the whole process, whether GraphBLAS is imported
before it or after.
"""

import importlib
from typing import TYPE_CHECKING

from ._ipython import load_ipython_extension
from ._library import install
from ._library import version as _version
from ._options import Options, options
from ._report import Report, report

__all__ = [
    "ConvergenceError",
    "Options",
    "Report",
    "betweenness",
    "bfs",
    "connected_components",
    "install",
    "load_ipython_extension",
    "options",
    "pagerank",
    "report",
    "sssp",
    "triangle_count",
]

install()
__version__ = _version()

if TYPE_CHECKING:
    from ._algorithms import (
        ConvergenceError,
        betweenness,
        bfs,
        connected_components,
        pagerank,
        sssp,
        triangle_count,
    )
else:
    # The algorithms load NumPy and initialise GraphBLAS. A program that only switches megagrb on
    # must remain free to do both in its own way.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("._algorithms", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
