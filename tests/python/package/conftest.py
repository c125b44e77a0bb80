"""Tests of the installed package. .ci/python runs a copy of this folder, away from the checkout.

MGTEST_DATA names a folder of real graphs, MGTEST_EXAMPLES that of the examples, and MGTEST_BACKEND
a device: `cuda`, or `sim` once that backend has been copied into the package.
"""

import contextlib
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import megagrb

BACKEND = os.environ.get("MGTEST_BACKEND")
EXECUTORS = {
    "device": {"mode": "always"},
    "native": {"mode": "off", "cpu": "native"},
    "library": {"mode": "off", "cpu": "library"},
}

if BACKEND:
    os.environ["MEGAGRB_BACKEND"] = BACKEND  # for the processes that tests start
    megagrb.options(backend=BACKEND)


@pytest.fixture
def device():
    """Skips the test unless there is a device."""
    if not BACKEND:
        pytest.skip("MGTEST_BACKEND is not set")


@pytest.fixture
def on():
    """`with on(executor):` fails unless algorithms were called, and all of them ran there."""

    @contextlib.contextmanager
    def running_on(executor):
        if executor == "device" and not BACKEND:
            pytest.skip("MGTEST_BACKEND is not set")
        before = megagrb.report()
        with megagrb.options(**EXECUTORS[executor]):
            yield
        calls = (megagrb.report() - before)["calls"]
        ours = [figures for name, figures in calls.items() if name.startswith("MGrB_")]
        counts = {key: sum(figures[key] for figures in ours) for key in ("device", "cpu", "native")}
        counts["library"] = counts.pop("cpu") - counts["native"]
        assert {key for key, count in counts.items() if count} == {executor}, calls

    return running_on


@pytest.fixture(params=EXECUTORS)
def executor(request):
    return request.param


@pytest.fixture
def gb():
    return pytest.importorskip("graphblas")


@pytest.fixture(scope="session")
def examples():
    return Path(os.environ.get("MGTEST_EXAMPLES") or Path(__file__).parents[3] / "examples")


@pytest.fixture
def run(tmp_path):
    """run(program, *arguments) runs a program of this environment, and checks its exit status."""

    def run_program(program, *arguments, status=0, environment=None):
        done = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=tmp_path,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run_program


@pytest.fixture
def script(tmp_path):
    """script(text) writes a Python file, and returns its path."""

    def write(text, name="script.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    return write
