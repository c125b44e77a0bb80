"""Runs a launch: control flow, divergence, barriers and the counts.

A path is some lanes of a warp at one instruction. A branch can split it, and paths join only where
the code tells them to: at BSYNC, WARPSYNC or a block barrier. Blocks take turns from one grid
barrier to the next, so none spins there."""

import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import accesses  # noqa: F401 (it and its imports fill SEMANTICS)
from .dump import Launch
from .listing import INSTRUCTION_BYTES, CountError, Instruction, Kernel
from .warp import LANES, SEMANTICS, WORD, Spaces, Warp, constant_bank

ALL_LANES = frozenset(range(LANES))
NO_EFFECT = {"NOP", "YIELD", "CCTL", "ERRBAR", "CGAERRBAR", "MEMBAR", "DEPBAR", "NANOSLEEP"}
CONTROL = {"BRA", "BRX", "CALL", "RET", "EXIT", "BAR", "BSYNC", "WARPSYNC"}
GRID_BARRIER, BLOCK_BARRIER, WARP_BARRIER = "grid", "block", "warp"
GRID_BARRIER_ADDRESS = 1 << 48
SYSTEM_SHARED_BYTES = 1024  # come before the kernel's own


@dataclass
class Path:
    at: int
    lanes: list[int]
    awaits: str = ""  # a convergence barrier such as B0, or one of the three above


@dataclass
class Interval:
    """From one barrier of the first block to the next."""

    function: str
    total: int  # instructions, in all warps
    longest: int  # in the busiest warp
    trips: int  # in the warp that has most


@dataclass
class Counts:
    executed: Counter[int] = field(default_factory=Counter)  # by position in the code
    intervals: list[Interval] = field(default_factory=list)
    first_warp: int = 0  # the instructions of thread 0's warp


