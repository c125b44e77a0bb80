"""python-graphblas's own test suite ends the same with the plugin as without it.

Some of its tests fail by themselves with newer versions of pandas, so outcomes are compared.
"""

import re


def run_suite(python, plugin):
    options = ["-p", "upstream_options", "-p", "no:randomly", "-p", "no:cacheprovider"]
    options += ["-v", "--tb=line", "--disable-warnings", "--pyargs", "graphblas.tests"]
    outcome = python("-m", "pytest", *options, plugin=plugin)
    assert "blocking=False" in outcome.output
    pattern = r"^\S*?(test_\w+\.py::.*?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)"
    return dict(re.findall(pattern, outcome.output, re.MULTILINE)), outcome


def test_same_outcomes(python):
    plain, _ = run_suite(python, plugin=False)
    accelerated, outcome = run_suite(python, plugin=True)
    assert list(plain.values()).count("PASSED") > 500
    assert accelerated == plain, outcome.output[-5000:]
    calls = outcome.report["calls"]
    assert calls["GrB_mxv"]["device"] > 0
    assert calls["GrB_vxm"]["device"] > 0
    assert calls["GrB_mxm"]["device"] > calls["GrB_mxm"]["cpu"]
    assert sum(function["device"] for function in calls.values()) > 1000
