"""The table and the chart, from made-up figures."""

# ruff: noqa: PT009 (the standard library's unittest, so that no package is needed)

import json
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import chart
import figures
import steps
import summary


def spread(median):
    return {"median": median, "min": median / 2, "max": median * 2, "samples": 3}


def call(graph, row, speedup, **more):
    return {
        "graph": graph,
        "row": row,
        "cpu_ms": spread(speedup),
        "native_ms": spread(3),
        "warm_ms": spread(1),
        "device_ms": spread(0.5),
        "first_ms": 9,
        "speedup": speedup,
        "first_speedup": speedup / 2,
        "executor": "native",
        "topology": "fused",
        "note": None,
        "forced": None,
        **more,
    }


def cold(scale, speedup, device_calls):
    times = {"off_ms": spread(100), "auto_ms": spread(100 / speedup), "speedup": speedup}
    subject = {"graph": f"kron:{scale}", "entries": 2**scale, "row": "bfs", "calls": 100}
    return {**subject, **times, "device_calls": device_calls}


class Summary(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def page(self, name, kind="gpu", **tables):
        header = {"device_kind": kind, "device": "Made <up>", "baseline": "LAGraph", "threads": 4}
        (self.folder / f"{name}.json").write_text(json.dumps({"header": header, **tables}))
        summary.write(self.folder)
        return (self.folder / "summary.md").read_text()

    def test_targets_and_chart(self):
        (self.folder / "bench-cut.json").write_text('{"header": {')
        rows = [call("kron:22", "bfs", 100), call("urand:22", "bfs", 10), call("a&b", "cc", 0.1)]
        page = self.page("bench-1", calls=rows)
        self.assertIn("| 100 | 25: met | 0.5 (0.25 to 1) | 0.35: **missed** |", page)
        self.assertIn("| 10 | 20: **missed** | 0.5 (0.25 to 1) | 0.6: met |", page)
        self.assertIn("2 met and 2 missed", page)

        picture = ElementTree.parse(self.folder / "speedup.svg")
        hundred, ten, tenth = (
            (float(bar.get("x")), float(bar.get("width")))
            for bar in picture.iterfind(".//*[@class='bar']")
        )
        self.assertAlmostEqual(hundred[1], 2 * ten[1], delta=0.2)
        self.assertAlmostEqual(sum(tenth), ten[0], delta=0.2)
        met, missed = (float(mark.get("x1")) for mark in picture.iterfind(".//*[@class='target']"))
        self.assertTrue(sum(ten) < missed < met < sum(hundred))

    def test_the_quick_check_runs_each_target_of_the_calls_on_matrices(self):
        self.assertEqual(set(steps.QUICK.matrices), set(summary.MATRIX_SPEEDUPS))
        page = self.page("matrices-1", calls=[call(g, row, 25) for row, g in steps.FULL.matrices])
        self.assertRegex(page, r"kron:17 \| k-truss .* 25 \| 20: met")
        self.assertRegex(page, r"kron:20 \| bfs-64 .* 25 \| 30: \*\*missed")
        self.assertIn("3 met and 2 missed", page)

    def test_only_a_gpu_gives_figures(self):
        page = self.page("bench-1", "simulated", calls=[call("kron:22", "bfs", 100)])
        self.assertNotIn("100", page)
        self.assertFalse((self.folder / "speedup.svg").exists())

    def test_break_even_ignores_a_lucky_small_graph(self):
        rows = [cold(10, 2, 1), cold(12, 0.5, 1), cold(14, 1.2, 0), cold(16, 3, 9), cold(18, 8, 9)]
        page = self.page("cold-1", cold=rows)
        self.assertIn("| bfs | 100 | kron:16 (65,536 entries) |", page)
        self.assertIn("4 met and 1 missed", page)

    def test_planner_is_compared_with_the_best(self):
        ratios = {None: 1, "sparse": 0.2, "dense": 1.25, "fused": 1}
        rows = [call("g", "bfs", 1, forced=f, planner_over_this=r) for f, r in ratios.items()]
        page = self.page("topologies-1", calls=rows)
        self.assertIn("| g | bfs | fused | dense | 1.25 | 1.1: **missed** |", page)


class CpuFigures(unittest.TestCase):
    def setUp(self):
        header = {
            "graphblas": "9.0.0, /private/libgraphblas.so",
            "lagraph": "1.1.0, /private/liblagraph.so",
            "baseline": "LAGraph",
            "jit": "off",
            "cpu": "Abacus, 2 processors",
            "threads": 2,
            "device_kind": "none",
        }
        rows = [
            call("kron:20", "cc", 2),
            call("kron:20", "bfs", 8),
            call("/private/web.mtx", "bfs", 4, executor="library"),
            call("kron:20", "loop-bfs", 1000),
        ]
        self.result = {"header": header, "calls": rows}

    def test_markdown(self):
        text = figures.render(self.result)
        self.assertIn("| kron:20 | **8.0x** (4.0x) | **2.0x** (1.0x) |", text)
        self.assertIn("| web.mtx | **4.0x** (2.0x, library) |  |", text)
        self.assertIn("3 rows is 4.0x, and 2.0x for first calls", text)
        self.assertIn("Under its target: cc on kron:20 (2.00x of 3x).", text)
        self.assertNotIn("private", text)

    def test_chart(self):
        text = chart.draw_result(self.result)
        picture = ElementTree.fromstring(text)
        eight, four, two = (
            float(bar.get("x")) + float(bar.get("width"))
            for bar in picture.iterfind(".//*[@class='bar']")
        )
        self.assertAlmostEqual(eight - four, four - two, delta=0.3)
        first_of_eight = float(picture.find(".//*[@class='first']").get("cx"))
        self.assertAlmostEqual(first_of_eight, four, delta=0.2)
        self.assertIn("on the CPU alone", text)
        self.assertNotIn("private", text)


if __name__ == "__main__":
    unittest.main()
