"""Reading that needs a process or a folder: progress on a terminal, and companion files."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import contextlib
import os
import pty
import subprocess
import time
import unittest

from harness import MEGAGRB, Case, rows


class Reading(Case):
    def read_slowly(self, stderr):
        """The write returns only once the command is reading, so the pause is part of its load."""
        with subprocess.Popen(
            [MEGAGRB, "triangles", "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=self.env,
        ) as command:
            command.stdin.write(b"1 2\n2 3\n" * 100_000)
            command.stdin.flush()
            time.sleep(0.6)
            out, error = command.communicate(b"3 1\n")
        self.assertEqual((command.returncode, out), (0, b"1\n"))
        return error

    def test_a_long_load_shows_progress_on_a_terminal_and_clears_it(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.read_slowly(terminal)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        self.assertIn(b"reading: ", shown)
        self.assertTrue(shown.endswith(b"\r\033[K"), shown)

    def test_no_progress_goes_to_a_pipe(self):
        self.assertEqual(self.read_slowly(subprocess.PIPE), b"")

    def test_a_vertex_file_adds_isolated_vertices(self):
        big = 10**12
        self.write("g.v", "".join(f"{big + i}\n" for i in range(200)))
        self.write("g.e", f"{big + 7} {big + 3}\n")
        labels = {int(v) - big: int(c) - big for v, c in rows(self.megagrb("cc", "g.e").stdout)}
        self.assertEqual(labels, {i: 3 if i == 7 else i for i in range(200)})


if __name__ == "__main__":
    unittest.main()
