"""graphblas-algorithms' loops: right answers, no vector on the bus, a launch for each read."""

import json

import pytest

READS_PER_ITERATION = {"pagerank": 1, "hits": 2, "katz": 1, "bfs": 1}


@pytest.fixture(scope="module")
def results(python):
    outcome = python("-m", "steady_state")
    assert outcome.status == 0
    return json.loads(outcome.output)


@pytest.mark.parametrize("name", READS_PER_ITERATION)
def test_agrees_with_networkx(results, name):
    assert results[name]["error"] < 1e-8


@pytest.mark.parametrize(("name", "reads"), READS_PER_ITERATION.items())
def test_steady_state(results, name, reads):
    counts = results[name]
    assert counts["calls.GrB_vxm.device"] >= 1
    assert counts["calls.*.cpu"] == 0
    assert counts["vector_uploads"] == counts["vector_downloads"] == 0
    assert 0 < counts["launches"] <= reads


def test_the_networkx_recipes_keep_weights(python):
    outcome = python("-m", "networkx_recipes")
    assert outcome.status == 0
    assert [float(error) < 1e-9 for error in outcome.output.split()] == [True, True]
    products = outcome.report["calls"]["GrB_vxm"]
    assert products["device"] > products["cpu"] == 0
