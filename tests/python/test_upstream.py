"""python-graphblas's own test suite ends the same with the plugin as without it.

Some of its tests fail by themselves with newer versions of pandas, so outcomes are compared.

The suite runs on the GraphBLAS of this Python's suitesparse-graphblas. With python-graphblas 2025.2
that can be 9.4, or 7.4 with NumPy 1. GraphBLAS 10 needs a later one, such as its commit 2e03b54:
2025.2 requires a version below 10, and fails to start on 10.5.1 for lack of GxB_CONTEXT_GPU_ID.
"""

import os
import re

import pytest


def run_suite(python, **how):
    options = ["-p", "upstream_options", "-p", "no:randomly", "-p", "no:cacheprovider"]
    options += ["-v", "--tb=line", "--disable-warnings", "--pyargs", "graphblas.tests"]
    outcome = python("-m", "pytest", *options, **how)
    assert "blocking=False" in outcome.output
    pattern = r"^\S*?(test_\w+\.py::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)"
    return dict(re.findall(pattern, outcome.output, re.MULTILINE)), outcome


@pytest.fixture(scope="module")
def plain(python):
    outcomes, _ = run_suite(python, plugin=False)
    assert list(outcomes.values()).count("PASSED") > 500
    return outcomes


def test_same_outcomes(python, plain):
    accelerated, outcome = run_suite(python)
    assert accelerated == plain, outcome.output[-5000:]
    calls = outcome.report["calls"]
    assert calls["GrB_mxv"]["device"] > 0
    assert calls["GrB_vxm"]["device"] > 0
    assert calls["GrB_mxm"]["device"] > calls["GrB_mxm"]["cpu"]
    assert sum(function["device"] for function in calls.values()) > 1000


if os.environ.get("MGTEST_EXHAUSTIVE") == "1":

    def test_same_outcomes_natively(python, plain):
        native, outcome = run_suite(python, flags=["--cpu", "native", "--verify"])
        assert native == plain, outcome.output[-5000:]
        assert sum(function["native"] for function in outcome.report["calls"].values()) > 1000
        assert outcome.report["verified"] > 1000
        assert outcome.report["mismatches"] == 0
