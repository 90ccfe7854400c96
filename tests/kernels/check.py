#!/usr/bin/env python3
"""Check the simulator against the host CPU on C kernels that LLVM compiled.

Each kernel is built for the host, which gives the right answer, and with clang and llc for
every target and strategy. `BINARY run` must exit 0 and leave the same bytes. LLVM_SUFFIX
picks the release (default -22). Under the strategy `backend`, llc only translates the IR to
generic MIR, and `BINARY compile` does the rest.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUFFIX = os.environ.get("LLVM_SUFFIX", "-22")
THREADS, IN_WORDS, OUT_WORDS = 96, 4096, 16
INPUT = random.Random(1).randbytes(IN_WORDS * 4)

FEATURES = {"": "", "flat": "+enable-flat-scratch", "w64": "+wavefrontsize64"}
TARGETS = [
    *("gfx803", "gfx1010", "gfx1010-w64", "gfx1151", "gfx1250", "gfx9-generic", "gfx11-generic", "gfx12-generic"),
    *("gfx900", "gfx900-flat", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"),
    *("gfx1030", "gfx1030-w64", "gfx1100", "gfx1100-w64", "gfx1200", "gfx1200-w64"),
]
TIGHT = '"amdgpu-num-vgpr"="40" "amdgpu-num-sgpr"="48"'
STRATEGIES = {  # llc's flags, and attributes for the kernel
    "O2": (["-O2"], ""),
    "O0": (["-O0"], ""),
    "tight": (["-O2", "-frame-pointer=all"], TIGHT),
    "sgpr-to-memory": (["-O2", "-amdgpu-spill-sgpr-to-vgpr=0"], ""),
    "gisel": (["-O2", "-global-isel", "-global-isel-abort=0"], ""),
    "roomy": (["-O2"], '"amdgpu-flat-work-group-size"="1,96"'),  # A small workgroup leaves gfx1250 all its VGPRs.
    "backend": (["-O2", "-global-isel", "-stop-after=irtranslator"], ""),
}
# Cases that do not compile, with a part of the error. Any other failure to compile is a failure.
REFUSED = {
    r"(buffers|dot_products|dpp|lane_permutes)\..*\.backend": "does not select this intrinsic",
}
# Cases that LLVM 22 compiles wrongly, with their folders in reports. They must still fail there.
MISCOMPILED = {
    r"bit_fields\..*\.gisel": "sign-extension-wrong-half",
    r"bit_fields\.gfx11.*\.O0": "byte-swap-copies-halves",
    r"(big_frame|recursion)\.gfx803\..*": "aperture-through-null",
    r"integer_divide\.gfx1250\.(O2|sgpr-to-memory|roomy)": "dual-overwrites-source",
    r"saturate\.gfx1250\.(O2|tight|sgpr-to-memory|roomy)": "packed-shift-high-half",
}


@dataclass(frozen=True)
class Case:
    source: Path
    target: str
    strategy: str

    def __str__(self) -> str:
        return f"{self.source.stem}.{self.target}.{self.strategy}"


def run(*command: object, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, capture_output=True, timeout=300, check=False)


def must(*command: object, stdin: bytes = b"") -> bytes:
    done = run(*command, stdin=stdin)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout


def clang(source: Path, *flags: object) -> bytes:
    exact = ["-ffp-contract=off", "-fno-strict-aliasing", "-Xclang", "-ffloat16-excess-precision=none"]
    return must(f"clang{SUFFIX}", "-O2", "-w", *exact, "-I", HERE, source, *flags)


@cache
def host_answer(source: Path, work: Path) -> bytes:
    host = work / f"{source.stem}.host"
    clang(source, "-o", host, "-lm")
    return must(host, stdin=INPUT)


@cache
def device_ir(source: Path, *flags: str) -> str:
    return clang(source, "--target=amdgcn-amd-amdhsa", "-nogpulib", *flags, "-S", "-emit-llvm", "-o", "-").decode()


def compile_case(binary: Path, case: Case, obj: Path) -> subprocess.CompletedProcess[bytes]:
    """Return how the last compiler that ran ended."""
    variant = next((name for name in FEATURES if name and case.target.endswith(f"-{name}")), "")
    cpu = case.target.removesuffix(f"-{variant}")
    flags, attributes = STRATEGIES[case.strategy]
    specific = [f"-mcpu={cpu}", *["-mwavefrontsize64"] * (variant == "w64")]
    ir = device_ir(case.source, *specific * ("Built for each processor" in case.source.read_text()))
    ir = re.sub(r"(?m)^(define .*amdgpu_kernel .*) (#\d+) ", rf"\1 \2 {attributes} ", ir)
    llc = [f"llc{SUFFIX}", f"-mcpu={cpu}", f"-mattr={FEATURES[variant]}", *flags]
    if case.strategy != "backend":
        return run(*llc, "-filetype=obj", "-o", obj, stdin=ir.encode())
    mir = obj.with_suffix(".mir")
    translated = run(*llc, "-o", mir, stdin=ir.encode())
    if translated.returncode:
        return translated
    return run(binary, "compile", mir, "--target", case.target.removesuffix("-flat"), "-o", obj)


def try_case(binary: Path, work: Path, case: Case) -> str:
    """Return 'pass', or what went wrong."""
    obj, output = work / f"{case}.o", work / f"{case}.out"
    if not obj.exists() and (compiled := compile_case(binary, case, obj)).returncode:
        return f"not compiled: {compiled.stderr.decode(errors='replace').strip()}"
    shape = re.search(r"launch: (.*?) \*/", case.source.read_text())
    launch = shape[1].split() if shape else ["--grid", str(THREADS), "--block", str(THREADS)]
    arguments = ["--arg", f"file:{work / 'in.bin'}", "--arg", f"zeros:{THREADS * OUT_WORDS * 4}"]
    done = run(binary, "run", obj, *launch, *arguments, "--dump", f"1={output}")
    if done.returncode:
        return f"exit {done.returncode}: {(done.stderr + done.stdout).decode(errors='replace').strip()}"
    actual, expected = output.read_bytes(), host_answer(case.source, work)
    wrong = [at // 4 for at, pair in enumerate(zip(actual, expected, strict=True)) if pair[0] != pair[1]]
    words = sorted({word % OUT_WORDS for word in wrong})
    return f"wrong output in words {words}, first in work-item {wrong[0] // OUT_WORDS}" if wrong else "pass"


def judge(case: Case, result: str) -> str:
    """Return 'skip' for an expected failure to compile, and 'known' for what LLVM 22 is known to get wrong."""
    errors = [error for pattern, error in REFUSED.items() if re.fullmatch(pattern, str(case))]
    if result.startswith("not compiled") and any(error in result for error in errors):
        return "skip"
    is_listed = any(re.fullmatch(pattern, str(case)) for pattern in MISCOMPILED)
    if SUFFIX != "-22" or case.strategy == "backend" or not is_listed:
        return result
    return "known" if result.startswith(("wrong output", "exit 1")) else f"listed as miscompiled, but: {result}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("kernels", nargs="*", type=Path, help="C files, or folders of them (default: all)")
    parser.add_argument("--targets", default=",".join(TARGETS))
    parser.add_argument("--strategies", default=",".join(STRATEGIES))
    parser.add_argument("--keep", type=Path, help="leave the objects here, and reuse those already there")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    paths = [path.resolve() for path in args.kernels] or [HERE]
    sources = [source for path in paths for source in (sorted(path.rglob("*.c")) if path.is_dir() else [path])]
    targets, strategies = args.targets.split(","), args.strategies.split(",")
    cases = [Case(source, target, strategy) for source in sources for target in targets for strategy in strategies]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = (args.keep or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        (work / "in.bin").write_bytes(INPUT)
        list(pool.map(lambda source: host_answer(source, work), sources))
        results = list(pool.map(lambda case: judge(case, try_case(args.binary.resolve(), work, case)), cases))

    for case, result in zip(cases, results, strict=True):
        if result not in ("pass", "known"):
            print(f"{case}: {result}")
    passed, skipped, known = (results.count(word) for word in ("pass", "skip", "known"))
    failed = len(results) - passed - skipped - known
    print(f"{passed} passed, {failed} failed, {skipped} skipped, {known} miscompiled by LLVM")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
