"""Turns the hardware check's JSON into a Markdown page and a chart, against the targets."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import chart
from tree import CheckError, Json

# The targets on an H100, for each of these graphs. None asks only for the figure.
TARGET_GRAPHS = ("kron:22", "urand:22", "road:22")
Targets = dict[str, tuple[float | None, ...]]
SPEEDUPS: Targets = {
    "bfs": (25, 20, 40),
    "pagerank": (70, 60, 30),
    "sssp": (100, 80, 50),
    "cc": (25, 25, 25),
    "betweenness": (25, 25, None),
    "triangles": (10, 10, None),
    "loop-pagerank": (40, 40, 15),
    "loop-bfs": (10, 10, 5),
}
DEVICE_MS: Targets = {"bfs": (0.35, 0.6, 10), "sssp": (5, 12, 80)}
OVER_CUSPARSE: Targets = {"spmv": (2.5, 2.5, 1.3), "spmv-weighted": (1.5, 1.5, 1.0)}
PLANNER_OVER_BEST = 1.1
OVERHEAD = {"ns": 15, "ms": 5}
BREAK_EVEN_SPEEDUP = 1.05


def read_json(path: Path) -> Json:
    """{} for a file that is missing, or that a failed run left empty or cut."""
    try:
        return json.loads(path.read_bytes().decode(errors="replace"))
    except (FileNotFoundError, ValueError):
        return {}


def figure(value: Json) -> str:
    if isinstance(value, dict):
        return f"{figure(value['median'])} ({figure(value['min'])} to {figure(value['max'])})"
    return "unmeasured" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def target_of(targets: Targets, row: Json) -> float | None:
    return dict(zip(TARGET_GRAPHS, targets.get(row["row"], ()), strict=False)).get(row["graph"])


def subject(row: Json) -> list[str]:
    return [Path(row["graph"]).name, row["row"]]


@dataclass
class Page:
    """The page so far, and its score."""

    folder: Path
    lines: list[str] = field(default_factory=list)
    header: Json = None
    met: int = 0
    missed: int = 0

    def rows(self, step: str, sheet: str) -> list[Json]:
        """A step's rows from a real GPU. A later run of a row replaces an earlier one."""
        rows = {}
        for path in sorted(self.folder.glob(f"{step}*.json"), key=lambda p: p.stat().st_mtime_ns):
            result = read_json(path)
            if result and result["header"]["device_kind"] == "gpu":
                self.header = self.header or result["header"]
                for row in result.get(sheet, []):
                    names = ("graph", "row", "forced", "calls", "entries")
                    rows[tuple(row.get(name) for name in names)] = row
        return list(rows.values())

    def judge(self, value: Json, target: float | None, *, most: bool = False) -> str:
        if target is None:
            return ""
        if value is None:
            return f"{figure(target)}: unmeasured"
        number = value["median"] if isinstance(value, dict) else value
        met = number <= target if most else number >= target
        self.met += met
        self.missed += not met
        return f"{figure(target)}: {'met' if met else '**missed**'}"

    def table(self, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        body = [[cell.replace("|", r"\|") for cell in row] for row in rows]
        if body:
            self.lines += [f"## {title}", ""]
            for cells in (headings, ["---"] * len(headings), *body):
                self.lines.append(f"| {' | '.join(cells)} |")
            self.lines.append("")


def add_calls(page: Page, rows: list[Json]) -> None:
    headings = ["Graph", "Row", "CPU", "Warm", "First call", "Speed-up", "Target", "Device"]
    page.table(
        "Whole calls, in ms",
        [*headings, "Target", "Topology", "Note"],
        (
            [
                *subject(row),
                *(figure(row[key]) for key in ("cpu_ms", "warm_ms", "first_ms", "speedup")),
                page.judge(row["speedup"], target_of(SPEEDUPS, row)),
                figure(row["device_ms"]),
                page.judge(row["device_ms"], target_of(DEVICE_MS, row), most=True),
                row["topology"] or "",
                row["note"] or "",
            ]
            for row in rows
        ),
    )


def add_products(page: Page) -> None:
    page.table(
        "One FP32 product, in ms",
        [
            "Graph",
            "Row",
            "megagrb",
            "cuSPARSE",
            "Speed-up",
            "Target",
            "Floor",
            "Over floor",
            "Note",
        ],
        (
            [
                *subject(row),
                *(figure(row[key]) for key in ("device_ms", "cusparse_ms", "speedup")),
                page.judge(row["speedup"], target_of(OVER_CUSPARSE, row)),
                figure(row["floor_ms"]),
                figure(row["over_floor"]),
                row["note"] or "",
            ]
            for row in page.rows("bench", "products")
        ),
    )


def add_planner(page: Page) -> None:
    rows = page.rows("topologies", "calls")
    lines = []
    for chosen in (row for row in rows if not row["forced"]):
        rivals = [
            row
            for row in rows
            if row["forced"] and row["planner_over_this"] and subject(row) == subject(chosen)
        ]
        if rivals:
            best = max(rivals, key=lambda row: row["planner_over_this"])
            ratio = best["planner_over_this"]
            verdict = page.judge(ratio, PLANNER_OVER_BEST, most=True)
            names = [chosen["topology"] or "", best["forced"]]
            lines.append([*subject(chosen), *names, figure(ratio), verdict])
    headings = ["Graph", "Row", "Chosen", "Best forced", "Chosen over best", "Target"]
    page.table("The planner's choice", headings, lines)


def break_even(rows: list[Json]) -> str:
    """The smallest graph from which on the device is used and wins."""
    answer = "not reached"
    for row in sorted(rows, key=lambda row: row["entries"], reverse=True):
        if not row["device_calls"] or row["speedup"] < BREAK_EVEN_SPEEDUP:
            break
        answer = f"{subject(row)[0]} ({row['entries']:,} entries)"
    return answer


def add_cold(page: Page) -> None:
    rows = [row for row in page.rows("cold", "cold") if row["speedup"]]
    page.table(
        "Cold processes, in ms",
        ["Graph", "Row", "Calls", "off", "auto", "Limit", "Speed-up"],
        (
            [
                *subject(row),
                str(row["calls"]),
                figure(row["off_ms"]),
                figure(row["auto_ms"]),
                page.judge(row["auto_ms"], 1.05 * row["off_ms"]["median"] + 5, most=True),
                figure(row["speedup"]),
            ]
            for row in rows
        ),
    )
    groups: dict[tuple[str, int], list[Json]] = {}
    for row in rows:
        groups.setdefault((row["row"], row["calls"]), []).append(row)
    page.table(
        "Break-even points",
        ["Row", "Calls in a process", "auto wins from"],
        ([name, str(calls), break_even(group)] for (name, calls), group in groups.items()),
    )


def add_overhead(page: Page) -> None:
    page.table(
        "Overhead",
        ["Row", "Unit", "Without", "Added", "Target"],
        (
            [
                row["row"],
                row["unit"],
                figure(row["without"]),
                figure(row["added"]),
                page.judge(row["added"], OVERHEAD[row["unit"]], most=True),
            ]
            for row in page.rows("overhead", "overhead")
        ),
    )


def write(folder: Path) -> str:
    """Writes summary.md, and speedup.svg if a GPU was timed. Returns a line about them."""
    if not any(folder.glob("*.json")):
        raise CheckError(f"{folder} has no results")
    page = Page(folder, ["# Hardware check", ""])
    page.table(
        "Steps",
        ["Step", "Outcome", "Notes"],
        (
            [name, "passed" if step["passed"] else "**failed**", "; ".join(step["notes"])]
            for name, step in read_json(folder / "steps.json").items()
        ),
    )
    calls = page.rows("bench", "calls")
    add_calls(page, calls)
    for add in (add_products, add_planner, add_cold, add_overhead):
        add(page)

    bars = [
        chart.Bar(row["row"], subject(row)[0], row["speedup"], target_of(SPEEDUPS, row))
        for row in calls
        if row["speedup"]
    ]
    picture = folder / "speedup.svg"
    picture.unlink(missing_ok=True)
    if bars:
        header = page.header
        caption = f"{header['device']}; {header['baseline']} on {header['threads']} threads"
        picture.write_text(chart.draw(bars, caption), encoding="utf-8")
        page.lines += [f"![Speed-up of each whole call]({picture.name})", ""]
    if page.header:
        facts = ([key, str(value)] for key, value in page.header.items() if value is not None)
        page.table("Machine", ["", ""], facts)
        verdict = f"Of the targets that were measured, {page.met} met and {page.missed} missed."
    else:
        verdict = "Nothing was timed on a GPU, so there are no figures and no chart."
    (folder / "summary.md").write_text("\n".join([*page.lines, verdict, ""]), encoding="utf-8")
    return f"{folder / 'summary.md'}: {verdict}"
