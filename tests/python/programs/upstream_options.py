"""A pytest plugin that pins the choices that python-graphblas's test suite makes at random.

The suite reads them from command-line options which only its source tree declares.
"""

PINNED = {
    "randomly": False,
    "backend": "suitesparse",
    "blocking": False,
    "record": False,
    "mapnumpy": False,
    "runslow": False,
}


def pytest_addoption(parser):
    for name, value in PINNED.items():
        parser.addoption(f"--{name}", default=value)
