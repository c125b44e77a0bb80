"""Counts the warp instructions, and the trips to device memory, of recorded launches.

MGSIM_DUMP=dumps build/bin/megagrb run --backend sim --mode always -- ...
python3 -m tools.instruction_counts kernels/algorithms/bfs.cu dumps/00003-bfs.before

Without launches, it lists the accesses to local memory in each kernel of the code."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from .dump import read_launch
from .execute import Counts, run
from .listing import CountError, Kernel, disassemble, kernel_names, parse
from .loops import local_accesses

LONGEST_PROFILE = 40


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m tools.instruction_counts",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("code", type=Path, help="a .cu file, an sm_90 cubin or its listing")
    parser.add_argument("launches", type=Path, nargs="*", help="files that MGSIM_DUMP wrote")
    parser.add_argument("--per", type=int, metavar="N", help="give totals per 32 of N items")
    parser.add_argument("--by", choices=("function", "source", "name"), default="function")
    parser.add_argument("--barriers", action="store_true", help="list the barriers' intervals")
    arguments = parser.parse_args()
    if arguments.per is not None and arguments.per < 1:
        parser.error("--per must be at least 1")
    return arguments


def print_counts(kernel: Kernel, counts: Counts, arguments: argparse.Namespace) -> None:
    def total(count: int) -> str:
        return f"{count * 32 / arguments.per:.1f}" if arguments.per else str(count)

    profile: Counter[str] = Counter()
    for at, times in counts.executed.items():
        profile[getattr(kernel.code[at], arguments.by)] += times
    local = sum(n for at, n in counts.executed.items() if kernel.code[at].is_local)
    print(f"  instructions: {total(counts.executed.total())}")
    print(f"  local memory accesses (spills): {total(local)}")
    print(f"  instructions of the first warp: {counts.first_warp}")
    print(f"  trips on the critical path: {sum(each.trips for each in counts.intervals)}")
    for name, times in profile.most_common(LONGEST_PROFILE):
        print(f"  {total(times):>10}  {name}")
    for each in counts.intervals if arguments.barriers else ():
        print(
            f"  to a barrier in {each.function}: {total(each.total)} instructions, "
            f"{each.longest} in the busiest warp, {each.trips} trips"
        )


def print_local_accesses(listing: str) -> None:
    for name in kernel_names(listing):
        accesses = local_accesses(parse(listing, name))
        print(f"{name}: {accesses.total()} accesses to local memory")
        for (function, depth, source), count in sorted(accesses.items()):
            print(f"  {count:>10}  {function}, {source}, inside {depth} of its loops")


def main() -> int:
    arguments = parse_arguments()
    try:
        listing = disassemble(arguments.code)
        if not arguments.launches:
            print_local_accesses(listing)
        for path in arguments.launches:
            launch = read_launch(path)
            kernel = parse(listing, launch.kernel)
            changed = launch.before.differences(launch.after)
            counts = run(kernel, launch)
            print(f"{path.stem}: {launch.blocks} x {launch.block_size} threads")
            print(f"  bytes that the simulator changed: {changed}")
            print(f"  bytes that differ from its result: {launch.before.differences(launch.after)}")
            print_counts(kernel, counts, arguments)
    except (CountError, OSError) as error:
        print(f"instruction_counts: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
