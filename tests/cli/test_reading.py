"""Reading that needs a process or a folder: the summary, progress, and companion files."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import lzma
import subprocess
import time
import unittest

from harness import MEGAGRB, Case, rows, terminal, without_summary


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
        shown = bytearray()
        with terminal(shown) as stream:
            self.read_slowly(stream)
        self.assertIn(b"reading: ", shown)
        self.assertIn(b"\r\033[Kmegagrb: read ", shown)

    def test_no_progress_goes_to_a_pipe(self):
        self.assertEqual(without_summary(self.read_slowly(subprocess.PIPE).decode()), "")

    def test_the_summary_says_what_was_read(self):
        rows = ["2021-01-01,a,b,5", "2021-01-02,a,b,3", "# a gap", "2021-01-03,b,c,1"]
        self.write("pay.csv", "\n".join(["Payments", "day,payer,payee,amount", *rows]))
        self.assertEqual(
            self.megagrb("sssp", "pay.csv", "--columns=payer,payee,amount").stderr,
            "megagrb: read pay.csv (edge list): 3 vertices, 2 directed edges with weights from "
            "'amount'; columns 'payer' and 'payee' of 4; 2 rows dropped, 1 repeated edge merged "
            "(the least weight is kept)\n",
        )
        self.assertEqual(
            self.megagrb("cc", "-", "--undirected", input="90 1 2\n91 1 2\n1 90 2\n").stderr,
            "megagrb: read standard input (edge list): 3 vertices, 2 undirected edges; "
            "columns 1 and 2 of 3, no header; 0 rows dropped, 1 repeated edge merged\n",
        )
        self.assertEqual(self.megagrb("cc", "pay.csv", "--columns=2,3", "--quiet").stderr, "")

    def test_a_vertex_file_adds_isolated_vertices(self):
        big = 10**12
        self.write("g.v", "".join(f"{big + i}\n" for i in range(200)))
        self.write("g.e", f"{big + 7} {big + 3}\n")
        labels = {int(v) - big: int(c) - big for v, c in rows(self.megagrb("cc", "g.e").stdout)}
        self.assertEqual(labels, {i: 3 if i == 7 else i for i in range(200)})

    def test_a_vertex_file_may_be_compressed(self):
        self.write("g.e", "1 2\n")
        self.write("g.v.xz", "").write_bytes(lzma.compress(b"1\n2\n3\n"))
        self.assertEqual(
            rows(self.megagrb("cc", "g.e").stdout), [["1", "1"], ["2", "1"], ["3", "3"]]
        )

    def test_a_stray_quote_in_a_large_file_is_found(self):
        text = 'from,to\na,"b\n' + "c,d\n" * 400_000
        self.refuses(":2: a quote is not closed", "cc", "-", input=text, status=1)


if __name__ == "__main__":
    unittest.main()
