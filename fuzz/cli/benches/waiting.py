#!/usr/bin/env python3
"""Times the jobs that users wait for: reducing a kernel and a long chain, and running a large grid on one core and on two.

Usage: waiting.py LANEFUZZ
It needs llc-19, llc-22 and clang-22. Times are by the clock.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MISCOMPILES = Path(__file__).resolve().parents[3] / "corpus" / "miscompiles"
CHAIN_LENGTH = 2000
GRID, BLOCK = 1 << 16, 256
KERNEL = """
#define GLOBAL __attribute__((address_space(1)))
__attribute__((amdgpu_kernel)) void k(GLOBAL float *out) {
  unsigned id = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  float x = id;
  for (int i = 0; i < 20000; i++) x = x * 0.5f + (float)(id ^ i);
  out[id] = x;
}
"""


def seconds(*command: object) -> float:
    start = time.monotonic()
    subprocess.run([str(word) for word in command], capture_output=True, check=True)
    return time.monotonic() - start


def instructions(path: Path) -> int:
    lines = [line for line in path.read_text().splitlines() if line.startswith("  ")]
    is_mir = path.suffix == ".mir"
    return sum(line.startswith("    ") and ("=" in line or "implicit" in line) for line in lines) if is_mir else len(lines)


def chain() -> str:
    """A frame address whose add LLVM 22 lets overwrite a live SCC, and then adds that each need the one before."""
    head = [
        "S_CMP_EQ_U32 $sgpr4, 7, implicit-def $scc",
        "%address:sreg_32 = S_MOV_B32 %stack.1",
        "%chosen:sreg_32 = S_CSELECT_B32 %address, 5, implicit $scc",
        "%v0:vgpr_32 = COPY %chosen",
    ]
    adds = [f"%v{at + 1}:vgpr_32 = V_ADD_U32_e32 {at % 60 + 1}, %v{at}, implicit $exec" for at in range(CHAIN_LENGTH)]
    body = "\n    ".join([*head, *adds, f"$vgpr0 = COPY %v{CHAIN_LENGTH}", "SI_RETURN implicit $vgpr0"])
    frame = "stack:\n  - { id: 0, size: 64 }\n  - { id: 1, size: 4 }\n"
    return f"---\nname: f\ntracksRegLiveness: true\n{frame}body: |\n  bb.0:\n    liveins: $sgpr4\n    {body}\n...\n"


def reduce(lanefuzz: str, file: Path, work: Path, *options: str) -> None:
    small = work / f"small{file.suffix}"
    taken = seconds(lanefuzz, "reduce", file, "-o", small, *options)
    print(f"{file.name}: from {instructions(file)} instructions to {instructions(small)} in {taken:.1f} s", flush=True)


def run_grid(lanefuzz: str, work: Path) -> None:
    source, code = work / "grid.c", work / "grid.o"
    source.write_text(KERNEL)
    seconds("clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib", "-O2", "-c", source, "-o", code)
    run = [lanefuzz, "run", code, "--grid", GRID, "--block", BLOCK, "--arg", f"zeros:{4 * GRID}", "--jobs"]
    ratio = statistics.median(seconds(*run, 1) / seconds(*run, 2) for _ in range(3))
    print(f"{GRID // BLOCK} workgroups: two threads are {ratio:.2f} times as fast as one")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        lanefuzz, work = sys.argv[1], Path(scratch)
        (work / "chain.mir").write_text(chain())
        reduce(lanefuzz, work / "chain.mir", work, "--llc", "llc-22", "--target", "gfx900", "--", "-O2")
        flat = ["--target", "gfx900", "--", "-mattr=+enable-flat-scratch"]
        reduce(lanefuzz, MISCOMPILES / "whole-wave-reload.ll", work, "--llc", "llc-19", *flat)
        run_grid(lanefuzz, work)


if __name__ == "__main__":
    main()
