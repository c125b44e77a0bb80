"""The hardware check, rehearsed on the simulated device."""

# ruff: noqa: PT009 (the standard library's unittest, so that no package is needed)

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bundle
import gpu_check

BUILD = Path(os.environ["MGTEST_BUILD"])
ONE_SUITE = "^backend_table$"  # it opens the backend by a path that is compiled in


class Check(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "results"

    def check(self, *arguments, status=0, program=(sys.executable, gpu_check.__file__), **more):
        done = subprocess.run(
            [*program, *arguments, "--build", BUILD, "--out", self.out, "--tests", ONE_SUITE],
            env={**os.environ, **more},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_refuses_without_a_gpu(self):
        self.assertIn("needs a GPU", self.check(status=2, CUDA_VISIBLE_DEVICES=""))
        self.assertFalse((self.out / "summary.md").exists())

    def test_rehearsal_runs_every_step_and_publishes_no_times(self):
        self.check("--rehearse")
        steps = json.loads((self.out / "steps.json").read_text())
        self.assertEqual(list(steps), list(gpu_check.STEPS))
        page = (self.out / "summary.md").read_text()
        self.assertEqual(page.count("## "), 1)
        self.assertIn("Nothing was timed", page)
        self.assertFalse((self.out / "speedup.svg").exists())

    def test_a_step_fails_on_a_fallback_a_finding_or_its_limit(self):
        soak = ["soak", "--rehearse", "--rows", "bfs"]
        self.assertIn("no plan fits", self.check(*soak, status=1, MGSIM_MEMORY="4096"))
        self.assertIn("out of time", self.check(*soak, "--limit", "0", status=1))
        finding = self.check("racecheck", "--rehearse", "--sanitizer", "false", status=1)
        self.assertIn("gave exit status 1", finding)

    def test_a_bundle_uses_only_its_own_files(self):
        if (
            min(len(str(BUILD)), len(str(Path(__file__).resolve().parents[2])))
            < bundle.SHORTEST_PLACE
        ):
            self.skipTest("this tree's path is too short to relocate")
        root = self.folder / "somewhere else"
        root.mkdir()
        bundle.fill(root, BUILD, ONE_SUITE, [])
        steps = ["suites", "soak", "--rehearse", "--rows", "bfs"]
        self.check(*steps, program=[root / "gpu-check"])
        header = json.loads((self.out / "soak-kron-5-bfs.json").read_text())["header"]
        self.assertIn(str(root / "libraries"), header["graphblas"])

        # Neither the command nor the suite may find the build tree's backend instead.
        with bundle.mounted(root) as tree:
            Path(tree.build, "lib/megagrb/libmegagrb_sim.so").unlink()
            for command in (tree.suites[0].command, [tree.command, "bench", "--rows=bfs", "demo"]):
                environment = {**tree.environment(), "MEGAGRB_BACKEND": "sim"}
                done = subprocess.run(command, env=environment, capture_output=True, check=False)
                self.assertIn(b"libmegagrb_sim.so: cannot open", done.stdout + done.stderr)
        self.assertFalse(os.path.lexists(tree.build))


if __name__ == "__main__":
    unittest.main()
