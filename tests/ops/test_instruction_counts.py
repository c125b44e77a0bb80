"""Holds the compiled kernels for queued operations and BFS to the counts of docs/counts.md, and
checks that their sm_90 code leaves the same memory as the simulator does. It needs nvcc and
nvdisasm."""

# ruff: noqa: PT009, PT027 (it runs without pytest)
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools.instruction_counts.dump import read_launch
from tools.instruction_counts.execute import run
from tools.instruction_counts.listing import ROOT, CountError, disassemble, parse
from tools.instruction_counts.loops import local_accesses, loop_depths

SKIPPED = 77
SHAPE = {"MGSIM_MULTIPROCESSORS": "1", "MGSIM_MAX_WORKGROUP": "128", "MGSIM_MAX_SHARED": "65536"}


class InstructionCounts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folders = {"program": "program", "search_level": "program", "bfs": "algorithms"}
        cls.kernels = {
            name: parse(disassemble(ROOT / f"kernels/{folder}/{name}.cu"), name)
            for name, folder in folders.items()
        }
        cls.kernel = cls.kernels["program"]

    def count(self, workload, exact=True, name="program", shape=SHAPE):
        """Runs the workload's last launch. Returns its counts, and the numbers that it printed."""
        with tempfile.TemporaryDirectory() as folder:
            printed = subprocess.check_output(
                [os.environ["MGTEST_WORKLOADS"], *workload.split()],
                env={**os.environ, **shape, "MGSIM_DUMP": folder, "MGTEST_BACKEND": "sim"},
                text=True,
            )
            launch = read_launch(max(Path(folder).glob(f"*-{name}.before")))
        self.assertGreater(launch.before.differences(launch.after), 0)
        counts = run(self.kernels[name], launch)
        self.assertEqual(self.executed(counts, lambda op: op.is_local, name), 0)
        if exact:
            self.assertEqual(launch.before.differences(launch.after), 0)
        return counts, [int(word) for word in printed.split() if word.isdigit()]

    def executed(self, counts, wanted, name="program"):
        return sum(n for at, n in counts.executed.items() if wanted(self.kernels[name].code[at]))

    def test_a_sweep(self):
        counts, (elements,) = self.count("sweep FP32 PLUS full")
        self.assertLessEqual(counts.executed.total() * 32 / elements, 20)
        wide = self.executed(counts, lambda op: op.name in ("LDG", "STG") and "128" in op.modifiers)
        self.assertEqual(wide, 3 * elements * 4 // (32 * 16))

    def test_a_sweep_that_divides_in_fp64(self):
        counts, (elements,) = self.count("sweep FP64 DIV full")
        self.assertLessEqual(counts.executed.total() * 32 / elements, 45)

    def test_nothing_spills(self):
        """CUDA's sine, cosine and tangent keep an array there, to reduce a huge argument."""
        functions = {function for function, _, _ in local_accesses(self.kernel)}
        self.assertEqual(functions, {"__internal_trig_reduction_slowpathd"})
        self.assertFalse(local_accesses(self.kernels["search_level"]))
        self.assertFalse(local_accesses(self.kernels["bfs"]))

    def test_loops_are_found(self):
        """A sweep loops over tiles, and within that over steps."""
        depths = loop_depths(self.kernel)
        code = enumerate(self.kernel.code)
        loads = [at for at, op in code if op.function == "mg_run_sweep" and op.name == "LDG"]
        self.assertEqual({depths[at] for at in loads}, {2})

    def test_a_product_on_row_blocks(self):
        counts, (_, entries) = self.count("product INT32 MIN PLUS kron:10 holes blocks")
        self.assertLessEqual(counts.executed.total() * 32 / entries, 60)

    def test_a_sum_on_csr(self):
        counts, (_, entries) = self.count("product FP32 PLUS SECOND kron:10 full csr")
        self.assertLessEqual(counts.executed.total() * 32 / entries, 75)

    def test_a_pagerank_iteration_outside_its_product(self):
        """Its floating-point sums depend on the order of the lanes."""
        counts, (vertices, _) = self.count("pagerank road:14 csr", exact=False)
        outside = self.executed(counts, lambda op: not op.function.startswith("mg_pull"))
        self.assertLessEqual(outside * 32 / vertices, 150)

    def test_a_small_level(self):
        """The order of its lists, and its parents, depend on the order of the warps."""
        counts, _ = self.count("level road:12 ANY", exact=False, name="search_level")
        self.assertLessEqual(counts.first_warp, 600)

    def test_a_small_level_as_a_program(self):
        counts, _ = self.count("level road:12 MIN", exact=False)
        self.assertLessEqual(counts.first_warp, 3100)

    def usual_bfs_level(self, graph, blocks, threads, barriers):
        """The most frequent count of the busiest warp over as many barriers as a level has."""
        shape = SHAPE | {"MGSIM_MULTIPROCESSORS": str(blocks), "MGSIM_MAX_WORKGROUP": str(threads)}
        counts, _ = self.count(f"traversal bfs {graph}", exact=False, name="bfs", shape=shape)
        longest = [interval.longest for interval in counts.intervals]
        starts = range(len(longest) - barriers)
        return statistics.mode(sum(longest[start : start + barriers]) for start in starts)

    def test_a_bfs_level_in_one_block(self):
        self.assertLessEqual(self.usual_bfs_level("road:10", 1, 256, barriers=2), 240)

    def test_a_bfs_level_on_the_grid(self):
        self.assertLessEqual(self.usual_bfs_level("road:12", 8, 32, barriers=6), 385)

    def test_bad_input_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            cut_short = Path(folder, "00001-program.before")
            cut_short.write_bytes(bytes(12))
            self.assertRaises(CountError, read_launch, cut_short)
        self.assertRaises(CountError, parse, "", "program")


if __name__ == "__main__":
    if not all(shutil.which(os.environ.get(name.upper(), name)) for name in ("nvcc", "nvdisasm")):
        sys.exit(SKIPPED)
    unittest.main()
