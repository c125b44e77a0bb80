"""Each way to switch megagrb on, in a process of its own."""

import ctypes.util
import json
import os
import sys

import pytest
import suitesparse_graphblas

import megagrb

# Unmodified GraphBLAS code. A product after a change to the matrix shows that the change was seen.
LOAD = "from suitesparse_graphblas import ffi, initialize, lib\n"
BUILD = """
A, u, w = ffi.new("GrB_Matrix *"), ffi.new("GrB_Vector *"), ffi.new("GrB_Vector *")
lib.GrB_Matrix_new(A, lib.GrB_INT64, 2, 2)
lib.GrB_Vector_new(u, lib.GrB_INT64, 2)
lib.GrB_Vector_new(w, lib.GrB_INT64, 2)
lib.GrB_Vector_setElement_INT64(u[0], 10, 0)
"""
MULTIPLY = """
value = ffi.new("int64_t *")
for weight in (3, 4):
    lib.GrB_Matrix_setElement_INT64(A[0], weight, 0, 1)
    lib.GrB_vxm(w[0], ffi.NULL, ffi.NULL, lib.GrB_PLUS_TIMES_SEMIRING_INT64, u[0], A[0], ffi.NULL)
    lib.GrB_Vector_extractElement_INT64(value, w[0], 1)
    assert value[0] == 10 * weight
"""
START = "initialize()\n"
UNMODIFIED = LOAD + START + BUILD + MULTIPLY
INSTALL = "import megagrb\nmegagrb.install()\n"

# Without a device, a call that is seen stays on the CPU, and is counted there.
WHERE = "device" if os.environ.get("MGTEST_BACKEND") else "cpu"
MODE = "always" if WHERE == "device" else "off"


@pytest.fixture
def products(tmp_path):
    """The products in report.json that ran where they should."""
    return lambda: json.loads((tmp_path / "report.json").read_text())["calls"]["GrB_vxm"][WHERE]


@pytest.mark.parametrize(
    "program",
    [
        pytest.param("import megagrb\n" + UNMODIFIED, id="the import alone"),
        pytest.param(LOAD + INSTALL + START + BUILD + MULTIPLY, id="after loading"),
        pytest.param(LOAD + START + BUILD + INSTALL + MULTIPLY, id="after building"),
        pytest.param(UNMODIFIED + INSTALL + MULTIPLY, id="after calling"),
        pytest.param(
            LOAD + "initialize(blocking=True, memory_manager='c')\n" + BUILD + INSTALL + MULTIPLY,
            id="blocking, with another allocator",
        ),
    ],
)
def test_an_import_at_any_time(run, script, products, program):
    environment = {"MEGAGRB_MODE": MODE, "MEGAGRB_REPORT": "report.json"}
    assert run("python", script(program), environment=environment).stderr == ""
    assert products() == 2


@pytest.fixture
def refusal(run, script):
    """refusal(program) is the message with which the import fails after that program."""

    def message(program):
        last_line = run("python", script(program + INSTALL), status=1).stderr.splitlines()[-1]
        assert last_line.startswith("ImportError: megagrb cannot be switched on")
        assert "Import megagrb before GraphBLAS" in last_line
        return last_line

    return message


def test_graphblas_ahead_in_the_global_scope_is_refused(refusal):
    program = "import os, sys, numpy\nsys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)\n"
    assert "loaded globally" in refusal(program + LOAD)


def test_an_initialised_graphblas_7_is_refused(refusal):
    if ctypes.util.find_library("graphblas") != "libgraphblas.so.7":
        pytest.skip("the system has no GraphBLAS 7")
    assert "allocator" in refusal("import ctypes\nctypes.CDLL('libgraphblas.so.7').GrB_init(0)\n")


def test_a_second_allocator_is_refused(refusal):
    if not hasattr(suitesparse_graphblas.lib, "GxB_arena_init"):
        pytest.skip("arenas start at GraphBLAS 10.4")
    program = """
import ctypes
functions = [getattr(ctypes.CDLL(None), name) for name in ("malloc", "calloc", "realloc", "free")]
addresses = [ctypes.cast(function, ctypes.c_void_p).value for function in functions]
types = ffi.typeof(lib.GxB_arena_init).args[1:]
assert lib.GxB_arena_init(2, *map(ffi.cast, types, addresses)) == 0
"""
    assert "allocator" in refusal(LOAD + START + program)


def test_the_import_loads_nothing_heavy(run):
    program = "import megagrb, sys; print('numpy' in sys.modules, megagrb.report()['processes'])"
    assert run("python", "-c", program).stdout == "False 0\n"


def test_a_gpu_that_cannot_be_used_gets_a_warning(monkeypatch, tmp_path):
    monkeypatch.setattr("megagrb._library._NVIDIA_DRIVER_FILES", [tmp_path])
    monkeypatch.setattr("megagrb._library.bundled", lambda relative: None)
    with pytest.warns(RuntimeWarning, match="built without nvcc"):
        megagrb._library._warn_of_unused_gpu()


def test_running_a_script(run, script, products):
    script("", "folder/sibling.py")
    program = UNMODIFIED + "import sibling, sys\nprint(__name__, sys.argv[1:])\nsys.exit(3)"
    flags = ["--mode", MODE, "--report", "report.json"]
    path, arguments = script(program, "folder/main.py"), ["-m", "--", "--mode", "x"]
    done = run("python", "-m", "megagrb", *flags, path, *arguments, status=3)
    assert (done.stdout, done.stderr) == (f"__main__ {arguments}\n", "")
    assert products() == 2


def test_running_a_module(run, script):
    script(UNMODIFIED + "import sys\nprint(sys.argv[1:])", "job.py")
    arguments = ["--help", "--", "x"]
    done = run("python", "-m", "megagrb", "--report", "-", "-m", "job", *arguments)
    assert done.stdout == f"{arguments}\n"
    assert "GrB_vxm" in done.stderr


def test_a_child_of_the_script_is_accelerated(run, script, products):
    script(UNMODIFIED, "child.py")
    parent = script("""
        import os, subprocess, sys
        environment = {**os.environ, "MEGAGRB_REPORT": "report.json"}
        subprocess.run([sys.executable, "child.py"], env=environment, check=True)
    """)
    done = run("python", "-m", "megagrb", "--mode", MODE, parent)
    assert "this process never initialised GraphBLAS" in done.stderr
    assert products() == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "expected a script"),
        (["doctor"], "there is no script 'doctor'"),
        (["--mode", "fast", "-m", "this"], "expected auto, always or off"),
    ],
)
def test_bad_command_lines(run, arguments, words):
    assert words in run("python", "-m", "megagrb", *arguments, status=2).stderr


def test_under_the_command(run, script, products):
    program = script(INSTALL + UNMODIFIED + "print(megagrb.report()['processes'])")
    flags = ["--mode", MODE, "--report", "report.json"]
    done = run("megagrb", "run", *flags, "--", sys.executable, program)
    assert (done.stdout, done.stderr) == ("1\n", "")
    assert products() == 2
