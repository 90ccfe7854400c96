#!/usr/bin/env python3
"""Reduces each file of findings/ with lanefuzz and with llvm-reduce, under the same test, and prints a table.

Usage, on Linux: reducers.py LANEFUZZ [RELEASE]
Each reducer gets one thread. Its time is processor time, that of llc and of the test included.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

NOT_INSTRUCTIONS = re.compile(r"\s*(bb\.\d|successors:|liveins:|;|}|\.\.\.|$)")


def instructions(path: Path) -> int:
    bodies = re.findall(r"^body: +\|\n(.*?)^\.\.\.", path.read_text(), re.MULTILINE | re.DOTALL)
    return sum(not NOT_INSTRUCTIONS.match(line) for body in bodies for line in body.splitlines())


def seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env={**os.environ, "RAYON_NUM_THREADS": "1"}, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(lanefuzz: Path, release: str, file: Path, work: Path) -> list[str]:
    """The cells of one row. The finding that the first reduction saves is the test of the second."""
    ours, theirs, finding = work / "ours.mir", work / "theirs.mir", work / "finding"
    our_time = seconds([lanefuzz, "reduce", file, "--llc", f"llc-{release}", "-o", ours, "--save", finding])
    target = re.findall(r"-m(?:triple|cpu|attr)=\S+", file.read_text().splitlines()[0])
    test = [f"--test={lanefuzz}", "--test-arg=interesting", f"--test-arg={finding}"]
    their_time = seconds([f"llvm-reduce-{release}", *test, *target, "-x=mir", "-o", theirs, file])
    sizes = [instructions(path) for path in (file, ours, theirs)]
    return [file.stem, *map(str, sizes), f"{our_time:.1f} s", f"{their_time:.1f} s"]


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    lanefuzz, release = Path(sys.argv[1]).resolve(), (sys.argv[2:] or ["22"])[0]
    print("| Finding | Instructions | After lanefuzz | After llvm-reduce | Time of lanefuzz | Time of llvm-reduce |")
    print("|---|---|---|---|---|---|")
    for file in sorted((Path(__file__).parent / "findings").glob("*.mir")):
        with tempfile.TemporaryDirectory() as work:
            print("|", " | ".join(compare(lanefuzz, release, file, Path(work))), "|", flush=True)


if __name__ == "__main__":
    main()
