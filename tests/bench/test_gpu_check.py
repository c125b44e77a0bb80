"""The hardware check, rehearsed on the simulated device."""

# ruff: noqa: PT009 (the standard library's unittest, so that no package is needed)

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import unittest
from pathlib import Path

import bundle
import gpu_check
import steps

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

    def test_steps_add_to_one_report(self):
        self.check("suites", "--rehearse")
        self.check("large", "report", "--rehearse")
        page = (self.out / "summary.md").read_text()
        self.assertRegex(page, r"suites \| passed .*\n\| large \| passed")

    def test_the_shares_of_a_part_fit_in_eight_minutes(self):
        for part in gpu_check.PARTS:
            shares = sum(kind.share for kind in steps.STEPS.values() if kind.part == part)
            self.assertEqual(shares, gpu_check.PART_SECONDS)
        self.assertLessEqual(gpu_check.PART_SECONDS, 8 * 60 - 30)

    def test_a_hung_command_is_stopped_and_its_part_is_still_packed(self):
        began = time.monotonic()
        flags = ["--quick", "--rehearse", "--rows", "bfs", "--limit", "1"]
        tool = self.folder / "sanitizer"
        tool.write_text('#!/bin/sh\ncase "$*" in *doctor*) sleep 100 ;; esac\n')
        tool.chmod(0o755)
        text = self.check("racecheck", *flags, "--sanitizer", tool)
        self.assertIn("racecheck: passed as far as it got\n  out of time in: doctor", text)
        self.assertLess(time.monotonic() - began, 90)
        self.assertEqual([path.name for path in self.out.glob("*.tar.gz")], ["part-1.tar.gz"])

    def test_a_library_with_no_run_path_finds_what_a_program_loads(self):
        def link(name, *flags):
            path = self.folder / name
            subprocess.run(["cc", "-shared", "-o", path, "-Wl,--no-as-needed", *flags], check=True)
            return path

        needed = link("libneeded.so", "-xc", os.devnull)
        pathless = link("libpathless.so", f"-L{self.folder}", "-lneeded")
        program = link("program", f"-L{self.folder}", "-lneeded", f"-Wl,-rpath,{self.folder}")
        found = bundle.needed_libraries([pathless, program], BUILD)
        self.assertEqual(found["libneeded.so"], needed)
        with self.assertRaisesRegex(bundle.CheckError, "libneeded.so is needed"):  # noqa: PT027
            bundle.needed_libraries([pathless], BUILD)

    def check_quick_rehearsal(self):
        """Every step has run every row on the device, and no time is published."""
        outcomes, rows = {}, set()
        for part in gpu_check.PARTS:
            with tarfile.open(self.out / f"part-{part}.tar.gz") as archive:
                outcomes |= json.load(archive.extractfile(f"part-{part}/steps.json"))
        self.assertEqual(list(outcomes), list(steps.STEPS))
        self.assertTrue(all(step["passed"] and step["complete"] for step in outcomes.values()))
        for path in self.out.glob("part-1/kernels-*.json"):
            result = json.loads(path.read_text())
            rows |= {row["row"] for row in result["calls"] + result.get("products", [])}
        usage = subprocess.check_output([BUILD / "bin/megagrb", "bench", "--help"], text=True)
        groups = "Algorithms|Loops and products|On request|Calls on matrices"
        listed = re.findall(rf"^(?:{groups}): ([^.;]+)", usage, re.M)
        self.assertEqual(rows, {r for r in ", ".join(listed).split(", ") if "tiny" not in r})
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

    def test_the_quick_check_passes_from_a_bundle_with_only_its_own_files(self):
        if (
            min(len(str(BUILD)), len(str(Path(__file__).resolve().parents[2])))
            < bundle.SHORTEST_PATH
        ):
            self.skipTest("this tree's path is too short to relocate")
        root = self.folder / "somewhere else"
        root.mkdir()
        bundle.fill(root, BUILD, ONE_SUITE, [])
        self.check("--quick", "--rehearse", program=[root / "gpu-check"])
        self.check_quick_rehearsal()
        header = json.loads((self.out / "part-2/soak-kron-5-bfs.json").read_text())["header"]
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
