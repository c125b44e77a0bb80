"""Compiles a kernel's source for sm_90, and parses nvdisasm's listing of it."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTRUCTION_BYTES = 16

INSTRUCTION = re.compile(r"\s+/\*[0-9a-f]+\*/\s+(?:@(\S+)\s+)?([A-Z][\w.]*)\s*(.*?)\s*(?:;|\(\*)")
SOURCE_LINE = re.compile(r'\s*//## File "(.*?)", line (\d+)')
SECTION = re.compile(r"\s*\.section\s+(\S+?),")
TABLE_ENTRY = re.compile(r"\s+(?:/\*\w+\*/)?\s*\.word\s+\(?([.\w]+)@srel")


class CountError(Exception):
    """Bad input, or code that the interpreter cannot run."""


@dataclass(frozen=True)
class Instruction:
    guard: str | None
    name: str
    modifiers: tuple[str, ...]
    operands: tuple[str, ...]
    registers: tuple[str, ...]  # all that it names, predicates included
    function: str
    source: str
    text: str
    cases: tuple[str, ...]  # the labels that a switch may jump to

    @property
    def is_local(self) -> bool:
        return self.name in ("LDL", "STL")


@dataclass
class Kernel:
    code: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    jump_table: list[str] = field(default_factory=list)  # the labels that its switches jump to

    def target(self, operand: str) -> int:
        """The instruction that an operand such as `(.L_x_4) names."""
        return self.labels[operand[2:-1]]


def run_tool(name: str, *arguments: str) -> str:
    """Runs the program that $NAME names, or else `name` from the PATH."""
    program = shutil.which(os.environ.get(name.upper(), name))
    if not program:
        raise CountError(f"{name} was not found: put it on the PATH, or set {name.upper()}")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise CountError(f"{name} failed:\n{done.stderr}")
    return done.stdout


def disassemble(path: Path) -> str:
    """The listing of a .cu file or a cubin. Any other file is taken to be a listing already."""
    if path.suffix == ".cubin":
        return run_tool("nvdisasm", "--print-line-info", str(path))
    if path.suffix != ".cu":
        return path.read_text()
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder, "kernel.cubin")
        flags = ["-std=c++17", "-O3", "-arch=sm_90", "-lineinfo", "-cubin"]
        flags += [f"-I{ROOT / name}" for name in ("kernels", "plugin", "include")]
        run_tool("nvcc", *flags, str(path), "-o", str(cubin))
        return disassemble(cubin)


def demangled(symbol: str) -> str:
    """The function's own name, and its template arguments as they are mangled."""
    if namespace := re.match(r"_ZN(\d+)_(?:GLOBAL|INTERNAL)_", symbol):
        return demangled("_ZN" + symbol[namespace.end(1) + int(namespace[1]) :])
    found = re.match(r"_ZN?(\d+)(.*)", symbol)
    if not found:
        return symbol
    name, rest = found[2][: int(found[1])], found[2][int(found[1]) :]
    return f"{name}<{rest[1 : rest.rfind('E')]}>" if rest.startswith("I") else name


def parse_instruction(found: re.Match[str], function: str, source: str) -> Instruction:
    guard, (name, *modifiers) = found[1], found[2].split(".")
    text = re.sub(r"desc\[\w+\]|\.reuse", "", found[3])
    operands = re.split(r",\s*|\s+(?=[`-])", text) if text else []
    registers = re.findall(r"\bU?[RP]\d+", f"{guard} {text}")
    whole = f"{found[2]} {found[3]}"
    cases = re.findall(r"\.L_\w+", found.string.partition("BRANCH_TARGETS")[2])
    return Instruction(
        guard,
        name,
        tuple(modifiers),
        tuple(operands),
        tuple(registers),
        function,
        source,
        whole,
        tuple(cases),
    )


def kernel_names(listing: str) -> list[str]:
    symbols = re.findall(r"\.text\._Z(\d+)(mg_kernel_\w+)", listing)
    return sorted({rest[: int(length)].removeprefix("mg_kernel_") for length, rest in symbols})


def parse(listing: str, name: str) -> Kernel:
    """The kernel that MG_KERNEL defined under this name, with the functions that it calls."""
    symbol = f"{len('mg_kernel_' + name)}mg_kernel_{name}"
    kernel = Kernel()
    section, function, source = "", name, ""
    for line in listing.splitlines():
        if found := SECTION.match(line):
            section = found[1] if symbol in found[1] else ""
        elif section.startswith(".nv.constant") and (found := TABLE_ENTRY.match(line)):
            kernel.jump_table.append(found[1])
        elif not section.startswith(".text."):
            continue
        elif found := INSTRUCTION.match(line):
            kernel.code.append(parse_instruction(found, function, source))
        elif found := SOURCE_LINE.match(line):
            source = f"{Path(found[1]).name}:{found[2]}"
        elif line.endswith(":"):
            kernel.labels[line[:-1]] = len(kernel.code)
            if line.startswith("$"):
                function = demangled(line[:-1].rsplit("$", 1)[1])
    if not kernel.code:
        raise CountError(f"the code has no kernel named {name}")
    return kernel