class RunningWarp(Warp):
    def __init__(
        self, kernel: Kernel, counts: Counts, spaces: Spaces, block: int, number: int
    ) -> None:
        super().__init__(spaces, block, number)
        self.kernel, self.counts = kernel, counts
        self.paths = [Path(0, list(range(LANES)))]
        self.barriers: dict[str, set[int]] = {}
        self.instructions = 0
        # A register that a load from device memory wrote is ready one trip after that load.
        self.trips = 0
        self.ready_after: dict[str, int] = {}

    def run_to_block_barrier(self) -> None:
        while True:
            self.join_paths()
            runnable = [path for path in self.paths if not path.awaits]
            if not runnable:
                break
            self.run_to_branch(min(runnable, key=lambda path: path.at))
        awaited = {path.awaits for path in self.paths}
        if GRID_BARRIER not in awaited and awaited - {BLOCK_BARRIER}:
            raise CountError(f"a warp is deadlocked: {self.paths}")

    def join_paths(self) -> None:
        alive = {lane for path in self.paths for lane in path.lanes}
        for barrier in {path.awaits for path in self.paths} - {"", BLOCK_BARRIER, GRID_BARRIER}:
            arrived = {lane for path in self.paths if path.awaits == barrier for lane in path.lanes}
            if arrived >= alive & self.barriers.get(barrier, ALL_LANES):
                self.release(barrier)

    def release(self, barrier: str) -> None:
        joined: dict[int, list[int]] = {}
        for path in self.paths:
            if path.awaits == barrier:
                joined.setdefault(path.at, []).extend(path.lanes)
        self.paths = [path for path in self.paths if path.awaits != barrier]
        self.paths += [Path(at, sorted(lanes)) for at, lanes in joined.items()]

    def run_to_branch(self, path: Path) -> None:
        while True:
            op = self.kernel.code[path.at]
            self.counts.executed[path.at] += 1
            self.instructions += 1
            path.at += 1
            holds = self.predicate(op.guard or "PT")
            self.lanes = [lane for lane in path.lanes if holds[lane]] if op.guard else path.lanes
            waits_for = op.registers if self.lanes else op.registers[:1]
            self.trips = max([self.trips, *(self.ready_after.get(name, 0) for name in waits_for)])
            if not self.lanes:
                continue
            if op.name in CONTROL:
                self.branch(path, op)
                return
            try:
                self.compute(op)
            except (CountError, LookupError, ValueError, StopIteration) as error:
                raise CountError(f"cannot run {op.text} ({op.source}): {error!r}") from error
            if op.name.startswith("ATOM") and self.reached == GRID_BARRIER_ADDRESS:
                path.awaits = GRID_BARRIER
                return

    def compute(self, op: Instruction) -> None:
        self.written, self.reached = [], 0
        self.trips += op.name == "MEMBAR"
        if op.name in ("BSSY", "BREAK", "BMOV"):
            self.update_barrier(op)
        elif op.name not in NO_EFFECT:
            SEMANTICS[op.name](self, op)
        for name in self.written:
            self.ready_after[name] = self.trips + (self.reached != 0)

    def taken(self, op: Instruction) -> list[int]:
        """The lanes for which a second predicate, if there is one, holds too."""
        holds = self.predicate(op.operands[0] if len(op.operands) > 1 else "PT")
        return [lane for lane in self.lanes if holds[lane]]

    def update_barrier(self, op: Instruction) -> None:
        first, last = op.operands[0], op.operands[-1]
        if op.name == "BSSY":
            self.barriers[first] = set(self.lanes)
        elif op.name == "BREAK":
            self.barriers[last] -= set(self.taken(op))
        elif first[0] == "B":
            saved = self.read(last)[self.lanes[0]]
            self.barriers[first] = {lane for lane in range(LANES) if saved >> lane & 1}
        else:
            self.write(first, [sum(1 << lane for lane in self.barriers.get(last, ()))] * LANES)

    def branch(self, path: Path, op: Instruction) -> None:
        targets: dict[int, list[int]] = {}
        awaits = ""
        if op.name in ("RET", "BRX"):
            offset = int(op.operands[1], 0) + path.at * INSTRUCTION_BYTES if op.name == "BRX" else 0
            for lane in self.lanes:
                address = self.read(op.operands[0])[lane] + offset & WORD
                targets.setdefault(address // INSTRUCTION_BYTES, []).append(lane)
        elif op.name in ("BAR", "BSYNC", "WARPSYNC") or "DIV" in op.modifiers:
            # BRA.DIV skips to slow code if lanes are missing from a collective. Here they join.
            targets[path.at] = list(self.lanes)
            awaits = BLOCK_BARRIER if op.name == "BAR" else self.convergence_barrier(op)
        elif op.name != "EXIT":
            self.lanes = targets[self.kernel.target(op.operands[-1])] = self.taken(op)
        leaving = set(self.lanes)
        path.lanes = [lane for lane in path.lanes if lane not in leaving]
        self.paths += [Path(at, lanes, awaits) for at, lanes in targets.items()]
        self.paths = [each for each in self.paths if each.lanes]

    def convergence_barrier(self, op: Instruction) -> str:
        if op.name == "BSYNC":
            return op.operands[0]
        whole_warp = "ALL" in op.modifiers or self.read(op.operands[0])[self.lanes[0]] == WORD
        return WARP_BARRIER if whole_warp else ""


def run_block(warps: list[RunningWarp], counts: Counts) -> Iterator[bool]:
    """Yields on arriving at a grid barrier."""
    while any(warp.paths for warp in warps):
        before = [(warp.instructions, warp.trips) for warp in warps]
        for warp in warps:
            warp.run_to_block_barrier()
        for warp in warps:
            while any(path.awaits == GRID_BARRIER for path in warp.paths):
                yield True
                warp.release(GRID_BARRIER)
                warp.run_to_block_barrier()
        stops = [path.at - 1 for warp in warps for path in warp.paths]
        executed = [warp.instructions - was for warp, (was, _) in zip(warps, before, strict=True)]
        trips = max(warp.trips - was for warp, (_, was) in zip(warps, before, strict=True))
        function = warps[0].kernel.code[stops[0]].function if stops else "(exit)"
        if warps[0].block == 0:
            counts.intervals.append(Interval(function, sum(executed), max(executed), trips))
            counts.first_warp = warps[0].instructions
        for warp in warps:
            warp.release(BLOCK_BARRIER)


def run(kernel: Kernel, launch: Launch) -> Counts:
    """Runs the launch on launch.before."""
    launch.before.add(GRID_BARRIER_ADDRESS, bytearray(256))
    bank = constant_bank(launch.blocks, launch.block_size, launch.argument, GRID_BARRIER_ADDRESS)
    offsets = [kernel.labels[label] * INSTRUCTION_BYTES for label in kernel.jump_table]
    constants = {0: bank, 2: bytearray(struct.pack(f"<{len(offsets)}I", *offsets))}
    counts = Counts()
    blocks = []
    for block in range(launch.blocks):
        shared = bytearray(SYSTEM_SHARED_BYTES + launch.shared_bytes)
        spaces = Spaces(launch.before, shared, constants)
        numbers = range(launch.block_size // LANES)
        warps = [RunningWarp(kernel, counts, spaces, block, number) for number in numbers]
        blocks.append(run_block(warps, counts))
    while blocks:
        blocks = [block for block in blocks if next(block, False)]
    return counts
