"""python-graphblas's small calls, which would break a loop if they brought its vector back."""

import json

import pytest

CALLS = ["square", "exp", "log", "l1_norm", "l2_norm", "get", "contains", "remove"]
CALLS += ["subassign_scalar", "subassign_vector"]


@pytest.fixture(scope="module")
def results(python):
    outcome = python("-m", "vector_calls")
    assert outcome.status == 0
    return json.loads(outcome.output)


@pytest.mark.parametrize("name", CALLS)
def test_agrees_with_numpy(results, name):
    assert results[name]["error"] < 1e-12


@pytest.mark.parametrize("name", CALLS)
def test_the_vector_stays_on_the_device(results, name):
    counts = results[name]
    assert counts["calls.*.device"] > counts["calls.*.cpu"] == 0
    assert counts["vector_uploads"] == counts["vector_downloads"] == 0
