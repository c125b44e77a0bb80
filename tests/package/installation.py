"""The main job, as every kind of installation must do it."""

# ruff: noqa: PT009 (unittest, so that the tests need no pytest)

import shutil

from harness import (
    BUILD,
    CLIENT,
    CLIENT_OUTPUT,
    CLIENT_PRODUCTS,
    DETOUR,
    ON_DEVICE,
    SOURCE,
    Case,
    rows,
)

SIMULATOR = BUILD / "lib/megagrb/libmegagrb_sim.so"


def library_folder(prefix):
    return next(prefix.rglob("libmegagrb.so")).parent


class InstallationCase(Case):
    def check_main_job(self, prefix, simulator=SIMULATOR):
        """The simulator is never installed, so a copy goes in to show that calls reach a device."""
        self.assertEqual(list(prefix.rglob("*_sim*")), [])
        command = prefix / "bin/megagrb"
        client = shutil.copy(CLIENT, self.folder)
        graph = shutil.copy(DETOUR, self.folder)
        self.assertEqual(self.call(command, "demo").stdout.count("passed"), 2)

        trace = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(self.folder / "trace")}
        flags = ["--report=report.json"]
        ran_on = "device" if simulator else "cpu"
        if simulator:
            shutil.copy(simulator, library_folder(prefix) / "megagrb")
            flags += ON_DEVICE
        done = self.call(command, "run", *flags, client, env=trace)
        self.assertEqual((done.stdout, done.stderr), (CLIENT_OUTPUT, ""))
        self.assertEqual(self.report()["calls"]["GrB_vxm"][ran_on], CLIENT_PRODUCTS)
        done = self.call(command, "run", *flags, command, "bfs", graph, "--source=4", env=trace)
        self.assertEqual(rows(done.stdout), [["4", "0", "4"], ["5", "1", "4"]])
        self.assertEqual(self.report()["calls"]["MGrB_bfs"][ran_on], 1)

        # Where the loader looked, and what build tools will read.
        traces = list(self.folder.glob("trace.*"))
        self.assertTrue(traces)
        for path in [*traces, *prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            text = path.read_text().replace(str(self.folder), "")
            for tree in [SOURCE, BUILD]:
                self.assertNotIn(f"{tree}/", text, path)
