"""What the tests of the command and of the packages share. MGTEST_BUILD names the build tree."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import contextlib
import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MGTEST_BUILD", SOURCE / "build")).resolve()
MEGAGRB = BUILD / "bin/megagrb"
CLIENT = BUILD / "tests/bin/cli_client"
BY_HANDLE = BUILD / "tests/bin/cli_by_handle"
CLIENT_OUTPUT = "3 8\n"
CLIENT_PRODUCTS = 3
DETOUR = SOURCE / "datasets/detour.mtx"
DATA = Path(os.environ.get("MGTEST_DATA", "/nonexistent"))
ON_DEVICE = ("--mode", "always", "--backend", "sim")


def setting(name):
    """A variable in the build's CMake cache."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    return re.search(rf"^{name}:\w+=(.*)$", cache, re.MULTILINE)[1]


SANITIZED = bool(setting("MEGAGRB_SANITIZE"))


def rows(text):
    """The fields of each line that is not a header."""
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def without_summary(stderr):
    """What follows the line that says what was read."""
    return re.sub(r"\Amegagrb: (read|generated) .*\n", "", stderr)


@contextlib.contextmanager
def terminal(shown):
    """Gives a terminal for a program's stderr, and then adds what it showed to the bytearray."""
    screen, stream = pty.openpty()
    try:
        yield stream
    finally:
        os.close(stream)
        with contextlib.suppress(OSError):  # how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)


def calls(report, function):
    figures = report["calls"].get(function, {"device": 0, "cpu": 0})
    return figures["device"] + figures["cpu"]


class Case(unittest.TestCase):
    """Runs programs in a fresh folder, without the caller's MEGAGRB_ variables or GPU."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("MEGAGRB_", "MAKE"))}
        self.env.update(CUDA_VISIBLE_DEVICES="", OMP_NUM_THREADS="1", LC_ALL="C")

    def call(self, *command, status=0, env=None, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {**streams, "cwd": self.folder, "timeout": 120, **options}
        done = subprocess.run(
            [str(word) for word in command],
            env={**self.env, **(env or {})},
            text=True,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}\n{done.stderr}")
        return done

    def megagrb(self, *arguments, **options):
        return self.call(MEGAGRB, *arguments, **options)

    def refuses(self, words, *arguments, status=2, **options):
        """One line on stderr with these words, beside any summary, and nothing on stdout."""
        done = self.megagrb(*arguments, status=status, **options)
        self.assertRegex(without_summary(done.stderr), r"\Amegagrb: .*\n\Z")
        self.assertIn(words, without_summary(done.stderr))
        self.assertFalse(done.stdout)
        return done

    def write(self, name, text, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)
        return path

    def compile(self, name, source, *flags):
        compiler = setting("CMAKE_C_COMPILER")
        self.call(compiler, self.write(f"{name}.c", source), "-o", name, *flags)
        return self.folder / name

    def report(self, name="report.json"):
        """Reads a report and removes it, so that no later check can pass on a stale one."""
        path = self.folder / name
        report = json.loads(path.read_text())
        path.unlink()
        return report
