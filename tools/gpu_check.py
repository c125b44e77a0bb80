#!/usr/bin/env python3
"""The whole hardware check: suites, sanitizers, soak, benchmark, table and chart.

It needs only Python's standard library. docs/performance.md describes the steps.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import bundle
import summary
from tree import CheckError, Json, Suite, Tree, read_build

ALGORITHMS = "bfs,pagerank,sssp,cc,betweenness,triangles"
LOOPS = "loop-pagerank,loop-bfs,loop-bellman-ford"
# Each group is a process of its own, so that a slow one does not cost the others' results.
BENCH_GROUPS = ["bfs,pagerank,spmv,spmv-weighted", "sssp,cc,betweenness", LOOPS, "triangles"]
DEVICE_ONLY = ["--mode", "always", "--cpu-repeats", "0"]


@dataclass(frozen=True)
class Scale:
    """The sizes of a check."""

    backend: str
    device_kind: str
    small: list[str]
    large: str
    large_entries: int
    soak: list[str]
    soak_flags: list[str]
    bench: list[str]
    compared: list[str]
    cold: list[str]
    cold_flags: list[str]
    timing_flags: list[str]


HARDWARE = Scale(
    backend="cuda",
    device_kind="gpu",
    small=["kron:12", "dkron:11", "road:10"],
    large="kron:27",
    large_entries=2**31,
    soak=["kron:16", "road:14"],
    soak_flags=["--sources", "2", "--repeats", "1000"],
    bench=["kron:22", "urand:22", "road:22", "dkron:22", "kron:24"],
    compared=["kron:22", "urand:22", "road:22"],
    cold=[f"kron:{scale}" for scale in range(10, 25, 2)],
    cold_flags=["--repeats", "3"],
    timing_flags=[],
)
REHEARSAL = Scale(
    backend="sim",
    device_kind="simulated",
    small=["road:4"],
    large="kron:6",
    large_entries=100,
    soak=["kron:5"],
    soak_flags=["--sources", "1", "--repeats", "2"],
    bench=["dkron:5"],
    compared=["kron:4"],
    cold=["kron:6"],
    cold_flags=["--calls", "2"],
    timing_flags=["--sources", "1", "--repeats", "1", "--cpu-repeats", "1"],
)


@dataclass
class Step:
    """One step under way: its log, its deadline, and what has gone wrong."""

    name: str
    tree: Tree
    scale: Scale
    options: argparse.Namespace
    log: IO[str]
    deadline: float
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def run(self, suite: Suite, output: IO[str] | None = None) -> int:
        """Runs a command until the deadline, and ends whatever it leaves behind."""
        if time.monotonic() >= self.deadline:
            raise CheckError(f"out of time before {suite.name}")
        print("$", *suite.command, file=self.log, flush=True)
        with subprocess.Popen(
            suite.command,
            cwd=suite.directory,
            env={**self.tree.environment(), **suite.environment},
            stdin=subprocess.DEVNULL,
            stdout=output or self.log,
            stderr=self.log,
            start_new_session=True,
        ) as process:
            try:
                return process.wait(max(self.deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                raise CheckError(f"out of time in {suite.name}") from None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def bench(
        self,
        graph: str,
        rows: str,
        flags: Sequence[str],
        wrapper: Sequence[str] = (),
        environment: dict[str, str] | None = None,
    ) -> Json:
        """Runs `megagrb bench`, keeps its JSON, and returns it; {} if there was none."""
        name = re.sub(r"[^\w.]+", "-", f"{self.name} {Path(graph).name} {rows}".strip())
        command = [*wrapper, str(self.tree.command), "bench", "--json"]
        command += ["--backend", self.scale.backend, *flags]
        command += ["--lagraph", self.tree.lagraph] if self.tree.lagraph else []
        command += ["--rows", rows, "--", graph] if graph else []
        path = self.options.out / f"{name}.json"
        with path.open("w") as output:
            status = self.run(Suite(name, command, environment or {}), output)
        if status != 0:
            self.failures.append(f"{name} gave exit status {status}")
        return summary.read_json(path)

    def bench_on_device(self, graph: str, rows: str, flags: Sequence[str], **how: Json) -> Json:
        """The same, but a row that falls back has tested nothing, and so fails."""
        result = self.bench(graph, self.options.rows or rows, [*DEVICE_ONLY, *flags], **how)
        for row in result.get("calls", []) + result.get("products", []):
            ran = row["ran_on"] == "device" if "ran_on" in row else row["checked"] == 2
            if not ran and not (row["note"] or "").startswith("skipped"):
                self.failures.append(f"{row['row']} on {graph}: {row['note']}")
        return result

    def graphs(self, defaults: list[str]) -> list[str]:
        return self.options.graphs or defaults


def run_suites(step: Step, wrapper: Sequence[str] = ()) -> None:
    chosen = [suite for suite in step.tree.suites if re.search(step.options.tests, suite.name)]
    if wrapper:  # scripts would put compilers and package managers under the sanitizer
        chosen = [suite for suite in chosen if step.tree.built(suite)]
    skipped = []
    for suite in chosen:
        environment = {**suite.environment, "MGTEST_BACKEND": step.scale.backend}
        command = [*wrapper, *suite.command]
        status = step.run(Suite(suite.name, command, environment, suite.directory))
        if status == suite.skip_status:
            skipped.append(suite.name)
        elif status != 0:
            step.failures.append(f"{suite.name} gave exit status {status}")
    if len(skipped) == len(chosen):
        step.failures.append("no suite ran")
    step.notes.append(f"{len(chosen) - len(skipped)} suites ran")
    for label, names in (("skipped", skipped), ("left out", step.tree.left_out)):
        if names:
            step.notes.append(f"{label}: {' '.join(names)}")


def sanitize(step: Step) -> None:
    """Every row in every topology under compute-sanitizer; for memcheck, the suites too."""
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/local/cuda/bin"])
    tool = shutil.which(step.options.sanitizer or "compute-sanitizer", path=search)
    wrapper = []
    if step.options.rehearse and not step.options.sanitizer:
        step.notes.append("rehearsed without compute-sanitizer")
    elif tool:
        # The plugin recovers from failed allocations, and some suites never start CUDA.
        wrapper = [tool, "--tool", step.name, "--error-exitcode", "99"]
        wrapper += ["--target-processes", "all", "--report-api-errors", "no"]
        wrapper += ["--require-cuda-init", "no"]
        wrapper += ["--log-file", str(step.options.out / f"{step.name}-%p.txt")]
    else:
        raise CheckError("compute-sanitizer was not found; name it with --sanitizer")
    flags = ["--topologies", "--sources", "1", "--repeats", "1"]
    for graph in step.graphs(step.scale.small):
        rows = f"{ALGORITHMS},{LOOPS},spmv,spmv-weighted"
        step.bench_on_device(graph, rows, flags, wrapper=wrapper)
    if step.name == "memcheck":
        run_suites(step, wrapper)


def large(step: Step) -> None:
    limit = step.scale.large_entries
    # The simulator takes 64-bit offsets from a size of our choosing.
    environment = {"MGSIM_NARROW_ENTRIES": str(limit)} if step.options.rehearse else {}
    flags = ["--sources", "1", "--repeats", "1"]
    for graph in step.graphs([step.scale.large]):
        result = step.bench_on_device(graph, "bfs,pagerank,cc", flags, environment=environment)
        if any(row["entries"] <= limit for row in result.get("calls", [])):
            step.failures.append(f"{graph} has no more than {limit} entries")


def soak(step: Step) -> None:
    for graph in step.graphs(step.scale.soak):
        step.bench_on_device(graph, f"{ALGORITHMS},{LOOPS}", step.scale.soak_flags)


def bench(step: Step) -> None:
    for rows in [step.options.rows] if step.options.rows else BENCH_GROUPS:
        for graph in step.graphs(step.scale.bench) + step.options.real:
            step.bench(graph, rows, step.scale.timing_flags)


def topologies(step: Step) -> None:
    flags = [*step.scale.timing_flags, "--topologies", "--sources", "2"]
    for graph in step.graphs(step.scale.compared):
        step.bench_on_device(graph, f"{ALGORITHMS},loop-pagerank,loop-bfs", flags)


def cold(step: Step) -> None:
    for graph in step.graphs(step.scale.cold):
        rows = step.options.rows or "bfs,pagerank,tiny-bfs,tiny-loop-bfs"
        step.bench(graph, rows, ["--cold", *step.scale.cold_flags])


def overhead(step: Step) -> None:
    step.bench("", "", ["--overhead", *step.scale.timing_flags])


# Each step, and its time limit in seconds.
STEPS: dict[str, tuple[Callable[[Step], None], int]] = {
    "suites": (run_suites, 1800),
    "memcheck": (sanitize, 3600),
    "racecheck": (sanitize, 3600),
    "large": (large, 3600),
    "soak": (soak, 3600),
    "bench": (bench, 4 * 3600),
    "topologies": (topologies, 3600),
    "cold": (cold, 2 * 3600),
    "overhead": (overhead, 300),
}


def run_step(
    name: str, action: Callable[[Step], None], limit: float, tree: Tree, options: argparse.Namespace
) -> Json:
    began = time.monotonic()
    scale = REHEARSAL if options.rehearse else HARDWARE
    with (options.out / f"{name}.log").open("w") as log:
        step = Step(name, tree, scale, options, log, began + limit)
        try:
            action(step)
        except (CheckError, OSError) as error:
            step.failures.append(str(error))
    return {
        "passed": not step.failures,
        "seconds": round(time.monotonic() - began),
        "notes": step.failures + step.notes,
    }


def probe(step: Step) -> None:
    header = step.bench("kron:4", "bfs", [*DEVICE_ONLY, "--repeats", "1"]).get("header")
    if not header:
        raise CheckError(f"megagrb bench does not run; see {step.log.name}")
    if header["device_kind"] != step.scale.device_kind:
        raise CheckError(
            f"this check needs a GPU, and found {header['device']}. "
            "Without one, --rehearse tries the steps on the simulated device."
        )


def run_steps(names: list[str], tree: Tree, options: argparse.Namespace) -> bool:
    found = run_step("probe", probe, 300, tree, options)
    if not found["passed"]:
        raise CheckError("; ".join(found["notes"]))
    record = options.out / "steps.json"
    outcomes = summary.read_json(record)
    for name in names:
        action, usual = STEPS[name]
        limit = usual if options.limit is None else options.limit
        outcome = outcomes[name] = run_step(name, action, limit, tree, options)
        record.write_text(json.dumps(outcomes, indent=1))
        verdict = "passed" if outcome["passed"] else f"FAILED, see {options.out / name}.log"
        print(f"{name}: {verdict}", *outcome["notes"], sep="\n  ", flush=True)
    return all(outcomes[name]["passed"] for name in names)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    names = [*STEPS, "report", "bundle"]
    add("steps", nargs="*", metavar="STEP", help=f"{', '.join(names)} (default: all but bundle)")
    add("--build", type=Path, default=Path("build"), help="the build tree (default: build)")
    add("--out", type=Path, help="the results' folder (default: gpu-check in the build tree)")
    add("--limit", type=float, metavar="SECONDS", help="the time limit of each step")
    add("--graphs", nargs="+", metavar="GRAPH", help="replaces each step's own graphs")
    add("--real", nargs="+", default=[], metavar="FILE", help="further graphs for the benchmark")
    add("--rows", metavar="NAME,...", help="replaces each step's own rows")
    add("--tests", default="", metavar="REGEX", help="only the suites whose names match")
    add("--sanitizer", metavar="PROGRAM", help="compute-sanitizer, if it is not on the PATH")
    add("--library", nargs="+", default=[], type=Path, help="further libraries for the bundle")
    add("--rehearse", action="store_true", help="tiny sizes on the simulated device; no times")
    options = parser.parse_args()
    for name in set(options.steps) - set(names):
        parser.error(f"there is no step '{name}'; choose from {', '.join(names)}")
    options.steps = options.steps or [*STEPS, "report"]
    home = Path.cwd() if bundle.unpacked_root() else options.build
    default = home / ("gpu-check-rehearsal" if options.rehearse else "gpu-check")
    options.out = (options.out or default).resolve()
    return options


@contextlib.contextmanager
def open_tree(options: argparse.Namespace) -> Iterator[Tree]:
    root = bundle.unpacked_root()
    with (
        bundle.mounted(root) if root else contextlib.nullcontext(read_build(options.build)) as tree
    ):
        options.out.mkdir(parents=True, exist_ok=True)
        yield tree


def main() -> int:
    options = parse_arguments()
    passed = True
    try:
        if "bundle" in options.steps:
            print(bundle.pack(options.build, options.out, options.tests, options.library))
        if names := [name for name in options.steps if name in STEPS]:
            with open_tree(options) as tree:
                passed = run_steps(names, tree, options)
        if "report" in options.steps:
            print(summary.write(options.out))
    except (CheckError, OSError, re.error) as error:
        print(f"gpu-check: {error}", file=sys.stderr)
        return 2
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
