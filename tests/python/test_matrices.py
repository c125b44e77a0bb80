"""graphblas-algorithms on matrices: right answers, products on the device, and no matrix on the
bus but the inputs and the answer."""

import json
from typing import NamedTuple

import pytest


class Due(NamedTuple):
    least_products: int
    uploads: int
    downloads: int


# The graph goes up. So do a search's starting points, of which Bellman-Ford has a second copy. The
# answer comes back if it is a matrix.
DUE = {
    "triangles": Due(2, uploads=1, downloads=0),
    "clustering": Due(2, uploads=1, downloads=0),
    "weighted_clustering": Due(2, uploads=1, downloads=0),
    "directed_clustering": Due(3, uploads=1, downloads=0),
    "k_truss": Due(4, uploads=1, downloads=1),
    "bfs": Due(10, uploads=2, downloads=1),
    "bellman_ford": Due(10, uploads=3, downloads=1),
}


@pytest.fixture(scope="module")
def results(python):
    outcome = python("-m", "matrix_algorithms")
    assert outcome.status == 0
    return json.loads(outcome.output)


@pytest.mark.parametrize("name", DUE)
def test_agrees_with_networkx(results, name):
    assert results[name]["error"] < 1e-14


@pytest.mark.parametrize(("name", "due"), DUE.items())
def test_every_product_is_on_the_device(results, name, due):
    assert results[name]["calls.GrB_mxm.device"] >= due.least_products
    assert results[name]["calls.GrB_mxm.cpu"] == 0


@pytest.mark.parametrize(("name", "due"), DUE.items())
def test_only_the_inputs_and_the_answer_cross_the_bus(results, name, due):
    assert results[name]["matrix_uploads"] == due.uploads
    assert results[name]["matrix_downloads"] == due.downloads
