#!/usr/bin/env python3
"""Measures `check`, blame and `reduce` at the usual size and at ten times that, and the refusal of input past a limit.

Usage, on Linux with llc-22: scaling.py LANEFUZZ [WORD]
With WORD, only the rows that have it are run.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROUNDS = 3
MEMORY_CAP = 2 << 30
LLC = ["--llc", "llc-22", "--target", "gfx900", "--", "-O2"]
PLANTED = ["--plant", "wrong-lane", "--target", "gfx900", "--", "sgprs=24"]

# llc-22 overwrites SCC between the compare and the select.
FAULT = """
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 111, ptr addrspace(5) %a
  store volatile i32 222, ptr addrspace(5) %b
  %is_seven = icmp eq i32 %uniform, 7
  %chosen = select i1 %is_seven, ptr addrspace(5) %a, ptr addrspace(5) %b
  %first = load volatile i32, ptr addrspace(5) %chosen
"""


def function(name: str, instructions: int, has_fault: bool = False) -> str:
    """A chain of arithmetic in LLVM IR. It goes through memory at every eighth step, or llc's own time is quadratic."""
    lines = [f"define i32 @{name}(i32 inreg %uniform, i32 %x0, ptr addrspace(1) %out) {{"]
    lines.append(FAULT if has_fault else "  %first = add i32 %uniform, 1")
    for step in range(instructions):
        if step % 8 == 6:
            lines.append(f"  store volatile i32 %x{step}, ptr addrspace(1) %out")
            lines.append(f"  %x{step + 1} = load volatile i32, ptr addrspace(1) %out")
            continue
        operation = ["mul", "xor", "add"][step % 3]
        lines.append(f"  %x{step + 1} = {operation} i32 %x{step}, {'%x0' if step % 2 else 2 * step + 3}")
    lines.append(f"  %result = add i32 %x{instructions}, %first\n  ret i32 %result\n}}\n")
    return "\n".join(lines)


def spilling(instructions: int) -> str:
    """Selected MIR that keeps 32 scalars alive, and goes on mixing them."""
    live = 32
    lines = ["---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $sgpr4"]
    lines += [f"    %{value}:sreg_32 = S_MUL_I32 $sgpr4, {2 * value + 101}" for value in range(live)]
    for value in range(live, instructions):
        lines.append(f"    %{value}:sreg_32 = S_ADD_I32 %{value - 1}, %{value - live}, implicit-def dead $scc")
    lines.append(f"    $vgpr0 = COPY %{instructions - 1}\n    SI_RETURN implicit $vgpr0\n...\n")
    return "\n".join(lines)


def many(count: int) -> str:
    return "".join(function(f"f{number}", 8) for number in range(count))


# Each has its title, the usual size, the program of a size, its extension, the command and the exit status.
ROWS: list[tuple[str, int, Callable[[int], str], str, list[str], int]] = [
    ("`check`, llc-22, functions", 200, many, "ll", ["check", *LLC], 0),
    ("`check`, llc-22, instructions", 500, lambda size: function("f", size), "ll", ["check", *LLC], 0),
    ("`check`, built-in, instructions", 500, spilling, "mir", ["check", *PLANTED[2:]], 0),
    ("blame, llc-22, instructions", 500, lambda size: function("f", size, True), "ll", ["check", *LLC], 1),
    ("blame, built-in, instructions", 500, spilling, "mir", ["check", *PLANTED], 1),
    ("`reduce`, llc-22, instructions", 200, lambda size: function("f", size, True), "ll", ["reduce", "-o-", *LLC], 0),
    ("`reduce`, built-in, instructions", 200, spilling, "mir", ["reduce", "-o-", *PLANTED], 0),
]


def measure(command: list[str], status: int, is_capped: bool = False) -> tuple[float, float]:
    """The median processor time in seconds and peak memory in MiB, the compiler's included."""

    def cap() -> None:
        if is_capped:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    seconds, memory = [], []
    for _ in range(ROUNDS):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=cap)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode != status:
            sys.exit(f"{command} exits with {process.returncode}, not {status}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        memory.append(usage.ru_maxrss / 1024)
    return statistics.median(seconds), statistics.median(memory)


def main(lanefuzz: str, word: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("| Work | Usual size | Seconds | at ten times | Ratio | MiB | at ten times | Ratio |")
        print("|---|---|---|---|---|---|---|---|")
        for title, usual, program, extension, [verb, *options], status in (row for row in ROWS if word in row[0]):
            file = Path(folder, f"input.{extension}")
            figures = []
            for size in (usual, 10 * usual):
                file.write_text(program(size))
                figures.append(measure([lanefuzz, verb, str(file), *options], status))
            (time, memory), (long_time, large_memory) = figures
            cells = f"{time:.2f} | {long_time:.2f} | {long_time / time:.1f}"
            cells += f" | {memory:.0f} | {large_memory:.0f} | {large_memory / memory:.1f}"
            print(f"| {title} | {usual} | {cells} |", flush=True)

        file = Path(folder, "large.mir")
        for title, instructions in [("A file of 100 MB", 1_400_000), ("A function of 300,000 lines", 300_000)]:
            if word in title:
                file.write_text(spilling(instructions))
                time, _ = measure([lanefuzz, "check", str(file)], 2, is_capped=True)
                print(f"{title} is refused in {time:.3f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
