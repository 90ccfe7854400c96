#!/usr/bin/env python3
"""Sets the time of a proof beside that of llc, and measures it at ten times the instructions.

Usage, on Linux: proving.py LANEFUZZ LLC BUILDS
Each folder of BUILDS has a `kernel.ll`, and a name that ends in its processor, such as `matmul.gfx942`.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 3
LIVE_VALUES = 48


class Cost(NamedTuple):
    """Processor seconds of the process itself and with its children, and its own peak memory in MiB."""

    own: float
    whole: float
    memory: float


def measure_once(command: list[str]) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    memory = 0
    # Once it is reaped, its own time and memory can no longer be told from those of the llc that it ran.
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            memory = int(peak[1])
        time.sleep(0.002)
    ticks = [int(field) for field in Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:15]]
    if process.wait() != 0:
        sys.exit(f"{command} exits with {process.returncode}")
    second = os.sysconf("SC_CLK_TCK")
    return Cost(sum(ticks[:2]) / second, sum(ticks) / second, memory / 1024)


def measure(command: list[str]) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure_once(command) for _ in range(ROUNDS)), strict=True)))


def spilling(stages: int) -> str:
    """A function that keeps more values alive than it has VGPRs, through a row of divergent branches."""
    lines = ['define void @f(ptr addrspace(1) %out) "amdgpu-num-vgpr"="32" {', "b0:"]
    values = [f"%x{value}" for value in range(LIVE_VALUES)]
    lines += [f"  {value} = load volatile i32, ptr addrspace(1) %out" for value in values]
    for stage in range(stages):
        old, other = values[stage % LIVE_VALUES], values[(7 * stage + 1) % LIVE_VALUES]
        lines += [
            f"  %c{stage} = icmp ult i32 {old}, {other}\n  br i1 %c{stage}, label %t{stage}, label %b{stage + 1}",
            f"t{stage}:\n  store volatile i32 {other}, ptr addrspace(1) %out",
            f"  %l{stage} = load volatile i32, ptr addrspace(1) %out\n  br label %b{stage + 1}",
            f"b{stage + 1}:\n  %y{stage} = phi i32 [ {old}, %b{stage} ], [ %l{stage}, %t{stage} ]",
        ]
        values[stage % LIVE_VALUES] = f"%y{stage}"
    lines += [f"  store volatile i32 {value}, ptr addrspace(1) %out" for value in values]
    return "\n".join([*lines, "  ret void\n}\n"])


def main(lanefuzz: str, llc: str, builds: str) -> None:
    def prove(file: Path, processor: str) -> Cost:
        return measure([lanefuzz, "prove", str(file), "--llc", llc, "--target", processor, "--", "-O3"])

    own, whole = [], []
    for folder in sorted(Path(builds).iterdir()):
        file, processor = folder / "kernel.ll", folder.suffix[1:]
        plain = measure([llc, "-O3", f"-mcpu={processor}", str(file), "-filetype=obj", "-o", os.devnull]).whole
        proof = prove(file, processor)
        own.append(proof.own / plain)
        whole.append(proof.whole / plain)
        print(f"{folder.name}: llc {plain:.2f} s, lanefuzz {proof.own:.2f} s, with its runs of llc {proof.whole:.2f} s")
    for title, ratios in [("lanefuzz", own), ("with its runs of llc", whole)]:
        print(f"{title}, to llc: median {statistics.median(ratios):.2f}, most {max(ratios):.2f}")

    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "spilling.ll")
        costs = []
        for stages in (200, 2000):
            file.write_text(spilling(stages))
            costs.append(prove(file, "gfx900"))
            print(f"{stages} branches: {costs[-1].own:.2f} s, {costs[-1].memory:.0f} MiB")
        print(f"ratios: {costs[1].own / costs[0].own:.1f} in time, {costs[1].memory / costs[0].memory:.1f} in memory")


if __name__ == "__main__":
    main(*sys.argv[1:])
